"""Follows a script without running it, and lists the commands that it would run."""

from __future__ import annotations

from hookctl.runtime.shell.builtins import TESTS
from hookctl.runtime.shell.code import IN_THIS_SHELL, find_code
from hookctl.runtime.shell.commands import FIND, UNKNOWN, Arg, Command, Input, ShellText, Surroundings
from hookctl.runtime.shell.control import FlowWalker
from hookctl.runtime.shell.flow import Context, either, union
from hookctl.runtime.shell.parser import parse
from hookctl.runtime.shell.repeaters import inner_commands
from hookctl.runtime.shell.statements import expanded, redirected
from hookctl.runtime.shell.streams import path_of
from hookctl.runtime.shell.syntax import (
    Compound,
    ParseError,
    Pipeline,
    Script,
    Simple,
    Statement,
    Substitution,
    TooDeep,
)
from hookctl.runtime.shell.wrappers import LOADERS, wrapper_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from hookctl.runtime.shell.flow import Folders, Outcome

_ALLOWANCE = 100_000
MAX_SCRIPT_DEPTH = 8  # Of stored scripts that start one another.


def walk(
    text: str,
    folder: str = ".",
    environment: Mapping[str, str] | None = None,
    surroundings: Surroundings | None = None,
    arguments: Sequence[str] = (),
    uncalled: bool = False,
    tree: Script | None = None,
) -> list[Command]:
    """The commands that `text` would run, in order, taking every branch. Raises `ParseError`.

    `arguments` are `$0`, `$1` and so on. `uncalled` adds the bodies of functions that nothing calls.
    `tree` is the text's, if it has been parsed already.
    """
    walker = _Walker(
        environment or {}, surroundings or Surroundings(), _ALLOWANCE + min(len(text), 4 * _ALLOWANCE)
    )
    walker.set_arguments([Arg(word) for word in arguments])
    walker.in_source(tree or parse(text), text, (folder,), Context())
    for name in [name for name in walker.functions if uncalled and name not in walker.called]:
        walker.call(Command([Arg(name), Arg(UNKNOWN)], folder), Context())
    return walker.commands


class _Walker(FlowWalker):
    def __init__(self, environment: Mapping[str, str], surroundings: Surroundings, allowance: int) -> None:
        super().__init__(environment, surroundings, allowance)
        self.called: set[str] = set()
        self.context = Context()  # Of the statement whose words are being expanded.
        self.script_depth = 0

    def set_arguments(self, words: Sequence[Arg]) -> None:
        self.variables.set("0", list(words[:1]) or [Arg(UNKNOWN)])
        self.variables.set("@", list(words[1:]) if words else [Arg(UNKNOWN)])

    def code(self, text: str, folders: Folders, context: Context) -> Outcome:
        return self.in_source(parse(text, self.depth), text, folders, context)

    def in_source(self, script: Script, source: str, folders: Folders, context: Context) -> Outcome:
        outer, self.expander.source = self.expander.source, source
        outcome = self._script(script, folders, context)
        self.expander.source = outer
        return outcome

    def _pipeline(self, pipeline: Pipeline, folders: Folders, context: Context) -> Outcome:
        if len(pipeline.stages) == 1 and not pipeline.background:
            succeeded, failed = self._statement(pipeline.stages[0], folders, context)
            if pipeline.negated:
                return (failed, succeeded)
            return (succeeded, failed)
        stdin = context.stdin
        for stage in pipeline.stages:
            writers: list[Command] = []
            first = len(self.commands)
            staged = context.but(stdin=stdin)
            if stage is not pipeline.stages[-1]:
                staged.writers, staged.redirects, staged.is_captured = writers, (), True
            self.variables.enter()
            self._statement(stage, folders, staged)
            self.variables.leave_subshell()
            readers = [command for command in self.commands[first:] if command.stdin is stdin]
            if stdin is not context.stdin:
                for writer in stdin.commands:
                    writer.readers = readers
            stdin = Input(commands=writers)
        return folders, folders

    def _substitute(self, substitution: Substitution, folder: str) -> Arg:
        context, choice, choices = self.context, self.variables.choice, self.variables.choices
        writers: list[Command] = []
        self.variables.enter()
        self._script(
            substitution.body, (folder,), context.but(writers=writers, redirects=(), is_captured=True)
        )
        self.variables.leave_subshell()
        self.context, self.variables.choice, self.variables.choices = context, choice, choices
        operators = [pipeline.operator for pipeline in substitution.body.pipelines]
        if operators[1:] == ["||"] and writers and self.surroundings.never_fails(writers[0]):
            del writers[1:]
        is_file = substitution.form in ("<(", ">(")
        value = Arg("/dev/fd/63" if is_file else self.streams.printed(writers).rstrip("\n"))
        value.sources = writers
        return value

    def _statement(self, statement: Statement, folders: Folders, context: Context) -> Outcome:
        """Follow it once for each folder, and for each value that its variables may have."""
        outcomes = []
        self.expander.counts_arguments = bool(context.script_file)
        if self.expander.allowance <= 0 and len(folders) != 1:
            folders = (UNKNOWN,)
        for folder in folders:
            choice = 0
            choices = 1
            while choice < choices and (not choice or self.expander.allowance > 0):
                self.context, self.variables.choice, self.variables.choices = context, choice, 1
                inside = redirected(self.expander, statement, folder, context)
                if isinstance(statement, Simple):
                    command = expanded(self.expander, statement, folder, inside)
                    choices, self.variables.choice = max(choices, self.variables.choices), 0
                    outcomes.append(self._run(command, inside))
                elif isinstance(statement, Compound):
                    words = self.expander.arguments(statement.words, folder)
                    if statement.keyword == "for":
                        choices = max(choices, self.variables.choices)
                    self.variables.choice = 0
                    outcomes.append(self._compound(statement, words, (folder,), inside))
                choice += 1
        self.expander.allowance -= 1
        if len(outcomes) == 1:
            return outcomes[0]
        return either(outcomes)

    def _run(self, command: Command, context: Context) -> Outcome:
        self._add(command, context)
        here = (command.folder,)
        if command.words and command.words[0] in self.functions and command.name not in command.via:
            return self.call(command, context)
        arguments = find_code(command, self.streams)
        if command.name == "trap":
            self.traps.append(command)
        elif command.code is not None and command.code.strip() != UNKNOWN:
            code = ShellText(command.code, command.folder, arguments=arguments)
            if command.script is not None and self.streams.is_stored(command, command.script):
                code.file = path_of(command, command.script)
            return self._run_code(command, code, context)
        if inner := inner_commands(command, self.surroundings):
            command.is_wrapper = command.name not in FIND  # That may delete files too.
            outcome = self._run_inner(command, inner, context)
            if command.name in ("command", "builtin", "time"):
                return outcome
            return (here, here)
        if context.writers is not None:
            context.writers.append(command)
        self.streams.record(command)
        self.surroundings.note(command)
        started = self.surroundings.started_by(command)
        for code in started:
            self._run_code(command, code, context.but(writers=None, redirects=()))
        if not started and (words := self.surroundings.wrapped_by(command)):
            self._run_inner(command, [command.wrapping(words)], context.but(writers=None))
        if command.name == "let":
            self.expander.forget_changed(" ".join(command.arguments))
        self.just_tested = command.name in TESTS
        return self.shell.apply(command)

    def _add(self, command: Command, context: Context) -> None:
        command.number, command.missed = len(self.commands), context.missed
        command.conditions = context.conditions
        command.script_file, command.is_captured = context.script_file, context.is_captured
        command.streams = self.streams
        if self.surroundings.ignores_case:
            command.name = command.name.lower()
        self.commands.append(command)
        self.just_tested = False

    def _run_inner(self, wrapper: Command, inner: list[Command], context: Context) -> Outcome:
        self._descend(wrapper.start)
        if loads := wrapper_name(wrapper) in LOADERS and self.surroundings.decides_tests:
            self.variables.enter()
            self.variables.doubt_unset()
        outcomes = []
        for command in inner:
            command.redirects = wrapper.redirects
            self.expander.allowance -= len(command.words)
            outcomes.append(self._run(command, context))
        if loads:
            self.variables.leave_subshell()
        self.depth -= 1
        return either(outcomes)

    def _run_code(self, command: Command, code: ShellText, context: Context) -> Outcome:
        """A stored script that passes a limit is left unread, and what follows it is still followed."""
        here = (command.folder,)
        if not code.file:
            return self._follow_code(command, code, context)
        if self.script_depth >= MAX_SCRIPT_DEPTH:
            return here, here
        layers, before = (
            self.variables.layers,
            (self.depth, self.script_depth, self.expander.source, self.traps),
        )
        kept = self.expander.allowance // 4  # For the commands after it.
        self.expander.allowance -= kept
        self.script_depth += 1
        outcome: Outcome = (here, here)
        try:
            outcome = self._follow_code(command, code, context.but(script_file=code.file, is_captured=False))
        except TooDeep:
            self.variables.leave_to(layers)
        self.depth, self.script_depth, self.expander.source, self.traps = before
        self.expander.allowance = max(self.expander.allowance, 0) + kept
        return outcome

    def _follow_code(self, command: Command, code: ShellText, context: Context) -> Outcome:
        here = (command.folder,)
        self.expander.allowance -= len(code.text) // 8
        if self.expander.allowance <= 0:
            command.error = "it runs too much code to follow"
            return here, here
        inside = context.but(parent=command, start=command.start)
        if command.stdin.text == code.text or command.stdin.commands is getattr(code.text, "sources", None):
            inside.stdin = Input()
        try:
            script = parse(code.text, self.depth)
        except TooDeep:
            raise TooDeep(command.start) from None
        except ParseError as error:
            command.error = str(error)
            return here, here
        if command.name in IN_THIS_SHELL:
            return self._in_this_shell(script, code, inside)
        self.variables.enter()
        self.set_arguments(code.arguments)
        for name, value in command.assignments.items():
            self.variables.set(name, [value])
        functions = dict(self.functions)
        self.in_source(script, code.text, (code.folder,), inside)
        if code.file:
            self.functions = functions
        self.variables.leave_subshell()
        self.just_tested = False
        return here, here

    def _in_this_shell(self, script: Script, code: ShellText, context: Context) -> Outcome:
        here = (code.folder,)
        if not code.file:
            return self.in_source(script, code.text, here, context)
        outer = self.variables.get("0") or []
        self.variables.set("0", [Arg(code.file)])  # It also stands for BASH_SOURCE.
        after = union(*self.in_source(script, code.text, here, context)) or here
        self.variables.set("0", outer)
        return after, after

    def call(self, command: Command, context: Context) -> Outcome:
        here = (command.folder,)
        if command.name in self.called and self.expander.allowance <= 0:
            command.error = "it runs too much code to follow"
            return here, here
        self.called.add(command.name)
        body, source, defined = self.functions[command.words[0]]
        outer, own_file = self.variables.get("@") or [], self.variables.get("0") or []
        self.variables.set("@", list(command.arguments))
        if defined.script_file and "BASH_SOURCE" in source[body.start : body.end]:
            self.variables.set("0", [Arg(defined.script_file)])
        inside = context.but(parent=command, start=defined.start, script_file=defined.script_file)
        after = union(*self.in_source(body, source, here, inside))
        self.variables.set("@", outer)
        self.variables.set("0", own_file)
        return after or here, after or here
