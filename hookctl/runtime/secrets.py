"""Finds credentials in text. Clean text pays neither for the table of formats nor for importing `re`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_SHORTEST_TOKEN = 20
# Turns each byte that no token holds into a space.
_TOKEN_BYTES = (
    b" " * 43
    + b"+ -./0123456789   =   ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    + b" " * 4
    + b"_ abcdefghijklmnopqrstuvwxyz   ~"
    + b" " * 129
)
# A match starts a word, or follows an escaped line break in a string literal.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\n))"
_PLACEHOLDERS = (
    *("example", "placeholder", "changeme", "change_me", "redacted", "dummy", "sample", "replace"),
    *("your_", "your-", "yourkey", "yourtoken", "_here", "-here", "notreal", "password"),
    *("xxxxx", "000000", "aaaaaaaaaa"),
)
# Published in vendors' documentation: the end of jwt.io's token and the start of Azurite's key.
_PUBLISHED = ("adQssw5c", "Eby8vdM02xNOcqFl")


def find_secrets(text: str) -> list[tuple[str, int, int]]:
    """Each credential in `text` as (kind, start, end), in order and without overlap. Placeholders pass."""
    found = []
    for kind, pattern in _likely_formats(text):
        for start, end, variable in _matches(pattern, text):
            if not _is_placeholder(variable):
                found.append((kind, start, end))
    distinct: list[tuple[str, int, int]] = []
    for secret in sorted(found, key=lambda secret: (secret[1], -secret[2])):
        if not distinct or secret[1] >= distinct[-1][2]:
            distinct.append(secret)
    return distinct


def _likely_formats(text: str) -> Iterator[tuple[str, str]]:
    words = _long_words(text)
    has_login = _has_url_with_login(text)
    if not words and not has_login:
        return
    from hookctl.runtime.secret_formats import MARKED, PREFIXED

    for kind, prefixes, rest in PREFIXED:
        for prefix in prefixes.split():
            if prefix in words and _starts_a_token(prefix, words):
                yield kind, prefix.replace(".", r"\.") + f"(?P<rest>{rest})(?!%a)"
    for kind, markers, pattern in MARKED:
        if any(marker in text for marker in markers) and (has_login or markers != ("@",)):
            yield kind, pattern


def _long_words(text: str) -> str:
    """Those that could hold a token, with a space before each."""
    runs = text.replace("\\n", " ").encode("ascii", "replace").translate(_TOKEN_BYTES).split()
    return "".join([" " + run.decode() for run in runs if len(run) >= _SHORTEST_TOKEN])


def _has_url_with_login(text: str) -> bool:
    if "@" not in text:
        return False
    logins = (rest[:200].partition("/")[0].rpartition("@")[0] for rest in text.split("://")[1:])
    return any(":" in login for login in logins)


def _starts_a_token(prefix: str, words: str) -> bool:
    """Whether it is ever at the start of a word, and followed by something other than a name."""
    position = 0
    while (position := words.find(prefix, position + 1)) > 0:
        rest = words[position + len(prefix) : position + len(prefix) + 80].partition(" ")[0]
        if not words[position - 1].isalnum() and len(rest) >= 12 and not _is_name(rest):
            return True
    return False


def _matches(pattern: str, text: str) -> Iterator[tuple[int, int, str]]:
    """The span of each secret, and the part of it that should be random."""
    import re

    from hookctl.runtime.secret_formats import CHARACTERS

    for name, characters in CHARACTERS.items():
        pattern = pattern.replace(name, characters)
    for match in re.finditer(_START + pattern, text):
        variable = match.lastindex or 0
        yield (*match.span(0 if match.lastgroup else variable), match[variable])


def _is_placeholder(secret: str) -> bool:
    if secret.startswith("-----BEGIN"):
        return len(set(secret.split("-----")[2])) < 16
    lowered = secret.lower()
    if any(word in lowered for word in _PLACEHOLDERS) or any(text in secret for text in _PUBLISHED):
        return True
    return _is_name(secret) or len(set(secret[-16:])) < 5


def _is_name(text: str) -> bool:
    """Whether it reads as words, as an identifier does. Random text has more capitals and fewer vowels."""
    small = sum(character.islower() or character in "_-./" for character in text)
    if small == len(text):
        return True
    vowels = sum(character in "aeiouy" for character in text.lower())
    is_camel_case = text != text.lower() and len(text) >= _SHORTEST_TOKEN
    return is_camel_case and small >= 0.75 * len(text) and vowels >= 0.27 * len(text)
