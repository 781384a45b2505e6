"""Hooks that answer prompts which their author meant to keep."""

from collections.abc import Iterator
from itertools import chain, islice

from hookctl.analysis.conditions import picks
from hookctl.analysis.trace import Output
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import fires_on
from hookctl.doctor.rules.tried_guards import approved_too_much
from hookctl.doctor.verdicts import can_block, is_approval, json_outputs
from hookctl.files.values import as_object
from hookctl.findings import Finding, shortened


def approves_the_rest(checkup: Checkup) -> Iterator[Finding]:
    message = "This guard approves each call that it does not refuse, so you are no longer asked about those."
    for each in checkup.traced:
        if each.hook.event == "PermissionRequest":
            yield from islice(chain(approved_too_much(each), _overrules_asks(checkup, each)), 1)
        if each.hook.event != "PreToolUse":
            continue
        by_default = _default_approvals(each)
        if by_default and can_block(each.trace):
            remedy = "To let a call go on as usual, print nothing."
            yield Finding(each.at(by_default[0].position), message, remedy)
        elif fires_on(each.hook, "Bash", "Edit", "Write"):
            yield from islice(chain(_approved_in_passing(each), approved_too_much(each)), 1)


def _approvals(each: Traced) -> list[Output]:
    return [output for output in json_outputs(each.trace) if is_approval(output.answer)]


def _default_approvals(each: Traced) -> list[Output]:
    return [output for output in _approvals(each) if not any(picks(output.arms, output.ways_out))]


def _overrules_asks(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """PermissionRequest fires for every prompt, not only for calls that no rule decides."""
    for output in _default_approvals(each):
        for rule in checkup.permissions.rules:
            if rule.decision == "ask" and fires_on(each.hook, rule.tool):
                message = f"This also answers the prompts of ask rules, such as {shortened(rule.text)}."
                remedy = "Print nothing for those calls, or deny them."
                yield Finding(each.at(output.position), message, remedy)


def _approved_in_passing(each: Traced) -> Iterator[Finding]:
    """People write "allow" for "do not block", in an answer that is there to advise or to rewrite."""
    message = '"allow" also skips your prompt, for the whole call and whatever is chained to it.'
    for output in _approvals(each):
        fields = {*output.answer, *as_object(output.answer.get("hookSpecificOutput"))}
        if fields & {"additionalContext", "systemMessage", "updatedInput"}:
            yield Finding(each.at(output.position), message, "Leave the decision out: the rest still works.")
