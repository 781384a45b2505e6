"""Shows the user which files changed during the turn."""

from __future__ import annotations

import os

from hookctl.runtime.changes import Snapshot, Turn
from hookctl.runtime.git import git
from hookctl.runtime.project import checkout_of
from hookctl.runtime.reports import attempt, clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.hook import Answer, Call

SHOWN = 15


def handle(call: Call) -> Answer:
    return attempt(call, os.environ, lambda: summarise(call, Turn(call, os.environ)))


def summarise(call: Call, turn: Turn) -> Answer:
    if call.event_name != "Stop":
        turn.begin()
        return None
    now = turn.snapshot()
    turn.end(now)
    if not turn.start and not turn.checkout:  # There is nothing to compare with.
        return None
    if not (changed := turn.changed(now)):
        return None
    start = turn.start or Snapshot(now.commit, {})
    counts = line_counts(turn, start.commit, changed[:SHOWN])
    heading = f"{len(changed)} file{'s' * (len(changed) > 1)} changed:"
    lines = [clip("  " + describe(turn, start, path, counts)) for path in changed[:SHOWN]]
    if len(changed) > SHOWN:
        lines.append(f"  … and {len(changed) - SHOWN} more")
    return call.tell_user("\n".join([heading, *lines]))


def line_counts(turn: Turn, commit: str, paths: list[str]) -> dict[str, str]:
    """Lines added and removed since the commit, for each of the files that it has."""
    if not commit:
        return {}
    options = ("--numstat", "--no-renames", "--diff-filter=a", "-z", commit, "--")
    output = git(turn.top, turn.env, "--literal-pathspecs", "diff", *options, *paths)
    rows = (record.split("\t", 2) for record in output.split("\0")[:-1])
    return {path: "" if added == "-" else f" (+{added} -{removed})" for added, removed, path in rows}


def describe(turn: Turn, start: Snapshot, path: str, counts: dict[str, str]) -> str:
    if turn.stamp(path) is None:
        return f"deleted  {path}"
    if start.stamps.get(path):  # Its line counts would include work from before this turn.
        return f"changed  {path}"
    nested = turn.checkout and checkout_of(os.path.join(turn.top, path)) != turn.checkout
    if path not in start.stamps and (path in counts or nested):
        return f"changed  {path}{counts.get(path, '')}"
    return f"{'new':8} {path}"
