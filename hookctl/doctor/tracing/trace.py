"""What a handler does on each way through its code. Each language's reader fills in the same record."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from hookctl.claude.invocation import Code
from hookctl.files.document import Position
from hookctl.files.values import Json
from hookctl.runtime.shell import UNKNOWN, Arg, Command, Script

Place = Position | None  # In a script, or else in the handler's own command.
Stream = Literal["stdout", "stderr", ""]  # Nothing for a file, a pipe or a substitution.
# Whether a script's exit code becomes the hook's: yes, no, or as its caller decides.
Fate = Literal["kept", "lost", "judged"]
_REMEMBERED = 40  # Outputs on one way through; keeps a long script linear.
_MAX_CALLS = 400


class Streams(NamedTuple):
    out: Stream = "stdout"
    err: Stream = "stderr"


class Arm(NamedTuple):
    """A stretch of code that may or may not run."""

    number: int
    condition: str


class Output:
    """Compared by identity: it refers to all that came before it."""

    def __init__(self, stream: Stream, text: str, answer: Json, place: Place, way: "_Way") -> None:
        self.stream = stream
        self.text = text  # Parts of it may be UNKNOWN.
        self.answer = answer  # Empty unless it is a JSON object. Values that cannot be told are UNKNOWN.
        self.place = place
        self.arms, self.earlier = way

    def always_with(self, arms: tuple[Arm, ...]) -> bool:
        return arms[: len(self.arms)] == self.arms


_Way = tuple[tuple[Arm, ...], tuple[Output, ...]]  # The open branches, and what may have been printed.


class Ending(NamedTuple):
    code: int | None
    place: Place
    arms: tuple[Arm, ...]
    outputs: tuple[Output, ...]  # What may have been printed on the way.
    calls: tuple[str, ...]  # The function calls that it is inside, as written.
    fate: Fate

    @property
    def words(self) -> str:
        """What it says for itself: the output of its own branch, and the call that led there."""
        own = [output.text for output in self.outputs if output.arms == self.arms]
        return " ".join([*own[-6:], *self.calls[-1:]])


class Step(NamedTuple):
    """A program that is started."""

    command: Command
    code: Code | None
    place: Place
    arms: tuple[Arm, ...]
    certain: bool  # It runs on every event.
    excused: bool  # A `||` follows, so it may fail.


class Read(NamedTuple):
    """A field of the event on stdin."""

    path: tuple[str, ...]
    place: Place


class Mention(NamedTuple):
    text: str
    place: Place
    optional: bool = False  # For a variable: it has a default, or is only tested.


class ShellText(NamedTuple):
    text: str
    script: Script
    shell: str
    code: Code | None  # The file, unless the text is inline.
    place: Place  # Of inline text.

    def place_of(self, offset: int) -> Place:
        if self.code is None or self.code.path is None:
            return self.place
        return Position(self.code.path, self.text.count("\n", 0, offset) + 1, 1)


class Trace:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.outputs: list[Output] = []
        self.endings: list[Ending] = []
        self.reads: list[Read] = []
        self.variables: list[Mention] = []  # Of the environment.
        self.arguments: list[Mention] = []  # Read by a script that is given none.
        self.terminals: list[Mention] = []
        self.syntax_errors: list[Mention] = []
        self.split_paths: list[Mention] = []  # A path from the event, used without quotes.
        self.shells: list[ShellText] = []
        self.texts: list[str] = []  # All the code, with its comments left out.
        self.reads_stdin = False
        self.incomplete = False  # Some of its own code could not be followed.
        self.over = False  # This way through has ended; its remaining statements are skipped.
        self._arms: tuple[Arm, ...] = ()
        self._live: tuple[Output, ...] = ()
        self._calls: tuple[str, ...] = ()
        self._returned: list[Output] | None = None
        self._fate: Fate = "kept"
        self._counted_arms = self._counted_calls = 0

    def mentions(self, text: str) -> bool:
        return any(text in code for code in self.texts)

    @property
    def is_fresh(self) -> bool:
        """Whether a script that starts now does what it would do on its own."""
        return not (self._arms or self._live or self._calls or self.endings) and self._fate == "kept"

    def absorb(self, script: "Trace") -> None:
        """Add what a script does, to a trace that `is_fresh`."""
        for name, value in vars(script).items():
            if isinstance(value, list) and not name.startswith("_"):
                getattr(self, name).extend(value)
        self.reads_stdin |= script.reads_stdin
        self.incomplete |= script.incomplete
        self._live = script._live
        self._counted_arms += script._counted_arms

    def start(self, command: Command, code: Code | None, place: Place, excused: bool = False) -> None:
        certain = not (self._arms or self.endings)
        self.steps.append(Step(command, code, place, self._arms, certain, excused))

    def spawn(self, words: list[str], place: Place) -> None:
        """A program that Python or JavaScript starts. What leads up to that is too hard to follow."""
        command = Command([Arg(word) for word in words or [UNKNOWN]], UNKNOWN)
        self.steps.append(Step(command, None, place, (*self._arms, Arm(0, "")), False, False))

    def say(self, stream: Stream, text: str, place: Place, answer: Json | None = None) -> None:
        if stream and text:
            self.outputs.append(Output(stream, text, answer or {}, place, (self._arms, self._live)))
            self._live = (*self._live[-_REMEMBERED:], self.outputs[-1])

    def say_anything(self, streams: Streams, place: Place) -> None:
        for stream in dict.fromkeys(streams):
            self.say(stream, UNKNOWN, place)

    def end(self, code: Any, place: Place) -> None:
        known = code if type(code) is int else None
        self.endings.append(Ending(known, place, self._arms, self._live, self._calls, self._fate))
        self.over = True

    def give_back(self) -> None:
        """Return from a function."""
        self._returned = [*(self._returned or ()), *self._live][-_REMEMBERED:]
        self.over = True

    def may_call(self) -> bool:
        self._counted_calls += 1
        self.incomplete |= self._counted_calls > _MAX_CALLS
        return self._counted_calls <= _MAX_CALLS and len(self._calls) < 12

    @contextmanager
    def branch(self, condition: str) -> Iterator[None]:
        arms, live, returned = self._arms, self._live, self._returned
        self._enter(condition)
        yield
        self._arms = arms
        if self.over:
            self._live, self.over = live, False
        if self._returned is not returned:  # The rest of the function is now conditional too.
            self._enter("")

    @contextmanager
    def call(self, written: str) -> Iterator[None]:
        arms, calls, outer = self._arms, self._calls, self._returned
        self._calls, self._returned = (*calls, written[:300]), None
        yield
        if (returned := self._returned) is not None:
            outputs = (*returned, *(() if self.over else self._live))
            self._live, self.over = tuple(dict.fromkeys(outputs)), False
        self._arms, self._calls, self._returned = arms, calls, outer

    @contextmanager
    def process(self, fate: Fate) -> Iterator[None]:
        """A script or subshell, whose `exit` ends only itself."""
        outer = self._arms, self._fate, self._returned
        self._fate = fate if self._fate == "kept" else self._fate
        first = len(self.outputs)
        yield
        self._arms, self._fate, self._returned = outer
        if fate != "kept" or self.over:  # Its caller goes on, after whatever it has printed.
            self._live = (*self._live, *self.outputs[first:])[-_REMEMBERED:]
        self.over = False

    def _enter(self, condition: str) -> None:
        self._counted_arms += 1
        self._arms = (*self._arms[:32], Arm(self._counted_arms, condition[:300]))
