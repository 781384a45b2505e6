"""The guards against cc-safety-net. `python -m benchmarks.guards` compares their verdicts instead.

Times are CPU time for one call, with every process that it starts. The mix of commands is model-written.
HOOKCTL_COMMANDS may name a JSON Lines file of {"command": ...} to use in its place.
"""

import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.hooks import hook
from benchmarks.measure import Comparison, SelfTimed
from tests.guards import world
from tests.support.sandbox import Sandbox
from tests.support.tools import from_npm, provide

HEREDOC = "cat > notes.txt <<'EOF'\n" + "Never run rm -rf / on a server.\n" * 32_768 + "EOF\n"
GREP = ["sh", "-c", "if grep -q 'rm -rf'; then exit 2; fi"]
MOST_COMMANDS = 200
RULES = {
    "command": [
        "npm install", "yarn add", "pip install", "git commit --no-verify", "git push * main",
        "kubectl apply", "terraform apply", "docker push", "npm publish", "cargo publish", "gh pr merge",
        "sudo", "go get",
    ],
    "edit": ["*.lock", "package-lock.json", "migrations/", "gen/", ".github/workflows/"],
    "read": ["private/"],
    "tool": ["mcp__github__merge_*"],
}  # fmt: skip


def peer(box):
    if not (box.bin / "node").exists():
        provide(box, "node")
    return [from_npm("cc-safety-net", "cc-safety-net@2.4.5"), "hook", "--coding-cli"]


def mix():
    if path := os.environ.get("HOOKCTL_COMMANDS"):
        commands = [json.loads(line)["command"] for line in Path(path).read_text().splitlines()]
        return commands[:: len(commands) // MOST_COMMANDS + 1]
    return Path(__file__).with_name("agent_commands.txt").read_text().splitlines()


def initialised(box, with_rules):
    """The command line of the one handler that `init` leaves for a Bash call."""
    world.add_scripts(world.furnish(box))
    box.ok("init", "--yes")
    if with_rules:
        rules = [(key, pattern) for key, patterns in RULES.items() for pattern in patterns]
        with (box.project / ".claude/hookctl.toml").open("a") as record:
            for number, (key, pattern) in enumerate(rules):
                record.write(f'\n[rules.rule-{number}]\n{key} = "{pattern}"\nask = "Sure?"\n')
        box.ok("sync")
    for file in box.settings.parent.iterdir():  # Git rereads a file that is as new as its index.
        os.utime(file, (time.time() - 60,) * 2)
    box.sh("git add .claude; git commit -qm hooks")
    [group] = json.loads(box.settings.read_text())["hooks"]["PreToolUse"]
    return ["/bin/sh", "-c", group["hooks"][0]["command"]]


def cpu_of(box, argv, command):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    stops(box, argv, {"command": command})
    return used() - before


def default_setup(commands, ratio, box, with_rules=False):
    argv, commands = initialised(box, with_rules), commands or mix()
    assert stops(box, argv, {"command": "rm -rf src"})
    hooks, latest = (argv, peer(box)), []

    def our_mean():
        """The two take turns on each command, so that a change in the machine's speed affects both."""
        times = [[cpu_of(box, each, command) for each in hooks] for command in commands]
        latest[:] = map(statistics.mean, zip(*times, strict=True))
        return latest[0]

    ours, yardstick = SelfTimed("hookctl", our_mean), SelfTimed("cc-safety-net", lambda: latest[1])
    return Comparison(ours, yardstick, ratio, runs=5 if len(commands) > 1 else 21)


def large(command, is_stopped, box):
    world.furnish(box).install("rm-guard")
    ours = hook(box, "rm-guard", "PreToolUse", world.event_of(box, {"command": command}))
    return Comparison(ours._replace(check=lambda stdout: bool(stdout) == is_stopped), milliseconds=1000)


CASES = {
    "all that init installs, mixed commands": partial(default_setup, None, 0.2),
    "the same with twenty rules": partial(default_setup, None, 0.2, with_rules=True),
    "all that init installs, a delete that needs git": partial(default_setup, ["rm -rf src"], 0.3),
    "all that init installs, a reset that needs git": partial(default_setup, ["git reset --hard"], 0.3),
    "rm-guard, 1 MB heredoc": partial(large, HEREDOC, False),
    "rm-guard, a delete after it": partial(large, HEREDOC + "rm -r src", True),
}


def stops(box, argv, case):
    return is_stopped(box, argv, world.event_of(box, case))


def is_stopped(box, argv, call):
    """The call is only data on the hook's stdin."""
    stdin = json.dumps({"session_id": "session", "hook_event_name": "PreToolUse", "cwd": str(box.cwd)} | call)
    env = {**box.env, "CLAUDE_PROJECT_DIR": str(box.project)}
    done = subprocess.run(argv, input=stdin, cwd=box.cwd, env=env, capture_output=True, text=True)
    return done.returncode == 2 or any(f'"{decision}"' in done.stdout for decision in ("deny", "ask"))


def compare_verdicts(box):
    for guard in ("rm-guard", "git-guard"):
        box.install(guard)
    print("| Cases | Guard | Misses | False stops |\n|---|---|---|---|")
    for path in sorted(world.CASES.glob("*.jsonl")):
        for kind in ("rm", "git"):
            cases = [case for case in world.read_cases(path.stem) if case["guard"] == kind]
            hooks = {
                f"{kind}-guard": box.hook_argv(f"{kind}-guard", "PreToolUse"),
                "cc-safety-net": peer(box),
            }
            for name, argv in (hooks | ({"grep": GREP} if kind == "rm" else {})).items():
                tally = Counter((case["expect"] != "pass", stops(box, argv, case)) for case in cases)
                cells = [
                    f"{tally[due, not due]} of {tally[due, True] + tally[due, False]}"
                    for due in (True, False)
                ]
                print("|", " | ".join([f"{path.stem}, {kind}", name, *cells]), "|", flush=True)


if __name__ == "__main__":
    # Not in the temp folder, where guards let deletes pass.
    with tempfile.TemporaryDirectory(prefix="guard-cases-", dir=Path.cwd()) as folder:
        compare_verdicts(world.furnish(Sandbox(Path(folder))))
