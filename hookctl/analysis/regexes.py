"""Globs and POSIX patterns, as the Python regular expressions that find the same."""

import re

BRACKETS = r"\[\^?\]?(?:\[:\w+:\]|[^\]])*+\]"
_PIECE = rf"(?s)\\.|{BRACKETS}|."
_CLASSES = {
    "space": r"\s",
    "blank": r" \t",
    "digit": "0-9",
    "xdigit": "0-9a-fA-F",
    "punct": r"!-/:-@\[-`{-~",
    "lower": "a-z",
    "upper": "A-Z",
    "alpha": "a-zA-Z",
    "alnum": "a-zA-Z0-9",
}
_WORD_EDGES = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)"}
_OPERATORS = "|(){}+?"  # The basic dialect has a backslash before these, and the extended one has none.


def whole(regex: str) -> str:
    return f"^(?:{regex})$"


def from_glob(glob: str) -> str:
    """As the shell's `case` reads it, where a star also matches a slash."""
    pieces = re.findall(_PIECE, glob.replace("[!", "[^"))
    wildcards = {"*": ".*", "?": "."}
    parts = [wildcards.get(piece) or _brackets(piece) or re.escape(piece[-1]) for piece in pieces]
    # A star at an end stands in place of the anchor, which makes the search much faster.
    parts = parts[1:] if parts[:1] == [".*"] else ["^", *parts]
    return "".join(parts[:-1] if parts[-1:] == [".*"] else [*parts, "$"])


def from_posix(pattern: str, is_extended: bool) -> str:
    """As GNU grep reads it."""

    def translate(found: re.Match[str]) -> str:
        piece = found[0]
        if piece[-1] in _OPERATORS and not is_extended:
            return piece[1:] or re.escape(piece)
        if piece[0] == "\\" and piece[1:].isalpha() and piece[1] not in "sSwWbB":
            return piece[1]
        return _WORD_EDGES.get(piece) or _brackets(piece) or piece

    return re.sub(_PIECE, translate, pattern)


def _brackets(piece: str) -> str | None:
    """Inside them a backslash is plain text."""
    if piece[0] != "[" or len(piece) == 1:
        return None
    inside = re.sub(
        r"\[:(\w+):\]|[][\\&|~]",
        lambda found: _CLASSES.get(found[1], ".") if found[1] else f"\\{found[0]}",
        piece[1:-1],
    )
    return f"[{inside}]"
