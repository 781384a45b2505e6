"""The two kinds of pattern in `if` rules: `*` over plain text, and gitignore's over paths."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase


def pieces_of(pattern: str) -> list[str]:
    """The literal text between a pattern's wildcards. `\\*` is a star, and `\\\\` a backslash."""
    hidden = pattern.replace("\\\\", "\0").replace("\\*", "\1")
    return [piece.replace("\0", "\\").replace("\1", "*") for piece in hidden.split("*")]


def wildcard_matches(pieces: Sequence[str], text: str) -> bool:
    if len(pieces) == 1:
        return text == pieces[0]
    position, end = len(pieces[0]), len(text) - len(pieces[-1])
    if position > end or not text.startswith(pieces[0]) or not text.endswith(pieces[-1]):
        return False
    for piece in pieces[1:-1]:
        if (found := text.find(piece, position, end)) < 0:
            return False
        position = found + len(piece)
    return True


def gitignore_matches(pattern: str, names: Sequence[str]) -> bool:
    """Whether a pattern covers the file whose relative path has these names. Case is ignored."""
    if pattern[:1] in ("", "!", "#"):
        return False
    body = pattern.lower().removesuffix("/")
    steps = body.removeprefix("/").split("/") if "/" in body else ["**", body]
    if steps[-1] == "**":
        steps[-1] = "*"
    elif pattern.endswith("/"):
        names = names[:-1]
    reached = {0}  # How many names the steps so far can account for.
    for step in steps:
        if step == "**" and reached:
            reached = set(range(min(reached), len(names) + 1))
            continue
        glob = re.sub(r"\\([*?[])|\\(.)", lambda m: m[2] or f"[{m[1]}]", step.replace("[^", "[!"))
        reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at].lower(), glob)}
    return bool(reached)  # A pattern that covers a folder covers all that is in it.
