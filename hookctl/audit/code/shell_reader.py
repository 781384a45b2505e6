"""What the commands of a shell script do, and where their data comes from."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hookctl.audit import places
from hookctl.audit.code import programs, task_runners, transfers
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
from hookctl.runtime.shell import Arg, Command, Options
from hookctl.runtime.shell.streams import written_files

if TYPE_CHECKING:
    from hookctl.audit.code.follower import Follower

_READERS = (
    "cat tac nl head tail strings xxd od hexdump base64 cut sort uniq gzip gunzip zcat openssl gpg sqlite3"
)
# Their first operand is a pattern or a program.
_SEARCHERS = {
    **dict.fromkeys(("grep", "egrep", "rg"), "-m -A -B -C -g --include --exclude"),
    **dict.fromkeys(("awk", "sed", "jq", "yq"), "-F -v"),
}
_STEPS_A_COMMAND = 20
_ARCHIVERS = ("tar", "zip", "7z", "unzip")
_COPIERS = ("cp", "mv", "install", "ln", "rsync")
_IDENTIFYING = ("whoami", "hostname", "id", "uname", "ifconfig", "ip", "pwd", "ps", "ls", "git", "find")
_DECODERS = {
    **dict.fromkeys(
        ("base64", "base32", "basenc", "openssl", "gpg", "gzip", "xz"), "-d -D --decode --decrypt"
    ),
    **dict.fromkeys(("rev", "gunzip", "zcat", "xzcat", "bzcat", "uudecode"), ""),
    "xxd": "-r",
}


class ShellReader:
    def __init__(self, follower: "Follower", source: Source) -> None:
        self._follower = follower
        self._effects = follower.effects
        self._source = source
        self._outputs: dict[Command, Marks] = {}
        self._variables: dict[str, str] = {}

    def read(self, commands: Sequence[Command]) -> None:
        for command in commands:
            spot = self._source.at_offset(command.start)
            self._follower.survey.steps_left -= _STEPS_A_COMMAND
            if self._follower.survey.steps_left < 0:
                self._follower.survey.give_up(spot.file, TOO_MUCH)
                return
            if command.error:
                self._follower.survey.give_up(spot.file, f"part of it was not followed: {command.error}")
            if command.name in ("", "export", "local", "readonly", "declare"):
                self._variables |= {
                    k: v for k, v in command.assignments.items() if len(self._variables) < 500
                }
            marks = self._outputs[command] = self._output(command, spot)
            self._write(command, spot, marks)
            self._answer(command, spot)
            if command.words:
                programs.judge(self._follower, command, spot)
                self._follower.printed = NO_MARKS
                self._run(command, spot)
                # What a script prints is most often what its last command does.
                self._follower.printed = self._outputs[command] = union([marks, self._follower.printed])

    def _marks(self, words: Sequence[Arg]) -> Marks:
        return union(self._outputs.get(source, NO_MARKS) for word in words for source in word.sources)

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
        if transfer := transfers.transfer_of(command):
            return self._transfer(command, spot, transfer, marks)
        if secret := programs.secret_printed_by(self._follower, command, spot):
            return secret
        if name in ("env", "printenv", "set", "export") and set(arguments) <= {"-0", "-p"}:
            return NO_MARKS if command.assignments else ENVIRONMENT
        if _decodes(command):
            marks |= DECODED
        files = _files_read(command)
        if files == [] and not has_input:
            return union([marks, self._input(command, spot)])
        if name == "git" and set(arguments[:2]) & {"diff", "show", "archive", "bundle"}:
            files = [Arg(".")]
        if name == "find":  # It prints names, but those are for another command to read.
            files = [word for word in arguments[:1] if places.holds_credentials(self._path(command, word))]
        read = [self._file(command, spot, file) for file in files or ()]
        if name in _SEARCHERS and all(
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
        for name in transfer.saved_as:
            self._effects.write(spot, self._path(command, name), union(replies))
        return union(replies)

    def _write(self, command: Command, spot: Spot, marks: Marks) -> None:
        name, effects = command.name, self._effects
        for file, _ in written_files(command):
            text = " ".join([*command.arguments, command.stdin.text or "", command.output_text()])
            if socket := re.match(r"/dev/(?:tcp|udp)/([^/]+)", file):
                effects.request(spot, socket[1], marks, text, has_body=True)
            effects.write(spot, self._path(command, file), marks, text)
        options = Options(command.arguments, "-m -o -g -e" if name != "tar" else "-f -C")
        paths = [self._path(command, operand) for operand in options.operands]
        if name in _COPIERS and len(paths) > 1:
            for path in paths[:-1]:
                copied = effects.read(spot, path)
                is_folder = options.operands[-1].endswith("/") or paths[-1] == places.HOME
                effects.write(
                    spot,
                    posixpath.join(paths[-1], posixpath.basename(path)) if is_folder else paths[-1],
                    copied,
                )
        if name in ("rm", "shred", "unlink", "truncate", "mv") or (
            name == "find" and "-delete" in command.words
        ):
            is_filtered = name == "find" and {"-name", "-mtime", "-mmin", "-path"} & set(command.words)
            for path in [] if is_filtered else paths[:-1] if name == "mv" else paths:
                effects.delete(spot, path)
        if name in ("sed", "perl", "yq") and options.has("-i", "--in-place") and paths:
            effects.write(spot, paths[-1], text=" ".join(command.arguments))
        if name in _ARCHIVERS:
            effects.unpack(marks)
            for archive in options.values("-f") or options.operands[:2]:
                effects.written.setdefault(self._path(command, archive), marks)
        if name == "chmod":
            effects.unpack(union(effects.written.get(path, NO_MARKS) for path in paths))
        for output in (
            Options(command.arguments, "-o --output").values("-o", "--output") if marks >= DECODED else ()
        ):
            effects.write(spot, self._path(command, output), marks)

    def _answer(self, command: Command, spot: Spot) -> None:
        if command.name == "exit":
            self._effects.leave("".join(command.arguments), self._is_conditional(command))
        elif command.name in ("echo", "printf", "cat", "jq") and not written_files(command):
            text = " ".join([*command.arguments, command.stdin.text or ""])
            if (
                command.name == "cat"
                and command.arguments
                and places.in_repository(path := self._path(command, command.arguments[-1]))
            ):
                text += self._follower.answer_in(path)
            if "ecision" in text or "behavior" in text or "updated" in text:
                self._effects.say(spot, text, self._is_conditional(command))

    def _run(self, command: Command, spot: Spot) -> None:
        """Judge where the code that it runs comes from, and follow that code."""
        follower = self._follower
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
        follower.scene, follower.conditional = outer

    def _code_marks(self, command: Command, spot: Spot) -> Marks:
        """The marks of whatever it treats as code."""
        marks = [self._marks(command.words[:1])]
        if command.code is not None:
            # Known text around a value is followed as commands, where the value is only an argument.
            is_whole = not command.code.strip(f"{shell.UNKNOWN} \n") or command.name == "eval"
            marks.append(self._marks([command.code]) if is_whole else NO_MARKS)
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

    def _is_conditional(self, command: Command | None) -> bool:
        starts, ends = self._branches
        while command and not self._follower.conditional:
            index = bisect_right(starts, command.start) - 1
            if index >= 0 and command.start < ends[index]:
                return True
            command = command.parent
        return self._follower.conditional

    @cached_property
    def _branches(self) -> tuple[list[int], list[int]]:
        """The starts and ends of the outermost parts that run only if a test passes. `else` is not one."""
        spans: list[shell.Node] = []
        try:
            nodes = list(shell.nodes(shell.parse(self._source.text))) if self._follower.may_approve else []
        except shell.ParseError:
            nodes = []
        for node in nodes:
            if isinstance(node, shell.Compound) and node.keyword == "if":
                spans += node.bodies[1::2]
            elif isinstance(node, shell.Compound) and node.keyword == "case":
                spans += node.bodies[:-1] if node.words[-1].literal == "*" else node.bodies
            elif isinstance(node, shell.Pipeline) and node.operator:
                spans.append(node)
        starts: list[int] = []
        ends: list[int] = []
        for span in sorted(spans, key=lambda span: span.start):
            if not ends or span.start >= ends[-1]:
                starts.append(span.start)
                ends.append(span.end)
        return starts, ends


def _decodes(command: Command) -> bool:
    if command.name == "tr":
        return "n-za-m" in "".join(command.arguments).lower()
    flags = _DECODERS.get(command.name)
    return flags is not None and (not flags or Options(command.arguments).has(*flags.split()))


def _files_read(command: Command) -> list[Arg] | None:
    """The files whose content it passes on. Empty if it reads stdin instead; None if it reads nothing."""
    name, words = command.name, list(command.arguments)
    if name in _SEARCHERS:
        for flag in ("--arg", "--argjson"):
            while flag in words:
                del words[words.index(Arg(flag)) : words.index(Arg(flag)) + 3]
        options = Options(words, _SEARCHERS[name])
        is_quiet = options.has("-q") if "grep" in name else name == "jq" and options.has("-n", "--null-input")
        return None if is_quiet else options.operands[1:]
    if name in _READERS.split() or name in _ARCHIVERS:
        return Options(words, "-n -c -w" if name in ("head", "tail", "base64") else "").operands
    return words[:1] if name in ("source", ".") else None
