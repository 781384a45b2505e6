"""Keys that look like settings, and that Claude Code ignores without a word."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from hookctl.claude.keys import KNOWN_KEYS, PERMISSION_KEYS
from hookctl.files.values import Json, Pointer, as_object, dotted, value_at

_MAX_KEYS = 30  # In one object: finding a similar name is slow.

_FOR_ALLOWED_DOMAINS = {"allowedHosts", "allowHosts", "allowDomains", "allowlist", "allow"}
_DENY_EACH = "Deny each path in permissions.deny, as Read(PATH)."
_LIKE_A_SETTING = r"(?!.*(Comment|Note|Name|Description|Version|Hooks))[a-z]+([A-Z][a-z]+)+"
_WRAPPERS = ("settings", "config", "options", "preferences", "claude")


class DeadKey(NamedTuple):
    pointer: Pointer
    reason: str
    remedy: str
    meant: Pointer | None = None  # The key that takes the same value.


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {name: value for names, value in rows.items() for name in names.split()}


# By their folded names: flags of the command line, options of the SDK, and guesses.
_OTHER_NAMES = _table(
    {
        "allowedtools allowtools allowed allowlist allowedcommands autoapprove": "permissions.allow",
        "autoapprovetools autoapprovetooluse": "permissions.allow",
        "disallowedtools deniedtools blockedtools denied denylist blockedcommands": "permissions.deny",
        "requireapproval requiresapproval requireconfirmation confirm alwaysask": "permissions.ask",
        "permissionmode permissionsmode": "permissions.defaultMode",
        "environment envvars environmentvariables": "env",
        "defaultmodel": "model",
        "thinking extendedthinking alwaysthinking": "alwaysThinkingEnabled",
        "plugins": "enabledPlugins",
        "permission": "permissions",
    }
)
_KEPT_ELSEWHERE = _table(
    {
        "mcpservers mcp": "MCP servers go in .mcp.json, or are added with `claude mcp add`.",
        "ignorepatterns ignorefiles": _DENY_EACH,
        "excludepatterns excludedfiles": _DENY_EACH,
        "custominstructions instructions systemprompt appendsystemprompt": "Instructions go in CLAUDE.md.",
        "rules context contextfiles": "Claude reads CLAUDE.md and the files in .claude/rules by itself.",
        "customcommands slashcommands commands": "Each command is a file in .claude/skills.",
        "skills skillpaths": "Each skill is a folder in .claude/skills.",
        "agents subagents": "Each subagent is a file in .claude/agents.",
        "dangerouslyskippermissions bypasspermissions": "The mode is set by permissions.defaultMode.",
    }
)


def dead_keys(settings: Json) -> Iterator[DeadKey]:
    """A key that resembles nothing is left alone, since a newer version may have it."""
    permissions = as_object(settings.get("permissions"))
    unknown: list[list[Pointer]] = [
        [(key,) for key in settings if key not in KNOWN_KEYS],
        [("permissions", key) for key in permissions if key not in PERMISSION_KEYS],
    ]
    for pointers in unknown:
        yield from filter(None, map(_explained, islice(pointers, _MAX_KEYS)))
    for key in (key for key in permissions if _holds_decisions(permissions[key])):
        remedy = "Rules of all tools go in permissions.allow, deny and ask, as in Bash(git status)."
        if key not in PERMISSION_KEYS and not _explained(("permissions", key)):
            yield DeadKey(("permissions", key), "it is not a setting", remedy)
    for key in as_object(value_at(settings, ("sandbox", "network"))).keys() & _FOR_ALLOWED_DOMAINS:
        yield DeadKey(("sandbox", "network", key), "it is not a setting", "The setting is allowedDomains.")
    for key in as_object(settings.get("sandbox")).keys() & {
        "allowedDomains",
        "allowedNetworkDomains",
        "allowedHosts",
    }:
        yield DeadKey(
            ("sandbox", key), "it is not a setting", "The setting is sandbox.network.allowedDomains."
        )
    for wrapper in _WRAPPERS:
        if inner := [key for key in as_object(settings.get(wrapper)) if key in KNOWN_KEYS - {"hooks"}]:
            yield DeadKey((wrapper,), "it is not a setting", f"Move {inner[0]} to the top level.")


def _holds_decisions(value: object) -> bool:
    """As in `{"allow": [...]}`, and in `{"Bash": "allow"}`."""
    table = as_object(value)
    return any(word in ("allow", "deny", "ask") for word in (*table, *table.values()))


def unfamiliar_keys(settings: Json) -> list[str]:
    """Those that `dead_keys` leaves alone, other than remarks."""
    explained = {key.pointer[0] for key in dead_keys(settings)}
    unknown = islice((key for key in settings if key not in KNOWN_KEYS), _MAX_KEYS)
    return [key for key in unknown if key not in explained and re.fullmatch(_LIKE_A_SETTING, key)]


def _explained(pointer: Pointer) -> DeadKey | None:
    key = str(pointer[-1])
    folded = key[:100].lower().replace("_", "").replace("-", "")
    if not key[:1].isalpha() or folded == "hooks":  # A remark; and misplaced hooks have their own report.
        return None
    if folded in _KEPT_ELSEWHERE:
        return DeadKey(pointer, "it is not a setting", _KEPT_ELSEWHERE[folded])
    if folded in _OTHER_NAMES:
        return DeadKey(pointer, "it is not a setting", f"The setting is {_OTHER_NAMES[folded]}.")
    if key.startswith(("CLAUDE_", "ANTHROPIC_", "MAX_", "BASH_", "DISABLE_")):
        return DeadKey(pointer, "a variable counts only inside env", "Move it into env.")
    beside, apart = KNOWN_KEYS, PERMISSION_KEYS
    if len(pointer) > 1:
        beside, apart = apart, beside
    if key in apart:
        return _at_wrong_level(pointer)
    if name := _near_miss(folded, beside - {"hooks"}):
        return DeadKey(pointer, "it is not a setting", f"Did you mean {dotted((*pointer[:-1], name))}?")
    return None


def _at_wrong_level(pointer: Pointer) -> DeadKey:
    if len(pointer) > 1:
        return DeadKey(pointer, "it counts only at the top level", "Move it out of permissions.", pointer[1:])
    meant = ("permissions", *pointer)
    return DeadKey(pointer, "it counts only inside permissions", "Move it into permissions.", meant)


def _near_miss(folded: str, names: Collection[str]) -> str | None:
    from difflib import get_close_matches

    spellings = {name.lower(): name for name in names}
    found = get_close_matches(folded, spellings, n=1, cutoff=0.93)
    return spellings[found[0]] if found else None
