"""`hookctl doctor`"""

from typing import Annotated, Literal

import typer

from hookctl.claude.site import Site
from hookctl.commands.options import AsJson, DryRun, Global, Reveal, Scope, Settings, chosen_scope, site_here
from hookctl.doctor.examine import Diagnosis, examine
from hookctl.errors import HookctlError
from hookctl.findings import Finding
from hookctl.output.console import Console, counted
from hookctl.output.doctor_view import report_json, show_report


def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="Apply the fixes that have one right answer.")] = False,
    scope: Scope = None,
    user: Global = False,
    dry_run: DryRun = False,
    settings: Settings = None,
    as_json: AsJson = False,
    format: Annotated[
        Literal["text", "json", "sarif", "patch"],
        typer.Option("--format", help="sarif is for code scanning; patch goes with --fix."),
    ] = "text",
    reveal: Reveal = False,
) -> None:
    """Find hooks and settings that do not do what they seem to. No hook is run.

    Examples:
      hookctl doctor
      hookctl doctor --fix --dry-run
      hookctl doctor --format sarif > doctor.sarif
    """
    if as_json and format not in ("text", "json"):
        raise HookctlError(f"--json cannot go with --format {format}", "Give one of them.")
    if not fix and (dry_run or format == "patch"):
        raise HookctlError("without --fix, doctor changes nothing", "Add --fix to see what it would change.")
    if as_json:
        format = "json"
    site, out, scope = site_here(settings), Console(reveal), chosen_scope(scope, user)
    if fix:
        fixed, report = _fix(site, scope, dry_run, format, reveal)
    else:
        fixed, report = None, examine(site, scope=scope)
    if format == "json":
        out.json(report_json(report, fixed))
    elif format == "sarif":
        from hookctl.output.doctor_sarif import report_sarif

        out.json(report_sarif(report))
    elif format == "text":
        show_report(out, report)
    standing = report.findings
    if dry_run and fixed:
        standing = [*standing, *fixed]
    if any(finding.severity != "note" for finding in standing):
        raise typer.Exit(1)


def _fix(
    site: Site, scope: str | None, dry_run: bool, format: str, reveal: bool
) -> tuple[list[Finding], Diagnosis]:
    # The write path takes over 10 ms to load.
    from hookctl.commands.writing import WriteOptions, change, conclude
    from hookctl.doctor.fixing import plan_fixes

    outcomes: list[tuple[list[Finding], Diagnosis]] = []
    write_options, for_people = WriteOptions(dry_run, format, reveal), format in ("text", "patch")
    plan = change(
        site, lambda plan: outcomes.append(plan_fixes(plan, site, scope)), write_options, shown=not for_people
    )
    fixed, report = outcomes[-1]
    if for_people:
        rules = ", ".join(dict.fromkeys(finding.rule for finding in fixed))
        done = f"Fixed {counted(len(fixed), 'finding')}: {rules}. `hookctl undo` takes this back."
        conclude(
            plan,
            write_options,
            done,
            "Nothing here can be fixed automatically." if report.findings else "Nothing to fix.",
        )
        if dry_run and fixed:
            write_options.console.paragraph(
                f"This would fix {counted(len(fixed), 'finding')}, and leave the report below."
            )
        write_options.console.line()
    return fixed, report
