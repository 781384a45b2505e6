"""How much of a command line Claude Code makes out when it tests an `if` rule.

It reads every command of a plain line. Of one command with a variable or a substitution for an
argument, it reads only the programs' names. Of anything else it reads nothing.
"""

import posixpath
import re
from itertools import groupby
from typing import NamedTuple

from hookctl.runtime import shell
from hookctl.runtime.shell import Arithmetic, Compound, Script, Simple, Substitution, Text, Variable, Word

_SAME_OPTIONS = (
    "builtin command doas env exec flock ionice nice noglob nohup setsid stdbuf strace sudo taskset time "
    "timeout watch xargs"
)
# The wrappers that Claude Code looks behind, each with the one whose options the shell parser knows.
WRAPPERS = {name: name for name in _SAME_OPTIONS.split()} | {
    **dict.fromkeys(("chrt", "nocorrect", "script", "unshare"), "nohup"),
    "ltrace": "strace",
    **dict.fromkeys(("nsenter", "pkexec"), "sudo"),
}
_RUN_THEIR_ARGUMENTS = {
    *WRAPPERS,
    *shell.SHELLS,
    ".",
    "source",
    "eval",
    "find",
    "awk",
    "python3",
    "python",
    "node",
}
_ALWAYS_SET = frozenset(
    "HOME PWD OLDPWD USER LOGNAME SHELL PATH HOSTNAME UID EUID PPID RANDOM SECONDS LINENO TMPDIR "  # noqa: SIM905
    "BASH_VERSION BASHPID SHLVL HISTFILE ? $ ! # 0 -".split()
)
_PLAIN_KEYWORDS = ("(", "if", "while", "until", "[[")
_MAX_LENGTH = 10_000
_SUSPECT = re.compile(r"[^\S \t\n]|\\[ \t]|~\[|(?:^|[\s;&|])=[A-Za-z_]")
_BRACES = re.compile(r"\{[^{}\s]*(?:,|\.\.)[^{}\s]*\}")
_UNKNOWN = "\0"

_Variables = dict[str, str]


class PlainCommand(NamedTuple):
    written: str  # Without its redirections.
    words: list[str]


class _NotPlain(Exception):
    pass


def plain_commands(line: str) -> list[PlainCommand] | None:
    if (script := _parsed(line)) is None:
        return None
    reader = _Reader(line)
    try:
        reader.script(script, {"HOME": "/home"})
    except _NotPlain:
        return None
    return reader.commands


def program_names(line: str) -> list[str] | None:
    names: list[str] = []
    for node in shell.nodes(script) if (script := _parsed(line)) else ():
        match node:
            case Script(pipelines=[shell.Pipeline(stages=[Simple()], negated=False)]) | shell.Pipeline():
                pass
            case Simple(assignments=[], redirects=[], words=[Word(parts=[Text(quote="", text=name)]), *_]):
                if posixpath.basename(name) in _RUN_THEIR_ARGUMENTS or name in ("[", "test", "declare"):
                    return None
                names.append(name)
            case Word(parts=[Variable(quote="") as variable]) if not _is_braced(variable):
                pass
            case Word() if _is_literal_or_output(node):
                pass
            case Text(quote="" | '"') | Variable() | Substitution(form="$(" | "`"):
                pass
            case _:
                return None
    return names or None


def _is_literal_or_output(word: Word) -> bool:
    return not _expands(word) and not any(isinstance(part, Variable) for part in word.parts)


def _expands(word: Word) -> bool:
    """Whether it has a brace expansion, an extended glob or a stray dollar."""
    unquoted = "".join(part.text for part in word.parts if isinstance(part, Text) and not part.quote)
    quotes_in_braces = "{" in unquoted and any(part.quote in ("'", '"') for part in word.parts)
    return bool(_BRACES.search(unquoted)) or quotes_in_braces or "(" in unquoted or "$" in unquoted


def _parsed(line: str) -> Script | None:
    if len(line) > _MAX_LENGTH or _SUSPECT.search(line):
        return None
    try:
        return shell.parse(line)
    except shell.ParseError:
        return None


def _is_braced(variable: Variable) -> bool:
    return variable.end - variable.start != len(variable.name) + 1


def _require(plain: object) -> None:
    if not plain:
        raise _NotPlain


class _Reader:
    def __init__(self, line: str) -> None:
        self.line = line
        self.commands: list[PlainCommand] = []

    def script(self, script: Script, variables: _Variables) -> None:
        certain = dict(variables)  # As they are after the last command that was sure to run.
        for pipeline in script.pipelines:
            if pipeline.operator != "&&":
                _forget_changes(variables, certain)
            apart = len(pipeline.stages) > 1 or pipeline.background
            for stage in pipeline.stages:
                self.statement(stage, dict(variables) if apart else variables)
            if not pipeline.operator:
                certain = dict(variables)
        _forget_changes(variables, certain)

    def statement(self, statement: shell.Node, variables: _Variables) -> None:
        if isinstance(statement, Simple):
            self.simple(statement, variables)
        elif isinstance(statement, Compound):
            _require(not statement.redirects or statement.keyword != "(")
            self.compound(statement, variables)
        for redirect in getattr(statement, "redirects", ()):
            self.redirect(redirect, variables)

    def compound(self, compound: Compound, variables: _Variables) -> None:
        _require(compound.name if compound.keyword == "for" else compound.keyword in _PLAIN_KEYWORDS)
        if compound.keyword == "[[":
            words = ["[[", *(self.word(word, variables) for word in compound.words), "]]"]
            self.commands.append(PlainCommand(self.line[compound.start : compound.end], words))
        inner = dict(variables)
        if compound.keyword == "for":
            for word in compound.words:
                self.value(word, variables)
            inner.pop(compound.name, None)
        for body in compound.bodies:
            self.script(body, inner)
        if compound.keyword != "(":
            _forget_changes(inner, variables)
            variables.update(inner)

    def simple(self, simple: Simple, variables: _Variables) -> None:
        declared = {(item.start, item.end): item for item in simple.assignments}
        values = {item.name: self.assigned(item, variables) for item in simple.assignments}
        arguments = [word for word in simple.words if (word.start, word.end) not in declared]
        words = [self.word(word, variables) for word in arguments]
        declares = bool(words) and any(item.start > arguments[0].start for item in simple.assignments)
        if declares:
            words += [f"{name}={value}" for name, value in values.items()]
        if declares or not words:
            _require(declares or len(values) < 2)
            variables.update(values)
        if words:
            _require(
                not (words[0] in ("declare", "local", "typeset") and {"-a", "-A", "-i", "-n"} & {*words})
            )
            end = max(node.end for node in (*simple.words, *simple.assignments))
            self.commands.append(PlainCommand(self.line[simple.start : end], words))
        if words[:1] == ["read"]:
            variables.update({word: _UNKNOWN for word in words[1:] if word.isidentifier()})

    def assigned(self, assignment: shell.Assignment, variables: _Variables) -> str:
        _require(not assignment.array and assignment.name != "IFS")
        value = "".join(self.value(word, variables) for word in assignment.values)
        _require("~" not in value)
        return variables.get(assignment.name, "") + value if assignment.append else value

    def redirect(self, redirect: shell.Redirect, variables: _Variables) -> None:
        target = redirect.target
        if redirect.operator in ("<<", "<<-"):
            rest_of_line = self.line[redirect.end :].partition("\n")[0]
            _require(any(part.quote for part in target.parts) and not rest_of_line.strip())
            return
        _require(redirect.operator != "<>" and target.literal != "-")
        _require(all(part.quote or isinstance(part, Text) for part in target.parts))
        self.word(target, variables)

    def value(self, word: Word, variables: _Variables) -> str:
        """A word in a place where it may be wholly unknown."""
        match word.parts:
            case [Substitution(form="$(" | "`") as substitution]:
                return self.output(substitution, variables)
            case [Variable(quote="") as variable] if not _is_braced(variable):
                return self.variable(variable, variables, True)
        return self.word(word, variables)

    def word(self, word: Word, variables: _Variables) -> str:
        _require(not _expands(word))
        # A quoted string may hold something unknown, if there is some text around it.
        runs = groupby(word.parts, lambda part: bool(part.quote))
        texts = ["".join(self.part(part, variables) for part in run) for _, run in runs]
        _require(all(_UNKNOWN not in text or len(text.replace(_UNKNOWN, "")) > 1 for text in texts))
        return "".join(texts)

    def part(self, part: shell.Node, variables: _Variables) -> str:
        match part:
            case Text():
                _require(part.quote != "$'")
                return part.text
            case Variable():
                return self.variable(part, variables, bool(part.quote))
            case Substitution():
                _require(part.quote)
                return self.output(part, variables)
            case Arithmetic():
                _require(not re.search(r"[A-Za-z_]", part.expression.literal or "_"))
        return self.line[part.start : part.end]

    def variable(self, variable: Variable, variables: _Variables, quoted: bool) -> str:
        value = variables.get(variable.name, _UNKNOWN)
        _require(not _is_braced(variable) and (variable.name in variables or variable.name in _ALWAYS_SET))
        _require(quoted or (value and not re.search(r"[\s*?[\0]", value)))
        return value

    def output(self, substitution: Substitution, variables: _Variables) -> str:
        match substitution.body.pipelines:
            # The usual way to pass a commit message counts as text, not as a `cat` command.
            case [shell.Pipeline(stages=[Simple(words=[Word(literal="cat")], redirects=[heredoc])])] if (
                heredoc.body and any(part.quote for part in heredoc.target.parts)
            ):
                text = (heredoc.body.literal or "").rstrip("\n")
                return "" if "\n" in text else text
        self.script(substitution.body, dict(variables))
        return _UNKNOWN


def _forget_changes(variables: _Variables, before: _Variables) -> None:
    variables.update({name: _UNKNOWN for name, value in variables.items() if before.get(name) != value})
