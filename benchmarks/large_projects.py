"""The commands and hooks whose time could depend on the size of the setup or of the repository."""

import json
from functools import partial

from benchmarks.measure import Command, Comparison, hookctl
from benchmarks.setups import HEAVY, ORDINARY, TEN_TIMES, lay_out

SIZES = {"ordinary": ORDINARY, "heavy": HEAVY, "10 x heavy": TEN_TIMES}
COMMANDS = ["audit .", "audit . --json", "test PreToolUse --dry-run", "test PreToolUse --dry-run --json"]


def bash(command):
    return "PreToolUse", {"tool_name": "Bash", "tool_input": {"command": command}}


def write(event):
    return event, {
        "tool_name": "Write",
        "tool_input": {"file_path": "src/7/new_module.py", "content": "x = 1\n"},
    }


# A template, and an event that makes it look at the repository.
HOOKS = {
    "rm-guard": bash("rm -rf src"),
    "git-guard": bash("git reset --hard"),
    "protect-files": bash("grep -r token src/7"),
    "secret-scan": bash("git commit -am change"),
    "file-names": write("PreToolUse"),
    "test-related": write("PostToolUse"),
    "git-context": ("SessionStart", {"source": "startup"}),
    "change-summary": ("Stop", {}),
    "test-gate": ("Stop", {}),
}


def command(line, size, box):
    lay_out(box, size)
    return Comparison(hookctl(*line.split(), codes=(0, 1)), runs=5)


def hook(name, box):
    lay_out(box, HEAVY)
    box.install(name)
    box.commit()
    event, fields = HOOKS[name]
    box.write({"project/src/7/new_module.py": "x = 1\n"} if event == "PostToolUse" else {})
    payload = json.dumps({"session_id": "s", "cwd": str(box.project), "hook_event_name": event, **fields})
    ours = Command(name, box.hook_argv(name, event), payload, {"CLAUDE_PROJECT_DIR": str(box.project)})
    return Comparison(ours, Command("git status", ["git", "status", "--porcelain"]), runs=5)


CASES = {
    **{f"{line}, {name}": partial(command, line, size) for name, size in SIZES.items() for line in COMMANDS},
    **{f"{name}, 100,000 files": partial(hook, name) for name in HOOKS},
}
