"""What every writing command does: plan, write, and show a short diff."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hookctl.claude.site import Site
from hookctl.commands.console import Console, counted
from hookctl.editing.patches import aligned
from hookctl.editing.plan import Plan, Step
from hookctl.editing.transaction import state_folder, transact
from hookctl.errors import HookctlError
from hookctl.masking import holds_credential, mask_text

_MAX_DIFF_LINES = 30
_MAX_LINE = 400
_COLOURS = {"+": "green", "-": "red"}


class Manner(NamedTuple):
    """The options that all writing commands take."""

    dry_run: bool = False
    format: str = "text"
    reveal: bool = False

    @property
    def console(self) -> Console:
        """For everything but the patch, which has stdout to itself."""
        return Console(self.reveal, sys.stderr if self.format == "patch" else None)


def change(site: Site, build: Callable[[Plan], object], manner: Manner) -> Plan:
    """Plan with `build`, write unless this is a dry run, and show what changes. `conclude` comes next."""
    patches: dict[str, object] = {}

    def checked(plan: Plan) -> None:
        build(plan)
        if manner.format == "patch":
            patches.clear()
            patches.update(
                {str(step.path): plan.patch_of(step) for step in plan.steps if step.kind == "settings"}
            )
            check_printable(patches, manner.reveal)

    label = mask_text(shlex.join(sys.argv[1:]))[:200]
    plan = transact(state_folder(os.environ), site.root, label, checked, manner.dry_run)
    if manner.format == "patch":
        Console().json(patches if len(patches) > 1 else next(iter(patches.values()), []), exact=True)
    else:
        show_steps(manner.console, plan)
    return plan


def conclude(plan: Plan, manner: Manner, done: str, unchanged: str = "Nothing to change.") -> None:
    """The last lines: what was done, and then what the user must know or do."""
    out = manner.console
    if not plan.steps:
        out.paragraph(out.shorten(unchanged))
    elif manner.dry_run:
        out.paragraph("Dry run: nothing was written.")
    else:
        out.paragraph(out.shorten(done), label=("✓ ", "green"))
    for note in dict.fromkeys(plan.notes):
        out.note(note)


def check_printable(patch: object, reveal: bool) -> None:
    """A patch is for applying, so a masked one would be wrong."""
    operations = [op for ops in (patch.values() if isinstance(patch, dict) else [patch]) for op in ops]  # type: ignore[union-attr]
    if not reveal and any(
        holds_credential({op["path"].rpartition("/")[2]: op.get("value")}) for op in operations
    ):
        raise HookctlError("the patch holds a credential", "Add --reveal to print it exactly.")


def show_steps(out: Console, plan: Plan) -> None:
    scripts: dict[tuple[str, str], int] = {}
    for step in plan.steps:
        if step.kind == "settings":
            out.line((out.path(step.path), "bold"), (f"  {_verb(step)}", "dim"))
            show_diff(
                out, plan.document(step.path, step.before).text, plan.document(step.path, step.after).text
            )
        else:
            folder, ours, _ = step.path.as_posix().rpartition("/hookctl/")
            key = (
                folder + ours
                if ours and step.kind == "script" and "/hooks" in folder[-12:]
                else str(step.path),
                _verb(step),
            )
            scripts[key] = scripts.get(key, 0) + 1
    for (place, verb), count in scripts.items():
        out.line(
            (out.path(place), "bold"),
            (f"  {counted(count, 'file')} {verb}" if place[-1] == "/" else f"  {verb}", "dim"),
        )
    if plan.steps:
        out.line()


def show_diff(out: Console, old: str, new: str, limit: int = _MAX_DIFF_LINES) -> None:
    lines = list(_changed_lines(old.splitlines(), new.splitlines()))
    for sign, line in lines[:limit]:
        text = out.fit(line.expandtabs(2), out.width - 2)
        out.raw((f"{sign} {text[:_MAX_LINE]}{'…' * (len(text) > _MAX_LINE)}", _COLOURS.get(sign, "dim")))
    if len(lines) > limit:
        out.line((f"  … {counted(len(lines) - limit, 'more line')}", "dim"))


def _verb(step: Step) -> str:
    return "created" if step.before is None else "deleted" if step.after is None else "changed"


def _changed_lines(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    """The lines that differ, each run after the line that precedes it. A new comma is no difference."""
    if len(old) == len(new) == 1:  # A file on one line is compared member by member.
        old, new = (re.findall(r'(?:"(?:[^"\\]|\\.)*+"|[^",]++)++,?|,', lines[0]) for lines in (old, new))
    bare_old, bare_new = ([line.rstrip(", ") for line in lines] for lines in (old, new))
    context = None
    added: list[tuple[str, str]] = []
    for i, j in aligned(bare_old, bare_new):
        if i is not None and j is not None and bare_old[i] == bare_new[j]:
            yield from added
            context, added = new[j], []
            continue
        if context is not None:
            yield " ", context
            context = None
        if i is not None:
            yield "-", old[i]
        if j is not None:
            added.append(("+", new[j]))
    yield from added
