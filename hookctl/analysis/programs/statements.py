"""Loops, `try`, `match` and other statements."""

import ast
import posixpath
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from hookctl.analysis.checks import Check, all_of, any_of
from hookctl.analysis.programs.branches import Branches
from hookctl.analysis.programs.comparisons import compared, is_among, when_found
from hookctl.analysis.programs.values import ANYTHING, Value, derived, origins_of
from hookctl.analysis.programs.variables import Way
from hookctl.runtime.credentials import credential_kind


class Statements(Branches):
    _in_loop = False

    def visit_Module(self, node: ast.Module) -> None:
        self.block(node.body)

    def visit_If(self, node: ast.If) -> None:
        self.choose(node.test, partial(self.block, node.body), partial(self.block, node.orelse))

    def visit_While(self, node: ast.While) -> None:
        test = self.value(node.test).unfollowed
        self.maybe(self.written(node.test), partial(self.block, [*node.body, *node.orelse]), test)

    def visit_Continue(self, node: ast.Continue) -> None:
        self.flow.reach.leave("continue")

    def maybe(self, condition: str, run: Callable[[], Value | None], test: Check) -> Value:
        """Code that runs any number of times, as a loop's body does."""
        ways = [Way(condition, True, "loop", run, test=test), Way(condition, False, "loop", test=test)]
        return self.names.take(ways, self.position)

    def visit_For(self, node: Any) -> None:
        self._loop(node.target, node.iter, partial(self.block, [*node.body, *node.orelse]))

    def _loop(self, target: Any, iterated: Any, body: Callable[[], Value | None]) -> Value:
        """An outer loop is followed for each item of a list that is written out, an inner one for one."""
        source, outer = self.value(iterated), self._in_loop
        items = source.items or [Value(source.text, source.origins, is_guess=True)]
        if outer:
            items = [most_telling(items)]
        self._in_loop |= len(items) > 1
        results, test = [], when_looped(source)
        for item in items:
            self.bind(target, item)
            results.append(self.maybe(self.written(iterated), body, test))
        self._in_loop = outer
        return derived([source, *results]).true_when(any_of(*(result.when_true for result in results)))

    def _comprehension(self, node: Any) -> Value:
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]

        def from_generator(index: int) -> Value:
            if index == len(node.generators):
                values = [self.value(part) for part in parts]
                return derived(values).true_when(values[-1].when_true)
            generator = node.generators[index]

            def body() -> Value:
                kept = all_of(*(self.value(test).when_true for test in generator.ifs))
                value = from_generator(index + 1)
                return value.true_when(kept if generator.ifs else value.when_true)

            return self._loop(generator.target, generator.iter, body)

        return from_generator(0)

    def visit_Match(self, node: ast.Match) -> None:
        subject, written = self.value(node.subject), self.written(node.subject)
        ways: list[Way] = []
        default = Way(written, False, "test")
        for case in node.cases:
            run = partial(self.block, case.body)
            patterns = getattr(case.pattern, "patterns", [case.pattern])
            if any(isinstance(pattern, ast.MatchAs) for pattern in patterns) and not case.guard:
                default = default._replace(run=run)
                continue
            labels = [
                self.value(pattern.value) for pattern in patterns if isinstance(pattern, ast.MatchValue)
            ]
            tests = list(compared(subject, "equals", labels, self.position))
            self.trace.comparisons += tests
            truth = is_among(subject, labels, bool(labels) and subject.is_fixed).truth
            if truth is False:
                self.pass_by(case, run)
            else:
                condition = f"{written} {' '.join(label.text for label in labels)}"
                ways.append(Way(condition, True, "test", run, test=when_found(tests, len(labels), subject)))
                if truth:
                    for later in node.cases[node.cases.index(case) + 1 :]:
                        self.pass_by(later, partial(self.block, later.body))
                    run()
                    return
        self.names.take([*ways, default._replace(test=any_of(*(way.test for way in ways)))], self.position)

    def visit_Try(self, node: Any) -> None:
        flow, had_ended = self.flow, self.flow.has_ended
        self.block([*node.body, *node.orelse])
        body_ends = flow.has_ended
        flow.has_ended = had_ended
        word = "except" if self.language == "python" else "catch"
        handlers = (partial(self._handle, handler) for handler in node.handlers)
        ways = [Way(word, True, "error", handle, test=False) for handle in handlers]
        if not body_ends or had_ended:
            ways.append(Way("", False, "other", test=False))
        self.names.take(ways, self.position)
        ends = flow.has_ended
        if body_ends and not ends:
            flow.enter(word, kind="error")
        flow.has_ended = had_ended
        self.block(node.finalbody)
        flow.has_ended |= ends

    def _handle(self, handler: ast.ExceptHandler) -> None:
        if handler.name:
            self.bind(ast.Name(handler.name), ANYTHING)
        self.block(handler.body)

    def visit_Raise(self, node: ast.Raise) -> None:
        self.value(node.exc)
        self.flow.has_ended = True

    def visit_With(self, node: Any) -> None:
        for item in node.items:
            self.bind(item.optional_vars, self.value(item.context_expr))
        self.block(node.body)

    def visit_Global(self, node: Any) -> None:
        self.shared_names.update(node.names)

    visit_AsyncFor = visit_For
    visit_AsyncWith = visit_With
    visit_TryStar = visit_Try
    visit_Nonlocal = visit_Global
    visit_ListComp = visit_SetComp = visit_GeneratorExp = visit_DictComp = _comprehension


def when_looped(source: Value) -> Check:
    """Whether a loop over it gets to each of the items that we know of."""
    return source.unfollowed if source.items is None or source.check is not None else True


def most_telling(items: Sequence[Value]) -> Value:
    """One item of a list, to stand for them all."""
    if len(items) == 1:
        return items[0]
    sensitive = (item for item in items if credential_kind(posixpath.normpath(item.text[:500])))
    return next(sensitive, items[0])._replace(origins=origins_of(items), is_guess=True, is_fixed=False)
