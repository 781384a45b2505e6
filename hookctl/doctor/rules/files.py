"""Files and entries that Claude Code rejects. The loader finds them; these rules say what is lost."""

import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from hookctl.claude.dead_rules import is_remark, well_formed
from hookctl.claude.events import EVENTS
from hookctl.claude.permissions.rules import RULE_LISTS
from hookctl.claude.problems import Problem
from hookctl.doctor.checkup import Checkup
from hookctl.doctor.hook_facts import event_meant_by
from hookctl.doctor.repair import with_hooks_merged, without_trailing_commas
from hookctl.doctor.reshaping import reshaped
from hookctl.errors import suggest
from hookctl.files.document import Document, JsonDocument, Position
from hookctl.files.values import Json, Pointer, as_list, as_object, dotted, value_at
from hookctl.findings import Finding, Fix, Move, ReplaceItem, Rewrite, listed, shortened

_MAX_HINTS = 50  # Finding a similar name is slow.
_SHAPE = 'The shape is "EVENT": [{"matcher": "...", "hooks": [{"type": "command", "command": "..."}]}].'


def invalid_json(checkup: Checkup) -> Iterator[Finding]:
    for problem in _problems(checkup, "invalid-json", "invalid-frontmatter"):
        document = problem.document
        if _looping_link(problem):
            continue  # The unread-settings rule explains it.
        if isinstance(document, JsonDocument) and (text := without_trailing_commas(document)):
            fixed = JsonDocument(document.path, document.encode(text))
            yield Finding(problem.position, _outcome(problem, fixed), "Remove the comma.", Rewrite(text))
        else:
            yield Finding(problem.position, _outcome(problem), "Correct it by hand.")


def looping_links(checkup: Checkup) -> Iterator[Finding]:
    message = "This link leads back to itself, so nothing in it loads."
    for link in filter(None, map(_looping_link, checkup.setup.problems)):
        yield Finding(Position(link, 1, 1), message, "Point it at the real folder.", evidence=link.name)


def _looping_link(problem: Problem) -> Path | None:
    if problem.effect != "unread":
        return None
    folders = problem.document.path.parents
    return next((folder for folder in folders if os.path.islink(folder) and not os.path.exists(folder)), None)


def duplicate_key(checkup: Checkup) -> Iterator[Finding]:
    documents = [layer.document for layer in checkup.setup.layers]
    documents += [d for hook in checkup.hooks if isinstance(d := hook.origin.document, JsonDocument)]
    for document in dict.fromkeys(documents):
        if not (repeated := document.overridden()):
            continue
        fix = None
        if merged := with_hooks_merged(document):
            fix = Rewrite(merged)
        for pointer, member in repeated:
            message = f"{dotted(pointer)} appears again below, and Claude Code reads only the last."
            yield Finding(document.position_at(member.start), message, "Merge the two.", fix)


def invalid_setting(checkup: Checkup) -> Iterator[Finding]:
    for problem in _problems(checkup, "invalid-setting", "invalid-rule"):
        finding = Finding(problem.position, _outcome(problem), "Correct the value, or remove it.")
        rule = value_at(problem.document.value, problem.pointer)
        if problem.kind != "invalid-rule":
            yield finding
        elif is_remark(rule):
            remedy = "Leave the brackets out of a heading, or remove it."
            yield finding._replace(remedy=remedy, evidence=shortened(str(rule)), severity="note")
        else:
            remedy = "Rules look like Bash(git push *), Read(.env) and WebFetch(domain:example.com)."
            yield finding._replace(remedy=remedy, evidence=shortened(str(rule)), fix=_repaired_rule(problem))


def _repaired_rule(problem: Problem) -> Fix | None:
    """Not an allow rule, since a fix never widens what is allowed."""
    rule = value_at(problem.document.value, problem.pointer)
    if problem.pointer[1] == "allow" or not isinstance(rule, str):
        return None
    repaired = well_formed(rule, str(problem.pointer[1]))
    return ReplaceItem(problem.pointer, repaired) if repaired else None


def invalid_hook(checkup: Checkup) -> Iterator[Finding]:
    fix_of = cache(lambda document, group: reshaped(document.value, group))
    for problem in _problems(checkup, "invalid-hook", "invalid-plugin"):
        pointer = problem.pointer
        if not _lacks_wrapper(problem):
            of_a_field = pointer[-3:-2] == ("hooks",) and len(pointer) > 4
            remedy = "Correct that field of the handler." if of_a_field else _SHAPE
            yield Finding(problem.position, _outcome(problem), remedy, fix_of(problem.document, pointer[:3]))


def unknown_event(checkup: Checkup) -> Iterator[Finding]:
    hints: dict[str, str] = {}
    for problem in _problems(checkup, "unknown-event"):
        name = str(problem.pointer[-1])
        if name == "hooks":
            continue  # The unread-hooks rule explains it.
        message = f"{name} is not an event, so Claude Code skips it and its hooks never run."
        remedy, fix = "Use one of Claude Code's events, such as PreToolUse, PostToolUse or Stop.", None
        if meant := event_meant_by(name):
            fix = Move(problem.pointer, (*problem.pointer[:-1], meant))
        if name not in hints and len(hints) < _MAX_HINTS:
            hints[name] = suggest(meant or name, EVENTS)
        if hints.get(name):
            remedy = f"{hints[name]}Event names are case-sensitive."
        yield Finding(problem.position, message, remedy, fix, name)


def misplaced_hooks(checkup: Checkup) -> Iterator[Finding]:
    """Hooks in a file that is read, but outside its `hooks` key."""
    remedy, reported = 'Put each event directly under "hooks", at the top level.', set()
    for problem in checkup.setup.problems:
        place = problem.document.path, problem.pointer[:1]
        if (problem.kind == "misplaced-hooks" or _lacks_wrapper(problem)) and place not in reported:
            reported.add(place)
            yield Finding(problem.position, _outcome(problem), remedy, _moved_in(problem.pointer))
    for layer in checkup.setup.layers:
        for pointer in _stray_events(layer.written, ()):
            if (layer.document.path, pointer[:1]) not in reported:
                message = f"{dotted(pointer)} is outside hooks, so Claude Code ignores it without a word."
                yield Finding(layer.document.position(pointer), message, remedy, _moved_in(pointer))


def _stray_events(holder: Json, place: Pointer) -> Iterator[Pointer]:
    for key, value in holder.items():
        pointer = (*place, key)
        if key in EVENTS and any(isinstance(group, dict) for group in as_list(value)):
            yield pointer
        elif pointer == ("hooks",):
            yield from _stray_events(as_object(as_object(value).get("hooks")), ("hooks", "hooks"))
        elif len(place) < 2 and not re.match(r"(?i)[_$]|.*(disabled|old|backup|example)", key):
            yield from _stray_events(as_object(value), pointer)  # Not those set aside on purpose.


def invalid_record(checkup: Checkup) -> Iterator[Finding]:
    for problem in _problems(checkup, "invalid-record"):
        message = f"{problem.message}. hookctl cannot change this scope's hooks, or read its silence list."
        yield Finding(problem.position, message, "Correct it by hand.")


def _problems(checkup: Checkup, *kinds: str) -> list[Problem]:
    """A merge conflict has a rule of its own."""
    conflicted = {place.file for places in checkup.conflicts.values() for place in places}
    problems = (problem for problem in checkup.setup.problems if problem.kind in kinds)
    return [problem for problem in problems if problem.document.path not in conflicted]


def _lacks_wrapper(problem: Problem) -> bool:
    return problem.kind == "invalid-plugin" and not problem.pointer


def _moved_in(pointer: Pointer) -> Fix | None:
    return Move(pointer, ("hooks", *pointer)) if len(pointer) == 1 and pointer[0] in EVENTS else None


def _outcome(problem: Problem, document: Document | None = None) -> str:
    outcome = f"{re.sub('^the ', 'The ', problem.message)}. {problem.consequence}"
    if problem.effect == "dropped" and (lost := _contents(document or problem.document)):
        outcome += f", with its {listed(lost)}"
    return f"{outcome}."


@lru_cache(maxsize=8)  # Asked for each of a file's problems.
def _contents(document: Document) -> list[str]:
    value = as_object(document.value)
    counts = {
        "hook": sum(
            len(as_list(as_object(group).get("hooks"))) or 1
            for groups in as_object(value.get("hooks")).values()
            for group in as_list(groups)
        ),
        "permission rule": sum(len(as_list(value_at(value, ("permissions", name)))) for name in RULE_LISTS),
        "env variable": len(as_object(value.get("env"))),
    }
    return [f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
