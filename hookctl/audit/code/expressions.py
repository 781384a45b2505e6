"""The values of expressions, and the names that hold them."""

import ast
import re
from collections import ChainMap
from typing import Any

from hookctl.audit.code.effects import DECODED
from hookctl.audit.code.values import (
    ANYTHING,
    MAX_TEXT,
    Module,
    Value,
    derived,
    either,
    formatted,
    joined,
    listed,
    mapped,
    marks_of,
    path_from,
)
from hookctl.audit.survey import Survey

# An object's attributes are kept with its module's names, which is near enough for a script.
SELF = ("self", "this", "cls", "exports", "module", "globalThis", "window", "global")
_PACKED_LENGTH = 500  # One word this long is encoded data, whatever turns it back.


class OutOfSteps(Exception):
    pass


class Expressions(ast.NodeVisitor):
    def __init__(self, survey: Survey, language: str, module: Module) -> None:
        self.survey = survey
        self.language = language
        self.module = module
        self.scope = ChainMap(module.names)

    def library_member(self, owner: Value | None, name: str) -> Value:
        """What the program itself does not define. With no owner, a global name."""
        raise NotImplementedError

    def value(self, node: Any) -> Value:
        self.survey.steps_left -= 1
        if self.survey.steps_left < 0:
            raise OutOfSteps
        return (self.visit(node) if node else None) or ANYTHING

    def member(self, owner: Value, name: str) -> Value:
        if owner.members is not None and name in owner.members:
            return owner.members[name]
        return self.library_member(owner, name)

    def bind(self, target: Any, value: Value) -> None:
        match target:
            case ast.Name(id=name):
                self._set(name, value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                items = value.items or ()
                for index, item in enumerate(targets):
                    self.bind(item, items[index] if index < len(items) else derived([value]))
            case ast.Dict(keys=keys, values=targets):
                for key, item in zip(keys, targets, strict=True):
                    self.bind(item, self.member(value, str(getattr(key, "value", getattr(item, "id", "")))))
            case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner in SELF:
                self.module.names.update((value.members or {}) if name == "exports" else {name: value})
            case ast.Attribute(value=container, attr=name):
                self.add_to(container, mapped({name: value}))
            case ast.Subscript(value=container, slice=index_node):
                self.add_to(container, mapped({self.value(index_node).text: value}))

    def add_to(self, target: Any, addition: Value) -> None:
        """A container holds what is put into it."""
        old = self.value(target)
        if isinstance(target, ast.Name | ast.Attribute | ast.Subscript) and not old.name and not old.function:
            items = None if old.items is None else [*old.items, addition][:200]
            self.bind(target, joined([old, addition], " ")._replace(items=items, members=old.members))

    def _set(self, name: str, value: Value) -> None:
        for outer in self.scope.maps[1:] if value.marks else ():  # As a callback fills its caller's variable.
            if name in outer and self.language != "python":
                outer[name] = either([outer[name], value])
        self.scope[name] = value

    def generic_visit(self, node: ast.AST) -> Value:
        return derived([self.value(child) for child in ast.iter_child_nodes(node)])

    def visit_Constant(self, node: ast.Constant) -> Value:
        raw = node.value
        if isinstance(raw, int) and raw.bit_length() > 64:
            return ANYTHING
        text = raw.decode("latin-1") if isinstance(raw, bytes) else "" if raw is None else str(raw)
        is_packed = len(text) >= _PACKED_LENGTH and re.fullmatch(r"[\w+/=-]+", text[:MAX_TEXT])
        return Value(marks=DECODED) if is_packed else Value(text[:MAX_TEXT])

    def visit_Name(self, node: ast.Name) -> Value:
        if node.id in SELF:
            return Value(members=self.module.names)
        return self.scope.get(node.id) or self.library_member(None, node.id)

    def visit_Attribute(self, node: ast.Attribute) -> Value:
        return self.member(self.value(node.value), node.attr)

    def visit_Subscript(self, node: ast.Subscript) -> Value:
        owner, key = self.value(node.value), self.value(node.slice)
        if not isinstance(node.slice, ast.Slice):
            found = self.member(owner, key.text)
            return found._replace(marks=marks_of([found, key]))
        is_reversed = isinstance(node.slice.step, ast.UnaryOp)
        return Value(owner.text[::-1], owner.marks | DECODED) if is_reversed else derived([owner])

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

    def visit_BoolOp(self, node: ast.BoolOp) -> Value:
        return either([self.value(part) for part in node.values])

    def visit_Dict(self, node: ast.Dict) -> Value:
        members = {}
        for index, (key, item) in enumerate(zip(node.keys, node.values, strict=True)):
            members[self.value(key).text if key else getattr(item, "id", str(index))] = self.value(item)
        return mapped(members)

    def visit_withitem(self, node: ast.withitem) -> None:
        self.bind(node.optional_vars, self.value(node.context_expr))

    def _inner(self, node: Any) -> Value:
        return self.value(node.value)

    def _sequence(self, node: Any) -> Value:
        values = [self.value(item) for item in node.elts]
        is_bracketed = len(values) == 1 and self.language != "python" and type(node) is ast.Tuple
        return values[0] if is_bracketed else listed(values)

    def _assignment(self, node: Any) -> Value:
        adds = isinstance(node, ast.AugAssign)
        value = self.value(ast.BinOp(node.target, node.op, node.value) if adds else node.value)
        for target in getattr(node, "targets", None) or [node.target]:
            self.bind(target, value)
        return value

    def _comprehension(self, node: Any) -> Value:
        sources = [self.value(generator) for generator in node.generators]
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        return derived([*sources, *map(self.value, parts)])

    visit_FormattedValue = visit_Await = visit_Starred = visit_Expr = _inner
    visit_List = visit_Tuple = visit_Set = _sequence
    visit_Assign = visit_AugAssign = visit_AnnAssign = visit_NamedExpr = _assignment
    visit_ListComp = visit_SetComp = visit_GeneratorExp = visit_DictComp = _comprehension
