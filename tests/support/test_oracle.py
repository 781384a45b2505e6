from tests.support.oracle import HOOK_URL, call


def on_bash(handler):
    return {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}}


def test_reports_the_hooks_that_fired_and_what_the_model_heard(box, claude):
    box.write(
        {
            "managed/managed-settings.json": on_bash({"type": "command", "command": "mark managed"}),
            "home/.claude/settings.json": on_bash({"type": "http", "url": HOOK_URL + "web"}),
        }
    )
    session = claude.run(call("Bash", command="echo $((6 * 7))"))
    assert (session.exit_code, session.stdout, session.stderr) == (0, "done\n", "")
    assert [firing.label for firing in session.fired] == ["managed@main_0", "web@main_0"]
    assert session.tool_results == [("main_0", False, "42")]


def test_shows_the_hooks_screen(box, claude):
    box.write({"project/.claude/settings.json": on_bash({"type": "command", "command": "echo hello"})})
    assert "[Project] echo hello" in claude.hooks_screen()
