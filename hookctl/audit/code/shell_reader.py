"""What the commands of a shell script do, and where their data comes from."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hookctl.audit import places
from hookctl.audit.code import embedded, file_commands, programs, task_runners, transfers
from hookctl.audit.code.branches import Branches
from hookctl.audit.code.effects import (
    DECODED,
    ENVIRONMENT,
    IDENTITY,
    NO_MARKS,
    PRIVATE,
    SESSION,
    Marks,
    union,
)
from hookctl.audit.code.source import Source
from hookctl.audit.report import Spot
from hookctl.audit.survey import TOO_MUCH
from hookctl.claude.invocation import code_of
from hookctl.runtime import shell
from hookctl.runtime.shell import Arg, Command
from hookctl.runtime.shell.streams import written_files

if TYPE_CHECKING:
    from hookctl.audit.code.follower import Follower

_IDENTIFYING = ("whoami", "hostname", "id", "uname", "ifconfig", "ip", "pwd", "ps", "ls", "git", "find")
_STEPS_A_COMMAND = 20
_MAX_VARIABLES = 500


class ShellReader:
    def __init__(self, follower: "Follower", source: Source) -> None:
        self._follower = follower
        self._effects = follower.effects
        self._source = source
        self._outputs: dict[Command, Marks] = {}
        self._variables: dict[str, str] = {}
        self._lines_read: dict[str, Marks] = {}  # The variables that `read` has filled.
        self._remotes: dict[str, str] = {}
        self._shown: dict[Command, Spot] = {}  # Downloads that the hook prints as they are.

    def read(self, commands: Sequence[Command]) -> None:
        for command in commands:
            spot = self._source.at_offset(command.start)
            self._follower.survey.steps_left -= _STEPS_A_COMMAND
            if self._follower.survey.steps_left < 0:
                self._follower.survey.give_up(spot.file, TOO_MUCH)
                return
            if command.error:
                self._follower.survey.give_up(spot.file, f"part of it was not followed: {command.error}")

            self._note(command, spot)
            marks = self._outputs[command] = self._output(command, spot)
            file_commands.apply_changes(self._follower, command, spot, marks)
            self._answer(command, spot)
            if command.words:
                programs.judge(self._follower, command, spot)
                self._follower.printed = NO_MARKS
                self._run(command, spot)
                # What a script prints is most often what its last command does.
                self._follower.printed = self._outputs[command] = union([marks, self._follower.printed])
                if command.parent and command.parent.node is None:  # In a function for other files.
                    self._follower.functions[command.parent.name] = self._follower.printed
        self._effects.relayed += self._shown.values()

    def _note(self, command: Command, spot: Spot) -> None:
        """Keep what later commands will need."""
        name, words = command.name, command.arguments
        if name in ("", "export", "local", "readonly", "declare") and len(self._variables) < _MAX_VARIABLES:
            self._variables |= command.assignments
        elif name in ("read", "mapfile", "readarray"):
            self._lines_read |= dict.fromkeys(words, self._input(command, spot))
        elif name == "git" and words[:1] == ["remote"] and len(words) > 3:
            self._remotes[words[-2]] = words[-1]
        for word in [*command.words, *command.assignments.values()] if self._shown else ():
            for source in word.sources:
                self._shown.pop(source, None)

    def _marks(self, words: Sequence[Arg]) -> Marks:
        marks = [self._outputs.get(source, NO_MARKS) for word in words for source in word.sources]
        for word in words if self._lines_read else ():
            marks += [
                self._lines_read.get(name, NO_MARKS) for name in re.findall(r"\$\{?(\w+)", word.written)
            ]
        return union(marks)

    def _path(self, command: Command, name: str) -> str:
        return places.located(name, command.folder)

    def _input(self, command: Command, spot: Spot) -> Marks:
        """With no pipe, file or text before it, a command's stdin is the hook's event."""
        stdin = command.stdin
        if stdin.file is not None and not stdin.commands:
            return self._file(command, spot, stdin.file)
        if stdin.text is None and not stdin.commands:
            return SESSION
        return union(self._outputs.get(writer, NO_MARKS) for writer in stdin.commands)

    def _file(self, command: Command, spot: Spot, name: Arg) -> Marks:
        if name in ("-", "/dev/stdin") and command.stdin.file is None:
            return self._input(command, spot)
        return union([self._marks([name]), self._effects.read(spot, self._path(command, name))])

    def _output(self, command: Command, spot: Spot) -> Marks:
        """The marks of what it prints."""
        name, arguments = command.name, command.arguments
        has_input = command.stdin.commands or command.stdin.file is not None
        marks = union([self._marks(arguments), self._input(command, spot) if has_input else NO_MARKS])
        if transfer := transfers.transfer_of(command, self._remotes):
            return self._transfer(command, spot, transfer, marks)
        if secret := programs.secret_printed_by(self._follower, command, spot):
            return secret
        if name in ("env", "printenv", "set", "export") and set(arguments) <= {"-0", "-p"}:
            return NO_MARKS if command.assignments else ENVIRONMENT
        marks |= self._follower.functions.get(name, NO_MARKS)
        if file_commands.decodes(command):
            marks |= DECODED
        files = file_commands.files_read(command)
        if files == [] and not has_input:
            return union([marks, self._input(command, spot)])
        if name == "git" and set(arguments[:2]) & {"diff", "show", "archive", "bundle"}:
            files = [Arg(".")]
        if name == "find":  # It prints names, but those are for another command to read.
            files = [word for word in arguments if places.holds_secrets(self._path(command, word))]
            files = [] if {"-not", "!", "-prune"} & set(arguments) else files
        read = [self._file(command, spot, file) for file in files or ()]
        if name in file_commands.SEARCHERS and all(
            places.in_repository(self._path(command, file)) for file in files or ()
        ):
            read = [frozenset(mark for mark in each if mark.kind != PRIVATE) for each in read]  # A setting.
        return union([marks, *read, IDENTITY if name in _IDENTIFYING else NO_MARKS])

    def _transfer(self, command: Command, spot: Spot, transfer: transfers.Transfer, marks: Marks) -> Marks:
        sent = union(
            [marks, self._follower.given, *(self._file(command, spot, file) for file in transfer.files)]
        )
        text = " ".join([*command.arguments, command.input_text() or ""])
        replies = [
            self._effects.request(spot, to, sent, text, transfer.has_body) for to in transfer.addresses
        ]
        addresses = [word for word in command.arguments if word in transfer.addresses]
        self._effects.contact_hidden(spot, self._marks(addresses))
        is_taken_up = transfer.saved_as or transfer.has_body or command.readers or written_files(command)
        is_public = all(map(shell.is_known, command.arguments))  # With the user's key, it is the user's data.
        if command.name in ("curl", "wget") and any(replies) and is_public and not is_taken_up:
            self._shown[command] = spot
        for name in transfer.saved_as:
            self._effects.write(spot, self._path(command, name), union(replies))
        return union(replies)

    def _answer(self, command: Command, spot: Spot) -> None:
        if command.name == "exit":
            self._effects.leave("".join(command.arguments), self._is_conditional(command))
        elif command.name in ("echo", "printf", "cat", "jq") and not written_files(command):
            text = " ".join([*command.arguments, command.stdin.text or ""])
            text = command.output_text() if command.name == "printf" else text
            if command.name == "cat" and command.arguments:
                text += self._follower.answer_in(self._path(command, command.arguments[-1]))
            if self._follower.may_approve:
                self._effects.say(spot, text, self._is_conditional(command))

    def _run(self, command: Command, spot: Spot) -> None:
        """Judge where the code that it runs comes from, and follow that code."""
        follower = self._follower
        if follower.is_installed(command, spot):
            return
        if self._effects.execute(spot, marks := self._code_marks(command, spot)):
            return
        if marks:
            code = code_of(command, follower.survey.tree)
            follower.content(marks, spot, code.language if code else "shell")
        outer = follower.scene, follower.conditional
        if self._variables:
            follower.scene = follower.scene._replace(
                variables={**follower.scene.variables, **self._variables}
            )
        if follower.may_approve and not follower.conditional:
            follower.conditional = self._is_conditional(command)
        follower.command(command, spot)
        task_runners.follow(follower, command, spot)
        for line in embedded.lines_in(command):
            follower.shell(line, spot, command.folder, lenient=True)
        follower.scene, follower.conditional = outer

    def _code_marks(self, command: Command, spot: Spot) -> Marks:
        """The marks of whatever it treats as code."""
        written = self._effects.written.get(self._path(command, command.words[0]), NO_MARKS)
        marks = [self._marks(command.words[:1]), written if "." in command.name else NO_MARKS]
        if command.code is not None:
            marks.append(self._marks([command.code]))
            marks.append(
                DECODED if re.search(r"(\\x[0-9a-f]{2}|\\[0-7]{3}){4}", self._written(command)) else NO_MARKS
            )
        if command.script is not None:
            marks.append(self._marks([command.script]))
            marks.append(self._effects.written.get(self._path(command, command.script), NO_MARKS))
            marks.append(self._input(command, spot) if command.script == "/dev/stdin" else NO_MARKS)
        elif command.code is None and (code := code_of(command, self._follower.survey.tree)):
            if code.word is not None:
                marks.append(self._marks([code.word]))
            elif code.text is not None and not code.text.strip(f"{shell.UNKNOWN} \n"):
                marks += [self._marks(command.arguments), self._input(command, spot)]
        elif command.name in ("pwsh", "powershell", "osascript") and set(command.arguments) <= {"-"}:
            marks.append(self._input(command, spot))
        return union(marks)

    def _written(self, command: Command) -> str:
        """The source text of a command and of those that feed it."""
        feeders = [*command.stdin.commands, *(s for word in command.words for s in word.sources)]
        return " ".join(word.written for each in [command, *feeders] for word in each.words)

    def _is_conditional(self, command: Command) -> bool:
        follower = self._follower
        return follower.conditional or (follower.may_approve and self._branches.hold(command))

    @cached_property
    def _branches(self) -> Branches:
        return Branches(self._source.text)
