import json

import pytest

from hookctl.claude.site import find_site
from hookctl.doctor.fixing import plan_fixes
from hookctl.editing.transaction import transact
from tests.doctor.building import GUARD, HOOKS, PROJECT, USER, findings, hook, script, settings
from tests.doctor.mistakes import BASH, KIT, KIT_HOOKS, MISTAKES, TRUE


def fix(box, files):
    """The rules that were fixed, and those that are left."""
    findings(box, files)
    site, outcomes = find_site(box.cwd, box.env), []
    transact(box.root / "state", site.root, "doctor", lambda plan: outcomes.append(plan_fixes(plan, site)))
    fixed, report = outcomes[-1]
    left = findings(box, {"cwd": str(box.cwd)})
    assert [finding[:3] for finding in report.findings] == [finding[:3] for finding in left]
    return [finding.rule for finding in fixed], [f.rule for f in left if f.severity != "note"]


TEXTS = {
    "trailing commas, but not those in a string": (
        '\ufeff{\r\n\t"model": "a,}",\r\n\t"env": {"A": "[1,]", },\r\n}\r\n',
        '\ufeff{\r\n\t"model": "a,}",\r\n\t"env": {"A": "[1,]" }\r\n}\r\n',
    ),
    "an event three times": (
        '{"hooks": {\n  "Stop": [A],\n  "Setup": [B],\n  "Stop": [],\n  "Stop": [C]\n}}',
        '{"hooks": {\n  "Setup": [B],\n  "Stop": [A,C]\n}}',
    ),
    "two hooks keys": (
        '{"hooks": {"Stop": [A]}, "model": "opus", "hooks": {"Stop": [ B], "Setup": [C]}}',
        '{"model": "opus", "hooks": {"Stop": [A, B], "Setup": [C]}}',
    ),
    "a comma that hides a repeated event": (
        '{"hooks": {"Stop": [A,], "Stop": [B],}}',
        '{"hooks": {"Stop": [A,B]}}',
    ),
    "the same value twice": ('{"model": "opus", "model": "opus"}', '{"model": "opus"}'),
}


def with_groups(text):
    for name in "ABC":
        group = json.dumps({"hooks": [{"type": "command", "command": f"echo {name.lower()}"}]})
        for before in "[, ":
            text = text.replace(before + name, before + group)
    return text


@pytest.mark.parametrize(("before", "after"), TEXTS.values(), ids=TEXTS)
def test_text_is_repaired_and_no_other_byte_changes(box, before, after):
    assert fix(box, {PROJECT: with_groups(before)})[1] == []
    assert box.settings.read_bytes() == with_groups(after).encode()


def command(text, **fields):
    return {"type": "command", "command": text, **fields}


SCRIPT = {"project/.claude/hooks/a.py": ""}
VALUES = {
    "event": (settings("pre_tool_use", "true"), settings("PreToolUse", "true")),
    "event beside its twin": (
        {"hooks": {"Stop": [{"hooks": [TRUE]}], "stop": [{"hooks": [command("date")]}]}},
        {"hooks": {"Stop": [{"hooks": [TRUE]}, {"hooks": [command("date")]}]}},
    ),
    "event at the top": (settings("PreToolUse", "true")["hooks"], settings("PreToolUse", "true")),
    "flat group": (
        {"hooks": {"PreToolUse": [{"matcher": "bash", "command": "true", "timeout": "30000"}]}},
        settings("PreToolUse", command("true", timeout=30), matcher="Bash"),
    ),
    "group that is no list": ({"hooks": {"Stop": {"hooks": TRUE}}}, settings("Stop", "true")),
    "matcher list": (
        settings("PreToolUse", "true", matcher=["Edit", "Write"]),
        settings("PreToolUse", "true", matcher="Edit|Write"),
    ),
    "server": (
        settings("PreToolUse", "true", "date", matcher="mcp__my-db"),
        settings("PreToolUse", "true", "date", matcher="mcp__my-db__.*"),
    ),
    "permission rules": (
        {"permissions": {"deny": ["bash(ls)", "Write(/etc/x)", "Read(*.{a,b})", "Read(*.b)", "Task"]}},
        {"permissions": {"deny": ["Bash(ls)", "Edit(//etc/x)", "Read(*.a)", "Read(*.b)", "Task"]}},
    ),
    "deny at the top": ({"deny": ["Task"]}, {"permissions": {"deny": ["Task"]}}),
    "single quotes": (
        settings("Stop", "python3 '$CLAUDE_PROJECT_DIR/.claude/hooks/a.py'"),
        settings("Stop", 'python3 "$CLAUDE_PROJECT_DIR/.claude/hooks/a.py"'),
    ),
    "field": (settings("Stop", command("true", Timeout=5)), settings("Stop", command("true", timeout=5))),
    "quotes and anchor": (
        settings("Stop", "python3 ./.claude/hooks/a.py ${CLAUDE_PROJECT_DIR}/*.md '$CLAUDE_PROJECT_DIR'"),
        settings("Stop", f"""python3 {HOOKS}/a.py "${{CLAUDE_PROJECT_DIR}}"/*.md '$CLAUDE_PROJECT_DIR'"""),
    ),
    "exec form": (
        settings("Stop", command("python3", args=[".claude/hooks/a.py", "$CLAUDE_PROJECT_DIR"])),
        settings(
            "Stop",
            command("python3", args=["${CLAUDE_PROJECT_DIR}/.claude/hooks/a.py", "${CLAUDE_PROJECT_DIR}"]),
        ),
    ),
}


@pytest.mark.parametrize(("before", "after"), VALUES.values(), ids=VALUES)
def test_a_value_with_one_right_answer_is_replaced(box, before, after):
    assert fix(box, {PROJECT: before, **SCRIPT})[1] == []
    assert json.loads(box.settings.read_text()) == after


GUESSES = {
    "a comment": {PROJECT: '{"model": "opus", // why\n}'},
    "two values": {PROJECT: '{"model": "opus", "model": "haiku"}'},
    "two argument lists": {
        PROJECT: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "date", '
        '"args": ["-u"], "args": ["-R"]}]}]}}'
    },
    "a dead allow": {PROJECT: {"permissions": {"allow": ["Write(src/**)", "bash(make)"]}, "allow": ["Bash"]}},
    "a near miss": hook("PreToolUs"),
    "a timeout that may be seconds": hook("Stop", timeout=2000),
    "a variable that would be sent": hook("Stop", type="http", url="http://a.invalid", headers={"A": "$B"}),
    "a managed file": hook("stop", file="managed/managed-settings.json"),
    "a plugin": {**KIT, KIT_HOOKS: settings("stop", "true")},
    "a script outside the project": {
        **hook(BASH, f"{HOOKS}/a.sh"),
        "project/.claude/hooks/a.sh": {"$symlink": "../../../elsewhere.sh"},
        "elsewhere.sh": "date\r\n",
    },
    "a template folder that the repository chose": hook(
        "Stop",
        "python3",
        args=[
            *("-I", "-S", "-c"),
            "import sys;sys.path.append(sys.argv[1].rsplit('/',2)[0]);import hookctl;hookctl.run()",
            "{{ROOT}}/home/hookctl/rm-guard.py",
        ],
    ),
}


@pytest.mark.parametrize("files", GUESSES.values(), ids=GUESSES)
def test_a_guess_or_a_file_of_someone_else_is_left_alone(box, files):
    fixed, left = fix(box, files)
    assert fixed == [] and left


def test_a_script_gets_line_ends_and_its_exec_bit(box):
    files = {**hook(BASH, f"{HOOKS}/a.sh"), "project/.claude/hooks/a.sh": "#!/bin/sh\r\ndate\r\n"}
    fixed, left = fix(box, {**files, "sh": "chmod 640 .claude/hooks/a.sh"})
    path = box.project / ".claude/hooks/a.sh"
    assert (sorted(fixed), left) == (["crlf-script", "not-executable"], [])
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"#!/bin/sh\ndate\n", 0o750)


def test_a_silenced_rule_is_not_fixed(box):
    record = {"project/.claude/hookctl.toml": 'format = 1\nsilence = ["timeout-unit"]\n'}
    assert fix(box, {**hook("Stop", timeout=5000), **record}) == ([], [])


def test_a_file_that_cannot_be_edited_does_not_stop_the_others(box):
    stuck = {"model": 5, **settings("Stop", command("true", timeout=5000))}
    files = {USER: stuck, **script(BASH, "sh", GUARD, timeout=5000)}
    assert fix(box, files) == (["timeout-unit"], ["invalid-setting", "timeout-unit"])


@pytest.mark.parametrize("files", [files for setups in MISTAKES.values() for files in setups])
def test_whatever_is_offered_gets_fixed(box, files):
    offered = {finding.rule for finding in findings(box, files) if finding.fix}
    assert offered <= set(fix(box, {"cwd": str(box.cwd)})[0])


def test_a_file_with_comments_is_looked_into_and_left_as_it_is(box):
    text = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true", "timeout": 9000}]}]}} // A'
    assert [finding.fix for finding in findings(box, {PROJECT: text})] == [None, None]
    assert fix(box, {}) == ([], ["invalid-json", "timeout-unit"])
    assert box.settings.read_text() == text


def test_a_malformed_group_and_its_timeout_are_both_fixed(box):
    fixed, left = fix(box, {PROJECT: {"hooks": {"Stop": [{"command": "true", "timeout": 9000}]}}})
    assert (sorted(fixed), left) == (["invalid-hook", "timeout-unit"], [])
    [group] = json.loads(box.settings.read_text())["hooks"]["Stop"]
    assert group == {"hooks": [{"type": "command", "command": "true", "timeout": 9}]}
