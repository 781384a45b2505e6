"""Guards, deny rules and keywords that also catch everyday work."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice

from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.permission_lists import rule_position
from hookctl.doctor.rules.gaps import asks_for_the_branch
from hookctl.doctor.rules.tried_guards import USE_A_BRANCH_RULE, stopped_work
from hookctl.doctor.verdicts import can_block
from hookctl.findings import Finding, shortened

_EVERYDAY_WORDS = (
    *("build", "review", "latest", "properly", "validate", "explain", "improve", "specific", "prefix"),
    *("feedback", "rapid", "format", "information", "address", "approach", "decide", "sprint", "catalog"),
)


def wide_guard(checkup: Checkup) -> Iterator[Finding]:
    yield from islice(_denied_examples(checkup), 1)
    yield from islice(_star_for_the_root(checkup), 1)
    yield from stopped_work(checkup)
    for each in (each for each in checkup.traced if each.hook.event == "UserPromptSubmit"):
        yield from islice(_keywords_inside_words(each), 1)
    for each in (each for each in checkup.traced if each.hook.event == "PreToolUse"):
        yield from islice(_branch_before_the_switch(each), 1)


def _branch_before_the_switch(each: Traced) -> Iterator[Finding]:
    """A guard of the main branch says to make another, and Claude does that on the same line."""
    trace = each.trace
    tests = " ".join(test.text for test in trace.comparisons)
    if "commit" not in tests or re.search("checkout|switch", tests) or not can_block(trace):
        return
    if advice := re.search("git (checkout -b|switch -c)", " ".join(output.text for output in trace.outputs)):
        for step in filter(asks_for_the_branch, trace.steps):
            message = f"The branch is read before the call, so `{advice[0]} x && git commit` is stopped too."
            yield Finding(each.at(step.position), message, USE_A_BRANCH_RULE)


def _keywords_inside_words(each: Traced) -> Iterator[Finding]:
    """As `ui` is in "build"."""
    for test in (test for test in each.trace.comparisons if test.field == ("prompt",)):
        choices = re.split(r"\\?\|", test.text.strip("*()")) if test.how in ("regex", "glob") else []
        if re.search(r"\\[b<]|\^|\[", test.text) or re.search(r" -\w*w", each.line_at(test.position)):
            continue
        for keyword in (choice for choice in choices if re.fullmatch("[a-z]{2,4}", choice)):
            if word := next((word for word in _EVERYDAY_WORDS if keyword in word[1:]), None):
                message = f'"{keyword}" is also found inside words, so a prompt with "{word}" sets this off.'
                yield Finding(each.at(test.position), message, r"Put \b on both sides of each keyword.")


def _denied_examples(checkup: Checkup) -> Iterator[Finding]:
    examples = checkup.env_examples
    if not examples or checkup.permissions.has_exceptions:
        return
    for rule in checkup.permissions.of_kind("deny", "Read"):
        pattern = rule.pattern.removeprefix("./").removeprefix("**/")
        denied = [shortened(name) for name in examples if fnmatchcase(name, pattern)]
        if rule.scope == "project" and "*" in pattern and denied:
            message = f"{shortened(rule.text)} also keeps Claude from reading {denied[0]}."
            remedy = f"If that holds no secret, put Read(!{denied[0]}) after it in the list."
            yield Finding(rule_position(rule), message, remedy)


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
