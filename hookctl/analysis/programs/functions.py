"""Functions, classes and calls. A call of the program's own function is read as if its body stood there."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from hookctl.analysis.checks import Check, all_of, any_of
from hookctl.analysis.flow import StandardStreams
from hookctl.analysis.programs.calls import LibraryCall, meaning_of
from hookctl.analysis.programs.statements import Statements, most_telling
from hookctl.analysis.programs.values import (
    ANYTHING,
    NOTHING,
    Function,
    Names,
    Value,
    chosen_at,
    derived,
    either,
    joined,
    listed,
    origins_of,
)
from hookctl.analysis.programs.variables import Way
from hookctl.analysis.source import SourceCode
from hookctl.analysis.tracer import Tracer
from hookctl.claude.invocation import Code
from hookctl.runtime.shell import UNKNOWN

_MAX_REPEATS = 2  # Of a call with the same arguments; after that, its last result may stand.
_MAX_CALL_DEPTH = 16
_RECEIVERS = ("self", "cls", "this")
_ADDERS = ("append", "extend", "push", "unshift", "add", "set", "update", "setdefault", "insert")
_REMOVERS = ("shift", "pop", "splice", "remove")
_ERROR_EVENTS = ("error", "uncaughtException", "unhandledRejection")
_CLASS, _SUPER, _RESOLVE = "<class>", "<super>", "<resolve>"


class Functions(Statements):
    def __init__(self, tracer: Tracer, code: Code, main: SourceCode, streams: StandardStreams) -> None:
        super().__init__(tracer, code, main, streams)
        self.calls_read: set[ast.Call] = set()
        self._defined: dict[ast.AST, Function] = {}
        self._methods: dict[str, Function] = {}  # For a call on an object that we have lost sight of.
        self._calls: Counter[object] = Counter()
        self._results: dict[object, Value] = {}
        self._returns: dict[ast.AST | None, list[Value]] = {None: []}  # For each call in progress.
        self._truths: list[Check] = []  # When each `return` of the innermost call gives something true.
        self._is_reached = True  # Whether the innermost call is.

    def call_library(self, call: LibraryCall) -> Value:
        return self.library.call(call)

    def uncalled(self) -> Iterator[Function]:
        """Also those that are found while the earlier ones are read."""
        done = 0
        while waiting := list(self._defined.values())[done:]:
            done += len(waiting)
            yield from (function for function in waiting if not self._calls[function.node])

    def call(
        self,
        function: Function,
        arguments: Sequence[Value] = (),
        keywords: Mapping[str, Value] | None = None,
        receiver: Value = ANYTHING,
        written: str = "",
    ) -> Value:
        node, given = function.node, [*arguments, *(keywords or {}).values()]
        key = (node, *((value.text, value.origins, value.name, value.field) for value in given))
        is_repeat = self._calls[key] >= _MAX_REPEATS and (self.flow.has_ended or not self.flow.may_call())
        is_recursive = node in self._returns
        self._calls[node] += 1
        if is_repeat or is_recursive or len(self._returns) > _MAX_CALL_DEPTH:
            self.trace.incomplete |= not is_repeat and not is_recursive
            return self._results.get(key) or derived(given)
        self._calls[key] += 1
        outer = self.module, self.names.scope, self._line, self._is_reached, self._truths
        self.module, self.names.scope = function.module, function.enclosing.new_child()
        self._is_reached = not self.flow.has_ended
        self._take_arguments(node.args, arguments, keywords or {}, receiver)
        self._returns[node], self._truths = [], []
        with self.flow.call(written):
            self.block(node.body if isinstance(node.body, list) else [ast.Return(node.body)])
            if not self.flow.has_ended:
                self._returns[node].append(chosen_at(NOTHING, self.flow.now(self.position)))
        result = either(self._returns.pop(node)).true_when(any_of(*self._truths))
        self.module, self.names.scope, self._line, self._is_reached, self._truths = outer
        self._results[key] = result._replace(choices=())
        return result

    def _take_arguments(
        self,
        parameters: ast.arguments,
        arguments: Sequence[Value],
        keywords: Mapping[str, Value],
        receiver: Value,
    ) -> None:
        scope = self.names.scope
        positional = [*parameters.posonlyargs, *parameters.args]
        names = [each.arg for each in positional if each.arg not in _RECEIVERS]
        values = dict.fromkeys(names, ANYTHING)
        values.update(zip(reversed(names), map(self.value, reversed(parameters.defaults)), strict=False))
        for parameter, default in zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True):
            values[parameter.arg] = self.value(default)
        values.update(zip(names, arguments, strict=False))
        values.update(keywords)
        for name, value in values.items():
            is_switch = isinstance(value.literal(0), bool) and len(value.choices) < 2
            scope[name] = value._replace(is_fixed=True) if is_switch else value
        if parameters.vararg:
            scope[parameters.vararg.arg] = listed(arguments[len(names) :])
        if parameters.kwarg:
            scope[parameters.kwarg.arg] = derived(keywords.values())
        if receiver.members is not None and receiver.members is not self.module.names:
            scope.update(dict.fromkeys(_RECEIVERS, receiver))

    def visit_Return(self, node: ast.Return) -> None:
        value = self.value(node.value) if node.value else NOTHING
        results = next(reversed(self._returns.values()))
        if not self.flow.has_ended:
            results.append(chosen_at(value, self.flow.now(self.position_of(node))))
            self._truths.append(all_of(self.flow.reach.in_call, value.when_true))
            self.flow.give_back()
        elif not self._is_reached:
            results.append(value)

    def visit_Yield(self, node: Any) -> None:
        """A generator stands for whatever it yields."""
        value = self.value(node.value)
        next(reversed(self._returns.values())).append(derived([value], value.text))

    def visit_Lambda(self, node: Any) -> Value:
        function = Function(node, self.module, self.names.scope)
        self._defined.setdefault(node, function)
        return Value(function=function)

    def visit_FunctionDef(self, node: Any) -> Value:
        """A decorator may have it called by a framework, in ways that are not seen."""
        value = self.visit_Lambda(node)
        self.block(node.decorator_list)
        self.trace.incomplete |= any(isinstance(decorator, ast.Call) for decorator in node.decorator_list)
        self.names.scope[node.name] = value
        return value

    def visit_ClassDef(self, node: ast.ClassDef) -> Value:
        members: Names = {}
        for base in self.values_of(node.bases):
            members |= base.members or {}
        outer = self.names.scope
        for_methods = outer.new_child(dict.fromkeys(_RECEIVERS, Value(members=members)))
        for_methods["super"] = Value(name=_SUPER, members=dict(members))
        for statement in node.body:
            if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
                function = Function(statement, self.module, for_methods)
                self._defined.setdefault(statement, function)
                self._methods[statement.name] = function
                members[statement.name] = Value(function=function)
            else:
                self.names.scope = outer.new_child(members)
                self.value(statement)
                self.names.scope = outer
        outer[node.name] = Value(name=_CLASS, members=members)
        return outer[node.name]

    def member(self, owner: Value, name: str, node: Any = None) -> Value:
        found = super().member(owner, name, node)
        if found.function and _is_property(found.function):
            return self.call(found.function, receiver=owner)
        return found

    def visit_Call(self, node: ast.Call) -> Value:
        self.calls_read.add(node)
        owner, method = ANYTHING, ""
        if isinstance(node.func, ast.Attribute):
            owner, method = self.value(node.func.value), node.func.attr
            callee = self.member(owner, method, node)
        else:
            callee = self.value(node.func)
        arguments = self.values_of(node.args)
        keywords = {keyword.arg or UNKNOWN: self.value(keyword.value) for keyword in node.keywords}
        if self.tracer.skips:
            return ANYTHING
        if callee.name == _SUPER:
            if self.language == "python":
                return callee
            owner, callee = callee, self.member(callee, "constructor")
        if owner.name == _SUPER:
            owner = self.names.scope.get("self", ANYTHING)
        if self.language == "javascript" and (owner.function or meaning_of(owner.name)):
            if method == "bind":
                return owner
            if method in ("call", "apply"):  # The first argument is `this`.
                arguments = [item for value in arguments[1:] for item in value.items or [value]]
                return self._call_value(node, owner, ANYTHING, "", arguments, {})
        return self._call_value(node, callee, owner, method, arguments, keywords)

    def _call_value(
        self,
        node: ast.Call,
        callee: Value,
        owner: Value,
        method: str,
        arguments: list[Value],
        keywords: Names,
    ) -> Value:
        if callee.name == _CLASS:
            return self._construct(callee.members or {}, arguments, keywords)
        if _is_a_lookup_by_dots(callee, arguments):
            steps = map(Value, arguments[1].text.split("."))
            return reduce(partial(self.item, node=node), steps, arguments[0])
        if functions := self._functions_meant(callee, owner, method):
            runs = [
                partial(self.call, each, arguments, keywords, owner, self.written(node)) for each in functions
            ]
            if len(runs) == 1 and not callee.is_guess:
                return runs[0]()
            ways = [Way(self.written(node.func), True, "other", run) for run in runs]
            return self.names.take([*ways, Way("", False, "other")], self.position)
        self.trace.incomplete |= not method and not callee.name
        call = LibraryCall(callee.name or f".{method}", owner, arguments, keywords, self.position_of(node))
        if callee.name == _RESOLVE and isinstance(callee.items, list):
            callee.items.append(call.argument(0))
            return ANYTHING
        if method and not owner.name and (result := self._call_method(node, call)):
            return result
        return self._call_with_callbacks(call)

    def _functions_meant(self, callee: Value, owner: Value, method: str) -> list[Function]:
        if len(callee.choices) > 1:
            return [value.function for value, _ in callee.choices if value.function]
        if callee.function:
            self.trace.incomplete |= callee.is_guess
            return [callee.function]
        is_lost = owner.text == UNKNOWN and not (owner.name or owner.origins or owner.members)
        if is_lost and method in self._methods:
            return [self._methods[method]]
        return []

    def _construct(self, members: Names, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        own = dict(members)
        instance = Value(origins=origins_of([*arguments, *keywords.values()]), members=own)
        constructor = own.get("__init__") or own.get("constructor")
        if constructor and constructor.function:
            self.call(constructor.function, arguments, keywords, instance)
        else:  # A dataclass, or the like.
            fields = [name for name, value in own.items() if not value.function]
            own.update(zip(fields, arguments, strict=False), **keywords)
        for name, value in own.items():  # For the methods that no visible call reaches.
            members.setdefault(name, value._replace(is_guess=True))
        return instance

    def _call_method(self, node: Any, call: LibraryCall) -> Value | None:
        """Of a dictionary, a list or a promise."""
        owner, method, first = call.owner, call.method, call.argument(0)
        if method == "get" and (owner.field is not None or owner.members is not None):
            found = self.item(owner, first, node)
            if owner.field is not None or first.text in (owner.members or {}):
                return found
            return either([found, call.argument(1)])
        if method in ("then", "finally"):
            result = self._call_back(first, owner, call)
            return result if method == "then" else owner
        if method == "catch":
            self._call_back_maybe(first, ANYTHING, call, "catch")
            return owner
        if method in ("update", "setdefault") and (owner.members is not None or owner.field is not None):
            added = first.members if method == "update" else {first.text: call.argument(1)}
            for name, value in list((added or {UNKNOWN: first}).items()):
                self.put(node.func.value, name, value)
            return derived(call.given)._replace(members=call.argument(1).members)
        if method == "extend" and owner.items is not None and first.items is not None:
            self.bind(node.func.value, listed([*owner.items, *first.items]), declares=False)
        elif method in _ADDERS:
            self.add_to(node.func.value, owner, joined(call.given, " "))
        elif method in _REMOVERS and owner.items is not None:
            self.bind(node.func.value, derived([owner], owner.text), declares=False)
        return None

    def _call_with_callbacks(self, call: LibraryCall) -> Value:
        if call.name == "Promise" and (executor := call.argument(0).function):
            resolved: list[Value] = []
            self.call(executor, [Value(name=_RESOLVE, items=resolved), Value(name="reject")])
            return either(resolved)
        if call.name == "Object.assign" and (target := call.argument(0).members) is not None:
            target[UNKNOWN] = derived(call.given)
        if meaning_of(call.name) == "defer" and (result := self._call_deferred(call)):
            return result
        result = self.call_library(call)
        if call.name == "map" and call.argument(0).name:  # `map(eval, lines)`
            return self._call_back(call.argument(0), call.argument(1), call)
        condition = "catch" if call.argument(0).text in _ERROR_EVENTS else ""
        for callback in (value for value in call.given if value.function):
            items = call.owner.items or [result._replace(name=result.name.removesuffix("()"))]
            if self._in_loop or len(items) == 1:
                items = [most_telling(items)]
            self._in_loop, outer = self._in_loop or len(items) > 1, self._in_loop
            returned = [self._call_back_maybe(callback, item, call, condition) for item in items]
            self._in_loop = outer
            if call.method in ("map", "flatMap") and call.owner.items and not outer:
                return listed(returned)
            result = result._replace(origins=origins_of([result, *returned]))
            if call.method in ("some", "find") and len(items) == len(call.owner.items or ()):
                result = result.true_when(any_of(*(value.when_true for value in returned)))
        return result

    def _call_deferred(self, call: LibraryCall) -> Value | None:
        """A function that is handed over with its arguments, as to `Thread` or `partial`."""
        callee = call.keywords.get("target", call.argument(0))
        arguments = call.keywords.get("args", listed(call.arguments[1:])).items or []
        if call.method == "partial" and not arguments:
            return callee
        if callee.function:
            run = partial(self.call, callee.function, arguments)
            return self.names.take([Way("", True, "other", run), Way("", False, "other")], call.position)
        if callee.name:
            return self.call_library(
                call._replace(name=callee.name, owner=ANYTHING, arguments=arguments, keywords={})
            )
        return None

    def _call_back(self, callback: Value, given: Value, call: LibraryCall) -> Value:
        if callback.function:
            return self.call(callback.function, [given, given])
        if callback.name:  # `.then(eval)`
            return self.call_library(LibraryCall(callback.name, ANYTHING, [given], {}, call.position))
        return derived([given])

    def _call_back_maybe(self, callback: Value, given: Value, call: LibraryCall, condition: str) -> Value:
        run = partial(self._call_back, callback, given, call)
        way = Way(condition, True, "error" if condition else "other", run, test=not condition)
        return self.names.take([way, Way("", False, "other", test=way.test)], call.position)

    visit_AsyncFunctionDef = visit_FunctionDef
    visit_YieldFrom = visit_Yield


def _is_property(function: Function) -> bool:
    decorators = getattr(function.node, "decorator_list", ())
    return any(isinstance(each, ast.Name) and each.id.endswith("property") for each in decorators)


def _is_a_lookup_by_dots(callee: Value, arguments: Sequence[Value]) -> bool:
    """As in `getField(event, "tool_input.command")`, whose loop over the names cannot be followed."""
    if not callee.function or len(arguments) < 2 or arguments[0].field is None:
        return False
    if not re.fullmatch(r"[\w.]+", arguments[1].text) or arguments[1].is_guess:
        return False
    return any(map(_splits_at_dots, ast.walk(callee.function.node)))


def _splits_at_dots(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Attribute(attr="split"), args=[ast.Constant(value=".")]):
            return True
    return False
