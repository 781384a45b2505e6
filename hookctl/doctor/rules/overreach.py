"""Guards whose pattern also fits everyday work, found by trying it on a few harmless calls."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice
from typing import NamedTuple

from hookctl.analysis.conditions import is_for_matches, telling_tests
from hookctl.analysis.trace import Arms, Comparison
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.patterns import fits
from hookctl.doctor.permission_lists import rule_position
from hookctl.doctor.verdicts import blocking_exits, can_block, is_refusal, json_outputs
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
    _Harmless("git log -n 5", "git log -5", "git log"),
    _Harmless("git add .gitignore", "git add README", "gitignore"),
    _Harmless("git restore .gitignore", "git restore README", "gitignore"),
    _Harmless("rsync -a src out 2>&1", "cp -a src out 2>&1", "rsync"),
    _Harmless("curl -s localhost/a | shasum", "curl -s localhost/a | wc", "shasum"),
    _Harmless("ls 2>/dev/null", "ls 2>/var/log/ls", "/dev/null"),
    _Harmless("pytest test_truncate.py", "pytest test_a.py", "test_truncate"),
    _Harmless("pytest test_shutdown.py", "pytest test_a.py", "test_shutdown"),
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
# What follows a test whose outcome is acted on elsewhere: it returns, or sets a flag.
_PASSES_IT_ON = r'\s*(return (?!False|false|None|null|0\b)\S|\w+(\.(append|push)\(| ?= ?([Tt]rue|1|"\w)))'
_EXCEPTIONS = r"(?i)safe_|allowed_|allow_?list|whitelist|exempt"
_EXAMPLE_FILES = (".env.example", ".env.sample", ".env.template")
_MAX_TESTS = 200


def wide_guard(checkup: Checkup) -> Iterator[Finding]:
    yield from islice(_denied_examples(checkup), 1)
    for each in checkup.traced:
        if each.hook.event == "PreToolUse" and each.trace.comparisons and not each.hook.fields.get("if"):
            yield from islice(_overreaches(checkup, each), 3)
            yield from islice(_stops_its_own_advice(each), 1)


def _denied_examples(checkup: Checkup) -> Iterator[Finding]:
    examples = sorted(checkup.top_names.intersection(_EXAMPLE_FILES))
    if not examples or checkup.permissions.has_exceptions:
        return
    for rule in checkup.permissions.of_kind("deny", "Read"):
        pattern = rule.pattern.removeprefix("./").removeprefix("**/")
        if rule.scope == "project" and "*" in pattern and fnmatchcase(examples[0], pattern):
            message = f"{shortened(rule.text)} also keeps Claude from reading {examples[0]}."
            remedy = f"If that holds no secret, put Read(!{examples[0]}) after it in the list."
            yield Finding(rule_position(rule), message, remedy)


def _overreaches(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    conditions = set(_deciding_conditions(each))
    for test in each.trace.comparisons[:_MAX_TESTS] if can_block(each.trace) else ():
        line = each.line_at(test.position)
        if not any(condition in line for condition in conditions) and not _is_passed_on(each, test):
            continue
        if harmless := next(_also_fitted(checkup, each, test), None):
            message = f"{shortened(test.text, 40)} also fits `{harmless.text}`, so the guard stops that too."
            remedy = "Anchor the pattern at the end of a word, or use one of hookctl's guards."
            yield Finding(each.at(test.position), message, remedy, evidence=harmless.text)


def _stops_its_own_advice(each: Traced) -> Iterator[Finding]:
    """The script knows of the lease only in what it tells Claude."""
    advice = [output for output in each.trace.outputs if "-with-lease" in output.text]
    if not advice or sum(text.count("with-lease") for text in each.trace.texts) > len(advice):
        return
    for test in (test for test in each.trace.comparisons[:_MAX_TESTS] if "force" in test.text):
        if fits(test, each.line_at(test.position), "git push --force-with-lease origin topic"):
            message = f"{shortened(test.text, 40)} also fits --force-with-lease, which this guard suggests."
            yield Finding(each.at(test.position), message, "End the pattern with a space or the line's end.")


def _is_passed_on(each: Traced, test: Comparison) -> bool:
    """A plain test in a helper, in a script that has no list of exceptions."""
    line = each.line_at(test.position)
    if not test.position or not re.match(r"\s*if (?!not |\(?!)", line) or re.search(_IS_QUALIFIED, line):
        return False
    following = each.line_at(test.position._replace(line=test.position.line + 1))
    has_exceptions = any(re.search(_EXCEPTIONS, text) for text in each.trace.texts)
    return not has_exceptions and bool(re.match(_PASSES_IT_ON, following))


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


def _also_fitted(checkup: Checkup, each: Traced, test: Comparison) -> Iterator[_Harmless]:
    calls, start = {"command": (_COMMANDS, ""), "file_path": (_PATHS, "/app/")}.get(test.field[-1], ((), ""))
    line = each.line_at(test.position)
    for call in calls:
        is_absent = call.text.startswith(".") and call.text not in checkup.top_names
        if is_absent or not fits(test, line, start + call.text) or fits(test, line, start + call.twin):
            continue
        if not each.trace.mentions(call.word):
            yield call
