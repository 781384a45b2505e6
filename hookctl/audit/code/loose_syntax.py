"""Reads JavaScript, and roughly any language with calls and brackets, into Python's own syntax tree.

It never rejects a text. It keeps names, strings, calls, assignments, functions and `if`, which is all
that `program_reader` needs, and turns any other construct into a tuple of its parts.
"""

import ast
import re
from bisect import bisect_left
from typing import Any, NamedTuple

MAX_DEPTH = 60
_COMMENTS = {"slash": r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|\A#![^\n]*", "hash": r"#[^\n]*"}
_TOKENS = (
    r"""(?P<text>"{3}(?s:.*?)(?:"{3}|\Z)|"(?:[^"\\\n]|\\(?s:.))*+"?|'(?:[^'\\\n]|\\(?s:.))*+'?)"""
    r"|(?P<name>[\w$@]+)|(?P<sign>\.\.\.|\?\.|=>|->|::|[=!<>]==?|[+:|&?]{1,2}=|&&|\|\||\?\?|\S)"
)
_REGEX = re.compile(r"/(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,500}+/")
_TEMPLATE_TEXT = re.compile(r"(?:[^`\\$]|\\(?s:.)|\$(?!\{))*+")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_PREFIXES = (
    "await new const let var my async export default typeof void yield throw static else ... ! - & * ~"
)
_OPERATORS = "+ - * / % == === != !== < > <= >= && || ?? ? | & ^ in of as instanceof and or"
_ASSIGNERS = "= += := ||= ??="
_IS_PREFIX, _IS_OPERATOR, _IS_ASSIGNER = (
    frozenset(words.split()) for words in (_PREFIXES, _OPERATORS, _ASSIGNERS)
)
Node = Any  # An expression or a statement: here either may stand for the other.


class Token(NamedTuple):
    kind: str  # text, name, sign, or template for the backtick that opens one
    text: str
    line: int


_END = Token("end", "", 0)


def parse(text: str, like_perl: bool = False) -> list[Node]:
    """Raises RecursionError past MAX_DEPTH levels. `like_perl` means # comments, and backticks that run."""
    parser = _Parser(_tokens(text, like_perl), has_imports=not like_perl)
    body: list[Node] = []
    while parser.next is not _END:
        body += parser.block("")
    return body


def _tokens(text: str, like_perl: bool) -> list[Token]:
    """A template literal becomes its backtick, then a list of its texts and expressions."""
    search = re.compile(f"{_COMMENTS['hash' if like_perl else 'slash']}|{_TOKENS}").search
    newlines = [match.start() for match in re.finditer("\n", text)]
    tokens: list[Token] = []
    braces: list[bool] = []  # For each open brace, whether it is a template's `${`.
    position = 0
    while match := search(text, position):
        kind, word, position = match.lastgroup, match[0], match.end()
        line = bisect_left(newlines, match.start()) + 1
        if word == "`" or (word == "}" and braces and braces.pop()):
            piece = _TEMPLATE_TEXT.match(text, position)
            assert piece
            goes_on = text.startswith("${", piece.end())
            position = piece.end() + 1 + goes_on
            braces += [True] * goes_on
            tokens += [Token("name", "system", line)] if like_perl and word == "`" else []
            tokens += (
                [Token("template", "`", line), Token("sign", "[", line)]
                if word == "`"
                else [Token("sign", ",", line)]
            )
            tokens += [
                Token("text", _unescaped(piece[0]), line),
                Token("sign", "," if goes_on else "]", line),
            ]
        elif word == "/" and _expects_value(tokens) and (regex := _REGEX.match(text, match.start())):
            position = regex.end()
            tokens.append(Token("name", "RegExp", line))
        elif kind:
            braces += [False] * (word == "{")
            tokens.append(Token(kind, _unescaped(word.strip(word[0])) if kind == "text" else word, line))
    return tokens


def _expects_value(tokens: list[Token]) -> bool:
    return (
        not tokens
        or tokens[-1].text == "return"
        or (tokens[-1].kind == "sign" and tokens[-1].text not in ")]")
    )


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        return (
            {"n": "\n", "t": "\t"}.get(match[3], match[3]) if match[3] else chr(int(match[1] or match[2], 16))
        )

    return _ESCAPE.sub(character, text) if "\\" in text else text


def _at(line: int, node: Node) -> Node:
    node.lineno = line
    return node


def _function(name: str, parameters: Node, body: list[Node]) -> Node:
    items = parameters.elts if isinstance(parameters, ast.Tuple) else [parameters]
    names = [next((n.id for n in ast.walk(item) if isinstance(n, ast.Name)), "") for item in items]
    arguments = ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])
    return ast.FunctionDef(name, arguments, body, [], None)


class _Parser:
    def __init__(self, tokens: list[Token], has_imports: bool) -> None:
        self._has_imports = has_imports
        self._rest = [_END, _END, *reversed(tokens)]
        self._depth = 0

    @property
    def next(self) -> Token:
        return self._rest[-1]

    def _word(self, ahead: int = 0) -> str:
        token = self._rest[-1 - ahead]
        return "" if token.kind == "text" else token.text

    def _take(self) -> Token:
        return _END if self.next is _END else self._rest.pop()

    def _accept(self, *words: str) -> bool:
        return self._word() in words and self._take() is not _END

    def block(self, closer: str) -> list[Node]:
        return [ast.Expr(value) for _, value in self._members(closer)]

    def _members(self, closer: str) -> list[tuple[Node | None, Node]]:
        """Everything up to a closing bracket, each with the key or label before it."""
        members: list[tuple[Node | None, Node]] = []
        while self.next is not _END and not self._accept(")", "]", "}"):
            if self._accept(",", ";", ":"):
                continue
            value = self._expression()
            if not self._accept(":", "=>"):
                members.append((None, value))
            elif closer == ")":  # A parameter's type, or a keyword argument.
                members.append((None, ast.Tuple([value, self._expression()])))
            else:
                members.append(
                    (ast.Constant(value.id) if isinstance(value, ast.Name) else value, self._expression())
                )
        return members

    def _expression(self) -> Node:
        self._depth += 1
        if self._depth > 2 * MAX_DEPTH:
            raise RecursionError
        is_declared = self._word() in ("const", "let", "var") or self._word(1) in ("const", "let")
        parts, operators = [self._operand()], set[str]()
        if is_declared and self._accept(":"):
            self._operand()
            while self._word() in ("<", ">", "|", "&") and self._take():
                self._operand()
        while self._word() in _IS_OPERATOR or (self._word() == ":" and "?" in operators):
            operators.add(self._take().text)
            parts.append(self._operand())
        value = (
            parts[0]
            if not operators
            else ast.JoinedStr(parts)
            if operators == {"+"}
            else ast.BoolOp(ast.Or(), parts)
        )
        if operators & {"of", "in"} and is_declared:
            value = ast.comprehension(parts[0], parts[-1], [], 0)
        elif "?" in operators:
            value = ast.IfExp(parts[0], ast.Tuple(parts[1:-1]), parts[-1])
        elif self._word() in _IS_ASSIGNER:
            appends = self._take().text == "+="
            right = self._expression()
            value = ast.Assign([value], ast.JoinedStr([value, right]) if appends else right, lineno=0)
        self._depth -= 1
        return value

    def _operand(self) -> Node:
        while self._word() in _IS_PREFIX and self._word(1) not in (":", "."):
            self._take()
        line = self.next.line
        value = self._primary()
        while isinstance(value, ast.expr):
            if self._accept(".", "?.", "->", "::"):
                value = ast.Attribute(value, self._take().text) if self.next.kind == "name" else value
            elif self._word() == "(" and not isinstance(value, ast.Dict):
                arguments = self._group()
                if (
                    isinstance(value, ast.Name)
                    and self._word() == "{"
                    and value.id not in ("for", "while", "switch", "catch")
                ):
                    return _function(value.id, arguments, self._body())
                value = _at(line, ast.Call(value, arguments.elts, []))
            elif self._word() == "[" and not isinstance(value, ast.Dict):
                value = ast.Subscript(value, ast.JoinedStr(self._group().elts))
            elif self.next.kind == "template" and isinstance(value, ast.Name | ast.Attribute):
                value = _at(line, ast.Call(value, [self._primary()], []))
            elif self._word() == "=>" and not isinstance(value, ast.Constant):
                self._take()
                return _function("", value, self._body(returns=True))
            elif (
                self.next.kind == "text"
                and self.next.line == line
                and isinstance(value, ast.Name)
                and value.id != "case"
            ):
                value = _at(
                    line, ast.Call(value, [self._expression()], [])
                )  # Ruby and Perl need no brackets.
            elif not self._accept("!"):
                break
        return value

    def _group(self) -> ast.Tuple:
        return ast.Tuple([value for _, value in self._members(_CLOSERS[self._take().text])])

    def _body(self, returns: bool = False) -> list[Node]:
        if self._accept("{"):
            return self.block("}")
        return [ast.Return(self._expression()) if returns else ast.Expr(self._expression())]

    def _primary(self) -> Node:
        word = self._word()
        if word in ("(", "["):
            group = self._group()
            return ast.List(group.elts) if word == "[" else group
        if self.next is _END or word in (")", "]", "}", ",", ";"):
            return ast.Tuple([])
        token = self._take()
        if token.kind == "text" or word.isdecimal():
            return _at(token.line, ast.Constant(token.text))
        if token.kind == "template":
            return _at(token.line, ast.JoinedStr(self._group().elts))
        if word == "{":
            members = self._members("}")
            return _at(token.line, ast.Dict([key for key, _ in members], [value for _, value in members]))
        statement = self._statement(token) if self._word() not in (":", ",", ".") else None
        return statement or ast.Name(word)

    def _statement(self, token: Token) -> Node:
        if token.text == "return":
            return ast.Return(self._expression() if self.next.line == token.line else None)
        if token.text == "if":
            test = self._group() if self._word() == "(" else self._expression()
            body = self._body()
            self._accept(";")
            is_chain = self._word(1) == "if"  # Read as the next statement, so that a long chain is not deep.
            return ast.If(test, body, self._body() if self._accept("else") and not is_chain else [])
        if token.text in ("function", "func", "sub", "fn"):
            name = self._take().text if self.next.kind == "name" else ""
            parameters = self._group() if self._word() == "(" else ast.Tuple([])
            while self._word() not in ("{", ";", "}", ")", ""):  # The type that it returns.
                self._take()
            return _function(name, parameters, self._body())
        is_import = self._has_imports and token.text == "import" and self._word() != "("
        return (
            self._import(token.line)
            if is_import or (token.text == "from" and self.next.kind == "text")
            else None
        )

    def _import(self, line: int) -> Node:
        """As the `require` that means the same."""
        words: list[str] = []
        while self.next.kind in ("name", "sign") and self._word() not in (";", "=") and len(words) < 500:
            words.append(self._take().text)
        module = _at(line, ast.Call(ast.Name("require"), [ast.Constant(self._take().text)], []))
        whole, _, members = " ".join(words[:-1]).partition("{")
        values: dict[str, Node] = dict.fromkeys(re.findall(r"[\w$]+", whole), module)
        for member, alias in re.findall(r"([\w$]+)(?: as ([\w$]+))?", members):
            values[alias or member] = ast.Attribute(module, member)
        assignments: list[Node] = [ast.Assign([ast.Name(name)], value) for name, value in values.items()]
        return ast.Tuple([module, *assignments])
