"""What a command does, on each way through all the code that it reaches. Every reader fills in this record.

A `position` is in a script, or None for the command's own text. A path is absolute. Any text may hold
UNKNOWN for a part that cannot be worked out.
"""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from hookctl.analysis.checks import Check
from hookctl.analysis.checks import FieldPath as FieldPath
from hookctl.analysis.origins import NO_ORIGINS, Origins
from hookctl.analysis.source import line_and_column
from hookctl.claude.invocation import Code
from hookctl.files.document import Position
from hookctl.files.values import Json
from hookctl.runtime.shell import Command, Script

Stream = Literal["stdout", "stderr", ""]  # Nothing for a file, a pipe or a substitution.
# Whether an exit code becomes the hook's: yes, no, or as the code around it decides.
Fate = Literal["kept", "lost", "judged"]
ArmKind = Literal["test", "loop", "error", "other"]


class Arm(NamedTuple):
    """A stretch of code that may or may not run."""

    number: int
    condition: str  # As written.
    holds: bool = True  # False if the code runs when the condition fails, as in an `else`.
    kind: ArmKind = "test"
    is_negation: bool = False  # The condition holds when nothing matched, as `not found` does.


Arms = tuple[Arm, ...]  # The open branches, outermost first.


class Output:
    """Something printed. Two are the same only if they are one object."""

    def __init__(
        self,
        stream: Stream,
        text: str,
        answer: Json,
        position: Position | None,
        arms: Arms = (),
        earlier: tuple["Output", ...] = (),
        ways_out: tuple[Arms, ...] = (),
        file: str = "",
        is_reached: bool = True,
        when: Check = True,
    ) -> None:
        self.stream = stream
        self.text = text
        self.answer = answer  # Empty unless it is a JSON object. Values that cannot be told are UNKNOWN.
        self.position = position
        self.arms = arms
        self.earlier = earlier  # What may have been printed before.
        self.ways_out = ways_out  # The branches before it that exit or return.
        self.file = file  # The file whose content it is.
        self.is_reached = is_reached
        self.when = when

    def but(self, **changes: Any) -> "Output":
        return Output(**vars(self) | changes)

    def always_with(self, arms: Arms) -> bool:
        return arms[: len(self.arms)] == self.arms


class Ending(NamedTuple):
    code: int | None
    position: Position | None
    arms: Arms
    outputs: tuple[Output, ...]  # What may have been printed on the way.
    calls: tuple[str, ...]  # The function calls that it is inside, as written.
    fate: Fate
    when: Check

    @property
    def words(self) -> str:
        """What it says for itself: the output of its own branch, and the call that led there."""
        own = [output.text for output in self.outputs if output.arms == self.arms]
        return " ".join([*own[-16:], *self.calls[-1:]])


class ProgramStart(NamedTuple):
    """A program that is started."""

    command: Command
    code: Code | None
    position: Position | None
    arms: Arms
    certain: bool  # It runs on every event.
    excused: bool  # A `||` follows, so it may fail.
    fate: Fate
    detached: bool  # Nothing waits for it.


class Invocation(NamedTuple):
    """One of the forms that a command may take, given the values of its variables."""

    command: Command
    position: Position | None
    origins: Origins = NO_ORIGINS  # Of its arguments, and of what is piped to it.


class Mention(NamedTuple):
    text: str
    position: Position | None
    optional: bool = False  # A variable has a default or is only tested; a syntax error is in backticks.


class FieldRead(NamedTuple):
    path: FieldPath
    position: Position | None


class Comparison(NamedTuple):
    """A field of the event, unchanged, is tested against fixed text; or `tool_response` is used as text."""

    field: FieldPath
    how: Literal["equals", "prefix", "glob", "regex", "method"]
    text: str
    position: Position | None


class Splice(NamedTuple):
    """A field of the event is put, as it is, inside text that is run as code."""

    field: FieldPath
    language: str  # shell, applescript, python, javascript and so on.
    position: Position | None


class ShellCode(NamedTuple):
    text: str
    script: Script
    shell: str
    code: Code | None  # The file, unless the text is inline.
    position: Position | None  # Of inline text.

    def position_of(self, offset: int) -> Position | None:
        if self.code is None or self.code.path is None:
            return self.position
        return Position(self.code.path, *line_and_column(self.text, offset))


class ScriptFile(NamedTuple):
    """A file that is run, sourced or imported."""

    text: str | None  # None if it cannot be read, or is binary.
    started_at: Position | None
    is_binary: bool = False


class Import(NamedTuple):
    name: str
    form: Literal["import", "require"]  # The second only for JavaScript's own, global `require`.
    path: Path | None  # None for a library, and for a file that is not there.
    position: Position | None


class FileUse(NamedTuple):
    path: str
    position: Position | None
    origins: Origins = NO_ORIGINS  # Of what is written.
    text: str = ""
    replaces: bool = False  # What the file held is gone.


class Transfer(NamedTuple):
    """A request to another machine."""

    address: str
    origins: Origins  # Of all that it carries.
    text: str
    has_body: bool
    position: Position | None
    is_hidden: bool = False  # The address was decoded first.


class Execution(NamedTuple):
    """Data that was downloaded or decoded is run as code."""

    origins: Origins
    position: Position | None


class Trace:
    def __init__(self) -> None:
        # The way through: what starts, what is printed and how it ends.
        self.steps: list[ProgramStart] = []
        self.outputs: list[Output] = []
        self.endings: list[Ending] = []
        # Printed into a pipe or a variable, or by code that no visible way reaches.
        self.possible_outputs: list[Output] = []

        # What it takes from the hook's input.
        self.reads_stdin = False
        self.reads: list[FieldRead] = []
        self.comparisons: list[Comparison] = []
        self.splices: list[Splice] = []
        self.split_paths: list[Mention] = []  # A path from the event, without quotes.
        self.nested_paths: list[Mention] = []  # A path from the event, with a folder put before it.
        self.sought_paths: list[Mention] = []  # A command in whose output that path is looked for.
        self.sought_keys: list[Mention] = []  # A key that grep looks for in the event's text.
        self.variables: list[Mention] = []  # Of the environment.
        self.arguments: list[Mention] = []  # Read by a script that is given none.
        self.terminals: list[Mention] = []

        # What it does to the machine.
        self.commands: list[Invocation] = []
        self.file_reads: list[FileUse] = []
        self.looked_for: list[FileUse] = []  # A program asks whether it exists.
        self.writes: list[FileUse] = []
        self.deletions: list[FileUse] = []
        self.transfers: list[Transfer] = []
        self.executions: list[Execution] = []
        self.keychain_reads: list[Mention] = []  # The text names the program or the entry.
        self.connected_shells: list[Mention] = []  # The text is the host.
        self.printed_downloads: list[Mention] = []  # Printed just as they come.

        # The code itself.
        self.scripts: dict[Path, ScriptFile] = {}
        self.imports: list[Import] = []
        self.shells: list[ShellCode] = []
        self.texts: list[str] = []  # All of it, with its comments left out.
        self.syntax_errors: list[Mention] = []
        self.unread: list[Mention] = []  # The text says why.
        self.incomplete = False  # It may print, read or end in ways that are not recorded here.

        # Whether a visible way leads to each position at which something is done to the machine.
        self.reached: dict[Position | None, bool] = {}

    def mentions(self, text: str) -> bool:
        return any(text in code for code in self.texts)

    def add_facts(self, other: "Trace") -> None:
        """Add what does not depend on the way through. `Flow.include` adds the rest."""
        for name, facts in vars(other).items():
            if isinstance(facts, list) and name not in ("steps", "outputs", "endings"):
                getattr(self, name).extend(facts)
        for path, script in other.scripts.items():
            self.scripts.setdefault(path, script)
        self.reads_stdin |= other.reads_stdin
        self.incomplete |= other.incomplete

    @property
    def size(self) -> int:
        return sum(len(facts) for facts in vars(self).values() if isinstance(facts, list))
