import json
from pathlib import Path

import pytest

from hookctl.doctor.registry import RULES
from tests.doctor.building import findings, raised
from tests.doctor.mistakes import MISTAKES
from tests.doctor.scripts import SCRIPTS
from tests.doctor.working import WORKING

LINT = [json.loads(line) for line in (Path(__file__).parent / "lint.jsonl").read_text().splitlines()]


def cases(table):
    return [
        pytest.param(rule, files, id=f"{rule}-{number}")
        for rule, setups in table.items()
        for number, files in enumerate(setups)
    ]


def test_every_rule_has_a_firing_and_a_quiet_case():
    assert list(MISTAKES) == list(WORKING) == [rule.id for rule in RULES]


@pytest.mark.parametrize(("rule", "files"), cases(MISTAKES))
def test_a_mistake_is_caught(box, rule, files):
    assert rule in {finding.rule for finding in findings(box, files)}


@pytest.mark.parametrize(("rule", "files"), cases(WORKING))
def test_a_working_setup_gets_no_warning(box, rule, files):
    assert [f for f in findings(box, files) if f.severity != "note" or f.rule == rule] == []


@pytest.mark.parametrize("case", LINT, ids=lambda case: case["name"])
def test_common_mistakes_and_their_controls(box, case):
    modes = [f"chmod {'+' if name in case['executable'] else '-'}x '../{name}'" for name in case["files"]]
    files = {**case["files"], "sh": "; ".join(["git init -q", *modes]), "cwd": case.get("cwd", "project")}
    rules = raised(box, files)
    assert case["rule"] in rules if case["rule"] else not rules


@pytest.mark.parametrize(("rule", "files"), SCRIPTS)
def test_scripts_as_people_write_them(box, rule, files):
    rules = raised(box, files)
    assert rule in rules if rule else not rules
