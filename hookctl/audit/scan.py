"""One audit: every folder in which Claude Code could be started, read by the same loader as `list`."""

from collections.abc import Callable, Iterator
from pathlib import Path

from hookctl.audit.code.source import Source
from hookctl.audit.config.extensions import check_extension, check_plugin
from hookctl.audit.config.hooks import check_hook
from hookctl.audit.config.instructions import MEMORY_FILES, check_instructions, check_memory
from hookctl.audit.config.launching import Start
from hookctl.audit.config.neighbours import check_neighbours, check_previews
from hookctl.audit.config.servers import check_servers
from hookctl.audit.config.settings import check_settings
from hookctl.audit.folder import PACKAGE_FOLDERS, Folder
from hookctl.audit.invisible import check_text
from hookctl.audit.report import OPENING, Gate, Report, Trigger
from hookctl.audit.survey import SKIPPED, Survey
from hookctl.audit.view import ROOT, View, folded
from hookctl.claude.extensions import find_extensions, hooks_of_extensions
from hookctl.claude.loader import hooks_of_layer, load
from hookctl.claude.plugin_hooks import hooks_of_plugin
from hookctl.claude.plugins import MANIFEST, Plugin
from hookctl.claude.problems import Problem
from hookctl.claude.settings import judge
from hookctl.claude.site import Repository, Site
from hookctl.claude.trust import Trust
from hookctl.files.document import JsonDocument
from hookctl.files.mounted import Kind, Store
from hookctl.files.values import as_object, compact

MAX_SPELLINGS = 4
MAX_DUPLICATES = 50
MARKERS = (".claude", ".mcp.json", ".claude-plugin", *MEMORY_FILES)


def scan(store: Store) -> Report:
    if isinstance(store, Folder):
        survey = Survey(View(store, store.root), store.is_made_here)
    else:
        survey = Survey(View(store), lambda path: False)
    markers = list(find_markers(store, survey.is_made_here))
    _check_all(survey, markers)
    # On macOS and Windows, any one of the names that differ only in case may be the file on disk.
    for variant in range(1, min(max(survey.tree.rivals.values(), default=0), MAX_SPELLINGS)):
        survey.tree.choose(variant)
        survey.remembered.clear()
        _check_all(survey, markers)
    for name, count in survey.tree.rivals.items():
        if count > MAX_SPELLINGS:
            survey.give_up(name, f"it has more than {MAX_SPELLINGS} spellings that differ only in case")
    return survey.finish()


def find_markers(store: Store, is_made_here: Callable[[Path], bool]) -> Iterator[Path]:
    """The files and folders, at any depth, that mean something to Claude Code."""
    waiting = [""]
    for folder in waiting:
        for name, kind in store.entries(folder).items():
            inner = f"{folder}/{name}" if folder else name
            if folded(name) in MARKERS:
                yield ROOT / inner
            is_installed = name in PACKAGE_FOLDERS and is_made_here(ROOT / inner)
            if kind is Kind.FOLDER and name != ".git" and not is_installed:
                waiting.append(inner)


def _check_all(survey: Survey, markers: list[Path]) -> None:
    memory: set[str] = set()
    loaded: set[Path] = set()
    for path in sorted(
        markers, key=lambda path: (folded(path.name) == ".claude-plugin", len(path.parts), path)
    ):
        start, name = Start(survey, path.parent), folded(path.name)
        if name == ".claude":
            loaded |= _check_folder(start)
            check_instructions(start, memory)
            check_previews(start)
            survey.tree.locate(
                path / "worktrees"
            )  # As a link, it made Claude Code write outside the repository.
        elif name == ".claude-plugin":
            if survey.tree.resolve(path.parent) not in loaded:
                _check_published_plugin(start)
        elif name in MEMORY_FILES:
            check_memory(survey, path, memory)
        elif path.parent == ROOT or not survey.tree.is_dir(path.parent / ".claude-plugin"):
            _check_mcp_file(start)
    check_neighbours(Start(survey, ROOT))


def _check_folder(start: Start) -> set[Path]:
    """Returns the folders of the plugins that load from here."""
    tree = start.survey.tree
    alone = Repository(start.folder, start.folder, start.folder / ".git")  # Those above have their own turn.
    setup = load(Site(start.folder, tree, assume_trust=True, repository=alone))
    for layer in setup.layers:
        start = start.with_variables(as_object(layer.written.get("env")))
    _note_problems(start, setup.problems)
    for layer in setup.layers:
        _check_raw_text(start, layer.document)
        is_doubtful = layer.loss or tree.name_of(layer.document.path) in tree.relaxed
        check_settings(start.doubted(SKIPPED) if is_doubtful else start, layer.document)
        for document in _overridden(start, layer.document):
            check_settings(start.doubted(SKIPPED), document)
            for hook in hooks_of_layer(judge(layer.scope, document)):
                check_hook(start, hook.stopped("invalid", "a later key replaces it"))
    for hook in setup.hooks:
        is_relaxed = tree.name_of(hook.origin.document.path) in tree.relaxed
        check_hook(start, hook.stopped("invalid", "the file is not strict JSON") if is_relaxed else hook)
    agents = [layer.written["agent"] for layer in setup.layers if "agent" in layer.written]
    for extension in setup.extensions:
        check_extension(start, extension, agents[-1] if agents else None, "always")
    for plugin in setup.plugins:
        check_plugin(start, plugin, "always")
    return {tree.resolve(plugin.root) for plugin in setup.plugins}


def _check_mcp_file(start: Start) -> None:
    if document := start.survey.json(start.folder / ".mcp.json"):
        _check_raw_text(start, document)
        for version in [document, *_overridden(start, document)]:
            pointer = ("mcpServers",) if "mcpServers" in as_object(version.value) else ()
            where = start if version is document else start.doubted(SKIPPED)
            check_servers(where, version, pointer, Trigger(OPENING, "MCP server", "always"))


def _check_published_plugin(start: Start) -> None:
    """A plugin that the repository offers, but does not load."""
    survey = start.survey
    gate: Gate = "installed"
    plugin = Plugin(
        start.folder.name if start.folder != ROOT else "at the top",
        start.folder,
        "project",
        survey.json(start.folder / MANIFEST),
    )
    is_offered = survey.tree.is_file(ROOT / ".claude-plugin/marketplace.json")
    start = start.doubted("only once you install the plugin", "medium" if is_offered else "low")
    start = start._replace(folder=ROOT)
    problems: list[Problem] = []
    extensions = [found for found in find_extensions(Site(Path("/"), survey.tree), [plugin]) if found.plugin]
    hooks = hooks_of_plugin(survey.tree, plugin, problems) + hooks_of_extensions(
        extensions, None, Trust.FULL, problems
    )
    _note_problems(start, problems)
    for hook in hooks:
        check_hook(start, hook, gate)
    for extension in extensions:
        check_extension(start, extension, None, gate)
    check_plugin(start, plugin, gate)


def _check_raw_text(start: Start, document: JsonDocument) -> None:
    check_text(start.survey, Source(document.text, start.top_of(document.path), document.path))


def _note_problems(start: Start, problems: list[Problem]) -> None:
    for problem in problems:
        spot = start.top_of(problem.document.path)._replace(line=problem.position.line)
        # Claude Code's YAML parser is not ours, and may read what ours cannot.
        if problem.effect == "unread" or problem.kind == "invalid-frontmatter":
            start.survey.give_up(spot.file, problem.message)
        elif problem.document.fault and spot.file not in start.survey.tree.unread:
            start.survey.report("no-effect", spot, f"Claude Code cannot load this file: {problem.message}")


def _overridden(start: Start, document: JsonDocument) -> Iterator[JsonDocument]:
    """For each value that a duplicate key replaces, a document that holds it alone, on its own line."""
    found = document.overridden()
    if len(found) > MAX_DUPLICATES:
        start.survey.give_up(
            start.top_of(document.path).file, f"it has more than {MAX_DUPLICATES} duplicate keys"
        )
    for pointer, member in found[:MAX_DUPLICATES]:
        text = "{" + document.text[member.start : member.end] + "}"
        for step in reversed(pointer[:-1]):
            text = f"[{text}]" if isinstance(step, int) else f"{{{compact(step)}: {text}}}"
        padding = "\n" * (document.position_at(member.start).line - 1)
        yield JsonDocument(document.path, (padding + text).encode(errors="replace"))
