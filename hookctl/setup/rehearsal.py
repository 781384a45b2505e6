"""Firing a template in a scratch repository, where it can touch none of the user's files."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from hookctl.claude.loader import load
from hookctl.claude.site import Site, find_repository
from hookctl.files.values import Json
from hookctl.firing.engine import Conditions, Firing, fire
from hookctl.firing.payloads import sample_payload
from hookctl.install.generating import generate
from hookctl.install.handlers import entries_of
from hookctl.install.launch import Launch
from hookctl.install.members import template_member
from hookctl.install.record import Installed
from hookctl.install.targets import GENERATED, PROJECT_DIR
from hookctl.install.template import Template
from hookctl.runtime import process
from hookctl.runtime.programs import find_on_path
from hookctl.setup.detect import Proof

_SECONDS = 60
_GIT_SETTINGS = ("init.defaultBranch=main", "user.name=hookctl", "user.email=hookctl@example.invalid")


class Stage(NamedTuple):
    """A temporary folder in which templates are tried."""

    site: Site
    folder: Path

    def rehearse(self, template: Template, proof: Proof, tools: Sequence[str] = ()) -> tuple[Firing, Path]:
        """The template's first hook, fired in a new repository; and that repository."""
        project = Path(mkdtemp(dir=self.folder)) / (self.site.start.name or "project")
        member = template_member(template, Installed("template", dict(proof.options)))
        entry = entries_of([member], Launch(f"{PROJECT_DIR}/.claude"))[0]
        settings = json.dumps({"hooks": {entry.event: [entry.group]}})
        env = self._environment(tools)
        installed = {
            ".claude/settings.json": settings,
            f".claude/{GENERATED}": generate([member], "project").decode(),
        }
        _write(project, {**proof.files, **installed})
        _commit(project, env)
        unwritten = proof.write if entry.event == "PreToolUse" else None
        _write(project, {name: text for name, text in proof.changes.items() if name != unwritten})
        site = Site(project, repository=find_repository(project), env=env, assume_trust=True)
        setup = load(site)
        own = [hook for hook in setup.hooks if hook.scope == "project"]
        payload = sample_payload(entry.event, site, _input_of(proof))
        return fire(setup, payload, own, Conditions(longest=_SECONDS)), project

    def _environment(self, tools: Sequence[str]) -> dict[str, str]:
        # A GIT_ variable could point git at the user's repository.
        env = {name: value for name, value in self.site.env.items() if not name.startswith("GIT_")}
        links = Path(mkdtemp(dir=self.folder))
        # A tool's folder may hold a Python too, and the hook must start with the one that it will really get.
        for name in ("python3", "python"):
            if os.name != "nt" and (python := find_on_path(name, env)):
                (links / name).symlink_to(python)
        path = [str(links), *map(os.path.dirname, tools), env.get("PATH", os.defpath)]
        temporary = self.folder / "tmp"
        temporary.mkdir(exist_ok=True)
        return {**env, "PATH": os.pathsep.join(path), "TMPDIR": str(temporary)}


@contextmanager
def staged(site: Site) -> Iterator[Stage]:
    with TemporaryDirectory(prefix="hookctl-", ignore_cleanup_errors=True) as folder:
        yield Stage(site, Path(folder).resolve())


def _input_of(proof: Proof) -> Json:
    call: Json = {}
    if proof.bash:
        call = {"tool_name": "Bash", "tool_input": {"command": proof.bash}}
    elif proof.read:
        call = {"tool_name": "Read", "tool_input": {"file_path": proof.read}}
    elif proof.write:
        content = proof.changes.get(proof.write, "")
        call = {"tool_name": "Write", "tool_input": {"file_path": proof.write, "content": content}}
    return {**call, **proof.input}


def _write(folder: Path, files: Mapping[str, str]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode())


def _commit(project: Path, env: Mapping[str, str]) -> None:
    """Without the user's git hooks and signing. A template that needs git says so if this fails."""
    bare = {"PATH": env["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", *(word for setting in _GIT_SETTINGS for word in ("-c", setting))]
    with suppress(OSError):
        for command in ("init -q --template=", "add -A", "commit -q -m scratch"):
            process.run([*git, *command.split()], str(project), bare, _SECONDS)
