"""The names of a program, and what they may hold after a branch."""

from collections import ChainMap
from collections.abc import Callable, MutableMapping, Sequence
from typing import NamedTuple

from hookctl.analysis.checks import Check, all_of, any_of, negated
from hookctl.analysis.flow import Flow, Moment
from hookctl.analysis.programs.values import ANYTHING, Value, chosen_at, either
from hookctl.analysis.trace import ArmKind
from hookctl.files.document import Position

Holder = MutableMapping[str, Value]  # A scope, or the members of an object.


class Way(NamedTuple):
    """One of the ways on from a test."""

    condition: str
    holds: bool
    kind: ArmKind
    run: Callable[[], Value | None] = lambda: None
    is_negation: bool = False
    test: Check = True

    @property
    def when(self) -> Check:
        return self.test if self.holds else negated(self.test)


class _Change(NamedTuple):
    holder: Holder
    name: str
    before: Value | None
    position: Position | None


class _Taken(NamedTuple):
    result: Value
    values: dict[tuple[int, str], Value]  # Of the names that it changed.
    moment: Moment
    has_ended: bool
    when: Check


class Bindings:
    def __init__(self, flow: Flow) -> None:
        self.scope: ChainMap[str, Value] = ChainMap()
        self._flow = flow
        self._changes: list[dict[tuple[int, str], _Change]] = []  # For each open branch.

    def holder_of(self, name: str) -> Holder:
        """The scope that has the name, or else the module's."""
        return next((names for names in self.scope.maps if name in names), self.scope.maps[-1])

    def store(self, holder: Holder, name: str, value: Value, position: Position | None) -> None:
        if self._changes:
            self._changes[-1].setdefault(
                (id(holder), name), _Change(holder, name, holder.get(name), position)
            )
        if (skipped := self._flow.reach.skipped) and (old := holder.get(name)):
            check = any_of(all_of(skipped, old.when_true), all_of(negated(skipped), value.when_true))
            value = value.true_when(check)
        holder[name] = value

    def take(self, ways: Sequence[Way], position: Position | None) -> Value:
        """Go through each of the ways, of which exactly one is taken. Returns what they may give."""
        changes: dict[tuple[int, str], _Change] = {}
        taken = [self._take_one(way, changes, position) for way in ways]
        going_on = [way for way in taken if not way.has_ended]
        self._flow.join([way.moment for way in going_on])
        for key, change in changes.items():
            # A way that returns leaves its mark only outside the function.
            is_local = change.holder is self.scope.maps[0]
            setters = [way for way in taken if not way.has_ended or (key in way.values and not is_local)]
            unchanged = change.holder[change.name]
            if any(key in way.values for way in setters):
                value = _chosen([(way, way.values.get(key, unchanged)) for way in setters])
                self.store(change.holder, change.name, value, change.position)
        if not going_on:
            self._flow.has_ended = True
        return _chosen([(way, way.result) for way in going_on if way.result is not ANYTHING])

    def _take_one(
        self, way: Way, all_changes: dict[tuple[int, str], _Change], position: Position | None
    ) -> _Taken:
        had_ended, printed = self._flow.has_ended, self._flow.printed
        self._changes.append({})
        with self._flow.branch(way.condition, way.holds, way.kind, way.is_negation, way.when):
            result = way.run() or ANYTHING
            changes = self._changes.pop()
            moment = self._flow.now(next((change.position for change in changes.values()), position))
            has_ended = self._flow.has_ended and not had_ended
        self._flow.printed = printed
        values = {key: change.holder[change.name] for key, change in changes.items()}
        for change in changes.values():
            if change.before:
                change.holder[change.name] = change.before
        all_changes.update(changes)
        return _Taken(result, values, moment, has_ended, way.when)


def _chosen(outcomes: Sequence[tuple[_Taken, Value]]) -> Value:
    if not outcomes:
        return ANYTHING
    check = any_of(*(all_of(way.when, value.when_true) for way, value in outcomes))
    return either([chosen_at(value, way.moment) for way, value in outcomes]).true_when(check)
