"""Traces Python code, as far as its constants and the event on stdin can be followed."""

import ast
import sys
import warnings
from collections import ChainMap
from collections.abc import MutableMapping, Sequence
from itertools import chain, repeat
from typing import Any

from hookctl.claude.invocation import Code
from hookctl.doctor.tracing.python_values import (
    EXITS,
    FILES,
    STDIN,
    Call,
    Dumped,
    Event,
    Library,
    either,
    is_input,
    text_of,
)
from hookctl.doctor.tracing.trace import Mention, Place, Read, Streams, Trace
from hookctl.files.document import Position
from hookctl.files.tree import Tree
from hookctl.runtime.shell import UNKNOWN

_Names = MutableMapping[str, Any]
# Newer syntax fails in other ways, so these are errors for every Python 3.
_CERTAIN = ("was never closed", "expected ':'", "Missing parentheses", "indent")


def trace_python(trace: Trace, code: Code, place: Place, streams: Streams, fed: bool, tree: Tree) -> None:
    tracer = _Tracer(trace, code, place, streams, fed)
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(tracer.text)
    except (SyntaxError, ValueError, MemoryError) as error:
        trace.incomplete = True
        if isinstance(error, SyntaxError) and any(words in error.msg for words in _CERTAIN):
            newer = any(mark in (error.text or "") for mark in ('f"', "f'", "[T")) or UNKNOWN in tracer.text
            trace.syntax_errors += [] if newer else [Mention(error.msg, tracer.place_of(error))]
        return
    trace.texts.append(_without_remarks(module, tracer.lines))
    trace.reads_stdin |= any(word in tracer.text for word in ("stdin", "fileinput", "open(0"))
    tracer.block(module.body, tracer.globals)
    trace.incomplete |= any(_is_own(name, code, tree) for name in tracer.modules - sys.stdlib_module_names)


def _is_own(module: str, code: Code, tree: Tree) -> bool:
    """Whether a module is the project's, and so may do part of the hook's work."""
    beside = tree.names(code.path.parent) if code.path else []
    return not module or module in beside or f"{module}.py" in beside or "sys.path" in (code.text or "")


class _Tracer:
    def __init__(self, trace: Trace, code: Code, place: Place, streams: Streams, fed: bool) -> None:
        self.trace, self.code, self.place, self.fed = trace, code, place, fed
        self.library = Library(trace, streams)
        self.text = (code.text or "").removeprefix("\ufeff")
        self.lines = self.text.split("\n")
        self.modules: set[str] = set()
        self.globals: dict[str, Any] = {}
        self._imported: dict[str, str] = {}
        self._functions: dict[str, ast.FunctionDef | ast.AsyncFunctionDef] = {}
        self._added: set[str] = set()  # The keys that the script itself puts into the event.
        self._active: list[str] = []
        self._results: list[Any] = []
        self._exits_on_return = False

    def place_of(self, node: Any) -> Place:
        return Position(self.code.path, node.lineno or 1, 1) if self.code.path else self.place

    def written(self, node: ast.expr) -> str:
        lines = self.lines[node.lineno - 1 : min(node.end_lineno or 0, node.lineno + 4)]
        return lines[0][node.col_offset : node.end_col_offset] if len(lines) == 1 else " ".join(lines)

    def block(self, body: Sequence[ast.stmt], names: _Names) -> None:
        for statement in body:
            if not self.trace.over:
                self._statement(statement, names)

    def _branch(self, condition: str, body: Sequence[ast.stmt], names: _Names) -> None:
        """Afterwards, a name that the branch changed could have either value."""
        if not body or self.trace.over:
            return
        inside = ChainMap({}, names)
        with self.trace.branch(condition):
            self.block(body, inside)
            goes_on = not self.trace.over
        for name, value in inside.maps[0].items() if goes_on else ():
            names[name] = either([names.get(name, value), value])

    def _statement(self, node: ast.stmt, names: _Names) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._functions[node.name] = node
            case ast.ClassDef():
                self._declare_methods(node)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) if node.value:
                self._assign(target, self.value(node.value, names), names)
            case ast.If() if "__name__" in self.written(node.test):
                self.block(node.body, names)
            case ast.If(test=test) | ast.While(test=test) | ast.For(iter=test):
                self.value(test, names)
                if isinstance(node, ast.For):
                    self._assign(node.target, UNKNOWN, names)
                self._branch(self.written(test), node.body, names)
                self._branch(self.written(test), node.orelse, names)
            case ast.Try():
                self._try(node, names)
            case ast.With():
                for item in node.items:
                    self.value(item.context_expr, names)
                self.block(node.body, names)
            case ast.Match():
                self.value(node.subject, names)
                for case in node.cases:
                    self._branch(self.written(node.subject), case.body, names)
            case ast.Return():
                self._return(node, names)
            case _:
                self._children(node, names)
                if isinstance(node, ast.AugAssign):
                    self._assign(node.target, UNKNOWN, names)
                self.trace.over |= isinstance(node, ast.Raise)

    def _declare_methods(self, node: ast.ClassDef) -> None:
        """Objects are not followed, so a method is known only by its name."""
        for item in node.body:
            if isinstance(item, ast.FunctionDef):
                name = node.name if item.name == "__init__" else f".{item.name}"
                self.trace.incomplete |= name in self._functions
                self._functions[name] = item

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        module = (node.module or ".") if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            full = f"{module}.{alias.name}" if module else alias.name
            self._imported[alias.asname or alias.name] = full
            self.modules.add(full.partition(".")[0])

    def _assign(self, target: ast.expr, value: Any, names: _Names) -> None:
        if isinstance(target, ast.Name):
            names[target.id] = value
        elif isinstance(target, ast.Subscript):
            holder, key = self.value(target.value, names), self.value(target.slice, names)
            if isinstance(holder, dict):
                holder[text_of(key)] = value
            elif isinstance(holder, Event):
                self._added.add(text_of(key))
        else:
            names.update(
                (node.id, UNKNOWN) for node in getattr(target, "elts", ()) if isinstance(node, ast.Name)
            )

    def _try(self, node: ast.Try, names: _Names) -> None:
        self.block([*node.body, *node.orelse], names)
        over, self.trace.over = self.trace.over, False
        for handler in node.handlers:
            self._branch("except", handler.body, names)
        self.block(node.finalbody, names)
        self.trace.over |= over

    def _return(self, node: ast.Return, names: _Names) -> None:
        value = self.value(node.value, names, self._exits_on_return) if node.value else None
        if self.trace.over:
            return
        if self._exits_on_return:
            self.library.exit(value, self.place_of(node))
        else:
            self._results.append(value)
            self.trace.give_back()

    def _children(self, node: ast.AST, names: _Names) -> list[Any]:
        return [
            self.value(child, names) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)
        ]

    def value(self, node: ast.expr, names: _Names, is_exit_code: bool = False) -> Any:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                imported = FILES.get(self._dotted(node), UNKNOWN)
                return names.get(node.id, self.globals.get(node.id, imported))
            case ast.Call():
                return self._call(node, names, is_exit_code)
            case ast.Subscript():
                return self._item(node.value, self.value(node.slice, names), names)
            case ast.Dict():
                keys = [self.value(key, names) if key else UNKNOWN for key in node.keys]
                values = [self.value(value, names) for value in node.values]
                return dict(zip(map(text_of, keys), values, strict=True))
            case ast.JoinedStr() | ast.BinOp(op=ast.Add() | ast.Mod()):
                parts = self._children(node, names)
                return (
                    parts[0]
                    if parts and isinstance(parts[0], Dumped)
                    else "".join(map(text_of, parts))[:2000]
                )
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number))):
                return -number % 256
            case ast.List():
                return self._children(node, names)
            case ast.BoolOp(op=ast.Or()):
                return next((v for v in self._children(node, names) if is_input(v)), UNKNOWN)
            case ast.IfExp():
                choices = self._children(node, names)[1:]
                for code in choices if is_exit_code else ():
                    with self.trace.branch(self.written(node.test)):
                        self.library.exit(code, self.place_of(node))
                return either(choices)
        self._children(node, names)
        name = self._dotted(node).removesuffix(".buffer")
        return STDIN if name == "sys.stdin" and self.fed else FILES.get(name, UNKNOWN)

    def _dotted(self, node: ast.expr | None) -> str:
        if isinstance(node, ast.Attribute):
            return f"{self._dotted(node.value)}.{node.attr}"
        return self._imported.get(node.id, node.id) if isinstance(node, ast.Name) else ""

    def _item(self, holder: ast.expr, key: Any, names: _Names, optional: bool = False) -> Any:
        value, name, place = self.value(holder, names), self._dotted(holder), self.place_of(holder)
        if name == "sys.argv" and key == 1 and not self.code.arguments:
            self.trace.arguments.append(Mention("sys.argv[1]", place))
        if not isinstance(key, str) or UNKNOWN in key:
            return UNKNOWN
        if name == "os.environ":
            self.trace.variables.append(Mention(key, place, optional))
        if isinstance(value, Event) and key not in self._added:
            self.trace.reads.append(Read((*value.path, key), place))
            return Event((*value.path, key))
        return value.get(key, UNKNOWN) if isinstance(value, dict) else UNKNOWN

    def _call(self, node: ast.Call, names: _Names, is_exit_code: bool) -> Any:
        name = self._dotted(node.func)
        values = [self.value(argument, names, name in EXITS) for argument in node.args]
        keywords = {keyword.arg or UNKNOWN: self.value(keyword.value, names) for keyword in node.keywords}
        call = Call(name, None, values, keywords, self.place_of(node))
        holder = node.func.value if isinstance(node.func, ast.Attribute) else None
        if self.trace.over:
            return UNKNOWN
        if holder and call.method == "get":
            return self._item(holder, call.first, names, optional=True)
        receiver = self.value(holder, names) if holder else None
        own = f".{call.method}" if holder and name.partition(".")[0] not in self._imported else name
        if own in self._functions:
            return self._invoke(call._replace(name=own), self.written(node), is_exit_code)
        return self.library.result_of(call._replace(receiver=receiver))

    def _invoke(self, call: Call, written: str, is_exit_code: bool) -> Any:
        if call.name in self._active or not self.trace.may_call():
            return UNKNOWN
        function = self._functions[call.name]
        parameters = [each.arg for each in function.args.args if each.arg not in ("self", "cls")]
        names = dict(zip(parameters, chain(call.values, repeat(UNKNOWN)), strict=False)) | call.keywords
        outer = self._results, self._exits_on_return
        self._results, self._exits_on_return = [], is_exit_code
        self._active.append(call.name)
        with self.trace.call(written):
            self.block(function.body, names)
        self._active.pop()
        result = either(self._results) if self._results else None
        self._results, self._exits_on_return = outer
        return result


def _without_remarks(module: ast.Module, lines: list[str]) -> str:
    statements = [inner for node in module.body for inner in (node, *getattr(node, "body", ())[:1])]
    strings = [
        node for node in statements if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    ]
    remarks = {number for node in strings for number in range(node.lineno - 1, node.end_lineno or 0)}
    return "\n".join(line for n, line in enumerate(lines) if n not in remarks and line.lstrip()[:1] != "#")
