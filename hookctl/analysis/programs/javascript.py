"""Turns JavaScript and TypeScript into Python's syntax tree, by way of tree-sitter.

A declaration becomes an `AnnAssign`, and an `Assign` may change an outer variable. An expression may
stand where Python has only statements, and a function where it has only expressions. Types are dropped,
and anything else without a counterpart becomes a `Set` of its parts.
"""

import ast
import re
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, cast

from hookctl.analysis.programs.grammars import parse_with

if TYPE_CHECKING:
    from tree_sitter import Node

IMPORT = "<import>"  # The function that an `import` calls, since `require` may mean something else.
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_COMPARISONS = {"==": ast.Eq, "===": ast.Eq, "!=": ast.NotEq, "!==": ast.NotEq}
_LOGIC = {"||": ast.Or, "??": ast.Or, "&&": ast.And}
_DROPPED = {
    *("comment", "hash_bang_line", "type_annotation", "type_arguments", "type_parameters"),
    *("interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature"),
}


def parse_javascript(text: str) -> tuple[list[ast.stmt], bool]:
    """The statements, and whether the text is free of errors. Raises RecursionError if it is too deep."""
    root = parse_with("typescript", text)
    if root.has_error and not (with_jsx := parse_with("tsx", text)).has_error:
        root = with_jsx
    return _statements(root), not root.has_error


def _lower(node: "Node | None") -> Any:
    if node is None:
        return None
    lowered = _LOWERINGS.get(node.type, _parts)(node)
    row, lowered.col_offset = node.start_point
    end_row, lowered.end_col_offset = node.end_point
    lowered.lineno, lowered.end_lineno = row + 1, end_row + 1
    return lowered


def _children(node: "Node | None") -> list["Node"]:
    if node is None:
        return []
    return [child for child in node.named_children if child.type not in _DROPPED]


def _field(node: "Node", name: str) -> Any:
    return _lower(node.child_by_field_name(name))


def _text(node: "Node | None") -> str:
    return ((node and node.text) or b"").decode(errors="replace")


def _statements(node: "Node | None") -> list[Any]:
    if node and node.type not in ("program", "statement_block", "ERROR"):
        return [_lower(node)]
    return [_lower(child) for child in _children(node)]


def _body(node: "Node", name: str = "body") -> list[Any]:
    return _statements(node.child_by_field_name(name))


def _parts(node: "Node") -> Any:
    return ast.Set([_lower(child) for child in _children(node)])


def _first(node: "Node") -> Any:
    """The value inside `(x)`, `await x`, `x as T` and the like."""
    children = _children(node)
    if not children:
        return ast.Constant(None)
    return _lower(children[0])


def _last(node: "Node") -> Any:
    """`a, b`, and `<T>b`."""
    return ast.Subscript(ast.List([_lower(child) for child in _children(node)]), ast.Constant(-1))


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        if match[4]:
            return _ESCAPED.get(match[4], match[4])
        return chr(int(match[1] or match[2] or match[3], 16))

    return _ESCAPE.sub(character, text)


def _regex(node: "Node") -> Any:
    """A constant's kind holds the flags."""
    return ast.Constant(*(_text(node.child_by_field_name(name)) for name in ("pattern", "flags")))


def _number(node: "Node") -> Any:
    text = _text(node)
    if text.isdecimal() and len(text) < 16:
        return ast.Constant(int(text))
    return ast.Constant(text)


def _template(node: "Node", unescape: Callable[[str], str] = _unescaped) -> Any:
    parts = []
    for child in node.named_children:
        if child.type == "template_substitution":
            parts.append(_first(child))
        else:
            parts.append(ast.Constant(unescape(_text(child))))
    return ast.JoinedStr(parts)


def _key(node: "Node | None") -> Any:
    if node and node.type.endswith(("identifier", "identifier_pattern")):
        return ast.Constant(_text(node))
    return _lower(node)


def _array(node: "Node") -> ast.List:
    """A hole, as in `[, , command]`, keeps its place."""
    holes = [now for before, now in pairwise(node.children) if before.type in ("[", ",") and now.type == ","]
    items = sorted([*_children(node), *holes], key=lambda item: item.start_byte)
    return ast.List([_lower(item) if item.is_named else ast.Name("undefined") for item in items])


def _object(node: "Node") -> Any:
    """Also a pattern that takes one apart. A spread has no key."""
    keys, values = [], []
    for child in _children(node):
        if child.type in ("pair", "pair_pattern"):
            key, value = _key(child.child_by_field_name("key")), _field(child, "value")
        elif child.type == "object_assignment_pattern":
            key, value = _key(child.child_by_field_name("left")), _with_default(child)
        elif child.type == "method_definition":
            key, value = _key(child.child_by_field_name("name")), _lower(child)
        elif child.type.startswith("shorthand"):
            key, value = _key(child), _lower(child)
        else:
            key, value = None, _first(child)
        keys.append(key)
        values.append(value)
    return ast.Dict(keys, values)


def _with_default(node: "Node") -> Any:
    return ast.NamedExpr(_field(node, "left"), _field(node, "right"))


def _enum(node: "Node") -> Any:
    members = [
        child for child in _children(node.child_by_field_name("body")) if child.type == "enum_assignment"
    ]
    keys = [_key(member.child_by_field_name("name")) for member in members]
    return _declare(_field(node, "name"), ast.Dict(keys, [_field(member, "value") for member in members]))


def _call(node: "Node") -> Any:
    given = node.child_by_field_name("arguments")
    arguments = _children(given)
    if given and given.type == "template_string":
        if _text(node.child_by_field_name("function")) == "String.raw":
            return _template(given, str)
        arguments = [given]
    callee = _field(node, "function") or _field(node, "constructor")
    return ast.Call(callee, [_lower(argument) for argument in arguments], [])


def _binary(node: "Node") -> Any:
    """A long sum leans to the left, and is walked without recursion."""
    operator = _text(node.child_by_field_name("operator"))
    operands = [_field(node, "right")]
    left = node.child_by_field_name("left")
    while left and left.type == node.type and _text(left.child_by_field_name("operator")) == operator:
        operands.append(_field(left, "right"))
        left = left.child_by_field_name("left")
    first, rest = _lower(left), operands[::-1]
    if operator == "+":
        return ast.JoinedStr([first, *rest])
    if operator in _LOGIC:
        return ast.BoolOp(_LOGIC[operator](), [first, *rest])
    return ast.Compare(first, [_COMPARISONS.get(operator, ast.Lt)()], rest)


def _unary(node: "Node") -> Any:
    operators: dict[str, Any] = {"!": ast.Not, "-": ast.USub}
    operator = operators.get(_text(node.child_by_field_name("operator")), ast.Invert)
    return ast.UnaryOp(operator(), _field(node, "argument"))


def _change(node: "Node") -> Any:
    """`a += b`, `a ||= b` and `a++`."""
    target = _field(node, "left") or _field(node, "argument")
    operator, value = _text(node.child_by_field_name("operator")), _field(node, "right")
    if operator[:-1] in _LOGIC:
        return ast.Assign([target], ast.BoolOp(ast.Or(), [target, value]))
    if operator == "+=":
        return ast.AugAssign(target, ast.Add(), value)
    return ast.AugAssign(target, ast.Sub(), value)


def _declare(target: Any, value: Any) -> Any:
    return ast.AnnAssign(target, ast.Constant(None), value, 1)


def _function(node: "Node") -> Any:
    """A parameter that is a pattern is taken apart at the top of the body, and a `private` one is stored."""
    names, defaults, body, rest = [], [], [], None
    parameters = _children(node.child_by_field_name("parameters"))
    for index, parameter in enumerate(parameters or filter(None, [node.child_by_field_name("parameter")])):
        pattern = parameter.child_by_field_name("pattern") or parameter
        if pattern.type == "rest_pattern":
            rest = ast.arg(_text(pattern).lstrip(". "))
            continue
        name = _text(pattern)
        if pattern.type != "identifier":
            name = f"<{index}>"
            body.append(_declare(_lower(pattern), ast.Name(name)))
        if any(child.type in ("accessibility_modifier", "readonly") for child in parameter.children):
            body.append(ast.Assign([ast.Attribute(ast.Name("this"), name)], ast.Name(name)))
        names.append(ast.arg(name))
        defaults.append(_field(parameter, "value"))
    inside = node.child_by_field_name("body")
    if inside and inside.type != "statement_block":
        body.append(ast.copy_location(ast.Return(value := _lower(inside)), value))
    else:
        body += _statements(inside)
    arguments = ast.arguments([], names, rest, [], [], None, defaults)
    if node.type.endswith("_declaration") or (node.parent and node.parent.type == "class_body"):
        definition: Any = ast.FunctionDef
        decorators = [ast.Name("property") for child in node.children if child.type == "get"]
        return definition(_text(node.child_by_field_name("name")), arguments, body, decorators, None)
    return ast.Lambda(arguments, cast(Any, body))


def _class(node: "Node") -> Any:
    clauses = [
        clause for child in node.children if child.type == "class_heritage" for clause in child.children
    ]
    bases = [_field(clause, "value") for clause in clauses if clause.type == "extends_clause"]
    members = [*node.children_by_field_name("decorator"), *_children(node.child_by_field_name("body"))]
    body = [_lower(member) for member in members]
    definition: Any = ast.ClassDef
    return definition(_text(node.child_by_field_name("name")), bases, [], body, [])


def _if(node: "Node") -> Any:
    otherwise = _children(node.child_by_field_name("alternative"))
    return ast.If(
        _field(node, "condition"), _body(node, "consequence"), _statements(next(iter(otherwise), None))
    )


def _switch(node: "Node") -> Any:
    """Labels that share a body become one case."""
    cases = []
    labels: list[ast.pattern] = []
    for case in _children(node.child_by_field_name("body")):
        value = _field(case, "value")
        labels.append(ast.MatchValue(value) if value else ast.MatchAs())
        if body := [_lower(statement) for statement in case.children_by_field_name("body")]:
            cases.append(ast.match_case(ast.MatchOr(labels), None, body))
            labels = []
    return ast.Match(_field(node, "value"), cases)


def _loop(node: "Node") -> Any:
    """`for (;;)`, `while` and `do`."""
    test = _field(node, "condition") or ast.Constant(True)
    loop: Any = ast.While(test, [*_body(node), *filter(None, [_field(node, "increment")])], [])
    return ast.Set([*filter(None, [_field(node, "initializer")]), loop])


def _try(node: "Node") -> Any:
    handlers, final = [], []
    if handler := node.child_by_field_name("handler"):
        handlers = [ast.ExceptHandler(None, _text(handler.child_by_field_name("parameter")), _body(handler))]
    if finalizer := node.child_by_field_name("finalizer"):
        final = _body(finalizer)
    return ast.Try(_body(node), handlers, [], final)


def _module(node: "Node", source: "Node | None") -> Any:
    call = ast.Call(ast.Name(IMPORT), [_lower(source)], [])
    call.lineno = call.end_lineno = node.start_point[0] + 1
    call.col_offset = call.end_col_offset = 0
    return call


def _import(node: "Node") -> Any:
    if any(child.type == "type" for child in node.children):
        return ast.Set([])
    clause = next((child for child in node.children if child.type.endswith("_clause")), None)
    source = node.child_by_field_name("source") or (clause and clause.child_by_field_name("source"))
    module: Any = ast.Name("<module>")
    bindings: list[Any] = [_declare(module, _module(node, source))]
    for child in _children(clause):
        if child.type == "identifier":
            bindings.append(_declare(_lower(child), ast.Attribute(module, "default")))
        elif child.type == "namespace_import":
            bindings.append(_declare(_first(child), module))
        for name, alias in _specifiers(child):
            bindings.append(_declare(ast.Name(alias), ast.Attribute(module, name)))
    return ast.Set(bindings)


def _export(node: "Node") -> Any:
    """Every name at the top of a module counts as exported, so only new names matter."""
    if exported := _field(node, "declaration") or _field(node, "value"):
        if any(child.type == "default" for child in node.children):
            return _declare(ast.Name("default"), exported)
        return exported
    exports: Any = ast.Name("exports")
    module: Any = exports
    if source := node.child_by_field_name("source"):
        module = _module(node, source)
    names = [pair for child in _children(node) for pair in _specifiers(child)]
    if not names:
        return ast.Assign([ast.Attribute(ast.Name("module"), "exports")], module)
    return ast.Set([_declare(ast.Name(alias), ast.Attribute(module, name)) for name, alias in names])


def _specifiers(node: "Node") -> list[tuple[str, str]]:
    """Of `{a, b as c}`: each name, and what it is called here."""
    found = []
    for child in node.named_children:
        if child.type.endswith("_specifier"):
            name = _text(child.child_by_field_name("name"))
            found.append((name, _text(child.child_by_field_name("alias")) or name))
    return found


_NAMES = "identifier this super shorthand_property_identifier shorthand_property_identifier_pattern"
_WRAPPERS = """
    expression_statement parenthesized_expression await_expression as_expression satisfies_expression
    non_null_expression computed_property_name instantiation_expression rest_pattern
"""
_FUNCTIONS = """
    function_declaration generator_function_declaration function_expression generator_function
    arrow_function method_definition
"""
_LOWERINGS: dict[str, Callable[["Node"], Any]] = {
    **dict.fromkeys(_NAMES.split(), lambda node: ast.Name(_text(node))),
    **dict.fromkeys(_WRAPPERS.split(), _first),
    **dict.fromkeys(_FUNCTIONS.split(), _function),
    **dict.fromkeys(_CONSTANTS, lambda node: ast.Constant(_CONSTANTS[node.type])),
    **dict.fromkeys(("sequence_expression", "type_assertion"), _last),
    **dict.fromkeys(("object", "object_pattern"), _object),
    **dict.fromkeys(("array", "array_pattern"), _array),
    **dict.fromkeys(("call_expression", "new_expression"), _call),
    **dict.fromkeys(("augmented_assignment_expression", "update_expression"), _change),
    **dict.fromkeys(("class", "class_declaration", "abstract_class_declaration"), _class),
    **dict.fromkeys(("for_statement", "while_statement", "do_statement"), _loop),
    "statement_block": lambda node: ast.Module(_statements(node), []),
    "import": lambda node: ast.Name(IMPORT),
    "meta_property": lambda node: ast.Name(_text(node)),
    "string": lambda node: ast.Constant(_unescaped(_text(node)[1:-1])),
    "template_string": _template,
    "number": _number,
    "assignment_pattern": _with_default,
    "enum_declaration": _enum,
    "regex": _regex,
    "spread_element": lambda node: ast.Starred(_first(node)),
    "member_expression": lambda node: ast.Attribute(
        _field(node, "object"), _text(node.child_by_field_name("property"))
    ),
    "subscript_expression": lambda node: ast.Subscript(_field(node, "object"), _field(node, "index")),
    "binary_expression": _binary,
    "unary_expression": _unary,
    "ternary_expression": lambda node: ast.IfExp(
        _field(node, "condition"), _field(node, "consequence"), _field(node, "alternative")
    ),
    "assignment_expression": lambda node: ast.Assign([_field(node, "left")], _field(node, "right")),
    "variable_declarator": lambda node: _declare(
        _field(node, "name"), _field(node, "value") or ast.Constant(None)
    ),
    "public_field_definition": lambda node: _declare(
        ast.Name(_text(node.child_by_field_name("name"))), _field(node, "value")
    ),
    "if_statement": _if,
    "switch_statement": _switch,
    "for_in_statement": lambda node: ast.For(_field(node, "left"), _field(node, "right"), _body(node), []),
    "try_statement": _try,
    "return_statement": lambda node: ast.Return(_first(node)),
    "yield_expression": lambda node: ast.Yield(_first(node)),
    "continue_statement": lambda node: ast.Continue(),
    "throw_statement": lambda node: ast.Raise(_first(node), None),
    "import_statement": _import,
    "export_statement": _export,
}
