"""The texts that a word may stand for, by what is written out in its script. Order is not considered."""

import re
from bisect import bisect
from collections.abc import Callable
from functools import lru_cache
from typing import TypeGuard

from hookctl.runtime.shell import Assignment, Compound, Script, Text, Variable, Word, nodes

_MAX_VALUES = 200
_QUOTED = r"""'[^']*'|"[^"]*\""""


def spellings(word: Word, script: Script) -> list[str]:
    """One for each value of its only variable, such as that of a loop over a list of patterns."""
    variable = _only_variable(word)
    if variable is None or variable.operator not in ("", "//"):
        return [] if word.literal is None else [word.literal]
    return [_filled(word, value) for value in values_of(variable, script)]


def all_spellings(word: Word, script: Script, plain: Callable[[str], str] = str) -> list[str]:
    """The same, but nothing unless the list is whole. What is in quotes goes through `plain`."""
    variable = _only_variable(word)
    if variable is None or variable.operator or variable.index:
        return [] if word.literal is None else [_filled(word, "", plain)]
    texts = _texts_given(variable, script)
    is_ambiguous = not _loop_of(variable, script) and len(texts) > 1
    if is_ambiguous or None in texts or len(texts) > _MAX_VALUES:
        return []
    return [_filled(word, text or "", plain) for text in texts]


def values_of(variable: Variable, script: Script) -> list[str]:
    return [text for text in _texts_given(variable, script) if text][:_MAX_VALUES]


def _only_variable(word: Word) -> Variable | None:
    others = [part for part in word.parts if not isinstance(part, Text)]
    return others[0] if len(others) == 1 and isinstance(others[0], Variable) else None


def _filled(word: Word, value: str, plain: Callable[[str], str] = str) -> str:
    return "".join((plain if part.quote else str)(getattr(part, "text", value)) for part in word.parts)


def _texts_given(variable: Variable, script: Script) -> list[str | None]:
    """The items of the loop around it, or else all that it is ever given. None is for an unknown one."""
    given, loop = _given(script), _loop_of(variable, script)
    texts = []
    for word in (loop.words if loop else given.get(variable.name, []))[: _MAX_VALUES + 1]:
        array = next((part.name for part in word.parts if _is_whole_array(part)), "")
        texts += [item.literal for item in given.get(array, [word])[: _MAX_VALUES + 1]]
    return texts


def _loop_of(variable: Variable, script: Script) -> Compound | None:
    loops = _loops(script).get(variable.name, [])
    index = bisect(loops, variable.start, key=lambda loop: loop.start) - 1
    return loops[index] if index >= 0 and variable.start < loops[index].end else None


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
def _loops(script: Script) -> dict[str, list[Compound]]:
    """By their variables, in the script's order."""
    loops: dict[str, list[Compound]] = {}
    for node in nodes(script):
        if isinstance(node, Compound) and node.keyword == "for":
            loops.setdefault(node.name, []).append(node)
    return loops


@lru_cache(maxsize=16)
def _given(script: Script) -> dict[str, list[Word]]:
    given: dict[str, list[Word]] = {}
    for node in nodes(script):
        if isinstance(node, Assignment):
            given.setdefault(node.name, []).extend(node.values)
        elif isinstance(node, Compound) and node.keyword == "for":
            given.setdefault(node.name, []).extend(node.words)
    return given
