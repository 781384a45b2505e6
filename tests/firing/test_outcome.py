import pytest

from hookctl.claude.events import EVENTS
from tests.firing.cases import differences, lay_out, play_to_hookctl, recorded_results
from tests.firing.outcomes import outcome_case
from tests.firing.settings import USER, command, deciding, fired, on, printing, specific


def outcome(box, event, text, headless=False, **fields):
    box.write({USER: on(event, command(text, **fields))})
    [run] = fired(box, event, headless=headless).runs
    return run.outcome


@pytest.mark.parametrize("strict", [False, True])
def test_which_endings_stop_a_call(box, strict):
    case = lay_out(box, outcome_case(strict))
    assert differences(case, play_to_hookctl(box, case), recorded_results(case)) == []


def test_which_events_exit_2_blocks(box):
    blocked = {event for event in EVENTS if outcome(box, event, "exit 2").decision == "deny"}
    assert blocked == {
        *("PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "PreSkillShellCommand"),
        *("UserPromptSubmit", "UserPromptExpansion", "Stop", "SubagentStop", "PreCompact", "PreModelSwitch"),
        *("TaskCreated", "TaskCompleted", "TeammateIdle", "Elicitation", "ElicitationResult"),
        *("ConfigChange", "WorktreeCreate"),
    }


@pytest.mark.parametrize(
    ("event", "decision"),
    [
        *((event, "deny") for event in ("UserPromptSubmit", "PermissionRequest", "PostToolBatch")),
        *((event, "none") for event in ("SessionStart", "Stop")),
    ],
)
def test_on_failure_block(box, event, decision):
    assert outcome(box, event, "exit 1", onFailure="block").decision == decision


@pytest.mark.parametrize(
    ("event", "text", "decision"),
    [
        ("Stop", "python3 missing.py", "none"),
        ("Stop", "echo output; python3 missing.py", "deny"),
        ("Stop", printing({"decision": "block"}), "deny"),
        ("Stop", printing({"decision": "block", "continue": False}), "none"),
        ("UserPromptSubmit", "python3 missing.py", "deny"),
        ("PermissionRequest", printing({"decision": "block"}), "none"),
        ("PermissionRequest", printing({"decision": "approve"}), "none"),
        (
            "PermissionRequest",
            printing(specific("PermissionRequest", decision={"behavior": "allow"})),
            "allow",
        ),
        ("PermissionRequest", printing(specific("PermissionRequest", decision={"behavior": "deny"})), "deny"),
        ("PreToolUse", printing({"decision": "approve"}), "allow"),
        ("PreToolUse", printing({"continue": False}), "none"),
        ("WorktreeCreate", "true", "deny"),
        ("WorktreeCreate", "echo /some/folder", "none"),
    ],
)
def test_decisions(box, event, text, decision):
    assert outcome(box, event, text).decision == decision


@pytest.mark.parametrize(("headless", "decisions"), [(True, ("deny", "ask")), (False, ("none", "none"))])
def test_print_mode_waits_for_rewake_and_obeys_defer(box, headless, decisions):
    rewake = outcome(box, "PreToolUse", "exit 2", headless, asyncRewake=True)
    assert (rewake.decision, outcome(box, "PreToolUse", deciding("defer"), headless).decision) == decisions


@pytest.mark.parametrize(
    ("event", "text", "messages"),
    [
        ("SessionStart", "echo a", [("claude", "stdout", "a")]),
        ("PostToolUse", "echo a; echo b >&2", [("nobody", "stdout", "a"), ("nobody", "stderr", "b")]),
        ("PostToolUse", "echo b >&2; exit 2", [("claude", "stderr", "b")]),
        ("PostToolUse", "echo b >&2; exit 1", [("user", "stderr", "b")]),
        ("UserPromptSubmit", "echo b >&2; exit 2", [("user", "stderr", "b")]),
        ("PreToolUse", deciding("deny"), [("claude", "reason", "why-deny")]),
        ("PreToolUse", deciding("ask"), [("user", "reason", "why-ask")]),
        (
            "Stop",
            printing({"systemMessage": "a", **specific("Stop", additionalContext="b")}),
            [("claude", "additionalContext", "b"), ("user", "systemMessage", "a")],
        ),
    ],
)
def test_who_sees_what(box, event, text, messages):
    assert list(outcome(box, event, text).messages) == messages


def test_claude_gets_the_message_of_an_async_hook(box):
    found = outcome(box, "PostToolUse", printing({"systemMessage": "a"}), async_=True)
    assert (found.background, found.messages) == (True, (("claude", "systemMessage", "a"),))


def test_long_context_costs_only_its_preview(box):
    [message] = outcome(box, "SessionStart", "printf %030000d 0").messages
    assert (len(message.text), message.context_size) == (30000, 2000)


def test_an_ignored_answer_is_explained(box):
    failure = outcome(box, "PreToolUse", printing({"decision": "deny"})).failure
    assert failure == 'its JSON is ignored: decision must be one of approve, block, not "deny"'
