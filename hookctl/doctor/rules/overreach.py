"""Guards, deny rules and keywords that also catch everyday work."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice

from hookctl.claude.permissions.patterns import command_fits
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.permission_lists import rule_position
from hookctl.doctor.rules.gaps import asks_for_the_branch
from hookctl.doctor.rules.tried_guards import USE_A_BRANCH_RULE, stopped_work
from hookctl.doctor.sample_calls import HARMLESS_COMMANDS
from hookctl.doctor.verdicts import can_block
from hookctl.findings import Finding, shortened

_ASKS_FOR_A_BRANCH = r"(?i)git (checkout -b|switch -c)|(create|use|on) a (new |feature |topic )?branch"
_MAX_RULES = 100
_EVERYDAY_WORDS = (
    *("build", "review", "latest", "properly", "validate", "explain", "improve", "specific", "prefix"),
    *("feedback", "rapid", "format", "information", "address", "approach", "decide", "sprint", "catalog"),
)


def wide_guard(checkup: Checkup) -> Iterator[Finding]:
    yield from islice(_denied_examples(checkup), 1)
    yield from islice(_star_for_the_root(checkup), 1)
    yield from _denied_work(checkup)
    yield from stopped_work(checkup)
    for each in (each for each in checkup.traced if each.hook.event == "UserPromptSubmit"):
        yield from islice(_keywords_inside_words(each), 1)
    for each in (each for each in checkup.traced if each.hook.event == "PreToolUse"):
        yield from islice(_branch_before_the_switch(each), 1)


def _branch_before_the_switch(each: Traced) -> Iterator[Finding]:
    """Claude makes a branch and commits to it on one line, all the more if a guard of main tells it to."""
    trace = each.trace
    tests = " ".join(test.text for test in trace.comparisons)
    if "commit" not in tests or re.search("checkout|switch", tests) or not can_block(trace):
        return
    said = " ".join(output.text for output in trace.outputs)
    if re.search(_ASKS_FOR_A_BRANCH, said) and not re.search(r"(^| )\^(\\s\*)?git", tests):
        for step in filter(asks_for_the_branch, trace.steps):
            message = "The branch is read before the call, so `git switch -c x && git commit` is stopped too."
            yield Finding(each.at(step.position), message, USE_A_BRANCH_RULE)


def _keywords_inside_words(each: Traced) -> Iterator[Finding]:
    """As `ui` is in "build"."""
    for test in (test for test in each.trace.comparisons if test.field == ("prompt",)):
        choices = re.split(r"\\?\|", test.text.strip("*()")) if test.how in ("regex", "glob") else []
        if re.search(r"\\[b<]|\^|\[", test.text) or re.search(r" -\w*w", each.line_at(test.position)):
            continue
        for keyword in (choice for choice in choices if re.fullmatch("[a-z]{2,4}", choice)):
            if word := next((word for word in _EVERYDAY_WORDS if keyword in word[1:]), None):
                message = f'"{keyword}" is also found inside words, so "{word}" in a prompt counts as one.'
                yield Finding(each.at(test.position), message, r"Put \b on both sides of each keyword.")


def _denied_examples(checkup: Checkup) -> Iterator[Finding]:
    if checkup.permissions.has_exceptions:
        return
    for rule in checkup.permissions.of_kind("deny", "Read"):
        pattern = rule.pattern.removeprefix("./").removeprefix("**/")
        if rule.scope != "project" or "*" not in pattern:
            continue
        if denied := [shortened(name) for name in checkup.env_examples if fnmatchcase(name, pattern)]:
            message = f"{shortened(rule.text)} also keeps Claude from reading {denied[0]}."
            remedy = f"If that holds no secret, put Read(!{denied[0]}) after it in the list."
            yield Finding(rule_position(rule), message, remedy)


def _denied_work(checkup: Checkup) -> Iterator[Finding]:
    """A wildcard that touches a word also fits the longer words that hold it."""
    lists = checkup.permissions
    loose = (rule for rule in lists.of_kind("deny", "Bash") if re.search(r"\*[\w.-]", rule.pattern))
    for rule in islice(loose, _MAX_RULES):
        for call in (call for call in HARMLESS_COMMANDS if command_fits(rule.pattern, call.text)):
            is_meant = call.twins[1:] or re.search(call.word, rule.pattern) or ".example" in call.text
            if not is_meant and lists.ruling(call.twins[0]).decision != "deny":
                name = shortened(rule.text)
                message = f"{name} also fits `{call.text}`, so that is denied too."
                yield Finding(rule_position(rule), message, "Put a space after the *.", evidence=name)
                break


def _star_for_the_root(checkup: Checkup) -> Iterator[Finding]:
    """People copy the command `rm -rf /*` into a rule."""
    rules = checkup.permissions.of_kind("deny", "Bash")
    if any(rule.pattern in ("rm *", "rm:*", "rm -rf *", "rm -rf:*") for rule in rules):
        return
    for rule in (rule for rule in rules if rule.pattern == "rm -rf /*"):
        message = "The * in Bash(rm -rf /*) stands for any text, so `rm -rf /tmp/build` is denied too."
        yield Finding(
            rule_position(rule), message, "Use `hookctl add rm-guard`, which knows the paths apart."
        )
