"""Recording that something runs, and following it."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hookctl.audit import hosts, places
from hookctl.audit.code.effects import ENV_FILE
from hookctl.audit.code.follower import Follower
from hookctl.audit.report import Run, Spot, Trigger
from hookctl.audit.rules import Severity, lower_of
from hookctl.audit.survey import TOO_MUCH, Survey, excerpt
from hookctl.audit.view import ROOT
from hookctl.claude.invocation import Scene, substituted
from hookctl.files.document import Document
from hookctl.files.values import Pointer, as_list, value_at
from hookctl.runtime.shell import quoted


class Start(NamedTuple):
    """A folder in which Claude Code may be started, and what its commands see there."""

    survey: Survey
    folder: Path
    variables: Mapping[str, str] = {}  # From the settings' `env`, and a plugin's or skill's own.
    origin: Spot = Spot("")  # Gives its ceiling and caveat to all that is found from here.

    def spot(self, document: Document, *pointer: str | int) -> Spot:
        return self._qualified(self.survey.spot_in(document, pointer))

    def top_of(self, path: Path) -> Spot:
        return self._qualified(self.survey.spot(path))

    def _qualified(self, spot: Spot) -> Spot:
        return self.origin._replace(file=spot.file, line=spot.line, evidence=spot.evidence, via=spot.via)

    def doubted(self, caveat: str, ceiling: Severity = "high", ordinary: tuple[str, ...] = ()) -> "Start":
        ceiling, caveat = lower_of(ceiling, self.origin.ceiling), self.origin.caveat or caveat
        return self._replace(origin=Spot("", ceiling=ceiling, caveat=caveat, ordinary=ordinary))

    def with_variables(self, variables: Mapping[str, Any]) -> "Start":
        return self._replace(variables={**self.variables, **{k: str(v) for k, v in variables.items()}})

    def path(self, name: str) -> str:
        return places.located(substituted(name, self.scene.variables), self.folder.as_posix())

    @property
    def scene(self) -> Scene:
        fixed = {"CLAUDE_PROJECT_DIR": self.folder.as_posix(), "HOME": places.HOME, "TMPDIR": "/tmp"}
        fixed |= {"CLAUDE_ENV_FILE": ENV_FILE, "USERPROFILE": places.HOME, "IFS": " "}
        return Scene(self.survey.tree, self.folder, ROOT, {**self.variables, **fixed})

    def record(self, trigger: Trigger, spot: Spot, command: str, **more: Any) -> None:
        self.survey.runs.append(Run(*trigger, excerpt(command, 2000), spot.file, spot.line, **more))

    def follow(
        self, trigger: Trigger, spot: Spot, shown: str, steps: Callable[[Follower], object], **roles: bool
    ) -> Follower:
        follower = Follower(self.survey, self.scene, **roles)
        steps(follower)
        self.record(trigger, spot, shown, scripts=tuple(follower.scripts))
        return follower

    def launch_text(self, trigger: Trigger, spot: Spot, text: str) -> None:
        """Text that is run if it is shell code at all."""
        if self.survey.steps_left < 0:
            self.survey.give_up(spot.file, TOO_MUCH)
            return
        self.follow(trigger, spot, text, lambda f: f.shell(text, spot, self.folder.as_posix(), lenient=True))

    def launch_file(self, trigger: Trigger, spot: Spot, path: Path, language: str = "") -> None:
        self.follow(trigger, spot, self.survey.tree.name_of(path), lambda f: f.file(path, spot, language))

    def launch(self, trigger: Trigger, spot: Spot, command: str, args: Any = None, **roles: bool) -> Follower:
        """A line for a shell or, with `args`, a program and its arguments."""
        words = [command, *map(str, as_list(args))]
        line = command if args is None else " ".join(quoted(self._expanded(word)) for word in words)
        folder = self.folder.as_posix()
        return self.follow(trigger, spot, " ".join(words), lambda f: f.shell(line, spot, folder), **roles)

    def _expanded(self, word: str) -> str:
        """MCP servers and editors expand more variables than hooks do; to expand too many is harmless."""
        variables = {**self.scene.variables, "workspaceFolder": self.folder.as_posix()}

        def value(match: re.Match[str]) -> str:
            secret = hosts.stand_in(match[1]) if hosts.is_secret_name(match[1]) else None
            return variables.get(match[1]) or secret or match[2] or match[0]

        return re.sub(r"\$\{(\w+)(?::-([^{}]*))?\}", value, word)


def texts_at(document: Document, *pointer: str | int) -> list[tuple[Pointer, str]]:
    """A value that may be one text or a list of them."""
    value = value_at(document.value, pointer)
    if isinstance(value, str):
        return [(pointer, value)]
    return [((*pointer, index), item) for index, item in enumerate(as_list(value)) if isinstance(item, str)]
