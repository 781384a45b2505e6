"""Which copy of a repeated hook runs. Claude Code decides among the hooks that matched an event."""

from collections.abc import Callable, Iterable

from hookctl.claude.hook_syntax import HANDLER_FIELDS
from hookctl.claude.hooks import Hook
from hookctl.claude.matchers import listed_names, matches, matches_everything
from hookctl.files.values import as_list, as_object, canonical, value_at

_IDENTITY = {
    "command": ("command", "args"),
    "http": ("url",),
    "mcp_tool": ("server", "tool", "input"),
    "prompt": ("prompt",),
    "agent": ("prompt",),
}


def identity(hook: Hook) -> tuple[object, ...]:
    """What makes two hooks copies. Each plugin and skill has a namespace; the rest share one."""
    owner = "" if hook.scope == "agent" and hook.status != "on-demand" else hook.origin.owner
    fields = hook.fields
    parts = (fields.get(key) for key in _IDENTITY[hook.type])
    same = tuple(part if part is None or isinstance(part, str) else (canonical(part),) for part in parts)
    return owner, hook.event, hook.type, fields.get("if", ""), fields.get("shell", "bash"), same


def replacements(
    hooks: Iterable[Hook], covers: Callable[[Hook, Hook], bool] = lambda *_: True
) -> dict[str, Hook]:
    """For the id of each hook that gives way, the copy that runs instead. `hooks` are weakest first."""
    hooks = [hook for hook in hooks if hook.type in _IDENTITY]
    replaced = _repeats_of_managed(hooks)
    copies: dict[object, list[Hook]] = {}
    # The last copy wins, except that a managed hook that can block never gives way to one that cannot.
    ranked = sorted(hooks, key=lambda hook: hook.scope != "managed" or not _is_async(hook))
    for hook in reversed(ranked):
        if hook.id in replaced:
            continue
        # Managed hooks run in a round of their own, so they never meet the others.
        later = copies.setdefault((hook.scope == "managed", identity(hook)), [])
        if winner := next((other for other in later if covers(other, hook)), None):
            replaced[hook.id] = winner
        elif len(later) < 50:  # Keeps a file of near-copies linear.
            later.append(hook)
    return replaced


def mark_duplicates(hooks: list[Hook]) -> list[Hook]:
    """Mark the hooks that give way on every event that they match."""
    replaced = replacements((hook for hook in hooks if hook.status == "active"), _always_matches_too)
    return [
        hook.stopped("duplicate", f"its copy {winner.id} ({winner.scope}) runs instead")
        if (winner := replaced.get(hook.id))
        else hook
        for hook in hooks
    ]


def _is_async(hook: Hook) -> bool:
    return hook.fields.get("async") is True


def _repeats_of_managed(hooks: list[Hook]) -> dict[str, Hook]:
    """A group in other settings is dropped only if the whole of it equals a managed group."""
    if not any(hook.scope == "managed" for hook in hooks):
        return {}
    contents: dict[object, str] = {}

    def key(hook: Hook) -> tuple[object, ...]:
        place = id(hook.origin.document), hook.pointer[:-1]
        if place not in contents:
            handlers = as_list(value_at(hook.origin.document.value, hook.pointer[:-1]))
            contents[place] = canonical([_known_fields(handler) for handler in handlers])
        return hook.matcher, contents[place], identity(hook)

    managed = {key(hook): hook for hook in hooks if hook.scope == "managed"}
    others = (hook for hook in hooks if hook.scope != "managed" and not hook.origin.owner)
    return {hook.id: winner for hook in others if (winner := managed.get(key(hook)))}


def _known_fields(handler: object) -> dict[str, object]:
    fields = as_object(handler)
    known = HANDLER_FIELDS.get(str(fields.get("type")), frozenset())
    return {key: value for key, value in fields.items() if key in known}


def _always_matches_too(later: Hook, earlier: Hook) -> bool:
    if later.matcher == earlier.matcher or matches_everything(later.event, later.matcher):
        return True
    names = listed_names(earlier.event, earlier.matcher or "*")
    return bool(names) and all(matches(later.event, later.matcher, name) for name in names or ())
