"""Whether a traced hook refuses, and whether Claude Code would understand its JSON."""

from typing import Any

from hookctl.doctor.checkup import Traced
from hookctl.doctor.finding import shortened
from hookctl.doctor.tracing.trace import Ending, Output, Trace
from hookctl.files.values import Json, as_object
from hookctl.runtime.shell import UNKNOWN

_DECISIONS = ("allow", "deny", "ask", "defer")


def answers_of(trace: Trace) -> list[Output]:
    return [output for output in trace.outputs if output.answer and output.stream == "stdout"]


def blocking_exits(trace: Trace) -> list[Ending]:
    return [ending for ending in trace.endings if ending.code == 2 and ending.fate == "kept"]


def can_block(trace: Trace) -> bool:
    return bool(blocking_exits(trace)) or any(is_refusal(output.answer) for output in answers_of(trace))


def exits_2_after(trace: Trace, output: Output) -> bool:
    return any(
        ending.arms == output.arms or ending.place == output.place
        for ending in blocking_exits(trace)
        if any(each is output for each in ending.outputs)
    )


def is_refusal(answer: Json | None) -> bool:
    if not answer:
        return False
    specific = as_object(answer.get("hookSpecificOutput"))
    words = [holder.get(key) for holder in (answer, specific) for key in ("decision", "permissionDecision")]
    words += [as_object(word).get("behavior") for word in words]
    return answer.get("block") is True or any(
        _is_word(word) and word.lower() in ("deny", "denied", "block", "blocked", "reject", "ask")
        for word in words
    )


def answer_flaw(each: Traced, answer: Json) -> tuple[str, str] | None:
    event, specific = each.hook.event, as_object(answer.get("hookSpecificOutput"))
    wrap = f'Put it in "hookSpecificOutput", with "hookEventName": "{event}".'
    for key in ("permissionDecision", "additionalContext", "updatedInput"):
        if (
            key in answer
            and key not in specific
            and answer.get("decision") != "block"
            and UNKNOWN not in answer
        ):
            return f"{key} is outside hookSpecificOutput", wrap
    if _is_word(answer.get("decision")) and answer["decision"] not in ("block", "approve"):
        return f'decision cannot be "{shortened(answer["decision"])}"', 'Write "block", or leave it out.'
    if answer.get("block") is True and not (specific or "decision" in answer):
        return "block is not a field of an answer", 'Write "decision": "block", with a "reason".'
    if not specific or UNKNOWN in specific:
        return None
    named = specific.get("hookEventName")
    if named is None:
        return "hookSpecificOutput has no hookEventName", f'Add "hookEventName": "{event}".'
    if (
        _is_word(named)
        and named != event
        and not each.trace.mentions("hook_event_name")
        and not each.trace.mentions(event)
    ):
        return (
            f"hookEventName is {shortened(named)}, but the hook is on {event}",
            f'Write "{event}", or move the hook.',
        )
    if _is_word(specific.get("permissionDecision")) and specific["permissionDecision"] not in _DECISIONS:
        return (
            f'permissionDecision cannot be "{shortened(specific["permissionDecision"])}"',
            "Write allow, deny or ask.",
        )
    if (
        "permissionDecision" in specific
        and named == event
        and event not in ("PreToolUse", "PreSkillShellCommand", "PreModelSwitch")
    ):
        return f"{event} takes no permissionDecision", "Move the hook to PreToolUse."
    return None


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and UNKNOWN not in value
