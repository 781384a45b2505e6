"""doctor's verdict on a guard or a rule is what the real Claude Code does with it."""

import json

import pytest

from tests.doctor.building import findings, hook, raised, rules
from tests.doctor.mistakes import MISTAKES
from tests.doctor.working import WORKING
from tests.support.oracle import call


def sudo_guards(table, rule):
    """The cases that guard Bash against `sudo` and need nothing that the machine may lack."""
    texts = ((files, json.dumps(files)) for files in table[rule])
    wanted = (
        files for files, text in texts if "sudo" in text and "PreToolUse" in text and "node " not in text
    )
    return [
        files for files in wanted if "jq " not in json.dumps(files) and "Warning" not in json.dumps(files)
    ]


def result_of_sudo(box, claude, files):
    box.write(files)
    [result] = claude.run(call("Bash", command="echo sudo")).tool_results
    return result


@pytest.mark.parametrize(
    "files", [*sudo_guards(MISTAKES, "guard-cannot-block"), *sudo_guards(WORKING, "guard-cannot-block")]
)
def test_a_guard_is_reported_if_and_only_if_it_lets_the_call_through(box, claude, files):
    blocked = result_of_sudo(box, claude, files).is_error
    assert ("guard-cannot-block" in raised(box, files)) is not blocked


@pytest.mark.parametrize(
    "files", [*sudo_guards(MISTAKES, "silent-block"), *sudo_guards(WORKING, "silent-block")]
)
def test_a_block_is_silent_if_and_only_if_claude_gets_no_reason(box, claude, files):
    silent = result_of_sudo(box, claude, files).text.endswith("No stderr output")
    assert ("silent-block" in raised(box, files)) is silent


DEAD_DENIES = {
    "Write(notes/**)": call("Write", file_path="{{ROOT}}/project/notes/new.txt", content=""),
    "Read({{ROOT}}/project/notes/**)": call("Read", file_path="{{ROOT}}/project/notes/a.txt"),
    "Read(*.{txt,md})": call("Read", file_path="{{ROOT}}/project/notes/a.txt"),
    "Read:notes/**": call("Read", file_path="{{ROOT}}/project/notes/a.txt"),
    "Bash(echo:hello:*)": call("Bash", command="echo hello there"),
    "Bash(echo a=:*)": call("Bash", command="echo a=b"),
    "Bash(echo hello :*)": call("Bash", command="echo hello there"),
}


@pytest.mark.parametrize("rule", DEAD_DENIES)
def test_a_dead_deny_stops_nothing_until_it_is_fixed(box, claude, rule):
    step = json.loads(json.dumps(DEAD_DENIES[rule]).replace("{{ROOT}}", str(box.root)))
    box.write({**rules(deny=rule), "project/notes/a.txt": "hello"})
    assert not claude.run(step).tool_results[0].is_error
    box.ok("doctor", "--fix")
    assert "denied" in claude.run(step).tool_results[0].text


@pytest.mark.parametrize("words", [4900, 5100])
def test_a_document_is_too_long_if_and_only_if_claude_misses_its_end(box, claude, words):
    files = {**hook("SessionStart", "cat notes.md"), "project/notes.md": "é " * words + "Finis"}
    is_reported = any(finding.rule == "unheard-output" for finding in findings(box, files))
    assert is_reported is ("Finis" not in claude.run().heard)


@pytest.mark.parametrize("test", ["-f", "-n"])
def test_a_test_of_the_env_file_is_dead_if_and_only_if_it_fails(box, claude, test):
    files = hook("SessionStart", f'if [ {test} "$CLAUDE_ENV_FILE" ]; then echo Finis; fi')
    assert ("dead-test" in raised(box, files)) is ("Finis" not in claude.run().heard)


@pytest.mark.parametrize("rule", ["SlashCommand(/build)", "Skill(build)"])
def test_a_rule_for_a_command_is_dead_if_and_only_if_the_command_runs(box, claude, rule):
    files = {**rules(deny=rule), "project/.claude/commands/build.md": "---\ndescription: Build\n---\nBuild."}
    is_reported = "dead-permission" in raised(box, files)
    assert is_reported is not claude.run(call("Skill", skill="build")).tool_results[0].is_error


def test_a_prompt_hook_is_given_no_tools_to_act_with(box, claude):
    files = hook("Stop", type="prompt", prompt="Write a summary to finis.md.")
    assert "toolless-prompt" in {finding.rule for finding in findings(box, files)}
    asked = [request for request in claude.run().requests if "finis.md" in json.dumps(request)]
    assert asked and not any(request.get("tools") for request in asked)


@pytest.mark.parametrize("is_nested", [False, True])
def test_context_before_a_compaction_is_a_warning_if_and_only_if_it_is_lost(box, claude, is_nested):
    answer = {"additionalContext": "Finis"}
    if is_nested:
        answer = {"hookSpecificOutput": {"hookEventName": "PreCompact", **answer}}
    is_reported = "invalid-answer" in raised(box, hook("PreCompact", f"echo '{json.dumps(answer)}'"))
    claude.run()
    assert is_reported is ("Finis" not in claude.run(prompt="/compact", args=["--continue"]).heard)
