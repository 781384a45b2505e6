"""The shell lines that a task runner would run. Each kind of file has a reader, loaded when it is needed."""

from __future__ import annotations

from hookctl.runtime.shell.commands import Command, ShellText, Surroundings
from hookctl.runtime.shell.programs import PACKAGE_TASK_RUNNERS


def tasks_run_by(command: Command, surroundings: Surroundings) -> list[ShellText]:
    if command.name in PACKAGE_TASK_RUNNERS:
        from hookctl.runtime.shell.packages import scripts_run_by

        return scripts_run_by(command, surroundings)
    if command.name in ("make", "gmake"):
        from hookctl.runtime.shell.makefiles import run_by_make

        return run_by_make(command, surroundings)
    if command.name == "just":
        from hookctl.runtime.shell.justfiles import run_by_just

        return run_by_just(command, surroundings)
    if command.name in ("mise", "task", "rake"):
        from hookctl.runtime.shell.tasks import run_by_task_runner

        return run_by_task_runner(command, surroundings)
    return []
