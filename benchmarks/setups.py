"""Generated Claude Code setups of several sizes."""

import shlex
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.support.sandbox import Sandbox
from tests.support.settings import LOCAL, PROJECT, USER, command, hooks

EVENTS = ("PreToolUse", "PostToolUse", "Stop", "SessionStart", "UserPromptSubmit")
MATCHERS = ("Bash", "Edit|Write", "mcp__.*", "Read")
SKILL = (
    "---\nname: {name}\ndescription: Use when the task is about {name}\n{hooks}---\n" + "Some advice.\n" * 80
)
SKILL_HOOKS = "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: echo done\n"


class Size(NamedTuple):
    plugins: int
    skills: int  # One in ten has a hook.
    hooks: int  # In the three settings files together.
    files: int  # Others, in the repository.


ORDINARY = Size(2, 8, 12, 200)
HEAVY = Size(50, 500, 1000, 100_000)
TEN_TIMES = Size(500, 5000, 10_000, 100_000)


def lay_out(box, size):
    for scope, name in (("user", USER), ("project", PROJECT), ("local", LOCAL)):
        box.write({name: settings(scope, size.hooks // 3)})
    for number in range(size.plugins):
        root = f"home/.claude/skills/plugin-{number}"
        box.write({f"{root}/.claude-plugin/plugin.json": {"name": f"plugin-{number}"}})
        box.write({f"{root}/hooks/hooks.json": hooks("Stop", '"${CLAUDE_PLUGIN_ROOT}"/stop.sh')})
        box.write({f"{root}/stop.sh": "#!/bin/sh\ndate >> ~/stops.log\n"})
    for number in range(size.skills):
        text = SKILL.format(name=f"skill-{number}", hooks=SKILL_HOOKS * (number % 10 == 0))
        box.write({f"project/.claude/skills/skill-{number}/SKILL.md": text})
    box.sh(f"cp -al {shlex.quote(_repository(size.files).name)}/project/. .; git status --short > /dev/null")


@cache
def _repository(files):
    """Made once, and linked into each sandbox."""
    folder = tempfile.TemporaryDirectory(prefix="benchmark-")
    box = Sandbox(Path(folder.name))
    box.write({f"project/src/{number // 100}/module_{number}.py": "" for number in range(files)})
    box.commit()
    return folder


def settings(scope, hook_count, rule_count=20):
    events = {}
    for number in range(hook_count):
        event = EVENTS[number % len(EVENTS)]
        group = {"matcher": MATCHERS[number % len(MATCHERS)]} if "Tool" in event else {}
        events.setdefault(event, []).append({**group, "hooks": [command(f"echo {scope} check {number}")]})
    rules = [f"Bash({scope}-tool-{number} run *)" for number in range(rule_count)]
    return {"model": "opus", "env": {scope.upper(): "1"}, "permissions": {"allow": rules}, "hooks": events}


def at_the_limit(share):
    """Settings that fill this share of 2 MiB, half with hooks and half with permission rules."""
    return settings("project", int(6300 * share), int(25_500 * share))
