"""The YAML at the top of a skill, command or subagent, read as Claude Code reads it."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from hookctl.files.document import MAX_BYTES, MAX_DEPTH, TOO_DEEP, Document, ReadError
from hookctl.files.tree import Tree, Unreadable
from hookctl.files.values import Pointer, as_list, as_object

MAX_VALUES = 50_000  # With aliases expanded.
_OPENING = re.compile(r"---\s*\n")
_TOP_LEVEL = r"(?m)^([a-zA-Z_-]+:[ \t]+)([^\r\n]+)"
_NEEDS_QUOTES = r"[{}\[\]*&#!|>%@`]|: "
# YAML 1.2, where `yes` and dates are text. PyYAML's own resolver is 1.1.
_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
_NUMBER = re.compile(r"[-+]?(\d{1,30}(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?")


class _OverLimit(Exception):
    pass


class Markdown(Document):
    """A Markdown file. `value` is its frontmatter, parsed on first use since that is slow."""

    def __init__(self, path: Path, data: bytes, unreadable: str = "") -> None:
        self.path = path
        self.text = data.decode("utf-8-sig", "replace")
        self._unreadable = unreadable
        self._marks: dict[Pointer, tuple[int, int]] = {}
        self._start = self.body_offset = 0
        self.header = ""
        # Claude Code ends the frontmatter at the next three dashes, even in the middle of a line.
        if (opening := _OPENING.match(self.text)) and (end := self.text.find("---", opening.end())) >= 0:
            self._start, self.body_offset = opening.end(), end + 3
            self.header = self.text[self._start : end]

    def may_have(self, key: str) -> bool:
        """Whether parsing could find `key`. An escape can spell any key."""
        return bool(self._unreadable) or key in self.header or bool(re.search(r"\\[xuU\r\n]", self.header))

    @property
    def value(self) -> Any:
        return self._parsed[0]

    @property
    def error(self) -> ReadError | None:  # type: ignore[override]
        return self._parsed[1]

    def offset(self, pointer: Pointer) -> int:
        while self.value and pointer:
            if pointer in self._marks:
                return self._offset_of(*self._marks[pointer])
            pointer = pointer[:-1]
        return 0

    def _offset_of(self, line: int, column: int) -> int:
        starts = self._line_starts
        return starts[min(self.position_at(self._start).line - 1 + line, len(starts) - 1)] + column

    @cached_property
    def _parsed(self) -> tuple[Any, ReadError | None]:
        if self._unreadable:
            return None, ReadError(self._unreadable, ours=True)
        import yaml

        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        invalid = None
        for is_second_try in (False, True):
            builder = _Builder(yaml.parse(_loosened(self.header) if is_second_try else self.header, loader))
            try:
                value = builder.document()
            except _OverLimit as error:
                return None, ReadError(str(error), ours=True)
            except yaml.YAMLError as error:
                mark = getattr(error, "problem_mark", None)
                offset = self._offset_of(mark.line, mark.column) if mark else 0
                problem = getattr(error, "problem", None) or "it holds a control character"
                if "nesting depth" in problem:  # libyaml looks ahead, and so meets its own limit first.
                    return None, ReadError(TOO_DEEP, ours=True)
                invalid = ReadError(f"the frontmatter is not valid YAML: {problem}", offset)
            else:
                self._marks = builder.marks
                return as_object(value), None
        return None, invalid


def read_markdown(tree: Tree, path: Path) -> Markdown | None:
    try:
        data = tree.read(path, MAX_BYTES)
    except Unreadable as error:
        return Markdown(path, b"", str(error))
    return None if data is None else Markdown(path, data)


def _loosened(header: str) -> str:
    """Claude Code's second try: awkward top-level values are quoted, and tabs become spaces."""

    def quote(match: re.Match[str]) -> str:
        value = match[2]
        if (value[0] == value[-1] and value[0] in "\"'") or not re.search(_NEEDS_QUOTES, value):
            return match[0]
        return match[1] + '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'

    return re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), re.sub(_TOP_LEVEL, quote, header))


class _Builder:
    """Builds plain JSON values from parser events, within limits, noting where each starts."""

    def __init__(self, events: Iterator[Any]) -> None:
        self.events = events
        self.marks: dict[Pointer, tuple[int, int]] = {}
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, height
        self.count = self.deepest = 0

    def document(self) -> Any:
        starts = (event for event in self.events if type(event).__name__ == "DocumentStartEvent")
        if not next(starts, None):
            return None
        return self.node(next(self.events), ())

    def node(self, event: Any, pointer: Pointer) -> Any:
        kind, first, outer = type(event).__name__, self.count, self.deepest
        if kind == "AliasEvent":
            if event.anchor not in self.anchors:
                from yaml import MarkedYAMLError

                raise MarkedYAMLError(problem="found an undefined alias", problem_mark=event.start_mark)
            value, size, height = self.anchors[event.anchor]
            self.grow(size, len(pointer) + height)
            return value
        self.deepest = 0
        self.grow(1 + len(getattr(event, "value", "")) // 100, len(pointer))
        if kind == "ScalarEvent":
            value = _scalar(event.value) if event.implicit[0] else event.value
        elif kind == "MappingStartEvent":
            value = self.mapping(pointer)
        else:
            value = self.sequence(pointer)
        if event.anchor:
            self.anchors[event.anchor] = value, self.count - first, self.deepest - len(pointer)
        self.deepest = max(outer, self.deepest)
        return value

    def sequence(self, pointer: Pointer) -> list[Any]:
        return [self.member(event, event, (*pointer, index)) for index, event in enumerate(self.children())]

    def mapping(self, pointer: Pointer) -> dict[str, Any]:
        value: dict[str, Any] = {}
        for event in self.children():
            key = str(self.node(event, (*pointer, "")))
            item = self.member(event, next(self.events), (*pointer, key))
            if key != "<<":
                value[key] = item
                continue
            for merged in as_list(item) or [item]:
                value = {**as_object(merged), **value}
        return value

    def member(self, first: Any, event: Any, pointer: Pointer) -> Any:
        self.marks[pointer] = first.start_mark.line, first.start_mark.column
        return self.node(event, pointer)

    def children(self) -> Iterator[Any]:
        while not type(event := next(self.events)).__name__.endswith("EndEvent"):
            yield event

    def grow(self, size: int, depth: int) -> None:
        self.count += size
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise _OverLimit(TOO_DEEP)
        if self.count > MAX_VALUES:
            raise _OverLimit(f"its frontmatter expands to over {MAX_VALUES:,} values, hookctl's limit")


def _scalar(text: str) -> Any:
    if _NUMBER.fullmatch(text):
        return int(number) if (number := float(text)).is_integer() else number
    return _WORDS.get(text, text)
