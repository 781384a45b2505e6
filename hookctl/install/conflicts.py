"""Merge conflicts in a scope's files. Two branches that each add a template always have one."""

import re
from pathlib import Path

from hookctl.claude.site import Site
from hookctl.errors import HookctlError
from hookctl.files.document import MAX_BYTES, Position
from hookctl.files.tree import Unreadable

WAY_OUT = "Run `hookctl sync`: it keeps what both branches chose. Then `git add` the files."
_CONFLICT = r"(?ms)^<{7} [^\n]*\n(?P<ours>.*?)(?:^\|{7}[^\n]*\n.*?)?^={7}\r?\n(?P<theirs>.*?)^>{7} [^\n]*\n?"


def conflict_in(path: Path, text: str) -> Position | None:
    if found := re.search(r"<<<<<<< (?<![^\r\n].{8})", text):  # At the start of a line.
        return Position(path, text.count("\n", 0, found.start()) + 1, 1)
    return None


def conflict_at(site: Site, path: Path) -> Position | None:
    data = content_at(site, path)
    return conflict_in(path, data.decode(errors="replace")) if b"<<<<<<< " in data else None


def content_at(site: Site, path: Path) -> bytes:
    """Nothing if the file cannot be read."""
    try:
        return site.tree.read(path, 4 * MAX_BYTES) or b""
    except Unreadable:
        return b""


def check_merged(path: Path, text: str, remedy: str = WAY_OUT) -> None:
    if position := conflict_in(path, text):
        raise HookctlError("this file has a merge conflict", remedy, position)


def sides_of(text: str) -> tuple[str, str]:
    """The text with every conflict settled for this branch, and for the other."""
    return re.sub(_CONFLICT, r"\g<ours>", text), re.sub(_CONFLICT, r"\g<theirs>", text)
