"""Hooks that get in each other's way."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache

from hookctl.claude.dead_matchers import matcher_values
from hookctl.claude.duplicates import identity, replacements
from hookctl.claude.events import EVENTS
from hookctl.claude.hooks import Hook
from hookctl.claude.matchers import listed_names, matches, matches_everything
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import fires_on, in_background, is_gate, position_of
from hookctl.doctor.verdicts import can_block
from hookctl.findings import Finding

_MAX_COMPARED = 20  # Keeps a file of near-copies linear.
_SHORT_TIMEOUT = 5
_CHOSEN_ENDING = r"""(?:endswith\(["']|\*)\.(\w+)"""
# A program that rewrites files: the kind of file, and the words of which one must be given.
_WRITERS = {
    **dict.fromkeys(("black", "isort"), ("Python", "")),
    **dict.fromkeys(("autopep8", "yapf", "autoflake"), ("Python", "-i --in-place")),
    "ruff": ("Python", "format --fix"),
    "prettier": ("JavaScript", "--write -w"),
    **dict.fromkeys(("eslint", "oxlint", "standard"), ("JavaScript", "--fix")),
    "biome": ("JavaScript", "--write --apply --fix"),
    **dict.fromkeys(("gofmt", "goimports", "gofumpt"), ("Go", "-w")),
    "rustfmt": ("Rust", ""),
    "cargo": ("Rust", "fmt --fix"),
    **dict.fromkeys(("rubocop", "standardrb"), ("Ruby", "-a -A --autocorrect --fix")),
}
_LINTERS = ("ruff", "eslint", "oxlint", "biome", "rubocop")


def guard_disarmed(checkup: Checkup) -> Iterator[Finding]:
    hooks = [hook for hook in checkup.hooks if is_gate(hook.event)]
    hooks = [hook for hook in hooks if hook.runs or hook.status == "duplicate"]
    replaced = replacements(hooks, _overlap)
    for hook in hooks:
        if (winner := replaced.get(hook.id)) and (weakness := _weakness(hook, winner)):
            key, effect = weakness
            message = f"This copy runs in place of the guard at {_place(hook)}, and {effect}."
            yield Finding(position_of(winner, key), message, "Remove this copy, or give it the same fields.")


def _weakness(guard: Hook, copy: Hook) -> tuple[str, str] | None:
    if in_background(guard):
        return None
    if in_background(copy):
        return "async", "runs in the background, where it cannot block"
    if guard.fields.get("onFailure") == "block" and copy.fields.get("onFailure") != "block":
        return "onFailure", "lets the call through if it fails"
    if (seconds := copy.fields.get("timeout", 600)) < min(guard.fields.get("timeout", 600), _SHORT_TIMEOUT):
        return "timeout", f"lets the call through after {seconds:g} s"
    return None


def runs_twice(checkup: Checkup) -> Iterator[Finding]:
    for earlier, later in _pairs(checkup.traced, _work):
        if identity(earlier) != identity(later):
            alike = earlier.origin.owner == later.origin.owner
            cause = "it is spelled differently" if alike else "each plugin and skill counts on its own"
            message = f"The hook at {_place(earlier)} does the same, and both run: {cause}."
            yield Finding(position_of(later, "command"), message, "Keep one of the two.")


def _work(each: Traced) -> list[Hashable]:
    """What a hook does, whichever way its script is named or started."""
    steps = [step for step in each.trace.steps if not step.position]
    code = steps[0].code if len(steps) == 1 else None
    if code and code.path and code.text:
        return [(code.path, *code.arguments, *code.command.redirects, *code.command.assignments.items())]
    text = each.hook.text.strip()
    return [(text, each.hook.origin.root if "CLAUDE_PLUGIN_" in text else None)]


def racing_writers(checkup: Checkup) -> Iterator[Finding]:
    yield from _commits_unchecked(checkup)
    after_calls = (each for each in checkup.traced if each.hook.event == "PostToolUse")
    after_edits = [each for each in after_calls if fires_on(each.hook, "Edit", "Write")]
    yield from _lints_meanwhile(after_edits)
    for earlier, later in _pairs(after_edits, _rewritten):
        one, other = (set(re.findall(_CHOSEN_ENDING, hook.text)) for hook in (earlier, later))
        if earlier.text != later.text and not (one and other and one.isdisjoint(other)):
            message = f"This and the hook at {_place(earlier)} rewrite a file at once, so one may be undone."
            yield Finding(
                position_of(later, "command"), message, "Run both from one handler, joined with &&."
            )


def _lints_meanwhile(after_edits: list[Traced]) -> Iterator[Finding]:
    """A linter that reads a file while another hook formats it."""
    formatters = {kind: each.hook for each in after_edits for kind in _rewritten(each)}
    for each in (each for each in after_edits if formatters and not any(_rewritten(each))):
        kinds = (_WRITERS[step.command.name][0] for step in each.trace.steps if step.command.name in _LINTERS)
        if other := next((formatters[kind] for kind in kinds if kind in formatters), None):
            message = f"Hooks run at once, so this may lint a file before {_place(other)} has formatted it."
            if _together(other, each.hook):
                yield Finding(
                    each.at(None), message, "Run both from one handler, joined with &&.", severity="note"
                )


def _commits_unchecked(checkup: Checkup) -> Iterator[Finding]:
    """Hooks of one event start together, whatever their order in the file."""
    stops = [each for each in checkup.traced if EVENTS[each.hook.event].loops and each.hook.runs]
    checks = [each for each in stops if can_block(each.trace)][:_MAX_COMPARED]
    for each in stops:
        steps = (step.command for step in each.trace.steps if step.command.name == "git")
        if not any({"commit", "push"} & {*command.arguments[:3]} for command in steps):
            continue
        others = (check.hook for check in checks if check is not each and check.hook.event == each.hook.event)
        if check := next(others, None):
            message = f"This commits or pushes without waiting for the check at {_place(check)}."
            yield Finding(each.at(None), message, "Run both from one handler, joined with &&.")


def _rewritten(each: Traced) -> Iterator[str]:
    """The kinds of file that a hook rewrites."""
    for command in (step.command for step in each.trace.steps if step.command.name in _WRITERS):
        (kind, needed), words = _WRITERS[command.name], set(command.arguments)
        if (not needed or words & set(needed.split())) and not words & {"--check", "--diff", "--version"}:
            yield kind


def _pairs(traced: list[Traced], keys: Callable[[Traced], Iterable[Hashable]]) -> Iterator[tuple[Hook, Hook]]:
    """Hooks that share a key and can fire together. Each comes once at most as the later one."""
    seen: dict[Hashable, list[Hook]] = {}
    for each in (each for each in traced if each.hook.runs):
        hook = each.hook
        for key in keys(each):
            others = seen.setdefault((hook.event, key), [])
            if earlier := next((other for other in others if _together(other, hook)), None):
                yield earlier, hook
                break
            if len(others) < _MAX_COMPARED:
                others.append(hook)


def _together(one: Hook, other: Hook) -> bool:
    rules = {hook.fields.get("if") or "" for hook in (one, other)}
    apart = one.status == other.status == "on-demand" and one.origin.owner != other.origin.owner
    return (len(rules) == 1 or "" in rules) and not apart and _overlap(one, other)


def _overlap(one: Hook, other: Hook) -> bool:
    return _matchers_overlap(one.event, one.matcher, other.matcher)


@cache
def _matchers_overlap(event: str, one: str | None, other: str | None) -> bool:
    if one == other or not one or not other or any(matches_everything(event, m) for m in (one, other)):
        return True
    names = {*matcher_values(event), *(listed_names(event, one) or ()), *(listed_names(event, other) or ())}
    return any(matches(event, one, name) and matches(event, other, name) for name in names)


def _place(hook: Hook) -> str:
    return f"{hook.position.file}:{hook.position.line}"
