"""The well-formed group that a malformed one evidently stands for."""

from collections.abc import Iterator
from typing import Any

from hookctl.claude.events import EVENTS
from hookctl.claude.hook_syntax import Declaration, handler_problems
from hookctl.files.values import Json, Pointer, as_list, as_object, value_at
from hookctl.findings import Replace

_FLAGS = ("async", "asyncRewake", "once")


def reshaped(settings: Any, pointer: Pointer) -> Replace | None:
    """A fix for the group in which `pointer` lies, if one leaves nothing wrong with that group."""
    if pointer[:1] != ("hooks",) or len(pointer) < 2:
        return None
    groups = value_at(settings, pointer[:2])
    if isinstance(groups, list) and (group := _group(value_at(settings, pointer[:3]))):
        return Replace(pointer[:3], group)
    if group := _group(groups):
        return Replace(pointer[:2], [group])
    return None


def _group(written: Any) -> Json | None:
    if not isinstance(written, dict):
        return None
    group = dict(written)
    if "hooks" not in group:  # The handler's fields are in the group itself.
        group["hooks"] = {key: group.pop(key) for key in written if key != "matcher"}
    if not isinstance(group["hooks"], list):
        group["hooks"] = [group["hooks"]]
    group["hooks"] = [handler_as_meant(handler) for handler in group["hooks"]]
    match group.get("matcher"):
        case [*names] if names and all(isinstance(name, str) and name.isidentifier() for name in names):
            group["matcher"] = "|".join(names)
    is_malformed = any(problem for handler in group["hooks"] for problem in handler_problems(handler))
    if is_malformed or not isinstance(group.get("matcher", ""), str):
        return None
    return group


def handler_as_meant(written: Any) -> Any:
    if not isinstance(written, dict):
        return written
    handler = dict(written)
    if "command" in written and "type" not in written:
        handler = {"type": "command", **written}
    for key, value in written.items():
        if key in _FLAGS and value in ("true", "false"):
            handler[key] = value == "true"
        elif key == "timeout" and isinstance(value, str) and value.isdecimal() and len(value) < 9:
            handler[key] = int(value)
    return handler


def command_joined(handler: Any) -> Any:
    """A command that is a list of words, as the line that it stands for."""
    words = as_object(handler).get("command")
    is_a_list = isinstance(words, list) and words and all(isinstance(word, str) for word in words)
    return {**handler, "command": " ".join(as_list(words))} if is_a_list else handler


def listed_hooks(settings: Json) -> Iterator[Declaration]:
    """The hooks of a `hooks` that is a list, in which each item names its event under some key."""
    for index, item in enumerate(map(as_object, as_list(settings.get("hooks")))):
        named = ((key, name) for key, value in item.items() for name in as_list(value) or [value])
        events = {name: key for key, name in named if isinstance(name, str) and name in EVENTS}
        own = {key: value for key, value in item.items() if key != "matcher" and key not in events.values()}
        inner = enumerate(as_list(own.get("hooks")))
        handlers: dict[Pointer, Any] = {("hooks", index, "hooks", place): each for place, each in inner}
        for pointer, handler in (handlers or {("hooks", index): own}).items():
            for event in events:
                yield Declaration(event, item.get("matcher"), handler, pointer, "hooks is a list")
