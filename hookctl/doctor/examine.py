"""Runs every rule over a setup."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hookctl.catalog.inventory import inventory
from hookctl.catalog.record import Record, read_record
from hookctl.catalog.targets import Target, targets_read
from hookctl.claude.loader import Setup
from hookctl.claude.site import Site
from hookctl.doctor.checkup import Checkup
from hookctl.doctor.finding import Finding, Flaw, MendScript, Restore
from hookctl.doctor.machine import Machine
from hookctl.doctor.registry import RULES, Rule
from hookctl.errors import HookctlError, suggest

_ORDER = ("error", "warning", "note")


class Report(NamedTuple):
    setup: Setup
    findings: list[Finding]  # Errors first, then by place.
    silenced: int


def examine(site: Site, machine: Machine | None = None) -> Report:
    setup = inventory(site)
    checkup = Checkup(setup, machine or Machine(site))
    silences, unknown = _silences(site)
    found: dict[object, Finding] = {}
    for finding in (
        *unknown,
        *(_finding(checkup, rule, flaw) for rule in RULES for flaw in rule.check(checkup)),
    ):
        found.setdefault(finding[:4], finding)  # Hooks may share a group or a script.
    kept = [finding for finding in found.values() if not _is_silenced(finding, silences)]
    kept.sort(
        key=lambda finding: (_ORDER.index(finding.severity), str(finding.position.file), finding.position[1:])
    )
    return Report(setup, kept, len(found) - len(kept))


def _finding(checkup: Checkup, rule: Rule, flaw: Flaw) -> Finding:
    site, file = checkup.site, flaw.position.file
    # Only its author can improve an installed plugin, so advice about one must not fail the check.
    foreign = site.config is not None and file.is_relative_to(site.config / "plugins")
    severity = "note" if foreign and rule.severity == "warning" else rule.severity
    return Finding(
        rule.id,
        severity,
        flaw.position,
        flaw.message,
        flaw.remedy,
        flaw.fix if flaw.fix and not foreign and _may_change(checkup, flaw) else None,
    )


def _may_change(checkup: Checkup, flaw: Flaw) -> bool:
    """Only the user's and the project's own files, wherever a repository's paths and links lead."""
    site, fix = checkup.site, flaw.fix
    targets = checkup.targets
    if isinstance(fix, Restore):
        return any(target.scripts == fix.folder for target in targets)
    if not isinstance(fix, MendScript):
        return any(target.settings == flaw.position.file for target in targets)
    path = site.tree.resolve(fix.path)
    folders = (
        site.tree.resolve(folder) for folder in (site.root, site.config) if folder and folder != site.home
    )
    return any(map(path.is_relative_to, folders)) and ".git" not in path.parts


def _silences(site: Site) -> tuple[list[tuple[str, Path | None]], list[Finding]]:
    """Each silenced rule with the folder that it applies to, and the names that are no rule."""
    silences: list[tuple[str, Path | None]] = []
    unknown, ids = [], [rule.id for rule in RULES]
    for target, record in _records(site):
        # A repository may not hide what is wrong with the user's own hooks.
        silences += [(name, site.root if target.scope == "project" else None) for name in record.silence]
        for name in (name for name in record.silence[:100] if name not in ids):
            remedy = f"{suggest(name, ids)}docs/doctor.md lists the rules."
            position = record.document.position(("silence",))
            unknown.append(
                Finding(
                    "invalid-record",
                    "warning",
                    position,
                    f"silence names {name}, which is not a rule.",
                    remedy,
                )
            )
    return silences, unknown


def _records(site: Site) -> Iterator[tuple[Target, Record]]:
    for target in targets_read(site):
        try:
            yield target, read_record(site.tree, target.record)
        except HookctlError:
            continue  # The invalid-record rule reports it.


def _is_silenced(finding: Finding, silences: list[tuple[str, Path | None]]) -> bool:
    return any(
        name == finding.rule and (not folder or finding.position.file.is_relative_to(folder))
        for name, folder in silences
    )
