"""Traces shell code. The syntax tree gives the branches, and the walker's commands give the words."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from hookctl.claude.invocation import Code, code_of
from hookctl.doctor.tracing.event_input import fields_read, gets_event, jq_options, path_field_in
from hookctl.doctor.tracing.programs import BUILTINS, PLUMBING, REPORT_ON_STDOUT, SILENT
from hookctl.doctor.tracing.tokens import object_in
from hookctl.doctor.tracing.trace import Fate, Mention, Place, Read, ShellText, Stream, Streams, Trace
from hookctl.files.tree import Tree
from hookctl.runtime import shell
from hookctl.runtime.shell import UNKNOWN, UNSET, Command, Compound, Pipeline, Script, Simple, Substitution
from hookctl.runtime.shell.syntax import Statement, Variable, Word

Follow = Callable[[Code, Place, Streams, Fate, bool], None]  # The last: whether its stdin is the event.


class _Frame(NamedTuple):
    source: ShellText
    caller: Command | None  # The function call, or the shell that was given this text.
    streams: Streams
    fate: Fate  # Of the statement's exit code.
    in_function: bool = False


class ShellTracer:
    def __init__(self, trace: Trace, tree: Tree, commands: list[Command], follow: Follow, fed: bool) -> None:
        self._trace, self._tree, self._follow, self._fed = trace, tree, follow, fed
        self._functions: dict[str, tuple[Script, ShellText, Command | None]] = {}
        self._holders: set[str] = set()  # The variables that `read` has put the event in.
        self._assigned: set[str] = set()
        self._commands: dict[tuple[int, Command | None], list[Command]] = {}
        for command in commands:
            caller = command.parent
            while caller and caller.node is command.node:
                caller = caller.parent
            self._commands.setdefault((command.node.start if command.node else 0, caller), []).append(command)

    def run(self, source: ShellText, streams: Streams, caller: Command | None = None) -> None:
        self._trace.shells.append(source)
        self._trace.texts.append(
            re.sub(r"(?m)^[ \t]*#.*", "", source.text) if "#" in source.text else source.text
        )
        self._script(source.script, _Frame(source, caller, streams, "kept"))

    def _script(self, script: Script, frame: _Frame) -> None:
        pipelines, text = script.pipelines, frame.source.text
        first = 0
        with ExitStack() as chain:
            for index, pipeline in enumerate(pipelines):
                if index and pipeline.operator != pipelines[index - 1].operator:
                    chain.close()
                if not pipeline.operator:
                    first = pipeline.start
                    if self._trace.over:
                        break
                elif not self._trace.over:
                    chain.enter_context(
                        self._trace.branch(text[max(first, pipeline.start - 300) : pipeline.start])
                    )
                if not self._trace.over:
                    self._pipeline(pipeline, frame._replace(fate=_fate(pipelines, index, frame)))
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
        redirected = (
            frame._replace(streams=_redirected(statement, frame.streams)) if statement.redirects else frame
        )
        for redirect in statement.redirects:
            self._words([redirect.body or redirect.target], frame)
            if redirect.target.literal == "/dev/tty":
                self._trace.terminals.append(Mention("/dev/tty", frame.source.place_of(statement.start)))
        if isinstance(statement, Simple):
            values = [word for assignment in statement.assignments for word in assignment.values]
            tests = bool(statement.words) and statement.words[0].literal in ("[", "test")
            self._words([*values, *statement.words], frame, tests)
            self._assigned.update(assignment.name for assignment in statement.assignments)
            self._simple(statement, redirected)
        elif isinstance(statement, Compound):
            self._words(statement.words, frame, statement.keyword == "[[")
            self._compound(statement, redirected)

    def _words(self, words: Sequence[Word], frame: _Frame, optional: bool = False) -> None:
        for word in words:
            for part in word.parts:
                if isinstance(part, Substitution):
                    self._subshell(
                        part.body, frame._replace(streams=frame.streams._replace(out=""), fate="judged")
                    )
                elif isinstance(part, Variable):
                    self._variable(part, word, frame, optional or part.operator[-1:] in ("-", "=", "+"))
                    self._words([part.argument] if part.argument else [], frame, True)

    def _variable(self, variable: Variable, word: Word, frame: _Frame, optional: bool) -> None:
        name, code = variable.name, frame.source.code
        if (
            name == "1"
            and code
            and not code.arguments
            and not frame.in_function
            and "set --" not in frame.source.text
        ):
            if not (variable.argument and variable.argument.parts):
                self._trace.arguments.append(Mention("$1", frame.source.place_of(word.start)))
        elif name.isidentifier() and name not in self._assigned:
            self._trace.variables.append(Mention(name, frame.source.place_of(word.start), optional))

    def _compound(self, node: Compound, frame: _Frame) -> None:
        keyword, bodies, text = node.keyword, node.bodies, frame.source.text
        self._assigned.add(node.name)
        if keyword == "function":
            self._functions[node.name] = bodies[0], frame.source, frame.caller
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
        for wrapper in layers[:-1]:
            self._trace.start(wrapper, None, place)
        code = code_of(command, self._tree)
        self._trace.start(command, code, place)
        self._note_input(node, command, place)
        fate = "kept" if layers[0].name == "exec" else frame.fate
        if command.name in ("exit", "return"):
            self._leave(command, found, frame, place)
        elif code:
            self._follow(code, place, frame.streams, fate, self._fed and gets_event(command, self._holders))
        elif command.code is not None:
            self._nested(command, frame, place)
        else:
            self._output(command, frame.streams, place)

    def _call(self, command: Command, frame: _Frame) -> None:
        body, source, _ = self._functions[command.words[0]]
        if self._trace.may_call():
            with self._trace.call(" ".join(command.words)):
                self._script(body, _Frame(source, command, frame.streams, frame.fate, True))

    def _leave(self, command: Command, choices: list[Command], frame: _Frame, place: Place) -> None:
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
        source = ShellText(
            text, shell.parse(text), command.name if own_shell else frame.source.shell, None, place
        )
        with self._trace.process(frame.fate if own_shell else "judged"):
            self.run(source, frame.streams, command)

    def _note_input(self, node: Simple, command: Command, place: Place) -> None:
        trace, name = self._trace, command.name
        fed = self._fed and gets_event(command, self._holders)
        if name in ("read", "mapfile", "readarray", "getopts"):
            self._assigned.update(command.arguments)
            self._holders.update(command.arguments[-1:] if fed else ())
        if name == "read" and fed and shell.Options(command.arguments, "-p -d -t -n").has("-p"):
            trace.terminals.append(Mention("read -p", place))
        if name == "jq" and fed:
            trace.reads += [Read(path, place) for path in fields_read(command)]
        trace.reads_stdin |= fed and (
            name in ("read", "cat", "jq", "grep", "tee") or name not in BUILTINS | PLUMBING
        )
        if not self._fed or name in ("echo", "printf"):
            return
        if command.via[-1:] == ["xargs"] and (xargs := command.parent):
            whole = any(
                word.startswith(("-0", "-r0", "-d", "-I", "-i", "-J", "--null", "--delim", "--replace"))
                for word in xargs.arguments[: -len(command.words)]
            )
            if not whole and path_field_in(xargs.stdin.commands, self._holders):
                trace.split_paths.append(Mention("xargs", place))
        for word in command.arguments:
            bare = word.sources and word.written.startswith(("$", "`"))
            if bare and path_field_in(word.sources, self._holders):
                trace.split_paths.append(Mention(word.written, place))

    def _output(self, command: Command, streams: Streams, place: Place) -> None:
        name, trace = command.name, self._trace
        if name in ("echo", "printf", "cat", "tee"):
            text = command.output_text().replace(UNSET, UNKNOWN)
            trace.say(streams.out, text, place, object_in(text) if streams.out else None)
        elif name == "jq":
            operands = jq_options(command).operands
            trace.say(
                streams.out, UNKNOWN, place, object_in(operands[0]) if operands and streams.out else None
            )
        elif name in SILENT or (name == "grep" and shell.Options(command.arguments).has("-q", "--quiet")):
            return
        elif name in PLUMBING or name in REPORT_ON_STDOUT:
            trace.say(streams.out, UNKNOWN, place)
        else:
            trace.say_anything(streams, place)


def _layers(commands: list[Command]) -> Iterator[Command]:
    """The first command, and each that it wraps."""
    outer = commands[0]
    yield outer
    for command in commands[1:]:
        if command.parent is not outer:
            return
        yield (outer := command)


def _fate(pipelines: Sequence[Pipeline], index: int, frame: _Frame) -> Fate:
    """What becomes of a pipeline's exit code."""
    text, rest = frame.source.text, pipelines[index + 1 : index + 9]
    if pipelines[index].background:
        return "lost"
    if all(later.operator == "&&" for later in rest):
        return frame.fate
    if frame.source.code or frame.fate == "judged":
        return "judged"
    after = text[rest[0].start : rest[0].start + 500]
    looked_at = re.search(r"\$\?|\bexit\b(?! 0)|\bfalse\b", after) or (
        not rest[0].operator and "set -" in text
    )
    return "judged" if looked_at else "lost"


def _after_exec(pipeline: Pipeline, frame: _Frame) -> _Frame:
    """`exec >&2` redirects everything after it."""
    first = pipeline.stages[0]
    if first.redirects and isinstance(first, Simple) and [word.literal for word in first.words] == ["exec"]:
        return frame._replace(streams=_redirected(first, frame.streams))
    return frame


def _redirected(statement: Statement, streams: Streams) -> Streams:
    ends: dict[str, Stream] = {"1": streams.out, "2": streams.err}
    for redirect in statement.redirects:
        operator, target = redirect.operator, redirect.target.literal
        if ">" not in operator:
            continue
        copied = {"/dev/stdout": "1", "/dev/stderr": "2", "/dev/fd/2": "2"}.get(
            target or "", target if operator == ">&" else ""
        )
        # Another descriptor or a process may well lead back to stderr.
        elsewhere = (
            (operator == ">&" and copied not in ends) or getattr(redirect.target.parts[0], "form", "") == ">("
            if redirect.target.parts
            else False
        )
        end: Stream = "stderr" if elsewhere else ends.get(copied or "", "")
        ends.update(dict.fromkeys("12" if operator.startswith("&") else [redirect.descriptor or "1"], end))
    return Streams(ends["1"], ends["2"])
