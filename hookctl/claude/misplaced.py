"""Claude Code searches a whole file for what could be a guard hook, and drops the file if one is astray."""

from collections.abc import Iterator
from typing import Any

from hookctl.claude.events import EVENTS, GUARD_EVENTS
from hookctl.claude.problems import Problem
from hookctl.files.document import Document
from hookctl.files.values import Json, Pointer, as_list, as_object, dotted

_DEPTH = 3  # Below the value where a search starts. Lists count as a level.
# Their own keys are names that people choose, so they are not searched.
_NAMED_BY_PEOPLE = frozenset(
    {"env", "enabledPlugins", "pluginConfigs", "skillOverrides", "modelSettings", "lspServers"}
    | {"mcpServers", "managedMcpServers", "extraKnownMarketplaces", "additionalMarketplaces"}
)


def outside_hooks(document: Document) -> Iterator[Problem]:
    """What the top-level keys other than `hooks` hold."""
    others = {key: value for key, value in as_object(document.value).items() if key != "hooks"}
    yield from _below(document, (), others, _DEPTH + 1, True, _NAMED_BY_PEOPLE)


def inside_hooks(document: Document, pointer: Pointer, events: Json) -> Iterator[Problem]:
    """What the event map at `pointer` holds in places where no hook is read."""
    if "matcher" in events and events.get("hooks") and _is_group(events):
        yield _found(document, pointer, "is a group, without an event around it")
    for event, groups in events.items():
        place = (*pointer, event)
        if event in EVENTS and isinstance(groups, list):
            for index, group in enumerate(groups):
                yield from _in_group(document, (*place, index), group)
        elif event not in GUARD_EVENTS:
            # A list of groups under a misspelt event is only skipped.
            groups_count = event not in EVENTS and not isinstance(groups, list)
            yield from _search(document, place, groups, _DEPTH, groups_count, frozenset())


def _in_group(document: Document, pointer: Pointer, group: Any) -> Iterator[Problem]:
    handlers = as_list(as_object(group).get("hooks"))
    for index, handler in enumerate(handlers):  # What a handler's other keys hold is its own affair.
        if not GUARD_EVENTS.isdisjoint(as_object(handler)):
            yield from _search(document, (*pointer, "hooks", index), handler, 0, False, frozenset())
    if not handlers or not group.keys() <= {"hooks", "matcher"} or type(group.get("matcher", "")) is not str:
        rest = {**group, "hooks": None} if handlers else group
        yield from _search(document, pointer, rest, _DEPTH, False, frozenset())


def _search(
    document: Document, pointer: Pointer, value: Any, depth: int, groups_count: bool, exempt: frozenset[str]
) -> Iterator[Problem]:
    if groups_count and _is_group(value):
        yield _found(document, pointer, "holds hooks that are not under an event in hooks")
    elif isinstance(value, dict | list):
        yield from _below(document, pointer, value, depth, groups_count, exempt)


def _below(
    document: Document, pointer: Pointer, value: Any, depth: int, groups_count: bool, exempt: frozenset[str]
) -> Iterator[Problem]:
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if key in GUARD_EVENTS and item not in (None, []):
            yield _found(document, (*pointer, key), "is not directly under hooks")
        elif depth and isinstance(item, dict | list) and key not in exempt:
            yield from _search(
                document, (*pointer, key), item, depth - 1, groups_count and key not in EVENTS, exempt
            )


def _is_group(value: Any) -> bool:
    hooks = as_object(value).get("hooks")
    if isinstance(hooks, dict):
        return "matcher" in value or isinstance(hooks.get("type"), str)
    return bool(as_list(hooks))


def _found(document: Document, pointer: Pointer, words: str) -> Problem:
    return Problem(
        "misplaced-hooks", "dropped", document, pointer, f"{dotted(pointer) or 'the file'} {words}"
    )
