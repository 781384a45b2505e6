"""How shell code gets at the event on its stdin, and what it does with the fields."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Literal

from hookctl.analysis.checks import base_name, edited
from hookctl.analysis.shell.extraction import (
    cutters,
    field_cut_by,
    field_printed_by,
    only_tidies,
    replaced_by,
)
from hookctl.analysis.shell.literals import spellings, unquoted_regex, whole_regex
from hookctl.analysis.trace import Comparison, FieldPath, FieldRead, Mention, ShellCode, Splice, Trace
from hookctl.claude.invocation import Code
from hookctl.files.document import Position
from hookctl.runtime.patterns import is_glob
from hookctl.runtime.shell import (
    Arg,
    Command,
    Compound,
    Options,
    Script,
    Simple,
    Substitution,
    Variable,
    Word,
    is_known,
)
from hookctl.runtime.shell.effects import GREP_VALUED

_PATH_FIELDS = ("file_path", "notebook_path", "filePath")
_JQ_PAIRS = ("--arg", "--argjson", "--slurpfile", "--rawfile")
READERS = ("read", "cat", "jq", "grep", "tee", "sed", "awk", "head", "mapfile", "readarray")
_LINE_FILTERS = ("grep", "egrep", "head", "tail", "sort", "uniq", "cat")
_WHOLE_LINES = ("-0", "-d", "-I", "-i", "-J", "--null", "--delimiter", "--replace")
# A filter that gives a field as it is, or else another, or a default.
_PLAIN_FILTER = r"""\s*[.\w?"\[\]]+(\s*//\s*([.\w?]+|"[^"]*"))*\s*"""
_ANSWER = r'\s*\{\s*"(decision|hookSpecificOutput|systemMessage|continue|additionalContext)"'
_UNDER_A_FOLDER = r"(\.\.?|\$\{?\w*(PROJECT|REPO|ROOT|PWD)\w*\}?)/\$\{?(?P<name>\w+)\}?"
_PARAMETERS = "12345"
_MAX_HOPS = 4


class EventInput:
    """Notes in a trace what each command takes from the event. `has_event` says whether stdin is that."""

    def __init__(self, trace: Trace, has_event: bool) -> None:
        self._trace = trace
        self._has_event = has_event
        self._events: set[str] = set()  # The variables that `read` has put the event in.
        self._fields: dict[str, FieldPath] = {}  # The variables that hold a field, unchanged.
        self._holders: dict[str, FieldPath] = {}  # Those that hold one among other text.
        self._shortened: set[str] = set()  # Those that some branch gives a text without its start.

    def reaches(self, command: Command, hops: int = 0) -> bool:
        """Whether a command's stdin is the event: inherited, or passed on."""
        stdin = command.stdin
        if not self._has_event or stdin.file is not None:
            return self._has_event and stdin.file == "/dev/stdin"
        if stdin.text is None and not stdin.commands:
            return True
        targets = (redirect.target for redirect in getattr(command.node, "redirects", ()))
        names = {getattr(part, "name", "") for target in targets for part in target.parts}
        return bool(names & self._events) or self._is_event(stdin.commands, hops)

    def note(self, command: Command, code: Code | None, script: Script, position: Position | None) -> None:
        trace, name = self._trace, command.name
        if name in READERS and self.reaches(command):
            trace.reads_stdin |= not _ignores_stdin(command)
            if name == "jq":
                trace.reads += [FieldRead(path, position) for path in _fields_read(command)]
            elif name == "grep" and not _ignores_stdin(command):
                keys = re.findall(r'^"(\w+)"', Options(command.arguments, GREP_VALUED).first)
                trace.sought_keys += [Mention(key, position) for key in keys]
            elif name == "read":
                self._events.update(command.arguments[-1:])
        elif name == "read" and command.arguments and (field := self._printed(command.stdin.commands)):
            self._fields[command.arguments[-1]] = field
        elif name == "jq" and (holder := self._object_fed_to(command)):
            trace.reads += [FieldRead(holder + path, position) for path in _fields_read(command)]
        elif field := self._asked_of_helper(command):
            trace.reads.append(FieldRead(field, position))
        if (trace.reads or self._fields) and name not in ("echo", "printf"):
            trace.split_paths += [Mention(text, position) for text in self._splitters(command)]
            trace.nested_paths += [Mention(text, position) for text in self._nested_paths(command)]
            trace.sought_paths += [Mention(text, position) for text in self._searched_for_path(command)]
            trace.comparisons += self._comparisons(command, script, position)
            trace.splices += self._splices(command, code, position)
        if (trace.reads or self._fields) and name in ("echo", "printf", "cat"):
            trace.splices += self._pasted_into_answer(command, position)

    def note_assignments(self, node: Simple, command: Command) -> None:
        for assignment in node.assignments:
            parts = [part for word in assignment.values for part in word.parts if getattr(part, "text", "x")]
            field = None
            if len(parts) == 1 and isinstance(parts[0], Substitution):
                field = self._printed(command.assignments.get(assignment.name, Arg()).sources)
            elif len(assignment.values) == 1:
                field = self.field_in(assignment.values[0])
            if any(
                isinstance(part, Variable) and part.operator == "#" and not _is_plain(part) for part in parts
            ):
                self._shortened.add(assignment.name)
            is_uncertain = assignment.name in self._shortened and _is_path(field)
            self._assign(assignment.name, None if is_uncertain else field, assignment.values)

    def _assign(self, name: str, field: FieldPath | None, words: Sequence[Word]) -> None:
        held = next((held for word in words for held in self._fields_within(word)), None)
        for variables, value in ((self._fields, field), (self._holders, held)):
            if value:
                variables[name] = value
            else:
                variables.pop(name, None)

    @contextmanager
    def calling(self, node: Simple, command: Command, position: Position | None) -> Iterator[None]:
        """While a function runs, `$1` and the rest are the words of its call."""
        if field := self._asked_of_helper(command):
            self._trace.reads.append(FieldRead(field, position))
        tables = self._fields, self._holders
        outer = [{name: table[name] for name in _PARAMETERS if name in table} for table in tables]
        words = node.words[1 : len(_PARAMETERS) + 1]
        given = [
            [self.field_in(word) for word in words],
            [next(self._fields_within(word), None) for word in words],
        ]
        self._set_parameters([dict(zip(_PARAMETERS, fields, strict=False)) for fields in given])
        yield
        self._set_parameters(outer)

    def _set_parameters(self, values: Sequence[Mapping[str, FieldPath | None]]) -> None:
        for table, fields in zip((self._fields, self._holders), values, strict=True):
            for name in _PARAMETERS:
                table.pop(name, None)
            table.update({name: field for name, field in fields.items() if field})

    def _fields_within(self, word: Word) -> Iterator[FieldPath]:
        """The fields that a word holds as they came, with nothing escaped."""
        for part in word.parts:
            if isinstance(part, Variable) and (_is_plain(part) or _trims_spaces(part)):
                yield from filter(None, [self._fields.get(part.name) or self._holders.get(part.name)])

    def _asked_of_helper(self, command: Command) -> FieldPath | None:
        """Scripts that do without `jq` have a function for it, as in `json_get "$input" .tool_name`."""
        if command.name in (*READERS, "echo", "printf") or len(command.arguments) != 2:
            return None
        event, path = command.arguments
        if re.fullmatch(r"(tool_\w+)?(\.[a-zA-Z_]+)+", path) and self._is_event(event.sources, 0):
            return tuple(path.removeprefix(".").split("."))
        return None

    def note_patterns(self, node: Compound, source: ShellCode) -> None:
        """Of `case` and `[[`, which are not commands."""
        tests, position = [], source.position_of(node.start)
        if node.keyword == "case":
            tests = [(node.words[0], "==", pattern) for pattern in node.words[1:]]
        elif node.keyword == "[[":
            words = node.words
            tests = [(a, b.literal or "", c) for a, b, c in zip(words, words[1:], words[2:], strict=False)]
        for subject, operator, pattern in tests:
            if operator == "=~":  # A group that takes any text holds a part of the subject.
                takes_any = any(word.literal in (".*", ".+") for word in node.words)
                self._assign("BASH_REMATCH", None, [subject] if takes_any else [])
            if not (field := self.field_in(subject)) or operator not in ("=", "==", "!=", "=~"):
                continue
            texts = spellings(pattern, source.script) or [_as_glob(pattern)]
            if operator == "=~" and pattern.literal is not None:
                texts = [unquoted_regex(whole_regex(pattern, source.text))]
            for text in filter(None, texts):
                self._trace.comparisons.append(Comparison(field, _how(operator, text), text, position))

    def field_in(self, word: Word) -> FieldPath | None:
        """The field that a word is, if it is only a variable that holds one."""
        parts = [part for part in word.parts if getattr(part, "text", "x")]
        if len(parts) != 1 or not isinstance(variable := parts[0], Variable):
            return None
        field = self._fields.get(variable.name)
        if variable.operator == "##" and variable.argument and variable.argument.literal == "*/":
            return base_name(field)
        return field if _is_plain(variable) else None

    def holds_field(self, name: str) -> bool:
        return name in self._fields

    def field_fed_to(self, command: Command) -> FieldPath | None:
        """The field that is on a command's stdin, through a pipe or `<<<`."""
        redirects = getattr(command.node, "redirects", ())
        for word in (redirect.target for redirect in redirects if redirect.operator == "<<<"):
            return self.field_in(word)
        return self._printed(command.stdin.commands)

    def _object_fed_to(self, command: Command) -> FieldPath:
        """Scripts keep `tool_input` in a variable, and take its fields from that."""
        field = self.field_fed_to(command) if self._fields else None
        return field if field in (("tool_input",), ("tool_response",)) else ()

    def _field_of(self, word: Arg) -> FieldPath | None:
        """The same for a word that has been expanded, which may also be a substitution."""
        written = word.written.strip('"')
        if written.startswith(("$(", "`")):
            return self._printed(word.sources)
        return self._fields.get(written.strip("${}")) if written.startswith("$") else None

    def _comparisons(
        self, command: Command, script: Script, position: Position | None
    ) -> Iterator[Comparison]:
        words = command.arguments
        if command.name in ("[", "test"):
            for left, operator, right in zip(words, words[1:], words[2:], strict=False):
                if (
                    operator in ("=", "==", "!=")
                    and right
                    and is_known(right)
                    and (field := self._field_of(left))
                ):
                    yield Comparison(field, "equals", str(right), position)
        elif command.name in ("grep", "egrep") and (field := self.field_fed_to(command)):
            options = Options(words, GREP_VALUED)
            for pattern in options.values("-e") or options.operands[:1]:
                yield from (
                    Comparison(field, "regex", text, position) for text in _forms(pattern, command, script)
                )

    def _splices(self, command: Command, code: Code | None, position: Position | None) -> Iterator[Splice]:
        if command.name == "osascript":
            language, texts = "applescript", [b for a, b in pairwise(command.words) if a == "-e"]
        elif command.code is not None and command.script is None and command.name != "trap":
            language, texts = "shell", [word for word in command.arguments if word in command.code]
        elif code and code.word is None and code.text:
            language, texts = code.language, [word for word in command.arguments if word in code.text]
        else:
            return
        if not isinstance(node := command.node, Simple):
            return
        written = {text.written for text in texts}
        words = [word for word in node.words if any(len(each) == word.end - word.start for each in written)]
        if not texts or "-" in texts:  # The code comes on stdin.
            words = [redirect.body for redirect in node.redirects if redirect.body]
        for word in words:
            if not self.field_in(word):  # To run a whole field as code is no accident.
                yield from (Splice(field, language, position) for field in self._fields_within(word))

    def _pasted_into_answer(self, command: Command, position: Position | None) -> Iterator[Splice]:
        """Paths are left out, since they seldom hold a quote mark."""
        node = command.node
        if not isinstance(node, Simple) or not re.match(_ANSWER, command.output_text()):
            return
        bodies = [redirect.body for redirect in node.redirects if redirect.body]
        for word in (*node.words[1:], *bodies):
            fields = (field for field in self._fields_within(word) if not _is_path(field[:2]))
            yield from (Splice(field, "json", position) for field in fields)

    def _splitters(self, command: Command) -> Iterator[str]:
        xargs = command.parent
        if xargs and xargs.name == "xargs" and _is_path(self._printed(xargs.stdin.commands)):
            if not Options(xargs.arguments, "-n -P -L", mixed=False).has(*_WHOLE_LINES):
                yield "xargs"
            return
        for word in command.arguments:
            is_bare = word.written.startswith(("$", "`"))
            if is_bare and _is_path(self._field_of(word) or self._printed(word.sources)):
                yield word.written

    def _nested_paths(self, command: Command) -> Iterator[str]:
        for word in command.arguments:
            found = "/$" in word.written and re.fullmatch(_UNDER_A_FOLDER, word.written.replace('"', ""))
            if found and _is_path(self._fields.get(found["name"])):
                yield word.written

    def _searched_for_path(self, command: Command) -> Iterator[str]:
        """The program in whose output grep looks for the event's path."""
        if command.name != "grep" or is_known(pattern := Options(command.arguments, GREP_VALUED).first):
            return
        found = re.fullmatch(r'"?\^?\$\{?(\w+)\}?"?', pattern.written)
        if found and _is_path(self._fields.get(found[1])):
            for writer in command.stdin.commands[:1]:
                sources = [source for word in writer.arguments for source in word.sources]
                yield from (" ".join(each.words) for each in sources[:1] or [writer])

    def _is_event(self, writers: Sequence[Command], hops: int) -> bool:
        if not writers or hops > _MAX_HOPS:
            return False
        writer = writers[0]
        passes_on = writer.name == "cat" and writer.arguments in ([], ["-"], ["/dev/stdin"])
        if passes_on or writer.name in ("", "tee"):
            return self.reaches(writer, hops + 1)
        if writer.name not in ("echo", "printf") or not writer.arguments:
            return False
        word = writer.arguments[-1]
        return word.written.strip('"${}') in self._events or self._is_event(word.sources, hops + 1)

    def _printed(self, writers: Sequence[Command], hops: int = 0) -> FieldPath | None:
        """The field that commands print, unchanged."""
        if not writers or hops > _MAX_HOPS:
            return None
        writer = writers[0]
        if (chain := cutters(writer)) and (field := field_cut_by(chain)) and self.reaches(chain[0]):
            return field
        if (field := field_printed_by(writer)) and self.reaches(writer):
            return field
        is_normalised = only_tidies(writer)
        if is_normalised or (writer.name in _LINE_FILTERS and not Options(writer.arguments).has("-o")):
            return self._printed(writer.stdin.commands, hops + 1)
        if pattern := replaced_by(writer):
            return edited(self._printed(writer.stdin.commands, hops + 1), pattern)
        if writer.name == "basename" and writer.arguments[:-1] in ([], ["--"]):
            return base_name(next(map(self._field_of, writer.arguments[-1:]), None))
        if writer.name in ("echo", "printf") and writer.arguments[:-1] in ([], ["%s"], ["%s\\n"]):
            return next(map(self._field_of, writer.arguments[-1:]), None)
        holder = self._object_fed_to(writer) if writer.name == "jq" else ()
        if writer.name != "jq" or not (holder or self.reaches(writer)):
            callers = filter(None, (writer, writer.parent))
            return next(filter(None, map(self._asked_of_helper, callers)), None)
        options = jq_options(writer)
        stages = "".join(options.operands[:1]).split("|")
        stages = [stage for stage in stages if not stage.strip().startswith("select(")]
        is_plain = len(stages) == 1 and re.fullmatch(_PLAIN_FILTER, stages[0])
        path = next(_paths_in(stages[0]), None) if is_plain else None
        if path and (options.has("-r", "-j", "--raw-output") or path == ("tool_input",)):
            return holder + path
        return None


def _forms(pattern: Arg, command: Command, script: Script) -> list[str]:
    """A pattern as it is on a loop's first round, and as it is on the others."""
    forms = [str(pattern)] if is_known(pattern) else []
    for word in getattr(command.node, "words", ()):
        if "$" in pattern.written and word.end - word.start == len(pattern.written):
            forms += spellings(word, script)
    return list(dict.fromkeys(forms))


def _how(operator: str, pattern: str) -> Literal["regex", "glob", "equals"]:
    if operator == "=~":
        return "regex"
    return "glob" if is_glob(pattern) else "equals"


def _as_glob(word: Word) -> str:
    return "".join(getattr(part, "text", "*") for part in word.parts)


def _ignores_stdin(command: Command) -> bool:
    if command.name == "jq":
        return jq_options(command).has("-n", "--null-input") and "input" not in "".join(command.arguments)
    return command.name == "grep" and len(Options(command.arguments, GREP_VALUED).operands) > 1


def _is_plain(variable: Variable) -> bool:
    """To turn Windows' backslashes round changes nothing elsewhere, and no field starts with `./`."""
    change = variable.operator, variable.argument and variable.argument.literal
    return not variable.prefix and (change[0] in ("", "-", ":-") or change in (("//", "\\//"), ("#", "./")))


def _trims_spaces(variable: Variable) -> bool:
    """As in `${text#"${text%%[![:space:]]*}"}`."""
    parts = variable.argument.parts if variable.argument and variable.operator in ("#", "%") else ()
    return any(isinstance(part, Variable) and part.name == variable.name for part in parts)


def _is_path(field: FieldPath | None) -> bool:
    return field is not None and field[-1] in _PATH_FIELDS


def jq_options(command: Command) -> Options:
    """The first operand is the filter, and the others are files."""
    words = command.arguments
    named = {index + step for index, word in enumerate(words) if word in _JQ_PAIRS for step in (1, 2)}
    return Options([word for index, word in enumerate(words) if index not in named], "--indent -f -L")


def _fields_read(command: Command) -> Iterator[FieldPath]:
    """The paths that a `jq` command reads from its input."""
    options = jq_options(command)
    if len(options.operands) == 1 and not options.has("-n", "-f", "-s", "-R", "--null-input", "--slurp"):
        yield from _paths_in(options.operands[0])


def _paths_in(program: str) -> Iterator[FieldPath]:
    """After a `|`, a dot means something else."""
    dotted = re.sub(r'\.?\["(\w+)"\]', r".\1", program)
    outside_strings = re.sub(r'"(?:[^"\\]|\\.)*+"', _interpolated, dotted)
    for stage in _without_inner_pipes(outside_strings).split("|"):
        for path in re.findall(r"(?<![\w\])?.$])(?:\.[A-Za-z_]\w*\??)+", stage):
            yield tuple(path.replace("?", "").split(".")[1:])
        if not stage.strip().startswith("select("):
            break


def _without_inner_pipes(program: str) -> str:
    """In `{a: (.x | f), b: .y}`, a pipe ends only its own brackets."""
    kept, depth, cut_at = [], 0, 0
    for character in program:
        if character == ")" and depth == cut_at:
            cut_at = 0
        depth += (character == "(") - (character == ")")
        if character == "|" and not cut_at:
            cut_at = depth
        if not cut_at:
            kept.append(character)
    return "".join(kept)


def _interpolated(string: re.Match[str]) -> str:
    return " " + " ".join(re.findall(r"\\\(([^()|]*)\)", string[0])) + " "
