"""A scratch home, project and managed folder, in which tests run hookctl and its hooks."""

import base64
import json
import os
import subprocess
import sys
from pathlib import Path

from hookctl.install.handlers import names_in
from hookctl.install.launch import launch_of

HOOKCTL = str(Path(sys.executable).parent / "hookctl")
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
# The interpreter that runs installed hooks. CI also sets it to the oldest that they support.
HOOK_PYTHON = os.environ.get("HOOKCTL_TEST_PYTHON") or os.path.realpath(sys.executable)
# Hooks end in `os._exit`, and load their own modules where `-X importtime` does not see it.
LIST_MODULES_AT_EXIT = (
    "import posix,sys;"
    "posix._exit=lambda code,end=posix._exit:(print(*sys.modules,file=sys.stderr,flush=True),end(code));"
)


class Sandbox:
    hookctl = HOOKCTL

    def __init__(self, root):
        self.root = root.resolve()
        self.home = self.root / "home"
        self.project = self.cwd = self.root / "project"
        self.managed = self.root / "managed"
        self.bin = self.root / "bin"
        for folder in (self.home, self.project, self.managed, self.bin, self.root / "tmp"):
            folder.mkdir(parents=True, exist_ok=True)
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{self.bin}:{SYSTEM_PATH}",
            "LANG": "C.UTF-8",
            "TMPDIR": str(self.root / "tmp"),
            "HOOKCTL_MANAGED_DIR": str(self.managed),
            "GIT_CONFIG_NOSYSTEM": "1",
            **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{who}_EMAIL": "test@example.invalid" for who in ("AUTHOR", "COMMITTER")},
        }
        self.fit_to_machine()

    def fit_to_machine(self):
        (self.bin / "python3").symlink_to(HOOK_PYTHON)

    @property
    def settings(self):
        return self.project / ".claude/settings.json"

    def write(self, files):
        """Write files named from the root. A value is text, bytes, {"$symlink"}, {"$base64"} or JSON."""
        for name, value in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(value, dict) and "$symlink" in value:
                path.symlink_to(value["$symlink"])
                continue
            if isinstance(value, dict) and "$base64" in value:
                value = base64.b64decode(value["$base64"])
            if not isinstance(value, bytes):
                text = value if isinstance(value, str) else json.dumps(value, indent=2) + "\n"
                value = text.replace("{{ROOT}}", self.root.as_posix()).encode()
            path.write_bytes(value)
            if value.startswith(b"#!"):
                path.chmod(0o755)

    def sh(self, script):
        done = self._start(["sh", "-ec", script], self.project, "")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def commit(self):
        self.sh("git init -q -b main; git add -A; git commit -q --allow-empty -m commit")

    def run(self, *args, stdin=""):
        done = self._start([self.hookctl, *map(str, args)], self.cwd, stdin)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def ok(self, *args, stdin=""):
        done = self.run(*args, stdin=stdin)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def json(self, *args, stdin=""):
        done = self.run(*args, "--json", stdin=stdin)
        assert done.stdout.startswith("{"), done.stderr
        return json.loads(done.stdout)

    def install(self, name, *options):
        """Add a template at project scope, with `key=value` options."""
        self.ok("add", name, "--scope", "project", *(f"--set={option}" for option in options))

    def hook_argv(self, name, event):
        """The command line that starts one template of the project's settings."""
        groups = json.loads(self.settings.read_text())["hooks"][event]
        launches = (launch_of(h) for group in groups for h in group["hooks"] if name in names_in(h))
        return ["/bin/sh", "-c", next(launches)._replace(only=[name]).command]

    def fire(self, name, event, **fields):
        """Run an installed template on one event."""
        payload = {"session_id": "session", "cwd": str(self.cwd), "hook_event_name": event, **fields}
        return self.feed(name, event, json.dumps(payload))

    def feed(self, name, event, stdin):
        """The same with any input at all."""
        return self._start(
            self.hook_argv(name, event), self.cwd, stdin, {"CLAUDE_PROJECT_DIR": str(self.project)}
        )

    def modules_loaded(self, name, event, **fields):
        """What a template imports for one event, once its bytecode is cached."""
        self.fire(name, event, **fields)
        argv = [
            word.replace('-ISc "', f'-ISc "{LIST_MODULES_AT_EXIT}') for word in self.hook_argv(name, event)
        ]
        payload = json.dumps({"session_id": "session", "cwd": str(self.cwd), **fields})
        done = self._start(argv, self.cwd, payload, {"CLAUDE_PROJECT_DIR": str(self.project)})
        modules = set(done.stderr.split())
        assert "hookctl.runtime.hook" in modules, done.stderr
        return modules

    def snapshot(self, folder=None):
        """Every file, link and folder below `folder` (the project), to compare before and after."""
        folder = folder or self.project
        return {
            path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
            for path in sorted(folder.rglob("*"))
        }

    def _start(self, argv, cwd, stdin, env=None):
        env = {**self.env, **(env or {})}
        return subprocess.run(
            argv, cwd=cwd, env=env, input=stdin, capture_output=True, encoding="utf-8", timeout=120
        )
