"""Hooks that have a wrong idea of when they fire, or of how long what they leave behind lasts."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from hookctl.claude.matchers import matches, matches_everything
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import fires_on
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import is_known

_ABOUT_APPROVAL = (
    r"(?i)(needs?|for|your) (your )?(approval|permission)|(approval|permission) (needed|required)"
    r"|承認|許可|권한|승인"
)
_FOR_THE_END = r"(?i)session[-_]?(end|cleanup)|end[-_]?(of[-_]?)?session|cleanup"
_ONCE_A_SESSION = (
    r"(?i)(once|only) (per|a|each|this) session|(already \w+ (\w+ )?|run |in )this session|session.?marker"
)
_LOGS_EVERY_CALL = r"(?i)audit[-_ ]?(log|trail)|\b(log|record)s? (every|all|each) (\w+ )?(tool|command)"
_TELLS_SESSIONS_APART = r"(?i)session_?id|ppid|mtime|mmin|time\(\)|date \+|Date\.now|datetime"
# A word in a name, the name, the events on which it is out of place, and its own.
_NAMED_FOR = (
    ("start", r"(on[-_])?session[-_]start|--startup", ("UserPromptSubmit", "PreToolUse"), "SessionStart"),
    (
        "compact",
        r"(post|after)[-_]compact",
        ("PostToolUse", "Stop", "PreCompact"),
        "SessionStart, with the matcher compact",
    ),
    ("compact", r"(pre|before)[-_]compact", ("PreToolUse", "Stop"), "PreCompact"),
)


def wrong_moment(checkup: Checkup) -> Iterator[Finding]:
    at_the_end = {hook.text for hook in checkup.hooks if hook.event == "SessionEnd"}
    uses = Counter(text for text, _ in {(hook.text, hook.event) for hook in checkup.hooks})
    writes = (use for each in checkup.traced if each.hook.event == "PostToolUse" for use in each.trace.writes)
    lists = {posixpath.basename(use.path) for use in writes if not use.replaces}
    hears_failures = any(hook.event == "PostToolUseFailure" for hook in checkup.hooks)
    for each in (each for each in checkup.traced if each.hook.text not in at_the_end):
        found = chain(
            _cleans_up_each_turn(each),
            _lasting_marker(checkup, each),
            _for_one_notice(each),
            _resets_on_compaction(each, lists),
            _logs_only_successes(each) if not hears_failures else (),
            _misplaced(each) if uses[each.hook.text] == 1 else (),
        )
        yield from islice(found, 1)
    yield from _not_after_clear(checkup)


def _cleans_up_each_turn(each: Traced) -> Iterator[Finding]:
    trace = each.trace
    if each.hook.event != "Stop" or not (trace.deletions or trace.writes or trace.mentions(" session-end")):
        return
    for _, _, path in islice(each.scripts, 1):
        if re.search(_FOR_THE_END, path.stem):
            message = f"{shortened(path.name)} sounds like a session's end, but Stop fires after every reply."
            yield Finding(each.at(None), message, "Move it to SessionEnd.", evidence=path.name)


def _resets_on_compaction(each: Traced, lists: set[str]) -> Iterator[Finding]:
    """It starts afresh a list that another hook adds to after each call."""
    hook, trace = each.hook, each.trace
    if hook.event != "SessionStart" or not matches(hook.event, hook.matcher, "compact"):
        return
    if trace.mentions("compact") or any(read.path == ("source",) for read in trace.reads):
        return
    for use in [*trace.deletions, *(use for use in trace.writes if use.replaces)]:
        name = posixpath.basename(use.path)
        if is_known(name) and name in lists:
            message = f"SessionStart also fires after a compaction, so {shortened(name)} is lost in mid-work."
            yield Finding(each.at(use.position), message, "Give it the matcher startup|clear.")


def _logs_only_successes(each: Traced) -> Iterator[Finding]:
    hook, trace = each.hook, each.trace
    if hook.event != "PostToolUse" or not fires_on(hook, "Bash") or not trace.writes:
        return
    if re.search(_LOGS_EVERY_CALL, hook.text) or each.remarks_on(_LOGS_EVERY_CALL):
        message = "This log is for every call, but those that fail do not fire PostToolUse."
        yield Finding(each.at(None), message, "Add the same hook on PostToolUseFailure.")


def _not_after_clear(checkup: Checkup) -> Iterator[Finding]:
    """Context that is given at the start, and again after a compaction, is wanted after /clear too."""
    hooks = [hook for hook, trace, _ in checkup.traced if hook.event == "SessionStart" and trace.outputs]
    at_the_start, after_compact, after_clear = (
        {hook.text: hook for hook in hooks if matches(hook.event, hook.matcher, source)}
        for source in ("startup", "compact", "clear")
    )
    for text, hook in at_the_start.items():
        if text in after_compact and text not in after_clear:
            message = "This gives its context at the start and after a compaction, but not after /clear."
            yield Finding(hook.position, message, "Add clear to the matcher.")


def _misplaced(each: Traced) -> Iterator[Finding]:
    """A script, or its flag, that is named for one event and is only on another."""
    hook = each.hook
    for word, pattern, wrong, right in _NAMED_FOR:
        if (
            hook.event in wrong
            and word in hook.text
            and (found := re.search(rf"[\s/]({pattern})\b(?!/)", hook.text))
        ):
            name = found[1]
            message = f"{name} sounds like work for {right}, but it runs on each {hook.event}."
            yield Finding(each.at(None), message, f"Move it to {right}.", evidence=name)


def _for_one_notice(each: Traced) -> Iterator[Finding]:
    """A fixed text about an approval, for every kind of notification."""
    hook, trace = each.hook, each.trace
    if hook.event != "Notification" or not matches_everything(hook.event, hook.matcher) or trace.incomplete:
        return
    reads_which = trace.mentions("notification_type") or any(
        read.path == ("message",) for read in trace.reads
    )
    if not reads_which and any(re.search(_ABOUT_APPROVAL, text) for text in trace.texts):
        message = "This speaks of an approval, but with no matcher it also fires when Claude is only idle."
        yield Finding(each.at(None), message, "Give it the matcher permission_prompt.")


def _lasting_marker(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """A file that says "done in this session", under a name that all sessions share."""
    trace = each.trace
    markers = [use for use in trace.writes if use.path.startswith("/tmp/")]
    markers = [
        use
        for use in markers
        if is_known(use.path) or (trace.mentions("$(id -u)") and trace.mentions("touch "))
    ]
    if not markers or any(re.search(_TELLS_SESSIONS_APART, text) for text in trace.texts):
        return
    if each.remarks_on(_ONCE_A_SESSION):
        removed = {use.path for other in checkup.traced for use in other.trace.deletions}
        for use in (use for use in markers if use.path not in removed):
            message = f"{shortened(use.path)} outlasts the session, so later ones find this done already."
            yield Finding(each.at(use.position), message, "Put the event's session_id in its name.")
