"""An audit as JSON or SARIF."""

from collections.abc import Sequence

from hookctl.audit.registry import RULES
from hookctl.audit.visit import Audited
from hookctl.files.values import Json
from hookctl.findings import Finding
from hookctl.output.sarif import Level, Result, sarif_log, sarif_run

_LEVELS: dict[str, Level] = {"high": "error", "medium": "warning", "low": "note"}


def as_data(audits: Sequence[Audited], is_batch: bool, is_sarif: bool) -> Json:
    if is_sarif:
        return as_sarif(audits)
    if is_batch:
        return {"targets": [as_json(audited) for audited in audits]}
    return as_json(audits[0])


def as_json(audited: Audited) -> Json:
    if (report := audited.report) is None:
        return {
            "target": audited.target,
            "verdict": "error",
            "error": audited.error and audited.error.problem,
        }
    return {
        "target": audited.target,
        "commit": audited.commit,
        "verdict": report.verdict,
        "runs": [
            {**run._asdict(), "scripts": list(run.scripts), "changed": list(run.changed)}
            for run in report.runs
        ],
        "unread": [item._asdict() for item in report.unread],
        "findings": [_finding_json(finding) for finding in report.findings],
    }


def _finding_json(finding: Finding) -> Json:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "file": finding.position.file.as_posix(),
        "line": finding.position.line,
        "via": list(finding.via),
        "message": finding.message,
        "remedy": finding.remedy,
        "evidence": finding.evidence,
    }


def as_sarif(audits: Sequence[Audited]) -> Json:
    summaries = {rule.id: rule.summary for rule in RULES}
    runs = []
    for audited in audits:
        top, results = audited.subfolder, []
        for finding in audited.report.findings if audited.report else ():
            file, line, _ = finding.position
            text, via = f"{finding.message}. {finding.remedy}", [top / name for name in finding.via]
            results.append(Result(finding.rule, _LEVELS[finding.severity], top / file, line, text, via))
        category = "audit"
        if len(audits) > 1:
            category += f"/{audited.target}"
        run = sarif_run(category, results, summaries, security=True)
        runs.append(run | {"invocations": [{"executionSuccessful": audited.error is None}]})
    return sarif_log(runs)
