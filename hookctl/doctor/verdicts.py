"""Whether a traced hook refuses, and whether Claude Code would understand its JSON."""

import re
from collections.abc import Iterator
from typing import Any

from hookctl.analysis.trace import Ending, Output, Trace
from hookctl.claude.events import COMMON_ANSWER, EVENTS
from hookctl.doctor.checkup import Traced, UnplacedFinding
from hookctl.files.values import Json, as_object
from hookctl.findings import listed, shortened
from hookctl.runtime.shell import UNKNOWN

_DECISIONS = ("allow", "deny", "ask", "defer")
_REFUSALS = ("deny", "denied", "block", "blocked", "reject", "rejected", "ask")
_NESTED = ("permissionDecision", "additionalContext", "updatedInput")
# What people invent: keys that hold a refusal's word, those that are true or false for one, and messages.
_INVENTED_VERDICTS = ("action", "status", "result", "permission", "verdict", "behavior", "type", "outcome")
_TRUE_TO_REFUSE = ("block", "blocked", "deny", "denied", "shouldBlock")
_FALSE_TO_REFUSE = ("allow", "allowed", "approve", "approved", "proceed", "ok")
_INVENTED_MESSAGES = ("message", "context", "feedback", "warning", "warnings", "suggestion")  # As endings.
_USE_A_REAL_FIELD = "Use systemMessage for you, or additionalContext in hookSpecificOutput for Claude."
_OTHER_AGENTS = r"(?i)cursor|copilot|codex|gemini|windsurf|antigravity|opencode"
_FIELDS_OF_OTHER_AGENTS = (*_NESTED, "permission", "additional_context")
_TESTS_THE_EVENT = r"hook_?event|event_?(name|type)|\bevent\W* ==|\$\{?event\b"


def json_outputs(trace: Trace) -> list[Output]:
    return [output for output in trace.outputs if output.answer and output.stream == "stdout"]


def printed_with_answers(trace: Trace) -> Iterator[tuple[Output, Output]]:
    """Each JSON answer, with anything else that is on stdout whenever it is."""
    for output in (output for output in trace.outputs if output.stream == "stdout"):
        for earlier in (earlier for earlier in output.earlier if earlier.stream == "stdout"):
            if output.answer and earlier.always_with(output.arms):
                yield output, earlier
            if earlier.answer and output.always_with(earlier.arms):
                yield earlier, output


def is_prose(output: Output) -> bool:
    return output.text.lstrip()[:1] not in ("", "{", "}", '"', UNKNOWN)


def blocking_exits(trace: Trace) -> list[Ending]:
    return [ending for ending in trace.endings if ending.code == 2 and ending.fate == "kept"]


def can_block(trace: Trace) -> bool:
    return bool(blocking_exits(trace)) or any(is_refusal(output.answer) for output in json_outputs(trace))


def exits_2_after(trace: Trace, output: Output) -> bool:
    return any(output in ending.outputs for ending in blocking_exits(trace))


def is_refusal(answer: Json) -> bool:
    """Whether it is meant as one, in whatever shape."""
    specific = as_object(answer.get("hookSpecificOutput"))
    words = [holder.get(key) for holder in (answer, specific) for key in ("decision", "permissionDecision")]
    words += [as_object(word).get("behavior") for word in words]
    return any(map(_refuses, words)) or _invented_refusal(answer) is not None


def is_approval(answer: Json) -> bool:
    specific = as_object(answer.get("hookSpecificOutput"))
    words = specific.get("permissionDecision"), as_object(specific.get("decision")).get("behavior")
    return answer.get("decision") == "approve" or "allow" in words


def _refuses(word: Any) -> bool:
    return isinstance(word, str) and word.lower() in _REFUSALS


def _invented_refusal(answer: Json) -> str | None:
    """The key that says no in a way of its own."""
    keys = [
        *(key for key in _INVENTED_VERDICTS if _refuses(answer.get(key))),
        *(key for key in _TRUE_TO_REFUSE if answer.get(key) is True),
        *(key for key in _FALSE_TO_REFUSE if answer.get(key) is False),
    ]
    return next(iter(keys), None)


def gives_reason(each: Traced, output: Output) -> bool:
    """Whether this explains an exit code of 2. Claude Code reads a well-formed answer even then."""
    if output.stream == "stderr":
        return True
    specific = as_object(output.answer.get("hookSpecificOutput"))
    has_reason = "decision" in output.answer or bool(specific) or UNKNOWN in output.answer
    return has_reason and answer_problem(each, output.answer) is None


def is_for_another_reader(each: Traced, output: Output) -> bool:
    """A script that serves several agents or events has an answer for each, and one of them is right."""
    if not output.arms and not output.ways_out:
        return False
    conditions = " ".join(arm.condition for arm in output.arms)
    if re.search(rf"{_OTHER_AGENTS}|{_TESTS_THE_EVENT}", conditions):
        return not _names_own_event(each, output)
    if output.answer.keys().isdisjoint(_FIELDS_OF_OTHER_AGENTS):
        return False
    named = {name for text in each.trace.texts for name in re.findall(_OTHER_AGENTS, text)}
    return any(
        all(name not in other.text for other in each.trace.outputs) for name in named
    )  # Not just talk.


def _names_own_event(each: Traced, output: Output) -> bool:
    return any(arm.holds and re.search(rf"== *\W{each.hook.event}\b", arm.condition) for arm in output.arms)


def broken_string(trace: Trace, output: Output) -> UnplacedFinding | None:
    """JSON that is written by hand, with a line break or a stray backslash inside a string."""
    if not output.text.lstrip().startswith("{"):
        return None
    for string in re.findall(r'(?s)"(?:[^"\\]|\\.)*+"', output.text):
        if (escape := re.search(r"(?<!\\)\\[sd.|]", string)) and trace.mentions(escape[0]):
            return UnplacedFinding(
                f"{escape[0]} is no escape in JSON", "Build the answer with `jq -n --arg`."
            )
        before, line_break, after = string.partition("\n")
        # One that is not in the code comes from our guess at a variable's value.
        spellings = (before[-8:] + "\n", before[-8:] + "\\n", "\\n" + after[:8])
        if line_break and any(map(trace.mentions, spellings)):
            return UnplacedFinding(
                "A string in this JSON holds a real line break", "Build the answer with `jq -n --arg`."
            )
    return None


def answer_problem(each: Traced, answer: Json) -> UnplacedFinding | None:
    if UNKNOWN in answer:  # It has keys that could not be read.
        return None
    specific = as_object(answer.get("hookSpecificOutput"))
    if objection := _top_level_problem(each.hook.event, answer):
        return objection
    if specific and UNKNOWN not in specific:
        return _specific_problem(each, specific)
    return None


def _top_level_problem(event: str, answer: Json) -> UnplacedFinding | None:
    specific, decision = as_object(answer.get("hookSpecificOutput")), answer.get("decision")
    if _is_text(answer.get("hookSpecificOutput")):
        remedy = f'Write {{"hookEventName": "{event}", "additionalContext": TEXT}} there.'
        return UnplacedFinding("hookSpecificOutput is text, and must be an object", remedy)
    outside = [key for key in _NESTED if key in answer and key not in specific]
    if outside and decision != "block":
        if outside == ["additionalContext"] and outside[0] not in EVENTS[event].answer_fields:
            return UnplacedFinding(f"{event} takes no additionalContext", _in_place_of_context(event))
        remedy = f'Put it in "hookSpecificOutput", with "hookEventName": "{event}".'
        return UnplacedFinding(f"{outside[0]} is outside hookSpecificOutput", remedy)
    if event == "PermissionRequest" and decision and not specific:
        remedy = 'Put {"decision": {"behavior": "allow"}} or "deny" in hookSpecificOutput.'
        return UnplacedFinding("A top-level decision is not read on PermissionRequest", remedy)
    if _is_word(decision) and decision not in ("block", "approve"):
        problem = f'decision cannot be "{shortened(str(decision))}"'
        return UnplacedFinding(problem, 'Write "block", or leave it out.')
    if "hookSpecificOutput" in answer or decision or answer.get("continue") is False:
        return None
    if key := _invented_refusal(answer):
        return UnplacedFinding(
            f"{key} is not a field of an answer", 'Write "decision": "block", with a "reason".'
        )
    goes_on = answer.get("continue", True) is True
    if goes_on and answer.get("stopReason") and answer.keys() <= {"stopReason", "continue"}:
        return UnplacedFinding('stopReason is shown only with "continue": false', _USE_A_REAL_FIELD)
    messages = [key for key in answer if key.endswith(_INVENTED_MESSAGES) and answer[key]]
    if messages and answer.keys() & COMMON_ANSWER.keys() <= {"continue", "suppressOutput"}:
        return UnplacedFinding(f"{messages[0]} is not a field of an answer", _USE_A_REAL_FIELD)
    return None


def _specific_problem(each: Traced, specific: Json) -> UnplacedFinding | None:
    event, named = each.hook.event, specific.get("hookEventName")
    if named is None:
        return UnplacedFinding("hookSpecificOutput has no hookEventName", f'Add "hookEventName": "{event}".')
    if _is_word(named) and named != event:
        if each.trace.mentions("hook_event_name") or each.trace.mentions(event):  # It serves several.
            return None
        problem = f"hookEventName is {shortened(named)}, but the hook is on {event}"
        return UnplacedFinding(problem, f'Write "{event}", or move the hook.')
    decision = specific.get("permissionDecision")
    if _is_word(decision) and decision not in _DECISIONS:
        problem = f'permissionDecision cannot be "{shortened(str(decision))}"'
        return UnplacedFinding(problem, "Write allow, deny or ask.")
    fields = EVENTS[event].answer_fields
    foreign = sorted(specific.keys() - {"hookEventName"})
    if named != event or not foreign or not specific.keys().isdisjoint(fields):
        return None
    problem = f"hookSpecificOutput takes no {shortened(foreign[0])} on {event}"
    if fields:
        return UnplacedFinding(problem, f"It takes {listed(fields)}.")
    return UnplacedFinding(problem, "Use the top-level fields, such as systemMessage.")


def _in_place_of_context(event: str) -> str:
    if event.endswith("Compact"):
        return "Print the text on SessionStart, with the matcher compact."
    return "Use systemMessage, which is shown to you."


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and UNKNOWN not in value


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(re.match(rf"[^{{{UNKNOWN}]*\w", value))
