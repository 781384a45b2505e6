"""The switches that turn hooks off wholesale."""

import re
from collections.abc import Mapping
from typing import Any

from hookctl.claude.hooks import Hook, Origin
from hookctl.claude.matchers import finds
from hookctl.claude.merge import Merged
from hookctl.files.values import Json, as_list, as_object

_BARE_MODES = ("CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE")


def apply_switches(hooks: list[Hook], merged: Merged, env: Mapping[str, str] | None = None) -> list[Hook]:
    managed = {
        key: value
        for layer in merged.layers
        if layer.scope == "managed"
        for key, value in layer.written.items()
    }
    if any(problem.effect == "fatal" for layer in merged.layers for problem in layer.problems):
        return [
            hook.stopped("blocked", "a managed file is invalid, so Claude Code will not start")
            for hook in hooks
        ]
    if managed.get("disableAllHooks") is True:
        return [
            hook.stopped("blocked", "switched off by disableAllHooks in managed settings") for hook in hooks
        ]

    variables = {**(env or {}), **as_object(merged.get("env"))}
    bare = [name for name in _BARE_MODES if str(variables.get(name)).lower() in ("1", "true", "yes", "on")]
    plugins_only = False
    if _is_on(managed.get("allowManagedHooksOnly")):
        reason = "managed settings allow only their own hooks (allowManagedHooksOnly)"
    elif bare:
        reason = f"switched off by the variable {bare[0]}"
    elif merged.get("disableAllHooks") is True:
        reason = (
            f"switched off by disableAllHooks in {merged.sources('disableAllHooks')[-1].layer.scope} settings"
        )
    elif only_from_plugins(merged, "hooks"):
        reason, plugins_only = (
            "managed settings allow only plugins' hooks (strictPluginOnlyCustomization)",
            True,
        )
    else:
        return hooks
    return [hook if _exempt(hook.origin, plugins_only) else hook.stopped("blocked", reason) for hook in hooks]


def only_from_plugins(merged: Merged, part: str) -> bool:
    """Whether managed settings keep users and projects from adding hooks, skills or agents."""
    strict = merged.get("strictPluginOnlyCustomization")
    return part in strict if isinstance(strict, list) else _is_on(strict)


def why_forbidden(merged: Merged, source: Json) -> str:
    """Why managed settings rule out the plugins of a marketplace with this source, or nothing."""
    if any(_covers(as_object(rule), source) for rule in as_list(merged.get("blockedMarketplaces"))):
        return "managed settings block its marketplace (blockedMarketplaces)"
    allowed = merged.get("strictKnownMarketplaces")
    if allowed is None or any(_covers(as_object(rule), source) for rule in as_list(allowed)):
        return ""
    return "managed settings do not list its marketplace (strictKnownMarketplaces)"


def _covers(rule: Json, source: Json) -> bool:
    kind = rule.get("source")
    if kind == "pathPattern":
        return source.get("source") in ("directory", "file") and finds(
            str(rule.get(kind)), str(source.get("path"))
        )
    if kind == "hostPattern":
        url = "github.com" if source.get("source") == "github" else str(source.get("url", ""))
        host = re.split(r"[/:]", url.rpartition("://")[2].partition("/")[0].rpartition("@")[2])[0]
        return bool(host) and finds(str(rule.get(kind)), host)
    owner, _, name = str(rule.get("repo")).partition("/")
    if name == "*":
        return str(source.get("repo")).startswith(f"{owner}/")
    return all(
        rule.get(key) == source.get(key) for key in {"source", "repo", "url", "path", "ref"} & rule.keys()
    )


def _is_on(value: Any) -> bool:
    """A restriction with an invalid value holds."""
    return value is not False and value not in (None, "false")


def _exempt(origin: Origin, plugins_only: bool) -> bool:
    marketplace = origin.owner.partition(":")[0].partition("@")[2]
    if plugins_only:
        return origin.level == "managed" or marketplace not in ("", "skills-dir")
    return origin.level == "managed" and origin.scope in ("managed", "plugin") and marketplace != "skills-dir"
