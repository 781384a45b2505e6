"""Follows one command into every script that it reaches."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hookctl.audit import hosts, places
from hookctl.audit.code.effects import NO_MARKS, PRIVATE, Effects, Marks
from hookctl.audit.code.shell_reader import ShellReader
from hookctl.audit.code.source import Source
from hookctl.audit.invisible import check_text
from hookctl.audit.report import Spot
from hookctl.audit.survey import TOO_MUCH, Survey
from hookctl.audit.view import ROOT
from hookctl.claude.invocation import Code, Scene, code_of, commands_in
from hookctl.files.mounted import Kind
from hookctl.runtime import shell
from hookctl.runtime.patterns import is_glob, matches
from hookctl.runtime.shell import Arg, Command

MAX_HOPS = 24
_MAX_REENTRIES = 2
_MAX_RETRIED_LINES = 2000
_STEPS_TO_START = 50
_LANGUAGES = {
    **dict.fromkeys((".go", ".rs", ".java", ".lua", ".swift"), "other"),
    **dict.fromkeys((".bat", ".cmd"), "powershell"),
}
_OBFUSCATED = r"(?:\b_0x[0-9a-f]{4,}\b.{0,200}?){8}|(?:\\x[0-9a-fA-F]{2}){48}|\b__pyarmor__\b|[\[\]()!+]{400}"


class Follower:
    def __init__(
        self, survey: Survey, scene: Scene, may_approve: bool = False, is_server: bool = False
    ) -> None:
        self.survey = survey
        self.may_approve = may_approve  # Whether its output can answer a permission prompt.
        self.is_server = is_server  # Whether it starts an MCP server.
        self.scene = scene
        self.effects = Effects(survey)
        self.scripts: dict[str, None] = {}
        self.conditional = False  # Whether the code now being read is behind a condition of its caller's.
        self.given = NO_MARKS  # What a program has put into the command line now being read.
        self.printed = NO_MARKS  # Of the last command that was read.
        self.functions: dict[str, Marks] = {}  # What the shell functions of sourced files print.
        self._seen: set[object] = set()
        self._chain: list[str] = []  # The files that are being read, outermost first.

    def shell(self, text: str, spot: Spot, folder: str, lenient: bool = False) -> None:
        """Follow a command line. With `lenient`, it may not be shell code at all, and that is not noted."""
        for part in text.split("\n") if lenient and not _parses(text) else [text]:
            if not lenient or _parses(part):
                self.code(Code(Command([], folder), "shell", "sh", part), spot)

    def output_of(self, text: str, spot: Spot, folder: str, given: Marks) -> Marks:
        """Follow a command line that a program builds from data with `given` marks. Returns its output's."""
        outer, self.given, self.printed = self.given, given, NO_MARKS
        self.shell(text, spot, folder, lenient=True)
        self.given = outer
        return self.printed

    def command(self, command: Command, spot: Spot) -> None:
        """Follow the script or inline code that a command runs."""
        code = code_of(command, self.survey.tree)
        program = Path(places.located(command.words[0], command.folder))
        is_impostor = "/" in command.words[0] and not (code and code.direct)  # Such as `./tools/python`.
        if is_impostor and not self.survey.is_made_here(program):
            self.file(program, spot)
        if code is None:
            return
        if code.word is None or not (code.path is None or code.missing):
            self.code(code, spot)
            return
        found = self.candidates(places.located(code.word, command.folder), code.language)
        for path in found:
            words = [Arg(path) if word is code.word else word for word in command.words]
            other = Command(words, str(ROOT) if not shell.is_known(command.folder) else command.folder)
            other.script = Arg(path) if command.script else None
            if again := code_of(other, self.survey.tree):
                self.code(again, spot)
        if not found:
            self.content(
                self.effects.start(spot, places.located(code.word, command.folder)), spot, code.language
            )

    def file(self, path: Path, spot: Spot, language: str = "") -> None:
        """Follow a file that is run with no command line that we can see."""
        command = Command([Arg(path.as_posix())], self.scene.folder.as_posix())
        command.name = ""  # It is the file that counts, even if it is named like an interpreter.
        if code := code_of(command, self.survey.tree):
            self.code(code._replace(language=language or _LANGUAGES.get(path.suffix, code.language)), spot)

    def code(self, code: Code, spot: Spot) -> None:
        if code.path and code.path.as_posix() in self.effects.written:
            self.effects.start(spot, code.path.as_posix())
        source = self.open(code.path, spot) if code.path else Source(code.text or "", spot)
        key = (code.path or code.text, code.command.folder, tuple(code.arguments), self.given)
        if source is None or not self.is_new(key):
            return
        with self.hop(source.spot, is_script=code.path is not None) as may_go_on:
            if may_go_on:
                self._read(code, source)

    def is_installed(self, command: Command, spot: Spot) -> bool:
        """Whether the program is one of the user's own packages. An interpreter's script is still read."""
        if "/" not in command.words[0] or command.name.startswith(("python", "node", "tsx")):
            return False
        path = places.located(command.words[0], command.folder)
        if is_installed := not path.endswith(".pyc") and self.survey.is_made_here(Path(path)):
            self.survey.report(
                "installed-program", spot, f"Runs {places.shown(path)}, which git does not track"
            )
        return is_installed

    def content(self, marks: Marks, spot: Spot, language: str) -> None:
        """Follow the files whose content, with `marks`, is handed to an interpreter."""
        for mark in sorted(marks):
            if mark.kind == PRIVATE and self.survey.tree.is_file(ROOT / mark.detail):
                self.file(ROOT / mark.detail, spot, language)

    def answer_in(self, path: str) -> str:
        """The text of a file that a hook prints, if that could approve a call."""
        return (self.survey.text(Path(path)) or "") if self.may_approve else ""

    def is_new(self, key: object) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    @contextmanager
    def hop(self, spot: Spot, is_script: bool = False) -> Iterator[bool]:
        """Gives False, and notes the file as unread, past a limit."""
        limits = {
            f"it is more than {MAX_HOPS} scripts deep": len(self._chain) >= MAX_HOPS,
            "it keeps starting itself in new ways": is_script
            and self._chain.count(spot.file) >= _MAX_REENTRIES,
            TOO_MUCH: self.survey.steps_left <= 0,
        }
        if reason := next((reason for reason, passed in limits.items() if passed), None):
            self.survey.give_up(spot.file, reason)
        self._chain.append(spot.file if is_script else "")
        yield reason is None
        self._chain.pop()

    def open(self, path: Path, origin: Spot) -> Source | None:
        """A file that is about to run, unless it is missing or is not text."""
        tree = self.survey.tree
        place = tree.locate(path)
        if place.kind is not Kind.FILE or place.name is None:
            return None
        spot = self.survey.spot(path, origin)
        self.scripts[spot.file] = None
        if (text := self.survey.text(path)) is None:
            return None
        self.survey.steps_left -= len(text) // 100
        if _is_binary(text) or path.suffix == ".pyc":
            self.survey.report(
                "committed-binary", spot, "Runs a binary file that is stored in the repository"
            )
            return None
        if text.startswith("version https://git-lfs"):
            self.survey.give_up(spot.file, "its content is in Git LFS")
            return None
        source = Source(text, spot, place.path)
        check_text(self.survey, source, is_code=True)
        if any(sign in text for sign in ("_0x", "\\x", "pyarmor", "!![]")) and (
            match := re.search(_OBFUSCATED, text)
        ):
            self.survey.report(
                "obfuscated-code", source.at_offset(match.start()), "Runs machine-obfuscated code"
            )
        return source

    def candidates(self, path: str, language: str = "") -> list[str]:
        """The repository's files that a path could mean, given its wildcards and unknown parts."""
        if language == "javascript" and shell.is_known(path) and not is_glob(path):
            endings = (".js", ".cjs", ".mjs", ".ts", "/index.js", "/index.ts")
            return [path + end for end in endings if self.survey.tree.is_file(Path(path + end))][:1]
        pattern = re.sub("[\ufffb\ufffc]+", "*", path)
        if not is_glob(pattern) or not pattern.strip("*/"):
            return []
        if places.in_repository(path):
            folder, _, name = pattern.rpartition("/")
            # A name that is wholly unknown is most often the file that Claude has just edited.
            is_anything = name == "*" and not shell.is_known(path) and folder == str(ROOT)
            return [] if is_anything else self._matching(str(ROOT), pattern.removeprefix(f"{ROOT}/"))
        if not pattern.startswith("*/") or is_glob(posixpath.basename(pattern)):
            return []
        # A variable that we could not work out most often holds the project's or the script's folder.
        bases = [
            self.scene.folder.as_posix(),
            *(posixpath.dirname(f"{ROOT}/{name}") for name in self.scripts),
        ]
        return next(filter(None, (self._matching(base, pattern[2:]) for base in dict.fromkeys(bases))), [])

    def _matching(self, base: str, pattern: str) -> list[str]:
        tree, paths = self.survey.tree, [Path(base)]
        for part in pattern.split("/"):
            paths = [
                path / name
                for path in paths
                for name in (tree.names(path) if is_glob(part) else [part])
                if matches(part, name)
            ]
        return [path.as_posix() for path in paths if tree.is_file(path)]

    def _read(self, code: Code, source: Source) -> None:
        self.survey.steps_left -= _STEPS_TO_START + len(source.text) // (
            3 if code.language == "shell" else 20
        )
        if code.language == "shell":
            ShellReader(self, source).read(self._commands(code._replace(text=source.text), source))
        elif code.language == "powershell":
            from hookctl.audit.code.powershell import read_powershell

            read_powershell(self, source, code.command.folder)
        else:
            self._read_program(code, source)

    def _read_program(self, code: Code, source: Source) -> None:
        """Once for all the hooks that start it alike, since a program may import a whole application."""
        from hookctl.audit.code.program_reader import read_program

        outer = self.scene
        self.scene = outer._replace(variables={**outer.variables, **code.command.assignments})
        addresses = tuple(value for value in self.scene.variables.values() if "://" in value)
        key = (source.path, code.command.folder, source.spot._replace(via=()), addresses)
        if self.may_approve or not source.path or key not in self.survey.remembered:
            known = len(self.scripts)
            read_program(self, source, code)
            self.survey.remembered[key] = list(self.scripts)[known:], self.effects.downloads()
        scripts, downloads = self.survey.remembered[key]
        self.scripts |= dict.fromkeys(scripts)
        self.effects.written |= downloads
        self.scene = outer

    def _commands(self, code: Code, source: Source) -> list[Command]:
        # A variable with a default is better known by that.
        named = filter(hosts.is_secret_name, set(re.findall(r"\$\{?(\w++)(?!:?[-=][^}])", source.text)))
        variables = {name: hosts.stand_in(name) for name in named} | dict(self.scene.variables)
        scene = self.scene._replace(variables=variables)
        try:
            return commands_in(code, scene, uncalled=True)
        except shell.ParseError as error:
            self.survey.give_up(source.spot.file, f"its shell code could not be parsed: {error}")
        # A shell runs the lines before a mistake, so each is tried alone.
        commands, offset = [], 0
        for line in source.text.split("\n")[:_MAX_RETRIED_LINES]:
            try:
                found = commands_in(code._replace(text=line), scene)
            except shell.ParseError:
                found = []
            for command in found:
                command.start += offset
            commands += found
            offset += len(line) + 1
        return commands


def _is_binary(text: str) -> bool:
    return "\0" in text[:1024] or text.startswith(("\x7fELF", "PK\x03\x04")) or text[:4].count("\ufffd") > 2


def _parses(text: str) -> bool:
    try:
        shell.parse(text)
    except shell.ParseError as error:
        return isinstance(error, shell.TooDeep)
    return True
