"""What each command of a script does, where its data comes from, and which code it runs."""

import re
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from hookctl.analysis.addresses import is_local
from hookctl.analysis.flow import StandardStreams
from hookctl.analysis.origins import (
    DECODED,
    ENVIRONMENT,
    MACHINE,
    NO_ORIGINS,
    STDIN,
    Origins,
    only,
    origin,
    union,
)
from hookctl.analysis.shell import known
from hookctl.analysis.shell.files import change_files, files_read
from hookctl.analysis.shell.streams import note_output
from hookctl.analysis.shell.transfers import NetworkUse, network_use_of
from hookctl.analysis.shell.walking import ScriptWalk
from hookctl.analysis.trace import Invocation, Mention, Transfer
from hookctl.analysis.tracer import TOO_MUCH, Caller, Tracer
from hookctl.claude.invocation import Code, code_of
from hookctl.files.document import Position
from hookctl.runtime.shell import SHELLS, UNKNOWN, Arg, Command, is_known
from hookctl.runtime.shell.streams import written_files

_STEPS_A_COMMAND = 20
_MAX_VARIABLES = 500
_ESCAPED_CODE = r"(\\x[0-9a-f]{2}|\\[0-7]{3}){4}"


class CommandReader:
    """Reads each of the walker's commands once, in order: those on the way through, and those between."""

    def __init__(self, tracer: Tracer, walk: ScriptWalk, commands: Sequence[Command]) -> None:
        self._tracer = tracer
        self.walk = walk
        self._waiting = deque(commands)
        self._printed: dict[Command, Origins] = {}
        self._variables: dict[str, str] = {}
        self._exported: set[str] = set()
        self._lines_read: dict[str, Origins] = {}  # The variables that `read` has filled.
        self._remotes: dict[str, str] = {}
        self._shown: dict[Command, Mention] = {}  # Downloads that are printed as they are.

    def read(self, layers: Sequence[Command], code: Code | None, caller: Caller) -> None:
        """A command that is reached, after its wrappers."""
        for command in layers:
            # A trap's commands come last, and are read again then.
            if command not in self._printed and "trap" not in command.via:
                self._read_up_to(command)
            self._read(command, code if command is layers[-1] else None, caller)

    def finish(self) -> None:
        self._read_up_to(None)
        self._tracer.trace.printed_downloads += self._shown.values()

    def _read_up_to(self, reached: Command | None) -> None:
        tracer = self._tracer
        with tracer.flow.unreached():
            while self._waiting and (command := self._waiting.popleft()) is not reached:
                caller = Caller(self.walk.position_of(command), StandardStreams(has_event=False), "judged")
                if tracer.skips:
                    tracer.trace.commands.append(Invocation(command, caller.position))
                    continue
                self._read(command, code_of(command, tracer.tree), caller)
                if command.name in ("echo", "printf", "cat", "jq") and not written_files(command):
                    note_output(tracer.flow, command, caller.streams, caller.position)

    def _read(self, command: Command, code: Code | None, caller: Caller) -> None:
        tracer, position = self._tracer, caller.position
        tracer.analysis.steps_left -= _STEPS_A_COMMAND
        if tracer.analysis.steps_left < 0:
            tracer.give_up(position, TOO_MUCH)
            self._waiting.clear()
            return
        if command.error:
            tracer.give_up(position, f"part of it was not followed: {command.error}")
        piped = (self._printed.get(writer, NO_ORIGINS) for writer in command.stdin.commands)
        given = union([self._origins(command.arguments), tracer.given, *piped])
        tracer.trace.commands.append(Invocation(command, position, given))
        tracer.note_position(position)
        self._remember(command, position)
        self._note_connection(command, position)
        origins = self._printed[command] = self._output(command, position)
        change_files(tracer, command, position, origins, self._origins)
        if not command.words:
            return
        tracer.printed = NO_ORIGINS
        self._run(command, code, caller)
        # What a script prints is most often what its last command does.
        tracer.printed = self._printed[command] = union([origins, tracer.printed])

    def _remember(self, command: Command, position: Position | None) -> None:
        """Keep what later commands will need."""
        name, words = command.name, command.arguments
        if name in ("", "export", "local", "readonly", "declare") and len(self._variables) < _MAX_VARIABLES:
            self._variables |= command.assignments
            if name == "export":
                self._exported.update(command.assignments, words)
        elif name in ("read", "mapfile", "readarray"):
            self._lines_read |= dict.fromkeys(words, self._input(command, position))
        elif name == "git" and words[:1] == ["remote"] and len(words) > 3:
            self._remotes[words[-2]] = words[-1]
        if self._shown:
            for word in [*command.words, *command.assignments.values()]:
                for source in word.sources:
                    self._shown.pop(source, None)

    def _note_connection(self, command: Command, position: Position | None) -> None:
        for _, path in command.redirects:
            is_socket = path.startswith(("/dev/tcp/", "/dev/udp/"))
            if is_socket and command.name in (*SHELLS, "exec") and not is_local(host := path.split("/")[3]):
                self._tracer.trace.connected_shells.append(Mention(host, position))

    def _origins(self, words: Sequence[Arg]) -> Origins:
        groups = [self._printed.get(source, NO_ORIGINS) for word in words for source in word.sources]
        if self._lines_read:
            names = [name for word in words for name in re.findall(r"\$\{?(\w+)", word.written)]
            groups += [self._lines_read.get(name, NO_ORIGINS) for name in names]
        return union(groups)

    def _input(self, command: Command, position: Position | None) -> Origins:
        """With no pipe, file or text before it, a command's stdin is the hook's event."""
        stdin = command.stdin
        if stdin.file is not None and not stdin.commands:
            return self._content(command, stdin.file, position)
        if stdin.text is None and not stdin.commands:
            return STDIN
        return union(self._printed.get(writer, NO_ORIGINS) for writer in stdin.commands)

    def _content(self, command: Command, file: Arg, position: Position | None) -> Origins:
        if file in ("-", "/dev/stdin") and command.stdin.file is None:
            return self._input(command, position)
        if file == "/dev/stdin":
            return STDIN
        path = self._tracer.located(file, command.folder)
        return union([self._origins([file]) - MACHINE, self._tracer.read(path, position)])

    def _output(self, command: Command, position: Position | None) -> Origins:
        """The origins of what it prints."""
        tracer = self._tracer
        origins = self._origins(command.arguments)
        has_input = command.stdin.commands or command.stdin.file is not None
        if has_input:
            origins |= self._input(command, position)
        if use := network_use_of(command, self._remotes):
            return self._transfer(command, use, origins, position)
        if login := known.login_printed_by(command):
            if login.is_from_keychain:
                tracer.trace.keychain_reads.append(Mention(login.name, position))
            return origin("login", login.name)
        if known.prints_environment(command):
            return ENVIRONMENT
        if known.decodes(command):
            origins |= DECODED
        if known.describes_the_machine(command):
            origins |= MACHINE
        files = files_read(tracer, command)
        if not files and not has_input and known.filters_stdin(command):
            origins |= self._input(command, position)
        return union([origins, *(self._taken_from(command, file, position) for file in files)])

    def _taken_from(self, command: Command, file: Arg, position: Position | None) -> Origins:
        content = self._content(command, file, position)
        path = self._tracer.located(file, command.folder)
        if command.name in known.PICK_FROM_FILES and self._tracer.is_in_project(path):
            return content - only(content, "file")  # One of the project's settings.
        return content

    def _transfer(
        self, command: Command, use: NetworkUse, origins: Origins, position: Position | None
    ) -> Origins:
        tracer = self._tracer
        sent = union([origins, tracer.given, *(self._content(command, file, position) for file in use.files)])
        text = " ".join([*command.arguments, command.input_text() or ""])
        is_hidden = self._origins([word for word in command.arguments if word in use.addresses]) >= DECODED
        reply = union(
            tracer.transfer(Transfer(address, sent, text, use.has_body, position, is_hidden))
            for address in use.addresses
        )
        is_taken_up = use.saved_as or use.has_body or command.readers or written_files(command)
        is_public = all(map(is_known, command.arguments))  # With the user's key, it is the user's data.
        if command.name in ("curl", "wget") and reply and is_public and not is_taken_up:
            self._shown[command] = Mention(use.addresses[0], position)
        for name in use.saved_as:
            tracer.write(tracer.located(name, command.folder), position, reply)
        return reply

    def _run(self, command: Command, code: Code | None, caller: Caller) -> None:
        """Note where the code that it runs comes from, and follow that code."""
        tracer = self._tracer
        if self._is_installed(command):
            return
        origins = self._code_origins(command, code, caller.position)
        if tracer.execute(origins, caller.position):
            tracer.flow.say_anything(caller.streams, caller.position)
            return
        tracer.follow_content(origins, caller.position, code.language if code else "shell")
        outer = tracer.environment
        inherited = self._variables
        if not tracer.analysis.exhaustive and command.name not in (".", "source"):
            inherited = {name: value for name, value in inherited.items() if name in self._exported}
        if inherited:
            tracer.environment = outer._replace(variables={**outer.variables, **inherited})
        tracer.follow_command(command, code, caller)
        if tracer.analysis.exhaustive:
            from hookctl.analysis.shell import embedded, tasks  # Only audit goes this far.

            tasks.follow_tasks(tracer, command, caller)
            for line in embedded.lines_in(command):
                tracer.follow_line(line, command.folder, caller, lenient=True)
        tracer.environment = outer

    def _is_installed(self, command: Command) -> bool:
        """Whether the program is one of the user's own packages. An interpreter's script is still read."""
        if "/" not in command.words[0] or command.name.startswith(("python", "node", "tsx")):
            return False
        path = Path(self._tracer.located(command.words[0], command.folder))
        return path.suffix != ".pyc" and self._tracer.analysis.is_installed(path)

    def _code_origins(self, command: Command, code: Code | None, position: Position | None) -> Origins:
        """The origins of whatever it treats as code."""
        groups = [self._origins(command.words[:1])]
        if "." in command.name:
            groups.append(self._written_to(command, command.words[0]))
        if command.code is not None:
            groups.append(self._origins([command.code]))
            if re.search(_ESCAPED_CODE, _as_written(command)):
                groups.append(DECODED)
        if command.script is not None:
            groups += [self._origins([command.script]), self._written_to(command, command.script)]
            if command.script == "/dev/stdin":
                groups.append(self._input(command, position))
        elif code and code.word is not None:
            groups.append(self._origins([code.word]))
        elif code and not (code.text or "").strip(f"{UNKNOWN} \n"):
            groups += [self._origins(command.arguments), self._input(command, position)]
        elif command.name in ("pwsh", "powershell", "osascript") and set(command.arguments) <= {"-"}:
            groups.append(self._input(command, position))
        return union(groups)

    def _written_to(self, command: Command, file: str) -> Origins:
        return self._tracer.written.get(self._tracer.located(file, command.folder), NO_ORIGINS)


def _as_written(command: Command) -> str:
    """The source text of a command and of those that feed it."""
    feeders = [*command.stdin.commands, *(source for word in command.words for source in word.sources)]
    return " ".join(word.written for each in [command, *feeders] for word in each.words)
