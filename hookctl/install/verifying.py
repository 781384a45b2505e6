"""What a handler of ours really runs, beside hookctl's own code. The record is not believed."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hookctl.files.values import as_list, as_object, value_at
from hookctl.install.bundle import runtime_source
from hookctl.install.generated import CHOICES, CONTENTS, split_sections
from hookctl.install.template import MANIFEST, built_in, is_built_in, template_module
from hookctl.runtime.launch.compiling import digest_of

# Of every section that this version can generate from its own code. `python -m scripts.digests` writes it.
DIGESTS = Path(__file__).with_name("section_digests.json")


class Piece(NamedTuple):
    name: str  # Of a section, or of the template or rule that has the command.
    line: int
    text: str


class Inspection(NamedTuple):
    members: list[str]  # The templates and rules that run on the event.
    commands: list[Piece]  # Shell commands from their options and rules.
    foreign: list[Piece]  # Python that is not this version's: a team's templates, or altered code.


def inspect(data: bytes, event: str) -> Inspection:
    """Read a generated file as the runtime does, whatever made it."""
    foreign, contents = _sorted_out(data)
    inspection = Inspection([], [], list(foreign))
    for piece in contents:
        members = _members_in(piece.text, event)
        if members is None:
            inspection.foreign.append(piece)
        for member in map(as_object, members or ()):
            inspection.members.append(str(member.get("name")))
            inspection.commands.extend(_commands_of(member, piece))
    return inspection


@lru_cache(maxsize=1)  # Every event's handler starts the same file.
def _sorted_out(data: bytes) -> tuple[list[Piece], list[Piece]]:
    """The sections that are not this version's, and those that say what runs."""
    (_, head), *sections = split_sections(data)[1]
    foreign, contents, ours = [], [], json.loads(DIGESTS.read_bytes())
    if _without_comments(head) != _without_comments(str(runtime_source("hookctl.runtime.launch.head"))):
        foreign.append(Piece("its head", 1, head))
    line = head.count("\n") + 3
    for number, (title, text) in enumerate(sections):
        piece = Piece(title, line, text)
        line += text.count("\n") + 2
        # The head runs the first section, by any name.
        if number and (title == CHOICES or title.endswith(f"/{MANIFEST}")):
            continue
        if number and title == CONTENTS:
            contents.append(piece)
        elif section_digest(text) != ours.get(title):
            foreign.append(piece)
    return foreign, contents


def _without_comments(head: str) -> list[str]:
    """Nor the digest. A comment that names an encoding changes how the rest is read, and so counts."""
    lines = re.sub(r'(?m)^DIGEST = "\w*"$', "", head).split("\n")
    return [line for line in lines if line and (line[0] != "#" or "coding" in line or "\r" in line)]


def section_digest(text: str) -> str:
    return digest_of(text.rstrip().encode())


def _members_in(text: str, event: str) -> list[object] | None:
    """Nothing unless the section is plain data."""
    contents = _as_data(text)
    return None if contents is None else as_list(value_at(contents, ("events", event)))


@lru_cache(maxsize=1)
def _as_data(text: str) -> object:
    if text.startswith("CONTENTS = {"):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(text.partition(" = ")[2])
    return None


def _commands_of(member: dict[str, object], section: Piece) -> Iterator[Piece]:
    name = str(member.get("name"))
    line = section.line + section.text.count("\n", 0, max(0, section.text.find(repr(name))))
    for rule in map(as_object, _items(member.get("data"))):
        if rule.get("action") == "run":
            yield Piece(name, line, str(rule.get("text")))
    template = str(member.get("module")).removeprefix(template_module(""))
    if not is_built_in(template):
        return
    options = built_in(template).options
    for word in _items(member.get("arguments")):
        key, _, value = str(word).partition("=")
        if key in options and options[key].runs:
            yield Piece(name, line, value)


def _items(value: object) -> list[object]:
    """What the runtime would get by iterating over it."""
    if isinstance(value, list | tuple | set | dict):
        return list(value)
    return []
