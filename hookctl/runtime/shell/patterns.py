"""Brace expansion and glob matching, without the `re` that `fnmatch` would import."""

from __future__ import annotations

from hookctl.runtime.shell.commands import UNKNOWN
from hookctl.runtime.shell.syntax import Part, Text

_MAX_ALTERNATIVES = 256
_MAX_TOKENS = 200


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text or ("[" in text and "]" in text) or "!(" in text or "@(" in text


def escape(text: str) -> str:
    for character in "\\*?[(":
        text = text.replace(character, "\\" + character)
    return text


def matches(pattern: str, name: str) -> bool:
    """Whether a glob matches all of `name`. Extended globs count where they make up the whole pattern."""
    if pattern.startswith(("!(", "@(")) and pattern.endswith(")") and pattern.count("(") == 1:
        return any(matches(choice, name) for choice in pattern[2:-1].split("|")) == (pattern[0] == "@")
    position = index = 0
    retry = None  # Where to resume if the last `*` should have taken one more character.
    while index < len(name):
        if pattern.startswith("*", position):
            position += 1
            retry = (position, index + 1)
        elif after := _after_match(pattern, position, name[index]):
            position, index = after, index + 1
        elif retry:
            position, index = retry
            retry = (position, index + 1)
        else:
            return False
    return not pattern[position:].strip("*")


def _after_match(pattern: str, position: int, character: str) -> int:
    """The position after the pattern's next element if that matches `character`, or else 0."""
    element = pattern[position : position + 1]
    if element == "\\":
        return position + 2 if pattern[position + 1 : position + 2] == character else 0
    if element == "[" and (end := pattern.find("]", position + 2)) > 0:
        negated = pattern[position + 1] in "!^"
        members = pattern[position + 1 + negated : end]
        ranges = (
            members[i - 1] <= character <= members[i + 1]
            for i in range(1, len(members) - 1)
            if members[i] == "-"
        )
        return end + 1 if (character in members or any(ranges)) != negated else 0
    return position + 1 if element in ("?", character) else 0


def expand_braces(parts: list[Part]) -> list[list[Part]]:
    if not any(isinstance(part, Text) and not part.quote and "{" in part.text for part in parts):
        return [parts]
    tokens: list[Part | str] = []
    for part in parts:
        if isinstance(part, Text) and not part.quote:
            marked = part.text.replace("{", "\0{\0").replace(",", "\0,\0").replace("}", "\0}\0")
            tokens += filter(None, marked.split("\0"))
        else:
            tokens.append(part)
    done: list[list[Part]] = []
    waiting = [tokens]
    while waiting:
        if len(done) + len(waiting) > _MAX_ALTERNATIVES or len(tokens) > _MAX_TOKENS:
            return [[Text(UNKNOWN, "")]]
        current = waiting.pop()
        if choices := _first_choices(current):
            waiting += reversed(choices)
        else:
            done.append([Text(token, "") if isinstance(token, str) else token for token in current])
    return done


def _first_choices(tokens: list[Part | str]) -> list[list[Part | str]]:
    """One copy of `tokens` for each choice in the first braces to close that offer any."""
    open_marks: list[list[int]] = []
    for index, token in enumerate(tokens):
        if token == "{":
            open_marks.append([index])
        elif token == "," and open_marks:
            open_marks[-1].append(index)
        elif token == "}" and open_marks:
            marks = [*open_marks.pop(), index]
            choices = [tokens[marks[i] + 1 : marks[i + 1]] for i in range(len(marks) - 1)]
            if choices := choices if len(choices) > 1 else _sequence(choices[0]):
                return [[*tokens[: marks[0]], *choice, *tokens[index + 1 :]] for choice in choices]
    return []


def _sequence(tokens: list[Part | str]) -> list[list[Part | str]]:
    first, _, last = (
        tokens[0].partition("..") if len(tokens) == 1 and isinstance(tokens[0], str) else ("",) * 3
    )
    if not (first.isdecimal() and last.isdecimal() and len(first + last) < 20):
        return []
    low, high = sorted((int(first), int(last)))
    width = len(first) if first.startswith("0") else 0
    # The first items of a long sequence stand for the rest.
    return [[str(number).zfill(width)] for number in range(low, min(high, low + 31) + 1)]
