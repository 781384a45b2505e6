"""A firing case, and playing it to hookctl and to the real Claude Code.

A case has `files`, `probes`, and optionally `setup` (shell), `cwd`, `trust`, `env`, `settings`, and
`args` for Claude Code. Each hook that runs `mark NAME` reports itself. A probe is one event for one
tool call, with the marks that `fired` and, before the call, whether the hooks `stopped` it.
"""

import json
import re
from pathlib import Path

from hookctl.claude.loader import load
from hookctl.claude.site import find_site
from hookctl.firing.engine import Conditions, fire
from hookctl.firing.payloads import sample_payload
from tests.support.oracle import call

RECORDED = Path(__file__).parents[1] / "claude/firing_cases.jsonl"
_USUAL_PROBE = {"event": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "echo hi"}}
_MARK = '#!/bin/sh\necho "$1" >> "$MARKS"\n'
_REFUSAL = re.compile(r"(?i)hook error|hook \S+ (asked|denied)|blocked by hook|^why-")
_TOOLS = ("Bash", "Read", "Write", "Edit", "NotebookEdit", "Monitor")


def recorded_cases():
    """What Claude Code did. In the file, `"> CMD"` is a command handler, and a probe omits what is usual."""
    cases = [json.loads(line) for line in RECORDED.read_text(encoding="utf-8").splitlines()]
    return [
        {**case, "files": _expanded(case["files"]), "probes": [_USUAL_PROBE | p for p in case["probes"]]}
        for case in cases
    ]


def recorded_results(case):
    return [{key: probe[key] for key in ("fired", "stopped") if key in probe} for probe in case["probes"]]


def lay_out(box, case):
    """Write a case into the sandbox, and return it with the sandbox's paths filled in."""
    case = json.loads(json.dumps(case).replace("{{ROOT}}", str(box.root)))
    box.write(case["files"])
    box.env |= case.get("env", {})
    if "setup" in case:
        box.sh(case["setup"])
    box.cwd = box.root / case.get("cwd", "project")
    box.cwd.mkdir(parents=True, exist_ok=True)
    if "trust" in case:
        trust(box, box.root / case["trust"])
    return case


def trust(box, folder=None):
    state = {"projects": {str(folder or box.project): {"hasTrustDialogAccepted": True}}}
    box.write({Path(box.env.get("CLAUDE_CONFIG_DIR", box.home)) / ".claude.json": state})


def play_to_hookctl(box, case):
    marks = box.root / "marks"
    box.write({"bin/mark": _MARK})
    setup = load(find_site(box.cwd, {**box.env, "MARKS": str(marks)}, case.get("settings")))
    results = []
    for probe in case["probes"]:
        marks.write_text("")
        given = {key: probe[key] for key in ("tool_name", "tool_input")}
        payload = sample_payload(probe["event"], setup.site, given)
        decision = fire(setup, payload, conditions=Conditions(headless=True)).decision
        results.append(_result(probe, marks.read_text().splitlines(), decision in ("deny", "ask")))
    return results


def play_to_claude(claude, case):
    """As `play_to_hookctl`, with None for an event that a refused or failed call never reaches."""
    calls, steps = [], []
    for probe in case["probes"]:
        step = call(probe["tool_name"], **probe["tool_input"])
        if probe["event"] == "PreToolUse" or calls[-1:] != [step]:
            calls.append(step)
        steps.append(f"main_{len(calls) - 1}")
    args = [*case.get("args", ()), *(["--settings", case["settings"]] if "settings" in case else [])]
    has_async = '"async' in json.dumps(case["files"]) + case.get("settings", "")
    # `claude -p` kills async hooks when it ends.
    session = claude.run(*calls, {"text": "done", "delay": 0.5 * has_async}, args=args, allow=_TOOLS)
    errors = {result.call: result.text for result in session.tool_results if result.is_error}
    results = []
    for probe, step in zip(case["probes"], steps, strict=True):
        fired = [
            firing.marker
            for firing in session.fired
            if firing.label.endswith(f"@{step}") and firing.payload["hook_event_name"] == probe["event"]
        ]
        stopped = bool(_REFUSAL.search(errors.get(step, "")))
        unreached = probe["event"] == "PostToolUse" and step in errors
        results.append(None if unreached else _result(probe, fired, stopped))
    return results


def differences(case, ours, theirs):
    """A line for each probe on which two lists of results disagree."""
    return [
        f"{probe['event']} {probe['tool_name']} {json.dumps(probe['tool_input'])}: "
        f"hookctl {one}, Claude Code {other}"
        for probe, one, other in zip(case["probes"], ours, theirs, strict=True)
        if other is not None and one != {**one, **other}
    ]


def _result(probe, fired, stopped):
    return {"fired": sorted(fired), **({"stopped": stopped} if probe["event"] == "PreToolUse" else {})}


def _expanded(value):
    if isinstance(value, dict):
        return {key: _expanded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_expanded(item) for item in value]
    is_handler = isinstance(value, str) and value.startswith("> ")
    return {"type": "command", "command": value[2:]} if is_handler else value
