"""Files that people take for settings, and that Claude Code does not read."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hookctl.claude.events import EVENTS
from hookctl.claude.hook_syntax import Declaration, read_hooks
from hookctl.claude.loader import Setup
from hookctl.claude.site import Site
from hookctl.files.document import JsonDocument, read_json
from hookctl.files.values import as_object

# Where people put settings, below `.claude`, in the belief that Claude Code looks there.
_STRAY_NAME = (
    r"(?i)(hooks/)?(hooks?|config|claude|permissions|(local[._-]|managed-)?settings?)"
    r"([._-](local|project|user))?\.(json[c5]?|ya?ml|toml)|settings\.d/.*\.json"
)


class Stray(NamedTuple):
    document: JsonDocument
    remedy: str  # Where its content belongs.


def claude_folders(site: Site) -> list[Path]:
    return list(dict.fromkeys(folder for folder in (site.start / ".claude", site.config) if folder))


def stray_settings(setup: Setup) -> list[Stray]:
    site = setup.site
    remedies: dict[Path, str] = {}
    for folder in claude_folders(site):
        below = ("", "hooks/", "settings.d/")
        names = [place + name for place in below for name in site.tree.names(folder / place)]
        paths = [folder / name for name in names if re.fullmatch(_STRAY_NAME, name)]
        paths += [folder.parent / name for name in (".claude.json", "claude.json", ".claude-hooks.json")]
        if site.home and folder == site.config:
            paths += [site.home / ".config" / name / "settings.json" for name in ("claude", "claude-code")]
        elif "settings.json" not in names:  # Otherwise one at the top is a template for something else.
            paths += [folder.parent / "settings.json", folder.parent / "claude/settings.json"]
        remedies |= dict.fromkeys(paths, f"Move them to {folder / 'settings.json'}.")
    return list(_unread(setup, remedies))


def stray_hook_files(setup: Setup) -> list[Stray]:
    """Those of plugins and skills."""
    remedies = {}
    for root in (plugin.root for plugin in setup.plugins if not plugin.off):
        for name in ("hooks.json", ".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json"):
            remedies[root / name] = "Move the file to hooks/hooks.json at the plugin's root."
    for skill in (each for each in setup.extensions if each.kind == "skill" and not each.plugin):
        folder = skill.document.path.parent
        names = setup.site.tree.names(folder)
        for name in ("hooks.json", "hooks/hooks.json"):
            if name.partition("/")[0] in names and ".claude-plugin" not in names:
                remedies[folder / name] = "Declare them under `hooks:` in the frontmatter of SKILL.md."
    return list(_unread(setup, remedies))


def hooks_only_in(document: JsonDocument, loaded: set[str]) -> list[Declaration]:
    """With or without a `hooks` key around them. `loaded` has the `what_runs` of those to leave out."""
    declared = read_hooks(document, ("hooks",) if "hooks" in as_object(document.value) else ()).declarations
    return [each for each in declared if each.event in EVENTS and what_runs(each.handler) not in loaded]


def what_runs(handler: object) -> str:
    """Its command, without the folders by which a copy may reach the same script."""
    return re.sub(r"""(?<!\S)\S*/|["']""", "", str(as_object(handler).get("command")))


def _unread(setup: Setup, remedies: dict[Path, str]) -> Iterator[Stray]:
    read = {layer.document.path for layer in setup.layers}
    for path, remedy in remedies.items():
        if path not in read and (document := read_json(setup.site.tree, path)):
            yield Stray(document, remedy)
