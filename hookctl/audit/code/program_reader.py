"""Follows values through a Python or JavaScript program. Every branch is taken, and calls are inlined."""

import ast
import re
import warnings
from collections import ChainMap, Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hookctl.audit.code import imports, loose_syntax
from hookctl.audit.code.calls import Call
from hookctl.audit.code.expressions import SELF, Expressions, OutOfSteps
from hookctl.audit.code.library import Library
from hookctl.audit.code.source import Source
from hookctl.audit.code.values import (
    ANYTHING,
    Function,
    Module,
    Value,
    derived,
    either,
    joined,
    listed,
    most_telling,
)
from hookctl.audit.survey import TOO_MUCH
from hookctl.claude.invocation import Code
from hookctl.runtime.shell import UNKNOWN, UNSET, is_known

if TYPE_CHECKING:
    from hookctl.audit.code.follower import Follower

_MAX_REPEATS = 2  # Of a call with the same arguments; after that, its last result stands.
_MAX_CALL_DEPTH = 16
_ADDERS = ("append", "extend", "push", "update", "add", "set")


def read_program(follower: "Follower", source: Source, code: Code) -> None:
    reader = ProgramReader(follower, code.language, code.command.folder, source)
    try:
        reader.load(source)
        reader.call_the_rest()
    except RecursionError:
        follower.survey.give_up(reader.module.source.spot.file, "its code is nested too deeply to follow")
    except OutOfSteps:
        follower.survey.give_up(reader.module.source.spot.file, TOO_MUCH)


class ProgramReader(Expressions):
    def __init__(self, follower: "Follower", language: str, folder: str, main: Source) -> None:
        super().__init__(follower.survey, language, Module(main, {}))
        self.follower = follower
        self.folder = folder
        self.conditional = follower.conditional
        self.search_path = [*(main.path.parents[:1] if main.path else ()), Path(folder), Path(folder, "src")]
        self._main = main
        self._library = Library(self)
        self._modules: dict[Path, Value] = {}
        self._functions: dict[ast.AST, Function] = {}
        self._methods: dict[str, Function] = {}
        self._calls: Counter[object] = Counter()
        self._results: dict[object, Value] = {}
        self._uncalled: list[Function] = []
        self._returns: dict[ast.AST | None, list[Value]] = {None: []}  # For each call in progress.
        self._in_loop = False

    def library_member(self, owner: Value | None, name: str) -> Value:
        return self._library.member(owner, name)

    def load(self, source: Source) -> Value:
        here = source.path.as_posix() if source.path else UNKNOWN
        names = dict.fromkeys(("__file__", "__filename", "__FILE__"), Value(here))
        names |= dict.fromkeys(("__dirname", "__dir__"), Value(here.rpartition("/")[0] or self.folder))
        if source.path:
            self._modules[source.path] = Value(members=names)
        if (key := (self.language, source.text)) not in self.survey.remembered:
            self.survey.remembered[key] = self._parse(source)
        outer = self.module, self.scope
        self.module, self.scope = Module(source, names), ChainMap(names)
        self._block(self.survey.remembered[key])
        self.module, self.scope = outer
        return Value(members=names)

    def import_module(self, name: str, line: int) -> Value:
        """One of the repository's modules, or a library of that name, or both."""
        members, origin = None, self.module.source.at_line(line)
        for path in map(self.survey.tree.resolve, imports.files_of(self, name, line)):
            if path not in self._modules and (source := self.follower.open(path, origin)):
                with self.follower.hop(source.spot) as may_go_on:
                    self._modules[path] = self.load(source) if may_go_on else ANYTHING
            members = self._modules[path].members if path in self._modules else members
        return Value(name=name.removeprefix("node:").removesuffix("/promises"), members=members)

    def call_the_rest(self) -> None:
        """A function that no visible call reaches may still be called, through a table or a framework."""
        self.conditional = True
        for function in self._uncalled:  # It grows as inner functions are found.
            if not self._calls[function.node]:
                self._call(function, [], {})

    def _call(self, function: Function, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        node, given = function.node, [*arguments, *keywords.values()]
        key = (node, *((value.text, value.marks, value.name) for value in given))
        if self._calls[key] >= _MAX_REPEATS or node in self._returns or len(self._returns) > _MAX_CALL_DEPTH:
            return self._results.get(key) or derived(given)
        self._calls.update([key, node])
        outer = self.module, self.scope
        self.module, self.scope = function.module, function.enclosing.new_child()
        self._take_arguments(node.args, arguments)
        self.scope.update(keywords)
        self._returns[node] = []
        self._block(node.body)
        self._results[key] = either(self._returns.pop(node))
        self.module, self.scope = outer
        return self._results[key]

    def _take_arguments(self, parameters: ast.arguments, arguments: Sequence[Value]) -> None:
        names = [each.arg for each in [*parameters.posonlyargs, *parameters.args] if each.arg not in SELF]
        defaults = [self.value(default) for default in parameters.defaults]
        self.scope.update(dict.fromkeys(names, ANYTHING))
        self.scope.update(zip(reversed(names), reversed(defaults), strict=False))
        self.scope.update(zip(names, arguments, strict=False))
        if parameters.vararg:
            self.scope[parameters.vararg.arg] = listed(arguments[len(names) :])

    def _parse(self, source: Source) -> list[ast.stmt]:
        if self.language == "python":
            # Inline code may have a shell's value in the middle of a statement.
            for text in dict.fromkeys([source.text, re.sub(f"[{UNKNOWN}{UNSET}]", "_", source.text)]):
                with suppress(SyntaxError, ValueError, MemoryError), warnings.catch_warnings(action="ignore"):
                    return ast.parse(text).body
            if source.path or is_known(source.text):
                reason = "it is not valid in the Python that runs hookctl, so it was read only roughly"
                self.survey.give_up(source.spot.file, reason)
        return loose_syntax.parse(source.text, like_perl=self.language in ("python", "ruby", "perl"))

    def _block(self, body: Iterable[ast.AST]) -> None:
        nodes = [node.value if isinstance(node, ast.Expr) else node for node in body]
        if self.language != "python":  # A function may be called above its definition.
            nodes.sort(key=lambda node: not isinstance(node, ast.FunctionDef))
        for node in nodes:
            self.value(node)

    def visit_Call(self, node: ast.Call) -> Value:
        target = node.func if isinstance(node.func, ast.Attribute) else None
        owner, method = (self.value(target.value), target.attr) if target else (ANYTHING, "")
        callee = self.member(owner, method) if target else self.value(node.func)
        callee = callee.items[-1] if callee.items else callee  # JavaScript's `(0, eval)(code)`.
        arguments = [self.value(argument) for argument in node.args]
        keywords = {keyword.arg or "": self.value(keyword.value) for keyword in node.keywords}
        may_be_ours = not owner.name and owner.text == UNKNOWN and not owner.marks
        if function := callee.function or (self._methods.get(method) if may_be_ours else None):
            return self._call(function, arguments, keywords)
        result = self._library.call(
            Call(callee.name or f".{method}", owner, arguments, keywords, node.lineno)
        )
        for callback in filter(None, (argument.function for argument in arguments)):
            given = most_telling(owner.items) if owner.items else result
            result = either([result, self._call(callback, [given, given], {})])
        if (method == "then" or callee.name == "map") and arguments and arguments[0].name:  # `.then(eval)`
            result = self._library.call(Call(arguments[0].name, ANYTHING, [result], {}, node.lineno))
        if target and method in _ADDERS:
            self.add_to(target.value, joined(arguments, " "))
        return result

    def visit_Return(self, node: ast.Return) -> None:
        value = self.value(node.value)
        next(reversed(self._returns.values())).append(value)
        self.follower.effects.leave("", self.conditional)

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._block([*node.decorator_list, *node.bases, *node.body])
        self.scope[node.name] = self.scope.pop("__init__", ANYTHING)

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            module, top = self.import_module(alias.name, node.lineno), alias.name.partition(".")[0]
            self.scope[alias.asname or top] = module if alias.asname or top == alias.name else Value(name=top)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        name = "." * node.level + (node.module or "")
        module = self.import_module(name, node.lineno)
        for alias in node.names:
            inner = self.import_module(f"{name}{'.' if node.module else ''}{alias.name}", node.lineno)
            self.scope[alias.asname or alias.name] = (
                inner if inner.members else self.member(module, alias.name)
            )
            if alias.name == "*":
                self.scope.update(module.members or {})

    def _definition(self, node: Any) -> Value:
        function = Function(node, self.module, self.scope)
        if self._functions.setdefault(node, function) is function:
            self._uncalled.append(function)
        self._block(node.decorator_list)
        if node.name:
            self.scope[node.name] = Value(function=function)
            self._methods[node.name] = function
        return Value(function=function)

    def _loop(self, node: Any) -> Value:
        """An outer loop is followed for each item of a list that is written out, an inner one for one."""
        source, outer = self.value(node.iter), self._in_loop
        body = node.ifs if isinstance(node, ast.comprehension) else [*node.body, *node.orelse]
        items = source.items or [source]
        self._in_loop |= len(items) > 1
        for item in items if body and not outer else [most_telling(items)]:
            self.bind(node.target, item)
            self._block(body)
        self._in_loop = outer
        return source

    def _branch(self, node: Any) -> Value:
        test, outer = self.value(node.test), self.conditional
        asks_if_main = getattr(getattr(node.test, "left", None), "id", "") == "__name__"
        is_entry = (asks_if_main or "require.main" in test.name) and self.module.source is self._main
        self.conditional |= not is_entry
        chosen = self._arm(node.body)
        self.conditional = outer
        return either([chosen, self._arm(node.orelse)])

    def _arm(self, arm: Any) -> Value:
        if not isinstance(arm, list):
            return self.value(arm)
        self._block(arm)
        return ANYTHING

    def _handler(self, node: Any) -> None:
        """Giving up on an error does not make the usual answer conditional."""
        outer = self.conditional, self.follower.effects.leaves_early
        self.conditional = True
        self._block(node.body)
        self.conditional, self.follower.effects.leaves_early = outer

    visit_FunctionDef = visit_AsyncFunctionDef = _definition
    visit_For = visit_AsyncFor = visit_comprehension = _loop
    visit_If = visit_IfExp = _branch
    visit_ExceptHandler = visit_match_case = _handler
