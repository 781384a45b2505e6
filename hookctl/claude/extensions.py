"""Skills, commands and subagents: Markdown files whose frontmatter may declare hooks."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hookctl.claude.hook_syntax import read_hooks
from hookctl.claude.hooks import Hook, Origin, resolve
from hookctl.claude.plugins import UNTRUSTED, Plugin
from hookctl.claude.problems import Problem, fault_of
from hookctl.claude.site import Site, project_folders
from hookctl.claude.trust import Trust
from hookctl.files.frontmatter import Markdown, read_markdown
from hookctl.files.tree import Tree
from hookctl.files.values import as_list, as_object

_MAX_FOLDER_DEPTH = 20


class Extension(NamedTuple):
    kind: str  # skill, command or agent
    name: str
    document: Markdown
    level: str
    plugin: Plugin | None = None


def find_extensions(site: Site, plugins: list[Plugin]) -> list[Extension]:
    """Strongest first: of two with one name, the first is the one that Claude Code uses."""
    personal = [("managed", site.managed and site.managed / ".claude"), ("user", site.config)]
    folders = [(level, folder) for level, folder in personal if folder]
    folders += [("project", folder) for folder in project_folders(site)]
    found = [
        Extension(kind, name, document, level)
        for kind in ("skill", "command", "agent")
        # A project's subagent beats the user's; a project's skill does not.
        for level, folder in sorted(folders, key=lambda item: kind == "agent" and item[0] == "user")
        for name, document in _documents(site.tree, kind, folder / f"{kind}s")
    ]
    return found + [extension for plugin in plugins for extension in _of_plugin(site.tree, plugin)]


def hooks_of_extensions(
    extensions: list[Extension], main_agent: object, trust: Trust, problems: list[Problem]
) -> list[Hook]:
    hooks: list[Hook] = []
    seen: set[tuple[bool, str, str]] = set()
    for extension in extensions:
        agent = extension.kind == "agent"
        has_hooks = extension.document.may_have("hooks")
        if agent and has_hooks:
            extension = extension._replace(
                name=str(as_object(extension.document.value).get("name", extension.name))
            )
        key = (agent, extension.plugin.id if extension.plugin else "", extension.name)
        if has_hooks:
            off = "another one with the same name is used" if key in seen else _why_off(extension, trust)
            hooks += _hooks_of(extension, off, agent and extension.name == main_agent, problems)
        seen.add(key)
    return hooks


def _why_off(extension: Extension, trust: Trust) -> str:
    if extension.kind != "agent":
        return extension.plugin.off if extension.plugin else ""
    if extension.plugin:
        return "Claude Code ignores the hooks of a plugin's subagent"
    if not {"name", "description"} <= as_object(extension.document.value).keys():
        return "a subagent needs a name and a description to load"
    return UNTRUSTED if extension.level == "project" and trust < Trust.FULL else ""


def _hooks_of(extension: Extension, off: str, is_main: bool, problems: list[Problem]) -> list[Hook]:
    kind, name, document, level, plugin = extension
    if fault := fault_of(document, "invalid-frontmatter"):
        if fault.effect == "unread" or "\nhooks:" in f"\n{document.header}":
            problems.append(fault)
        return []
    declarations, own = read_hooks(document, ("hooks",))
    problems += own
    owner = f"{plugin.id}:{name}" if plugin else name
    root = plugin.root if plugin else document.path.parent if kind == "skill" else None
    hooks = resolve(
        Origin("agent" if kind == "agent" else "skill", document, level, owner, root), declarations, own
    )
    if off:
        return [hook.stopped("blocked", off) for hook in hooks]
    if is_main:
        return hooks
    when = f"while the subagent {name} runs" if kind == "agent" else f"once /{name} has been invoked"
    return [hook.stopped("on-demand", when) for hook in hooks]


def _of_plugin(tree: Tree, plugin: Plugin) -> Iterator[Extension]:
    fields = as_object(plugin.manifest.value) if plugin.manifest else {}
    seen: set[Path] = set()
    for kind in ("skill", "command", "agent"):
        declared = fields.get(f"{kind}s")
        for place in (
            f"{kind}s",
            *(item for item in as_list(declared) or [declared] if isinstance(item, str)),
        ):
            path = plugin.root / place
            single = path if place.endswith(".md") else path / "SKILL.md"
            own = read_markdown(tree, single) if place != f"{kind}s" else None
            for name, document in [(path.stem, own)] if own else _documents(tree, kind, path):
                if document.path not in seen:
                    seen.add(document.path)
                    yield Extension(kind, name, document, plugin.level, plugin)


def _documents(tree: Tree, kind: str, folder: Path) -> Iterator[tuple[str, Markdown]]:
    if kind == "skill":
        paths = ((name, folder.joinpath(name, "SKILL.md")) for name in tree.names(folder))
    else:
        paths = ((":".join(names), path) for names, path in _markdown_below(tree, folder, (), set()))
    return ((name, document) for name, path in paths if (document := read_markdown(tree, path)))


def _markdown_below(
    tree: Tree, folder: Path, names: tuple[str, ...], seen: set[Path]
) -> Iterator[tuple[tuple[str, ...], Path]]:
    listing = tree.names(folder)
    if not listing or len(names) > _MAX_FOLDER_DEPTH or (real := tree.resolve(folder)) in seen:
        return
    seen.add(real)
    for name in listing:
        if name.endswith(".md"):
            yield (*names, name.removesuffix(".md")), folder / name
        else:
            yield from _markdown_below(tree, folder / name, (*names, name), seen)
