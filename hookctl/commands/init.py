"""`hookctl init`"""

from itertools import chain
from typing import Annotated

import typer

from hookctl.claude.site import Site
from hookctl.commands.add import finish_adding, note_obstacles
from hookctl.commands.options import DryRun, Format, Reveal, site_here
from hookctl.commands.writing import WriteOptions, change, conclude
from hookctl.editing.plan import Plan
from hookctl.errors import HookctlError
from hookctl.findings import listed
from hookctl.install.git_status import unshared_note
from hookctl.install.inventory import entry_of
from hookctl.install.scope_edit import ScopeEdit
from hookctl.install.targets import target_for
from hookctl.output.console import Console, can_prompt, counted
from hookctl.output.init_view import show_files, show_next_steps, show_outlook, show_reasons, show_trials
from hookctl.setup.decision import Decision, default_decision
from hookctl.setup.offers import Outlook, look_at
from hookctl.setup.proof import Trial, prove


def init(
    yes: Annotated[
        bool,
        typer.Option("--yes", "-y", help="Take the recommendations for the project; keep what is there."),
    ] = False,
    dry_run: DryRun = False,
    format: Format = "text",
    reveal: Reveal = False,
) -> None:
    """Choose hooks that fit this project, install them, and see each one work.

    Examples:
      hookctl init
      hookctl init --yes
      hookctl init --yes --dry-run
    """
    if not (yes or can_prompt()):
        remedy = "`hookctl init --yes` takes the recommendations; add --dry-run to see them first."
        raise HookctlError("init asks questions, and this is not a terminal", remedy)
    site, write_options = site_here(), WriteOptions(dry_run, format, reveal)
    outlook = look_at(site, keep_recipes=yes)
    _check_editable(outlook)
    show_outlook(write_options.console, outlook)
    works = _take_defaults(site, outlook, write_options) if yes else _converse(site, outlook, write_options)
    if not works:
        raise typer.Exit(1)


def _check_editable(outlook: Outlook) -> None:
    """A file that cannot be edited is reported before the questions, not after them."""
    site = outlook.setup.site
    change(site, lambda plan: ScopeEdit(plan, site, target_for(site, "project")), WriteOptions(dry_run=True))


def _take_defaults(site: Site, outlook: Outlook, write_options: WriteOptions) -> bool:
    out, decision = write_options.console, default_decision(outlook)
    show_reasons(out, outlook, decision)
    guards = [] if write_options.dry_run else _try_guards(outlook, decision)
    decision = _without_failed(decision, guards)
    is_brief = write_options.format == "text"  # The reasons have named each hook already.
    plan = _change(site, decision, write_options, shown=is_brief)
    if is_brief:
        show_files(out, plan)
    for recipe in outlook.recipes:
        if recipe.target:
            plan.notes.append(f"Kept your hook {recipe.hook.id}. Without --yes, init offers to replace it.")
        elif not all(template.guard for template in recipe.templates):
            plan.notes.append(f"Added nothing that would overlap with your hook {recipe.hook.id}.")
    conclude(plan, write_options, _summary(decision))
    if write_options.dry_run:
        return True
    works = _prove(out, outlook, decision, guards)
    _show_next_steps(out, site, decision)
    return works


def _converse(site: Site, outlook: Outlook, write_options: WriteOptions) -> bool:
    from hookctl.commands import prompts, wizard

    out = write_options.console
    with prompts.cancellable(out):
        decision = wizard.ask_for_decision(out, outlook)
        out.line()
        plan = _change(site, decision, write_options._replace(dry_run=True))
        if write_options.dry_run or not plan.steps:
            conclude(plan, write_options, "")
            return True
        if not prompts.confirm(out, "Apply this?"):
            out.paragraph("Nothing was written.")
            return True
        guards = _try_guards(outlook, decision)
    decision = _without_failed(decision, guards)
    conclude(
        _change(site, decision, write_options._replace(format="text"), shown=True),
        write_options,
        _summary(decision),
    )
    with prompts.cancellable(out, "Stopped. The change stays; `hookctl undo` takes it back."):
        works = _prove(out, outlook, decision, guards)
        wizard.offer_notification(out, outlook, decision)
    _show_next_steps(out, site, decision)
    return works


def _change(site: Site, decision: Decision, write_options: WriteOptions, shown: bool = False) -> Plan:
    def build(plan: Plan) -> None:
        for target in decision.targets:
            edit = ScopeEdit(plan, site, target)
            _take_out(edit, decision)
            wanted = [(template, options) for place, template, options in decision.install if place == target]
            for template, options in wanted:
                edit.install(template, options)
            rules = [rule for place, rule in decision.rules if place == target]
            for rule in rules:
                edit.install_rule(rule.name, rule.table())
            asked = "project" if target == target_for(site, "project") else target.scope
            names = [template.name for template, _ in wanted] + [rule.name for rule in rules]
            finish_adding(edit, names, asked)

    plan = change(site, build, write_options, shown)
    if not write_options.dry_run:
        note_obstacles(site, plan, decision.targets)
    return plan


def _take_out(edit: ScopeEdit, decision: Decision) -> None:
    for target, name in decision.uninstall:
        if target == edit.target:
            edit.installed.pop(name, None)
    for target, recipe in decision.replaced:
        if target == edit.target:
            for slot in edit.table.find(entry_of(recipe.hook)):
                edit.table.remove(slot)
            edit.plan.notes += (f"Kept {path}, the script of a replaced hook." for path in recipe.scripts)


def _try_guards(outlook: Outlook, decision: Decision) -> list[Trial]:
    """Before anything is written: a guard that does not work would ask about every call."""
    guards = [template for _, template, _ in decision.install if template.guard]
    return list(prove(outlook.setup.site, outlook.survey, guards))


def _without_failed(decision: Decision, trials: list[Trial]) -> Decision:
    """A pasted hook that a failed guard was to replace stays."""
    failed = {trial.name for trial in trials if trial.state == "fails"}
    return decision._replace(
        install=[step for step in decision.install if step[1].name not in failed],
        replaced=[
            step for step in decision.replaced if failed.isdisjoint(own.name for own in step[1].templates)
        ],
    )


def _prove(out: Console, outlook: Outlook, decision: Decision, guards: list[Trial]) -> bool:
    others = [template for _, template, _ in decision.install if not template.guard]
    if not (others or guards):
        return True
    out.line()
    out.paragraph("Trying each one on scratch input", "bold")
    width = max(map(len, [*(template.name for template in others), *(trial.name for trial in guards)]))
    works = show_trials(out, chain(guards, prove(outlook.setup.site, outlook.survey, others)), width)
    if failed := [trial.name for trial in guards if trial.state == "fails"]:
        out.note(
            f"Took back {listed(dict.fromkeys(failed))}: a guard that cannot work would ask about every call."
        )
    return works


def _show_next_steps(out: Console, site: Site, decision: Decision) -> None:
    if decision.install or decision.rules:
        shared = [target for target in decision.targets if target.scope == "project"]
        show_next_steps(out, [target for target in shared if not unshared_note(site, target)])


def _summary(decision: Decision) -> str:
    counts = {
        "added": {"template": len(decision.install), "rule": len(decision.rules)},
        "removed": {"hook": len(decision.uninstall)},
        "replaced": {"pasted hook": len(decision.replaced)},
    }
    parts = [
        f"{verb} {listed([counted(count, noun) for noun, count in nouns.items() if count])}"
        for verb, nouns in counts.items()
        if any(nouns.values())
    ]
    return f"{', '.join(parts).capitalize()}. `hookctl undo` takes it back."
