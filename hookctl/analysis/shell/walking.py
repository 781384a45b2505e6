"""The commands of a script, with those of the files that it sources."""

import re
from functools import lru_cache
from pathlib import Path

from hookctl.analysis.origins import is_secret_name, stand_in
from hookctl.analysis.source import SourceCode
from hookctl.analysis.tracer import Tracer
from hookctl.claude.invocation import Code
from hookctl.files.document import Position
from hookctl.runtime import shell
from hookctl.runtime.shell import Command, Surroundings, is_known

_MAX_ROUNDS = 4  # Of files that source further files.
_MAX_RETRIED_LINES = 2000
_RUNTIMES = ("python3", "node")  # A hook that looks for one of these is taken to find it.


class ScriptWalk(Surroundings):
    def __init__(self, tracer: Tracer, code: Code, source: SourceCode) -> None:
        self._tracer, self._code, self._source = tracer, code, source
        self._sourced: dict[str, SourceCode | None] = {}  # None for one that cannot be read in place.

    def commands(self) -> list[Command]:
        """Raises `shell.ParseError`. Each walk shows which files the next one can read in place."""
        commands = self._walk(self._source.text)
        for _ in range(_MAX_ROUNDS):
            if not [command for command in commands if self._open_sourced(command)]:
                break
            commands = self._walk(self._source.text)
        return commands

    def line_by_line(self) -> list[Command]:
        """A shell runs the lines before a mistake, so each is tried alone."""
        commands, offset = [], 0
        for line in self._source.lines[:_MAX_RETRIED_LINES]:
            if parses(line):
                try:
                    found = self._walk(line)
                except shell.TooDeep:
                    found = []
                for command in found:
                    command.start += offset
                commands += found
            offset += len(line) + 1
        return commands

    def file_run_by(self, command: Command) -> Code | None:
        """The stored file whose commands follow this one's."""
        if command.script is None or command.code is None:
            return None
        source = self._sourced.get(self._tracer.located(command.script, command.folder))
        if source is None or source.text != command.code:
            return None
        return Code(
            command, "shell", command.name, source.text, command.script, source.path, command.arguments[1:]
        )

    def position_of(self, command: Command) -> Position | None:
        source = command.script_file and self._sourced.get(self._tracer.located(command.script_file, "/"))
        if not source:
            return self._source.at_offset(command.start)
        while command.parent and command.parent.code is not None and command.parent.script is None:
            command = command.parent  # It is inside a string, whose offsets mean nothing in the file.
        return source.at_offset(command.node.start if command.node else 0)

    def is_folder(self, path: str) -> bool:
        return self._tracer.tree.is_dir(Path(path))

    def read(self, path: str) -> str | None:
        source = self._sourced.get(self._tracer.located(path, "/"))
        return source.text if source else None

    def output(self, command: Command, stdin: str | None) -> str | None:
        if _asks_for_the_root(command):
            return self._tracer.environment.root.as_posix() + "\n"
        if (name := _program_sought(command)) and (self._tracer.analysis.exhaustive or name in _RUNTIMES):
            return name + "\n"
        return None

    def never_fails(self, command: Command) -> bool:
        """An exhaustive analysis also reads the fallback, which code that hides may well count on."""
        is_usual = _asks_for_the_root(command) or _program_sought(command) in _RUNTIMES
        return is_usual and not self._tracer.analysis.exhaustive

    def _walk(self, text: str) -> list[Command]:
        tracer, code = self._tracer, self._code
        texts = [text, *(source.text for source in self._sourced.values() if source)]
        tracer.analysis.steps_left -= sum(map(len, texts)) // 4
        variables = {**_stand_ins(texts), **tracer.environment.variables, **code.command.assignments}
        arguments = [code.path.as_posix() if code.path else code.interpreter, *code.arguments]
        folder, uncalled = code.command.folder, tracer.analysis.exhaustive
        return shell.walk(text, folder, variables, self, arguments, uncalled, parsed(text))

    def _open_sourced(self, command: Command) -> bool:
        """Says whether it sources a file that was not known before."""
        if command.name not in (".", "source") or command.script is None or command.code is not None:
            return False
        path = self._tracer.located(command.script, command.folder)
        if path in self._sourced or not is_known(path) or Path(path) == self._source.path:
            return False
        source = self._tracer.open(Path(path), self.position_of(command))
        self._sourced[path] = source if source and parses(source.text) else None
        return self._sourced[path] is not None


def _asks_for_the_root(command: Command) -> bool:
    return command.name == "git" and command.words[-2:] == ["rev-parse", "--show-toplevel"]


def _program_sought(command: Command) -> str | None:
    return command.words[-1] if command.words[:-1] in (["command", "-v"], ["which"]) else None


def _stand_ins(texts: list[str]) -> dict[str, str]:
    """A secret variable gets a stand-in, unless it has a default: then it is better known by that."""
    names = {name for text in texts for name in re.findall(r"\$\{?(\w++)(?!:?[-=][^}])", text)}
    return {name: stand_in(name) for name in names if is_secret_name(name)}


@lru_cache(maxsize=64)  # Many hooks source the same library.
def parsed(text: str) -> shell.Script:
    return shell.parse(text)


def parses(text: str) -> bool:
    """Whether a shell would take it, though it may be too deep for us."""
    try:
        parsed(text)
    except shell.ParseError as error:
        return isinstance(error, shell.TooDeep)
    return True
