"""Installed hooks, started as Claude Code starts them."""

import json

from benchmarks.measure import Command


def hook(box, name, event, fields, **more):
    """The command for a template that is installed in the sandbox's project."""
    payload = {"session_id": "session", "cwd": str(box.cwd), "hook_event_name": event, **fields}
    env = {"CLAUDE_PROJECT_DIR": str(box.project)}
    return Command(name, box.hook_argv(name, event), json.dumps(payload), env, **more)
