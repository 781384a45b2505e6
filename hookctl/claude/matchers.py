"""Whether a group's matcher selects an event."""

import re
from functools import cache
from typing import Any

from hookctl.claude.events import EVENTS
from hookctl.claude.tools import tool_named

_NAMES = re.compile(r"[A-Za-z0-9_\-, |]+")
_NAMES_WITHOUT_COMMAS = re.compile(r"[A-Za-z0-9_|]+")
_PLAINLY_VALID = r"(?a)([\w|-]|\.\*){1,1000}"  # Most are, so the engine need not be loaded.


def matches_everything(event: str, matcher: str | None) -> bool:
    return matcher in (None, "", "*") or not EVENTS[event].matches


@cache
def listed_names(event: str, matcher: str) -> frozenset[str] | None:
    """The exact names that a matcher lists, or None if it is a regular expression."""
    plain = _NAMES
    if event in EVENTS and not EVENTS[event].matcher_lists:
        plain = _NAMES_WITHOUT_COMMAS
    if not plain.fullmatch(matcher):
        return None
    return frozenset(name.strip() for name in re.split(r"[|,]", matcher)) - {""}


def other_names(event: str, tool: str) -> tuple[str, ...]:
    """What else a tool answers to. Before it runs its command, Monitor counts as Bash."""
    if (event, tool) == ("PreToolUse", "Monitor"):
        return ("Bash",)
    return tool_named(tool).old_names


def matches(event: str, matcher: str | None, value: str, aliases: bool = True) -> bool:
    if matcher is None or matches_everything(event, matcher):
        return True
    candidates = [value]
    if aliases:
        candidates += other_names(event, value)
    if (names := listed_names(event, matcher)) is not None:
        return not names.isdisjoint(candidates)
    return any(finds(matcher, candidate) for candidate in candidates)


def finds(pattern: str, text: str) -> bool:
    """Whether a JavaScript regular expression is found in `text`. An invalid one never is."""
    regex = _compile(pattern)
    return regex is not None and regex.find(text.encode(errors="replace").decode()) is not None


def matcher_problem(event: str, matcher: str | None) -> str:
    if matcher is None or matches_everything(event, matcher) or listed_names(event, matcher) is not None:
        return ""
    if not re.fullmatch(_PLAINLY_VALID, matcher) and not _compile(matcher):
        return "its matcher is not a valid JavaScript regular expression"
    return ""


@cache
def _compile(matcher: str) -> Any:
    import regress

    try:
        return regress.Regex(matcher)
    except (regress.RegressError, UnicodeEncodeError):
        return None
