"""Traces shell code. The syntax tree gives the branches, and the walker's commands give the words."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from hookctl.claude.invocation import Code, code_of
from hookctl.doctor.tracing.event_input import EventInput
from hookctl.doctor.tracing.shell_effects import fate_of, note_output, redirected
from hookctl.doctor.tracing.trace import Fate, Mention, Place, ShellText, Streams, Trace
from hookctl.files.tree import Tree
from hookctl.runtime import shell
from hookctl.runtime.shell import UNKNOWN, Command, Compound, Pipeline, Script, Simple, Substitution
from hookctl.runtime.shell.syntax import Statement, Variable, Word

Follow = Callable[[Code, Place, Streams, Fate, bool], None]  # The last: whether its stdin is the event.


class _Frame(NamedTuple):
    source: ShellText
    caller: Command | None  # The function call, or the shell that was given this text.
    streams: Streams
    fate: Fate  # Of the statement's exit code.
    excused: bool = False


class ShellTracer:
    def __init__(self, trace: Trace, tree: Tree, commands: list[Command], follow: Follow, fed: bool) -> None:
        self._trace, self._tree, self._follow = trace, tree, follow
        self._input = EventInput(trace, fed)
        self._functions: dict[str, tuple[Script, ShellText]] = {}
        self._assigned: set[str] = set()
        self._commands: dict[tuple[int, Command | None], list[Command]] = {}
        for command in commands:
            caller = command.parent
            while caller and caller.node is command.node:
                caller = caller.parent
            self._commands.setdefault((command.node.start if command.node else 0, caller), []).append(command)

    def run(self, source: ShellText, streams: Streams, caller: Command | None = None) -> None:
        self._trace.shells.append(source)
        self._trace.texts.append(re.sub(r"(?m)^[ \t]*#.*", "", source.text))
        self._trace.reads_stdin |= "/dev/stdin" in source.text
        self._script(source.script, _Frame(source, caller, streams, "kept"))

    def _script(self, script: Script, frame: _Frame) -> None:
        pipelines, first = script.pipelines, 0
        with ExitStack() as chain:  # In `a && b && c`, each is a branch inside the one before.
            for index, pipeline in enumerate(pipelines):
                if index and pipeline.operator != pipelines[index - 1].operator:
                    chain.close()
                if self._trace.over:
                    continue
                if pipeline.operator:
                    condition = frame.source.text[max(first, pipeline.start - 300) : pipeline.start]
                    chain.enter_context(self._trace.branch(condition))
                else:
                    first = pipeline.start
                rest = pipelines[index + 1 : index + 9]
                fate = fate_of(pipeline, rest, frame.source, frame.fate)
                excused = bool(rest) and rest[0].operator == "||"
                self._pipeline(pipeline, frame._replace(fate=fate, excused=excused))
                if not rest and fate == "kept" and _is_test(pipeline) and not self._trace.over:
                    with self._trace.branch(frame.source.text[pipeline.start : pipeline.end]):
                        self._trace.end(1, frame.source.place_of(pipeline.start))
                frame = _after_exec(pipeline, frame)

    def _pipeline(self, pipeline: Pipeline, frame: _Frame) -> None:
        if len(pipeline.stages) == 1:
            self._statement(pipeline.stages[0], frame)
            return
        inline = frame.source.code is None and "pipefail" not in frame.source.text
        piped = frame._replace(streams=frame.streams._replace(out=""), fate="lost" if inline else "judged")
        for stage in pipeline.stages:
            self._subshell(stage, frame if stage is pipeline.stages[-1] else piped)

    def _subshell(self, node: Statement | Script, frame: _Frame) -> None:
        with self._trace.process(frame.fate):
            inner = frame._replace(fate="kept")
            self._script(node, inner) if isinstance(node, Script) else self._statement(node, inner)

    def _statement(self, statement: Statement, frame: _Frame) -> None:
        inside = frame
        if statement.redirects:
            inside = frame._replace(streams=redirected(statement.redirects, frame.streams))
            self._words([redirect.body or redirect.target for redirect in statement.redirects], frame)
        if any(redirect.target.literal == "/dev/tty" for redirect in statement.redirects):
            self._trace.terminals.append(Mention("/dev/tty", frame.source.place_of(statement.start)))
        if isinstance(statement, Simple):
            values = [word for assignment in statement.assignments for word in assignment.values]
            tests = bool(statement.words) and statement.words[0].literal in ("[", "test")
            self._words([*values, *statement.words], frame, tests)
            self._assigned.update(assignment.name for assignment in statement.assignments)
            self._simple(statement, inside)
        elif isinstance(statement, Compound):
            self._words(statement.words, frame, statement.keyword == "[[")
            self._compound(statement, inside)

    def _words(self, words: Sequence[Word], frame: _Frame, optional: bool = False) -> None:
        for word in words:
            for part in word.parts:
                if isinstance(part, Substitution):
                    captured = frame._replace(streams=Streams("", frame.streams.err), fate="judged")
                    self._subshell(part.body, captured)
                elif isinstance(part, Variable):
                    self._variable(part, word, frame, optional or part.operator[-1:] in ("-", "=", "+"))
                    self._words([part.argument] if part.argument else [], frame, True)

    def _variable(self, variable: Variable, word: Word, frame: _Frame, optional: bool) -> None:
        name, source = variable.name, frame.source
        if name.isidentifier() and name not in self._assigned:
            self._trace.variables.append(Mention(name, source.place_of(word.start), optional))
        elif name == "1" and not frame.caller and not (variable.argument and variable.argument.parts):
            given = (source.code and source.code.arguments) or "set --" in source.text
            self._trace.arguments += [] if given else [Mention("$1", source.place_of(word.start))]

    def _compound(self, node: Compound, frame: _Frame) -> None:
        keyword, bodies, text = node.keyword, node.bodies, frame.source.text
        self._assigned.add(node.name)
        if keyword == "function":
            self._functions[node.name] = bodies[0], frame.source
        elif keyword == "{":
            self._script(bodies[0], frame)
        elif keyword == "(":
            self._subshell(bodies[0], frame)
        elif keyword in ("if", "while", "until"):
            self._conditional(bodies, frame)
        else:
            for body in bodies:
                with self._trace.branch(text[node.start : node.words[0].end] if node.words else ""):
                    self._script(body, frame)

    def _conditional(self, bodies: Sequence[Script], frame: _Frame) -> None:
        condition = ""
        for index in range(0, len(bodies) - 1, 2):
            condition = frame.source.text[bodies[index].start : bodies[index + 1].start]
            with ExitStack() as later:
                if index:
                    later.enter_context(self._trace.branch(condition))
                self._script(bodies[index], frame._replace(fate="judged"))
            with self._trace.branch(condition):
                self._script(bodies[index + 1], frame)
        if len(bodies) % 2:
            with self._trace.branch(condition):
                self._script(bodies[-1], frame)

    def _simple(self, node: Simple, frame: _Frame) -> None:
        found = self._commands.get((node.start, frame.caller), [])
        if not found or not found[0].words:
            return
        place = frame.source.place_of(node.start)
        layers = list(_layers(found))
        command = layers[-1]
        if command.words[0] in self._functions:
            self._call(command, frame)
            return
        code = code_of(command, self._tree)
        for layer in layers:
            self._trace.start(layer, code if layer is command else None, place, frame.excused)
        if command.name in ("read", "mapfile", "readarray", "getopts"):
            self._assigned.update(command.arguments)
        if command.name == "read" and shell.Options(command.arguments, "-p -d -t -n").has("-p"):
            self._trace.terminals.append(Mention("read -p", place))
        if command.name == "tee" and "/dev/tty" in command.arguments:
            self._trace.terminals.append(Mention("/dev/tty", place))
        self._input.note(command, place)
        if command.name in ("exit", "return"):
            self._leave(command, found, place)
        elif code:
            fate = "kept" if layers[0].name == "exec" else frame.fate
            self._follow(code, place, frame.streams, fate, self._input.reaches(command))
        elif command.code is not None:
            self._nested(command, frame, place)
        else:
            note_output(self._trace, command, frame.streams, place)

    def _call(self, command: Command, frame: _Frame) -> None:
        body, source = self._functions[command.words[0]]
        if self._trace.may_call():
            with self._trace.call(" ".join(command.words)):
                self._script(body, _Frame(source, command, frame.streams, frame.fate))

    def _leave(self, command: Command, choices: list[Command], place: Place) -> None:
        if command.name == "return":
            self._trace.give_back()
            return
        for word in dict.fromkeys(" ".join(choice.arguments) for choice in choices):
            self._trace.end(int(word) if word.isdecimal() and len(word) < 4 else None, place)

    def _nested(self, command: Command, frame: _Frame, place: Place) -> None:
        text = str(command.code)
        if command.error or text.strip() == UNKNOWN or not self._trace.may_call():
            self._trace.incomplete = True
            self._trace.say_anything(frame.streams, place)
            return
        own_shell = command.name in shell.SHELLS
        dialect = command.name if own_shell else frame.source.shell
        source = ShellText(text, shell.parse(text), dialect, None, place)
        with self._trace.process(frame.fate if own_shell else "judged"):
            self.run(source, frame.streams, command)


def _layers(commands: list[Command]) -> Iterator[Command]:
    """The first command, and each that it wraps."""
    outer = commands[0]
    yield outer
    for command in commands[1:]:
        if command.parent is not outer:
            return
        yield (outer := command)


def _is_test(pipeline: Pipeline) -> bool:
    """Whether it is there only for its exit code, which is 1 for "no"."""
    last = pipeline.stages[-1]
    if not isinstance(last, Simple):
        return isinstance(last, Compound) and last.keyword == "[["
    name, *rest = [word.literal or "" for word in last.words] or [""]
    return name in ("[", "test") or (name == "grep" and any(re.match(r"-\w*q", word) for word in rest))


def _after_exec(pipeline: Pipeline, frame: _Frame) -> _Frame:
    """`exec >&2` redirects everything after it."""
    first = pipeline.stages[0]
    if first.redirects and isinstance(first, Simple) and [word.literal for word in first.words] == ["exec"]:
        return frame._replace(streams=redirected(first.redirects, frame.streams))
    return frame
