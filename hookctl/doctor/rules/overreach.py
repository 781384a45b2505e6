"""Guards whose pattern also fits everyday work, found by trying it on a few harmless calls."""

import re
import warnings
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice
from typing import NamedTuple

from hookctl.analysis.conditions import is_for_matches, telling_tests
from hookctl.analysis.trace import Arms, Comparison
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.verdicts import blocking_exits, is_refusal, json_outputs
from hookctl.findings import Finding, shortened


class _Harmless(NamedTuple):
    text: str
    twin: str  # It does the same. A pattern that fits both was meant to.
    word: str  # A script that holds this has given the case some thought.


_COMMANDS = (
    _Harmless("rm -rf /tmp/build", "rm -rf build", "tmp/"),
    _Harmless("rm -rf ./dist", "rm -rf dist", "dist"),
    _Harmless("rm -f css/old.css", "rm -f old.css", "css"),
    _Harmless("git push origin bug-fix", "git push origin bugfix", "fix"),
    _Harmless("git push origin domain-model", "git push origin model", "domain"),
    _Harmless("git add .gitignore", "git add README", "gitignore"),
    _Harmless("git restore .gitignore", "git restore README", "gitignore"),
    _Harmless("rsync -a src out 2>&1", "cp -a src out 2>&1", "rsync"),
    _Harmless("curl -s localhost/a | shasum", "curl -s localhost/a | wc", "shasum"),
    _Harmless("ls 2>/dev/null", "ls 2>/var/log/ls", "/dev/null"),
    _Harmless("npm run format", "npm run lint", "run format"),
    _Harmless("node -p process.env.CI", "node -p process.pid", "process\\.env"),
)
_PATHS = (
    _Harmless(".env.example", "app.example", "example"),
    _Harmless(".gitignore", ".dockerignore", "gitignore"),
    _Harmless("src/environment.ts", "src/main.ts", "environment."),
    _Harmless("src/keyboard.ts", "src/main.ts", "keyboard"),
    _Harmless("src/tokenizer.py", "src/main.py", "tokenizer"),
)
# A second test, or a grep whose options change what its pattern means.
_IS_QUALIFIED = r"&&\s*\S| and | -a |^\s*case |grep( -\w+)* -\w*[Fvwx]|\| *grep.*\| *grep"
_POSIX_CLASSES = {"[:space:]": r"\s", "[:alnum:]": "a-zA-Z0-9", "[:alpha:]": "a-zA-Z", "[:digit:]": r"\d"}
_MAX_REPEATS = 4  # With more, or with a repeated group, a pattern could take very long on a short text.
_MAX_TESTS = 200


def wide_guard(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        if each.hook.event == "PreToolUse" and each.trace.comparisons and not each.hook.fields.get("if"):
            yield from islice(_overreaches(checkup, each), 3)


def _overreaches(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    conditions = set(_deciding_conditions(each))
    for test in each.trace.comparisons[:_MAX_TESTS] if conditions else ():
        line = each.line_at(test.position)
        condition = next((condition for condition in conditions if condition in line), None)
        if not condition or _has_another_dialect(condition, test):
            continue
        if harmless := next(_also_fitted(checkup, each, test), None):
            message = f"{shortened(test.text, 40)} also fits `{harmless.text}`, so the guard stops that too."
            remedy = "Anchor the pattern at the end of a word, or use one of hookctl's guards."
            yield Finding(each.at(test.position), message, remedy, evidence=harmless.text)


def _deciding_conditions(each: Traced) -> Iterator[str]:
    """Tests that lead to a refusal on their own, with no exemption before them."""
    refusals = [output.arms for output in json_outputs(each.trace) if is_refusal(output.answer)]
    refusals += [ending.arms for ending in blocking_exits(each.trace)]
    for output in (output for output in each.trace.outputs if output.arms in refusals):
        tests = telling_tests(output.arms)
        if len(tests) != 1 or not is_for_matches(tests[0]) or re.search(_IS_QUALIFIED, tests[0].condition):
            continue
        if not any(_is_an_exemption(way_out, refusals) for way_out in output.ways_out):
            yield tests[0].condition.strip()


def _is_an_exemption(way_out: Arms, refusals: list[Arms]) -> bool:
    return way_out not in refusals and any("tool" not in arm.condition for arm in telling_tests(way_out))


def _has_another_dialect(condition: str, test: Comparison) -> bool:
    if re.search(r"""=~ .*[("'|]""", condition):  # Quotes make plain text, and the trace has no groups.
        return True
    is_basic = re.search(r"\bgrep ", condition) and not re.search(r" -\w*[EP]", condition)
    return bool(is_basic and re.search(r"[|(){}+?]", test.text))


def _also_fitted(checkup: Checkup, each: Traced, test: Comparison) -> Iterator[_Harmless]:
    calls, start = {"command": (_COMMANDS, ""), "file_path": (_PATHS, "/app/")}.get(test.field[-1], ((), ""))
    for call in calls:
        is_absent = call.text.startswith(".") and call.text not in checkup.top_names
        if is_absent or not _fits(test, start + call.text) or _fits(test, start + call.twin):
            continue
        if not each.trace.mentions(call.word):
            yield call


def _fits(test: Comparison, text: str) -> bool:
    pattern = test.text
    if test.how == "glob":
        return fnmatchcase(text, pattern)
    if test.how == "prefix":
        return text.startswith(pattern)
    if test.how != "regex" or re.search(r"\)[*+{]", pattern):
        return False
    if len(pattern) > 300 or len(re.findall(r"(?<!\\s)[*+?{]", pattern.replace("(?", ""))) > _MAX_REPEATS:
        return False
    for name, members in _POSIX_CLASSES.items():
        pattern = pattern.replace(name, members)
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(re.search(pattern, text))
    except (re.error, OverflowError):
        return False
