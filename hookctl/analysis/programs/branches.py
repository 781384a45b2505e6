"""Tests, and the ways on from them."""

import ast
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from hookctl.analysis.checks import FREE, OPAQUE, Check, all_of, any_of, negated
from hookctl.analysis.conditions import is_precondition
from hookctl.analysis.programs.comparisons import compared, is_among, searched, when_found
from hookctl.analysis.programs.expressions import Expressions
from hookctl.analysis.programs.values import (
    ANYTHING,
    Value,
    constant,
    derived,
    either,
    means_no_match,
    origins_of,
)
from hookctl.analysis.programs.variables import Way

_ASKS_FOR_A_TYPE = r"^(not |!)?(isinstance\(|typeof )[^&|]*$|^(not |!)?(raw|input|data|stdin)\w*(\.\w+\(\))?$"
_TYPE_OF_AN_OBJECT = "<object>"
_ASKS_IF_MAIN = r"__name__|require\.main|import\.meta\.url|__filename"


class Branches(Expressions):
    def visit_UnaryOp(self, node: ast.UnaryOp) -> Value:
        value = self.value(node.operand)
        if isinstance(node.op, ast.Not) and value.truth is not None:
            return constant(not value.truth, is_fixed=True)
        if value.members and not (value.name or value.is_guess) and self.written(node).startswith("typeof"):
            return Value(name=_TYPE_OF_AN_OBJECT)
        if isinstance(node.op, ast.USub) and isinstance(value.literal(), int):
            return constant(-value.constant)
        check = negated(value.when_true) if isinstance(node.op, ast.Not) else value.unfollowed
        return Value(origins=value.origins, is_negation=not means_no_match(value)).true_when(check)

    def visit_Compare(self, node: ast.Compare) -> Value:
        left, *others = map(self.value, [node.left, *node.comparators])
        operator, right, position = node.ops[0], others[0], self.position_of(node)
        known, candidates = len(self.trace.comparisons), 1
        if isinstance(operator, ast.Eq | ast.NotEq) and left.name == _TYPE_OF_AN_OBJECT:
            outcome = constant(right.text == "object", is_fixed=True)
        elif isinstance(operator, ast.Eq | ast.NotEq) and re.search(_ASKS_IF_MAIN, self.written(node)):
            outcome = constant(self.module.source is self.main, is_fixed=True)
        elif isinstance(operator, ast.Eq | ast.NotEq) and len(others) == 1:
            self.trace.comparisons += compared(left, "equals", [right], position)
            self.trace.comparisons += compared(right, "equals", [left], position)
            outcome = is_among(left, [right])
        elif isinstance(operator, ast.In | ast.NotIn) and right.items is not None:
            self.trace.comparisons += compared(left, "equals", right.items, position)
            candidates = len(right.items)
            is_written_out = isinstance(node.comparators[0], ast.Tuple | ast.List | ast.Set)
            outcome = is_among(left, right.items, right.is_fixed or (is_written_out and left.is_fixed))
        else:
            if isinstance(operator, ast.In | ast.NotIn):
                self.trace.comparisons += searched(right, left, position)
            outcome = derived([left, *others])
        is_inverted = isinstance(operator, ast.NotEq | ast.NotIn | ast.IsNot)
        if outcome.is_fixed:
            return constant(outcome.truth != is_inverted, is_fixed=True)
        asks_if_empty = right.constant in (None, 0) and isinstance(
            operator, ast.Eq | ast.NotEq | ast.Is | ast.IsNot
        )
        check = when_found(self.trace.comparisons[known:], candidates, outcome)
        if asks_if_empty and (right.constant is None or left.check is not None):
            check = negated(left.when_true)
        outcome = outcome.true_when(negated(check) if is_inverted else check)
        return outcome._replace(is_negation=is_inverted != asks_if_empty)

    def visit_BoolOp(self, node: ast.BoolOp) -> Value:
        is_or = isinstance(node.op, ast.Or)
        values: list[Value] = []
        negations = []
        join = any_of if is_or else all_of
        check: Check = not is_or
        for index, part in enumerate(node.values):
            if index and isinstance(part, ast.Call):  # It may exit, as in `ok || process.exit(2)`.
                when = negated(check) if is_or else check
                with self.flow.branch(self.written(node.values[index - 1]), not is_or, when=when):
                    value = self.value(part)
            else:
                value = self.value(part)
            check = join(check, self._when_true(value, part))
            if not is_precondition(self.written(part)):
                negations.append(means_no_match(value))
            settles = value.truth is is_or
            if value.truth is None or settles or part is node.values[-1]:
                values.append(value)
            if settles and not self.tracer.analysis.exhaustive:
                break
        if values[-1].truth is is_or and not is_or:
            return values[-1]
        # `event.a or {}`, and `event and event.a`
        field = values[0] if is_or else values[-1]
        if field.field is not None:
            return field._replace(origins=origins_of(values)).true_when(check)
        outcome = either(values).true_when(check)
        return outcome._replace(is_negation=any(negations) and (is_or or all(negations)))

    def _when_true(self, value: Value, node: Any) -> Check:
        """A test that any real call passes, such as that of a type, tells no call from another."""
        check = value.when_true
        return FREE if check is OPAQUE and re.search(_ASKS_FOR_A_TYPE, self.written(node)) else check

    def visit_IfExp(self, node: ast.IfExp) -> Value:
        return self.choose(node.test, partial(self.value, node.body), partial(self.value, node.orelse))

    def choose(
        self, test: Any, then: Callable[[], Value | None], otherwise: Callable[[], Value | None]
    ) -> Value:
        """Go through the two ways on from a test, or the one that is certain."""
        value, condition = self.value(test), self.written(test)
        truth = value.truth
        if truth is None:
            is_negation, check = means_no_match(value), self._when_true(value, test)
            ways = [
                Way(condition, True, "test", then, is_negation, check),
                Way(condition, False, "test", otherwise, is_negation, check),
            ]
            return self.names.take(ways, self.position_of(test))
        taken, ruled_out = (then, otherwise) if truth else (otherwise, then)
        self.pass_by((test, truth), ruled_out)
        return taken() or ANYTHING

    def pass_by(self, node: object, run: Callable[[], Value | None]) -> None:
        """A branch that is ruled out."""
        if self.tracer.is_to_be_read((self.module.source.path, node)):
            with self.flow.unreached():
                self.names.take([Way("", True, "other", run), Way("", False, "other")], None)
