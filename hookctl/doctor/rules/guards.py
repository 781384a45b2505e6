"""The ways in which a hook that means to refuse something lets it through."""

import re
from collections.abc import Iterator
from itertools import islice

from hookctl.analysis.shell.known import BUILTINS, PLUMBING
from hookctl.analysis.trace import Ending, Output, Trace
from hookctl.claude.events import EVENTS
from hookctl.doctor.certainty import is_always_run
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import AFTER_THE_CALL, decides, in_background, is_gate, position_of
from hookctl.doctor.rules.caught_exits import caught_exit
from hookctl.doctor.rules.exit_codes import is_a_check, lost_to_a_pipe, overwritten_status
from hookctl.doctor.verdicts import (
    answer_problem,
    blocking_exits,
    broken_string,
    can_block,
    exits_2_after,
    is_for_another_reader,
    is_prose,
    is_refusal,
    json_outputs,
    printed_with_answers,
)
from hookctl.findings import Finding, Severity, error_if, shortened
from hookctl.runtime.shell import UNKNOWN, is_known

# An exit code alone does not show what its author meant, but the message and the condition before it do.
_REFUSING = (
    r"(?i)(?<![a-z-])(?<!not )"
    r"(block|den(y|ied)|refus(?!ing to (use|operate|load))|reject|forbid|prohibit"
    r"|not (allowed|permitted)|disallow|protected|before (you )?(stop|finish)|do not stop|keep working"
    r"|bloqu|차단|ブロック|禁止|阻止|拦截|拒否|拒绝)"
)
_FORBIDS_AN_EDIT = r"(?i)\bblocked\W+(cannot|do not) (modify|edit|write)|\bprotected (file|path)"
_MISHAP = (
    r"(?i)usage|not (found|installed|set)|missing|is (required|needed)|invalid|pars(e|ing)|could ?n.t|unable"
    r"|failed to|refusing to (use|operate|load)|hook error|skipp|empty|no \w+ (in|found|given|provided)"
)
_ASKS_FOR_A_FIX = (
    r"(?i)(?<![\w-])(fix (the|these|them|it|this|all|\w+ (errors|issues)|before)|please fix|\(blocking\)"
    r"|(address|resolve) (the |these |all )?(issues|errors))"
)
_ASKS_THE_USER = (
    r"(?i)\b(confirm (with|before)|ask the user|please confirm"
    r"|(requires?|needs?) (\w+ ){0,2}(confirmation|approval))"
)
_ADVISORY = r"(?i)non-?block|warn|advisory|note:|tip:|remind|consider|=\w+ to block"
_PRECONDITION = (
    r"command -v|\b(which|type|cd|source|mkdir|mktemp) |\s-[zfdex] |\$#|argv|is None|exists"
    r"|^not \w+$|\(!\w+\)|^.\w+. not in \w+$|tool_name\W* !="
    r"|^\s*(\w+=|cat |echo |printf |jq -r |read )(?!.*grep).*\|\|\s*$"
)
_STARTS = ("SessionStart", "Setup")
_DENY = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
_ASK = _DENY.replace("deny", "ask")


def guard_cannot_block(checkup: Checkup) -> Iterator[Finding]:
    of_exits = (_wrong_event, _background, _wrong_code, _asks_with_1, _untold_failure, _swallowed)
    of_lost_codes = (caught_exit, lost_to_a_pipe, overwritten_status)
    checks = (*of_exits, *of_lost_codes, _ends_turn, _wrong_json, _mixed_output)
    before_calls = {(hook.text, hook.matcher) for hook in checkup.hooks if hook.event == "PreToolUse"}
    for each in checkup.traced:
        if each.hook.event == "PermissionRequest" and (each.hook.text, each.hook.matcher) in before_calls:
            continue  # Its copy has had its say by then.
        for check in checks:
            yield from islice(check(each), 1)


def _rated(each: Traced, refusal: Ending | Output, is_telling: object = True) -> Severity:
    """Behind a condition, we cannot tell that a refusal is ever reached."""
    follows_an_exit = isinstance(refusal, Output) and refusal.ways_out
    return error_if(
        is_telling and not refusal.arms and not follows_an_exit and is_always_run(each, refusal.position)
    )


def _wrong_event(each: Traced) -> Iterator[Finding]:
    event, trace = each.hook.event, each.trace
    remedy = "Guard on PreToolUse or UserPromptSubmit."
    if trace.mentions("hook_event_name"):  # It may block on another event.
        return
    for ending in blocking_exits(trace):
        if event == "PermissionRequest" and not trace.mentions("behavior"):
            message = "Exit code 2 does nothing on PermissionRequest, so the prompt appears as usual."
            remedy = "Move the hook to PreToolUse."
            yield Finding(each.at(ending.position), message, remedy, severity=_rated(each, ending))
        too_late = event in AFTER_THE_CALL and (
            not _inspects_result(trace) or re.search(_FORBIDS_AN_EDIT, ending.words)
        )
        powerless = not EVENTS[event].blocks and event != "PermissionRequest"
        # With its text on stdout, the exit is not there to show that.
        stops_the_start = event in _STARTS and {o.stream for o in ending.outputs} == {"stdout"}
        if (too_late or powerless) and (stops_the_start or re.search(_REFUSING, ending.words)):
            effect = "the tool has already run" if too_late else "nothing can be blocked"
            message = f"This hook means to block, but on {event} {effect}."
            yield Finding(each.at(ending.position), message, remedy, severity="warning")
    if EVENTS[event].blocks or event == "PermissionRequest":
        return
    for ending in trace.endings:
        if ending.code == 1 and ending.fate == "kept" and _meant_to_block(ending, only_way=False):
            message = f"This hook means to block, but on {event} nothing can be blocked."
            yield Finding(each.at(ending.position), message, remedy, severity="warning")
    for output in json_outputs(trace):
        if output.answer.get("decision") == "block" and not is_for_another_reader(each, output):
            message = f"This hook means to block, but on {event} nothing can be blocked."
            yield Finding(each.at(output.position), message, remedy, severity="warning")


def _inspects_result(trace: Trace) -> bool:
    """After a call, exit code 2 is the way to report on its result. A guard looks only at the request."""
    programs = {step.command.name for step in trace.steps if not step.code} - BUILTINS - PLUMBING
    return (
        trace.incomplete
        or bool(programs)
        or any(map(trace.mentions, ("tool_response", "open(", "read_text")))
        or any(not is_known(use.path) for use in trace.file_reads)
    )


def _background(each: Traced) -> Iterator[Finding]:
    hook = each.hook
    key = "asyncRewake" if hook.fields.get("asyncRewake") else "async"
    # Elsewhere, waking Claude later is as good as blocking.
    must_wait = is_gate(hook.event) or (key == "async" and decides(hook.event))
    if in_background(hook) and must_wait and can_block(each.trace):
        message = f"This hook can refuse, but with {key} Claude Code goes on without waiting for its answer."
        yield Finding(position_of(hook, key), message, f"Remove {key}.")
    elif key == "async" and in_background(hook) and any(map(_only_decides, json_outputs(each.trace))):
        message = 'With async, the "decision" and its reason are dropped, so Claude is not told.'
        remedy = "Remove async, or put the text in additionalContext."
        yield Finding(position_of(hook, key), message, remedy, severity="warning")


def _only_decides(output: Output) -> bool:
    return output.answer.get("decision") == "block" and output.answer.keys() <= {"decision", "reason"}


def _wrong_code(each: Traced) -> Iterator[Finding]:
    hook, trace = each.hook, each.trace
    if not decides(hook.event):
        return
    may_block = can_block(trace) or trace.incomplete or trace.mentions("ermissionDecision")
    only_way = is_gate(hook.event) and not may_block
    has_a_2 = any(ending.code == 2 for ending in trace.endings)  # As in a program that it starts.
    fails_closed = hook.fields.get("onFailure") == "block"
    for ending in trace.endings:
        wrong = not has_a_2 if ending.code == 0 else ending.code not in (None, 2) and not fails_closed
        if not wrong or ending.fate != "kept" or not _meant_to_block(ending, only_way):
            continue
        message = f"This exits with {ending.code} to refuse, but only 2 blocks: Claude Code carries on."
        remedy = "Exit with 2, and give the reason on stderr."
        severity = _rated(each, ending, not may_block and re.search(_REFUSING, ending.words))
        yield Finding(each.at(ending.position), message, remedy, severity=severity)


def _asks_with_1(each: Traced) -> Iterator[Finding]:
    """People take exit code 1 for a softer refusal, which the user can overrule."""
    if each.hook.event != "PreToolUse" or "onFailure" in each.hook.fields or any(_wrong_code(each)):
        return
    for ending in each.trace.endings:
        if ending.code == 1 and ending.fate == "kept" and re.search(_ASKS_THE_USER, ending.words):
            message = (
                "This exits with 1 to have you confirm, but that brings up no prompt: Claude Code carries on."
            )
            remedy = f"Print {_ASK} and exit with 0."
            if not any(output.answer for output in ending.outputs):
                yield Finding(each.at(ending.position), message, remedy, severity="warning")


def _untold_failure(each: Traced) -> Iterator[Finding]:
    """A check after an edit, or at the end of a turn, that asks for a fix where Claude cannot hear it."""
    hook, trace = each.hook, each.trace
    is_a_check = hook.event == "PostToolUse" or EVENTS[hook.event].loops
    if not is_a_check or in_background(hook) or can_block(trace) or json_outputs(trace):
        return
    for ending in trace.endings:
        is_reported = decides(hook.event) and _meant_to_block(ending, only_way=False)
        if ending.code == 1 and ending.fate == "kept" and asks_for_a_fix(trace, ending) and not is_reported:
            message = "This exits with 1 to ask for a fix, but only exit code 2 is passed on to Claude."
            remedy = "Exit with 2, and give the reason on stderr."
            yield Finding(each.at(ending.position), message, remedy, severity="warning")


def asks_for_a_fix(trace: Trace, ending: Ending) -> bool:
    """An exit with no words of its own, at the end of a script, answers for what came before."""
    texts = [ending.words]
    if not ending.arms and not ending.words.strip(f"{UNKNOWN} "):
        texts = [output.text for output in trace.outputs]
    asking = rf"{_ASKS_FOR_A_FIX}|^\W*blocked\b"
    return any(re.search(asking, text) and not re.search(_MISHAP, text) for text in texts)


def tells_of_a_mishap(output: Output) -> bool:
    return bool(re.search(_MISHAP, output.text[:400]))


def is_a_mishap(ending: Ending) -> bool:
    """Whether a hook ends because it cannot do its own job."""
    if any(arm.kind == "error" for arm in ending.arms):
        return True
    is_precondition = ending.arms and re.search(_PRECONDITION, ending.arms[-1].condition)
    return bool(is_precondition or re.search(_MISHAP, ending.words))


def _meant_to_block(ending: Ending, only_way: bool) -> bool:
    """With `only_way`, the hook has no other means of refusing, so a failure on its own is telling."""
    if any(is_refusal(output.answer) and output.stream == "stdout" for output in ending.outputs):
        return False
    if ending.code == 0:
        return only_way and any(
            re.match(r"(?i)\W*(blocked\b|denied\b|refused\b|block:)", o.text) for o in ending.outputs
        )
    words, conditions = ending.words, [arm.condition for arm in ending.arms if arm.condition]
    if any(arm.kind == "error" for arm in ending.arms) or re.search(_ADVISORY, words):
        return False
    if re.search(_REFUSING, words) and "permission denied" not in words.lower():
        return True
    if not only_way or not conditions:
        return False
    return not re.search(_MISHAP, words) and not re.search(_PRECONDITION, conditions[-1])


def _swallowed(each: Traced) -> Iterator[Finding]:
    if not is_gate(each.hook.event) or can_block(each.trace):
        return
    lost = [ending for ending in each.trace.endings if ending.fate == "lost" and not _needs_a_flag(ending)]
    if any(ending.code == 2 for ending in lost):
        message = (
            "The guard exits with 2, but the rest of the command replaces that code: nothing is blocked."
        )
        yield Finding(each.at(None), message, "Let the guard come last, with no `|| true` or pipe after it.")
    elif any(
        _meant_to_block(ending, only_way=False) or asks_for_a_fix(each.trace, ending)
        for ending in lost
        if ending.code == 1
    ):
        message = "The guard exits with 1 to refuse, and the rest of the command replaces even that code."
        remedy = "Exit with 2, and let the guard come last, with no `|| true` or pipe after it."
        yield Finding(each.at(None), message, remedy, severity="warning")


def _needs_a_flag(ending: Ending) -> bool:
    return any(re.search(r"\bargs\.|argv", arm.condition) for arm in ending.arms)


def _ends_turn(each: Traced) -> Iterator[Finding]:
    if each.hook.event != "PreToolUse":
        return
    for output in json_outputs(each.trace):
        reason = output.answer.get("stopReason")
        refuses = output.arms or (isinstance(reason, str) and re.search(_REFUSING, reason))
        if refuses and output.answer.get("continue") is False and not can_block(each.trace):
            message = '"continue": false ends the turn, but only after this call has run.'
            yield Finding(each.at(output.position), message, f"Print {_DENY}.", severity=_rated(each, output))


def _wrong_json(each: Traced) -> Iterator[Finding]:
    for output in each.trace.outputs:
        if not _stands_alone(each.trace, output) or is_for_another_reader(each, output):
            continue
        is_decisive = True
        if re.match(r"\s*\{\s*['\w]", output.text):
            message = "This is not JSON, whose keys take double quotes, so the refusal is ignored."
            remedy = "Print it with a JSON encoder."
        elif output.stream == "stderr":
            if can_block(each.trace):  # Then this is more likely a log.
                continue
            message = "This refusal goes to stderr, and Claude Code reads JSON only from stdout."
            remedy = "Print it on stdout."
        elif problem := broken_string(each.trace, output):
            message = f"{problem.message}, so this refusal is ignored."
            remedy = problem.remedy
        elif problem := answer_problem(each, output.answer):
            answer = _ASK if "ask" in output.answer.values() else _DENY
            remedy = f"Print {answer}." if each.hook.event == "PreToolUse" else problem.remedy
            is_decisive = decides(each.hook.event) or is_gate(each.hook.event)
            message = f"{problem.message}, so this refusal is ignored."
        else:
            continue
        yield Finding(each.at(output.position), message, remedy, severity=_rated(each, output, is_decisive))


def _mixed_output(each: Traced) -> Iterator[Finding]:
    for answer, text in printed_with_answers(each.trace):
        if is_prose(text) and _stands_alone(each.trace, answer):
            message = (
                f'"{shortened(text.text, 40)}" shares stdout with the JSON refusal, '
                "so Claude Code takes it all for text and carries on."
            )
            remedy = "Send everything but the JSON to stderr."
            yield Finding(
                each.at(text.position), message, remedy, severity=_rated(each, answer, not text.arms)
            )
        elif (check := check_behind(each.trace, text)) and _stands_alone(each.trace, answer):
            message = (
                f"What `{check}` prints shares stdout with the JSON refusal, which is then taken for text."
            )
            yield Finding(each.at(text.position), message, "Add `>&2` to it.", severity="warning")


def check_behind(trace: Trace, output: Output) -> str | None:
    """The test or linter whose output this is."""
    steps = (step for step in trace.steps if output.position and step.position == output.position)
    lines = (" ".join([step.command.name, *step.command.arguments]) for step in steps)
    return next((shortened(line, 40) for line in lines if output.text == UNKNOWN and is_a_check(line)), None)


def _stands_alone(trace: Trace, output: Output) -> bool:
    """A refusal in JSON that no exit code backs up."""
    return is_refusal(output.answer) and not exits_2_after(trace, output)
