"""The guards against cc-safety-net. `python -m benchmarks.guards` compares their verdicts instead."""

import json
import subprocess
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.hooks import hook
from benchmarks.measure import Command, Comparison
from tests.guards import world
from tests.support.sandbox import Sandbox
from tests.support.tools import from_npm, provide

HARMLESS = "git status --short && npm test 2>&1 | tail -20"
HEREDOC = "cat > notes.txt <<'EOF'\n" + "Never run rm -rf / on a server.\n" * 32_768 + "EOF\n"
GREP = ["sh", "-c", "if grep -q 'rm -rf'; then exit 2; fi"]


def peer(box):
    if not (box.bin / "node").exists():
        provide(box, "node")
    return [from_npm("cc-safety-net", "cc-safety-net@2.4.5"), "hook", "--coding-cli"]


def timed(guard, command, stops, box, **target):
    world.furnish(box).install(guard)
    ours = hook(box, guard, "PreToolUse", world.event_of(box, {"command": command}))
    ours = ours._replace(check=lambda stdout: bool(stdout) == stops)
    yardstick = Command("cc-safety-net", peer(box), ours.stdin, ours.env) if "ratio" in target else None
    return Comparison(ours, yardstick, **target)


CASES = {
    **{
        f"{guard}, harmless command": partial(timed, guard, HARMLESS, False, ratio=0.17)
        for guard in ("rm-guard", "git-guard", "protect-files", "secret-scan")
    },
    "rm-guard, a delete that needs git": partial(timed, "rm-guard", "rm -rf src", True, ratio=0.5),
    "git-guard, a reset that needs git": partial(timed, "git-guard", "git reset --hard", True, ratio=0.5),
    "rm-guard, 1 MB heredoc": partial(timed, "rm-guard", HEREDOC, False, milliseconds=1000),
    "rm-guard, a delete after it": partial(timed, "rm-guard", HEREDOC + "rm -r src", True, milliseconds=1000),
}


def stops(box, argv, case):
    """The command is only data on the hook's stdin."""
    event = {"session_id": "session", "hook_event_name": "PreToolUse", "cwd": str(box.cwd)}
    stdin = json.dumps(event | world.event_of(box, case))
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
