"""Whether a scope's settings, record and generated file agree. `list` and `doctor` both ask."""

from collections.abc import Iterator
from functools import partial

from hookctl import __version__
from hookctl.claude.loader import Setup
from hookctl.claude.site import Site
from hookctl.errors import HookctlError
from hookctl.files.document import Position
from hookctl.findings import Finding, Restore, listed
from hookctl.install.generated import read_generated
from hookctl.install.generating import is_made_from, team_templates
from hookctl.install.handlers import names_in, starts_file
from hookctl.install.members import members_of
from hookctl.install.record import Record, is_newer, place_of, read_record
from hookctl.install.targets import Target, targets_read

_SYNC = "Run `hookctl sync`."


def records_of(site: Site) -> Iterator[tuple[Target, Record]]:
    """Those that can be read. The inventory reports the others."""
    for target in targets_read(site):
        try:
            yield target, read_record(site.tree, target.record)
        except HookctlError:
            continue


def check_rules(record: Record) -> None:
    """Each rule's keys, and its examples. Nothing is run."""
    for name, installed in record.installed.items():
        if installed.kind == "rule":
            from hookctl.install.rule_examples import check_examples  # It loads the shell parser.
            from hookctl.install.rules import parse_rule

            locate = partial(record.position, name)
            check_examples(parse_rule(name, installed.options, locate), locate)


def out_of_date(setup: Setup) -> Iterator[Finding]:
    """At most one finding for each scope."""
    for target, record in records_of(setup.site):
        if finding := _out_of_date(setup, target, record):
            yield finding


def _out_of_date(setup: Setup, target: Target, record: Record) -> Finding | None:
    site, name = setup.site, target.generated.name
    generated = read_generated(site.tree, target.generated)
    top = Position(target.record, 1, 1)
    for version in filter(is_newer, [file.version for file in (record, generated) if file]):
        message = f"hookctl {version} installed these hooks. They run, but {__version__} cannot change them."
        return Finding(top, message, "Upgrade hookctl.", severity="note")
    if record.format == 1 and record.installed:
        return Finding(top, f"These templates are from hookctl 0.1.0, behind this {__version__}.", _SYNC)
    in_file = [hook for hook in setup.hooks if hook.origin.document.path == target.settings]
    ours = [hook for hook in in_file if starts_file(hook.handler, name)]
    if ours and not (generated and generated.is_intact):
        return None  # That is a worse problem, and is reported on its own.
    if generated and generated.version != __version__:
        message = f"{name} is from hookctl {generated.version}, behind this {__version__}."
        return Finding(Position(target.generated, 1, 1), message, _SYNC)
    if generated and generated.installed and not record.exists:
        return Finding(
            Position(target.generated, 1, 1),
            f"{target.record.name} is missing.",
            _SYNC,
            Restore(target.generated),
        )
    try:
        own = team_templates(
            site.tree, record.installed, generated, target.folder.parent, target.scope == "project"
        )
        members = members_of(record.installed, own, record)
        is_current = not (members or record.paused or name in site.tree.names(target.folder))
        if generated:
            is_current = is_made_from(generated, members, target.scope, record.paused)
    except HookctlError as error:
        return Finding(
            place_of(error, target.record), f"The record cannot be applied: {error.problem}.", error.remedy
        )
    if not is_current:
        return Finding(
            top, f"{name} is behind {target.record.name}, so what runs is not what it says.", _SYNC
        )
    started = {(hook.event, name) for hook in ours for name in names_in(hook.handler) or record.installed}
    wanted = {(trigger.event, member.name) for member in members for trigger in member.live_hooks}
    lost = sorted({name for _, name in wanted - started})
    if lost and not any(layer.loss for layer in setup.layers if layer.document.path == target.settings):
        message = f"{target.settings.name} has no handler that runs {listed(lost)}."
        return Finding(top, message, _SYNC)
    return None
