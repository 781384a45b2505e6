"""JavaScript as nested tokens. That is also enough to read an object in JSON or in jq."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hookctl.files.values import Json
from hookctl.runtime.shell import UNKNOWN

_TOKEN = (
    r"(?P<space>\s+|//[^\n]*|/\*.*?(?:\*/|\Z)|\A#![^\n]*)"
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?)"""
    r"|(?P<name>[\w$]+(?:\??\.[A-Za-z_$][\w$]*)*)"
    r"|(?P<mark>=>|[=!]==?|[+<>]=|&&|\|\||\?\?|\.\.\.|.)"
)
_REGEX = r"/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,500}+/[a-z]*"
_CONSTANTS = {"true": True, "false": False, "null": None}


class Token(NamedTuple):
    kind: str  # string, name, mark, regex, or the bracket that opens a group
    text: str  # A name includes its dots; a group has none.
    start: int
    end: int
    inner: Sequence["Token"] = ()


NOTHING = Token("", "", 0, 0)


def tokenise(text: str) -> list[Token]:
    match = re.compile(_TOKEN, re.DOTALL).match
    tokens: list[Token] = []
    opened: list[tuple[Token, list[Token]]] = []
    offset = 0
    while found := match(text, offset):
        kind, word = str(found.lastgroup), found[0]
        starts_value = word == "/" and (
            not tokens or tokens[-1].kind == "mark" or tokens[-1].text == "return"
        )
        if starts_value and (regex := re.compile(_REGEX).match(text, offset)):
            kind, word = "regex", regex[0]
        token = Token(kind, word.replace("?.", ".") if kind == "name" else word, offset, offset + len(word))
        offset = token.end
        if word in ("(", "[", "{"):
            opened.append((token, tokens))
            tokens = []
        elif word in (")", "]", "}") and opened:
            opener, outer = opened.pop()
            outer.append(Token(opener.text, "", opener.start, offset, tokens))
            tokens = outer
        elif kind != "space":
            tokens.append(token)
    return opened[0][1] if opened else tokens


def at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def separated(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """The items of a list with commas."""
    start = 0
    for index in [*(index for index, token in enumerate(tokens) if token.text == ","), len(tokens)]:
        if index > start:
            yield tokens[start:index]
        start = index + 1


def string_of(token: Token) -> str:
    return re.sub(r"\$\{[^}]{0,200}\}|\\\([^)]{0,200}\)", UNKNOWN, token.text[1:-1])


def literal(tokens: Sequence[Token]) -> Any:
    """The value of an expression; UNKNOWN for each part that is not written out."""
    token = tokens[0] if len(tokens) == 1 else NOTHING
    if token.kind == "{":
        return dict(map(_member, separated(token.inner)))
    if token.kind == "string":
        return string_of(token)
    if token.text.isdecimal() and len(token.text) < 10:
        return int(token.text)
    return _CONSTANTS.get(token.text, UNKNOWN)


def object_in(text: str) -> Json | None:
    """The object that `text` is, if it is one."""
    value = literal(tokenise(text)) if text.lstrip().startswith("{") else None
    return value if isinstance(value, dict) else None


def _member(tokens: Sequence[Token]) -> tuple[str, Any]:
    first = tokens[0]
    key = string_of(first) if first.kind == "string" else first.text if first.kind == "name" else UNKNOWN
    return key, literal(tokens[2:]) if at(tokens, 1).text == ":" else UNKNOWN
