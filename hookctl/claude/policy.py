"""The switches that turn hooks off wholesale."""

from hookctl.claude.hooks import Hook, Origin
from hookctl.claude.merge import Merged
from hookctl.files.values import as_list


def apply_switches(hooks: list[Hook], merged: Merged) -> list[Hook]:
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

    strict = managed.get("strictPluginOnlyCustomization")
    plugins_only = False
    if managed.get("allowManagedHooksOnly", False) is not False:  # An invalid value counts as true.
        reason = "managed settings allow only their own hooks (allowManagedHooksOnly)"
    elif merged.get("disableAllHooks") is True:
        reason = (
            f"switched off by disableAllHooks in {merged.sources('disableAllHooks')[-1].layer.scope} settings"
        )
    elif strict is True or "hooks" in as_list(strict):
        reason, plugins_only = (
            "managed settings allow only plugins' hooks (strictPluginOnlyCustomization)",
            True,
        )
    else:
        return hooks
    return [hook if _exempt(hook.origin, plugins_only) else hook.stopped("blocked", reason) for hook in hooks]


def _exempt(origin: Origin, plugins_only: bool) -> bool:
    marketplace = origin.owner.partition(":")[0].partition("@")[2]
    return origin.level == "managed" or (plugins_only and marketplace not in ("", "skills-dir"))
