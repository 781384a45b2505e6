"""Whether a group's matcher selects an event."""

import re
from functools import cache
from typing import Any

from hookctl.claude.events import EVENTS

_NAMES = re.compile(r"[A-Za-z0-9_\-, |]+")
_NAMES_WITHOUT_COMMAS = re.compile(r"[A-Za-z0-9_|]+")  # On StopFailure and FileChanged.
# A tool also answers to the names that it used to have.
OLD_TOOL_NAMES = {"Agent": ("Task",), "ListAgents": ("ListPeers",)}


def matches_everything(event: str, matcher: str | None) -> bool:
    return matcher in (None, "", "*") or not EVENTS[event].matches


@cache
def listed_names(event: str, matcher: str) -> frozenset[str] | None:
    """The exact names that a matcher lists, or None if it is a regular expression."""
    plain = _NAMES_WITHOUT_COMMAS if event in ("StopFailure", "FileChanged") else _NAMES
    if not plain.fullmatch(matcher):
        return None
    return frozenset(name.strip() for name in re.split(r"[|,]", matcher)) - {""}


def matches(event: str, matcher: str | None, value: str) -> bool:
    if matcher is None or matches_everything(event, matcher):
        return True
    candidates = (value, *OLD_TOOL_NAMES.get(value, ()))
    if (names := listed_names(event, matcher)) is not None:
        return not names.isdisjoint(candidates)
    regex = _compile(matcher)
    return regex is not None and any(regex.find(candidate) is not None for candidate in candidates)


def matcher_flaw(event: str, matcher: str | None) -> str:
    if matcher is None or matches_everything(event, matcher) or listed_names(event, matcher) is not None:
        return ""
    return "" if _compile(matcher) else "its matcher is not a valid JavaScript regular expression"


@cache
def _compile(matcher: str) -> Any:
    import regress

    try:
        return regress.Regex(matcher)
    except (regress.RegressError, UnicodeEncodeError):
        return None
