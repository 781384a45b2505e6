"""What a hook's exit code and output mean to Claude Code, and who gets to see them."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from hookctl.claude.events import EVENTS, MAX_CONTEXT, Audience
from hookctl.claude.hooks import Hook
from hookctl.files.values import Json, as_object, compact
from hookctl.firing.json_answer import JsonAnswer, loaded_object, read_answer, specific_fields, verdict_of
from hookctl.firing.reply import Reply

Decision = Literal["deny", "ask", "allow", "none"]
DECISIONS: tuple[Decision, ...] = ("deny", "ask", "allow", "none")  # Strongest first.
_MISSING_SCRIPT = re.compile(r"(?i)no such file|can't open")
_CONTEXT_PREVIEW = 2_000  # What Claude gets of a text that is longer than MAX_CONTEXT.


class Message(NamedTuple):
    audience: Audience
    kind: str  # Where it came from: stdout, stderr, reason, or a field of the JSON.
    text: str

    @property
    def context_size(self) -> int:
        """How many characters it adds to Claude's context."""
        if self.audience != "claude":
            return 0
        saved = len(self.text) > MAX_CONTEXT and self.kind in ("stdout", "additionalContext")
        return _CONTEXT_PREVIEW if saved else len(self.text)


class Outcome(NamedTuple):
    decision: Decision = "none"
    messages: tuple[Message, ...] = ()
    failure: str = ""  # Why Claude Code takes the hook to have failed.
    remark: str = ""  # Why it has less effect than its author may think.
    background: bool = False  # Claude Code does not wait for it.
    ends_turn: bool = False
    updated_input: Json | None = None
    objects: bool = False  # It tried to block, whether or not the event can be blocked.


def strongest(decisions: Iterable[Decision]) -> Decision:
    return min(decisions, key=DECISIONS.index, default="none")


def read_outcome(hook: Hook, event: str, reply: Reply, headless: bool = False) -> Outcome:
    """`headless` is `claude -p`, which waits for `asyncRewake` hooks and obeys `defer`."""
    fields, is_command = hook.fields, hook.type == "command"
    strict = fields.get("onFailure") == "block"
    first_line = reply.stdout.strip().partition("\n")[0]
    announced = is_command and as_object(loaded_object(first_line)).get("async") is True
    declared = is_command and (fields.get("async") or (fields.get("asyncRewake") and not headless))
    if declared or (announced and not strict):
        return _in_background(reply, bool(fields.get("asyncRewake")))
    if reply.broken:
        answer = JsonAnswer()
    elif announced:
        answer = JsonAnswer({})
    else:
        answer = read_answer(reply, event)
    return _in_foreground(reply, answer, event, strict, headless)


def _in_foreground(reply: Reply, answer: JsonAnswer, event: str, strict: bool, headless: bool) -> Outcome:
    outcome = Outcome()
    if answer.fields is not None:
        outcome = _of_json(answer.fields, event, headless)
    failure = reply.broken or _bad_exit(reply) or answer.problem or _missing_worktree(reply, answer, event)
    if reply.exit_code == 2:
        outcome = _with_exit_2(outcome, reply, event)
    elif failure and outcome.decision != "deny" and _failure_blocks(event, strict):
        outcome = _with_blocking_failure(outcome._replace(failure=failure), reply, event, strict)
    elif failure and not (reply.exit_code and answer.fields is not None):  # Valid JSON excuses an exit code.
        outcome = _with_failure(outcome._replace(failure=failure), reply, event)
    if answer.fields is None and reply.stdout.strip():
        outcome = _with_plain_text(outcome, reply, event)
    if not any(message.kind == "stderr" for message in outcome.messages):
        outcome = _with(outcome, "nobody", "stderr", reply.stderr)
    return outcome


def _of_json(fields: Json, event: str, headless: bool) -> Outcome:
    specific = specific_fields(fields, event)
    verdict, reason = verdict_of(fields, event)
    decision, remark = _decision_of(verdict, event, headless)
    if verdict not in ("defer", "block") and "permissionDecision" in fields:
        remark = "permissionDecision counts only inside hookSpecificOutput"
    ends_turn = fields.get("continue") is False
    if ends_turn and EVENTS[event].loops:
        decision = "none"
    audience: Audience = "nobody"
    if verdict in ("ask", "allow"):
        audience = "user"
    elif decision == "deny":
        audience = _reason_to(event)
    messages = (Message(audience, "reason", reason), *_other_messages(fields, specific, event))
    return Outcome(
        decision,
        tuple(message for message in messages if message.text),
        remark=remark,
        ends_turn=ends_turn,
        updated_input=specific.get("updatedInput") or as_object(specific.get("decision")).get("updatedInput"),
        objects=verdict in ("block", "deny"),
    )


def _decision_of(verdict: str, event: str, headless: bool) -> tuple[Decision, str]:
    """With a remark, if it has less effect than it seems to."""
    if verdict == "defer":
        return "ask" if headless else "none", "`defer` pauses `claude -p`, and is ignored elsewhere"
    if verdict != "block":
        return next((decision for decision in DECISIONS if decision == verdict), "none"), ""
    if EVENTS[event].blocks:
        return "deny", ""
    if _answers_a_prompt(event):
        return "none", f"only hookSpecificOutput.decision can refuse a {event}"
    return "none", f"{event} cannot be blocked"


def _other_messages(fields: Json, specific: Json, event: str) -> Iterator[Message]:
    context = specific.get("additionalContext", "")
    yield Message(_if_heard(EVENTS[event].takes_context, "claude"), "additionalContext", context)
    yield Message("user", "systemMessage", fields.get("systemMessage", ""))
    yield Message("user", "terminalSequence", fields.get("terminalSequence", ""))
    ends_turn = fields.get("continue") is False
    yield Message(_if_heard(ends_turn, "user"), "stopReason", fields.get("stopReason", ""))
    yield Message("user", "displayContent", specific.get("displayContent", ""))
    for key in ("updatedToolOutput", "updatedMCPToolOutput", "initialUserMessage"):
        if key in specific:
            yield Message("claude", key, value if isinstance(value := specific[key], str) else compact(value))


def _if_heard(is_heard: bool, audience: Audience) -> Audience:
    return audience if is_heard else "nobody"


def _answers_a_prompt(event: str) -> bool:
    """PermissionRequest cannot be blocked, but its JSON can refuse the call."""
    return "decision" in EVENTS[event].answer_fields


def _reason_to(event: str) -> Audience:
    return "claude" if _answers_a_prompt(event) else EVENTS[event].reason_to


def _with_exit_2(outcome: Outcome, reply: Reply, event: str) -> Outcome:
    if outcome.decision == "deny":
        return outcome
    if EVENTS[event].loops and not reply.stdout.strip() and _MISSING_SCRIPT.search(reply.stderr):
        failure = "its stderr reads like a missing script, so exit 2 does not block"
        return _with(outcome._replace(failure=failure), "user", "stderr", reply.stderr)
    decision, remark = _decision_of("block", event, headless=False)
    outcome = outcome._replace(decision=decision, remark=remark, objects=True)
    return _with(outcome, EVENTS[event].reason_to, "stderr", reply.stderr)


def _bad_exit(reply: Reply) -> str:
    if not (code := reply.exit_code):
        return ""
    return f"signal {-code} ended it" if code < 0 else f"it exited {code}"


def _makes_a_worktree(event: str) -> bool:
    return "worktreePath" in EVENTS[event].answer_fields


def _missing_worktree(reply: Reply, answer: JsonAnswer, event: str) -> str:
    in_text = answer.fields is None and reply.stdout.strip()
    if _makes_a_worktree(event) and not in_text and not specific_fields(answer.fields or {}, event):
        return "it printed no path for the worktree"
    return ""


def _failure_blocks(event: str, strict: bool) -> bool:
    can_block = _answers_a_prompt(event) or (bool(EVENTS[event].blocks) and not EVENTS[event].loops)
    return can_block and (strict or _makes_a_worktree(event))


def _with_blocking_failure(outcome: Outcome, reply: Reply, event: str, strict: bool) -> Outcome:
    outcome = outcome._replace(decision="deny", remark="", objects=True)
    if strict:
        outcome = outcome._replace(remark='with `onFailure: "block"` a failure blocks')
    return _with(outcome, _reason_to(event), "stderr", reply.stderr)


def _with_failure(outcome: Outcome, reply: Reply, event: str) -> Outcome:
    if reply.exit_code == 1 and EVENTS[event].blocks:
        outcome = outcome._replace(remark="only exit 2 blocks")
    return _with(outcome, _if_heard(EVENTS[event].reason_to != "nobody", "user"), "stderr", reply.stderr)


def _with_plain_text(outcome: Outcome, reply: Reply, event: str) -> Outcome:
    is_context = EVENTS[event].stdout_is_context and reply.exit_code == 0 and not outcome.failure
    holds_answer = any(f'"{key}"' in reply.stdout for key in ("hookSpecificOutput", "decision"))
    if holds_answer and not (outcome.failure or outcome.remark or outcome.objects):
        outcome = outcome._replace(remark="JSON that is mixed with other output counts as plain text")
    return _with(outcome, _if_heard(is_context, "claude"), "stdout", reply.stdout)


def _in_background(reply: Reply, rewakes: bool) -> Outcome:
    """Its answer reaches Claude with the next turn, when it is too late to stop anything."""
    outcome = Outcome(remark="it runs in the background, so it cannot block", background=True)
    if reply.exit_code != 2:
        outcome = outcome._replace(failure=reply.broken or _bad_exit(reply))
    elif rewakes:
        return _with(outcome, "claude", "stderr", reply.stderr or reply.stdout)
    fields = as_object(loaded_object(reply.stdout))
    context = as_object(fields.get("hookSpecificOutput")).get("additionalContext")
    for kind, text in (("additionalContext", context), ("systemMessage", fields.get("systemMessage"))):
        if isinstance(text, str):
            outcome = _with(outcome, "claude", kind, text)
    if not outcome.messages:
        outcome = _with(outcome, "nobody", "stdout", reply.stdout)
    return _with(outcome, "nobody", "stderr", reply.stderr)


def _with(outcome: Outcome, audience: Audience, kind: str, text: str) -> Outcome:
    if not (text := text.strip()):
        return outcome
    return outcome._replace(messages=(*outcome.messages, Message(audience, kind, text)))
