"""What an audit finds, as data."""

from collections import Counter
from typing import Literal, NamedTuple

from hookctl.audit.rules import SEVERITIES, Severity, at_least

# always: also under `claude -p`, which shows no dialog. trusted: only once the folder is trusted.
# installed: only once its plugin is. other: another program decides. never: not in the observed version.
Gate = Literal["always", "trusted", "installed", "other", "never"]

OPENING = "on opening"
PROMPT = "on each prompt"
TOOL_USE = "on tool use"
ENDING = "when a turn or session ends"
EVENT = "on other events"
DEMAND = "when invoked"
NEIGHBOUR = "outside Claude Code"
MOMENTS = (OPENING, PROMPT, TOOL_USE, ENDING, EVENT, DEMAND, NEIGHBOUR)


class Spot(NamedTuple):
    """A place in the repository, and how it was reached."""

    file: str
    line: int = 1
    evidence: str = ""
    via: tuple[str, ...] = ()
    ceiling: Severity = "high"  # No finding here, or reached from here, is rated above this.
    caveat: str = ""  # Why it may not run.
    ordinary: tuple[str, ...] = ()  # Rules that are low here, as writing ~/.bashrc is in a container.


class Trigger(NamedTuple):
    when: str  # One of MOMENTS.
    name: str  # The event, setting, server or skill.
    gate: Gate


class Run(NamedTuple):
    when: str
    trigger: str
    gate: Gate
    command: str
    file: str
    line: int
    scripts: tuple[str, ...] = ()  # The repository's files that it reaches.
    template: str | None = None  # Set for an unmodified hookctl template.
    changed: tuple[str, ...] = ()  # With --since, the scripts that differ, if the entry itself is not new.


class Finding(NamedTuple):
    rule: str
    severity: Severity
    file: str
    line: int
    via: tuple[str, ...]
    message: str
    evidence: str


class Unread(NamedTuple):
    file: str
    reason: str


class Report(NamedTuple):
    runs: list[Run]
    findings: list[Finding]
    unread: list[Unread]
    digests: dict[str, int]  # Of each file that was read, to tell what a later revision changed.

    @property
    def verdict(self) -> str:
        """high, incomplete, medium, low or clean."""
        worst = self.findings[0].severity if self.findings else "clean"
        return "incomplete" if self.unread and worst != "high" else worst

    @property
    def counts(self) -> dict[Severity, int]:
        """Of the risks that were found. What was not read is counted apart."""
        counted = Counter(finding.severity for finding in self.findings if finding.rule != "unread")
        return {severity: counted[severity] for severity in SEVERITIES}

    def fails(self, threshold: Severity) -> bool:
        """What was not read could be anything, so it fails at every threshold."""
        return bool(self.unread) or any(at_least(finding.severity, threshold) for finding in self.findings)


def added_since(before: Report, after: Report) -> Report:
    """The part of `after` that is new. Moving to another line does not count."""
    changed = {name for name, digest in after.digests.items() if before.digests.get(name) != digest}
    old_runs = {run._replace(line=0, scripts=()) for run in before.runs}
    runs = []
    for run in (run for run in after.runs if not run.file.startswith(".git/")):  # No revision holds those.
        if run._replace(line=0, scripts=()) not in old_runs:
            runs.append(run)
        elif scripts := tuple(name for name in run.scripts if name in changed):
            runs.append(run._replace(changed=scripts))
    old_findings = Counter(finding._replace(line=0, via=()) for finding in before.findings)
    findings = []
    for finding in after.findings:
        old_findings[key := finding._replace(line=0, via=())] -= 1
        # A binary or an unread file has no evidence that would show a change.
        is_opaque = finding.rule in ("committed-binary", "unread")
        if old_findings[key] < 0 or (is_opaque and finding.file in changed):
            findings.append(finding)
    unread = [item for item in after.unread if item not in before.unread or item.file in changed]
    return Report(runs, findings, unread, after.digests)
