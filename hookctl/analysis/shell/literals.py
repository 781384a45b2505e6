"""The texts that a word may stand for, by what is written out in its script. Order is not considered."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeGuard

from hookctl.runtime.shell import Assignment, Compound, Script, Text, Variable, Word, nodes

_MAX_VALUES = 200
_QUOTED = r"""'[^']*'|"[^"]*\""""


def spellings(word: Word, script: Script) -> list[str]:
    """One for each value of its only variable, such as that of a loop over a list of patterns."""
    variables = [part for part in word.parts if not isinstance(part, Text)]
    if not variables:
        return [word.literal or ""]
    variable = variables[0]
    if len(variables) > 1 or not isinstance(variable, Variable) or variable.operator not in ("", "//"):
        return []
    return [
        "".join(part.text if isinstance(part, Text) else value for part in word.parts)
        for value in values_of(variable.name, script)
    ]


def all_spellings(word: Word, script: Script, plain: Callable[[str], str] = str) -> list[str]:
    """The same, but nothing unless the list is whole. What is in quotes goes through `plain`."""
    variables = [part for part in word.parts if not isinstance(part, Text)]
    values = [""]
    if variables:
        variable = variables[0]
        if variables[1:] or not isinstance(variable, Variable) or variable.operator or variable.index:
            return []
        values = _all_values(variable, script)
    return [
        "".join((plain if part.quote else str)(getattr(part, "text", value)) for part in word.parts)
        for value in values
    ]


def _all_values(variable: Variable, script: Script) -> list[str]:
    """Those of the loop around it, or else the only one that it is ever given."""
    given = _given(script)
    loops = (node for node in _loops(script) if node.start < variable.start < node.end)
    words = next((loop.words for loop in loops if loop.name == variable.name), None)
    if words is None:
        words = given.get(variable.name, [])
        words = words if len(words) == 1 else []
    texts = []
    for word in words:
        array = next((part.name for part in word.parts if _is_whole_array(part)), "")
        texts += [item.literal for item in given.get(array, [word])]
    return [] if None in texts or len(texts) > _MAX_VALUES else [text or "" for text in texts]


def values_of(name: str, script: Script) -> list[str]:
    """Those that it is given, and the items of an array that it is given."""
    given = _given(script)
    words = given.get(name, [])
    arrays = (part.name for word in words for part in word.parts if _is_whole_array(part))
    items = (word for array in arrays for word in given.get(array, ()))
    return [word.literal for word in (*words, *items) if word.literal][:_MAX_VALUES]


def whole_regex(first: Word, text: str) -> str:
    """All that is written after `=~`, from its first word: the parser ends one at each bracket and bar."""
    start, depth = text.rfind("=~", 0, first.start) + 2, 0
    rest = text[start : start + 1000].lstrip()
    for piece in re.finditer(rf"\\.|{_QUOTED}|.", rest, re.DOTALL):
        depth += (piece[0] == "(") - (piece[0] == ")")
        if depth < 0 or (piece[0].isspace() and not depth):
            return rest[: piece.start()]
    return rest


def unquoted_regex(written: str) -> str:
    """What is in quotes is plain text."""
    return re.sub(rf"(\\.)|{_QUOTED}", lambda found: found[1] or _escaped(found[0][1:-1]), written)


def _escaped(text: str) -> str:
    return re.sub(r"[][\\.*+?(){}|^$]", r"\\\g<0>", text)


def _is_whole_array(part: object) -> TypeGuard[Variable]:
    return isinstance(part, Variable) and part.index in ("@", "*") and not part.prefix


@lru_cache(maxsize=16)
def _loops(script: Script) -> list[Compound]:
    return [node for node in nodes(script) if isinstance(node, Compound) and node.keyword == "for"]


@lru_cache(maxsize=16)
def _given(script: Script) -> dict[str, list[Word]]:
    given: dict[str, list[Word]] = {}
    for node in nodes(script):
        if isinstance(node, Assignment):
            given.setdefault(node.name, []).extend(node.values)
        elif isinstance(node, Compound) and node.keyword == "for":
            given.setdefault(node.name, []).extend(node.words)
    return given
