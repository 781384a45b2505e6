"""doctor's report as SARIF."""

from typing import cast

from hookctl.doctor.examine import Diagnosis
from hookctl.doctor.registry import RULES
from hookctl.files.values import Json
from hookctl.output.sarif import Level, Result, sarif_log, sarif_run


def report_sarif(report: Diagnosis) -> Json:
    root = report.setup.site.root
    results = []
    for finding in report.findings:
        text = f"{finding.message} {finding.remedy}".replace(f"{root}/", "")
        file, line, _ = finding.position
        results.append(Result(finding.rule, cast(Level, finding.severity), file, line, text))
    return sarif_log([sarif_run("doctor", results, {rule.id: rule.summary for rule in RULES}, root)])
