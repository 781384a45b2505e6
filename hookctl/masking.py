"""Hiding credentials in what is printed for reading."""

import re
from typing import Any

from hookctl.runtime.secrets import find_secrets

MASK = "********"
_WORDS = r"key|token|secret|passw(?:or)?d|passphrase|pass|pwd|pat|credentials?|auth|authorization|cookie|dsn"
# The word ends the name, so MAX_THINKING_TOKENS and apiKeyHelper are not credentials.
_NAME = (
    rf"(?:(?i:(?<![a-z])(?:api|access|auth|secret|private|pg)?(?:{_WORDS}))"
    r"|(?<=[a-z])(?:Key|Token|Secret|Password))"
)
_SECRET_NAME = re.compile(rf"{_NAME}\Z")
_SCHEME = r"(?:(?i:bearer|basic|token) +)?"
_WORD = r"""[^\s"'\\&;|,)]"""
_HINTS = re.compile(r"(?i)key|token|secret|pass|pwd|pat\b|credential|auth|cookie|dsn|bearer|@|-u|[?&]sig=")
# In each pattern, the group is the credential.
_IN_TEXT = (
    rf'{_NAME}"\s*:\s*"{_SCHEME}((?:[^"\\]|\\.)+)"',
    rf"""{_NAME}=\\?["']{_SCHEME}([^"'\\]+)""",
    rf"{_NAME}={_SCHEME}({_WORD}+)",
    rf"(?:(?i:authorization|cookie)|-{_NAME}): *{_SCHEME}({_WORD}{{6,}})",
    rf"""--[\w-]{{0,30}}?{_NAME}(?:",)?\s+\\?["']?(?!-)({_WORD}{{6,}})""",
    rf"(?i:bearer) +({_WORD}{{8,}})",
    rf"[?&]sig=({_WORD}+)",
    r"""://[^\s:/@"']*:([^\s/@"']+)@""",
    r"""https?://([^\s:/@"']{16,})@""",
    rf"""(?<![\w-])(?:-u|--user) +\\?["']?[\w.@-]+:(?!\d+\b)({_WORD}+)""",
)


def credentials_in(text: str) -> list[tuple[int, int]]:
    """The spans of known token formats, and of values that their surroundings mark as secret."""
    spans = [(start, end) for _, start, end in find_secrets(text)] if len(text) >= 16 else []
    if _HINTS.search(text):
        matches = (match for pattern in _IN_TEXT for match in re.finditer(pattern, text))
        spans += [match.span(1) for match in matches if _is_literal(match[1])]
    return sorted(spans)


def mask_text(text: str) -> str:
    parts, done = [], 0
    for start, end in credentials_in(text):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*parts, text[done:]]) if parts else text


def mask_value(value: Any, key: object = "") -> Any:
    """A JSON value with its credentials hidden. `key` is the name that it is stored under."""
    if isinstance(value, dict):
        return {name: mask_value(item, name) for name, item in value.items()}
    if isinstance(value, list):  # In a list of arguments, a flag names the value after it.
        flags = (item if isinstance(item, str) and item[:2] == "--" else "" for item in ["", *value])
        return [mask_value(item, flag) for item, flag in zip(value, flags, strict=False)]
    if not isinstance(value, str):
        return value
    return MASK if key and _SECRET_NAME.search(str(key)[-40:]) and _is_literal(value) else mask_text(value)


def mask_words(words: list[str]) -> list[str]:
    """A command line, in which any word may name the next: `set env.API_KEY VALUE`."""
    return [mask_value(word, name) for word, name in zip(words, ["", *words], strict=False)]


def holds_credential(value: Any) -> bool:
    return bool(mask_value(value) != value)


def _is_literal(value: str) -> bool:
    """Not a reference to a credential, a path to one, or a switch."""
    reference = r"\$[{(a-z_]|[`<%]|~/|\.{0,2}/\w+[/.]"
    return not re.match(rf"(?i){_SCHEME}({reference}|(true|false|\d{{0,4}}|bearer|basic)\Z)", value)
