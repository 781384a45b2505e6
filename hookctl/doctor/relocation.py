"""Scripts that a hook names by their path on its author's machine, and that the project holds too."""

import re
from pathlib import Path

from hookctl.analysis.follower import trace_line
from hookctl.analysis.trace import Trace
from hookctl.analysis.tracer import Analysis
from hookctl.claude.invocation import Code, HookEnvironment
from hookctl.runtime.shell import quoted

_MAX_DEPTH = 12
_BACKSLASHED = r"[\w.-]+(\\[\w.-]+)+\.\w+"  # A relative path, as Windows writes it.


def copy_in_project(code: Code, environment: HookEnvironment) -> Path | None:
    """The file whose path in the project ends like that of an absent script outside it."""
    if not code.missing or not code.path or code.path.is_relative_to(environment.root):
        return None
    parts = re.split(r"[/\\]+", code.path.as_posix())[1:][-_MAX_DEPTH:]
    if ".." in parts:
        return None
    # A file's name alone could match by chance, so at least its folder must match too.
    candidates = (environment.folder.joinpath(*parts[start:]) for start in range(len(parts) - 1))
    return next(filter(environment.tree.is_file, candidates), None)


def relocated(trace: Trace, environment: HookEnvironment, analysis: Analysis) -> Trace | None:
    """What a hook would do with the project's copies, if it names any such script."""
    codes = (step.code for step in trace.steps if step.code and not step.position)
    copies = {
        code.word.written: copy
        for code in codes
        if code.word and (copy := copy_in_project(code, environment))
    }
    spellings = {written: quoted(copy.as_posix()) for written, copy in copies.items()}
    words = (word.written for step in trace.steps if not step.position for word in step.command.words)
    spellings |= {
        word: word.replace("\\", "/") for word in words if "\\" in word and re.fullmatch(_BACKSLASHED, word)
    }
    if not spellings or not trace.shells:
        return None
    command = trace.shells[0]
    line = command.text
    for written, meant in spellings.items():
        line = line.replace(written, meant)
    moved = trace_line(line, environment, analysis)
    # Fixes are made from the command's text, which must stay as it is written.
    moved.shells[:1] = [command]
    return moved
