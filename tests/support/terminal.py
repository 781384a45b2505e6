"""A real terminal, under a private tmux server, for programs that prompt or draw."""

import os
import re
import shlex
import subprocess
import tempfile
import time
from contextlib import contextmanager

from tests.support.tools import tool


class Terminal:
    def __init__(self, socket):
        self.socket = socket

    def tmux(self, *args):
        command = [tool("tmux"), "-u", "-S", self.socket, "-f", os.devnull, *map(str, args)]
        env = {"PATH": os.defpath, "LANG": "C.UTF-8", "SHELL": "/bin/sh"}
        return subprocess.run(command, env=env, capture_output=True, encoding="utf-8", check=True).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p").rstrip() + "\n"

    def wait(self, pattern, timeout=60):
        """The screen, once it matches a regular expression."""
        deadline = time.monotonic() + timeout
        while not re.search(pattern, screen := self.screen()):
            assert time.monotonic() < deadline, f"{pattern!r} did not appear:\n{screen}"
            time.sleep(0.1)
        return screen

    def press(self, *keys, pause=0.3):
        """Press keys by their tmux names, such as Down, Enter or C-c."""
        for key in keys:
            self.tmux("send-keys", key)
            time.sleep(pause)
        return self.screen()

    def submit(self, text):
        self.tmux("send-keys", "-l", text)
        self.wait(re.escape(text[:40]))
        time.sleep(0.5)  # Claude Code takes an Enter that follows text at once as part of a paste.
        return self.press("Enter")


@contextmanager
def open_terminal(argv, cwd, env, size=(120, 60)):
    """Start a program. When it ends, the screen stays and gains the line `[exit CODE]`."""
    words = ["env", "-i", "TERM=xterm-256color", *(f"{key}={value}" for key, value in env.items()), *argv]
    script = (
        f'trap : INT; cd {shlex.quote(str(cwd))} && {shlex.join(map(str, words))}; echo "[exit $?]"; read _'
    )
    with tempfile.TemporaryDirectory() as folder:  # A socket's path has to be short.
        terminal = Terminal(f"{folder}/tmux")
        terminal.tmux("new-session", "-d", "-x", size[0], "-y", size[1], script)
        try:
            yield terminal
        finally:
            terminal.tmux("kill-server")
