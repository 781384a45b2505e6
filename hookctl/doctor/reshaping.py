"""The well-formed group that a malformed one evidently stands for."""

from typing import Any

from hookctl.claude.hook_syntax import handler_problems
from hookctl.files.values import Json, Pointer, value_at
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
