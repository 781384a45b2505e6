"""Hooks that open their standard streams by name. Claude Code gives them sockets, which Linux cannot open."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from hookctl.analysis.trace import ProgramStart
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.files.document import Position
from hookctl.findings import Finding

_OPENS_STDIN = r"""(open|readFile\w*|createReadStream|file|Path)\(\s*["']/dev/stdin["']"""
_HAS_ANOTHER_WAY = r"readFileSync\((0|process\.stdin)|stdin\.(on|read|text)\(|of process\.stdin|\|\| *cat\b"
_IN_THE_SHELL = {
    "/dev/stdin": r"(?m)^[^#|\n]*?(<(?!<) ?|\b(cat|jq) (?:[^|#\n<]* )?)/dev/stdin",
    "/dev/stderr": r"""(?m)^(?![^\n]*\bawk\b)[^#\n]*?(?<![2"'])(>|\btee (-a )?) ?/dev/stderr""",
}
_REMEDIES = {
    "/dev/stdin": "Use the stream that is open: a bare `cat`, `readFileSync(0)` or `sys.stdin`.",
    "/dev/stderr": "Write `>&2`.",
}


def stream_by_name(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        if not each.trace.mentions("/dev/std"):
            continue
        for position, name in islice(chain(_in_a_program(each), _in_the_shell(each)), 1):
            message = f"On Linux a hook's {name} is a socket, so opening it by that name fails."
            yield Finding(each.at(position), message, _REMEDIES[name], evidence=name)


def _is_fed(step: ProgramStart) -> bool:
    """A pipe or a heredoc can be opened."""
    stdin = step.command.stdin
    return bool(stdin.commands) or stdin.text is not None or stdin.file is not None


def _in_a_program(each: Traced) -> Iterator[tuple[Position | None, str]]:
    starts = [step for step in each.trace.steps if step.code and step.code.text]
    if any(map(_is_fed, starts)) or any(re.search(_HAS_ANOTHER_WAY, text) for text in each.trace.texts):
        return
    if any(re.search(_OPENS_STDIN, text) for text in each.trace.texts):
        for path, script in each.trace.scripts.items():
            if script.text and (found := re.search(_OPENS_STDIN, script.text)):
                yield Position(path, script.text.count("\n", 0, found.start()) + 1, 1), "/dev/stdin"
        yield None, "/dev/stdin"


def _in_the_shell(each: Traced) -> Iterator[tuple[Position | None, str]]:
    fed = {path for step, _, path in each.scripts if _is_fed(step)}
    for source in each.trace.shells:
        for name, pattern in _IN_THE_SHELL.items():
            if name not in source.text or not (found := re.search(pattern, source.text)):
                continue
            is_a_pipe = (source.code and source.code.path in fed) or re.search(_HAS_ANOTHER_WAY, source.text)
            if name == "/dev/stderr" or not is_a_pipe:
                yield source.position_of(found.end()), name
