"""The ways in which a hook that means to refuse something lets it through."""

import re
from collections.abc import Iterator

from hookctl.claude.events import EVENTS, GUARD_EVENTS
from hookctl.doctor.checkup import Checkup, Traced, in_background, position_of
from hookctl.doctor.finding import Flaw, shortened
from hookctl.doctor.tracing.programs import BUILTINS, PLUMBING
from hookctl.doctor.tracing.trace import Ending
from hookctl.doctor.verdicts import (
    answer_flaw,
    answers_of,
    blocking_exits,
    can_block,
    exits_2_after,
    is_refusal,
)
from hookctl.runtime.shell import UNKNOWN

_GATES = GUARD_EVENTS | {"UserPromptSubmit"}
_AFTER_THE_CALL = ("PostToolUse", "PostToolUseFailure")
_REFUSES = r"(?i)(?<![a-z-])(?<!not )(block(ed|ing)?|den(y|ied)|refus|reject|forbid|prohibit|not (allowed|permitted)|disallow|protected|abort)"
_MISHAP = r"(?i)warn|usage|not (found|installed|set)|missing|requir|invalid|pars(e|ing)|could ?n.t|unable|failed to|hook error|non-?block|advisory|skipp|note:"
_PRECONDITION = r"except|catch|command -v|\bwhich\b|\btype |\bcd |\bsource |-[zfdexn] |\$#|argv|is None|exists|^not \w+$|\(!\w+\)|mkdir|mktemp"
_DENY = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "..."}}'


def guard_cannot_block(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        if each.trace.endings or each.trace.outputs:
            for check in (_wrong_event, _background, _wrong_code, _swallowed, _wrong_json, _mixed_output):
                yield from check(each)


def _wrong_event(each: Traced) -> Iterator[Flaw]:
    hook, trace = each.hook, each.trace
    if hook.event == "PermissionRequest":
        for ending in blocking_exits(trace)[:1] if not trace.mentions("behavior") else ():
            message = "Exit code 2 does nothing on PermissionRequest, so the prompt appears as usual."
            yield Flaw(
                each.at(ending.place),
                message,
                'Move the hook to PreToolUse, or answer with "decision": {"behavior": "deny"}.',
            )
        return
    # After a call, exit code 2 is the way to report on its result. A guard looks only at the request.
    inspects = (
        trace.incomplete
        or trace.mentions("tool_response")
        or trace.mentions("open(")
        or trace.mentions("readFile(")
        or any(step.command.name not in BUILTINS | PLUMBING and not step.code for step in trace.steps)
    )
    too_late = hook.event in _AFTER_THE_CALL and not inspects
    if (too_late or not EVENTS[hook.event].blocks) and not trace.mentions("hook_event_name"):
        for ending in blocking_exits(trace):
            if re.search(_REFUSES, ending.words):
                effect = "the tool has already run" if too_late else "nothing can be blocked"
                message = f"This hook means to block, but on {hook.event} {effect}."
                yield Flaw(each.at(ending.place), message, "Guard on PreToolUse or UserPromptSubmit.")
                return


def _background(each: Traced) -> Iterator[Flaw]:
    hook = each.hook
    key = "async" if hook.fields.get("async") else "asyncRewake"
    waits = hook.event in _GATES or (
        EVENTS[hook.event].blocks and hook.event not in _AFTER_THE_CALL and not hook.fields.get("asyncRewake")
    )
    if in_background(hook) and waits and can_block(each.trace):
        message = f"This hook can refuse, but with {key} Claude Code goes on without waiting for its answer."
        yield Flaw(position_of(hook, key), message, f"Remove {key}.")


def _wrong_code(each: Traced) -> Iterator[Flaw]:
    hook, trace = each.hook, each.trace
    if not EVENTS[hook.event].blocks or hook.event in _AFTER_THE_CALL or hook.event == "WorktreeCreate":
        return
    for ending in trace.endings:
        if (
            ending.code in (None, 2)
            or ending.fate != "kept"
            or not ending.arms
            or any(is_refusal(output.answer) for output in ending.outputs)
        ):
            continue
        if ending.code and hook.fields.get("onFailure") == "block":
            continue
        if _meant_to_block(ending, hook.event in _GATES and not can_block(trace)):
            message = f"This exits with {ending.code} to refuse, but only 2 blocks: Claude Code carries on."
            yield Flaw(each.at(ending.place), message, "Exit with 2, and give the reason on stderr.")
            return


def _meant_to_block(ending: Ending, only_way: bool) -> bool:
    """With `only_way`, the hook has no other means of refusing, so a failure on its own is telling."""
    words = ending.words
    if not ending.code:
        return only_way and bool(re.match(r"(?i)\W*(blocked|denied|refused)\b", words))
    if any(re.match("except|catch", arm.condition) for arm in ending.arms) or re.search(
        r"(?i)non-?block|warn", words
    ):
        return False
    if re.search(_REFUSES, words):
        return True
    conditions = [arm.condition for arm in ending.arms if arm.condition]
    return (
        only_way
        and not re.search(_MISHAP, words)
        and bool(conditions)
        and not re.search(_PRECONDITION, conditions[-1])
    )


def _swallowed(each: Traced) -> Iterator[Flaw]:
    if each.hook.event in _GATES and not can_block(each.trace):
        if any(ending.code == 2 and ending.fate == "lost" for ending in each.trace.endings):
            message = "The guard exits with 2, but the rest of this command replaces that code, so nothing is blocked."
            yield Flaw(each.at(None), message, "Let the guard come last, with no `|| true` or pipe after it.")


def _wrong_json(each: Traced) -> Iterator[Flaw]:
    for output in answers_of(each.trace):
        answer = output.answer or {}
        if (
            is_refusal(answer)
            and not exits_2_after(each.trace, output)
            and (flaw := answer_flaw(each, answer))
        ):
            remedy = f"Print {_DENY}" if each.hook.event == "PreToolUse" else flaw[1]
            yield Flaw(each.at(output.place), f"{flaw[0]}, so this refusal is ignored.", remedy)
            return
    for output in each.trace.outputs:
        if output.stream == "stderr" and is_refusal(output.answer) and not exits_2_after(each.trace, output):
            if not any(ending.code and output in ending.outputs for ending in each.trace.endings):
                message = "This refusal goes to stderr, and Claude Code reads JSON only from stdout."
                yield Flaw(each.at(output.place), message, "Print it on stdout.")
                return


def _mixed_output(each: Traced) -> Iterator[Flaw]:
    for output in each.trace.outputs:
        for earlier in output.earlier:
            text, answer = (earlier, output) if output.answer else (output, earlier)
            together = text.stream == answer.stream == "stdout" and text.always_with(answer.arms)
            is_prose = not text.answer and re.match(rf'\s*[^\s{{}}"\[\]{UNKNOWN}]', text.text)
            if together and is_prose and is_refusal(answer.answer) and not exits_2_after(each.trace, answer):
                message = f'"{shortened(text.text, 40)}" shares stdout with the JSON refusal, so Claude Code takes it all for text and carries on.'
                yield Flaw(each.at(text.place), message, "Send everything but the JSON to stderr.")
                return
