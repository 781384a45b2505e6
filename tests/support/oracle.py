"""The real Claude Code, started in a sandbox against a scripted model.

Inside a run, a hook whose command is `mark NAME`, or whose URL is HOOK_URL + NAME, is reported in
`Session.fired` with its input. `?status=` and `?body=` choose an HTTP hook's answer.
"""

import json
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.support import isolation, scripted_model
from tests.support.scripted_model import blocks_of, text_of
from tests.support.terminal import open_terminal
from tests.support.tools import tool, unavailable

HOOK_URL = f"{scripted_model.URL}/hook/"
PROMPT = "[script:main]"
_KEY = "dummy-key-for-the-local-mock"
_MARK = '#!/bin/sh\ncat > "$ORACLE_LOG/fired/$(date +%s%N)-$$-$1"\n'


def call(name, **tool_input):
    """A step in which the model calls a tool."""
    return {"name": name, "input": json.loads(json.dumps(tool_input, default=str))}


class ToolResult(NamedTuple):
    call: str  # The script and the step, such as "main_0".
    is_error: bool
    text: str


class Firing(NamedTuple):
    marker: str
    payload: dict

    @property
    def label(self):
        """The marker, and on a tool event the step: "marker@main_0"."""
        _, scripted, step = self.payload.get("tool_use_id", "").partition("toolu_")
        return f"{self.marker}@{step}" if scripted else self.marker


class Session(NamedTuple):
    exit_code: int | None  # None while it is running.
    stdout: str
    stderr: str
    seconds: float  # Without the time taken to isolate it.
    fired: list[Firing]
    requests: list[dict]
    debug_log: str

    @property
    def tool_results(self):
        results = {}
        for block in (block for message in self._messages() for block in blocks_of(message)):
            if block["type"] == "tool_result":
                step = block["tool_use_id"].removeprefix("toolu_")
                results.setdefault(step, ToolResult(step, bool(block.get("is_error")), text_of(block)))
        return list(results.values())

    @property
    def heard(self):
        """Everything that the model was told, as one text."""
        texts = [text_of(message) for message in self._messages() if message["role"] != "assistant"]
        return "\n".join(dict.fromkeys([*texts, *(result.text for result in self.tool_results)]))

    def _messages(self):
        return [message for request in self.requests for message in request["messages"]]


class Claude:
    """Starts in `box.cwd` with `box.env`, and sees `box.managed` as the machine's managed settings."""

    def __init__(self, box):
        _require_namespaces()
        self.box = box
        self.program = tool("claude").resolve()
        self._work = None

    def run(self, *steps, prompt=PROMPT, args=(), allow=("Bash", "Read", "Write", "Edit"), scripts=None):
        """Run `claude -p` while the model takes `steps`. Subagents play other `scripts`, by name."""
        argv = ["claude", "-p", prompt, *args]
        argv += [] if "--permission-mode" in args else ["--permission-mode", "manual"]
        argv += ["--allowedTools", ",".join(allow)] if allow else []
        return self.command(*argv, scripts={"main": steps, **(scripts or {})}, debug=True)

    def command(self, *argv, scripts=None, debug=False):
        """Run any command, such as `claude doctor`, in the same isolation."""
        launcher = self._launcher(argv, scripts, debug)
        done = subprocess.run(
            launcher, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=180
        )
        return self.session()._replace(exit_code=done.returncode, stdout=done.stdout, stderr=done.stderr)

    def trust(self, folder=None):
        """Answer beforehand the questions of a first start, and the trust dialog for `folder`."""
        path = Path(self.box.env.get("CLAUDE_CONFIG_DIR", self.box.home)) / ".claude.json"
        state = json.loads(path.read_text()) if path.exists() else {}
        state |= {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": [_KEY[-20:]]}}
        project = state.setdefault("projects", {}).setdefault(str(folder or self.box.cwd), {})
        project["hasTrustDialogAccepted"] = True
        self.box.write({path: state})

    @contextmanager
    def terminal(self, *steps, args=(), size=(120, 60)):
        """Interactive Claude Code in a trusted folder, at its prompt. Submit PROMPT to play `steps`."""
        self.trust()
        launcher = self._launcher(["claude", *args], {"main": steps}, debug=True)
        with open_terminal(launcher, self.box.cwd, {}, size) as terminal:
            terminal.wait("❯")
            yield terminal

    def hooks_screen(self, *keys, args=()):
        """The `/hooks` screen, after pressing `keys` on it."""
        with self.terminal(args=args) as terminal:
            terminal.submit("/hooks")
            terminal.wait("(?i)esc to")
            return terminal.press(*keys)

    def session(self):
        """What the latest run has done so far."""
        fired = [
            Firing(path.name.split("-", 2)[2], json.loads(_read(path).strip() or "{}"))
            for path in sorted((self._work / "fired").iterdir())
        ]
        requests = [json.loads(_read(path)) for path in sorted((self._work / "requests").iterdir())]
        seconds = float(_read(self._work / "seconds") or 0)
        return Session(None, "", "", seconds, fired, requests, _read(self._work / "debug.log"))

    def _launcher(self, argv, scripts, debug):
        self._work = work = Path(tempfile.mkdtemp(prefix="claude-", dir=self.box.root))
        self.box.write({work / "bin/claude": {"$symlink": self.program}, work / "bin/mark": _MARK})
        scratch = str(self.box.root / "tmp")
        env = {
            "CLAUDE_CODE_TMPDIR": scratch,
            "XDG_RUNTIME_DIR": scratch,
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
            **self.box.env,
            "PATH": f"{work}/bin:{self.box.env['PATH']}",
            "ORACLE_LOG": str(work),
            "ANTHROPIC_API_KEY": _KEY,
            "ANTHROPIC_BASE_URL": scripted_model.URL,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        argv = [argv[0], "--debug-file", work / "debug.log", *argv[1:]] if debug else argv
        job = {"argv": argv, "cwd": self.box.cwd, "env": env, "managed": self.box.managed}
        return isolation.launcher(work, scripts=scripts or {}, **job)


def _read(path):
    return path.read_text(errors="replace") if path.exists() else ""


@cache
def _require_namespaces():
    probe = [tool("unshare"), *isolation.UNSHARE[1:], tool("ip"), "link", "set", "lo", "up"]
    done = subprocess.run(probe, capture_output=True, text=True)
    if done.returncode:
        unavailable(f"Claude Code is only run in Linux namespaces: {done.stderr.strip()}")
