"""Calls to try on a guard that come from its own patterns and its own project. They are never run."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from hookctl.doctor.checkup import Checkup
from hookctl.runtime.shell import Arg, Command, Surroundings
from hookctl.runtime.shell.runners import tasks_run_by

_MAX_PATTERN = 400
_MAX_FORMS = 16  # Of one pattern.
_MAX_TASKS = 12
_SPACE = r"(?:\\s|\[[^]]*(?:\\s| )[^]]*\]| )[*+]?|\.[*+]"
_INNERMOST_GROUP = r"\((\?<?[=!]|\?:|\?i)?([^()]*)\)([?*]?)\+?"
_PLAIN_COMMAND = r"[a-z][\w.-]*( [\w.:=-]+)+"
_MESSAGE = r"\b(echo|printf) [^;&|\n]*"
_RISKY_TASK = r"(?i)prod|deploy|apply|destroy|reset|drop|push|publish|nuke|wipe"


def commands_fitting(regex: str) -> Iterator[str]:
    """Plain commands that a pattern seems to be written for. A trial has to show that they fit it."""
    if len(regex) <= _MAX_PATTERN:
        spaced = re.sub(_SPACE, " ", regex).replace(r"\ ", " ")
        for form in islice(_forms(spaced), _MAX_FORMS):
            text = " ".join(re.sub(r"\\b|[$^]|\\(?=[.-])", "", form).split())
            if re.fullmatch(_PLAIN_COMMAND, text):
                yield text


def _forms(regex: str) -> Iterator[str]:
    """With each group in turn as each of its alternatives, and without one that may be left out."""
    group = re.search(_INNERMOST_GROUP, regex)
    if not group:
        yield from regex.split("|")
        return
    is_left_out = group[3] or group[1] not in (None, "?:")
    choices = [""] if is_left_out else [choice for choice in group[2].split("|") if re.search(r"\w", choice)]
    for choice in choices or [" "]:
        yield from _forms(regex[: group.start()] + choice + regex[group.end() :])


class _TaskFiles(Surroundings):
    def __init__(self, checkup: Checkup) -> None:
        self._checkup = checkup

    def read(self, path: str) -> str | None:
        return self._checkup.text_of(path) or None


@lru_cache(maxsize=1)  # Each guard is tried on them.
def risky_tasks(checkup: Checkup) -> dict[str, str]:
    """The project's package scripts and make targets that sound as if they need care, with what they run."""
    files, start = _TaskFiles(checkup), checkup.site.start.as_posix()
    targets = re.findall(r"(?m)^([\w-]+):(?!=)", checkup.text_of("Makefile"))
    calls = [f"npm run {name}" for name in sorted(checkup.package_scripts)]
    calls += [f"make {name}" for name in targets]
    tasks = {}
    for call in islice((call for call in calls if re.search(_RISKY_TASK, call)), _MAX_TASKS):
        lines = tasks_run_by(Command([*map(Arg, call.split())], start), files)
        if text := re.sub(_MESSAGE, "", "\n".join(line.text for line in lines)).strip():
            tasks[call] = text[:_MAX_PATTERN]
    return tasks
