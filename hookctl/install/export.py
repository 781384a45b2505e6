"""A scope's templates and rules as a plugin, or as managed settings, to reach many repositories at once."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from hookctl import __version__
from hookctl.claude.site import Site
from hookctl.editing.plan import Plan
from hookctl.errors import HookctlError
from hookctl.files.values import Json, as_list, as_object
from hookctl.install.generated import parse_generated
from hookctl.install.generating import generate
from hookctl.install.handlers import entries_of, starts_file
from hookctl.install.launch import PLUGIN_ROOT, SYSTEM_FOLDER, Launch
from hookctl.install.members import Member
from hookctl.install.record import check_version
from hookctl.install.targets import GENERATED
from hookctl.runtime.launch.compiling import digest_of

DROP_IN = "managed-settings.d/50-hookctl.json"


def stage_plugin(plan: Plan, folder: Path, members: Sequence[Member], author: str) -> None:
    """In an existing plugin, the other hooks and the manifest's other fields stay."""
    generated = _stage_generated(plan, folder, members, "plugin")
    _stage_hooks(plan, folder / "hooks/hooks.json", members, Launch(PLUGIN_ROOT))
    path = folder / ".claude-plugin/plugin.json"
    name = re.sub(r"[^a-z0-9]+", "-", folder.name.lower()).strip("-") or "team-hooks"
    manifest = {"name": name, "author": {"name": author}, **plan.settings(path).value}
    if "+" in str(
        manifest.get("version", "+")
    ):  # Claude Code updates a plugin only when its version changes.
        manifest["version"] = f"{__version__}+{digest_of(generated)[:8]}"
    if str(manifest.get("description", "hookctl:")).startswith("hookctl:"):
        manifest["description"] = f"hookctl: {', '.join(member.name for member in members)}"
    _stage_json(plan, path, manifest)


def stage_managed(plan: Plan, site: Site, folder: Path, members: Sequence[Member]) -> None:
    """Any other folder than this machine's own is for copying, so the handlers name the system's."""
    _stage_generated(plan, folder, members, "managed")
    place = folder.as_posix() if is_managed_folder(site, folder) else SYSTEM_FOLDER
    _stage_hooks(plan, folder / DROP_IN, members, Launch(place))


def is_managed_folder(site: Site, folder: Path) -> bool:
    return site.managed is not None and site.tree.resolve(site.managed) == site.tree.resolve(folder)


def _stage_generated(plan: Plan, folder: Path, members: Sequence[Member], scope: str) -> bytes:
    path = folder / GENERATED
    present = parse_generated(plan.read(path))
    if present:
        check_version(present.version, path)
    if present and present.scope != scope:
        raise HookctlError(
            f"this folder holds the {present.scope} scope's hooks", "Export to another folder.", path
        )
    content = generate(
        [member._replace(installed=member.installed._replace(source="")) for member in members], scope
    )
    plan.write(path, content, "script", 0o644)  # Every user of the machine runs it.
    return content


def _stage_hooks(plan: Plan, path: Path, members: Sequence[Member], launch: Launch) -> None:
    value = plan.settings(path).value
    events = {
        event: [group for group in as_list(groups) if not _is_ours(group)]
        for event, groups in as_object(value.get("hooks")).items()
    }
    for entry in entries_of(members, launch):
        events.setdefault(entry.event, []).append(entry.group)
    _stage_json(plan, path, {**value, "hooks": {event: groups for event, groups in events.items() if groups}})


def _is_ours(group: object) -> bool:
    handlers = as_list(as_object(group).get("hooks"))
    return len(handlers) == 1 and starts_file(handlers[0], GENERATED)


def _stage_json(plan: Plan, path: Path, value: Json) -> None:
    if plan.read(path) is None:
        plan.write(path, (json.dumps(value, indent=2) + "\n").encode(), "settings", 0o644)
    else:
        plan.change_to(path, value)
