"""Hooks that have a wrong idea of when they fire, or of how long what they leave behind lasts."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from hookctl.doctor.checkup import Checkup, Traced
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import is_known

_FOR_THE_END = r"(?i)session[-_]?(end|cleanup)|end[-_]?(of[-_]?)?session|cleanup"
_ONCE_A_SESSION = r"(?i)(once|only) (per|a|each|this) session|already \w+ (\w+ )?this session|session.?marker"
_TELLS_SESSIONS_APART = r"(?i)session_?id|ppid|mtime|mmin|time\(\)|date \+|Date\.now|datetime"


def wrong_moment(checkup: Checkup) -> Iterator[Finding]:
    at_the_end = {hook.text for hook in checkup.hooks if hook.event == "SessionEnd"}
    for each in (each for each in checkup.traced if each.hook.text not in at_the_end):
        yield from islice(chain(_cleans_up_each_turn(each), _lasting_marker(checkup, each)), 1)


def _cleans_up_each_turn(each: Traced) -> Iterator[Finding]:
    if each.hook.event != "Stop" or not (each.trace.deletions or each.trace.writes):
        return
    for _, _, path in islice(each.scripts, 1):
        if re.search(_FOR_THE_END, path.stem):
            message = f"{shortened(path.name)} sounds like a session's end, but Stop fires after every reply."
            yield Finding(each.at(None), message, "Move it to SessionEnd.", evidence=path.name)


def _lasting_marker(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """A file that says "done in this session", under a name that all sessions share."""
    trace = each.trace
    markers = [use for use in trace.writes if use.path.startswith("/tmp/") and is_known(use.path)]
    if not markers or any(re.search(_TELLS_SESSIONS_APART, text) for text in trace.texts):
        return
    with_comments = (script.text or "" for script in trace.scripts.values())
    if any(re.search(_ONCE_A_SESSION, text) for text in with_comments):
        removed = {use.path for other in checkup.traced for use in other.trace.deletions}
        for use in (use for use in markers if use.path not in removed):
            message = f"{shortened(use.path)} outlasts the session, so later ones find this done already."
            yield Finding(each.at(use.position), message, "Put the event's session_id in its name.")
