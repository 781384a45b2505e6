"""What is known of a value in a program that is read and never run."""

import ast
import posixpath
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from hookctl.analysis.checks import FREE, OPAQUE, Check, Found, all_of, any_of, depends_on_event
from hookctl.analysis.conditions import picks
from hookctl.analysis.flow import Moment
from hookctl.analysis.origins import NO_ORIGINS, Origins, only, union
from hookctl.analysis.source import SourceCode
from hookctl.analysis.trace import FieldPath
from hookctl.runtime.shell import UNKNOWN

MAX_TEXT = 8192
MAX_ITEMS = 200
_MAX_CHOICES = 16
_ANSWER_DEPTH = 3  # As deep as the fields of a hook's answer go.
Names = dict[str, "Value"]


class Module(NamedTuple):
    source: SourceCode
    names: Names


class Function(NamedTuple):
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    module: Module
    enclosing: ChainMap[str, "Value"]


class Value(NamedTuple):
    text: str = UNKNOWN  # As a string or a path.
    origins: Origins = NO_ORIGINS
    name: str = ""  # Of a library's module, function or object, such as `subprocess.run`.
    items: Sequence["Value"] | None = None  # Of a list.
    members: Names | None = None  # Of a dictionary, an object, or one of the project's modules.
    function: Function | None = None
    file: str = ""  # The file whose whole content it is.
    constant: Any = UNKNOWN  # If it is a number, a truth value or None.
    field: FieldPath | None = None  # The part of the event that it is.
    spliced: tuple[FieldPath, ...] = ()  # The parts of the event that its text holds unchanged.
    is_json: bool = False  # It has been turned into JSON text.
    is_fixed: bool = False  # It is the same on every run, so a test of it rules a branch out.
    is_guess: bool = False  # The text is only the most telling of several.
    ignores_case: bool = False  # Of a regular expression.
    is_negation: bool = False  # It is true when nothing matched.
    check: Check | None = None  # When it is true, if that depends on tests of the event.
    choices: tuple["Alternative", ...] = ()  # What it may be, if that depends on the way taken.

    @property
    def truth(self) -> bool | None:
        """How a test of it comes out, if that is certain."""
        if not self.is_fixed or self.items is not None:
            return None
        return bool(self.literal())

    @property
    def when_true(self) -> Check:
        if self.check is not None:
            return self.check
        if self.field is not None:
            return Found(self.field, ".")
        if len(self.choices) < 2 and not self.is_guess:
            if self.items is not None:
                return bool(self.items)
            if self.constant is not UNKNOWN or self.members or self.text != UNKNOWN * len(self.text):
                return bool(self.literal(1))
            if not self.text:
                return False
        return self.unfollowed

    @property
    def unfollowed(self) -> Check:
        """For a test of it whose outcome is not worked out."""
        return OPAQUE if self.check is not None or only(self.origins, "event", "stdin") else FREE

    def true_when(self, check: Check) -> "Value":
        return self._replace(check=check if depends_on_event(check) else None)

    def literal(self, depth: int = _ANSWER_DEPTH) -> Any:
        """As JSON, with UNKNOWN for whatever is not certain."""
        if self.is_guess or self.field is not None or self.function:
            return UNKNOWN
        if self.members is not None:
            if not depth or len(self.members) > _MAX_CHOICES:
                return UNKNOWN
            return {key: value.literal(depth - 1) for key, value in self.members.items()}
        if self.items is not None:
            return UNKNOWN
        if self.constant is not UNKNOWN:
            return self.constant
        return self.text


class Alternative(NamedTuple):
    value: Value
    moment: Moment | None  # When it was chosen.


ANYTHING = Value()
NOTHING = Value("", constant=None)


def constant(raw: bool | float | None, is_fixed: bool = False) -> Value:
    if raw is None:
        return NOTHING._replace(is_fixed=is_fixed)
    return Value(str(raw), constant=raw, is_fixed=is_fixed)


def origins_of(values: Iterable[Value]) -> Origins:
    return union([value.origins for value in values if value.origins])


def derived(values: Iterable[Value], text: str = UNKNOWN) -> Value:
    values = list(values)
    is_tested = any(value.check is not None for value in values)
    return Value(text[:MAX_TEXT], origins_of(values), check=OPAQUE if is_tested else None)


def _built_from(parts: Sequence[Value], text: str) -> Value:
    spliced = tuple(field for part in parts for field in (part.field, *part.spliced) if field)
    is_guess = any(part.is_guess for part in parts)
    return Value(text[:MAX_TEXT], origins_of(parts), spliced=spliced[:_MAX_CHOICES], is_guess=is_guess)


def joined(values: Sequence[Value], separator: str = "") -> Value:
    if values and values[0].is_json and not any(value.text.strip() for value in values[1:]):
        return values[0]
    return _built_from(values, separator.join([value.text for value in values[:MAX_ITEMS]]))


def formatted(template: Value, values: Sequence[Value]) -> Value:
    texts = (value.text for value in values[:MAX_ITEMS])
    return _built_from(
        [template, *values], re.sub(r"%[sd]|\{\w*\}", lambda _: next(texts, UNKNOWN), template.text)
    )


def path_from(values: Sequence[Value]) -> Value:
    return _built_from(values, posixpath.join("", *[value.text for value in values[:MAX_ITEMS]]))


def parent_of(path: Value, levels: int = 1) -> Value:
    return derived([path], posixpath.normpath(path.text + "/.." * levels))


def listed(values: Sequence[Value]) -> Value:
    text = " ".join([value.text for value in values[:MAX_ITEMS]])
    return Value(text[:MAX_TEXT], origins_of(values), items=values[:MAX_ITEMS])


def mapped(members: Names) -> Value:
    text = " ".join([f"{key}: {value.text[:500]}" for key, value in members.items()])
    return Value(text[:MAX_TEXT], origins_of(members.values()), members=members)


def texts_in(data: object, origins: Origins) -> Names | None:
    """The members of a JSON object, as guesses: the file may have been edited."""
    if not isinstance(data, dict):
        return None
    members = {}
    for key, item in islice(data.items(), MAX_ITEMS):
        text = item[:MAX_TEXT] if isinstance(item, str) else UNKNOWN
        members[key] = Value(text, origins, members=texts_in(item, origins), is_guess=True)
    return members


def chosen_at(value: Value, moment: Moment) -> Value:
    """`value`, remembering the way that led to it."""
    if len(value.choices) > 1:
        return value
    return value._replace(choices=(Alternative(value._replace(choices=()), moment),))


def either(values: Sequence[Value]) -> Value:
    """One value for several that are possible: the most telling, with the origins of all."""
    if all(value is values[0] for value in values):
        return next(iter(values), ANYTHING)
    best = max(values, key=_how_telling)
    choices = [choice for value in values for choice in value.choices or [Alternative(value, None)]]
    if len(choices) > _MAX_CHOICES:
        choices = []
    # Scripts fall back on an empty object when the event cannot be read.
    rivals = [value for value in values if value is not best and (best.field is None or value.text)]
    return best._replace(
        origins=origins_of(values),
        field=best.field if all(value.field == best.field for value in rivals) else None,
        is_fixed=False,
        check=OPAQUE if any(value.check is not None for value in values) else None,
        is_guess=best.is_guess or any(_differ(value, best) for value in rivals),
        choices=tuple(choices),
    )


def _how_telling(value: Value) -> tuple[int, ...]:
    has_text = value.text.strip(UNKNOWN) != "" and value.constant is UNKNOWN
    is_followed = value.field is not None, bool(value.name), value.function is not None, bool(value.members)
    return has_text, *is_followed, len(value.text)


def _differ(value: Value, other: Value) -> bool:
    if value.members and value.members is other.members:  # One object, before and after it grew.
        return value.is_guess
    is_alike = (value.text, value.name) == (other.text, other.name) and value.function is other.function
    return value.is_guess or not is_alike or value.members is not other.members


def part_of_each(whole: Value, part_of: Callable[[Value], Value]) -> Value:
    """The same part of each thing that `whole` may be, still knowing the way that led to it."""
    parts = tuple(choice._replace(value=part_of(choice.value)) for choice in whole.choices)
    check = any_of(*(all_of(moment.when if moment else OPAQUE, each.when_true) for each, moment in parts))
    return either([part.value for part in parts])._replace(choices=parts).true_when(check)


def means_no_match(value: Value) -> bool:
    """Also for a function or a flag that is true unless some test finds a reason against."""
    ways = [(each, moment) for each, moment in value.choices if moment]
    if len(ways) < 2:
        return value.is_negation
    truths = [moment for each, moment in ways if each.constant is True or each.is_negation]
    return any(not any(picks(moment.arms, moment.ways_out)) for moment in truths)


def alternatives(value: Value, depth: int = _ANSWER_DEPTH) -> list[Alternative]:
    """What a value may be. For an object, that goes by the first of its members that has a choice."""
    if len(value.choices) > 1:
        return [
            Alternative(each._replace(is_json=each.is_json or value.is_json), when)
            for each, when in value.choices
        ]
    if value.members and depth:
        for key, member in list(value.members.items())[:_MAX_CHOICES]:
            found = alternatives(member, depth - 1)
            if len(found) > 1:
                objects = [(mapped({**value.members, key: each}), when) for each, when in found]
                return [Alternative(each._replace(is_json=value.is_json), when) for each, when in objects]
    return [Alternative(value, None)]
