"""Usual calls that get past a guard which otherwise works."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from hookctl.analysis.conditions import picks
from hookctl.analysis.trace import Output
from hookctl.claude.tools import SHELL_TOOLS
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import fires_on
from hookctl.doctor.verdicts import can_block, json_outputs
from hookctl.files.values import as_object
from hookctl.findings import Finding, listed

_STARTS_WITH_GIT = r"\^?(\\s\*| \*)?git( \+?|\\s[+*]?|\[\[:space:]]\+)(commit|push)"


def guard_gap(checkup: Checkup) -> Iterator[Finding]:
    yield from _other_tools(checkup)
    for each in checkup.traced:
        if each.hook.event == "PreToolUse" and fires_on(each.hook, "Bash") and each.trace.mentions("git"):
            yield from islice(chain(_only_at_the_start(each), _before_staging(each)), 1)


def approves_the_rest(checkup: Checkup) -> Iterator[Finding]:
    message = "This guard approves each call that it does not refuse, so you are no longer asked about those."
    for each in checkup.traced:
        if each.hook.event != "PreToolUse" or not can_block(each.trace):
            continue
        approvals = (output for output in json_outputs(each.trace) if _approves(output))
        by_default = (output for output in approvals if not any(picks(output.arms, output.ways_out)))
        for output in islice(by_default, 1):
            yield Finding(each.at(output.position), message, "To let a call go on as usual, print nothing.")


def _approves(output: Output) -> bool:
    specific = as_object(output.answer.get("hookSpecificOutput"))
    return output.answer.get("decision") == "approve" or specific.get("permissionDecision") == "allow"


def _only_at_the_start(each: Traced) -> Iterator[Finding]:
    for test in each.trace.comparisons:
        is_anchored = test.how in ("glob", "prefix") or test.text.startswith("^")
        if test.field != ("tool_input", "command") or not is_anchored or "&&" in test.text:
            continue
        found = re.match(_STARTS_WITH_GIT, test.text)
        if found and not each.trace.mentions(f"*git {found[3]}"):
            message = f"This sees git {found[3]} only at the start of a line, and not after `git add . &&`."
            yield Finding(each.at(test.position), message, "Match it anywhere in the command.")


def _before_staging(each: Traced) -> Iterator[Finding]:
    trace = each.trace
    minds_it = any(map(trace.mentions, ("git add", "+add", "diff HEAD", "--porcelain")))
    if minds_it or not (trace.mentions("commit") or "commit" in str(each.hook.fields.get("if"))):
        return
    for step in trace.steps:
        if step.command.name == "git" and not {"--cached", "--staged"}.isdisjoint(step.command.arguments):
            message = "This runs before the command, so for `git add . && git commit` nothing is staged yet."
            yield Finding(each.at(step.position), message, "Look at the work tree too, or use a git hook.")


def _other_tools(checkup: Checkup) -> Iterator[Finding]:
    before_calls = (each for each in checkup.traced if each.hook.event == "PreToolUse")
    guards = [hook for hook, trace, _ in before_calls if can_block(trace) and not hook.fields.get("if")]
    for tools in (SHELL_TOOLS, ("Edit", "Write")):
        guard = next((hook for hook in guards if fires_on(hook, tools[0])), None)
        missed = [tool for tool in tools if not any(fires_on(hook, tool) for hook in guards)]
        if guard and missed:
            message = f"This guard sees {tools[0]} but not {listed(missed, 'or')}, which can do the same."
            yield Finding(guard.position, message, f'Match "{"|".join(tools)}".')
