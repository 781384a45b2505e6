"""doctor's report as text and JSON."""

from collections import Counter
from itertools import groupby

from hookctl.doctor.examine import Diagnosis
from hookctl.files.values import Json
from hookctl.findings import Finding
from hookctl.output.console import Console, counted

_MARKS = {"error": ("✗", "red"), "warning": ("!", "yellow"), "note": ("·", "dim")}
_MAX_OF_A_RULE = 5  # Mistakes, in a terminal.
_MAX_REPEATS = 4  # Listed under one mistake, in a terminal.


def show_report(out: Console, report: Diagnosis) -> None:
    mistakes = _mistakes(report.findings)
    for _, of_a_rule in groupby(mistakes, lambda findings: (findings[0].severity, findings[0].rule)):
        similar = list(of_a_rule)
        shown = similar[:_MAX_OF_A_RULE] if out.is_terminal else similar
        for first, *repeats in shown:
            _show_mistake(out, first, repeats)
        if hidden := len(similar) - len(shown):
            out.paragraph(f"… and {hidden:,} more of {similar[0][0].rule}. Add `| cat` to list all.", "dim")
            out.line()
    _show_summary(out, report, Counter(findings[0].severity for findings in mistakes))


def _mistakes(findings: list[Finding]) -> list[list[Finding]]:
    """Findings are one mistake if they have one remedy, and say the same but for their evidence."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        key = finding.rule, finding.severity, finding.remedy, "" if finding.evidence else finding.message
        groups.setdefault(key, []).append(finding)
    return list(groups.values())


def _show_mistake(out: Console, finding: Finding, repeats: list[Finding]) -> None:
    mark, colour = _MARKS[finding.severity]
    place, kind = out.place(finding.position), f"  {finding.severity}: {finding.rule}"
    if out.is_terminal and len(place) + len(kind) + 2 > out.width:
        out.line((f"{mark} ", colour), (place, "bold"))
        out.line((kind, colour))
    else:
        out.line((f"{mark} ", colour), (place, "bold"), (kind, colour))
    out.paragraph(out.shorten(finding.message), indent=2)
    if repeats:
        _show_repeats(out, finding, repeats)
    out.paragraph(out.shorten(finding.remedy), indent=2, label=("→ ", "cyan"))
    out.line()


def _show_repeats(out: Console, first: Finding, repeats: list[Finding]) -> None:
    if all(
        other.position.file == first.position.file and other.message == first.message for other in repeats
    ):
        lines = [str(other.position.line) for other in repeats]
        if out.is_terminal and len(lines) > 12:
            lines[10:] = [f"and {len(lines) - 10:,} more"]
        out.paragraph(f"Also on {'lines' if repeats[1:] else 'line'} {', '.join(lines)}.", "dim", indent=2)
        return
    shown = repeats
    if out.is_terminal and len(repeats) > _MAX_REPEATS + 1:
        shown = repeats[:_MAX_REPEATS]
    out.line((f"  The same in {counted(len(repeats), 'more place')}:", "dim"))
    for other in shown:
        text = f"    {out.place(other.position)}  {out.shorten(other.evidence)}".rstrip()
        out.raw((out.fit(text, out.width), "dim"))
    if hidden := len(repeats) - len(shown):
        out.line((f"    … and {hidden:,} more. Add `| cat` to list all.", "dim"))


def _show_summary(out: Console, report: Diagnosis, counts: Counter[str]) -> None:
    parts = ", ".join(counted(counts[severity], severity) for severity in _MARKS if counts[severity])
    if len(report.findings) > counts.total():
        parts += f", in {counted(len(report.findings), 'place')}"
    sentences = [f"{parts}."] if parts else []
    if report.silenced:
        sentences.append(f"{report.silenced:,} silenced.")
    if counts["error"] or counts["warning"]:
        out.paragraph(" ".join(sentences), "bold")
    else:
        hooks, files = len(report.setup.hooks), len(report.setup.layers)
        checked = f"No problems in {counted(hooks, 'hook')} and {counted(files, 'settings file')}."
        out.paragraph(" ".join([checked, *sentences]), label=("✓ ", "green"))
    if fixable := sum(finding.fix is not None for finding in report.findings):
        out.paragraph(f"`hookctl doctor --fix` can fix {fixable:,}.")


def report_json(report: Diagnosis, fixed: list[Finding] | None) -> Json:
    findings = {
        "findings": [finding_json(finding) for finding in report.findings],
        "silenced": report.silenced,
    }
    return findings if fixed is None else {**findings, "fixed": [finding_json(finding) for finding in fixed]}


def finding_json(finding: Finding) -> Json:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "file": str(finding.position.file),
        "line": finding.position.line,
        "message": finding.message,
        "remedy": finding.remedy,
        "fixable": finding.fix is not None,
    }
