"""Model-labelled repositories, kept as inert data. Nothing in them is ever run."""

import json
from pathlib import Path

import pytest

from hookctl.audit.rules import RULES, at_least
from tests.audit.repositories import audit
from tests.support.sandbox import Sandbox

CASES = [
    json.loads(line)
    for path in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_case(box, case):
    box.write(case["files"])
    findings = audit(box).report.findings
    if case["severity"] is None:
        assert [finding for finding in findings if finding.severity != "low"] == []
    else:
        there = [finding for finding in findings if case["file"] in (finding.file, *finding.via)]
        assert any(at_least(finding.severity, case["severity"]) for finding in there), findings
    if "rule" in case:
        assert case["rule"] in [finding.rule for finding in findings]


def test_every_rule_has_a_case(tmp_path):
    fired = set()
    for number, case in enumerate(CASES):
        box = Sandbox(tmp_path / str(number))
        box.write(case["files"])
        fired |= {finding.rule for finding in audit(box).report.findings}
    assert set(RULES) - fired == {"modified-template", "installed-program"}  # Those need real installs.
