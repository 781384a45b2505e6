import json
import time
from pathlib import Path

import pytest

from hookctl.claude.events import EVENTS
from hookctl.firing.payloads import input_fields
from hookctl.firing.reply import FLOODED
from tests.firing.settings import LOCAL, MANAGED, PROJECT, USER, command, deciding, fired, on, setup_of


def ends_soon(pid_file):
    stat = Path("/proc", pid_file.read_text().strip(), "stat")
    for _ in range(200):
        try:
            if stat.read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize("event", EVENTS)
def test_every_event_sends_its_fields(box, event):
    box.write({USER: on(event, command("cat >&2; echo /folder"))})
    [run] = fired(box, event).runs
    sent = json.loads(run.reply.stderr)
    assert list(sent) == input_fields(event)
    assert (sent["hook_event_name"], sent["cwd"]) == (event, str(box.project))
    assert not EVENTS[event].matches or sent[EVENTS[event].matches]


def test_the_sample_transcript_can_be_read_and_is_removed(box):
    script = (
        "import json,sys; print(json.loads(open(json.load(sys.stdin)['transcript_path']).readline())['type'])"
    )
    box.write({USER: on("Stop", command("python3", args=["-c", script]))})
    before = box.snapshot(box.root)
    assert fired(box, "Stop").runs[0].reply.stdout == "user\n"
    assert box.snapshot(box.root) == before


def test_hooks_run_side_by_side(box):
    meet = "touch {}; until [ -e {} ]; do sleep 0.01; done"
    box.write({USER: on("Stop", *(command(meet.format(*names), timeout=20) for names in ("ab", "ba")))})
    assert [run.reply.exit_code for run in fired(box, "Stop").runs] == [0, 0]


@pytest.mark.parametrize("decisions", [("deny", "ask", "allow"), ("ask", "allow"), ("allow",)])
def test_the_strongest_decision_wins(box, decisions):
    box.write({USER: on("PreToolUse", command("true"), *map(command, map(deciding, reversed(decisions))))})
    assert fired(box).decision == decisions[0]


def test_environment_and_exec_form(box):
    words = ["%s|", "${CLAUDE_PROJECT_DIR}", "$CLAUDE_PROJECT_DIR", "${HOME}", "~"]
    shown = command('echo "$0 $A $B $C $HOME $CLAUDECODE $PWD ${CLAUDE_ENV_FILE-unset}"', shell="bash")
    box.env["CLAUDE_ENV_FILE"] = "of-an-outer-session"
    box.write(
        {
            USER: {"env": {"A": "user", "B": True}, **on("PreToolUse", shown, command("printf", args=words))},
            LOCAL: {"env": {"A": "local", "C": [1, 2], "HOME": "/elsewhere"}},
            "project/sub/file": "",
        }
    )
    assert [run.reply.stdout for run in fired(box, given={"cwd": str(box.project / "sub")}).runs] == [
        f"/bin/sh local true 1,2 {box.home} 1 {box.project}/sub unset\n",
        f"{box.project}|$CLAUDE_PROJECT_DIR|${{HOME}}|~|",
    ]


def test_keeps_what_a_hook_exports(box):
    box.write({USER: on("SessionStart", command('echo export A=1 >> "$CLAUDE_ENV_FILE"'))})
    assert fired(box, "SessionStart").exported == "export A=1\n"


def test_a_plugin_gets_its_folders_and_options(box):
    plugin = "home/.claude/skills/kit"
    handlers = (
        command('echo "$CLAUDE_PLUGIN_ROOT $CLAUDE_PLUGIN_DATA $CLAUDE_PLUGIN_OPTION_LEVEL"'),
        command("echo", args=["${user_config.level}"]),
        command("echo ${user_config.level}"),
    )
    box.write(
        {
            f"{plugin}/.claude-plugin/plugin.json": {"name": "kit"},
            f"{plugin}/hooks/hooks.json": on("Stop", *handlers),
            USER: {"pluginConfigs": {"kit@skills-dir": {"options": {"level": "high"}}}},
        }
    )
    assert [run.reply.stdout or run.reply.broken for run in fired(box, "Stop").runs] == [
        f"{box.root / plugin} {box.home}/.claude/plugins/data/kit-skills-dir high\n",
        "high\n",
        "it could not start: ${user_config.level} works only in a hook with `args`",
    ]


@pytest.mark.parametrize("wrapper", ["", "setsid", "timeout 100"])
def test_a_timeout_ends_the_children(box, wrapper):
    box.write({USER: on("Stop", command(f"{wrapper} sh -c 'echo $$ > pid; sleep 100' & wait", timeout=1))})
    [run] = fired(box, "Stop").runs
    assert (run.reply.exit_code, run.outcome.failure) == (None, "it was cut off after 1 s")
    assert ends_soon(box.project / "pid")


def test_a_flood_is_cut_off(box):
    box.write({USER: on("Stop", command("sleep 100 & echo $! > pid; yes"))})
    [run] = fired(box, "Stop").runs
    assert (run.reply.broken, run.reply.stdout) == (FLOODED, "y\n" * 1000)
    assert ends_soon(box.project / "pid")


def test_large_input_reaches_a_hook_that_reads_it_and_spares_one_that_does_not(box):
    box.write({USER: on("UserPromptSubmit", command("true"), command("tr -cd Q | wc -c"))})
    runs = fired(box, "UserPromptSubmit", {"prompt": "Q" * 1_000_000, "cwd": "/", "transcript_path": ""}).runs
    assert [(run.reply.exit_code, run.reply.stdout.strip()) for run in runs] == [(0, ""), (0, "1000000")]


@pytest.mark.parametrize(("event", "ran"), [("UserPromptSubmit", 1), ("SessionStart", 1), ("PostToolUse", 2)])
def test_a_managed_block_holds_the_others_back(box, event, ran):
    box.write({MANAGED: on(event, command("exit 2")), USER: on(event, command("true"))})
    firing = fired(box, event)
    assert [run.hook.scope for run in firing.runs] == ["managed", "user"][:ran]
    assert [skip.reason for skip in firing.skipped] == ["a managed hook blocked first"] * (2 - ran)


def test_a_subagents_hooks_run_only_inside_it(box):
    hooks = (
        on("PreToolUse", command("echo a"), command("echo a"))["hooks"]
        | on("Stop", command("echo b"))["hooks"]
    )
    box.write(
        {"home/.claude/agents/a.md": f"---\nname: a\ndescription: d\nhooks: {json.dumps(hooks)}\n---\n"}
    )
    assert [skip.reason for skip in fired(box).skipped] == ["it runs only while the subagent a runs"] * 2
    for event, said in (("PreToolUse", "a\n"), ("SubagentStop", "b\n")):
        assert [run.reply.stdout for run in fired(box, event, {"agent_type": "a"}).runs] == [said]


def test_only_vetted_hooks_of_the_repository_start(box):
    box.write(
        {
            PROJECT: {"env": {"A": "1"}, **on("Stop", command("touch ran"))},
            USER: on("Stop", command("echo $A")),
        }
    )
    replies = [(run.reply.stdout, run.reply.broken) for run in fired(box, "Stop", vetted=()).runs]
    assert replies == [("\n", ""), ("", "it was not started, since this folder is not trusted")]
    assert not (box.project / "ran").exists()


def test_which_model_and_mcp_hooks_are_copies(box):
    prompt, tool = {"type": "prompt", "prompt": "p"}, {"type": "mcp_tool", "server": "s", "tool": "t"}
    earlier = prompt, prompt | {"if": "Bash"}, tool | {"input": {"a": 1}}, tool | {"input": {"a": 2}}
    later = prompt | {"model": "sonnet"}, tool | {"input": {"a": 1}, "timeout": 3}
    box.write({USER: on("PreToolUse", *earlier), PROJECT: on("PreToolUse", *later)})
    assert [hook.status for hook in setup_of(box).hooks] == ["duplicate", "active"] * 2 + ["active"] * 2
    assert [skip.matched for skip in fired(box).skipped] == [False, True, False, True, True, True]
