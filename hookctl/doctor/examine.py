"""Runs the rules over a setup."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from hookctl.claude.loader import Setup, load
from hookctl.claude.site import Site
from hookctl.doctor.checkup import Checkup
from hookctl.doctor.computer import Computer
from hookctl.doctor.registry import RULES
from hookctl.errors import suggest
from hookctl.files.tree import Remembering
from hookctl.findings import RANK, Finding, FixScript, Restore, Rewrite, shortened
from hookctl.install.health import records_of
from hookctl.install.inventory import inventory
from hookctl.install.record import Record

_RULE_IDS = [rule.id for rule in RULES]
_CANNOT_START = ("quoted-variable", "missing-script", "missing-program", "not-executable", "syntax-error")
_ABOUT_HOOKS = (*_CANNOT_START, "dead-matcher", "dead-if", "relative-path", "bashism", "unknown-variable")
_ABOUT_SETTINGS = (*_CANNOT_START, "crlf-script", "unread-settings", "unexpanded-variable", "dead-permission")


class Diagnosis(NamedTuple):
    setup: Setup
    findings: list[Finding]  # By severity, then rule, then position.
    silenced: int


def examine(site: Site, computer: Computer | None = None, scope: str | None = None) -> Diagnosis:
    """With a `scope`, all is examined but only the findings in that scope's files are kept."""
    site = site._replace(tree=Remembering(site.tree))
    checkup = Checkup(inventory(site), computer or Computer(site))
    records = [(target.scope, record) for target, record in records_of(site)]
    found = [_within_reach(checkup, finding) for finding in _run(checkup, _RULE_IDS)]
    wanted = [each for each in found if not scope or _scope_of(each.position.file, checkup) == scope]
    kept = [finding for finding in wanted if not _is_silenced(finding, records, site)]
    findings = sorted([*kept, *_unknown_silences(records)], key=_order)
    return Diagnosis(checkup.setup, findings, len(wanted) - len(kept))


def problems_of(setup: Setup) -> list[Finding]:
    """What keeps the setup's hooks from starting."""
    checkup = Checkup(setup, Computer(setup.site))
    checkup.helpers, checkup.strays = [], []
    return _run(checkup, _ABOUT_HOOKS)


def ineffective_settings(site: Site) -> list[Finding]:
    """What is set, other than hooks, and does not work."""
    checkup = Checkup(load(site, settings_only=True)._replace(hooks=[]), Computer(site))
    checkup.hooks = []
    return _run(checkup, _ABOUT_SETTINGS)


def _run(checkup: Checkup, rule_ids: Collection[str]) -> list[Finding]:
    """Hooks may share a group or a script, and so a finding: it is kept once, at its gravest."""
    found: dict[object, Finding] = {}
    for rule in (rule for rule in RULES if rule.id in rule_ids):
        for finding in rule.run(checkup):
            key = rule.id, finding.position, finding.message
            if key not in found or RANK[finding.severity] > RANK[found[key].severity]:
                found[key] = finding
    return list(found.values())


def _scope_of(file: Path, checkup: Checkup) -> str:
    for target in checkup.targets:
        own = (target.settings, target.record, target.hooks) if target.scope == "local" else (target.folder,)
        if target.scope != "project" and any(map(file.is_relative_to, own)):
            return target.scope
    return "project" if file.is_relative_to(checkup.site.root) else ""


def _order(finding: Finding) -> tuple[int, int, str, int, int]:
    file, line, column = finding.position
    return -RANK[finding.severity], _RULE_IDS.index(finding.rule), str(file), line, column


def _within_reach(checkup: Checkup, finding: Finding) -> Finding:
    """Only its author can improve an installed plugin, so advice about one must not fail the check."""
    config = checkup.site.config
    if config and finding.position.file.is_relative_to(config / "plugins"):
        return finding._replace(severity="error" if finding.severity == "error" else "note", fix=None)
    if finding.fix and not _may_change(checkup, finding):
        return finding._replace(fix=None)
    return finding


def _may_change(checkup: Checkup, finding: Finding) -> bool:
    """Only the user's and the project's own files, wherever a repository's paths and links lead."""
    site, fix = checkup.site, finding.fix
    targets = checkup.targets
    if isinstance(fix, Restore):
        return any(target.generated == fix.path for target in targets)
    if not isinstance(fix, FixScript):
        unparsed = [layer.document.path for layer in checkup.setup.layers if layer.document.error]
        if finding.position.file in unparsed and not isinstance(fix, Rewrite):  # It takes no patch.
            return False
        return any(target.settings == finding.position.file for target in targets)
    path = site.tree.resolve(fix.path)
    folders = (
        site.tree.resolve(folder) for folder in (site.root, site.config) if folder and folder != site.home
    )
    return any(map(path.is_relative_to, folders)) and ".git" not in path.parts


def _is_silenced(finding: Finding, records: list[tuple[str, Record]], site: Site) -> bool:
    """A repository's shared record cannot hide what is wrong with the user's own files."""
    return any(
        finding.rule in record.silence
        and (scope != "project" or finding.position.file.is_relative_to(site.root))
        for scope, record in records
    )


def _unknown_silences(records: list[tuple[str, Record]]) -> Iterator[Finding]:
    for _, record in records:
        for name in [name for name in record.silence if name not in _RULE_IDS][:20]:
            message = f"{shortened(name)} is not a rule, so it silences nothing."
            remedy = f"{suggest(name, _RULE_IDS)}A finding names its rule after its severity."
            position = record.document.position(("silence",))
            yield Finding(position, message, remedy, severity="warning", rule="invalid-record")
