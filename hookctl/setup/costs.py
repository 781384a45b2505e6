"""What each way of extending Claude Code puts into the context of every session here."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hookctl.claude.extensions import Extension
from hookctl.claude.loader import Setup
from hookctl.claude.site import Site
from hookctl.claude.trust import state_of
from hookctl.files.document import read_json
from hookctl.files.frontmatter import Markdown, read_markdown
from hookctl.files.values import Json, as_list, as_object, value_at

CHARACTERS_PER_TOKEN = 4  # A rule of thumb for English.
_MAX_DESCRIPTION = 1536  # Claude Code cuts a longer one.
_MAX_RULE_DEPTH = 5


class Costs(NamedTuple):
    hooks: int
    skills: dict[str, int]  # Each listed skill, and the characters of its line.
    memory: dict[Path, int]  # Each file that is loaded whole, and its characters.
    servers: list[str]  # What their tools cost, only the servers can say.


def costs_of(setup: Setup) -> Costs:
    hooks = sum(hook.status == "active" for hook in setup.hooks)
    memory = {file.path: len(file.text) for file in _memory_files(setup.site)}
    return Costs(hooks, _skill_lines(setup.extensions), memory, _servers(setup))


def tokens(characters: int) -> int:
    return -(-characters // CHARACTERS_PER_TOKEN)


def _skill_lines(extensions: list[Extension]) -> dict[str, int]:
    lines: dict[str, int] = {}
    for kind, name, document, _, plugin in extensions:
        if kind != "agent" and not (plugin and plugin.off):
            name = f"{plugin.id.partition('@')[0]}:{name}" if plugin else name
            hidden = as_object(document.value).get("disable-model-invocation") in (True, "true")
            lines.setdefault(name, 0 if hidden else len(f"- {name}: {_description(document)}\n"))
    return {name: size for name, size in lines.items() if size}


def _description(document: Markdown) -> str:
    fields = as_object(document.value)
    first_line = document.text[document.body_offset :].strip().partition("\n")[0]
    parts = (fields.get("description") or first_line[:100], fields.get("when_to_use"))
    return " - ".join(str(part).strip() for part in parts if part)[:_MAX_DESCRIPTION]


def _memory_files(site: Site) -> Iterator[Markdown]:
    above = [*reversed(site.start.parents), site.start]
    folders = [*filter(None, (site.managed, site.config)), *(folder / ".claude" for folder in above)]
    whole = [folder / "CLAUDE.md" for folder in folders]
    whole += (folder / name for folder in above for name in ("CLAUDE.md", "CLAUDE.local.md"))
    rules = [path for folder in folders for path in _markdown_below(site, folder / "rules", _MAX_RULE_DEPTH)]
    for path in {site.tree.resolve(path): path for path in (*whole, *rules)}.values():
        file = read_markdown(site.tree, path)
        # A rule with `paths` waits until Claude touches one of them.
        if file and file.text and not (path in rules and "paths" in as_object(file.value)):
            yield file


def _markdown_below(site: Site, folder: Path, depth: int) -> Iterator[Path]:
    for name in site.tree.names(folder) if depth else ():
        yield from (
            [folder / name] if name.endswith(".md") else _markdown_below(site, folder / name, depth - 1)
        )


def _servers(setup: Setup) -> list[str]:
    site = setup.site
    state = state_of(site)
    top = site.repository.main_root if site.repository else site.start
    project = as_object(value_at(state, ("projects", top.as_posix())))
    shared = [_json(site, folder, ".mcp.json") for folder in (site.start, *site.start.parents)]
    holders = [_json(site, site.managed, "managed-mcp.json"), state, project, *shared]
    for plugin in (plugin for plugin in setup.plugins if not plugin.off):
        own = _json(site, plugin.root, ".mcp.json")  # A plugin may leave out the `mcpServers` key.
        holders += [{"mcpServers": own, **own}, as_object(plugin.manifest and plugin.manifest.value)]
    off = [
        *as_list(setup.merged.get("disabledMcpjsonServers")),
        *as_list(project.get("disabledMcpjsonServers")),
        *as_list(project.get("disabledMcpServers")),
    ]
    names = {name for holder in holders for name in as_object(holder.get("mcpServers"))}
    return sorted(name for name in names if name not in off)


def _json(site: Site, folder: Path | None, name: str) -> Json:
    document = folder and read_json(site.tree, folder / name)
    return as_object(document.value) if document else {}
