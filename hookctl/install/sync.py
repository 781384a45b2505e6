"""Syncing a scope with its own record, and taking over another project's."""

from collections.abc import Mapping
from pathlib import Path

from hookctl.errors import HookctlError
from hookctl.files.document import MAX_BYTES, JsonDocument
from hookctl.files.tree import DISK, Tree, Unreadable
from hookctl.install.first_release import old_handler
from hookctl.install.generated import read_generated
from hookctl.install.generating import team_templates
from hookctl.install.launch import is_borrowed
from hookctl.install.members import Member, find_template, members_of
from hookctl.install.options import with_defaults
from hookctl.install.record import Installed, Record, read_record
from hookctl.install.scope_edit import ScopeEdit
from hookctl.install.sharing import check_shareable
from hookctl.install.targets import GENERATED, Target


def check_confined(edit: ScopeEdit) -> None:
    """What a repository's record asks for goes through a linked settings file only if it did so before."""
    target, plan = edit.target, edit.plan
    if target.scope == "user" or plan.resolve(target.settings).is_relative_to(plan.resolve(target.folder)):
        return
    for step in plan.steps:
        if step.path == target.settings and not mentions_hookctl(step.before or b"", target):
            remedy = "sync follows no such link. `hookctl add TEMPLATE` updates the hooks through it."
            raise HookctlError(f"a link leads from here to outside {target.folder}", remedy, step.path)


def is_in_use(target: Target) -> bool:
    """Whether any part of an installation is left."""
    if any(path.exists() for path in (target.record, target.generated, target.hooks / "hookctl")):
        return True
    if target.scope == "project" and is_borrowed(target.settings, target.generated):
        return False
    try:
        return mentions_hookctl(DISK.read(target.settings, MAX_BYTES) or b"", target)
    except Unreadable:
        return False


def mentions_hookctl(settings: bytes, target: Target) -> bool:
    """The settings need not parse: they may be in conflict."""
    text = JsonDocument(target.settings, settings).text
    return f"/{target.generated.name}" in text or "import hookctl;" in text


def members_at(tree: Tree, source: Path, label: str) -> list[Member]:
    """The templates and rules of another project, named by its folder or by its record."""
    record = _record_at(tree, source, label)
    folder = record.document.path.parent
    generated = read_generated(tree, folder / GENERATED)
    own = team_templates(tree, record.installed, generated, folder.parent, confined=True)
    if record.format == 1 and not all(find_template(name, own) for name in record.installed):
        raise HookctlError(
            f"{label} has a template of its own in 0.1.0's form", "Run `hookctl sync` there first."
        )
    return members_of(_with_old_disabled(record), own, record)


def _record_at(tree: Tree, source: Path, label: str) -> Record:
    paths = [source]
    if tree.is_dir(source):
        paths = [source / ".claude/hookctl.toml", source / "hookctl.toml"]
    elif source.suffix == ".json":
        paths = [source.with_name("hookctl.toml")]
    for path in paths:
        if path.name in tree.names(path.parent):
            return read_record(tree, path)
    remedy = (
        "Give a project that has .claude/hookctl.toml, or that file. `hookctl diff` compares any settings."
    )
    raise HookctlError(f"there is no record at {label}", remedy)


def _with_old_disabled(record: Record) -> Mapping[str, Installed]:
    """Format 1 keeps a disabled template's handlers."""
    off = {old.template for hook in record.disabled if (old := old_handler(hook.handler))}
    return {
        name: entry._replace(disabled=name in off or entry.disabled)
        for name, entry in record.installed.items()
    }


def take_over(edit: ScopeEdit, member: Member) -> None:
    """Install a template or rule of another scope or project, just as it is there."""
    options = member.installed.options
    check_shareable(edit.target, options, f"{member.name} holds")
    if member.template:
        edit.install(member.template, with_defaults(member.template, options))
    else:
        edit.install_rule(member.name, options)
    edit.installed[member.name] = edit.installed[member.name]._replace(disabled=member.installed.disabled)
