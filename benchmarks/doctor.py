"""`hookctl doctor`, on setups whose hooks have scripts to read."""

from functools import partial

from benchmarks.measure import Comparison, SelfTimed, hookctl
from benchmarks.setups import HEAVY, ORDINARY, TEN_TIMES, lay_out
from tests.support.oracle import Claude
from tests.support.settings import hooks

SCRIPTS = {
    "sh": """#!/bin/bash
set -euo pipefail
refuse() { echo "Blocked: $1" >&2; exit 2; }
command=$(jq -r '.tool_input.command // empty')
case "$command" in
  *"terraform destroy"*) refuse "ask the platform team" ;;
  *"NAME"*) refuse "not here" ;;
esac
if echo "$command" | grep -qE 'git push .*--force'; then refuse "no forced pushes"; fi
""",
    "py": """#!/usr/bin/env python3
import json
import sys


def main():
    command = json.load(sys.stdin).get("tool_input", {}).get("command", "")
    for words in ("terraform destroy", "NAME"):
        if words in command:
            print(f"Blocked: {words}", file=sys.stderr)
            return 2
    return 0


sys.exit(main())
""",
}


def add_guards(box, count):
    """Guards in a plugin, each with a script of its own."""
    root, names = "home/.claude/skills/guards", [f"{n}.{'sh' if n % 2 else 'py'}" for n in range(count)]
    box.write({f"{root}/{name}": SCRIPTS[name[-2:]].replace("NAME", name) for name in names})
    declared = hooks("PreToolUse", *(f'"${{CLAUDE_PLUGIN_ROOT}}"/{name}' for name in names))
    box.write(
        {f"{root}/hooks/hooks.json": declared, f"{root}/.claude-plugin/plugin.json": {"name": "guards"}}
    )


def ordinary(arguments, box):
    lay_out(box, ORDINARY)
    add_guards(box, 4)
    box.ok("add", "rm-guard", "ruff-format")
    claude = Claude(box)
    peer = SelfTimed("claude doctor", lambda: claude.command("claude", "doctor").seconds)
    return Comparison(hookctl("doctor", *arguments.split(), codes=(0, 1)), peer, ratio=0.5, runs=41)


def heavy(arguments, size, box):
    lay_out(box, size)
    add_guards(box, size.hooks // 10)
    limits = {"milliseconds": 1000, "megabytes": 150} if size is HEAVY else {}
    return Comparison(hookctl("doctor", *arguments.split(), codes=(0, 1)), runs=5, **limits)


FORMS = ("", "--json", "--format sarif")
CASES = {
    **{f"doctor {form}".strip(): partial(ordinary, form) for form in FORMS},
    **{f"doctor {form}".strip() + ", heavy": partial(heavy, form, HEAVY) for form in FORMS[:2]},
    "doctor, 10 x heavy": partial(heavy, "", TEN_TIMES),
}
