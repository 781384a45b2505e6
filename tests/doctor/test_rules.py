"""Every case against its rule. After a deliberate change, run with UPDATE_SNAPSHOTS=1 and read the diff."""

import json
import os
from pathlib import Path

import pytest

from hookctl.doctor.registry import RULES
from hookctl.findings import shortened
from tests.doctor.building import findings, hook, raised
from tests.doctor.mistakes import MISTAKES
from tests.doctor.pairs import PAIRS
from tests.doctor.scripts import SCRIPTS
from tests.doctor.working import WORKING
from tests.support.in_process import run_here
from tests.support.sandbox import Sandbox

HERE = Path(__file__).parent
RULE_IDS = [rule.id for rule in RULES]


def reported_cases():
    """The rule and files of mistakes that users have reported, and of their harmless look-alikes."""
    for line in (HERE / "lint.jsonl").read_text().splitlines():
        case = json.loads(line)
        scripts = [name for name, text in case["files"].items() if str(text).startswith("#!")]
        modes = [f"chmod -x '../{name}'" for name in scripts if name not in case.get("executable", ())]
        setup = {"sh": "; ".join(["git init -q", *modes]), "cwd": case.get("cwd", "project")}
        yield case["rule"], {**case["files"], **setup}


OTHER_CASES = [*SCRIPTS, *reported_cases(), *((rule, broken) for rule, broken, _ in PAIRS)]
QUIET_CASES = [
    *((rule, files) for rule, setups in WORKING.items() for files in setups),
    *((rule, corrected) for rule, _, corrected in PAIRS),
    *((None, files) for rule, files in OTHER_CASES if rule is None),
]


def test_every_rule_has_a_snapshot_and_a_quiet_case():
    assert sorted(path.stem for path in (HERE / "snapshots").iterdir()) == sorted(RULE_IDS)
    assert {rule for rule, _ in QUIET_CASES} == {*RULE_IDS, None}


@pytest.mark.parametrize("rule", RULE_IDS)
def test_mistakes_are_caught_on_the_right_line(tmp_path, rule):
    """A snapshot has doctor's whole output for the first case, then the rule's findings in each other."""
    cases = [*MISTAKES.get(rule, ()), *(files for name, files in OTHER_CASES if name == rule)]
    parts = []
    for number, files in enumerate(cases):
        box = Sandbox(tmp_path / str(number))
        found = [finding for finding in findings(box, files) if finding.rule == rule]
        assert found, f"case {number} is not caught: {files}"
        text = "".join(map(with_its_line, found))
        if number == 0:
            text = run_here(box, "doctor")[1]
        parts.append(f"--- {number}\n" + text.replace(str(box.root), ""))
    snapshot = HERE / "snapshots" / f"{rule}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text("".join(parts), encoding="utf-8")
    assert "".join(parts) == snapshot.read_text(encoding="utf-8")


def with_its_line(finding):
    file, line, _ = finding.position
    lines = file.read_text(errors="replace").split("\n") if file.is_file() else [""]
    source = shortened(lines[line - 1], 400)
    return f"{finding.severity} {file.name}:{line}  {source}\n  {finding.message} → {finding.remedy}\n"


@pytest.mark.parametrize(("rule", "files"), QUIET_CASES)
def test_a_working_setup_gets_no_warning(box, rule, files):
    assert [f for f in findings(box, files) if f.severity != "note" or f.rule == rule] == []


def test_a_hook_in_an_unread_file_is_looked_into_unless_it_is_a_plugin_s_or_a_copy(box):
    stray = "project/.claude/hooks.json"
    assert raised(box, hook("Stop", "exit 2", stray)) == {"unread-hooks", "silent-block", "stop-loop"}
    assert raised(box, hook("Stop", '"${CLAUDE_PLUGIN_ROOT}"/check.sh', stray)) == {"unread-hooks"}
    assert raised(box, {**hook("Stop", "true", stray), **hook("Stop", "true")}) == set()
