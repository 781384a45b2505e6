"""Draws the README's picture from real output in a scratch project: `python -m scripts.picture`."""

import io
import re
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

from tests.support.sandbox import HOOKCTL, Sandbox
from tests.support.settings import PROJECT, USER, command, hooks
from tests.support.terminal import open_terminal

PICTURE = Path(__file__).resolve().parents[1] / "docs/picture.svg"
LINES = ("hookctl list", "hookctl test PreToolUse --bash 'rm -r src'")
WIDTH = 88


def screen(box: Sandbox) -> str:
    box.write({USER: hooks("PreToolUse", command("log-git.sh"), matcher="Bash(*)"), PROJECT: {}})
    box.commit()
    box.write(
        {
            "project/src/cart.py": "",
            "home/.claude.json": {"projects": {str(box.project): {"hasTrustDialogAccepted": True}}},
        }
    )
    box.ok("add", "ruff-format", "rm-guard", "notify")
    box.ok("test", "PreToolUse", "--bash", "rm -r src")  # Compiles the guard.
    (box.bin / "hookctl").symlink_to(HOOKCTL)
    script = 'for line; do printf "\\033[1;32m$ \\033[0;1m%s\\033[0m\\n" "$line"; eval "$line"; echo; done'
    with open_terminal(["sh", "-c", script, "sh", *LINES], box.project, box.env, (WIDTH, 60)) as terminal:
        terminal.wait(r"\[exit")
        return str(terminal.tmux("capture-pane", "-p", "-e")).partition("[exit")[0].rstrip()


if __name__ == "__main__":
    console = Console(record=True, width=WIDTH, file=io.StringIO())
    with tempfile.TemporaryDirectory() as folder:
        console.print(Text.from_ansi(screen(Sandbox(Path(folder)))))
    svg = re.sub(r"\s*@font-face \{.*?\}", "", console.export_svg(title="hookctl"), flags=re.DOTALL)
    PICTURE.write_text(svg, encoding="utf-8")
