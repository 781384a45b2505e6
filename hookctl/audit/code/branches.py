"""Which commands of a shell script run only if a test passes."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from hookctl.runtime import shell

_NOT_TESTS = ("cat", "true", ":", "echo", "printf", "cd", "read", "sleep", "mkdir")


class Branches:
    """`else` is no branch here: it is what happens to everything that the tests do not catch."""

    def __init__(self, text: str) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        try:
            parts = [part for node in shell.nodes(shell.parse(text)) for part in _guarded_parts(node)]
        except shell.ParseError:
            parts = []
        for part in sorted(parts, key=lambda part: part.start):
            if not self._ends or part.start >= self._ends[-1]:
                self._starts.append(part.start)
                self._ends.append(part.end)

    def hold(self, command: shell.Command) -> bool:
        index = bisect_right(self._starts, command.start) - 1
        is_inside = index >= 0 and command.start < self._ends[index]
        return is_inside or (command.parent is not None and self.hold(command.parent))


def _guarded_parts(node: shell.Node) -> Iterator[shell.Node]:
    if isinstance(node, shell.Compound) and node.keyword == "if":
        yield from node.bodies[1::2]
    elif isinstance(node, shell.Compound) and node.keyword == "case":
        yield from node.bodies[:-1] if node.words[-1].literal == "*" else node.bodies
    elif isinstance(node, shell.Script):
        yield from (
            after for before, after in pairwise(node.pipelines) if after.operator and _is_test(before)
        )


def _is_test(pipeline: shell.Pipeline) -> bool:
    last = pipeline.stages[-1] if pipeline.stages else None
    is_plain = isinstance(last, shell.Simple) and (not last.words or last.words[0].literal in _NOT_TESTS)
    return bool(pipeline.operator) or not is_plain
