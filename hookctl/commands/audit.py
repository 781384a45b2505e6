"""`hookctl audit`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hookctl.commands.options import AsJson
from hookctl.errors import HookctlError
from hookctl.output.console import Console

if TYPE_CHECKING:
    from hookctl.audit.visit import Audited, AuditOptions

_WORKERS = 8


def audit(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TARGET...", help="A git URL, owner/repo, a GitHub page address, or a folder."
        ),
    ] = None,
    ref: Annotated[
        str | None, typer.Option("--ref", metavar="REF", help="The branch, tag or commit to read.")
    ] = None,
    since: Annotated[
        str | None, typer.Option("--since", metavar="REF", help="Report only what is new since REF.")
    ] = None,
    listed_in: Annotated[
        str | None, typer.Option("--from", metavar="FILE", help="Read targets, one a line; - is stdin.")
    ] = None,
    fail_on: Annotated[
        Literal["high", "medium", "low", "never"],
        typer.Option("--fail-on", help="Exit 1 from this severity."),
    ] = "high",
    form: Annotated[
        Literal["text", "json", "sarif"], typer.Option("--format", help="How to print.")
    ] = "text",
    as_json: AsJson = False,
    everything: Annotated[bool, typer.Option("--all", "-a", help="Do not shorten long lists.")] = False,
    timeout: Annotated[
        float, typer.Option("--timeout", metavar="SECONDS", min=0.1, help="For each request to a server.")
    ] = 60,
) -> None:
    """See what a repository would make Claude Code run, before you clone it.

    Nothing in the repository is run or checked out.

    Examples:
      hookctl audit owner/repo                         a repository on GitHub
      hookctl audit . --ref origin/main --since HEAD   what a pull would add
      hookctl audit --from repos.txt                   many, with a summary
    """
    from hookctl.audit.visit import AuditOptions
    from hookctl.output import audit_view

    names = list(dict.fromkeys([*(targets or []), *(_targets_in(listed_in) if listed_in else [])]))
    if not names:
        raise HookctlError(
            "there is nothing to audit", "Name a URL, owner/repo or a folder; `.` is this one."
        )
    if as_json and form == "sarif":
        raise HookctlError("--json cannot go with --format sarif", "Give one of them.")
    audits = _visit_all(names, AuditOptions(Path.cwd(), os.environ, ref, since, timeout))
    is_batch = len(names) > 1 or listed_in is not None
    if not is_batch and audits[0].error:
        raise audits[0].error
    console = Console()
    if as_json or form != "text":
        from hookctl.output.audit_data import as_data

        console.json(as_data(audits, is_batch, is_sarif=form == "sarif"))
    elif is_batch:
        audit_view.show_batch(console, audits, since, everything)
    else:
        audit_view.show_report(console, audits[0], since, everything)
    errors = [audited.error for audited in audits if audited.error]
    for error in errors:
        Console(stream=sys.stderr).paragraph(str(error), "red")
    fails = fail_on != "never" and any(audited.report and audited.report.fails(fail_on) for audited in audits)
    if errors:
        raise typer.Exit(2)
    raise typer.Exit(int(fails))


def _targets_in(file: str) -> list[str]:
    data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    try:
        lines = [line.strip() for line in data.decode("utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise HookctlError("it is not UTF-8 text", "Save it as UTF-8.", file) from None
    return [line for line in lines if line and not line.startswith("#")]


def _visit_all(names: list[str], request: "AuditOptions") -> list["Audited"]:
    from hookctl.audit.visit import visit

    if len(names) == 1 and (os.path.isdir(names[0]) or not sys.stderr.isatty()):
        return [visit(names[0], request)]
    from concurrent.futures import ThreadPoolExecutor, as_completed

    from rich.console import Console as RichConsole
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    from hookctl.files.git import stop_all

    columns = ("Auditing", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    progress = Progress(
        *columns, console=RichConsole(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )
    with progress, ThreadPoolExecutor(_WORKERS) as pool:
        try:
            futures = [pool.submit(visit, name, request) for name in names]
            list(progress.track(as_completed(futures), len(futures)))
        except KeyboardInterrupt:
            pool.shutdown(wait=False, cancel_futures=True)
            stop_all()
            raise
    return [future.result() for future in futures]
