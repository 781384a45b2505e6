"""Reads a program, with the modules that it imports and the code that it evaluates."""

import ast
import re
import sys
from collections import ChainMap
from pathlib import Path
from typing import NamedTuple

from hookctl.analysis.flow import StandardStreams
from hookctl.analysis.origins import DECODED, NO_ORIGINS, PARSED
from hookctl.analysis.programs import imports
from hookctl.analysis.programs.calls import LibraryCall, meaning_of
from hookctl.analysis.programs.expressions import OutOfSteps
from hookctl.analysis.programs.functions import Functions
from hookctl.analysis.programs.library import NO_EXIT_CODE
from hookctl.analysis.programs.printing import leave
from hookctl.analysis.programs.processes import check_length
from hookctl.analysis.programs.python import parse_python, without_remarks
from hookctl.analysis.programs.values import ANYTHING, Module, Names, Value, constant, derived, either
from hookctl.analysis.source import SourceCode
from hookctl.analysis.trace import Import, Mention, Splice, Transfer
from hookctl.analysis.tracer import TOO_MUCH, Tracer
from hookctl.claude.invocation import Code
from hookctl.files.document import Position
from hookctl.runtime.shell import UNKNOWN, UNSET, is_known

_STDIN = r"""(?i)stdin|fileinput|(open|readFileSync)\(\s*0\b"""
_ACTING = ("require", "evaluate", "start", "request", "open", "read", "write", "copy", "delete")
_HOOK_LIBRARY = r"(?i)(?<!web)hook|claude"  # It reads the event and answers on the script's behalf.
# Syntax that is newer than both parsers fails in other ways, so these are errors in every Python 3.
_CERTAIN = ("was never closed", "expected ':'", "Missing parentheses", "indent", "unterminated")


class _Syntax(NamedTuple):
    body: list[ast.stmt]
    text: str  # Without comments.
    error: SyntaxError | None = None


def read_program(tracer: Tracer, code: Code, source: SourceCode, streams: StandardStreams) -> None:
    reader = _ProgramReader(tracer, code, source, streams)
    had_ended, arms = tracer.flow.has_ended, tracer.flow.arms
    try:
        reader.read()
    except (RecursionError, OutOfSteps) as error:
        reason = TOO_MUCH if isinstance(error, OutOfSteps) else "its code is nested too deeply to follow"
        tracer.give_up(reader.module.source.position, reason)
        tracer.flow.has_ended, tracer.flow.arms = had_ended, arms


class _ProgramReader(Functions):
    def __init__(self, tracer: Tracer, code: Code, main: SourceCode, streams: StandardStreams) -> None:
        super().__init__(tracer, code, main, streams)
        self._has_event = streams.has_event
        self._loaded: list[tuple[Module, list[ast.stmt]]] = []
        self._modules: dict[Path, Names] = {}
        if main.path:
            self.library.search_path.insert(0, tracer.tree.resolve(main.path).parent)

    def read(self) -> None:
        self._load(self.main)
        if (exit_code := self.library.process["exitCode"]) is not NO_EXIT_CODE:
            leave(self.flow, exit_code, self.main.at_line(self._line))
        # A function that no visible call reaches may still be called, through a table or a framework.
        with self.flow.unreached():
            for function in self.uncalled():
                if self.tracer.is_to_be_read((function.module.source.path, function.node)):
                    self.call(function)
            for module, body in self._loaded:
                if self.tracer.is_to_be_read((module.source.path, module.source.text)):
                    self._read_other_calls(module, body)

    def _read_other_calls(self, module: Module, body: list[ast.stmt]) -> None:
        """Those in odd corners, such as an annotation or a decorator."""
        self.module, self.names.scope = module, ChainMap({}, module.names)
        for statement in body:
            for node in ast.walk(statement):
                if isinstance(node, ast.Call) and node not in self.calls_read:
                    self.value(node)

    def _load(self, source: SourceCode) -> Names:
        names = self._own_names(source)
        if source.path:
            self._modules[self.tracer.tree.resolve(source.path)] = names
        outer = self.module, self.names.scope
        self.module, self.names.scope = Module(source, names), ChainMap(names)
        body = self._parse(source)
        self._loaded.append((self.module, body))
        self.block(body)
        self.module, self.names.scope = outer
        return names

    def _own_names(self, source: SourceCode) -> Names:
        file, folder = Value(), Value(self.library.folder)
        if source.path:
            path = self.tracer.tree.resolve(source.path)
            file, folder = Value(path.as_posix()), Value(path.parent.as_posix())
        is_main = constant(source is self.main, is_fixed=True)
        meta = {
            "url": file,
            "filename": file,
            "path": file,
            "dirname": folder,
            "dir": folder,
            "main": is_main,
        }
        return {
            **dict.fromkeys(("__file__", "__filename", "__FILE__"), file),
            **dict.fromkeys(("__dirname", "__dir__"), folder),
            "import.meta": Value(name="import.meta", members=meta),
        }

    def _parse(self, source: SourceCode) -> list[ast.stmt]:
        remembered, key = self.tracer.analysis.remembered, (self.language, source.text)
        if key not in remembered:
            remembered[key] = _syntax_of(source.text, self.language)
        syntax: _Syntax = remembered[key]
        self.trace.texts.append(syntax.text)
        if source.path or self._has_event:  # Inline code is often there to parse what is piped to it.
            self.trace.reads_stdin |= bool(re.search(_STDIN, syntax.text))
        if syntax.error is None:
            return syntax.body
        self.trace.incomplete = True
        if is_known(source.text):
            self.tracer.give_up(source.position, "it could not be parsed")
            if any(words in syntax.error.msg for words in _CERTAIN):
                self.trace.syntax_errors.append(
                    Mention(syntax.error.msg, source.at_line(syntax.error.lineno or 1))
                )
        if self.tracer.analysis.exhaustive:
            return syntax.body
        return []

    def call_library(self, call: LibraryCall) -> Value:
        """A command, an address or a path that depends on the way taken is followed in each of its forms."""
        meaning = meaning_of(call.name)
        forms = call.argument(0).choices
        if len(forms) > 1 and call.arguments and meaning in _ACTING and self.tracer.analysis.exhaustive:
            calls = [call._replace(arguments=[form.value, *call.arguments[1:]]) for form in forms]
            return either([self.call_library(each) for each in calls])
        if meaning == "require":
            return self._require(call)
        if meaning == "evaluate":
            return self._evaluate(call)
        return self.library.call(call)

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            module = self._import(alias.name, self.position)
            top, *rest = alias.name.split(".")
            if rest and not alias.asname:
                for name in reversed(rest):
                    module = Value(name=top, members=module.members and {name: module})
            self.names.scope[alias.asname or top] = module

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        name = "." * node.level + (node.module or "")
        module = self._import(name, self.position)
        for alias in node.names:
            value = self.member(module, alias.name)
            inner = f"{name.removesuffix('.') if node.module is None else name}.{alias.name}"
            if alias.name == "*":
                self.names.scope.update({**(module.members or {}), **self._own_names(self.module.source)})
            elif alias.name not in (module.members or {}) and self._files_of(inner) != self._files_of(name):
                value = self._import(inner, self.position)
            self.names.scope[alias.asname or alias.name] = value

    def _require(self, call: LibraryCall) -> Value:
        name, tracer = call.argument(0).text, self.tracer
        origins = tracer.written.get(self.library.path_of(call.argument(0)), NO_ORIGINS)
        if name.startswith(("http://", "https://")):
            origins = tracer.transfer(Transfer(name, NO_ORIGINS, "", False, call.position))
        elif name.startswith("data:"):
            origins = DECODED
        tracer.execute(origins, call.position)
        return self._import(name, call.position, is_required=call.name == "require")

    def _import(self, name: str, position: Position | None, is_required: bool = False) -> Value:
        """One of the project's modules, or a library of that name, or both."""
        paths, members = self._files_of(name), None
        found = Import(name, "require" if is_required else "import", None, position)
        self.trace.imports += [found._replace(path=path) for path in paths] or [found]
        for path in paths:
            if path.suffix == ".json":
                members = self.library.settings_in(path.as_posix(), PARSED)
            elif path not in self._modules:
                self._load_file(path, position)
            members = self._modules.get(path, members)
        if not paths and name.partition(".")[0] not in sys.stdlib_module_names:
            may_be_ours = name.startswith((".", "/")) or not is_known(name) or "sys.path" in self.main.text
            self.trace.incomplete |= may_be_ours or bool(re.search(_HOOK_LIBRARY, name))
        default = (members or {}).get("default", ANYTHING)
        if default.members is not None and is_required:
            return default
        library = name.removeprefix("node:").removesuffix("/promises")
        return Value(name=library, members=members, function=default.function)

    def _load_file(self, path: Path, position: Position | None) -> None:
        source = self.tracer.open(path, position)
        if source is None:
            self.trace.incomplete = True
            return
        with self.tracer.inside(source) as may_go_on:
            if may_go_on:
                self._load(source)

    def _files_of(self, name: str) -> list[Path]:
        tracer, here = self.tracer, Path(self.module.names["__dirname"].text)
        if not is_known(name):
            paths = list(map(Path, tracer.candidates(tracer.located(name, here.as_posix()))))
        elif self.language == "python":
            paths = imports.python_files(tracer, name, here, self.library.search_path)
        elif name.startswith((".", "/")) or self.language != "javascript":
            paths = imports.files_by_path(tracer.tree, name, here)
        else:
            paths = imports.committed_package(tracer, name, self.library.folder)
        return [tracer.tree.resolve(path) for path in paths]

    def _evaluate(self, call: LibraryCall) -> Value:
        code, tracer = call.argument(0), self.tracer
        if call.name == "Function":
            code = call.argument(len(call.arguments) - 1)
        if call.name == "exec" and self.language != "python":
            return self.library.call(call._replace(name="child_process.exec"))
        if code.file and tracer.is_in_project(code.file):
            tracer.follow_file(Path(code.file), call.position, self.language)
        check_length(tracer, code, call.position)
        self.trace.splices += [Splice(field, self.language, call.position) for field in code.spliced]
        is_text = "load" not in call.name and code.text.strip(UNKNOWN)
        if not tracer.execute(code.origins, call.position) and is_text and tracer.is_new(code.text):
            self._load(SourceCode(code.text, position=call.position))
        self.trace.incomplete = True
        return derived([code])


def _syntax_of(text: str, language: str) -> _Syntax:
    """Inline code may have a shell's value in the middle of a statement, and is then tried without it."""
    syntax = _parse(text, language)
    if syntax.error and not is_known(text):
        return _parse(re.sub(f"[{UNKNOWN}{UNSET}]", "_", text), language)
    return syntax


def _parse(text: str, language: str) -> _Syntax:
    if language == "javascript":
        from hookctl.analysis.programs.javascript import parse_javascript

        body, is_valid = parse_javascript(text)
        code = re.sub(r"(?m)^[ \t]*(//|/?\*).*", "", text)
        return _Syntax(body, code, None if is_valid else SyntaxError("invalid syntax"))
    problem = None
    if language == "python":
        try:
            body = parse_python(text)
            return _Syntax(body, without_remarks(body, text.split("\n")))
        except SyntaxError as error:
            problem = error
    from hookctl.analysis.programs.rough import parse_roughly

    return _Syntax(parse_roughly(text, like_perl=language in ("python", "ruby", "perl")), text, problem)
