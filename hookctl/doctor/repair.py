"""Repairing JSON text that takes no patch. Every other byte stays as it is."""

import re

from hookctl.files.document import JsonDocument, JsonMember, members, skip_space
from hookctl.files.values import Pointer

_STRING_OR_TRAILING_COMMA = r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[\]}])'
_STRING_OR_COMMENT = r'("(?:[^"\\\n]|\\.)*+"?)|(?://|#).*|/\*(?s:.*?)(?:\*/|\Z)'
_MAX_MERGES = 200


def without_trailing_commas(document: JsonDocument) -> str | None:
    """The text, if that is all that is wrong with it."""
    text = re.sub(_STRING_OR_TRAILING_COMMA, lambda match: match[1] or "", document.text)
    return text if text != document.text and not _reread(document, text).error else None


def as_strict_json(document: JsonDocument) -> JsonDocument:
    """With spaces for its comments and trailing commas, so that every value keeps its position."""
    text = document.text
    for pattern in (_STRING_OR_COMMENT, _STRING_OR_TRAILING_COMMA):
        text = re.sub(pattern, lambda match: match[1] or re.sub(".", " ", match[0]), text)
    return _reread(document, text)


def with_hooks_merged(document: JsonDocument) -> str | None:
    """The text with repeated `hooks` and event keys joined, unless another key has two values."""
    for _ in range(_MAX_MERGES):
        if not (repeated := document.overridden()):
            return document.text
        if (text := _merged(document, *repeated[0])) is None:
            return None
        document = _reread(document, text)
    return None


def _reread(document: JsonDocument, text: str) -> JsonDocument:
    return JsonDocument(document.path, document.encode(text))


def _merged(document: JsonDocument, pointer: Pointer, first: JsonMember) -> str | None:
    """Move the content of `first` into the next member with its key."""
    text = document.text
    siblings = members(text, _value_start(document, pointer[:-1]))
    second = next(other for other in siblings if other.key == first.key and other.start > first.start)
    old, new = (text[member.value_start : member.end] for member in (first, second))
    joins = pointer == ("hooks",) or (pointer[0] == "hooks" and old[0] == "[" and "args" not in pointer)
    if old != new:
        if not joins or old[0] != new[0] or old[0] not in "[{":
            return None
        content = old[1:-1].rstrip()
        if not new[1:-1].strip():
            new = old
        elif content:
            new = f"{new[0]}{content},{new[1:]}"
    following = skip_space(text, skip_space(text, first.end) + 1)
    return text[: first.start] + text[following : second.value_start] + new + text[second.end :]


def _value_start(document: JsonDocument, pointer: Pointer) -> int:
    start = document.start
    for step in pointer:
        start = [member for member in members(document.text, start) if member.key == step][-1].value_start
    return start
