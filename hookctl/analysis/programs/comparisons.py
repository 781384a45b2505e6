"""Tests of one value against another: how they come out, and which field of the event they look at."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from hookctl.analysis.checks import Check, Found, any_of
from hookctl.analysis.programs.calls import LibraryCall
from hookctl.analysis.programs.values import Value, constant, derived
from hookctl.analysis.regexes import from_glob, whole
from hookctl.analysis.trace import Comparison
from hookctl.files.document import Position
from hookctl.runtime.shell import is_known

_METHODS_OF_TEXT = ("lower", "strip", "split", "splitlines", "toLowerCase", "trim", "includes", "match")


def is_among(value: Value, others: Sequence[Value], is_all: bool = True) -> Value:
    """The outcome of `value in others`. Without `is_all`, there may be more of those."""
    if is_all and value.is_fixed and all(_is_literal(other) for other in others):
        return constant(value.literal() in [other.literal() for other in others], is_fixed=True)
    if is_all and _is_literal(value) and all(other.is_fixed for other in others):
        return constant(value.literal() in [other.literal() for other in others], is_fixed=True)
    return derived([value, *others])


def compared(
    value: Value,
    how: Literal["equals", "prefix", "glob", "regex"],
    others: Sequence[Value],
    position: Position | None,
) -> Iterator[Comparison]:
    for other in others:
        text = other.literal()
        if value.field and isinstance(text, str) and is_known(text):
            yield Comparison(value.field, how, text, position)


def searched(value: Value, part: Value, position: Position | None) -> Iterator[Comparison]:
    """`part in value`, as the glob that means the same."""
    for test in compared(value, "glob", [part], position):
        yield test._replace(text="*{}*".format(re.sub(r"[*?[]", r"[\g<0>]", test.text)))


def when_found(
    tests: Sequence[Comparison], candidates: int, outcome: Value, ignores_case: bool = False
) -> Check:
    """When a test holds that has this many `candidates` for a match. `tests` are those that are known."""
    if not tests or len(tests) < candidates or tests[0].how == "method":
        return outcome.unfollowed
    flags = "(?i)" if ignores_case else ""
    return any_of(*(Found(test.field, flags + _regex_of(test), test.text, test.position) for test in tests))


def _regex_of(test: Comparison) -> str:
    if test.how == "regex":
        return test.text
    if test.how == "glob":
        return from_glob(test.text.replace("\\", "\\\\"))
    return f"^{re.escape(test.text)}" if test.how == "prefix" else whole(re.escape(test.text))


def comparisons_in(call: LibraryCall) -> Iterator[Comparison]:
    owner, first = call.owner, call.argument(0)
    if owner.field == ("tool_response",) and call.method in _METHODS_OF_TEXT:
        yield Comparison(owner.field, "method", call.method, call.position)
    if call.method in ("startswith", "startsWith"):
        yield from compared(owner, "prefix", first.items or [first], call.position)
    elif call.method in ("endswith", "endsWith"):
        for end in first.items or [first]:
            yield from (test._replace(text=test.text[:-1]) for test in searched(owner, end, call.position))
    elif call.name == ".match" and owner.field:  # JavaScript's, which is a method of the text.
        yield from compared(owner, "regex", [first], call.position)
    elif call.method in ("includes", "has"):
        yield from compared(first, "equals", owner.items or (), call.position)
        if call.method == "includes":
            yield from searched(owner, first, call.position)
    elif call.name.startswith("fnmatch."):
        yield from compared(first, "glob", [call.argument(1)], call.position)
    elif call.name in ("re.search", "re.match", "re.fullmatch"):
        yield from compared(call.argument(1), "regex", [_as_searched(first, call.method)], call.position)
    elif call.name in (".test", ".search", ".match", ".fullmatch"):
        yield from compared(first, "regex", [_as_searched(owner, call.method)], call.position)


def _as_searched(pattern: Value, method: str) -> Value:
    """Python's `match` looks only at the start."""
    if method == "fullmatch":
        return pattern._replace(text=f"^({pattern.text})$")
    if method == "match" and not pattern.text.startswith("^"):
        return pattern._replace(text=f"^({pattern.text})" if "|" in pattern.text else f"^{pattern.text}")
    return pattern


def _is_literal(value: Value) -> bool:
    literal = value.literal()
    return not isinstance(literal, str | dict) or (isinstance(literal, str) and is_known(literal))
