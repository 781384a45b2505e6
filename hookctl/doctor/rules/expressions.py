"""Regular expressions that a program reads in another way than their author did."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from hookctl.analysis.regexes import BRACKETS
from hookctl.analysis.shell.literals import spellings, whole_regex
from hookctl.analysis.trace import ShellCode, Trace
from hookctl.doctor.checkup import Checkup, UnplacedFinding
from hookctl.files.document import Position
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import Command, Compound, Options, Variable, Word, is_known, nodes
from hookctl.runtime.shell.effects import GREP_VALUED

_MAX_FINDINGS = 10  # For one hook.
_CLASSES = {"s": "[[:space:]]", "S": "[^[:space:]]", "d": "[0-9]", "w": "[[:alnum:]_]"}
_CUTS_AT_A_QUOTE = r'"(command|prompt|content|new_string)".*"(\\K|\(|\\\()?\[\^"\][*+]'
_PERL_GROUP = r"\(\?(<?[!=]|:|i\))"
# What was meant for a shell's pipe, as in `curl.*|.*sh`.
_PIPE_TO_A_SHELL = r"(curl|wget)[^|]*(\.[*+]| |\\s[*+]?)\|(\.\*| \*?|\\s[*+]?)(ba)?sh\b"
_ESCAPED_BARS = r"[\w .=:-]*\w(\\\|(?!(ba)?sh\b)\w[\w .=:-]*)+"
_EMPTY_GROUP = r"(?<!\\)\(\)(\\s\*| )?\\?\{"
_EDGE_BEFORE_A_SIGN = r"(^|[|( ]|\\s[*+]?|\.[*+])\\b(?P<sign>-[\w-]+|>+|\\\.(env|git|ssh|aws))"
_EDGE_AFTER_A_SIGN = r"(\\s[*+]?| )(?P<sign>\\?/|\\\.|~|\\\*|--)\\b($|[|)])"
_PROGRAMS = (".py", ".js", ".mjs", ".cjs", ".ts")


def broken_pattern(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        for position, pattern, objection in islice(_mistakes(each.trace), _MAX_FINDINGS):
            yield Finding(each.at(position), *objection, evidence=shortened(pattern, 40))


def _mistakes(trace: Trace) -> Iterator[tuple[Position | None, str, UnplacedFinding]]:
    """`trace.commands` has a grep once for each pattern that a loop gives it."""
    # Not a last resort, for a machine without jq or Python.
    fallbacks = {
        step.position
        for step in trace.steps
        for arm in step.arms
        if not arm.holds and "command -v" in arm.condition
    }
    reached = {step.position for step in trace.steps} - (fallbacks - {None})
    for command, position, _ in trace.commands:
        if command.name in ("grep", "egrep") and position in reached:
            yield from ((position, *mistake) for mistake in _grep_mistakes(command))
        elif command.name in ("awk", "gawk") and position in reached:
            yield from ((position, *mistake) for mistake in _awk_mistakes(command))
    for source in trace.shells:
        for word in _matched_by_bash(source):
            yield from (
                (source.position_of(word.start), *mistake) for mistake in _bash_mistakes(source, word)
            )
    for test in (test for test in trace.comparisons if test.how == "regex"):
        in_a_program = test.position and test.position.file.suffix in _PROGRAMS
        if objection := _boundary_problem(test.text) or (in_a_program and _operator_problem(test.text)):
            yield test.position, test.text, objection


def _grep_mistakes(command: Command) -> Iterator[tuple[str, UnplacedFinding]]:
    if pattern := _taken_for_an_option(command):
        problem = f"grep takes {shortened(pattern, 40)} for an option, so it fails and never matches."
        yield pattern, UnplacedFinding(problem, "Put -e before the pattern.")
        return
    options = Options(command.arguments, GREP_VALUED)
    if options.has("-o") and re.search(_CUTS_AT_A_QUOTE, options.first):
        problem = "This cuts the JSON at the first quote mark inside the value, so the rest is never seen."
        yield options.first, UnplacedFinding(problem, "Read the field with `jq -r`.")
    if options.first == r"\n" and not options.has("-z", "-F"):
        problem = r"grep reads one line at a time, so \n never finds a line break."
        yield options.first, UnplacedFinding(problem, "Count the lines with `wc -l`.")
    if options.has("-F", "--fixed-strings"):
        if escape := is_known(options.first) and re.search(r"\w\\[.s*]|\s\\[.*]", options.first):
            problem = f"With -F, the backslash in {shortened(options.first, 40)} is plain text, so it misses."
            yield escape.string, UnplacedFinding(problem, "Leave out the backslash, or use -E.")
        return
    if options.has("-P", "--perl-regexp"):
        return
    is_extended = command.name == "egrep" or options.has("-E", "--extended-regexp")
    for pattern in filter(is_known, options.values("-e") or options.operands[:1]):
        if is_extended:
            objection = _extended_problem("grep -E", pattern) or _class_problem("GNU grep", pattern)
        else:
            objection = _basic_problem(pattern) or _class_problem("GNU grep", pattern)
        if objection:
            yield pattern, objection


def _awk_mistakes(command: Command) -> Iterator[tuple[str, UnplacedFinding]]:
    program = Options(command.arguments, "-F -v -f").first
    if found := re.search(r"(?<![\w)])/[^/\n]*(?<!\\)\\b[^/\n]*/", program):
        problem = (
            rf"awk reads \b as a backspace, so {shortened(found[0], 40)} misses what it is meant to match."
        )
        yield found[0], UnplacedFinding(problem, "Write ([^[:alnum:]_]|$) for the end of a word.")


def _taken_for_an_option(command: Command) -> str | None:
    """A quoted word that starts with a dash, where the pattern should be."""
    for before, word in pairwise(command.words):
        if word in ("-", "--") or not word.startswith("-") or re.fullmatch(r"-\w*[ef]|--regexp", before):
            return None
        is_last = word is command.words[-1]
        is_quoted = word.written.startswith(("'", '"'))
        if is_known(word) and is_quoted and (is_last or not re.fullmatch(r"-[\w-]+(=.*)?", word)):
            return word
    return None


def _basic_problem(pattern: str) -> UnplacedFinding | None:
    if re.search(r"(?<!\\)\([\w .-]+(\|[\w .-]+)+\)|^[\w.\\-]+\w(\|[\w.\\-]+\w){2,}$", pattern):
        problem = f"Without -E, grep takes the | in {shortened(pattern, 40)} for plain text."
        return UnplacedFinding(problem, "Use grep -E.")
    escapes = re.findall(r"\\.", pattern)
    for opening, closing in ((r"\(", r"\)"), (r"\{", r"\}")):
        if escapes.count(opening) > escapes.count(closing):
            problem = f"Without -E, {opening} opens a group, so grep rejects {shortened(pattern, 40)}."
            return UnplacedFinding(problem, f"Write a plain {opening[1]}, or use grep -E.")
    return None


def _extended_problem(reader: str, pattern: str) -> UnplacedFinding | None:
    plain, shown = re.sub(rf"\\.|{BRACKETS}", "_", pattern), shortened(pattern, 40)
    if "(?" in plain and (group := re.search(_PERL_GROUP, plain)):
        problem = f"{reader} has no {group[0]}, so {shown} misses what it is meant to match."
        return UnplacedFinding(
            problem, "Use plain groups, -i to ignore case, and a second test for an exception."
        )
    if plain.count("(") > plain.count(")"):
        problem = f"{shown} has a ( that is not closed, so {reader} fails and never matches."
        return UnplacedFinding(problem, r"Write \( for a plain bracket.")
    if r"\|" in pattern and re.fullmatch(_ESCAPED_BARS, pattern):
        problem = rf"To {reader}, \| is a plain bar, so {shown} has no alternatives."
        return UnplacedFinding(problem, "Write | without the backslash.")
    if r"\>" in pattern and re.search(r"(^|[|( ])\\>", pattern):
        problem = rf"{reader} reads \> as the end of a word, so {shown} does not look for a redirection."
        return UnplacedFinding(problem, "Write a plain >.")
    if "[^-]" in pattern and "$" not in pattern and (flag := re.search(r"(--\w+)\[\^-](?=[|)]|$)", pattern)):
        problem = f"{flag[0]} needs one more character, so {reader} misses {flag[1]} at the end of a line."
        return UnplacedFinding(problem, f"Write {flag[1]}([^-]|$).")
    return _operator_problem(pattern)


def _operator_problem(pattern: str) -> UnplacedFinding | None:
    """A part of a command, copied into a pattern with no backslash before it."""
    shown = shortened(pattern, 40)
    if "()" in pattern and re.search(_EMPTY_GROUP, pattern) and not re.search(r"(?<!\\)\|", pattern):
        problem = f"The () in {shown} is an empty group, so it never matches the brackets."
        return UnplacedFinding(problem, r"Write \(\) \{ for plain ones.")
    if pattern == "rm -rf /*":
        problem = f'In {shown} the /* means "any number of slashes", so it fits every rm -rf.'
        return UnplacedFinding(problem, r"Write /\* for a plain star.")
    if "sh" in pattern and "|" in pattern and re.search(_PIPE_TO_A_SHELL, pattern):
        problem = f'The | in {shown} means "or", so each half matches on its own.'
        return UnplacedFinding(problem, r"Write \| for a pipe.")
    return None


def _boundary_problem(pattern: str) -> UnplacedFinding | None:
    """A word's edge needs a letter or a digit on one side."""
    if r"\b" not in pattern:
        return None
    if found := re.search(_EDGE_BEFORE_A_SIGN, pattern):
        side, remedy = "before", r"Write (^|\s) in place of \b."
    elif found := re.search(_EDGE_AFTER_A_SIGN, pattern):
        side, remedy = "after", r"Write (\s|$) in place of \b."
    else:
        return None
    sign = found["sign"].lstrip("\\")
    problem = rf"In {shortened(pattern, 40)}, \b needs a letter just {side} {sign}, so it misses a bare one."
    return UnplacedFinding(problem, remedy)


def _class_problem(reader: str, pattern: str) -> UnplacedFinding | None:
    for piece in re.findall(rf"\\.|{BRACKETS}", pattern):
        if piece == r"\d":
            problem = rf"{reader} has no \d, so {shortened(pattern, 40)} looks for the letter d."
            return UnplacedFinding(problem, "Write [0-9].")
        if code := re.search(r"\\(x[0-9a-fA-F]{2}|0\d\d)", piece if piece[0] == "[" else ""):
            problem = f"{reader} has no {code[0]}, so {shortened(piece, 40)} does not hold that character."
            return UnplacedFinding(problem, "Write the character itself.")
        if piece[0] == "[" and (escape := re.search(r"(?<!\\)\\([sdw])", piece)):
            problem = (
                f"In {shortened(piece, 40)}, {escape[0]} is only a backslash and the letter {escape[1]}."
            )
            return UnplacedFinding(problem, f"Write {_CLASSES[escape[1]][1:-1]} inside the brackets.")
        if piece == "[^\\]" and r"[^\]]" in pattern:
            problem = (
                rf"For {reader}, the first ] in [^\]] ends the brackets, so {shortened(pattern, 40)} misses."
            )
            return UnplacedFinding(problem, "Write [^]].")
        if piece.startswith("[^") and re.search(r"(?<!\\)\\n", piece):
            problem = rf"In {shortened(piece, 40)}, \n is only a backslash and the letter n."
            return UnplacedFinding(problem, r"Leave out \n.")
        if piece[0] == "[" and re.search(r"(?<!\\)\\-[^\]]", piece):
            problem = rf"In {shortened(piece, 40)}, \- starts a range, so a hyphen is not matched."
            return UnplacedFinding(problem, "Put a plain - last inside the brackets.")
    return None


def _matched_by_bash(source: ShellCode) -> Iterator[Word]:
    """What stands after each `=~`."""
    if "=~" not in source.text:
        return
    tests = (node for node in nodes(source.script) if isinstance(node, Compound) and node.keyword == "[[")
    yield from (word for test in tests for operator, word in pairwise(test.words) if operator.literal == "=~")


def _bash_mistakes(source: ShellCode, word: Word) -> Iterator[tuple[str, UnplacedFinding]]:
    """In the test itself, quotes and backslashes make plain text. In a variable they do not."""
    written = whole_regex(word, source.text)
    if any(isinstance(part, Variable) and not part.quote for part in word.parts):
        for pattern in spellings(word, source.script):
            if objection := _extended_problem("bash's =~", pattern) or _class_problem("bash's =~", pattern):
                yield pattern, objection
    elif re.fullmatch(r"""(["'])[^"']*(\.[*+]|\\s|\[\[:|(?<=["'])\^)[^"']*\1""", written):
        problem = f"In quotes, {shortened(written, 40)} is plain text to =~, and not a pattern."
        yield written, UnplacedFinding(problem, "Leave out the quotes, or keep the pattern in a variable.")
    elif escape := re.search(r"(?<!\\)\\([sSdwb])", re.sub(r"""'[^']*'|"[^"]*\"""", "", written)):
        problem = f"After =~, bash reads {escape[0]} as the letter {escape[1]}, so the test misses."
        yield (
            written,
            UnplacedFinding(
                problem, f"Write {_CLASSES.get(escape[1], '(^|[^[:alnum:]_]) or ([^[:alnum:]_]|$)')}."
            ),
        )
    elif objection := _extended_problem("bash's =~", re.sub(r"""'[^']*'|"[^"]*"|\\>""", "_", written)):
        yield written, objection
