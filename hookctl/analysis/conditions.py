"""Which calls a branch is for: those that match its test, or all the rest."""

import re

from hookctl.analysis.trace import Arm, Arms

_NEGATION = r"""^[\s(\[]*(not\b|!)|!=|\s-z\s|grep -\w*v|(=|-eq) *["']?(false|0|no)\b"""
# Tests that any real call passes: there is input, the tools are there, and it is the expected event or tool.
_INPUT = r"[\w.?]*(input|data|payload|event|raw|stdin|cmd|command|tool|path|file)[\w.?]*(\(\))?"
_PRECONDITION = (
    rf"(?i)^[\s(]*(not |!)?{_INPUT}( is None)?[\s)]*$|\s-[zn] +\W*{_INPUT}\W*$|command -v|isinstance|typeof"
    r"|hook_?event|isatty|isTTY|^\s*(cat|true|:|cd|read|sleep|mkdir|\w+=(?!=)\S*)( [^|]*)?$"
    r"|tool\w*\W.*\bBash\b"
)
_GREP_PATTERN = r"(grep (?:-\S+ )*)'[^']*'"
_JOINS = r"&&|\|\||\b(?:and|or|then)\b"


def is_precondition(condition: str) -> bool:
    parts = [part for part in re.split(_JOINS, condition) if part.strip("; \n")]
    return all(re.search(_PRECONDITION, part) for part in parts)


def reads_as_negation(condition: str) -> bool:
    parts = re.split(_JOINS, re.sub(_GREP_PATTERN, r"\1", condition))
    if not any(re.search(_NEGATION, part) for part in parts):
        return False
    tests = [part for part in parts if not is_precondition(part)]
    return bool(tests) and all(re.search(_NEGATION, test) for test in tests)


def telling_tests(arms: Arms) -> list[Arm]:
    """Those that tell one shell command, or one file, from another."""
    return [arm for arm in arms if arm.kind == "test" and not is_precondition(arm.condition)]


def is_for_matches(arm: Arm) -> bool:
    return arm.holds != arm.is_negation


def picks(arms: Arms, ways_out: tuple[Arms, ...]) -> list[bool]:
    """For each telling test on the way to a point: whether it keeps what matches, and not all the rest."""
    tests = telling_tests(arms)
    found = [is_for_matches(arm) for arm in tests]
    for way_out in ways_out:
        own = [arm for arm in telling_tests(way_out) if arm not in tests]
        if own and not any(arm.kind == "error" for arm in way_out):
            found.append(not any(map(is_for_matches, own)))  # To leave when a test fails keeps what passes.
    return found
