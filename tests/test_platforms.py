"""The macOS and Windows paths, run on Linux against stand-ins."""

import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from hookctl.claude.site import find_site
from hookctl.firing import launching, processes
from hookctl.runtime.locking import Lock


@pytest.mark.parametrize(
    ("platform", "managed", "home"),
    [
        ("linux", "/etc/claude-code", "/h"),
        ("darwin", "/Library/Application Support/ClaudeCode", "/h"),
        ("win32", "C:/Program Files/ClaudeCode", "/u"),
    ],
)
def test_where_settings_are(tmp_path, platform, managed, home):
    site = find_site(tmp_path, {"HOME": "/h", "USERPROFILE": "/u"}, platform=platform)
    assert (site.managed, str(site.config)) == (site.start / managed, f"{home}/.claude")


def test_on_windows_the_lock_waits_for_msvcrt(tmp_path, monkeypatch):
    calls = []

    def locking(descriptor, mode, length):
        calls.append((mode, length))
        if len(calls) < 3:
            raise PermissionError  # As when another process holds the range.

    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK=2))
    monkeypatch.setattr(sys, "platform", "win32")
    with Lock(str(tmp_path / "lock"), time.monotonic() + 60, "busy"):
        assert calls == [(2, 1)] * 3


def test_on_windows_a_shell_hook_gets_git_bash_and_not_wsl(box, monkeypatch):
    box.write(dict.fromkeys(["System32/bash", "Git/cmd/git", "Git/bin/bash"], "#!/bin/sh\n"))
    monkeypatch.setattr(launching, "sys", SimpleNamespace(platform="win32"))
    env = {"PATH": f"{box.root}/System32:{box.root}/Git/cmd"}
    assert launching._shell(None, env) == [f"{box.root}/Git/bin/bash", "-c"]
    assert launching._shell(None, {**env, "CLAUDE_CODE_GIT_BASH_PATH": "mine"}) == ["mine", "-c"]


def test_on_windows_a_hook_is_stopped_by_taskkill(box, monkeypatch):
    box.write({"bin/taskkill": '#!/bin/sh\necho "$@" > {{ROOT}}/called\n'})
    monkeypatch.setenv("PATH", box.env["PATH"])
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="win32"))
    processes._kill_tree(12345)
    assert (box.root / "called").read_text() == "/T /F /PID 12345\n"


def test_on_macos_children_are_found_through_ps(monkeypatch):
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="darwin"))
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as child:
        assert (child.pid, os.getpid(), 0) in processes._process_table()
