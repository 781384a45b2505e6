"""One process for all of an event's templates: their order, their answers, and their failures."""

import json

import pytest

from hookctl.runtime.launch import limits
from tests.install.own_templates import decision, fire_all, write_own_template

ADVICE = "If this keeps happening, run `hookctl doctor`."


def add(box, templates, **settings):
    box.ok("add", *(write_own_template(box, name, body, **settings) for name, body in templates.items()))


def test_the_strongest_answer_wins_and_the_texts_are_joined(box):
    bodies = {
        "a": "return call.refuse('ask', 'Sure?')",
        "b": "print('noise')\nos.system('echo more')\nreturn call.refuse('deny', 'No.')",
        "c": "return call.tell_claude('One.')",
        "d": "return {**call.tell_claude('Two.'), **call.tell_user('Hello.')}",
    }
    add(box, bodies)
    assert fire_all(box, tool_name="Bash", tool_input={}) == {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": "b: No.\na: Sure?",
            "additionalContext": "One.\nTwo.",
        },
        "systemMessage": "Hello.",
    }


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 1 / 0", "it failed with ZeroDivisionError: division by zero"),
        ("sys.exit(2)", "it failed with SystemExit: 2"),
        ("return 'deny'", "it failed with TypeError: handle returned str, which is not an answer"),
        ("import missing_module", "it failed with ModuleNotFoundError: No module named 'missing_module'"),
        ("os._exit(0)", "its process ended without an answer"),
        ("try:\n    time.sleep(60)\nexcept Exception:\n    time.sleep(60)", "it took more than 1 seconds"),
    ],
)
def test_a_guard_that_fails_asks_and_the_others_still_answer(box, body, cause):
    add(box, {"broken": body}, category="guard", timeout=1)
    add(box, {"idle": body}, timeout=1)
    box.ok("add", "rm-guard")
    answer = fire_all(box, tool_name="Bash", tool_input={"command": "ls"})
    assert answer["systemMessage"] == f"idle could not run, as {cause}. {ADVICE}"
    assert answer["hookSpecificOutput"]["permissionDecision"] == "ask"
    assert answer["hookSpecificOutput"]["permissionDecisionReason"] == (
        f"broken: could not check this call, as {cause}. {ADVICE}"
    )
    assert decision(box, "rm -rf ~")[0] == "deny"


@pytest.mark.parametrize(("stdin", "cause"), [(b"", "it is not JSON"), (b"[]", "it is not a JSON object")])
def test_input_that_cannot_be_read_asks(box, stdin, cause):
    box.ok("add", "rm-guard")
    reason = f"rm-guard: could not check this call, as its input is unusable: {cause}. {ADVICE}"
    assert decision(box, "", stdin=stdin) == ("ask", reason)


@pytest.mark.parametrize(
    ("tool", "heard"),
    [("Bash", "list"), ("Monitor", "list"), ("mcp__a__b", "regex"), ("Edit", "edit"), ("Read", None)],
)
def test_each_gets_only_the_calls_that_its_own_matcher_selects(box, tool, heard):
    for name, matcher in {"list": "Bash", "regex": "mcp__.*", "edit": "Edit, Write"}.items():
        add(box, {name: "return call.tell_user(call.name)"}, matcher=matcher)
    assert fire_all(box, tool_name=tool, tool_input={}).get("systemMessage") == heard
    assert (
        json.loads(box.settings.read_text())["hooks"]["PreToolUse"][0]["matcher"]
        == "^(Edit|Write|Bash)$|mcp__.*"
    )


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("def handle(call:\n", "is not valid in Python 3.9: '(' was never closed (line 1)"),
        (
            "import requests\ndef handle(call): pass\n",
            "imports requests, which is not in the standard library",
        ),
        (
            "def handle(call):\n    from hookctl.runtime.gone import x\n",
            "imports hookctl.runtime.gone, which",
        ),
        ("print(1)\n", "does not define handle(call)"),
    ],
)
def test_a_script_that_cannot_load_is_refused(box, script, problem):
    folder = write_own_template(box, "own", "pass")
    box.write({"project/tools/own/it.py": script})
    done = box.run("add", folder)
    assert (done.returncode, f"own's script {problem}" in done.stderr, box.settings.exists()) == (
        2,
        True,
        False,
    )


def test_a_regular_expression_costs_nothing_until_a_call_could_match_it(box):
    add(box, {"regex": "return None"}, matcher="mcp__a__.*|WebFetch")
    assert "re" not in box.modules_loaded("regex", "PreToolUse", tool_name="Bash", tool_input={})
    assert "re" in box.modules_loaded("regex", "PreToolUse", tool_name="mcp__a__b", tool_input={})


def test_a_module_that_another_has_loaded_is_found_by_its_whole_name(box):
    body = "import hookctl.runtime.guards\nwords = hookctl.runtime.guards.rough.words_of('Hi')\n"
    add(box, {"dotted": body + "return call.tell_user(words[0])"})
    assert fire_all(box, tool_name="Bash", tool_input={}) == {"systemMessage": "hi"}


def test_formatters_come_first_and_then_checkers_run_side_by_side(box):
    add(box, {"z-format": "open('formatted', 'w')"}, event="PostToolUse", category="format")
    # Each waits for the other, so in sequence neither would finish.
    meeting = (
        "assert os.path.exists('formatted')\nopen(call.name, 'w')\n"
        "while not (os.path.exists('a') and os.path.exists('b')):\n    time.sleep(0.01)\n"
        "return call.tell_claude(call.name)"
    )
    add(box, {"a": meeting, "b": meeting}, event="PostToolUse", category="check", timeout=40)
    assert fire_all(box, "PostToolUse")["hookSpecificOutput"]["additionalContext"] == "a\nb"


def test_threads_stand_in_for_processes_and_alarms_on_windows(monkeypatch):
    import threading

    class Task:
        isolated = False

        def __init__(self, seconds, run):
            self.seconds, self.run = seconds, run

        def failed(self, cause):
            return {"failed": cause}

    both, never = threading.Barrier(2), threading.Event()
    tasks = [Task(40, lambda: {"met": both.wait() >= 0}) for _ in range(2)] + [Task(0.05, never.wait)]
    monkeypatch.setattr("sys.platform", "win32")
    answers = limits.call_all(tasks, side_by_side=True)
    never.set()
    assert answers == [{"met": True}, {"met": True}, {"failed": "it took more than 0.05 seconds"}]
