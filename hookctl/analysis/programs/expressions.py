"""The values of expressions, and assignments."""

import ast
import re
from typing import Any

from hookctl.analysis.flow import StandardStreams
from hookctl.analysis.origins import DECODED, DISGUISED, EVENT
from hookctl.analysis.programs.conversions import sliced
from hookctl.analysis.programs.library import Library
from hookctl.analysis.programs.values import (
    ANYTHING,
    MAX_ITEMS,
    MAX_TEXT,
    Module,
    Names,
    Value,
    chosen_at,
    constant,
    derived,
    either,
    formatted,
    joined,
    listed,
    mapped,
    origins_of,
    part_of_each,
    path_from,
)
from hookctl.analysis.programs.variables import Bindings
from hookctl.analysis.source import SourceCode
from hookctl.analysis.trace import FieldRead, Mention
from hookctl.analysis.tracer import Tracer
from hookctl.claude.invocation import Code
from hookctl.files.document import Position
from hookctl.runtime.shell import UNKNOWN, is_known

_PACKED_LENGTH = 500  # One word this long is encoded data, whatever turns it back.


class OutOfSteps(Exception):
    pass


class Expressions(ast.NodeVisitor):
    def __init__(self, tracer: Tracer, code: Code, main: SourceCode, streams: StandardStreams) -> None:
        self.tracer = tracer
        self.trace = tracer.trace
        self.flow = tracer.flow
        self.code = code
        self.language = code.language
        self.main = main
        self.module = Module(main, {})
        self.names = Bindings(tracer.flow)
        self.library = Library(tracer, code, streams)
        self.shared_names: set[str] = set()  # Those that Python code declares global or nonlocal.
        self._added_fields: set[str] = set()  # Those that the script itself puts into the event.
        self._line = 1

    @property
    def position(self) -> Position | None:
        """Of the statement that is being read."""
        return self.module.source.at_line(self._line)

    def position_of(self, node: Any) -> Position | None:
        return self.module.source.at_line(
            getattr(node, "lineno", self._line), getattr(node, "col_offset", 0) + 1
        )

    def written(self, node: Any) -> str:
        if not hasattr(node, "end_lineno") or not hasattr(node, "lineno"):
            return ""
        lines = self.module.source.lines[node.lineno - 1 : min(node.end_lineno, node.lineno + 4)]
        if len(lines) == 1:
            return lines[0][node.col_offset : min(node.end_col_offset, node.col_offset + 1000)]
        return " ".join(line[:1000] for line in lines)

    def block(self, body: Any) -> None:
        if self.language != "python":  # A function may be called above its definition.
            body = sorted(body, key=lambda node: not isinstance(node, ast.FunctionDef))
        for node in body:
            if self.tracer.skips:
                break
            self._line = getattr(node, "lineno", self._line)
            self.value(node)

    def value(self, node: Any) -> Value:
        analysis = self.tracer.analysis
        analysis.steps_left -= 1
        if analysis.steps_left < 0:
            raise OutOfSteps
        return (node and self.visit(node)) or ANYTHING

    def member(self, owner: Value, name: str, node: Any = None) -> Value:
        if owner.members is not None and name in owner.members:
            return owner.members[name]
        if name == "default" and owner.members is not None:  # Of a module that has no such export.
            return owner
        return self.library.member(owner, name, self.position_of(node))

    def item(self, owner: Value, key: Value, node: Any = None) -> Value:
        """`owner[key]`"""
        index = key.literal()
        if owner.items is not None and isinstance(index, int):
            return self._indexed(owner, index, node)
        if owner.field is not None:
            return self._field(owner, index, node)
        if owner.members and not owner.name and not is_known(str(index)):
            found = either([*owner.members.values(), ANYTHING])
        else:
            found = self.member(owner, key.text, node)
        if key.origins:
            return found._replace(origins=origins_of([found, key]))
        return found

    def _indexed(self, owner: Value, index: int, node: Any) -> Value:
        items = owner.items or ()
        if -len(items) <= index < len(items):
            return items[index]
        if not owner.is_fixed:
            return derived([owner])
        if not self.code.arguments and index == len(items) and "argv" in (written := self.written(node)):
            self.trace.arguments.append(Mention(written, self.position_of(node)))
        # A script that looks for an argument which it is not given is still read to its end.
        return constant(None, is_fixed=bool(self.code.arguments))

    def _field(self, owner: Value, name: Any, node: Any) -> Value:
        if not isinstance(name, str) or not is_known(name) or name in self._added_fields or name == "length":
            return Value(origins=EVENT)
        path = (*(owner.field or ()), name)
        self.trace.reads.append(FieldRead(path, self.position_of(node)))
        return Value(origins=EVENT, field=path)

    def bind(self, target: Any, value: Value, declares: bool = True) -> None:
        """Without `declares`, a name that an outer scope has is changed there."""
        match target:
            case ast.Name(id=name):
                holder = self.names.scope.maps[0]
                if not declares or name in self.shared_names:
                    holder = self.names.holder_of(name)
                self.names.store(holder, name, value, self.position)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for index, item in enumerate(targets):
                    self.bind(item, self._unpacked(value, index), declares)
            case ast.Dict(keys=keys, values=targets):
                for key, item in zip(keys, targets, strict=True):
                    part = self.item(value, self.value(key), item) if key else derived([value])
                    self.bind(item, part, declares)
            case ast.NamedExpr(target=inner, value=default):  # In a pattern: `{ a = 1 }`.
                fallback = self.value(default)
                self.bind(inner, value if value.field else either([value, fallback]), declares)
            case ast.Attribute(value=container, attr=name):
                self.put(container, name, value)
            case ast.Subscript(value=container, slice=key):
                self.put(container, self.value(key).text, value)

    def _unpacked(self, value: Value, index: int) -> Value:
        """One part of a tuple, with the choices that the tuple has."""
        if len(value.choices) > 1:
            return part_of_each(value, lambda each: self._unpacked(each, index))
        if value.items is not None and index < len(value.items):
            return value.items[index]
        return derived([value])

    def put(self, container: Any, name: str, value: Value) -> None:
        """`container[name] = value`"""
        owner = self.value(container)
        if owner.field is not None:
            self._added_fields.add(name)
        elif owner.name == "process" and name == "exitCode":
            self._set_exit_code(value)
        elif owner.members is self.module.names and name == "exports":
            self.module.names.update({"default": value, **(value.members or {})})
        elif owner.members is not None:
            self.names.store(owner.members, name, value, self.position)
        self.add_to(container, owner, mapped({name: value}))

    def _set_exit_code(self, value: Value) -> None:
        """A branch that has set one and returned does not get here, and keeps its own."""
        process, now = self.library.process, self.flow.now(self.position)
        earlier = process["exitCode"].choices
        if kept := [chosen_at(code, way) for code, way in earlier if way and way.arms in now.ways_out]:
            value = either([*kept, chosen_at(value, now)])
        self.names.store(process, "exitCode", value, self.position)

    def add_to(self, target: Any, old: Value, addition: Value) -> None:
        """A container holds what is put into it."""
        if old.name or old.function or old.members is self.module.names:
            return
        items = None
        if old.items is not None:
            items = [*old.items, addition][:MAX_ITEMS]
        grown = joined([old, addition], " ")._replace(items=items, members=old.members, field=old.field)
        if isinstance(target, ast.Name | ast.Attribute | ast.Subscript):
            self.bind(target, grown._replace(is_guess=old.is_guess, spliced=()), declares=False)

    def generic_visit(self, node: ast.AST) -> Value:
        return derived([self.value(child) for child in ast.iter_child_nodes(node)])

    def visit_Constant(self, node: ast.Constant) -> Value:
        raw = node.value
        if isinstance(raw, bytes):
            raw = raw.decode("latin-1")
        if isinstance(raw, str):
            if len(raw) >= _PACKED_LENGTH and re.fullmatch(r"[\w+/=-]+", raw[:MAX_TEXT]):
                return Value(origins=DECODED)
            return Value(raw[:MAX_TEXT], ignores_case="i" in (node.kind or ""))
        if raw is None or (isinstance(raw, int | float) and abs(raw) < 1 << 64):
            return constant(raw)
        return ANYTHING

    def visit_Name(self, node: ast.Name) -> Value:
        if found := self.names.scope.get(node.id):
            return found
        if node.id in ("exports", "module", "this"):
            return Value(members=self.module.names)
        return self.library.named(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> Value:
        owner = self.value(node.value)
        if owner.field is not None and self.language != "python":
            return self._field(owner, node.attr, node)
        if len(owner.choices) > 1 and all(
            each.members and node.attr in each.members for each, _ in owner.choices
        ):
            return part_of_each(owner, lambda each: self.member(each, node.attr))
        found = self.member(owner, node.attr, node)
        if owner.is_guess and owner.members is not None:
            return found._replace(is_guess=True, is_fixed=False)
        return found

    def visit_Subscript(self, node: ast.Subscript) -> Value:
        owner = self.value(node.value)
        if not isinstance(node.slice, ast.Slice):
            return self.item(owner, self.value(node.slice), node)
        if isinstance(node.slice.step, ast.UnaryOp):
            return Value(owner.text[::-1], owner.origins | DISGUISED)
        start = self.value(node.slice.lower)
        return (not node.slice.upper and sliced(owner, start)) or derived([owner])

    def visit_BinOp(self, node: ast.BinOp) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        match node.op:
            case ast.Div():
                return path_from([left, right])
            case ast.Mod():
                return formatted(left, right.items or [right])
            case ast.Add() if left.items is not None:
                return listed([*left.items, *(right.items or [right])])
            case ast.Add():
                return joined([left, right])
        return derived([left, right])

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Value:
        return joined([self.value(part) for part in node.values])

    def visit_Dict(self, node: ast.Dict) -> Value:
        members: Names = {}
        for key, item in zip(node.keys, node.values, strict=True):
            value = self.value(item)
            if key:
                members[self.value(key).text] = value
            elif value.members is not None and not value.is_guess:
                members |= value.members
            else:
                members[UNKNOWN] = derived([value, members.get(UNKNOWN, ANYTHING)], value.text)
        return mapped(members)

    def values_of(self, nodes: list[Any]) -> list[Value]:
        """With each `*list` that is written out spread."""
        values: list[Value] = []
        for node in nodes:
            value = self.value(node)
            if isinstance(node, ast.Starred) and value.items is not None:
                values += value.items
            else:
                values.append(value)
        return values

    def visit_AugAssign(self, node: ast.AugAssign) -> Value:
        value = self.value(ast.BinOp(node.target, node.op, node.value))
        self.bind(node.target, value, declares=self.language == "python")
        return value

    def visit_Assign(self, node: ast.Assign) -> Value:
        value = self.value(node.value)
        for target in node.targets:
            self.bind(target, value, declares=self.language == "python")
        return value

    def _declaration(self, node: Any) -> Value:
        value = self.value(node.value)
        self.bind(node.target, value)
        return value

    def _inner(self, node: Any) -> Value:
        return self.value(node.value)

    def _sequence(self, node: Any) -> Value:
        return listed(self.values_of(node.elts))

    visit_AnnAssign = visit_NamedExpr = _declaration
    visit_FormattedValue = visit_Await = visit_Starred = visit_Expr = _inner
    visit_List = visit_Tuple = visit_Set = _sequence
