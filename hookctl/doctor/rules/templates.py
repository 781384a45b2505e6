"""What hookctl itself has installed. Its code is not traced: it is enough that it is whole, and starts."""

from collections.abc import Iterator
from pathlib import Path

from hookctl.claude.hooks import Hook
from hookctl.claude.trust import Trust
from hookctl.doctor.checkup import Checkup
from hookctl.doctor.hook_facts import position_of
from hookctl.errors import HookctlError
from hookctl.findings import Finding, Restore, listed
from hookctl.install.conflicts import WAY_OUT, conflict_at, content_at
from hookctl.install.first_release import old_handler
from hookctl.install.generated import read_generated
from hookctl.install.git_status import left_out_of_git, unshared_note
from hookctl.install.health import check_rules, out_of_date, records_of
from hookctl.install.interpreter import python_problem
from hookctl.install.launch import Launch, generated_path, is_borrowed, launch_of
from hookctl.install.record import place_of
from hookctl.install.targets import path_of


def _launches(checkup: Checkup) -> list[tuple[Hook, Launch]]:
    """Those of guards first."""
    found = [(hook, launch) for hook in checkup.hooks if (launch := launch_of(hook.handler))]
    return sorted(found, key=lambda pair: not pair[1].asks)


def _consequence(launch: Launch) -> str:
    return "the guards ask about every call" if launch.asks else "its hooks do nothing"


def missing_files(checkup: Checkup) -> Iterator[Finding]:
    site = checkup.site
    files: dict[Path, tuple[Hook, Launch]] = {}
    for hook, launch in _launches(checkup):
        files.setdefault(generated_path(site, launch, hook.origin.root), (hook, launch))
    for path, (hook, launch) in files.items():
        generated = read_generated(site.tree, path)
        steps_aside = hook.scope == "project" and is_borrowed(hook.origin.document.path, path)
        if (generated and generated.is_intact) or steps_aside or conflict_at(site, path):
            continue
        state = "was edited or cut short" if content_at(site, path) else "is missing"
        message = f"{path} {state}, so {_consequence(launch)}."
        yield Finding(position_of(hook, "command"), message, _sentence(launch.fix), Restore(path))
    for hook in checkup.hooks:
        if old := old_handler(hook.handler):
            script = path_of(site, old.script)
            if not content_at(site, script):
                message = f"{script} is missing, so {old.template} cannot start."
                yield Finding(position_of(hook, "args"), message, "Run `hookctl sync`.")


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def missing_python(checkup: Checkup) -> Iterator[Finding]:
    """The one thing that doctor starts beside git; but never a program that a strange repository names."""
    by_python: dict[str, tuple[Hook, Launch]] = {}
    for hook, launch in _launches(checkup):
        is_strange = checkup.setup.trust == Trust.NONE and hook.origin.level in ("project", "local")
        by_python.setdefault("" if is_strange else launch.python, (hook, launch))
    for python, (hook, launch) in by_python.items():
        if problem := python_problem(checkup.site, python):
            message = f"{problem}, so {_consequence(launch)}."
            yield Finding(position_of(hook, "command"), message, "Put Python 3.9 or later on PATH.")


def merge_conflict(checkup: Checkup) -> Iterator[Finding]:
    for target, conflicts in checkup.conflicts.items():
        if not conflicts:
            continue
        files = [place.file for place in conflicts]
        message = f"There is a merge conflict in {listed(file.name for file in files)}"
        if conflict_at(checkup.site, target.settings):
            message += ", so Claude Code ignores all of these settings"
        remedy = WAY_OUT if content_at(checkup.site, target.record) else "Settle it by hand."
        yield Finding(conflicts[0], f"{message}.", remedy)


def behind_record(checkup: Checkup) -> Iterator[Finding]:
    return out_of_date(checkup.setup)


def failing_example(checkup: Checkup) -> Iterator[Finding]:
    for target, record in records_of(checkup.site):
        try:
            check_rules(record)
        except HookctlError as error:
            yield Finding(place_of(error, target.record), _sentence(error.problem), error.remedy)


def not_committed(checkup: Checkup) -> Iterator[Finding]:
    hook = next((hook for hook, _ in _launches(checkup) if hook.scope == "project"), None)
    target = next((target for target in checkup.targets if target.scope == "project"), None)
    if not hook or not target:
        return
    position = position_of(hook, "command")
    files = checkup.shared_files(target)
    has_settings, *has_others = map(checkup.is_tracked, files)
    if all(path in checkup.modes_in_git for path in files) and (all(has_others) or not has_settings):
        return  # git has them all, or will offer them all.
    left_out = left_out_of_git(checkup.site, target) if has_settings else []
    if missing := [path.name for path in left_out if path.exists()]:
        message = f"git has these settings but not {listed(missing)}, so teammates' hooks cannot start."
        yield Finding(position, message, "Run `hookctl sync`, then `git add -f` those files and commit.")
    elif note := unshared_note(checkup.site, target):
        message, _, remedy = note.partition(". To ")
        yield Finding(position, f"{message}.", f"To {remedy}", severity="note")
