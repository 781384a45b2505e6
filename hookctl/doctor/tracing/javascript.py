"""Traces JavaScript and TypeScript by their tokens: blocks are branches, and named functions are followed."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from hookctl.claude.invocation import Code
from hookctl.doctor.tracing.tokens import Token, at, literal, object_in, separated, string_of, tokenise
from hookctl.doctor.tracing.trace import Mention, Place, Read, Stream, Streams, Trace
from hookctl.files.document import Position
from hookctl.runtime.shell import UNKNOWN

_TO_STDOUT = ("console.log", "console.info", "process.stdout.write")
_TO_STDERR = (".error", ".warn", "stderr.write", "writeSync")
_STARTERS = ("exec", "execSync", "spawn", "spawnSync", "execFile", "execFileSync")
_MAX_STATEMENT = 40  # Tokens, a bracketed group counting as one.
_CONDITIONALS = ("if", "for", "while", "switch", "else", "catch", "case", "default")
_STDIN = r"""(?i)stdin|readFileSync\(\s*0\b"""


def trace_javascript(trace: Trace, code: Code, place: Place, streams: Streams, fed: bool) -> None:
    text = code.text or ""
    trace.texts.append(re.sub(r"(?m)^[ \t]*(//|/?\*).*", "", text))
    trace.reads_stdin |= bool(re.search(_STDIN, text))
    trace.incomplete |= bool(
        re.search(r"""(from|require\(|import\(?)\s*["'`]\.|\bclass \w""", trace.texts[-1])
    )
    _Tracer(trace, code, place, streams, fed).block(tokenise(text))


class _Tracer:
    def __init__(self, trace: Trace, code: Code, place: Place, streams: Streams, fed: bool) -> None:
        self._trace, self._code, self._place, self._streams = trace, code, place, streams
        self._text = code.text or ""
        self._fed = fed and bool(re.search(_STDIN, self._text))
        self._functions: dict[str, Token] = {}
        self._calls = Counter(re.findall(r"(?<![\w$])([\w$]++) ?\(", self._text))
        self._active: list[str] = []
        self._constants: dict[str, Any] = {}
        self._event: dict[str, tuple[str, ...]] = {}  # The names that hold the event or a part of it.
        self._raw: set[str] = set()  # The names that hold it as text.

    def block(self, tokens: Sequence[Token]) -> None:
        bodies = self._declare(tokens)
        index = 0
        while index < len(tokens) and not self._trace.over:
            index = index + 1 if tokens[index].start in bodies else self._step(tokens, index)
        # The script goes on after setting its exit code, so what the block prints later counts too.
        for index, token in enumerate(tokens):
            if (
                token.text == "process.exitCode"
                and at(tokens, index + 1).text == "="
                and not self._trace.over
            ):
                self._trace.end(self._value(tokens[index + 2 : index + 3]), self._place_of(token))

    def _declare(self, tokens: Sequence[Token]) -> set[int]:
        """Note the named functions, which run when they are called. Gives where their parts start."""
        parts: set[int] = set()
        for index, token in enumerate(tokens):
            ahead = tokens[index + 1 : index + 14] if token.text in ("function", "const") else ()
            body = next((number for number, later in enumerate(ahead) if later.kind == "{"), 0)
            words = [later.text for later in ahead[:body]]
            declared = token.text == "function"
            if not body or ahead[0].kind != "name" or ";" in words:
                continue
            if declared or words[-1] == "=>" or "function" in words[:4]:
                self._functions[words[0]] = ahead[body]
                # One that is never called by name is a callback, and is traced where it stands.
                parts.update(later.start for later in ahead[: body + 1] if self._calls[words[0]] > declared)
        return parts

    def _step(self, tokens: Sequence[Token], index: int) -> int:
        """Trace what starts at `index`, and say where to go on."""
        token, following = tokens[index], at(tokens, index + 1)
        if token.text in _CONDITIONALS and at(tokens, index - 1).text != ".":
            return self._conditional(tokens, index)
        if token.text == "return":
            end = self._statement_end(tokens, index)
            self.block(tokens[index + 1 : end])
            if not self._trace.over:
                self._trace.give_back()
        elif token.text == "=":
            self._assign(tokens[index - 1], tokens, index)
        elif token.text == "+=":
            self._raw.add(at(tokens, index - 1).text)
        elif token.kind == "{":
            with self._trace.branch(""):
                self.block(token.inner)
        elif token.kind == "name":
            self._name(token, following)
            if following.kind == "(":
                caught = token.text.rpartition(".")[2] == "catch"
                self._arguments(following, caught)
                self._call(token, following)
                return index + 2
        else:
            self.block(token.inner)
        return index + 1

    def _arguments(self, group: Token, caught: bool) -> None:
        if not caught and not any(token.text == "=>" for token in group.inner):
            self.block(group.inner)
            return
        with self._trace.call(""), self._trace.branch("catch" if caught else ""):
            self.block(group.inner)

    def _conditional(self, tokens: Sequence[Token], index: int) -> int:
        keyword, start = tokens[index].text, index + 1
        condition = keyword
        if keyword == "else" and at(tokens, start).text == "if":
            return start
        if (head := at(tokens, start)).kind == "(":
            self.block(head.inner)
            condition, start = f"{keyword} {self._written(head, head)}", start + 1
        if at(tokens, start).kind == "{":
            body, end = tokens[start].inner, start + 1
        elif keyword in ("case", "default"):
            later = range(start, len(tokens))
            end = next((i for i in later if tokens[i].text in ("case", "default")), len(tokens))
            body = tokens[start:end]
        else:
            end = self._statement_end(tokens, start)
            body = tokens[start:end]
        with self._trace.branch(condition):
            self.block(body)
        return max(end, start)

    def _statement_end(self, tokens: Sequence[Token], start: int) -> int:
        end = min(len(tokens), start + _MAX_STATEMENT)
        for index in range(start + 1, end):
            before, token = tokens[index - 1], tokens[index]
            new_line = "\n" in self._text[before.end : token.start] and "mark" not in (
                before.kind,
                token.kind,
            )
            if token.text == ";" or new_line:
                return index
        return end

    def _name(self, token: Token, following: Token) -> None:
        first, *rest = token.text.split(".")
        place = self._place_of
        if (
            following.kind == "["
            and isinstance(key := literal(following.inner), str | int)
            and key != UNKNOWN
        ):
            rest.append(str(key))
        elif following.kind == "(":
            rest = rest[:-1]
        if first in self._event and rest and following.text != "=":
            self._trace.reads.append(Read((*self._event[first], *rest), place(token)))
        elif first == "process" and rest[:1] == ["env"] and rest[1:]:
            self._trace.variables.append(Mention(rest[1], place(token), True))
        elif first == "process" and rest == ["argv", "2"] and not self._code.arguments:
            self._trace.arguments.append(Mention("process.argv[2]", place(token)))

    def _assign(self, target: Token, tokens: Sequence[Token], index: int) -> None:
        if at(tokens, index - 2).text == ":":  # TypeScript: `const name: Type = ...`
            target = at(tokens, index - 3)
        value = tokens[index + 1 : self._statement_end(tokens, index + 1)]
        name, path = target.text.partition(".")[0], self._path_of(value)
        if target.kind == "{" and path is not None:
            for item in separated(target.inner):
                if item[0].kind == "name":
                    self._trace.reads.append(Read((*path, item[0].text), self._place_of(target)))
                    self._event[item[2].text if at(item, 1).text == ":" and item[2:] else item[0].text] = (
                        *path,
                        item[0].text,
                    )
        elif "." in target.text or target.kind != "name":
            self._constants.pop(name, None)
        elif path is not None:
            self._event[name] = path
        else:
            self._event.pop(name, None)
            self._constants[name] = UNKNOWN if name in self._constants else literal(value)
            if value and re.search(_STDIN, self._written(value[0], value[-1])):
                self._raw.add(name)

    def _path_of(self, value: Sequence[Token]) -> tuple[str, ...] | None:
        """The part of the event that an expression gives, if it gives one."""
        value = value[at(value, 0).text == "await" :]
        head, group = at(value, 0), at(value, 1)
        first, *rest = head.text.split(".")
        if (body := self._functions.get(head.text)) and group.kind == "(" and self._fed:
            text = self._written(body, body)
            return (
                () if re.search(_STDIN, text) and re.search(r"(return |resolve\()JSON\.parse", text) else None
            )
        if head.text in ("JSON.parse", "Bun.stdin.json") and self._fed:
            argument = self._written(head, group)
            from_stdin = (
                re.search(rf"{_STDIN}|Buffer\.concat", argument) or at(group.inner, 0).text in self._raw
            )
            if not from_stdin:
                return None
            if at(value, 2).text != ".":
                return ()
            self._trace.reads.append(Read(path := tuple(at(value, 3).text.split(".")), self._place_of(head)))
            return path
        return (*self._event[first], *rest) if first in self._event and group.kind not in ("(", "[") else None

    def _call(self, callee: Token, group: Token) -> None:
        name, trace, first = callee.text, self._trace, next(separated(group.inner), ())
        if trace.over:
            return
        if name in ("process.exit", "Deno.exit"):
            trace.end(self._value(first) if first else None, self._place_of(callee))
        elif name in _TO_STDOUT:
            self._say(self._streams.out, first, callee)
        elif name.endswith(_TO_STDERR):
            self._say(self._streams.err, first, callee)
        elif re.search(r"(?i)open|write", name) and self._value(first) == "/dev/tty":
            trace.terminals.append(Mention("/dev/tty", self._place_of(callee)))
        elif name in self._functions and name not in self._active and trace.may_call():
            self._active.append(name)
            with trace.call(self._written(callee, group)):
                self.block(self._functions[name].inner)
            self._active.pop()
        elif name.rpartition(".")[2] in _STARTERS and at(first, 0).kind == "string":
            items = [item for token in group.inner if token.kind == "[" for item in separated(token.inner)]
            trace.spawn([*self._words(first).split(), *map(self._words, items)], self._place_of(callee))
            trace.say_anything(self._streams, self._place_of(callee))

    def _say(self, stream: Stream, argument: Sequence[Token], callee: Token) -> None:
        text = self._words(argument) or UNKNOWN
        if at(argument, 0).text == "JSON.stringify":
            answer = self._value(next(separated(at(argument, 1).inner), ()))
        else:
            answer = object_in(text)
        self._trace.say(stream, text, self._place_of(callee), answer if isinstance(answer, dict) else None)

    def _value(self, tokens: Sequence[Token]) -> Any:
        return self._constants.get(tokens[0].text, literal(tokens)) if len(tokens) == 1 else UNKNOWN

    def _words(self, tokens: Sequence[Token]) -> str:
        return "".join(
            string_of(token) if token.kind == "string" else UNKNOWN for token in tokens if token.text != "+"
        )

    def _written(self, first: Token, last: Token) -> str:
        return self._text[first.start : min(last.end, first.start + 1000)]

    def _place_of(self, token: Token) -> Place:
        path = self._code.path
        return Position(path, self._text.count("\n", 0, token.start) + 1, 1) if path else self._place
