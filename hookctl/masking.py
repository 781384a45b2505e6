"""Hiding credentials in what is printed for reading."""

import re
from functools import lru_cache
from typing import Any

from hookctl.runtime.secrets import find_secrets

MASK = "********"
_WORDS = r"key|token|secret|passw(?:or)?d|passphrase|pass|pwd|pat|credentials?|auth|authorization|cookie|dsn"
_ABOUT_ONE = "FILE|PATH|DIR|URL|URI|ENDPOINT|HELPER|NAME|ID|TYPE|TTL|LIMIT|BUDGET|COUNT|LENGTH|ENABLED|EXPIR"
# The word ends the name, so MAX_THINKING_TOKENS and apiKeyHelper are not credentials. In a variable's
# name a plain qualifier may follow, as in AWS_BEARER_TOKEN_BEDROCK.
_NAME = (
    rf"(?:(?i:(?<![a-z])(?:api|access|auth|secret|private|pg)?(?:{_WORDS}))"
    rf"|(?<![A-Z])(?:TOKEN|SECRET|PASSWORD|API_KEY)(?:_(?!{_ABOUT_ONE})[A-Z0-9]{{1,20}}){{1,3}}"
    r"|(?<=[a-z])(?:Key|Token|Secret|Password))"
)
_SCHEME = r"(?:(?i:bearer|basic|token) +)?"
_WORD = r"""[^\s"'\\&;|,)]"""
# Nearly all text is clean, so a cheap test comes before each pattern is even compiled.
_NAME_HINT = re.compile(r"key|token|secret|pass|pwd|pat\b|credential|auth|cookie|dsn")
_FORMAT_HINT = re.compile(r"[\w+/-]{16}|://")
# Text that must be present, and a pattern whose group is the credential.
_AFTER_NAME = (
    ('"', rf'{_NAME}"\s*:\s*"{_SCHEME}((?:[^"\\]|\\.)+)"'),
    ('"', rf'{_NAME}"\s*:\s*(\d+)'),
    ("=", rf"""{_NAME}=\\?["']{_SCHEME}([^"'\\]+)"""),
    ("=", rf"{_NAME}={_SCHEME}({_WORD}+)"),
    (":", rf"(?:(?i:authorization|cookie)|-{_NAME}): *{_SCHEME}({_WORD}{{6,}})"),
    ("--", rf"""--[\w-]{{0,30}}?{_NAME}(?:",)?\s+\\?["']?(?!-)({_WORD}{{6,}})"""),
)
_UNNAMED = (
    ("bearer", rf"(?i:bearer) +({_WORD}{{8,}})"),
    ("sig=", rf"[?&]sig=({_WORD}+)"),
    ("://", r"""://[^\s:/@"']*:([^\s/@"']+)@"""),
    ("://", r"""https?://([^\s:/@"']{16,})@"""),
    ("-u", rf"""(?<![\w-])(?:-u|--user) +\\?["']?[\w.@-]+:(?!\d+\b)({_WORD}+)"""),
)


def credentials_in(text: str) -> list[tuple[int, int]]:
    """The spans of known token formats, and of values that their surroundings mark as secret."""
    spans = [(start, end) for _, start, end in find_secrets(text)] if _FORMAT_HINT.search(text) else []
    lowered = text.lower()
    for needle, pattern in _UNNAMED + _AFTER_NAME if _NAME_HINT.search(lowered) else _UNNAMED:
        if needle in lowered:
            spans += [match.span(1) for match in re.finditer(pattern, text) if _is_literal(match[1])]
    return sorted(spans)


@lru_cache(maxsize=1024)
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
        return MASK if type(value) is int and _names_secret(key) and _is_literal(str(value)) else value
    return MASK if _names_secret(key) and _is_literal(value) else mask_text(value)


def mask_words(words: list[str]) -> list[str]:
    """A command line, in which any word may name the next: `set env.API_KEY VALUE`."""
    return [mask_value(word, name) for word, name in zip(words, ["", *words], strict=False)]


def holds_credential(value: Any) -> bool:
    return bool(mask_value(value) != value)


@lru_cache(maxsize=1024)
def _names_secret(key: object) -> bool:
    name = str(key)[-40:]
    return bool(_NAME_HINT.search(name.lower()) and re.search(rf"{_NAME}\Z", name))


def _is_literal(value: str) -> bool:
    """Not a reference to a credential, a path to one, or a switch."""
    reference = r"\$[{(a-z_]|[`<%]|~/|\.{0,2}/\w+[/.]"
    return not re.match(rf"(?i){_SCHEME}({reference}|(true|false|\d{{0,4}}|bearer|basic)\Z)", value)
