"""`hookctl sync`"""

from typing import Annotated

import typer

from hookctl.claude.site import Site
from hookctl.commands.options import DryRun, Force, Format, Global, Reveal, Scope, chosen_scope, site_here
from hookctl.commands.writing import WriteOptions, change, conclude
from hookctl.editing.plan import Plan
from hookctl.errors import HookctlError
from hookctl.findings import listed
from hookctl.install.git_status import left_out_of_git, unshared_note
from hookctl.install.health import check_rules
from hookctl.install.members import Member
from hookctl.install.readiness import placement_notes
from hookctl.install.scope_edit import ScopeEdit
from hookctl.install.sync import check_confined, is_in_use, take_over
from hookctl.install.targets import Target, target_for, targets_in_reach
from hookctl.setup.other_project import members_from


def sync(
    check: Annotated[bool, typer.Option("--check", help="Write nothing, and exit 1 on drift.")] = False,
    source: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="DIR|FILE|URL[#REF]", help="Take over another project's templates and rules."
        ),
    ] = None,
    ref: Annotated[str | None, typer.Option("--ref", help="With --from: the branch, tag or commit.")] = None,
    scope: Scope = None,
    user: Global = False,
    force: Force = False,
    dry_run: DryRun = False,
    format: Format = "text",
    reveal: Reveal = False,
) -> None:
    """Make the hooks match hookctl.toml: apply your edits, restore what is lost, upgrade.

    Examples:
      hookctl sync
      hookctl sync --check --scope project      for CI
      hookctl sync --from ../api
      hookctl sync --from https://example.com/team/hooks.git#v2
    """
    if ref and not source:
        raise HookctlError("--ref names a revision of the project that --from names", "Give --from too.")
    site, scope = site_here(), chosen_scope(scope, user)
    write_options = WriteOptions(dry_run or check, format, reveal)
    incoming: list[Member] = []
    if source:
        incoming, scope = members_from(site, source, ref), scope or "project"
    in_use = [target for target in targets_in_reach(site) if is_in_use(target)]
    targets = [target_for(site, scope)] if scope else in_use
    kept: list[str] = []

    def build(plan: Plan) -> None:
        kept.clear()
        for target in targets:
            edit = ScopeEdit(plan, site, target, force)
            check_rules(edit.record)
            for slot in edit.table.returned:
                edit.table.disable(slot)
            for member in incoming:
                take_over(edit, member)
            if incoming:
                plan.notes += placement_notes(site, target, str(scope))
            edit.finish()
            check_confined(edit)
            kept.extend(edit.kept)

    plan = change(site, build, write_options)
    uncommitted = [note for target in targets if (note := _uncommitted(site, target))]
    if check and (plan.steps or kept or uncommitted):
        _fail_check(write_options, differs=bool(plan.steps), notes=kept + uncommitted)
    if not write_options.dry_run:
        plan.notes += [
            unshared_note(site, target) for target in targets if target in in_use or incoming
        ] + uncommitted
    unchanged = "Everything matches the record."
    if kept:
        unchanged = "Everything else matches the record."
    elif not in_use:
        unchanged = "No templates or rules are installed here."
    conclude(plan, write_options, "Synced with the record.", unchanged)


def _uncommitted(site: Site, target: Target) -> str:
    if not (missing := left_out_of_git(site, target)):
        return ""
    names = [str(path) for path in missing]
    problem = f"git has {target.settings} but not {listed(names)}"
    return f"{problem}, so teammates' hooks cannot start. Add them, with -f if need be, and commit."


def _fail_check(write_options: WriteOptions, differs: bool, notes: list[str]) -> None:
    out = write_options.console
    if differs:
        out.paragraph("This differs from the record. Run the same without --check.", label=("✗ ", "red"))
    for note in notes:
        out.note(note)
    raise typer.Exit(1)
