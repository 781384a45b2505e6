"""Matchers that never select what they were meant to."""

import re
from collections.abc import Iterator, Sequence

from hookctl.claude.dead_matchers import dead_parts, is_dead_name, is_wholly_dead, matcher_values
from hookctl.claude.events import EVENTS
from hookctl.claude.matchers import matcher_problem, matches_everything
from hookctl.claude.tools import RETIRED_TOOLS, TOOL_NAMES
from hookctl.doctor.checkup import Checkup
from hookctl.doctor.hook_facts import group_pointer
from hookctl.errors import suggest
from hookctl.findings import Finding, Replace, listed, shortened

_NOT_OFFERED = {"Glob", "Grep"}
_USE_IF = 'A matcher sees only the tool\'s name. Narrow the handler with `if`, as in "if": "{}".'


def dead_matcher(checkup: Checkup) -> Iterator[Finding]:
    # A copy of a working hook, for a tool of older versions, does no harm.
    working = {(hook.event, hook.text) for hook in checkup.hooks if hook.matcher not in RETIRED_TOOLS}
    for hook in checkup.hooks:
        event, matcher = hook.event, hook.matcher
        if matches_everything(event, matcher) or (matcher in RETIRED_TOOLS and (event, hook.text) in working):
            continue
        pointer = (*group_pointer(hook), "matcher")
        if not (dead := dead_parts(event, matcher)):
            if EVENTS[event].has_tool and set(matcher.split("|")) <= _NOT_OFFERED:
                message = (
                    f'"{matcher}" seldom fires: by default Claude has no such tool, and searches in Bash.'
                )
                remedy = "Match Bash too, or start Claude Code with --tools."
                yield Finding(hook.origin.document.position(pointer), message, remedy, severity="note")
            continue
        message = _verdict(event, matcher, dead)
        position = hook.origin.document.position(pointer)
        if fixed := _respelled(event, matcher):
            yield Finding(position, message, f'Write "{fixed}".', Replace(pointer, fixed))
        else:
            yield Finding(position, message, _advice(event, dead[0]))


def _verdict(event: str, matcher: str, dead: Sequence[str]) -> str:
    whole = f'The matcher "{shortened(matcher)}"'
    subject = "tool" if EVENTS[event].has_tool else f"{EVENTS[event].matches} of {event}"
    if matcher_problem(event, matcher):
        return f"{whole} is not a valid JavaScript regular expression, so the hook never runs."
    if is_wholly_dead(event, matcher):
        return f"{whole} matches no {subject}, so the hook never runs."
    return (
        f'"{shortened(dead[0])}" in the matcher matches no {subject}, so the hook misses what it stands for.'
    )


def ignored_matcher(checkup: Checkup) -> Iterator[Finding]:
    for hook in checkup.hooks:
        if not EVENTS[hook.event].matches and hook.matcher not in (None, "", "*", ".*", ".+", "^.*$"):
            message = (
                f'{hook.event} takes no matcher, so despite "{shortened(hook.matcher)}" it always fires.'
            )
            position = hook.origin.document.position((*group_pointer(hook), "matcher"))
            yield Finding(position, message, "Remove the matcher, and test the input in the hook itself.")


def _respelled(event: str, matcher: str) -> str | None:
    """The matcher with its case and separators put right, if that is all that it needs."""
    if not re.fullmatch(r"[\w\-,| ]+", matcher):
        return None
    spellings = {value.lower(): value for value in (*matcher_values(event), *RETIRED_TOOLS)}
    words = re.findall(r"[\w-]+", matcher)
    servers = {
        word: f"{word.rstrip('_')}__.*"
        for word in words
        if re.fullmatch(r"mcp__[\w-]+", word) and is_dead_name(event, word)
    }
    if len(words) == 1 and servers:
        return servers[words[0]]
    fixed = "|".join(spellings.get(word.lower(), word) for word in words)
    return None if not fixed or dead_parts(event, fixed) else fixed


def _advice(event: str, part: str) -> str:
    if not EVENTS[event].has_tool:
        if values := matcher_values(event):
            return f"Use {listed(values[:8], 'or')}."
        return f"It is tested against the full {EVENTS[event].matches}."
    if re.match(r"[A-Z]\w+\(", part):
        first, *others = re.split(r"(?<=\))\|(?=[A-Z])", part)
        return _USE_IF.format(shortened(first)) + (" Give each rule a handler of its own." if others else "")
    if re.search(r"\*\.\w|\\\.\w|^\.\w|/\*", part):
        return _USE_IF.format("Edit(*.py)")
    if part.startswith("mcp"):
        return "Write mcp__SERVER__TOOL, or mcp__SERVER__.* for all of a server's tools."
    if part in RETIRED_TOOLS:
        return "Claude Code no longer has this tool. Files are changed by Edit and Write."
    return f'{suggest(part.strip(), TOOL_NAMES)}Join tool names with |, as in "Edit|Write"; "*" matches all.'
