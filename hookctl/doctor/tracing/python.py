"""Traces Python code, as far as its constants and the event on stdin can be followed."""

import ast
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

from hookctl.claude.invocation import Code
from hookctl.doctor.tracing.tokens import object_in
from hookctl.doctor.tracing.trace import Mention, Place, Read, Stream, Streams, Trace
from hookctl.files.document import Position
from hookctl.runtime.shell import UNKNOWN, Arg, Command

_EXITS = ("sys.exit", "exit", "quit", "os._exit", "SystemExit")
_STARTERS = ("run", "call", "check_call", "check_output", "Popen", "system")
_LOGGERS = ("error", "warning", "critical", "exception", "print_exc")
# Newer syntax fails in other ways, so these are errors for every Python 3.
_CERTAIN = ("was never closed", "expected ':'", "Missing parentheses", "indent")
_STDIN, _STDOUT, _STDERR = object(), object(), object()  # The first also stands for the text read from it.
_FILES = {"sys.stdout": _STDOUT, "sys.stderr": _STDERR}


class _Event(NamedTuple):
    """The event, or a part of it."""

    path: tuple[str, ...]


class _Dumped(NamedTuple):
    value: Any


def trace_python(
    trace: Trace, code: Code, place: Place, streams: Streams, fed: bool, local: set[str]
) -> None:
    """`local` names the modules beside the script."""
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
    trace.texts.append("\n".join(line for line in tracer.lines if not line.lstrip().startswith("#")))
    trace.reads_stdin |= any(word in tracer.text for word in ("stdin", "fileinput", "open(0"))
    tracer.local = local
    tracer.block(module.body, tracer.globals)


class _Tracer:
    def __init__(self, trace: Trace, code: Code, place: Place, streams: Streams, fed: bool) -> None:
        self.trace, self.code, self.place, self.streams, self.fed = trace, code, place, streams, fed
        self.text = (code.text or "").removeprefix("\ufeff")
        self.lines = self.text.split("\n")
        self.local: set[str] = set()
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

    def block(self, body: Sequence[ast.stmt], names: dict[str, Any]) -> None:
        for statement in body:
            if not self.trace.over:
                self._statement(statement, names)

    def _branch(self, condition: str, body: Sequence[ast.stmt], names: dict[str, Any]) -> None:
        """Afterwards, a name that the branch changed could have either value."""
        if not body or self.trace.over:
            return
        inside = dict(names)
        with self.trace.branch(condition):
            self.block(body, inside)
            goes_on = not self.trace.over
        for name, value in inside.items() if goes_on else ():
            names[name] = _either([names.get(name, value), value])

    def _statement(self, node: ast.stmt, names: dict[str, Any]) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._functions[node.name] = node
            case ast.ClassDef():
                self.trace.incomplete |= any(isinstance(item, ast.FunctionDef) for item in node.body)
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

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        module = (node.module or ".") if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            full = f"{module}.{alias.name}" if module else alias.name
            self._imported[alias.asname or alias.name] = full
            top = full.partition(".")[0]
            foreign = top not in sys.stdlib_module_names and "sys.path" in self.text
            self.trace.incomplete |= top in self.local or not top or foreign

    def _assign(self, target: ast.expr, value: Any, names: dict[str, Any]) -> None:
        if isinstance(target, ast.Name):
            names[target.id] = value
        elif isinstance(target, ast.Subscript):
            holder, key = self.value(target.value, names), self.value(target.slice, names)
            if isinstance(holder, dict):
                holder[key if isinstance(key, str) else UNKNOWN] = value
            elif isinstance(holder, _Event):
                self._added.add(_text(key))
        else:
            names.update(
                (node.id, UNKNOWN) for node in getattr(target, "elts", ()) if isinstance(node, ast.Name)
            )

    def _try(self, node: ast.Try, names: dict[str, Any]) -> None:
        self.block([*node.body, *node.orelse], names)
        over, self.trace.over = self.trace.over, False
        for handler in node.handlers:
            self._branch("except", handler.body, names)
        self.block(node.finalbody, names)
        self.trace.over |= over

    def _return(self, node: ast.Return, names: dict[str, Any]) -> None:
        value = self.value(node.value, names, self._exits_on_return) if node.value else None
        if self.trace.over:
            return
        if self._exits_on_return:
            self._exit(value, node)
        else:
            self._results.append(value)
            self.trace.give_back()

    def _children(self, node: ast.AST, names: dict[str, Any]) -> list[Any]:
        return [
            self.value(child, names) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)
        ]

    def value(self, node: ast.expr, names: dict[str, Any], is_exit_code: bool = False) -> Any:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                imported = _FILES.get(self._dotted(node), UNKNOWN)
                return names.get(node.id, self.globals.get(node.id, imported))
            case ast.Call():
                return self._call(node, names, is_exit_code)
            case ast.Subscript():
                return self._item(node.value, self.value(node.slice, names), names)
            case ast.Dict():
                keys = [self.value(key, names) if key else UNKNOWN for key in node.keys]
                values = [self.value(value, names) for value in node.values]
                return {
                    key if isinstance(key, str) else UNKNOWN: v for key, v in zip(keys, values, strict=True)
                }
            case ast.JoinedStr() | ast.BinOp(op=ast.Add() | ast.Mod()):
                parts = self._children(node, names)
                return (
                    parts[0] if parts and isinstance(parts[0], _Dumped) else "".join(map(_text, parts))[:2000]
                )
            case ast.List():
                return self._children(node, names)
            case ast.BoolOp(op=ast.Or()):
                return next((v for v in self._children(node, names) if _is_input(v)), UNKNOWN)
            case ast.IfExp():
                choices = self._children(node, names)[1:]
                for code in choices if is_exit_code else ():
                    with self.trace.branch(self.written(node.test)):
                        self._exit(code, node)
                return _either(choices)
        self._children(node, names)
        name = self._dotted(node).removesuffix(".buffer")
        return _STDIN if name == "sys.stdin" and self.fed else _FILES.get(name, UNKNOWN)

    def _dotted(self, node: ast.expr | None) -> str:
        if isinstance(node, ast.Attribute):
            return f"{self._dotted(node.value)}.{node.attr}"
        return self._imported.get(node.id, node.id) if isinstance(node, ast.Name) else ""

    def _item(self, holder: ast.expr, key: Any, names: dict[str, Any], optional: bool = False) -> Any:
        value, name, place = self.value(holder, names), self._dotted(holder), self.place_of(holder)
        if name == "sys.argv" and key == 1 and not self.code.arguments:
            self.trace.arguments.append(Mention("sys.argv[1]", place))
        if not isinstance(key, str) or UNKNOWN in key:
            return UNKNOWN
        if name == "os.environ":
            self.trace.variables.append(Mention(key, place, optional))
        if isinstance(value, _Event) and key not in self._added:
            self.trace.reads.append(Read((*value.path, key), place))
            return _Event((*value.path, key))
        return value.get(key, UNKNOWN) if isinstance(value, dict) else UNKNOWN

    def _call(self, node: ast.Call, names: dict[str, Any], is_exit_code: bool) -> Any:
        name = self._dotted(node.func)
        method = name.rpartition(".")[2]
        values = [self.value(argument, names, name in _EXITS) for argument in node.args]
        keywords = {keyword.arg or "": self.value(keyword.value, names) for keyword in node.keywords}
        first = values[0] if values else None
        if self.trace.over:
            return UNKNOWN
        if name in self._functions:
            return self._invoke(node, name, values, keywords, is_exit_code)
        if isinstance(node.func, ast.Attribute) and method == "get":
            return self._item(node.func.value, first, names, optional=True)
        receiver = self.value(node.func.value, names) if isinstance(node.func, ast.Attribute) else None
        if name in ("json.load", "json.loads"):
            return _Event(()) if first is _STDIN else UNKNOWN
        if name == "json.dumps":
            return _Dumped(first)
        if isinstance(receiver, dict) and method in ("update", "setdefault"):
            receiver[UNKNOWN] = UNKNOWN
        if name == "dict" and not values:
            return {key or UNKNOWN: value for key, value in keywords.items()}
        if method == "write":
            self._say(receiver, first, self.place_of(node))
        self._effect(node, name, values, keywords)
        return _STDIN if receiver is _STDIN and method in ("read", "strip", "decode") else UNKNOWN

    def _effect(self, node: ast.Call, name: str, values: list[Any], keywords: dict[str, Any]) -> None:
        place, first = self.place_of(node), values[0] if values else None
        module, _, method = name.rpartition(".")
        if name in _EXITS:
            self._exit(first, node)
        elif name == "print":
            text = first if len(values) == 1 else " ".join(map(_text, values))
            self._say(keywords.get("file", _STDOUT), text, place)
        elif name == "json.dump" and len(values) > 1:
            self._say(values[1], _Dumped(first), place)
        elif name == "input" and values:
            self.trace.terminals.append(Mention("input()", place))
        elif method in ("open", "Path") and first == "/dev/tty":
            self.trace.terminals.append(Mention("/dev/tty", place))
        elif name == "os.getenv" and isinstance(first, str):
            self.trace.variables.append(Mention(first, place, True))
        elif module in ("subprocess", "os") and method in _STARTERS:
            words = (
                first.split() if isinstance(first, str) else first if isinstance(first, list) else [UNKNOWN]
            )
            with self.trace.branch("subprocess"):
                self.trace.start(Command([Arg(_text(word)) for word in words], UNKNOWN), None, place)
            if not keywords.keys() & {"capture_output", "stderr"}:
                self.trace.say_anything(self.streams, place)
        elif method in _LOGGERS or (module and method == "print") or name == "os.write":
            self.trace.say(self.streams.err, _text(first), place)

    def _say(self, file: Any, value: Any, place: Place) -> None:
        stream: Stream = self.streams.out if file is _STDOUT else self.streams.err if file is _STDERR else ""
        text = _text(value)
        answer = value.value if isinstance(value, _Dumped) else object_in(text)
        self.trace.say(stream, text, place, dict(answer) if isinstance(answer, dict) else None)

    def _exit(self, value: Any, node: ast.AST) -> None:
        if isinstance(value, str) and value != UNKNOWN:  # Python prints it, and exits with 1.
            self._say(_STDERR, value, self.place_of(node))
            value = 1
        self.trace.end(0 if value is None else value, self.place_of(node))

    def _invoke(
        self, node: ast.Call, name: str, values: list[Any], keywords: dict[str, Any], exits: bool
    ) -> Any:
        if name in self._active or not self.trace.may_call():
            return UNKNOWN
        function = self._functions[name]
        parameters = [parameter.arg for parameter in function.args.args]
        names = {
            **dict.fromkeys(parameters, UNKNOWN),
            **dict(zip(parameters, values, strict=False)),
            **keywords,
        }
        outer = self._results, self._exits_on_return
        self._results, self._exits_on_return = [], exits
        self._active.append(name)
        with self.trace.call(self.written(node)):
            self.block(function.body, names)
        self._active.pop()
        result = _either(self._results) if self._results else None
        self._results, self._exits_on_return = outer
        return result


def _is_input(value: Any) -> bool:
    return value is _STDIN or isinstance(value, _Event)


def _either(values: list[Any]) -> Any:
    """One value for several that are possible. The event wins over an empty stand-in for it."""
    real = (
        [value for value in values if value not in (None, {}, "")] if any(map(_is_input, values)) else values
    )
    return real[0] if all(value is real[0] for value in real) else UNKNOWN


def _text(value: Any) -> str:
    return value if isinstance(value, str) else UNKNOWN
