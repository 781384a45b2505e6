"""Where a reader stands on its way through the code: the open branches and calls, and what was printed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from hookctl.analysis.checks import FREE, Check, Leaving, Reach, all_of
from hookctl.analysis.conditions import picks, reads_as_negation
from hookctl.analysis.trace import Arm, ArmKind, Arms, Ending, Fate, Output, ProgramStart, Stream, Trace
from hookctl.claude.invocation import Code
from hookctl.files.document import Position
from hookctl.files.values import Json
from hookctl.runtime.shell import UNKNOWN, Command

_REMEMBERED = 40  # Outputs and exits on one way through. This keeps a long script linear.
_MAX_ARMS = 32
_MAX_REPEATED_CALLS = 400
_MAX_CALL_DEPTH = 16
_MAX_WRITTEN = 300  # Characters of a condition or a call.
_arm_numbers = count(1)


class StandardStreams(NamedTuple):
    out: Stream = "stdout"
    err: Stream = "stderr"
    has_event: bool = True  # Whether stdin is the hook's event.


SILENT = StandardStreams("", "", has_event=False)


class Moment(NamedTuple):
    """A point on one way through, kept with a value that was chosen there."""

    position: Position | None
    arms: Arms
    printed: tuple[Output, ...]
    ways_out: tuple[Arms, ...]
    calls: tuple[str, ...]
    when: Check


class Flow:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.has_ended = False  # Whatever is read now is not reached.
        self.is_detached = False
        self.arms: Arms = ()
        self.reach = Reach()
        self.printed: tuple[Output, ...] = ()
        self._exits: tuple[Arms, ...] = ()
        self._returns: tuple[Arms, ...] = ()
        self._printed_at_returns: tuple[Output, ...] | None = None
        self._calls: tuple[str, ...] = ()
        self._fate: Fate = "kept"
        self._calls_left = _MAX_REPEATED_CALLS
        self._negations: set[str] = set()  # Shell functions that succeed when none of their tests match.

    def now(self, position: Position | None) -> Moment:
        ways_out = self._exits + self._returns
        return Moment(position, self.arms, self.printed, ways_out, self._calls, self.reach.now)

    def start(
        self,
        command: Command,
        code: Code | None,
        position: Position | None,
        fate: Fate = "judged",
        excused: bool = False,
    ) -> None:
        if not self.has_ended:
            certain = not (self.arms or self._trace.endings)
            fate = self._fate_inside(fate)
            step = ProgramStart(command, code, position, self.arms, certain, excused, fate, self.is_detached)
            self._trace.steps.append(step)

    def say(
        self, stream: Stream, text: str, moment: Moment, answer: Json | None = None, file: str = ""
    ) -> None:
        if not text:
            return
        output = Output(
            stream, text, answer or {}, moment.position, moment.arms, self.printed, moment.ways_out, file
        )
        if stream and not self.has_ended:
            output.when = moment.when
            self._trace.outputs.append(output)
            self.printed = (*self.printed[-_REMEMBERED:], output)
        elif stream != "stderr" and (answer or text.strip(UNKNOWN)):
            self._trace.possible_outputs.append(output.but(is_reached=not self.has_ended))

    def say_anything(self, streams: StandardStreams, position: Position | None) -> None:
        for stream in dict.fromkeys((streams.out, streams.err)):
            self.say(stream, UNKNOWN, self.now(position))

    def end(self, codes: Sequence[tuple[int | None, Moment]]) -> None:
        """Exit with one of these codes, each with the moment at which it was chosen."""
        if self.has_ended:
            return
        on_some_way = {output for _, moment in codes for output in moment.printed}
        since = tuple(output for output in self.printed if output not in on_some_way)
        for code, moment in codes:
            printed, when = moment.printed + since, all_of(moment.when, self.reach.now)
            ending = Ending(code, moment.position, moment.arms, printed, moment.calls, self._fate, when)
            self._trace.endings.append(ending)
        self._exits = (*self._exits[-_REMEMBERED:], self.arms)
        self.reach.leave("exit")
        self.has_ended = True

    def give_back(self, succeeds: bool = False) -> None:
        """Return from a function. `succeeds` is for the shell's `return 0`."""
        if self.has_ended:
            return
        if succeeds and self._calls and set(picks(self.arms, self._returns)) == {False}:
            self._negations.update(self._calls[-1].split()[:1])
        self._printed_at_returns = (*(self._printed_at_returns or ()), *self.printed)[-_REMEMBERED:]
        self._returns = (*self._returns[-_REMEMBERED:], self.arms)
        self.reach.leave("return")
        self.has_ended = True

    def join(self, moments: Sequence[Moment]) -> None:
        """Go on after ways that were each followed from the same point, and reached these moments."""
        printed = dict.fromkeys(output for moment in moments for output in moment.printed)
        self.printed = tuple(printed)[-_REMEMBERED:] or self.printed

    def may_call(self) -> bool:
        """Count a call that may repeat earlier work. Past a limit, the trace is incomplete."""
        self._calls_left -= 1
        is_allowed = self._calls_left >= 0 and len(self._calls) < _MAX_CALL_DEPTH
        self._trace.incomplete |= not is_allowed
        return is_allowed

    def enter(
        self, condition: str = "", holds: bool = True, kind: ArmKind = "other", is_negation: bool = False
    ) -> None:
        """Make the rest of the enclosing branch, call or script conditional."""
        self.arms = (
            *self.arms[:_MAX_ARMS],
            Arm(next(_arm_numbers), condition[:_MAX_WRITTEN], holds, kind, is_negation),
        )

    @contextmanager
    def branch(
        self,
        condition: str,
        holds: bool = True,
        kind: ArmKind = "test",
        is_negation: bool | None = None,
        when: Check = FREE,
    ) -> Iterator[None]:
        """A reader that has not worked out whether the condition is a negation leaves that to its text."""
        if is_negation is None:
            calls_a_negation = not self._negations.isdisjoint(condition.split())
            is_negation = reads_as_negation(condition) != calls_a_negation
        arms, printed, had_ended, returns = self.arms, self.printed, self.has_ended, self._returns
        self.enter(condition, holds, kind, is_negation)
        absorbed: list[Leaving] = ["continue"] if kind == "loop" else []
        with self.reach.inside(when, *absorbed):
            yield
        if self.has_ended:
            self.printed = printed
        self.arms, self.has_ended = arms, had_ended
        if self._returns is not returns:
            self.enter()

    @contextmanager
    def unreached(self) -> Iterator[None]:
        had_ended, self.has_ended = self.has_ended, True
        with self.reach.inside(False):
            yield
        self.has_ended = had_ended

    @contextmanager
    def detached(self, is_detached: bool) -> Iterator[None]:
        outer = self.is_detached
        self.is_detached |= is_detached
        yield
        self.is_detached = outer

    @contextmanager
    def call(self, written: str) -> Iterator[None]:
        outer = self.arms, self._calls, self._returns, self._printed_at_returns
        self._calls = (*self._calls, written[:_MAX_WRITTEN])
        self._printed_at_returns = None
        with self.reach.inside(True, "return"):
            yield
        if (at_returns := self._printed_at_returns) is not None:
            if self.has_ended:
                self.printed = ()
            self.printed = tuple(dict.fromkeys((*at_returns, *self.printed)))
            self.has_ended = False
        self.arms, self._calls, self._returns, self._printed_at_returns = outer

    @contextmanager
    def process(self, fate: Fate) -> Iterator[None]:
        """A script or a subshell, whose `exit` ends only itself."""
        outer = self.arms, self._fate, self.has_ended, self._exits, self._returns, self._printed_at_returns
        self._fate = self._fate_inside(fate)
        first = len(self._trace.outputs)
        with self.reach.inside(True, "exit", "continue"):
            yield
        if fate != "kept" or self.has_ended:  # Its caller goes on, after whatever it has printed.
            outputs = dict.fromkeys((*self.printed, *self._trace.outputs[first:]))
            self.printed = tuple(outputs)[-_REMEMBERED:]
        self.arms, self._fate, self.has_ended, self._exits, self._returns, self._printed_at_returns = outer

    def include(self, script: "Flow") -> None:
        """Go through a script that was traced on its own, as if it were read here."""
        trace, inner = self._trace, script._trace
        if self.has_ended:
            printed_there = (output for output in inner.outputs if output.stream == "stdout")
            trace.possible_outputs += [output.but(is_reached=False) for output in printed_there]
            return
        is_certain = not (self.arms or trace.endings)
        for step in inner.steps:
            moved = step._replace(arms=self.arms + step.arms, certain=is_certain and step.certain)
            detached = self.is_detached or step.detached
            trace.steps.append(moved._replace(fate=self._fate_inside(step.fate), detached=detached))
        copies: dict[Output, Output] = {}

        def printed(outputs: Sequence[Output]) -> tuple[Output, ...]:
            return (*self.printed, *(copies[output] for output in outputs))

        for output in inner.outputs:
            ways_out = self._exits + self._returns + output.ways_out
            arms = self.arms + output.arms
            earlier, when = printed(output.earlier), all_of(self.reach.now, output.when)
            copies[output] = output.but(arms=arms, earlier=earlier, ways_out=ways_out, when=when)
        trace.outputs += copies.values()
        for ending in inner.endings:
            inside = ending._replace(arms=self.arms + ending.arms, outputs=printed(ending.outputs))
            when = all_of(self.reach.now, ending.when)
            trace.endings.append(inside._replace(fate=self._fate_inside(ending.fate), when=when))
        self.printed = printed(script.printed)[-_REMEMBERED:]
        self.has_ended = script.has_ended

    def _fate_inside(self, fate: Fate) -> Fate:
        if self._fate == "kept":
            return fate
        return self._fate
