"""What a folder that Claude Code does not trust would get to run, and how to run the rest without it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hookctl.claude.hooks import Hook
from hookctl.claude.loader import Setup
from hookctl.claude.site import Site
from hookctl.claude.trust import Trust
from hookctl.editing.journal import Journal
from hookctl.editing.transaction import state_folder
from hookctl.errors import HookctlError
from hookctl.files.values import Json
from hookctl.firing.launching import REPOSITORY_LEVELS, settings_env
from hookctl.install.generated import parse_generated, read_generated
from hookctl.install.generating import is_authentic, members_in
from hookctl.install.launch import generated_path, launch_of
from hookctl.install.members import Member
from hookctl.install.record import parse_record
from hookctl.runtime.hook import Call
from hookctl.runtime.project import written_path
from hookctl.runtime.tools import find_own_tool


class Vetting(NamedTuple):
    """The repository's part in a firing. Empty in a trusted folder."""

    templates: Sequence[Hook] = ()  # Ours, unmodified.
    hooks: Sequence[Hook] = ()  # Its others.
    variables: Sequence[str] = ()  # The names in its `env`.
    needs_consent: bool = False


def vet(setup: Setup, hooks: Sequence[Hook], *payloads: Json) -> Vetting:
    """Without `needs_consent`, pass `templates` to the engine as `Conditions.vetted`."""
    if setup.trust != Trust.NONE:
        return Vetting()
    variables = _repository_variables(setup)
    suspects = [hook for hook in hooks if variables or is_from_repository(hook)]
    templates = [hook for hook in suspects if _runs_only_our_code(setup, hook, payloads)]
    ours = {hook.id for hook in templates}
    others = [hook for hook in suspects if hook.id not in ours]
    foreign = [hook for hook in others if is_from_repository(hook)]
    return Vetting(templates, foreign, variables, bool(others))


def _repository_variables(setup: Setup) -> list[str]:
    own = settings_env(setup, with_repository=False)
    return [name for name, value in settings_env(setup).items() if own.get(name) != value]


def is_from_repository(hook: Hook) -> bool:
    return hook.origin.level in REPOSITORY_LEVELS


def _runs_only_our_code(setup: Setup, hook: Hook, payloads: Sequence[Json]) -> bool:
    """Unmodified templates and rules, unless they came with the repository and would start its code."""
    site, launch = setup.site, launch_of(hook.handler)
    if launch is None or launch.python:
        return False
    path = generated_path(site, launch, hook.origin.root)
    generated = read_generated(site.tree, path)
    if generated is None or not is_authentic(generated):
        return False
    members = [
        member
        for member in members_in(generated)
        if member.name in (launch.only or [member.name])
        and any(own.event == launch.event for own in member.live_hooks)
    ]
    if any(member.commands or not member.is_built_in for member in members):
        return False
    starting = [
        member.name
        for member in members
        if any(_starts_project_code(site, member, payload) for payload in payloads)
    ]
    return not is_from_repository(hook) or all(_added_here(site, path, name) for name in starting)


def _starts_project_code(site: Site, member: Member, payload: Json) -> bool:
    if member.template is None:
        return False
    edited = written_path(Call(member.name, payload, []))
    folder = os.path.dirname(edited) if edited else str(site.start)
    own_tool = any(find_own_tool(name, folder, site.env) for name in member.template.requires)
    return member.template.runs_project or own_tool


def _added_here(site: Site, path: Path, name: str) -> bool:
    """Whether this user's own hookctl added the template, when neither file had it before."""
    generated, record = (site.tree.resolve(file) for file in (path, path.with_suffix(".toml")))
    try:
        journal = Journal(state_folder(site.env))
        for change in journal.changes:
            before = {Path(file.path): file.before for file in change.files}
            if generated in before and record in before:
                earlier = parse_generated(journal.content(before[generated]))
                chosen = parse_record(record, journal.content(before[record])).installed
                if name not in chosen and not (earlier and name in earlier.installed):
                    return True
    except HookctlError:
        return False
    return False
