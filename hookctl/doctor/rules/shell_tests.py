"""Tests that the shell's own quoting, pipes and variables keep from holding, whatever the event."""

import re
from collections.abc import Iterator
from itertools import pairwise

from hookctl.analysis.shell.literals import values_of
from hookctl.analysis.trace import ShellCode
from hookctl.findings import shortened
from hookctl.runtime.shell import (
    Arg,
    Assignment,
    Compound,
    Options,
    Pipeline,
    Simple,
    Text,
    Variable,
    Word,
    nodes,
)
from hookctl.runtime.shell.effects import GREP_VALUED

_LOOKS_LIKE_A_PATTERN = r"^\*\.\w|[\w ]\.\*[\w ]|\\[s.]"
_COUNT_OR_ZERO = r"(\w+)=\"?\$\((?:[^\n]*\| *)?grep -\w*c\w* (\S+)[^\n]*\|\| *echo \"?0\"?\)"
_ENV_FILE_TEST = r'(?m)^[^#\n]*(\[|&&|-a) -[few] "?\$\{?CLAUDE_ENV_FILE'
_Slip = tuple[int, str, str]  # An offset in the script, a message and a remedy.


def dead_shell_tests(source: ShellCode) -> Iterator[_Slip]:
    yield from _env_file_awaited(source)
    yield from _glob_as_file(source)
    yield from _pattern_as_text(source)
    yield from _two_zeros(source)
    yield from _set_in_a_pipe(source)
    yield from _quiet_before_a_pipe(source)
    yield from _marker_by_process(source)


def _tests_in(source: ShellCode) -> Iterator[Simple | Compound]:
    for node in nodes(source.script):
        if isinstance(node, Compound) and node.keyword == "[[":
            yield node
        if isinstance(node, Simple) and node.words and node.words[0].literal in ("[", "test"):
            yield node


def _glob_as_file(source: ShellCode) -> Iterator[_Slip]:
    """Quotes keep a star from being expanded, and so does `[[`."""
    if "*" not in source.text or not re.search(r" -[efd] \S*\*", source.text):
        return
    for test in _tests_in(source):
        for flag, word in pairwise(test.words):
            stars = [part for part in word.parts if isinstance(part, Text) and "*" in part.text]
            is_plain = stars and (isinstance(test, Compound) or all(part.quote for part in stars))
            if flag.literal in ("-e", "-f", "-d") and is_plain:
                name = shortened(source.text[word.start : word.end], 40)
                message = f"The * in {name} is not expanded, so this looks for a file of that very name."
                yield word.start, message, "Use `compgen -G PATTERN >/dev/null`."


def _pattern_as_text(source: ShellCode) -> Iterator[_Slip]:
    """As in `[[ $path == *"$pattern"* ]]`, where one of the patterns is `*.pem`."""
    if '"$' not in source.text or not re.search(r'(==?|=~) \**"\$', source.text):
        return
    for test in _tests_in(source):
        for operator, word in pairwise(test.words):
            if operator.literal in ("=", "==", "=~") and (pattern := _quoted_pattern(word, source)):
                message = (
                    f"In quotes, {shortened(pattern, 40)} is plain text to this test, and not a pattern."
                )
                yield word.start, message, "Leave out the quotes: use == for a glob, and =~ for a regex."


def _quoted_pattern(word: Word, source: ShellCode) -> str | None:
    for part in word.parts:
        if isinstance(part, Variable) and part.quote and not part.operator:
            # A list may serve a second test too, which does take its patterns.
            is_also_bare = re.search(
                rf"""(==?|=~) [^"\s]*\$\{{?{part.name}\b|grep .*\$\{{?{part.name}\b""", source.text
            )
            values = [] if is_also_bare else values_of(part, source.script)
            return next((value for value in values if re.search(_LOOKS_LIKE_A_PATTERN, value)), None)
    return None


def counts_or_zero(source: ShellCode) -> Iterator[tuple[re.Match[str], str]]:
    """`n=$(grep -c ... || echo 0)`, with a pattern for a use of n. grep prints its own 0, and fails."""
    if "||" in source.text and "grep -" in source.text:
        for found in re.finditer(_COUNT_OR_ZERO, source.text):
            if re.search(rf"if .*grep -\w*q\w* {re.escape(found[2])}", source.text[: found.start()][-300:]):
                continue  # It counts what has just been found.
            yield found, rf"\$\{{?{found[1]}\}}?\"?"


def _two_zeros(source: ShellCode) -> Iterator[_Slip]:
    """It is harmless before `-gt`."""
    for found, variable in counts_or_zero(source):
        if re.search(rf"{variable} (-eq|-lt|-le|==?) |\(\([^()\n]*\b{found[1]}\b", source.text):
            message = f"With no match, {found[1]} holds two lines of 0, so a test or a sum with it fails."
            yield found.start(), message, "Write `|| true` in place of `|| echo 0`."


def _set_in_a_pipe(source: ShellCode) -> Iterator[_Slip]:
    """`... | while read; do found=1; done` runs in a subshell, which takes its variables with it."""
    if source.shell == "zsh" or "lastpipe" in source.text or not re.search(r"\|\s*while ", source.text):
        return
    pipes = (node for node in nodes(source.script) if isinstance(node, Pipeline) and node.stages[1:])
    for loop in (pipe.stages[-1] for pipe in pipes if getattr(pipe.stages[-1], "keyword", "") == "while"):
        before, after = source.text[: loop.start], source.text[loop.end :]
        for name in (node.name for node in nodes(loop) if isinstance(node, Assignment)):
            next_use = re.search(rf"\$\{{?#?{name}\b|\b{name}(?= in |=)", after)
            if next_use and next_use[0][0] == "$" and re.search(rf"\b{name}=", before):
                message = f"A loop after a pipe runs in a subshell, so what it puts in {name} is lost."
                yield loop.start, message, "Feed the loop with `done < <(COMMAND)`."
                break


def _quiet_before_a_pipe(source: ShellCode) -> Iterator[_Slip]:
    if not re.search(r"grep (-\S+ )*(-\w*q|--quiet)[^\n]*[^|]\| ", source.text):
        return
    for stage in (s for node in nodes(source.script) if isinstance(node, Pipeline) for s in node.stages[:-1]):
        words = [Arg(word.literal or "") for word in stage.words] if isinstance(stage, Simple) else []
        if words[:1] == ["grep"] and Options(words[1:], GREP_VALUED).has("-q", "--quiet"):
            yield stage.start, "`grep -q` prints nothing, so the next command gets no input.", "Leave out -q."


def _marker_by_process(source: ShellCode) -> Iterator[_Slip]:
    """A file that is to say "this has run before", and is named after `$$`, which is new each time."""
    if "$$" not in source.text:
        return
    for found in re.finditer(r'(?m)^\s*(\w+)="?[^\s:]*/[^\s:]*\$\$', source.text):
        variable, after = rf'"?\$\{{?{found[1]}\b', source.text[found.end() :]
        first_use = re.search(rf"(\[ (?:! )?-[ef] )?{variable}", after)
        if first_use and first_use[1] and re.search(rf"(touch|>) ?{variable}", after):
            message = f"$$ is new each time that the hook runs, so the file in {found[1]} is never there yet."
            yield found.start(1), message, "Name it after the event's session_id."


def _env_file_awaited(source: ShellCode) -> Iterator[_Slip]:
    found = "CLAUDE_ENV_FILE" in source.text and re.search(_ENV_FILE_TEST, source.text)
    if found and not re.search(r"(touch |> *)\W*CLAUDE_ENV_FILE", source.text[: found.start()]):
        message = "The file in CLAUDE_ENV_FILE is not there until a hook writes it, so this test fails."
        yield found.start(), message, "Test the name with -n."
