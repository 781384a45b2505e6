"""What is known of a value in a program that is read and never run."""

import ast
import posixpath
import re
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from hookctl.audit import places
from hookctl.audit.code.effects import NO_MARKS, Marks, union
from hookctl.audit.code.source import Source
from hookctl.runtime.shell import UNKNOWN

MAX_TEXT = 8192


class Module(NamedTuple):
    source: Source
    names: dict[str, "Value"]


class Function(NamedTuple):
    node: ast.FunctionDef | ast.AsyncFunctionDef
    module: Module
    enclosing: ChainMap[str, "Value"]


class Value(NamedTuple):
    text: str = UNKNOWN  # As a string or path, with UNKNOWN for the parts that cannot be told.
    marks: Marks = NO_MARKS
    name: str = ""  # Of a library's module, function or object, such as `subprocess.run`.
    items: Sequence["Value"] | None = None  # Of a list.
    members: Mapping[str, "Value"] | None = (
        None  # Of a dictionary, an object or one of the repository's modules.
    )
    function: Function | None = None
    file: str = ""  # The file whose whole content it is.


ANYTHING = Value()


def marks_of(values: Iterable[Value]) -> Marks:
    return union(value.marks for value in values)


def derived(values: Iterable[Value], text: str = UNKNOWN) -> Value:
    return Value(text[:MAX_TEXT], marks_of(values))


def joined(values: Sequence[Value], separator: str = "") -> Value:
    return derived(values, separator.join([value.text for value in values[:200]]))


def path_from(values: Sequence[Value]) -> Value:
    return derived(values, posixpath.join("", *[value.text for value in values[:200]]))


def parent_of(path: Value, levels: int = 1) -> Value:
    return derived([path], posixpath.normpath(path.text + "/.." * levels))


def listed(values: Sequence[Value]) -> Value:
    return joined(values, " ")._replace(items=values[:200])


def mapped(members: Mapping[str, Value]) -> Value:
    text = " ".join([f"{key}: {value.text[:500]}" for key, value in members.items()])
    return derived(members.values(), text)._replace(members=members)


def formatted(template: Value, values: Sequence[Value]) -> Value:
    texts = (value.text for value in values[:200])
    return derived(
        [template, *values], re.sub(r"%[sd]|\{\w*\}", lambda _: next(texts, UNKNOWN), template.text)
    )


def most_telling(items: Sequence[Value]) -> Value:
    """One item of a list, to stand for them all."""
    sensitive = (item for item in items if places.holds_credentials(posixpath.join(places.HOME, item.text)))
    return next(sensitive, items[0])._replace(marks=marks_of(items))


def either(values: Sequence[Value]) -> Value:
    """The one about which most is known, with the marks of all."""
    best = max(
        values, key=lambda value: (value.text.strip(UNKNOWN) != "", bool(value.name)), default=ANYTHING
    )
    return best._replace(marks=marks_of(values))
