"""`hookctl add`"""

from collections.abc import Iterator
from typing import Annotated

import typer

from hookctl.claude.events import EVENTS
from hookctl.claude.hook_syntax import Declaration
from hookctl.claude.hooks import why_dead
from hookctl.claude.site import Site
from hookctl.commands import completion
from hookctl.commands.options import (
    DryRun,
    Force,
    Format,
    Global,
    Reveal,
    Scope,
    chosen_scope,
    known_event,
    site_here,
)
from hookctl.commands.writing import WriteOptions, change, conclude
from hookctl.editing.plan import Plan
from hookctl.errors import HookctlError
from hookctl.files.values import Json, as_list
from hookctl.findings import listed
from hookctl.install.git_status import unshared_note
from hookctl.install.handlers import Entry
from hookctl.install.interpreter import python_problem
from hookctl.install.launch import launch_of
from hookctl.install.options import key_of, parse_options, with_defaults
from hookctl.install.readiness import as_loaded, missing_tools, placement_notes, why_idle
from hookctl.install.record import read_record
from hookctl.install.scope_edit import ScopeEdit
from hookctl.install.sharing import refuse_known_tokens
from hookctl.install.targets import Target, target_for
from hookctl.install.template import Template, named_template
from hookctl.masking import holds_credential
from hookctl.output.console import Console, can_prompt
from hookctl.runtime.launch.dispatch import paused_in
from hookctl.setup.survey import shows_signs

_CUSTOM = "A command of your own"


def add(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TEMPLATE]...",
            help="Names from `hookctl templates`, or ./FOLDER.",
            autocompletion=completion.template_names,
        ),
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="An option. For a list, also KEY+=ITEM and KEY-=ITEM."
        ),
    ] = None,
    event: Annotated[
        str | None,
        typer.Option(
            "--event", "-e", help="When it runs.", rich_help_panel=_CUSTOM, autocompletion=completion.events
        ),
    ] = None,
    matcher: Annotated[
        str | None, typer.Option("--matcher", "-m", help="Such as Edit|Write.", rich_help_panel=_CUSTOM)
    ] = None,
    command: Annotated[
        str | None, typer.Option("--command", "-c", help="A shell command.", rich_help_panel=_CUSTOM)
    ] = None,
    condition: Annotated[
        str | None,
        typer.Option("--if", metavar="RULE", help="Such as 'Bash(git *)'.", rich_help_panel=_CUSTOM),
    ] = None,
    timeout: Annotated[int | None, typer.Option(min=1, help="In seconds.", rich_help_panel=_CUSTOM)] = None,
    background: Annotated[
        bool, typer.Option("--async", help="Do not wait for it.", rich_help_panel=_CUSTOM)
    ] = False,
    scope: Scope = None,
    user: Global = False,
    force: Force = False,
    dry_run: DryRun = False,
    format: Format = "text",
    reveal: Reveal = False,
) -> None:
    """Add templates, or a command of your own. With neither, pick from a list.

    Examples:
      hookctl add ruff-format prettier
      hookctl add rm-guard --set strict=true --scope user
      hookctl add protect-files --set protect+=config/keys.yml
      hookctl add --event Stop --command 'make check' --timeout 120
    """
    site, scope, write_options = site_here(), chosen_scope(scope, user), WriteOptions(dry_run, format, reveal)
    fields = {"command": command, "if": condition, "timeout": timeout, "async": background or None}
    fields = {key: value for key, value in fields.items() if value is not None}
    if not (fields or event or matcher):
        templates = [named_template(name) for name in dict.fromkeys(names or pick(site))]
        add_templates(site, _with_assignments(templates, assignments or []), scope, write_options, force)
    elif names or assignments:
        raise HookctlError(
            "a template brings its own event and command", "Give templates, or --event and --command."
        )
    else:
        _add_command(site, custom_entry(event, matcher, fields), scope or "project", write_options)


def add_templates(
    site: Site,
    wanted: list[tuple[Template, list[str]]],
    scope: str | None,
    write_options: WriteOptions,
    force: bool = False,
) -> None:
    """Each template comes with its `--set` words."""
    by_target: dict[Target, list[tuple[Template, list[str]]]] = {}
    for template, assignments in wanted:
        by_target.setdefault(target_for(site, scope or template.scope), []).append((template, assignments))

    def build(plan: Plan) -> None:
        for target, templates in by_target.items():
            edit = ScopeEdit(plan, site, target, force, only=[template.name for template, _ in templates])
            for template, assignments in templates:
                _install(edit, template, assignments)
            finish_adding(edit, [template.name for template, _ in templates], scope or templates[0][0].scope)

    plan = change(site, build, write_options)
    for target, templates in by_target.items():
        plan.notes += (note for template, _ in templates for note in _unconfigured(site, target, template))
    if not write_options.dry_run:
        note_obstacles(site, plan, list(by_target))
    _conclude(plan, write_options, list(by_target), ", ".join(template.name for template, _ in wanted))


def _install(edit: ScopeEdit, template: Template, assignments: list[str]) -> None:
    before = with_defaults(template, edit.options_of(template.name))
    chosen = parse_options(template, assignments, before)
    edit.install(template, chosen)
    for key, value in chosen.items():
        is_replaced = any(word.startswith(f"{key}=") for word in assignments)
        if is_replaced and (lost := [item for item in as_list(before[key]) if item not in as_list(value)]):
            effect = "protects" if template.guard and key != "allow" else f"has in {key}"
            advice = f"--set {key}+=ITEM adds to the list instead of replacing it."
            edit.plan.notes.append(f"{template.name} no longer {effect} {listed(lost, 'or')}. {advice}")


def finish_adding(edit: ScopeEdit, names: list[str], asked: str) -> None:
    """Finish an edit that installed these templates or rules. `asked` is the scope as the user named it."""
    site, notes = edit.site, edit.plan.notes
    members = [member for member in edit.members() if member.name in names]
    for member in members:
        if member.template:
            notes += missing_tools(site, member.template)
    for python in {member.python for member in members}:
        if problem := python_problem(site, python):
            note = f"The hooks cannot start here: {problem}. Put Python 3.9 or later on PATH."
            if any(member.guard for member in members):
                note += " Until then the guards ask about every call."
            notes.append(note)
    if edit.target.scope == "project":
        paused = paused_in(str(edit.target.folder))
        notes += (
            f"{name} is disabled for you: `hookctl enable {name}` changes that."
            for name in names
            if name in paused
        )
    edit.finish()
    notes += placement_notes(site, edit.target, asked)


def stage_command(site: Site, edit: ScopeEdit, entry: Entry, asked: str) -> Entry:
    """Register a hook that is no template, and finish the edit."""
    slot = edit.register(entry)
    edit.table.enable(slot)
    if entry.matcher and not EVENTS[entry.event].matches:
        edit.plan.notes.append(f"{entry.event} ignores matchers, so this runs every time.")
    if edit.target.scope == "project" and holds_credential(entry.handler):
        refuse_known_tokens(entry.handler)
        edit.plan.notes.append(
            "The command seems to hold a credential, and this file is shared. Use a variable."
        )
    edit.finish()
    edit.plan.notes += placement_notes(site, edit.target, asked)
    return slot.entry


def note_obstacles(site: Site, plan: Plan, targets: list[Target]) -> None:
    """What keeps templates and rules from running, or from reaching the team. To be called after writing."""
    for target in targets:
        hooks = as_loaded(site, target).hooks
        plan.notes += why_idle([hook for hook in hooks if launch_of(hook.handler)])
        plan.notes.append(unshared_note(site, target))


def _unconfigured(site: Site, target: Target, template: Template) -> Iterator[str]:
    """Some templates do nothing in a project that does not use their tool."""
    if target.scope == "user" or not (missing := template.detect.get("idle_without")):
        return
    installed = read_record(site.tree, target.record).installed.get(template.name)
    everywhere = installed and installed.options.get("everywhere")
    if not everywhere and not shows_signs(site._replace(start=target.folder.parent), template):
        yield f"{template.name} does nothing until this project has {missing}."


def _add_command(site: Site, entry: Entry, scope: str, write_options: WriteOptions) -> None:
    from hookctl.doctor.examine import problems_of  # It takes longer to import than a template takes to add.

    target = target_for(site, scope)
    added: list[Entry] = []

    def build(plan: Plan) -> None:
        added[:] = [stage_command(site, ScopeEdit(plan, site, target), entry, scope)]

    plan = change(site, build, write_options)
    setup = as_loaded(site, target, added)
    plan.notes += (f"{problem.message} {problem.remedy}" for problem in problems_of(setup))
    plan.notes += why_idle(setup.hooks)
    _conclude(plan, write_options, [target], f"the {entry.event} hook")


def _conclude(plan: Plan, write_options: WriteOptions, targets: list[Target], what: str) -> None:
    scopes = " and ".join(target.scope for target in targets)
    conclude(
        plan, write_options, f"Added {what} to {scopes} settings.", f"Already in {scopes} settings: {what}."
    )


def pick(site: Site) -> list[str]:
    if not can_prompt():
        raise HookctlError(
            "name a template, or give --event and --command", "`hookctl templates` lists them."
        )
    from hookctl.commands.prompts import cancellable
    from hookctl.commands.wizard import pick_templates
    from hookctl.setup.offers import look_at

    with cancellable(out := Console()):
        return pick_templates(out, look_at(site))


def _with_assignments(templates: list[Template], assignments: list[str]) -> list[tuple[Template, list[str]]]:
    """Each --set goes to the templates that have that option. If none has, each reports it."""

    def takes(template: Template, assignment: str) -> bool:
        key = key_of(assignment)
        return key in template.options or not any(key in other.options for other in templates)

    return [(template, [word for word in assignments if takes(template, word)]) for template in templates]


def custom_entry(event: str | None, matcher: str | None, fields: Json) -> Entry:
    if event is None or not fields.get("command", "").strip():
        remedy = "For example: hookctl add --event Stop --command 'make check'"
        raise HookctlError("a hook of your own needs --event and --command", remedy)
    entry = Entry(known_event(event), matcher, {"type": "command", **fields})
    if reason := why_dead(Declaration(*entry, ())):
        remedy = "A matcher names tools, as in 'Edit|Write'. On tool events --if narrows it: 'Bash(git *)'."
        raise HookctlError(f"this hook would never run: {reason}", remedy)
    return entry
