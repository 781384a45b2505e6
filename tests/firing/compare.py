"""Shows where a version of Claude Code differs from hookctl's model of it. Exits 1 if it does."""

import argparse
import os
import re
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from hookctl.claude.events import EVENTS, OBSERVED_VERSION
from hookctl.firing.payloads import input_fields
from tests.firing.settings import USER, command
from tests.support.sandbox import Sandbox


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.firing.compare", description=__doc__)
    parser.add_argument("version", nargs="?", default=OBSERVED_VERSION, help="installed from npm")
    parser.add_argument("--seeds", type=int, default=50, help="how many cases to generate (default: 50)")
    parser.add_argument("-k", metavar="PATTERN", default="", help="only checks whose name matches")
    options = parser.parse_args()
    os.environ["HOOKCTL_TEST_CLAUDE_VERSION"] = options.version  # Read when the oracle is imported.
    checks = {name: check for name, check in all_checks(options.seeds) if re.search(options.k, name)}
    changed = 0
    for name, check in checks.items():
        with _scratch() as (box, claude):
            if lines := check(box, claude):
                changed += 1
                print(name, *lines, sep="\n  ", flush=True)
    print(f"Claude Code {options.version} differs from hookctl in {changed} of {len(checks)} checks.")
    return int(changed > 0)


def all_checks(seeds):
    """Each check takes a sandbox and the oracle, and returns a line for each difference."""
    from tests.firing.cases import recorded_cases
    from tests.firing.generator import generate
    from tests.firing.outcomes import outcome_case

    yield "events", event_differences
    yield "input", input_differences
    for case in [outcome_case(False), outcome_case(True), *recorded_cases(), *map(generate, range(seeds))]:
        yield case["name"], lambda box, claude, case=case: case_differences(box, claude, case)


def case_differences(box, claude, case):
    from tests.firing.cases import differences, lay_out, play_to_claude, play_to_hookctl

    case = lay_out(box, case)
    return differences(case, play_to_hookctl(box, case), play_to_claude(claude, case))


def event_differences(box, claude):
    """`claude doctor` lists the events when a file names an unknown one."""
    box.write({USER: {"hooks": {"NoSuchEvent": []}}})
    report = claude.command("claude", "doctor").stdout
    listed = re.search(r"PreToolUse(?:,\s+\w+)+", report)
    return _compared("event", EVENTS, re.findall(r"\w+", listed[0])) if listed else ["doctor lists no events"]


def input_differences(box, claude):
    """The input fields of the events that a short session fires."""
    from tests.support.oracle import call

    events = [event for event in EVENTS if event != "WorktreeCreate"]
    box.write({USER: {"hooks": {event: [{"hooks": [command("mark input")]}] for event in events}}})
    box.write({"project/CLAUDE.md": "Hello.\n"})
    agent = call(
        "Agent", description="d", prompt="p", subagent_type="general-purpose", run_in_background=False
    )
    steps = (
        call("Bash", command="true"),
        call("Bash", command="ls none"),
        call("Bash", command="touch x"),
        agent,
    )
    first = {}
    for firing in claude.run(*steps, args=["--init"], allow=()).fired:
        first.setdefault(firing.payload["hook_event_name"], firing.payload)
    if not first:
        return ["no hook fired"]
    return [
        line for event in first for line in _compared(f"{event} field", input_fields(event), first[event])
    ]


def _compared(what, ours, theirs):
    new = [f"new {what}: {name}" for name in theirs if name not in ours]
    return new + [f"missing {what}: {name}" for name in ours if name not in theirs]


@contextmanager
def _scratch():
    from tests.support.oracle import Claude

    with tempfile.TemporaryDirectory(prefix="compare-") as folder:
        box = Sandbox(Path(folder))
        yield box, Claude(box)


if __name__ == "__main__":
    sys.exit(main())
