"""A Python guard that catches its own refusal: `sys.exit` raises SystemExit, which `except:` takes."""

import ast
import re
from collections.abc import Iterator

from hookctl.doctor.checkup import Traced
from hookctl.files.document import Position
from hookctl.findings import Finding


def caught_exit(each: Traced) -> Iterator[Finding]:
    message = "The bare `except:` around this catches the exit too, so nothing is blocked."
    for path, script in each.trace.scripts.items():
        if path.suffix == ".py" and script.text and "except:" in script.text:
            for line in _caught_lines(script.text):
                yield Finding(
                    Position(path, line, 1), message, "Write `except Exception:`.", severity="warning"
                )


def _caught_lines(text: str) -> Iterator[int]:
    from hookctl.analysis.programs.python import parse_python  # Many projects have only shell hooks.

    try:
        body = parse_python(text)
    except (SyntaxError, RecursionError):
        return
    for attempt in _nodes_in(body):
        if isinstance(attempt, ast.Try) and _catches_everything(attempt):
            calls = (node for node in _nodes_in(attempt.body) if isinstance(node, ast.Call))
            yield from (call.lineno for call in calls if ast.unparse(call) in ("sys.exit(2)", "exit(2)"))


def _nodes_in(body: list[ast.stmt]) -> Iterator[ast.AST]:
    return (node for statement in body for node in ast.walk(statement))


def _catches_everything(attempt: ast.Try) -> bool:
    is_bare = any(handler.type is None for handler in attempt.handlers)
    handlers = "".join(map(ast.unparse, attempt.handlers))
    return is_bare and not re.search(r"SystemExit|raise|exit\(2", handlers)
