"""Goes through shell code. The syntax tree gives the branches, and the walker's commands give the words."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from hookctl.analysis.checks import FREE, OPAQUE, Check, all_of, any_of, depends_on_event, negated
from hookctl.analysis.flow import StandardStreams
from hookctl.analysis.shell.arguments import KnownArguments
from hookctl.analysis.shell.commands import CommandReader
from hookctl.analysis.shell.event_input import EventInput
from hookctl.analysis.shell.statuses import Statuses
from hookctl.analysis.shell.streams import fate_of, is_test, note_output, redirected
from hookctl.analysis.shell.walking import ScriptWalk, parsed
from hookctl.analysis.source import SourceCode
from hookctl.analysis.trace import Fate, Mention, ShellCode
from hookctl.analysis.tracer import Caller, Tracer
from hookctl.claude.invocation import Code, code_of
from hookctl.files.document import Position
from hookctl.runtime import shell
from hookctl.runtime.shell import UNKNOWN, Command, Compound, Pipeline, Script, Simple, Substitution
from hookctl.runtime.shell.syntax import Arithmetic, Statement, Variable, Word


class _Frame(NamedTuple):
    source: ShellCode
    caller: Command | None  # The function call, or the shell that was given this text.
    streams: StandardStreams
    fate: Fate  # Of the statement's exit code.
    excused: bool = False


def read_shell(tracer: Tracer, code: Code, source: SourceCode, streams: StandardStreams) -> None:
    code = code._replace(text=source.text)
    walk = ScriptWalk(tracer, code, source)
    text = ShellCode(source.text, Script([]), code.interpreter or "sh", None, source.position)
    if code.command.words:
        text = text._replace(code=code)
    try:
        text = text._replace(script=parsed(source.text))
        commands = walk.commands()
    except shell.ParseError as error:
        tracer.trace.texts.append(source.text)
        tracer.give_up(source.position, f"its shell code could not be parsed: {error}")
        if not isinstance(error, shell.TooDeep) and text.shell in ("sh", "bash", "dash"):
            mistake = Mention(
                str(error), text.position_of(error.offset), _parses_without_backticks(source.text)
            )
            tracer.trace.syntax_errors.append(mistake)
        CommandReader(tracer, walk, walk.line_by_line()).finish()
        return
    reader = CommandReader(tracer, walk, commands)
    _ShellReader(tracer, reader, commands, KnownArguments(code), streams.has_event).run(text, streams)
    reader.finish()


def _parses_without_backticks(text: str) -> bool:
    """What is in backticks is parsed only when it is reached, and a mistake there does not end the script."""
    try:
        shell.parse(re.sub(r"(?<!\\)`[^`]*`", "x", text))
    except shell.ParseError:
        return False
    return True


class _ShellReader:
    def __init__(
        self,
        tracer: Tracer,
        reader: CommandReader,
        commands: list[Command],
        arguments: KnownArguments,
        has_event: bool,
    ) -> None:
        self._tracer, self._trace, self._flow = tracer, tracer.trace, tracer.flow
        self._reader = reader
        self._arguments = arguments
        self._input = EventInput(tracer.trace, has_event)
        self._status = Statuses(tracer.flow, self._input)
        self._successes: list[Check] = []  # When each `return 0` of the innermost call is reached.
        self._functions: dict[str, tuple[Script, ShellCode]] = {}
        self._assigned: set[str] = set()
        self._commands: dict[tuple[int, Command | None], list[Command]] = {}
        for command in commands:
            caller = command.parent
            while caller and caller.node is command.node:
                caller = caller.parent
            if command.node:
                self._commands.setdefault((command.node.start, caller), []).append(command)

    def run(
        self, source: ShellCode, streams: StandardStreams, caller: Command | None = None, fate: Fate = "kept"
    ) -> None:
        self._trace.shells.append(source)
        self._trace.texts.append(re.sub(r"(?m)^[ \t]*#.*", "", source.text))
        self._trace.reads_stdin |= "/dev/stdin" in source.text
        self._script(source.script, _Frame(source, caller, streams, fate))

    def _script(self, script: Script, frame: _Frame) -> None:
        pipelines, first, flow = script.pipelines, 0, self._flow
        status, so_far = self._status, self._status.last
        with ExitStack() as chain:  # In `a && b && c`, each is a branch inside the one before.
            for index, pipeline in enumerate(pipelines):
                if index and pipeline.operator != pipelines[index - 1].operator:
                    chain.close()
                if flow.has_ended:
                    continue
                if pipeline.operator:
                    condition = frame.source.text[max(first, pipeline.start - 300) : pipeline.start]
                    if _is_main(condition, frame.source) == (pipeline.operator == "||"):
                        continue
                    holds = pipeline.operator == "&&"
                    when = so_far if holds else negated(so_far)
                    chain.enter_context(flow.branch(condition, holds, when=when))
                else:
                    first = pipeline.start
                rest = pipelines[index + 1 : index + 9]
                fate = fate_of(pipeline, rest, frame.source, frame.fate)
                excused = bool(rest) and rest[0].operator == "||"
                with flow.detached(pipeline.background):
                    self._pipeline(pipeline, frame._replace(fate=fate, excused=excused))
                own = negated(status.last) if pipeline.negated else status.last
                join = {"&&": all_of, "||": any_of}.get(pipeline.operator)
                so_far = status.last = join(so_far, own) if join else own
                if not rest and fate == "kept" and is_test(pipeline):
                    condition = frame.source.text[pipeline.start : pipeline.end]
                    with flow.branch(condition, holds=False, when=negated(own)):
                        flow.end([(1, flow.now(frame.source.position_of(pipeline.start)))])
                frame = _after_exec(pipeline, frame)

    def _pipeline(self, pipeline: Pipeline, frame: _Frame) -> None:
        *feeders, last = pipeline.stages
        if not feeders:
            self._statement(last, frame)
            return
        is_lost = frame.source.code is None and "pipefail" not in frame.source.text
        piped = frame._replace(streams=frame.streams._replace(out=""), fate="lost" if is_lost else "judged")
        for stage in feeders:
            self._subshell(stage, piped)
        with self._status.fed_by(feeders):
            self._subshell(last, frame)

    def _subshell(self, node: Statement | Script, frame: _Frame) -> None:
        with self._flow.process(frame.fate):
            if isinstance(node, Script):
                self._script(node, frame._replace(fate="kept"))
            else:
                self._statement(node, frame._replace(fate="kept"))

    def _statement(self, statement: Statement, frame: _Frame) -> None:
        inside = frame
        if statement.redirects:
            inside = frame._replace(streams=redirected(statement.redirects, frame.streams))
            self._words([redirect.body or redirect.target for redirect in statement.redirects], frame)
        if any(redirect.target.literal == "/dev/tty" for redirect in statement.redirects):
            self._trace.terminals.append(Mention("/dev/tty", frame.source.position_of(statement.start)))
        if isinstance(statement, Simple):
            values = [word for assignment in statement.assignments for word in assignment.values]
            reads = self._status.reads
            tests = bool(statement.words) and statement.words[0].literal in ("[", "test")
            self._words([*values, *statement.words], frame, tests)
            self._assigned.update(assignment.name for assignment in statement.assignments)
            self._arguments.note(statement, is_certain=not self._flow.arms and not frame.caller)
            self._simple(statement, inside, has_read=self._status.reads > reads)
        elif isinstance(statement, Compound):
            self._words(statement.words, frame, statement.keyword == "[[")
            self._compound(statement, inside)

    def _words(self, words: Sequence[Word], frame: _Frame, optional: bool = False) -> None:
        for word in words:
            for part in word.parts:
                if isinstance(part, Substitution):
                    self._subshell(
                        part.body, frame._replace(streams=frame.streams._replace(out=""), fate="judged")
                    )
                elif isinstance(part, Arithmetic):
                    self._words([part.expression], frame, optional)
                elif isinstance(part, Variable):
                    self._variable(part, word, frame, optional or part.operator[-1:] in ("-", "=", "+"))
                    if part.argument:
                        self._words([part.argument], frame, True)

    def _variable(self, variable: Variable, word: Word, frame: _Frame, optional: bool) -> None:
        name, source = variable.name, frame.source
        default = variable.argument
        has_default = default and default.parts and default.literal not in ("unknown", "{}", "none")
        is_given = (source.code and source.code.arguments) or frame.caller
        if name.isidentifier() and name not in self._assigned:
            self._trace.variables.append(Mention(name, source.position_of(word.start), optional))
        elif name == "1" and not (has_default or is_given or "set --" in source.text):
            self._trace.arguments.append(Mention("$1", source.position_of(word.start)))

    def _compound(self, node: Compound, frame: _Frame) -> None:
        keyword, bodies = node.keyword, node.bodies
        self._assigned.add(node.name)
        if keyword in ("case", "[["):
            self._input.note_patterns(node, frame.source)
        if keyword in ("[[", "(("):
            self._status.last = self._status.of_brackets(node, frame.source)
        if keyword == "function":
            self._functions[node.name] = bodies[0], frame.source
        elif keyword == "{":
            self._script(bodies[0], frame)
        elif keyword == "(":
            self._subshell(bodies[0], frame)
        elif keyword == "if":
            self._if(bodies, frame)
        elif keyword == "case":
            self._case(node, frame)
        elif bodies:
            *test, body = bodies
            for script in test:
                self._script(script, frame._replace(fate="judged"))
            written = frame.source.text[node.start : body.start]
            with self._status.looping(node) as when, self._flow.branch(written, kind="loop", when=when):
                self._script(body, frame)

    def _if(self, bodies: Sequence[Script], frame: _Frame) -> None:
        """`bodies` are a test and its body, then those of each `elif`, then the `else`."""
        flow = self._flow
        if len(bodies) < 2:
            for body in bodies:
                self._script(body, frame)
            return
        test, body, *rest = bodies
        condition = frame.source.text[test.start : body.start]
        self._script(test, frame._replace(fate="judged"))
        truth, when = _is_main(condition, frame.source), self._status.last
        if not frame.caller:
            truth = self._arguments.truth_of(test)
        if truth is not None:
            self._if([body] if truth else rest, frame)
            return
        with flow.branch(condition, when=when):
            self._script(body, frame)
            body_ends = flow.has_ended
        if rest:
            with flow.branch(condition, holds=False, when=negated(when)):
                self._if(rest, frame)
                rest_ends = flow.has_ended
            flow.has_ended |= body_ends and rest_ends
        self._status.last = OPAQUE if depends_on_event(when) else FREE

    def _case(self, node: Compound, frame: _Frame) -> None:
        subject, *patterns = node.words
        text, start = frame.source.text, subject.end
        value = None if frame.caller else self._arguments.value_of(subject)
        earlier: Check = False
        for body in node.bodies:
            own = [pattern for pattern in patterns if start <= pattern.start < body.start]
            start = body.start
            is_taken = self._arguments.matches(value, own)
            if is_taken:
                self._script(body, frame)
                return
            if is_taken is None:
                value = None
                labels = "|".join(text[pattern.start : pattern.end] for pattern in own)
                fits = self._status.of_patterns(subject, own, frame.source)
                when, earlier = all_of(fits, negated(earlier)), any_of(earlier, fits)
                with self._flow.branch(
                    f"{text[node.start : subject.end]} in {labels}", labels != "*", when=when
                ):
                    self._script(body, frame)
        self._status.last = self._status.unfollowed(subject)

    def _simple(self, node: Simple, frame: _Frame, has_read: bool) -> None:
        """`has_read` says that a substitution in it has read the event."""
        found = self._commands.get((node.start, frame.caller))
        if not found:
            self._status.last = OPAQUE
            return
        position = frame.source.position_of(node.start)
        layers, code = self._likeliest(found)
        command = layers[-1]
        if self._flow.reach.now is not False:
            self._input.note_assignments(node, command)
        is_function = bool(command.words) and command.words[0] in self._functions
        stored = self._reader.walk.file_run_by(command)
        if command.words and not is_function:
            for layer in layers:
                self._flow.start(
                    layer, (code or stored) if layer is command else None, position, frame.fate, frame.excused
                )
            self._note_input(command, code, frame.source.script, position)
        fate = "kept" if layers[0].name == "exec" else frame.fate
        streams = frame.streams._replace(has_event=bool(code) and self._input.reaches(command))
        self._reader.read(layers, code, Caller(position, streams, fate))
        before = self._status.last
        self._status.note(node, command, frame.source, has_read or streams.has_event)
        if is_function:
            with self._input.calling(node, command, position), self._status.calling():
                self._call(command, frame)
        elif command.name == "return":
            self._return(command, before)
        elif command.name == "exit":
            self._exit(found, position)
        elif command.name == "continue":
            self._flow.reach.leave("continue")
        elif command.code is not None:
            self._nested(command, stored, frame, position)
        elif command.words and not code:
            note_output(self._flow, command, frame.streams, position)

    def _likeliest(self, found: list[Command]) -> tuple[list[Command], Code | None]:
        """Of the forms that a command may take, the first whose script is there. Each wrapper is a layer."""
        forms = []
        for layers in _forms(found):
            code = code_of(layers[-1], self._tracer.tree)
            if code is None or not code.missing:
                return layers, code
            forms.append((layers, code))
        return forms[0]

    def _note_input(
        self, command: Command, code: Code | None, script: Script, position: Position | None
    ) -> None:
        if command.name in ("read", "mapfile", "readarray", "getopts"):
            self._assigned.update(command.arguments)
        if command.name == "read" and shell.Options(command.arguments, "-p -d -t -n").has("-p"):
            self._trace.terminals.append(Mention("read -p", position))
        if command.name == "tty" and not command.arguments:
            self._trace.terminals.append(Mention("`tty`", position))
        if command.name == "tee" and "/dev/tty" in command.arguments:
            self._trace.terminals.append(Mention("/dev/tty", position))
        self._input.note(command, code, script, position)

    def _call(self, command: Command, frame: _Frame) -> None:
        body, source = self._functions[command.words[0]]
        if not self._flow.may_call():
            return
        outer, self._successes = self._successes, []
        with self._flow.call(" ".join(command.words)):
            self._script(body, _Frame(source, command, frame.streams, frame.fate))
            succeeds = any_of(*self._successes, all_of(self._flow.reach.in_call, self._status.last))
        self._successes, self._status.last = outer, succeeds if depends_on_event(succeeds) else FREE

    def _return(self, command: Command, last_status: Check) -> None:
        code = " ".join(command.arguments)
        succeeds = code == "0" if code.isdecimal() else self._status.last
        self._successes.append(all_of(self._flow.reach.in_call, succeeds if code else last_status))
        self._flow.give_back(succeeds=code == "0")

    def _exit(self, forms: list[Command], position: Position | None) -> None:
        words = dict.fromkeys(" ".join(form.arguments) for form in forms)
        codes = [int(word) if word.isdecimal() and len(word) < 4 else None for word in words]
        self._flow.end([(code, self._flow.now(position)) for code in codes])

    def _nested(
        self, command: Command, stored: Code | None, frame: _Frame, position: Position | None
    ) -> None:
        text = str(command.code)
        if command.error or text.strip() == UNKNOWN or not self._flow.may_call():
            self._trace.incomplete = True
            self._flow.say_anything(frame.streams, position)
            return
        code = ShellCode(text, parsed(text), frame.source.shell, stored, position)
        if stored and command.name in (".", "source"):
            with self._flow.call(""):
                self.run(code, frame.streams, command, frame.fate)
        elif command.name in shell.SHELLS:
            with self._flow.process(frame.fate):
                self.run(code._replace(shell=command.name), frame.streams, command)
        else:
            with self._flow.process("judged"):
                self.run(code, frame.streams, command)


def _forms(commands: list[Command]) -> Iterator[list[Command]]:
    """Each command that nothing wraps, with those that it wraps in turn."""
    layers = commands[:1]
    for command in commands[1:]:
        if command.parent is layers[-1]:
            layers.append(command)
        elif command.parent is commands[0].parent:
            yield layers
            layers = [command]
    yield layers


def _is_main(condition: str, source: ShellCode) -> bool | None:
    """How a sourced file's test of whether it is the script itself comes out; None for any other test."""
    is_sourced = source.code and source.code.interpreter in (".", "source")
    if is_sourced and "BASH_SOURCE" in condition and re.search(r"\$\{?0", condition):
        return "!=" in condition
    return None


def _after_exec(pipeline: Pipeline, frame: _Frame) -> _Frame:
    """`exec >&2` redirects everything after it."""
    first = pipeline.stages[0]
    if first.redirects and isinstance(first, Simple) and [word.literal for word in first.words] == ["exec"]:
        return frame._replace(streams=redirected(first.redirects, frame.streams))
    return frame
