"""What the walker yields: commands with expanded words."""

from __future__ import annotations

import posixpath

from hookctl.runtime.paths import from_windows, has_drive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Protocol

    from hookctl.runtime.shell.syntax import Node

    class KnownText(Protocol):
        """What a command may ask of the walk that found it. streams.py has the answers."""

        def read(self, command: Command) -> str | None: ...
        def output(self, command: Command) -> str: ...
        def file(self, command: Command, name: Arg) -> str | None: ...
        def is_stored(self, command: Command, name: Arg) -> bool: ...
        def is_folder(self, command: Command, name: Arg) -> bool: ...


# These stand in a word for a part that cannot be worked out, and for a variable that nothing set.
UNKNOWN = "\ufffc"
UNSET = "\ufffb"
SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")
FIND = ("find", "gfind", "bfs")
# GNU's programs, as Homebrew names them.
_GNU_NAMES = (
    "gcat",
    "gcp",
    "gdd",
    "ghead",
    "gln",
    "gmv",
    "gshred",
    "gsort",
    "gtail",
    "gtar",
    "gtee",
    "gtruncate",
)
_FIND_UNSELECTIVE = ("-type", "-mindepth", "-maxdepth", "-depth", "-xdev", "-print", "-print0", "-delete")


def is_known(text: str) -> bool:
    return UNKNOWN not in text and UNSET not in text


def quoted(text: str) -> str:
    """`text` as one shell word. `shlex` would import `re`."""
    return "'" + text.replace("'", "'\\''") + "'"


def absolute(folder: str, path: str) -> str:
    """`path` as seen from `folder`, with `..` kept. One that starts with an unknown part may be anywhere."""
    if has_drive(folder) or has_drive(path):
        path = from_windows(path)
    if is_known(path[:1]) and not has_drive(path):
        return posixpath.join(folder, path)
    return str(path)


def spelled_out(words: Sequence[Arg], options: str) -> list[Arg]:
    """`words` with `--forc` as `--force`, where it is the start of just one of `options`."""
    names = options.split()
    result: list[Arg] = []
    for index, word in enumerate(words):
        if word == "--":
            return [*result, *words[index:]]
        given, equals, value = word.partition("=")
        fitting = [name for name in names if given.startswith("--") and name.startswith(given)]
        result.append(word.with_text(fitting[0] + equals + value) if len(fitting) == 1 else word)
    return result


def find_roots(words: Sequence[Arg]) -> tuple[list[Arg], int]:
    """Where a `find` command starts, and the index of the word at which its expression does."""
    roots: list[Arg] = []
    index = 1
    while index < len(words) and _is_find_flag(words[index]):
        if words[index] == "-f":  # BSD's way to give a root.
            index += 1
            roots += words[index : index + 1]
        index += 1
    while index < len(words) and words[index][:1] not in "-(!":
        roots.append(words[index])
        index += 1
    return roots or [Arg(".")], index


def _is_find_flag(word: str) -> bool:
    return word in ("-f", "--") or (word[:1] == "-" and not word[1:].strip("HLPEXdsxO0123"))


class Arg(str):
    """An expanded word."""

    written = ""  # As it stands in the source.
    pattern = ""  # The glob that it is, or that it matched. A backslash marks a quoted character.
    sources: Sequence[Command] = ()  # The commands whose output it holds, also by way of a variable.

    def with_text(self, text: str) -> Arg:
        other = Arg(text)
        other.__dict__.update(self.__dict__)
        return other


class Input:
    """A command's stdin: a heredoc or here-string, a file, or earlier stages of its pipeline."""

    def __init__(
        self, text: str | None = None, file: Arg | None = None, commands: Sequence[Command] = ()
    ) -> None:
        self.text = text
        self.file = file
        self.commands = commands  # Those that write to it directly. Each has its own `stdin`.


class Command:
    """A command that would run. A wrapper and the command that it wraps are one each."""

    node: Node | None = None  # In nested code, its offsets are into that code's text.
    start = 0  # Offset in the outermost text, of this command or of the one that holds it as a string.
    parent: Command | None = None  # The wrapper, shell, `eval`, `trap` or function call that runs it.
    assignments: Mapping[str, Arg] = {}  # `A=b cmd`, `env A=b cmd`, `export A=b`, or `A=b` with no words.
    redirects: Sequence[tuple[str, Arg]] = ()  # To and from files, as ("2>", path); no heredocs or `2>&1`.
    stdin = Input()
    readers: Sequence[Command] = ()  # The next stage of its pipeline.
    code: Arg | None = None  # The shell code that it runs. If that is known, its commands follow.
    script: Arg | None = None  # The file that it runs as shell code: `sh FILE`, `source FILE`.
    script_file = (
        ""  # The stored script, Makefile or package.json that holds it, if the surroundings read one.
    )
    is_wrapper = False  # Whether all that it does is to run the commands that follow it.
    is_captured = False  # Whether its own script pipes or substitutes its output.
    number = 0  # Its place among the commands that the walk gives.
    missed: Sequence[range] = ()  # The numbers of earlier commands that failed, or did not run, if it does.
    conditions: Sequence[
        Sequence[Command]
    ] = ()  # Each `if` test, or step before `&&` or `||`, that it hangs on.
    error = ""  # Why `code` could not be parsed.
    streams: KnownText | None = None

    def __init__(self, words: Sequence[Arg], folder: str) -> None:
        self.words = words
        self.folder = folder  # May hold UNKNOWN. A command comes once for each folder that it may run in.
        self.name = _program_name(first_of(words))

    @property
    def arguments(self) -> Sequence[Arg]:
        return self.words[1:]

    @property
    def via(self) -> list[str]:
        """The names of its parents, outermost first."""
        if not self.parent:
            return []
        return [*self.parent.via, self.parent.name]

    def comes_after(self, other: Command) -> bool:
        """Whether `other` has done its job by the time that this runs. In `a || b`, `a` has not."""
        return other.number < self.number and not any(other.number in numbers for numbers in self.missed)

    def input_text(self) -> str | None:
        """The text on its stdin, as far as it can be told. Parts of it may be UNKNOWN."""
        if self.streams:
            return self.streams.read(self)
        return self.stdin.text

    def output_text(self) -> str:
        if self.streams:
            return self.streams.output(self)
        return UNKNOWN

    def wrapping(self, words: Sequence[Arg], folder: str | None = None) -> Command:
        inner = Command(words, folder or self.folder)
        inner.parent, inner.node, inner.start = self, self.node, self.start
        inner.assignments, inner.stdin = self.assignments, self.stdin
        return inner

    def __repr__(self) -> str:
        return f"Command({list(self.words)!r}, {self.folder!r})"


def _program_name(word: str) -> str:
    name = word.rpartition("/")[2].removeprefix("=")  # In zsh, `=rm` is the path of rm.
    if name[-4:].lower() in (".exe", ".cmd"):
        return name.rpartition("\\")[2][:-4].lower()
    if name in _GNU_NAMES:
        return name[1:]
    return name


class ShellText:
    """Shell code that a program starts, such as a package's script. `file` is where it is stored."""

    def __init__(
        self, text: str, folder: str, file: str = "", arguments: Sequence[Arg] = (), line: int = 0
    ) -> None:
        self.text = text
        self.folder = folder
        self.file = file
        self.arguments = arguments  # `$0`, `$1` and so on.
        self.line = line  # In the file, if it is a recipe's.


class Surroundings:
    """What the walker may ask about the machine. This one knows nothing and touches nothing."""

    temporary_folder = "/tmp"
    decides_tests = False  # Whether to skip a branch that the disk or a script's arguments rule out.
    ignores_case = False  # In the names of programs.

    def note(self, command: Command) -> None:
        """Called for each command in turn, since one may change what a later one prints."""

    def is_folder(self, path: str) -> bool:
        return False

    def is_file(self, path: str) -> bool:
        return False

    def read(self, path: str) -> str | None:
        """The text of a stored file. The walker follows the scripts that it is given."""
        return None

    def started_by(self, command: Command) -> Sequence[ShellText]:
        """The shell code that a program such as `make` would run."""
        return ()

    def wrapped_by(self, command: Command) -> Sequence[Arg]:
        """The command that a program would run, although the walker does not know it for a wrapper."""
        return ()

    def glob(self, pattern: str, folder: str) -> list[str]:
        return []

    def output(self, command: Command, stdin: str | None) -> str | None:
        """What a program such as `ls` would print, if that can be told."""
        return None

    def never_fails(self, command: Command) -> bool:
        """Whether `$(COMMAND || other)` is sure to be the command's own output."""
        return False

    def found(self, find: Command, action: int) -> list[str]:
        """The paths that would reach the action at index `action` of a `find` command's words.

        This gives `ROOT/*` where the command picks everything, and otherwise something unknown in ROOT.
        """
        if find.name not in FIND:
            return [UNKNOWN]
        roots, start = find_roots(find.words)
        tests = [word for word in find.words[start : action or None] if word.startswith("-")]
        name = "*" if all(test in _FIND_UNSELECTIVE for test in tests) else UNKNOWN
        return [posixpath.join(root, name) for root in roots]


def first_of(words: Sequence[str]) -> str:
    return "".join(words[:1])


class Options:
    """A command line split as getopt would. `valued` names the options that take a value: "-n --depth".

    With `mixed` false, the first operand ends the options, as it does for a wrapper.
    """

    def __init__(self, words: Sequence[Arg], valued: str = "", mixed: bool = True) -> None:
        self.given: list[tuple[str, Arg]] = []
        self.operands: list[Arg] = []
        self.separator: int | None = None  # How many operands came before `--`.
        self._valued = valued.split()
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.separator = len(self.operands)
                break
            if word.startswith("-") and word != "-":
                self._read(word, rest)
                continue
            self.operands.append(word)
            if not mixed:
                break
        self.operands += rest

    def _read(self, word: Arg, rest: Iterable[Arg]) -> None:
        if word.startswith("--"):
            name, equals, value = word.partition("=")
            separate = name in self._valued and not equals
            self.given.append((name, next(iter(rest), Arg()) if separate else word.with_text(value)))
            return
        for index, letter in enumerate(word[1:], 2):
            if "-" + letter in self._valued:
                self.given.append(("-" + letter, word.with_text(word[index:]) or next(iter(rest), Arg())))
                return
            self.given.append(("-" + letter, Arg()))

    @property
    def first(self) -> Arg:
        """The first operand; empty if there is none."""
        return self.operands[0] if self.operands else Arg()

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.given)

    def values(self, *names: str) -> list[Arg]:
        return [value for name, value in self.given if name in names]

    def value(self, *names: str) -> Arg:
        return (self.values(*names) or [Arg()])[-1]
