"""Finding plugins: through marketplaces, and in a skills folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hookctl.claude.merge import Merged
from hookctl.claude.problems import Problem, fault_of
from hookctl.claude.site import Site
from hookctl.claude.trust import Trust
from hookctl.files.document import JsonDocument, read_json
from hookctl.files.values import Json, Pointer, as_list, as_object, value_at

MANIFEST = ".claude-plugin/plugin.json"
MAX_PLUGIN_BYTES = 16 * 1024 * 1024
UNTRUSTED = "this folder is not trusted yet"


class Entry(NamedTuple):
    """What a marketplace says about a plugin."""

    document: JsonDocument
    pointer: Pointer

    @property
    def fields(self) -> Json:
        return as_object(value_at(self.document.value, self.pointer))


class Plugin(NamedTuple):
    id: str  # name@marketplace
    root: Path
    level: str  # The scope that enables it.
    manifest: JsonDocument | None
    entry: Entry | None = None
    off: str = ""  # Why it does not load.


class _Marketplace(NamedTuple):
    entries: dict[str, Entry]
    folder: Path | None  # Set if its plugins run from where they are, not from the cache.
    off: str = ""


def find_plugins(site: Site, merged: Merged, trust: Trust, problems: list[Problem]) -> list[Plugin]:
    """Every plugin that `enabledPlugins` names and that is on this machine, and those in skills folders."""
    finder = _Finder(site, merged, problems)
    enabled = as_object(merged.get("enabledPlugins"))
    plugins = [plugin for name in enabled if (plugin := finder.from_marketplace(name))]
    folders = [("user", site.config)] if site.config else []
    if not site.is_config(site.start / ".claude"):
        folders.append(("project", site.start / ".claude"))
    seen: set[str] = set()
    for level, folder in folders:
        for plugin in finder.in_skills_folder(level, folder / "skills"):
            if plugin.id in seen:
                plugin = plugin._replace(off="an earlier plugin has the same name")
            elif level == "project" and trust < Trust.FULL:
                plugin = plugin._replace(off=plugin.off or UNTRUSTED)
            seen.add(plugin.id)
            plugins.append(plugin)
    return plugins


class _Finder:
    def __init__(self, site: Site, merged: Merged, problems: list[Problem]) -> None:
        self.site = site
        self.merged = merged
        self.problems = problems
        self.marketplaces: dict[str, _Marketplace] = {}
        self.known = site.config and self.read(site.config / "plugins/known_marketplaces.json")
        self.installed = site.config and self.read(site.config / "plugins/installed_plugins.json")

    def read(self, path: Path) -> JsonDocument | None:
        document = read_json(self.site.tree, path, MAX_PLUGIN_BYTES)
        if document and (fault := fault_of(document)):
            self.problems.append(fault)
        return document

    def switch(self, plugin_id: str) -> tuple[str, str] | None:
        """The scope whose `enabledPlugins` decides, and why the plugin is off if it is."""
        if not (sources := self.merged.sources("enabledPlugins", plugin_id)):
            return None
        scope = sources[-1].layer.scope
        return scope, f"the plugin is switched off in {scope} settings" if sources[-1].value is False else ""

    def in_skills_folder(self, level: str, folder: Path) -> Iterator[Plugin]:
        for name in self.site.tree.names(folder):
            if manifest := self.read(folder.joinpath(name, MANIFEST)):
                fields = as_object(manifest.value)
                plugin_id = f"{fields.get('name', name)}@skills-dir"
                default = "the plugin is off by default" if fields.get("defaultEnabled") is False else ""
                _, off = self.switch(plugin_id) or (level, default)
                yield Plugin(plugin_id, folder / name, level, manifest, off=off)

    def from_marketplace(self, plugin_id: str) -> Plugin | None:
        name, _, market_name = plugin_id.rpartition("@")
        if market_name not in self.marketplaces:
            self.marketplaces[market_name] = self.marketplace(market_name)
        market = self.marketplaces[market_name]
        entry = market.entries.get(name)
        source = entry and entry.fields.get("source")
        if market.folder and isinstance(source, str):
            root: Path | None = market.folder / source
        else:
            root = self.install_path(plugin_id) if entry else None
        if root is None or not self.site.tree.is_dir(root):
            return None
        level, off = self.switch(plugin_id) or ("user", "")
        return Plugin(plugin_id, root, level, self.read(root / MANIFEST), entry, off or market.off)

    def install_path(self, plugin_id: str) -> Path | None:
        installs = as_list(value_at(self.installed.value, ("plugins", plugin_id))) if self.installed else []
        here = (None, str(self.site.start), str(self.site.root))
        ranked = sorted(map(as_object, installs), key=lambda install: install.get("projectPath") not in here)
        return next(
            (Path(path) for install in ranked if isinstance(path := install.get("installPath"), str)), None
        )

    def marketplace(self, name: str) -> _Marketplace:
        known = as_object(value_at(self.known.value, (name,))) if self.known else {}
        declared, off = ({}, "") if known else self.declared(name)
        source = as_object((known or declared).get("source"))
        local = source.get("source") in ("directory", "file")
        location = source.get("path") if local else known.get("installLocation")
        if not isinstance(location, str):
            return _Marketplace({}, None)
        path = self.site.start / location
        index = path / ".claude-plugin/marketplace.json" if self.site.tree.is_dir(path) else path
        if not (document := self.read(index)):
            return _Marketplace({}, None)
        entries = {
            str(as_object(fields).get("name")): Entry(document, ("plugins", number))
            for number, fields in enumerate(as_list(value_at(document.value, ("plugins",))))
        }
        return _Marketplace(entries, index.parent.parent if local else None, off)

    def declared(self, name: str) -> tuple[Json, str]:
        """A marketplace that only settings name, and why it does not load if it does not."""
        for key in ("extraKnownMarketplaces", "additionalMarketplaces"):
            if declaration := self.merged.get(key, name):
                return as_object(declaration), ""
            for layer in self.merged.layers:
                if layer.scope == "project" and (declaration := value_at(layer.written, (key, name))):
                    return as_object(declaration), UNTRUSTED
        return {}, ""
