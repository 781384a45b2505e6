"""When a shell test succeeds, as a check on the event."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from hookctl.analysis.checks import (
    FREE,
    OPAQUE,
    WHOLE_EVENT,
    Check,
    Found,
    all_of,
    any_of,
    depends_on_event,
    negated,
)
from hookctl.analysis.flow import Flow
from hookctl.analysis.regexes import from_glob, from_posix, whole
from hookctl.analysis.shell.event_input import READERS, EventInput
from hookctl.analysis.shell.literals import all_spellings, unquoted_regex, whole_regex
from hookctl.analysis.trace import Arms, FieldPath, ShellCode
from hookctl.files.document import Position
from hookctl.runtime.patterns import escape
from hookctl.runtime.shell import Command, Compound, Options, Simple, Text, Variable, Word, is_known, nodes
from hookctl.runtime.shell.effects import GREP_VALUED
from hookctl.runtime.shell.syntax import Node

_GREPS = ("grep", "egrep", "fgrep")
_TESTS_A_FLAG = ("=", "==", "-eq", "!=", "-ne", "-gt")
_PARAMETERS = {*"123456789@*"}
_MAX_TOKENS = 100
_MAX_SETTINGS = 100
_Token = str | Word


class _Setting(NamedTuple):
    text: str | None  # None for one that is not empty, and is not known.
    arms: Arms
    when: Check


class Statuses:
    def __init__(self, flow: Flow, event_input: EventInput) -> None:
        self.last: Check = FREE  # Of the statement that has just been read.
        self.reads = 0  # How many commands have read the event.
        self._loops = 0  # That are open.
        self._is_fed = False  # Whether something made from the event is piped to the statement.
        self._flow = flow
        self._input = event_input
        self._derived: set[str] = set()  # The variables whose values depend on the event.
        self._flags: dict[str, list[_Setting]] = {}  # For the variables that the script gives its own texts.

    def unfollowed(self, *parts: Node) -> Check:
        """For code whose outcome is not worked out."""
        if not self._derived and not self._flags and self.last is FREE:
            return FREE
        names = {node.name for part in parts for node in nodes(part) if isinstance(node, Variable)}
        return self._depending_on(names)

    def _depending_on(self, names: set[str]) -> Check:
        is_derived = not names.isdisjoint(self._derived) or any(map(self._is_flag, names))
        return OPAQUE if is_derived or ("?" in names and depends_on_event(self.last)) else FREE

    @contextmanager
    def fed_by(self, feeders: Sequence[Node]) -> Iterator[None]:
        outer = self._is_fed
        self._is_fed |= self.last is OPAQUE or self.unfollowed(*feeders) is OPAQUE
        yield
        self._is_fed = outer

    @contextmanager
    def looping(self, loop: Compound) -> Iterator[Check]:
        """Gives when the body runs. It is read once, for all of its items."""
        when = self.unfollowed(*loop.words, *loop.redirects)
        if loop.keyword != "for" and depends_on_event(self.last):
            when = OPAQUE
        if when is OPAQUE:
            self._derived.add(loop.name)
        self._loops += 1
        yield True if when is FREE and loop.keyword == "for" else when
        self._loops -= 1
        self.last = when

    @contextmanager
    def calling(self) -> Iterator[None]:
        outer = self._derived & _PARAMETERS
        self._derived -= _PARAMETERS
        if self.last is OPAQUE:
            self._derived |= _PARAMETERS
        yield
        self._derived = self._derived - _PARAMETERS | outer

    def note(self, node: Simple, command: Command, source: ShellCode, has_read: bool) -> None:
        has_read |= command.name in READERS and self._input.reaches(command)
        self.reads += has_read
        self.last = OPAQUE if has_read or self._is_fed else self.unfollowed(node)
        if self.last is OPAQUE:
            self._derived.update(assignment.name for assignment in node.assignments)
            self._derived.update(command.arguments if command.name in READERS else ())
        self._note_flags(node)
        if command.name in _GREPS:
            self.last = self._grep(command, source)
        elif command.name in ("[", "test"):
            words = node.words[1:-1] if command.name == "[" else node.words[1:]
            self.last = self._expression([_as_token(word) for word in words], source, is_plain=True)
        elif command.name in ("true", ":", "false", "echo", "printf"):
            self.last = command.name != "false"
        elif command.words[1:] in (["-v", "jq"], ["jq"]) and command.name in ("command", "which"):
            self.last = True  # What a script does without jq is a last resort, and is not judged.
        elif not command.words and any(self._input.holds_field(each.name) for each in node.assignments):
            self.last = True  # A real event can be parsed.

    def _note_flags(self, node: Simple) -> None:
        for assignment in node.assignments:
            parts = [part for word in assignment.values for part in word.parts]
            is_text = len(assignment.values) == 1 and assignment.values[0].literal is not None
            text = assignment.values[0].literal if is_text else None
            if is_text or not parts or any(isinstance(part, Text) and part.text for part in parts):
                setting = _Setting(text if parts else "", self._flow.arms, self._flow.reach.now)
                self._flags.setdefault(assignment.name, []).append(setting)
            else:
                self._flags.pop(assignment.name, None)

    def of_brackets(self, node: Compound, source: ShellCode) -> Check:
        """`[[ ... ]]` or `(( ... ))`, in which a variable needs no `$`."""
        if node.keyword == "((":
            return self._depending_on(set(re.findall(r"\w+", source.text[node.start : node.end])))
        self._derived.add("BASH_REMATCH")
        return self._expression(list(_tokens(node, source.text)), source)

    def of_patterns(self, subject: Word, patterns: Sequence[Word], source: ShellCode) -> Check:
        """An arm of `case`."""
        if any(pattern.literal == "*" for pattern in patterns):
            return True
        return any_of(*(self._compared(subject, "==", pattern, source) for pattern in patterns))

    def _expression(self, tokens: list[_Token], source: ShellCode, is_plain: bool = False) -> Check:
        if len(tokens) > _MAX_TOKENS:
            return OPAQUE
        for operator, join in (("||", any_of), ("&&", all_of)):
            if len(parts := _split(tokens, operator)) > 1:
                return join(*(self._expression(part, source, is_plain) for part in parts))
        match tokens:
            case ["!", *rest]:
                return negated(self._expression(rest, source, is_plain))
            case ["(", *rest, ")"]:
                return self._expression(rest, source, is_plain)
            case [Word(literal="-n" | "-z") as flag, Word() as word]:
                is_set = self._is_set(word)
                return is_set if flag.literal == "-n" else negated(is_set)
            case [Word() as subject, Word(literal=str(operator)), Word() as pattern]:
                check = self._compared(subject, operator, pattern, source, is_plain)
                return negated(check) if operator in ("!=", "-ne", "-gt") else check
        return self.unfollowed(*(token for token in tokens if isinstance(token, Word)))

    def _is_set(self, word: Word) -> Check:
        if field := self._input.field_in(word):
            return Found(field, ".")
        return negated(self._flag_is(word, "") or self.unfollowed(word))

    def _compared(
        self, subject: Word, operator: str, pattern: Word, source: ShellCode, is_plain: bool = False
    ) -> Check:
        field = self._input.field_in(subject)
        if not field or operator not in ("=", "==", "!=", "=~"):
            text = pattern.literal
            is_exact = operator in _TESTS_A_FLAG and text is not None and (operator != "-gt" or text == "0")
            return (is_exact and self._flag_is(subject, text or "")) or self.unfollowed(subject, pattern)
        position = source.position_of(pattern.start)
        if operator == "=~":
            texts = all_spellings(pattern, source.script, re.escape)
            if pattern.literal is not None:
                texts = [unquoted_regex(whole_regex(pattern, source.text))]
            return _any_found(field, {text: from_posix(text, True) for text in texts}, position)
        if is_plain:
            texts = all_spellings(pattern, source.script)
            return _any_found(field, {text: whole(re.escape(text)) for text in texts}, position)
        texts = all_spellings(pattern, source.script, escape)
        return _any_found(field, {text: from_glob(text) for text in texts}, position)

    def _is_flag(self, name: str) -> bool:
        return any(depends_on_event(when) for _, when in self._settings(name))

    def _settings(self, name: str) -> Iterator[tuple[str | None, Check]]:
        """Each text that a variable may have been given, and when. In an open branch that is certain."""
        for text, arms, when in self._flags.get(name, [])[-_MAX_SETTINGS:]:
            yield text, self._flow.arms[: len(arms)] == arms or when

    def _flag_is(self, word: Word, wanted: str) -> Check | None:
        """For a variable that the script sets in some of its branches, as in `blocked=1`."""
        parts = [part for part in word.parts if getattr(part, "text", "x")]
        if len(parts) != 1 or not isinstance(flag := parts[0], Variable) or flag.prefix or flag.operator:
            return None
        check: Check = not wanted
        for text, when in self._settings(flag.name):
            check = any_of(check, when) if text == wanted else all_of(check, negated(when))
        return check if self._is_flag(flag.name) and depends_on_event(check) else None

    def _grep(self, command: Command, source: ShellCode) -> Check:
        """The fields are tried as one line, so a second grep sees all or nothing of what the first did."""
        options, writers = Options(command.arguments, GREP_VALUED), command.stdin.commands
        field, patterns = self._input.field_fed_to(command), options.values("-e") or options.operands[:1]
        if not field and not options.operands[1:] and self._input.reaches(command):
            field = WHOLE_EVENT
        if not field or not isinstance(node := command.node, Simple) or options.has("-f", "-z"):
            return self.last
        regexes: dict[str, str] = {}
        for pattern in patterns:
            words = (word for word in node.words if source.text[word.start : word.end] == pattern.written)
            texts = [str(pattern)] if is_known(pattern) else []
            if self._loops and "$" in pattern.written:
                texts = next((all_spellings(word, source.script) for word in words), [])
            if not texts:
                return OPAQUE
            regexes |= {text: _as_grep_reads(text, command.name, options) for text in texts}
        check = _any_found(field, regexes, source.position_of(node.start))
        if options.has("-v", "--invert-match"):
            check = negated(check)
        if writers and writers[0].name in _GREPS:
            return all_of(self._grep(writers[0], source), check)
        return check


def _any_found(field: FieldPath, regexes: dict[str, str], position: Position | None) -> Check:
    """`regexes` are by how each is written. There are none if they could not be worked out."""
    if not regexes:
        return OPAQUE
    return any_of(*(Found(field, regex, text, position) for text, regex in regexes.items()))


def _as_grep_reads(pattern: str, program: str, options: Options) -> str:
    if program == "fgrep" or options.has("-F", "--fixed-strings"):
        regex = re.escape(pattern)
    elif options.has("-P", "--perl-regexp"):
        regex = pattern
    else:
        regex = from_posix(pattern, program == "egrep" or options.has("-E", "--extended-regexp"))
    if options.has("-x"):
        regex = whole(regex)
    elif options.has("-w"):
        regex = rf"(?<!\w)(?:{regex})(?!\w)"
    return f"(?i){regex}" if options.has("-i", "--ignore-case") else regex


def _as_token(word: Word) -> _Token:
    return {"!": "!", "-a": "&&", "-o": "||"}.get(word.literal or "", word)


def _tokens(test: Compound, text: str) -> Iterator[_Token]:
    """The parser keeps only the words, and cuts a regular expression into several."""
    offset, is_regex = test.start + 2, False
    for word in (word for word in test.words if word.start >= offset):
        if is_regex:
            regex = whole_regex(word, text)
            offset = max(word.end, text.find(regex, offset) + len(regex))
        else:
            yield from re.findall(r"&&|\|\||[()<>]", text[offset : word.start])
            offset = word.end
        is_regex = word.literal == "=~"
        yield "!" if word.literal == "!" else word
    yield from re.findall(r"[()]", text[offset : test.end])


def _split(tokens: list[_Token], operator: str) -> list[list[_Token]]:
    parts: list[list[_Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token == operator and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts
