"""A parsed file that can say where each of its values is."""

import json
import re
import sys
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from json.decoder import scanstring  # type: ignore[attr-defined]
from pathlib import Path
from typing import Any, NamedTuple

from hookctl.files.tree import TooLarge, Tree, Unreadable
from hookctl.files.values import Json, Pointer

MAX_BYTES = 2 * 1024 * 1024  # Claude Code's limit for a settings file.
MAX_DEPTH = 100  # Ours.
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep, which is hookctl's limit"
_SPACE = re.compile(r"[ \t\r\n]*")
_GAP = re.compile(r"[ \t\r\n,:]*")  # Between two tokens of valid JSON.
_STRING_OR_CONSTANT = r'"(?:[^"\\]|\\.)*+"|(NaN|-?Infinity)'
_skip_value = json.JSONDecoder(parse_int=str).scan_once  # type: ignore[attr-defined]


class Position(NamedTuple):
    file: Path
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class ReadError(NamedTuple):
    """Why a document has no value."""

    message: str
    offset: int = 0
    ours: bool = False  # hookctl could not read it; Claude Code may.


class JsonMember(NamedTuple):
    """The offsets of one member of an object, or one item of a list."""

    key: str | int
    start: int
    value_start: int
    end: int


class Document:
    """What the JSON and frontmatter readers share. With an `error`, `value` is None."""

    path: Path
    text: str = ""
    value: Any = None
    error: ReadError | None = None

    def offset(self, pointer: Pointer) -> int:
        """Where the member at `pointer` starts, or else the nearest one that would hold it."""
        raise NotImplementedError

    def position(self, pointer: Pointer = ()) -> Position:
        if self.error:
            return self.position_at(self.error.offset)
        return self.position_at(self.offset(pointer))

    def line(self, pointer: Pointer) -> int:
        return bisect_right(self._line_starts, self.offset(pointer))

    def position_at(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(self.path, line, offset - self._line_starts[line - 1] + 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]


class JsonDocument(Document):
    """Strict JSON as Claude Code reads it: the last duplicate key wins, and blank means `{}`."""

    def __init__(self, path: Path, data: bytes, error: ReadError | None = None) -> None:
        self.path = path
        self.data = data
        self.encoding = json.detect_encoding(data)
        self._has_duplicates = False
        self._members: dict[int, dict[str | int, JsonMember]] = {}
        self.error = error or self._decode() or self._parse()

    def encode(self, text: str) -> bytes:
        """`text` as this file is saved. Stray bytes that are not UTF-8 come back as they were."""
        return text.encode(self.encoding, self._errors)

    @property
    def start(self) -> int:
        return skip_space(self.text, 0)

    def offset(self, pointer: Pointer) -> int:
        offset = value_start = self.start
        for step in pointer:
            if value_start not in self._members:
                self._members[value_start] = {m.key: m for m in members(self.text, value_start)}
            if (member := self._members[value_start].get(step)) is None:
                break
            offset, value_start = member.start, member.value_start
        return offset

    def overridden(self) -> list[tuple[Pointer, JsonMember]]:
        """Each member that a later one with the same key replaces."""
        if self.error or not self._has_duplicates:
            return []
        return list(self._overridden((), self.start))

    def _overridden(self, pointer: Pointer, start: int) -> Iterator[tuple[Pointer, JsonMember]]:
        found = list(members(self.text, start))
        last = {member.key: member for member in found}
        for member in found:
            if last[member.key] is member:
                yield from self._overridden((*pointer, member.key), member.value_start)
            else:
                yield (*pointer, member.key), member

    @property
    def _errors(self) -> str:
        return "surrogateescape" if self.encoding.startswith("utf-8") else "surrogatepass"

    def _decode(self) -> ReadError | None:
        if not self.encoding.startswith("utf-8") and not self.data.startswith(b"\xff\xfe"):
            return ReadError(f"it is saved as {self.encoding.upper()}, not UTF-8")
        try:
            self.text = self.data.decode(self.encoding, self._errors)
        except UnicodeDecodeError:
            return ReadError("it is cut off in the middle of a character")
        return None

    def _parse(self) -> ReadError | None:
        try:
            value = json.loads(
                self.text if self.text.strip() else "{}",
                object_pairs_hook=self._object,
                parse_float=_number,
                parse_int=_integer,
                parse_constant=self._reject_constant,
            )
        except json.JSONDecodeError as error:
            return _explain(error)
        except RecursionError:
            return ReadError(TOO_DEEP, ours=True)
        if _too_deep(value):
            return ReadError(TOO_DEEP, ours=True)
        self.value = value
        return None

    def _object(self, pairs: list[tuple[str, Any]]) -> Json:
        value = dict(pairs)
        if len(value) < len(pairs):
            self._has_duplicates = True
        return value

    def _reject_constant(self, name: str) -> None:
        offset = next(match.start() for match in re.finditer(_STRING_OR_CONSTANT, self.text) if match[1])
        raise json.JSONDecodeError(f"there is no {name}", self.text, offset)


def read_json(tree: Tree, path: Path, limit: int = MAX_BYTES) -> JsonDocument | None:
    """The document at `path`, or None if there is no file. It never raises: see `error`."""
    try:
        data = tree.read(path, limit)
    except Unreadable as error:
        ours = not (isinstance(error, TooLarge) and limit == MAX_BYTES)
        return JsonDocument(path, b"", ReadError(str(error), ours=ours))
    return None if data is None else JsonDocument(path, data)


def skip_space(text: str, offset: int) -> int:
    return _SPACE.match(text, offset).end()  # type: ignore[union-attr]


def members(text: str, start: int) -> Iterator[JsonMember]:
    """The members of the valid object or list at `start`; none for any other value."""
    opener = text[start : start + 1]
    if opener not in ("{", "["):
        return
    offset, index = skip_space(text, start + 1), 0
    while text[offset] not in "}]":
        key, value_start = index, offset
        if opener == "{":
            key, key_end = scanstring(text, offset + 1)
            value_start = _GAP.match(text, key_end).end()  # type: ignore[union-attr]
        end = _skip_value(text, value_start)[1]
        yield JsonMember(key, offset, value_start, end)
        offset, index = _GAP.match(text, end).end(), index + 1  # type: ignore[union-attr]


def _integer(text: str) -> float | int:
    if len(text) >= 100:  # Python refuses to convert thousands of digits.
        return _number(text)
    return int(text)


def _number(text: str) -> float | int:
    """JavaScript has one kind of number, so 5.0 is 5."""
    number = max(-sys.float_info.max, min(float(text), sys.float_info.max))
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        children = [child for item in level if type(item) is dict for child in item.values()]
        children += [child for item in level if type(item) is list for child in item]
        level = [child for child in children if type(child) in (dict, list)]
    return bool(level)


def _explain(error: json.JSONDecodeError) -> ReadError:
    """Name the usual slips, the same way on every Python version."""
    text, offset = error.doc, error.pos
    before, here = text[:offset].rstrip(), text[offset : offset + 2]
    if "trailing comma" in error.msg:
        return ReadError("JSON allows no trailing comma", offset)
    if before.endswith(",") and here[:1] in ("}", "]"):
        return ReadError("JSON allows no trailing comma", len(before) - 1)
    if here in ("//", "/*") or here[:1] == "#":
        return ReadError("JSON allows no comments", offset)
    if here[:1] in ("'", "“", "”", "‘", "’"):
        return ReadError(f'JSON needs a plain " here, not {here[0]}', offset)
    if not here:
        return ReadError("the JSON ends too early: a bracket is not closed", offset)
    if not here[0].isprintable() and "control" not in error.msg:
        return ReadError(f"JSON does not allow the invisible character U+{ord(here[0]):04X} here", offset)
    detail = error.msg.removesuffix(" at").removesuffix(" starting")
    return ReadError(f"invalid JSON: {detail[0].lower()}{detail[1:]}", offset)
