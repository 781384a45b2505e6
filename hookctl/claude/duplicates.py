"""Which copy of a repeated hook runs. Claude Code decides among the hooks that matched an event."""

from collections.abc import Callable, Iterable

from hookctl.claude.hook_syntax import HANDLER_FIELDS
from hookctl.claude.hooks import Hook
from hookctl.claude.matchers import listed_names, matches, matches_everything
from hookctl.files.values import canonical

_IDENTITY = {
    "command": ("command", "args"),
    "http": ("url",),
    "mcp_tool": ("server", "tool", "input"),
    "prompt": ("prompt",),
    "agent": ("prompt",),
}


def identity(hook: Hook) -> tuple[object, ...]:
    """What makes two hooks copies. All settings files share one namespace; each plugin has its own."""
    fields = hook.fields
    parts = (fields.get(key) for key in _IDENTITY[hook.type])
    same = tuple(part if part is None or isinstance(part, str) else (canonical(part),) for part in parts)
    return hook.origin.owner, hook.event, hook.type, fields.get("if", ""), fields.get("shell", "bash"), same


def replacements(
    hooks: Iterable[Hook], covers: Callable[[Hook, Hook], bool] = lambda *_: True
) -> dict[str, Hook]:
    """For the id of each hook that gives way, the copy that runs instead. `hooks` are weakest first."""
    copies: dict[object, list[Hook]] = {}
    replaced = {}
    for hook in reversed([hook for hook in hooks if hook.type in _IDENTITY]):
        later = copies.setdefault(identity(hook), [])
        if winner := next((other for other in later if _replaces(other, hook) and covers(other, hook)), None):
            replaced[hook.id] = winner
        elif len(later) < 50:  # Keeps a file of near-copies linear.
            later.append(hook)
    return replaced


def mark_duplicates(hooks: list[Hook]) -> list[Hook]:
    """Mark the hooks that give way on every event that they match."""
    replaced = replacements((hook for hook in hooks if hook.runs), _always_matches_too)
    return [
        hook.stopped("duplicate", f"its copy {winner.id} ({winner.scope}) runs instead")
        if (winner := replaced.get(hook.id))
        else hook
        for hook in hooks
    ]


def _replaces(later: Hook, earlier: Hook) -> bool:
    """A managed hook absorbs only an exact copy; one that differs runs as well."""
    if later.scope != "managed" or earlier.scope == "managed":
        return True
    return all(later.fields.get(key) == earlier.fields.get(key) for key in HANDLER_FIELDS[later.type])


def _always_matches_too(later: Hook, earlier: Hook) -> bool:
    if later.matcher == earlier.matcher or matches_everything(later.event, later.matcher):
        return True
    names = listed_names(earlier.event, earlier.matcher or "*")
    return bool(names) and all(matches(later.event, later.matcher, name) for name in names or ())
