"""Follows values through a Python or JavaScript program. Every branch is taken, and calls are inlined."""

import ast
import re
import warnings
from collections import ChainMap, Counter
from collections.abc import Iterable, MutableMapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hookctl.audit.code import imports, loose_syntax
from hookctl.audit.code.library import Call, Library
from hookctl.audit.code.source import Source
from hookctl.audit.code.values import (
    ANYTHING,
    MAX_TEXT,
    Function,
    Module,
    Value,
    derived,
    either,
    joined,
    listed,
    mapped,
    marks_of,
    path_from,
)
from hookctl.audit.survey import TOO_MUCH
from hookctl.claude.invocation import Code
from hookctl.runtime.shell import UNKNOWN

if TYPE_CHECKING:
    from hookctl.audit.code.follower import Follower

_MAX_CALLS = 6  # Of one function with unmarked arguments; after that, its last result stands.
_MAX_CALL_DEPTH = 10
_MAX_ITEMS = 12
_SELF = ("self", "this", "cls", "exports", "module", "globalThis", "window", "global")


class _OutOfSteps(Exception):
    pass


def read_program(follower: "Follower", source: Source, code: Code) -> None:
    reader = ProgramReader(follower, code.language, code.command.folder, source)
    try:
        reader.load(source)
        reader.call_the_rest()
    except RecursionError:
        follower.survey.give_up(reader.module.source.spot.file, "its code is nested too deeply to follow")
    except _OutOfSteps:
        follower.survey.give_up(reader.module.source.spot.file, TOO_MUCH)


class ProgramReader:
    def __init__(self, follower: "Follower", language: str, folder: str, main: Source) -> None:
        self.follower = follower
        self.language = language
        self.folder = folder
        self.module = Module(main, {})
        self.conditional = follower.conditional
        self.search_path = [
            main.path.parent if main.path else Path(folder),
            Path(folder),
            Path(folder, "src"),
        ]
        self._library = Library(self)
        self._scope: MutableMapping[str, Value] = {}
        self._modules: dict[Path, Value] = {}
        self._functions: list[Function] = []
        self._methods: dict[str, Function] = {}
        self._calls: Counter[ast.AST] = Counter()
        self._results: dict[ast.AST, Value] = {}
        self._returns: list[list[Value]] = [[]]

    def load(self, source: Source) -> Value:
        module = Module(source, {})
        here = source.path.as_posix() if source.path else UNKNOWN
        module.names.update(dict.fromkeys(("__file__", "__filename", "__FILE__"), Value(here)))
        module.names.update(
            dict.fromkeys(("__dirname", "__dir__"), Value(here.rpartition("/")[0] or self.folder))
        )
        value = Value(members=module.names)
        if source.path:
            self._modules[source.path] = value
        outer = self.module, self._scope
        self.module, self._scope = module, module.names
        remembered, key = self.follower.survey.remembered, (self.language, source.text)
        if key not in remembered:
            remembered[key] = self._parse(source)
        self._block(remembered[key])
        self.module, self._scope = outer
        return value

    def import_module(self, name: str, line: int) -> Value:
        """One of the repository's modules, or else a library of that name."""
        value = Value(name=name.removeprefix("node:").removesuffix("/promises"))
        for path in imports.files_of(self, name, line):
            path = self.follower.survey.tree.resolve(path)
            if path not in self._modules and (
                source := self.follower.open(path, self.module.source.at_line(line))
            ):
                with self.follower.hop(source.spot) as may_go_on:
                    self._modules[path] = self.load(source) if may_go_on else ANYTHING
            value = self._modules.get(path, value)
        return value

    def call_the_rest(self) -> None:
        """A function that no visible call reaches may still be called, through a table or a framework."""
        self.conditional = True
        for function in self._functions:  # It grows as inner functions are found.
            if not self._calls[function.node]:
                self.call(function, [], {})

    def call(self, function: Function, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
        node, given = function.node, [*arguments, *keywords.values()]
        self._calls[node] += 1
        allowance = _MAX_CALLS * (10 if marks_of(given) or len(node.body) < 4 else 1)
        if self._calls[node] > allowance or len(self._returns) > _MAX_CALL_DEPTH:
            return either([self._results.get(node, ANYTHING), derived(given)])
        outer = self.module, self._scope
        self.module, self._scope = function.module, ChainMap({}, function.enclosing)  # type: ignore[arg-type]
        names = [
            argument.arg
            for argument in [*node.args.posonlyargs, *node.args.args]
            if argument.arg not in _SELF
        ]
        self._scope.update(dict.fromkeys(names, ANYTHING))
        self._scope.update(zip(reversed(names), map(self.value, reversed(node.args.defaults)), strict=False))
        self._scope.update(zip(names, arguments, strict=False), **keywords)
        if node.args.vararg:
            self._scope[node.args.vararg.arg] = listed(arguments[len(names) :])
        self._returns.append([])
        self._block(node.body)
        result = self._results[node] = either(self._returns.pop())
        self.module, self._scope = outer
        return result

    def value(self, node: Any) -> Value:
        survey = self.follower.survey
        survey.steps_left -= 1
        if survey.steps_left < 0:
            raise _OutOfSteps
        if reader := _READERS.get(type(node)):
            return reader(self, node) or ANYTHING
        values = [self.value(child) for child in ast.iter_child_nodes(node)] if node else []
        return derived(values)

    def _parse(self, source: Source) -> list[ast.stmt]:
        if self.language == "python":
            try:
                with warnings.catch_warnings(action="ignore"):
                    return ast.parse(source.text).body
            except (SyntaxError, ValueError, MemoryError):
                pass  # It may be for a newer Python than ours.
        uses_hash = self.language in ("python", "ruby", "perl")
        return loose_syntax.parse(source.text, like_perl=uses_hash)

    def _block(self, body: Iterable[ast.AST]) -> None:
        nodes = [node.value if isinstance(node, ast.Expr) else node for node in body]
        # JavaScript may call a function above its definition.
        for node in sorted(nodes, key=lambda node: not isinstance(node, ast.FunctionDef)):
            if not isinstance(node, ast.Constant):
                self.value(node)

    def _bind(self, target: Any, value: Value) -> None:
        if isinstance(target, ast.Name):
            scopes = getattr(self._scope, "maps", [self._scope])
            if value.marks and self.language != "python":  # A callback fills a variable of its caller's.
                for scope in (scope for scope in scopes[1:] if target.id in scope):
                    scope[target.id] = either([scope[target.id], value])
            self._scope[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for index, item in enumerate(target.elts):
                self._bind(
                    item, value.items[index] if value.items and index < len(value.items) else derived([value])
                )
        elif isinstance(target, ast.Dict):
            for key, item in zip(target.keys, target.values, strict=True):
                self._bind(item, self._member(value, str(getattr(key, "value", getattr(item, "id", "")))))
        elif isinstance(target, ast.Attribute) and getattr(target.value, "id", "") in _SELF:
            self.module.names.update(
                (value.members or {}) if target.attr == "exports" else {target.attr: value}
            )
        elif isinstance(target, ast.Attribute | ast.Subscript):
            name = target.attr if isinstance(target, ast.Attribute) else self.value(target.slice).text
            self._add_to(target.value, mapped({name: value}))

    def _add_to(self, target: Any, addition: Value) -> None:
        """A container holds what is put into it."""
        old = self.value(target)
        if isinstance(target, ast.Name | ast.Attribute | ast.Subscript) and not old.name and not old.function:
            grown = joined([old, addition], " ")
            self._bind(
                target, grown._replace(items=old.items and [*old.items, addition][:200], members=old.members)
            )

    def _member(self, owner: Value, name: str) -> Value:
        if owner.members is not None and name in owner.members:
            return owner.members[name]
        return self._library.member(owner, name)

    def _constant(self, node: ast.Constant) -> Value:
        raw = node.value
        if isinstance(raw, int) and raw.bit_length() > 64:
            return ANYTHING
        return Value(
            (raw.decode("latin-1") if isinstance(raw, bytes) else "" if raw is None else str(raw))[:MAX_TEXT]
        )

    def _name(self, node: ast.Name) -> Value:
        if node.id in _SELF:
            return Value(members=self.module.names)
        known = self._scope.get(node.id)
        return self._library.member(ANYTHING, node.id, is_global=True) if known is None else known

    def _attribute(self, node: ast.Attribute) -> Value:
        return self._member(self.value(node.value), node.attr)

    def _subscript(self, node: ast.Subscript) -> Value:
        owner, key = self.value(node.value), self.value(node.slice)
        if isinstance(node.slice, ast.Slice):
            return self._library.sliced(owner, is_reversed=isinstance(node.slice.step, ast.UnaryOp))
        found = self._member(owner, key.text)
        return found._replace(marks=marks_of([found, key]))

    def _operation(self, node: ast.BinOp) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        if isinstance(node.op, ast.Div):
            return path_from([left, right])
        if isinstance(node.op, ast.Mod):
            return self._library.formatted(left, right.items or [right])
        if isinstance(node.op, ast.Add):
            return (
                joined([left, right])
                if left.items is None
                else listed([*left.items, *(right.items or [right])])
            )
        return derived([left, right])

    def _sequence(self, node: ast.List | ast.Tuple | ast.Set) -> Value:
        values = [self.value(item) for item in node.elts]
        return (
            values[0]
            if len(values) == 1 and self.language != "python" and type(node) is ast.Tuple
            else listed(values)
        )

    def _dictionary(self, node: ast.Dict) -> Value:
        members = {}
        for index, (key, item) in enumerate(zip(node.keys, node.values, strict=True)):
            members[self.value(key).text if key else getattr(item, "id", str(index))] = self.value(item)
        return mapped(members)

    def _assign(self, node: Any) -> Value:
        value = self.value(node.value)
        if isinstance(node, ast.AugAssign):
            value = self._operation(ast.BinOp(node.target, node.op, node.value))
        for target in getattr(node, "targets", None) or [node.target]:
            self._bind(target, value)
        return value

    def _with_item(self, node: ast.withitem) -> None:
        self._bind(node.optional_vars, self.value(node.context_expr))

    def _loop(self, node: ast.For | ast.AsyncFor | ast.comprehension) -> Value:
        source = self.value(node.iter)
        body = node.ifs if isinstance(node, ast.comprehension) else [*node.body, *node.orelse]
        items = source.items or [source]
        for item in items[:_MAX_ITEMS] if len(body) < 5 and body else [self._library.most_telling(items)]:
            self._bind(node.target, item)
            self._block(body)
        return source

    def _comprehension(self, node: Any) -> Value:
        sources = [self.value(generator) for generator in node.generators]
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        return derived([*sources, *map(self.value, parts)])

    def _branch(self, node: ast.If | ast.IfExp) -> Value:
        test, outer = self.value(node.test), self.conditional
        is_entry = isinstance(node.test, ast.Compare) and getattr(node.test.left, "id", "") == "__name__"
        self.conditional |= not is_entry and "require.main" not in test.name
        if isinstance(node, ast.IfExp):
            chosen = self.value(node.body)
            self.conditional = outer
            return either([chosen, self.value(node.orelse)])
        if not is_entry or self.module.source.path == next(iter(self._modules), None):
            self._block(node.body)
        self.conditional = outer
        self._block(node.orelse)
        return ANYTHING

    def _handler(self, node: ast.ExceptHandler | ast.match_case) -> None:
        outer = self.conditional, self.follower.effects.leaves_early
        self.conditional = True
        self._block(node.body)
        self.conditional, self.follower.effects.leaves_early = outer

    def _return(self, node: ast.Return) -> None:
        self._returns[-1].append(self.value(node.value))
        self.follower.effects.leave("", self.conditional)

    def _define(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Value:
        function = Function(node, self.module, self._scope)
        if node not in self._calls:
            self._calls[node] = 0
            self._functions.append(function)
        if node.name:
            self._scope[node.name] = Value(function=function)
            self._methods[node.name] = function
        return Value(function=function)

    def _class(self, node: ast.ClassDef) -> None:
        self._block(node.body)
        self._scope[node.name] = (
            self._scope.pop("__init__", ANYTHING)
            if "__init__" in getattr(self._scope, "maps", [self._scope])[0]
            else ANYTHING
        )

    def _import(self, node: ast.Import) -> None:
        for alias in node.names:
            module, top = self.import_module(alias.name, node.lineno), alias.name.partition(".")[0]
            is_whole = alias.asname or top == alias.name
            self._scope[alias.asname or top] = module if is_whole else Value(name=top)

    def _import_from(self, node: ast.ImportFrom) -> None:
        name = "." * node.level + (node.module or "")
        module = self.import_module(name, node.lineno)
        for alias in node.names:
            inner = self.import_module(
                f"{name.removesuffix('.') if not node.module else name}.{alias.name}", node.lineno
            )
            self._scope[alias.asname or alias.name] = (
                self._member(module, alias.name) if inner.members is None else inner
            )
            if alias.name == "*":
                self._scope.update(module.members or {})

    def _call(self, node: ast.Call) -> Value:
        target = node.func
        owner = self.value(target.value) if isinstance(target, ast.Attribute) else None
        method = target.attr if isinstance(target, ast.Attribute) else ""
        callee = self.value(target) if owner is None else self._member(owner, method)
        arguments = [self.value(argument) for argument in node.args]
        keywords = {keyword.arg or "": self.value(keyword.value) for keyword in node.keywords}
        is_ours = owner is not None and not owner.name and owner.text == UNKNOWN and not owner.marks
        if function := callee.function or (self._methods.get(method) if is_ours else None):
            return self.call(function, arguments, keywords)
        name = callee.name or f".{method}"
        result = self._library.call(Call(name, owner or ANYTHING, arguments, keywords, node.lineno))
        for callback in filter(None, (argument.function for argument in arguments)):
            given = self._library.most_telling(owner.items) if owner and owner.items else result
            result = either([result, self.call(callback, [given, given], {})])
        if method == "then" and arguments and arguments[0].name:  # Such as `.then(eval)`.
            result = self._library.call(Call(arguments[0].name, ANYTHING, [result], {}, node.lineno))
        if isinstance(target, ast.Attribute) and re.fullmatch("append|extend|push|update|add|set", method):
            self._add_to(target.value, joined(arguments, " "))
        return result


_READERS: dict[type, Any] = {
    ast.Constant: ProgramReader._constant,
    ast.Name: ProgramReader._name,
    ast.Attribute: ProgramReader._attribute,
    ast.Subscript: ProgramReader._subscript,
    ast.BinOp: ProgramReader._operation,
    ast.Dict: ProgramReader._dictionary,
    ast.Call: ProgramReader._call,
    ast.withitem: ProgramReader._with_item,
    ast.Return: ProgramReader._return,
    ast.ClassDef: ProgramReader._class,
    ast.Import: ProgramReader._import,
    ast.ImportFrom: ProgramReader._import_from,
    ast.JoinedStr: lambda reader, node: joined([reader.value(part) for part in node.values]),
    ast.BoolOp: lambda reader, node: either([reader.value(part) for part in node.values]),
    **dict.fromkeys(
        (ast.FormattedValue, ast.Await, ast.Starred, ast.Expr), lambda r, node: r.value(node.value)
    ),
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), ProgramReader._sequence),
    **dict.fromkeys((ast.Assign, ast.AugAssign, ast.AnnAssign, ast.NamedExpr), ProgramReader._assign),
    **dict.fromkeys((ast.For, ast.AsyncFor, ast.comprehension), ProgramReader._loop),
    **dict.fromkeys(
        (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp), ProgramReader._comprehension
    ),
    **dict.fromkeys((ast.If, ast.IfExp), ProgramReader._branch),
    **dict.fromkeys((ast.ExceptHandler, ast.match_case), ProgramReader._handler),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef), ProgramReader._define),
}
