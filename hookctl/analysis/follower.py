"""Follows a command into every script that it reaches, and hands each to the reader for its language."""

from pathlib import Path

from hookctl.analysis.origins import union
from hookctl.analysis.shell.walking import parses
from hookctl.analysis.source import SourceCode
from hookctl.analysis.trace import ScriptFile, Trace
from hookctl.analysis.tracer import Analysis, Caller, Tracer
from hookctl.claude.invocation import Code, HookEnvironment, code_of, shell_text
from hookctl.files.document import Position
from hookctl.runtime import shell
from hookctl.runtime.patterns import is_glob
from hookctl.runtime.shell import Arg, Command

_STEPS_TO_START = 50
_WHOLLY_READ = ("shell", "python", "javascript")
_MORE_LANGUAGES = {
    **dict.fromkeys((".go", ".rs", ".java", ".lua", ".swift", ".R", ".applescript", ".vbs"), "other"),
    **dict.fromkeys((".bat", ".cmd"), "powershell"),
    "Rakefile": "ruby",
}
_NODE_ENDINGS = (".js", ".cjs", ".mjs", ".ts", "/index.js", "/index.ts")


def trace_handler(handler: object, environment: HookEnvironment, analysis: Analysis) -> Trace:
    """Of a command hook, in any form."""
    return trace_line(shell_text(handler, environment), environment, analysis)


def trace_line(text: str, environment: HookEnvironment, analysis: Analysis, lenient: bool = False) -> Trace:
    """With `lenient`, the text may not be shell code at all."""
    follower = Follower(environment, analysis)
    try:
        follower.follow_line(text, environment.folder.as_posix(), Caller(), lenient)
    except RecursionError:
        follower.give_up(None, "its code is nested too deeply to follow")
    return follower.trace


def trace_file(path: Path, environment: HookEnvironment, analysis: Analysis, language: str = "") -> Trace:
    """Of a file that some other program loads or runs."""
    follower = Follower(environment, analysis)
    follower.follow_file(path, None, language)
    return follower.trace


def trace_python(source: SourceCode, environment: HookEnvironment, analysis: Analysis) -> Trace:
    """Of code that is a part of some other file."""
    follower = Follower(environment, analysis)
    code = Code(Command([], environment.folder.as_posix()), "python", "python", source.text)
    if source.path:
        follower.trace.scripts[source.path] = ScriptFile(source.text, None)
    follower.read_code(code, source, Caller())
    return follower.trace


class Follower(Tracer):
    _open_starts: tuple[object, ...] = ()  # The scripts now being read, each with its arguments.

    def follow_line(self, text: str, folder: str, caller: Caller, lenient: bool = False) -> None:
        lines = [text]
        if lenient and not parses(text):
            lines = list(filter(parses, text.split("\n")))
        for line in lines:
            self._follow(Code(Command([], folder), "shell", "sh", line), caller)

    def follow_command(self, command: Command, code: Code | None, caller: Caller) -> None:
        if "/" in command.words[0] and not (code and code.direct):  # Such as `./tools/python`.
            self.follow_file(Path(self.located(command.words[0], command.folder)), caller.position)
        if code is None:
            return
        if code.word is None or (code.path and not code.missing):
            self._follow(code, caller)
            return
        path = self.located(code.word, command.folder)
        guesses = self._guesses(code, path)
        for guess in guesses:
            with self.flow.branch("", kind="other"):
                self._follow(guess, caller)
        if not guesses:
            self.follow_content(self.execute_written(path, caller.position), caller.position, code.language)
            self._pass_over(caller)

    def follow_file(self, path: Path, position: Position | None, language: str = "") -> None:
        if not self.analysis.exhaustive or not self.tree.is_file(path) or self.analysis.is_installed(path):
            return
        command = Command([Arg(path.as_posix())], self.environment.folder.as_posix())
        command.name = ""  # It is the file that counts, even if it is named like an interpreter.
        if code := code_of(command, self.tree):
            language = language or _MORE_LANGUAGES.get(path.suffix or path.name, code.language)
            with self.flow.branch("", kind="other"):
                self._follow(code._replace(language=language), Caller(position, fate="judged"))

    def _guesses(self, code: Code, path: str) -> list[Code]:
        """The project's scripts that a command may mean, when it names none that is there."""
        paths = self.candidates(path)
        if "\n" in path:  # The walker joins the outputs of `$(a || b)`.
            paths = self.candidates(
                shell.UNKNOWN + path.rpartition("\n")[2].removeprefix(self.environment.root.as_posix())
            )
        if code.language == "javascript" and shell.is_known(path) and not is_glob(path):
            paths = [path + ending for ending in _NODE_ENDINGS if self.tree.is_file(Path(path + ending))][:1]
        command, guesses = code.command, []
        for found in map(Arg, paths):
            words = [found if word is code.word else word for word in command.words]
            other = Command(words, command.folder)
            if not shell.is_known(command.folder):
                other.folder = self.environment.root.as_posix()
            other.script = command.script and found
            if guess := code_of(other, self.tree):
                guesses.append(guess)
        return guesses

    def _follow(self, code: Code, caller: Caller) -> None:
        source = self._source_of(code, caller.position)
        is_whole = code.language in _WHOLLY_READ
        if source is None or not (is_whole or self.analysis.exhaustive) or not self._is_due(code, caller):
            self._pass_over(caller)
            return
        is_sourced = code.interpreter in (".", "source")
        # A sourced file that the walk could not read in place: its functions will look like programs.
        self.trace.incomplete |= is_sourced or not is_whole
        known = len(self.trace.reached)
        with self.inside(source) as may_go_on:
            if not may_go_on:
                return
            with self.flow.process("judged" if is_sourced else caller.fate):
                if code.path and not is_sourced:
                    self._include(code, source, caller)
                else:
                    self.read_code(code, source, caller)
        if is_sourced:  # Its functions are there to be called.
            for position in list(self.trace.reached)[known:]:
                self.note_position(position)

    def _source_of(self, code: Code, position: Position | None) -> SourceCode | None:
        if code.path:
            if code.path.as_posix() in self.written:
                self.execute_written(code.path.as_posix(), position)
            return self.open(code.path, position)
        source = SourceCode(code.text or "", position=position)
        if code.language != "shell" and self.open_sources:
            source.align_with(self.open_sources[-1])
        return source

    def _is_due(self, code: Code, caller: Caller) -> bool:
        """Code is read again only for the sake of the way through it, and only so often."""
        if (code.path, tuple(code.arguments)) in self._open_starts:
            return False
        if self.is_new((code.path or code.text, code.command.folder, tuple(code.arguments), self.given)):
            return True
        is_open = code.path is not None and code.path in self.open_files
        return not self.flow.has_ended and not is_open and self.flow.may_call()

    def _pass_over(self, caller: Caller) -> None:
        self.trace.incomplete = True
        self.flow.say_anything(caller.streams, caller.position)

    def _include(self, code: Code, source: SourceCode, caller: Caller) -> None:
        """A script is traced once for all who start it alike, since it may import a whole application."""
        written = {path: origins for path, origins in self.written.items() if origins}
        variables = {**self.environment.variables, **code.command.assignments}
        start = code.path, code.language, code.interpreter, code.command.folder, caller.streams
        data = (
            tuple(code.arguments),
            tuple(variables.items()),
            tuple(written.items()),
            self.given,
            self.unpacked,
        )
        key = start, data, self.environment.folder
        if key not in self.analysis.remembered:
            alone = Follower(self.environment._replace(variables=variables), self.analysis)
            alone.written, alone.given, alone.unpacked = written, self.given, self.unpacked
            alone.open_sources = self.open_sources
            alone._open_starts = (*self._open_starts, (code.path, tuple(code.arguments)))
            alone.read_code(code, source, Caller(streams=caller.streams))
            self.analysis.remembered[key] = alone
        script: Follower = self.analysis.remembered[key]
        self.analysis.steps_left -= script.trace.size // 10
        if self.is_new(key):
            self.trace.add_facts(script.trace)
        for position, is_reached in script.trace.reached.items():
            self.note_position(position, is_reached)
        self.flow.include(script.flow)
        self.written |= script.written
        self.unpacked = script.unpacked
        self.printed = union([self.printed, script.printed])

    def read_code(self, code: Code, source: SourceCode, caller: Caller) -> None:
        """Each reader takes milliseconds to load, so it is imported when it is needed."""
        self.analysis.steps_left -= _STEPS_TO_START + len(source.text) // 20
        if code.language == "shell":
            from hookctl.analysis.shell.reader import read_shell

            read_shell(self, code, source, caller.streams)
        elif code.language == "powershell":
            from hookctl.analysis.powershell import read_powershell

            read_powershell(self, code, source, caller.streams)
        else:
            from hookctl.analysis.programs.reader import read_program

            outer = self.environment
            self.environment = outer._replace(variables={**outer.variables, **code.command.assignments})
            read_program(self, code, source, caller.streams)
            self.environment = outer
