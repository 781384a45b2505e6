import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.edits import SILENT, answer, outcome
from tests.support.oracle import PROMPT, call
from tests.support.tools import tool

AWKWARD = """-u "it's" <b>&</b> $(id) `id` C:\\new; 日本語"""
TITLE = "Claude Code: project"
RECORDER = f"""#!{sys.executable}
import json, os, sys
json.dump({{"argv": sys.argv[1:], "env": dict(os.environ)}}, open(os.environ["HOME"] + "/call", "w"))
"""


def notify(box, message="Claude needs your permission"):
    return box.fire("notify", "Notification", message=message, notification_type="permission_prompt")


def recorded(box):
    return json.loads((box.home / "call").read_text())


@contextmanager
def started(box, *argv):
    with subprocess.Popen(argv, env=box.env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def desktop(box):
    """A display, a session bus and a notification daemon of the test's own."""
    tool("notify-send")
    with ExitStack() as stack:
        display = stack.enter_context(started(box, tool("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"))
        box.env["DISPLAY"] = ":" + display.stdout.readline().strip()
        bus = stack.enter_context(started(box, tool("dbus-daemon"), "--session", "--print-address"))
        box.env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        stack.enter_context(started(box, tool("dunst")))
        while "org.freedesktop.Notifications" not in box.sh(
            "dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames"
        ):
            time.sleep(0.05)
        yield


def test_a_real_daemon_gets_the_text_as_text(box, desktop):
    box.install("notify")
    assert outcome(notify(box, AWKWARD)) == SILENT
    [[shown]] = json.loads(box.sh("dunstctl close-all; dunstctl history"))["data"]
    assert shown["summary"]["data"] == TITLE
    assert shown["body"]["data"] == AWKWARD.replace("<b>&</b>", "&lt;b&gt;&amp;&lt;/b&gt;")


def test_applescript_gets_the_text_as_arguments(box):
    box.write({"bin/osascript": RECORDER})
    box.install("notify")
    assert outcome(notify(box, AWKWARD)) == SILENT
    flag, script, *text = recorded(box)["argv"]
    assert (flag, text) == ("-e", ["--", TITLE, AWKWARD])
    assert "item 2 of argv" in script


def test_powershell_gets_the_text_through_the_environment_under_wsl(box):
    box.write({"bin/powershell.exe": RECORDER})
    box.env |= {"WSL_DISTRO_NAME": "Debian", "WSLENV": "A/p", "DISPLAY": ":wslg"}
    box.install("notify")
    assert outcome(notify(box, AWKWARD)) == SILENT
    argv, env = recorded(box).values()
    assert (env["NOTIFY_TITLE"], env["NOTIFY_BODY"]) == (TITLE, AWKWARD)
    assert env["WSLENV"] == "A/p:NOTIFY_TITLE:NOTIFY_BODY"
    assert "$(id)" not in "".join(argv)


@pytest.mark.parametrize(
    ("env", "command"),
    [
        ({}, f"777;notify;{TITLE};a,b \\x1b]0,c\\x07"),
        (
            {"SSH_TTY": "/dev/pts/0", "DISPLAY": ":x", "LC_TERMINAL": "iTerm2"},
            f"9;{TITLE}: a;b \\x1b]0;c\\x07",
        ),
        ({"TERM": "xterm-kitty"}, f"99;;{TITLE}: a;b \\x1b]0;c\\x07"),
    ],
)
def test_over_ssh_or_without_a_desktop_it_asks_the_terminal(box, env, command):
    box.write({"bin/notify-send": RECORDER})
    box.env |= env
    box.install("notify")
    assert answer(notify(box, "a;b\n\x1b]0;c\a")) == {"terminalSequence": f"\x1b]{command}\a\a"}
    assert not (box.home / "call").exists()


def test_a_failing_desktop_falls_back_and_is_reported_once(box):
    box.write({"bin/notify-send": "#!/bin/sh\necho no daemon >&2; exit 1\n"})
    box.env["DISPLAY"] = ":x"
    box.install("notify")
    first, second = answer(notify(box)), answer(notify(box))
    assert first.pop("systemMessage").endswith("notify-send exited with code 1.\nno daemon")
    assert (
        first == second == {"terminalSequence": f"\x1b]777;notify;{TITLE};Claude needs your permission\a\a"}
    )


def test_the_end_of_a_turn_is_told_only_when_no_work_continues(box):
    box.install("notify", "on_stop=true")
    assert (
        "Claude has finished" in answer(box.fire("notify", "Stop", background_tasks=[]))["terminalSequence"]
    )
    assert outcome(box.fire("notify", "Stop", background_tasks=[{"type": "subagent"}])) == SILENT


def test_claude_code_passes_both_notifications_to_its_terminal(box, claude):
    box.install("notify", "on_stop=true")
    with claude.terminal(call("Bash", command="touch a"), args=["--permission-mode", "manual"]) as terminal:
        terminal.tmux("pipe-pane", f"cat > {box.root}/output")
        terminal.submit(PROMPT)
        for reason in ("Claude needs your permission", "Claude has finished"):
            deadline = time.monotonic() + 60
            while f"\x1b]777;notify;{TITLE};{reason}".encode() not in (box.root / "output").read_bytes():
                assert time.monotonic() < deadline, terminal.screen()
                time.sleep(0.1)
            terminal.press("Enter")
