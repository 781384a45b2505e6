"""Hooks and settings that are well written but never loaded, or switched off."""

import re
from collections.abc import Iterator
from pathlib import Path

from hookctl.claude.events import EVENTS
from hookctl.claude.hook_syntax import read_hooks
from hookctl.claude.keys import KNOWN_KEYS
from hookctl.claude.site import Site, settings_files
from hookctl.doctor.checkup import Checkup
from hookctl.doctor.hook_facts import event_meant_by
from hookctl.doctor.rules.files import looping_links, misplaced_hooks
from hookctl.doctor.strays import claude_folders, hooks_only_in, stray_hook_files
from hookctl.files.document import JsonDocument, Position, read_json
from hookctl.files.values import Json, as_object, same, value_at
from hookctl.findings import Finding, listed

_SERVER_FILES = ("mcp.json", ".mcp.json", "mcp_servers.json", "mcp-servers.json")
_SWITCHES = ("disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization")
_SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".ps1")


def unread_hooks(checkup: Checkup) -> Iterator[Finding]:
    yield from misplaced_hooks(checkup)
    message = "Claude Code does not read hooks from this file, so they never run."
    for document, remedy in [*checkup.strays, *stray_hook_files(checkup.setup)]:
        if _holds_other_hooks(checkup, document) or _holds_invented_hooks(checkup, document):
            yield Finding(document.position(("hooks",)), message, remedy)
    for hook in checkup.hooks:
        if hook.scope == "agent" and hook.status == "blocked" and "subagent" in hook.reason:
            position = hook.origin.document.position(("hooks",))
            remedy = "Move them to settings, or to the plugin's hooks/hooks.json."
            yield Finding(position, f"These never run: {hook.reason}.", remedy)


def unread_settings(checkup: Checkup) -> Iterator[Finding]:
    site = checkup.site
    yield from _dangling_links(site)
    yield from looping_links(checkup)
    yield from _unread_servers(site)
    for document, remedy in checkup.strays:
        if keys := _keys_not_in_effect(checkup, document):
            when = " unless it starts in your home folder" if _is_local_of_home(site, document.path) else ""
            message = (
                f"Claude Code does not read this file{when}, so it does not set {listed(keys[:4], 'or')}."
            )
            yield Finding(document.position((keys[0],)), message, remedy)
    ignores_files = re.search(r"(?m)^[^#\s]", checkup.text_of(".claudeignore"))
    if ignores_files and not checkup.setup.merged.get("permissions", "deny"):
        message = "Claude Code does not read .claudeignore, so Claude can still open all that it lists."
        remedy = "Deny what must stay unread in permissions.deny, as Read(PATH)."
        yield Finding(Position(site.start / ".claudeignore", 1, 1), message, remedy)


def _dangling_links(site: Site) -> Iterator[Finding]:
    files = [path for _, path in settings_files(site)]
    for path in dict.fromkeys([*claude_folders(site), *files]):
        if target := dangling_target(site, path):
            message = f"This is a link to {target}, which does not exist, so none of its settings load."
            yield Finding(Position(path, 1, 1), message, "Restore what it points to, or remove the link.")


def dangling_target(site: Site, path: Path) -> Path | None:
    """Where `path` leads, if it is a link to nothing."""
    tree = site.tree
    if path.name not in tree.names(path.parent):
        return None
    target = tree.resolve(path)
    return None if target.name.lower() in map(str.lower, tree.names(target.parent)) else target


def _unread_servers(site: Site) -> Iterator[Finding]:
    shared = read_json(site.tree, site.start / ".mcp.json")
    known = as_object(value_at(shared and shared.value, ("mcpServers",)))
    for path in (folder / name for folder in claude_folders(site) for name in _SERVER_FILES):
        document = read_json(site.tree, path)
        if document and as_object(value_at(document.value, ("mcpServers",))).keys() - known.keys():
            message = "Claude Code does not look for MCP servers here: they start only with --mcp-config."
            remedy = "Move them to .mcp.json in the project's folder, or add them with `claude mcp add`."
            yield Finding(document.position(("mcpServers",)), message, remedy)


def _is_local_of_home(site: Site, path: Path) -> bool:
    return path.name == "settings.local.json" and site.is_config(path.parent)


def _keys_not_in_effect(checkup: Checkup, document: JsonDocument) -> list[str]:
    """Its settings, unless the file is a copy of one that is read, or another program's."""
    written: Json = as_object(document.value)
    keys = [key for key in written if key in KNOWN_KEYS - {"hooks", "$schema"}]
    has_rules = not as_object(written.get("permissions")).keys().isdisjoint(("allow", "ask", "deny"))
    if not has_rules and (document.path.name == ".claude.json" or len(keys) * 2 < len(written)):
        return []
    layers = checkup.setup.layers
    return [key for key in keys if not any(same(written[key], layer.written.get(key)) for layer in layers)]


def wrong_folder(checkup: Checkup) -> Iterator[Finding]:
    site = checkup.site
    if any(layer.scope == "project" and _protects(layer.document) for layer in checkup.setup.layers):
        return
    for folder in site.start.parents:
        if not folder.is_relative_to(site.root) or site.is_config(folder / ".claude") or folder == site.home:
            return
        document = read_json(site.tree, folder / ".claude/settings.json")
        if document and _protects(document):
            message = (
                f"Claude Code reads this file only when it starts in {folder}. "
                "Started here, it has none of these hooks or permission rules."
            )
            remedy = f"Start Claude Code in {folder}, or give this folder a .claude/settings.json of its own."
            yield Finding(document.position(("hooks",)), message, remedy)


def _protects(document: JsonDocument) -> bool:
    if document.error:
        return False
    denies = value_at(document.value, ("permissions", "deny"))
    return bool(denies or read_hooks(document, ("hooks",)).declarations)


def hooks_disabled(checkup: Checkup) -> Iterator[Finding]:
    for key in _SWITCHES:
        count = sum(hook.status == "blocked" and key in hook.reason for hook in checkup.setup.hooks)
        sources = checkup.setup.merged.sources(key)
        if not count or not sources:
            continue
        remedy = "Remove it; `hookctl disable` pauses one hook."
        if sources[-1].layer.scope == "managed":
            remedy = "Ask your administrator."
        message = f"{key} is set, so {count} {'hook does' if count == 1 else 'hooks do'} not run."
        yield Finding(sources[-1].position, message, remedy)


def unused_script(checkup: Checkup) -> Iterator[Finding]:
    setup = checkup.setup
    if any(problem.loses_file for problem in setup.problems):
        return
    texts = {layer.document.text for layer in setup.layers} | {hook.text for hook in setup.hooks}
    texts |= {hook.text for hook in checkup.hooks}
    known = "\n".join(texts | {text for each in checkup.launched for text in each.trace.texts})
    for folder in claude_folders(setup.site):
        scripts = _scripts_in(setup.site, folder / "hooks")
        unused = [path for path in scripts if path.name.partition(".")[0] not in known]
        unused = [path for path in unused if not re.search("test|^_", path.name)]
        if not unused:
            continue
        shown = [path.name for path in unused[:3]]
        if unused[3:]:
            shown.append(f"{len(unused) - 3} more")
        message = f"No hook names {listed(shown)}. A script does not run just because it is in this folder."
        remedy = "Register what should run: `hookctl add --event EVENT --command ...`."
        yield Finding(Position(unused[0], 1, 1), message, remedy)


def _scripts_in(site: Site, folder: Path) -> Iterator[Path]:
    """Also those in a folder that is named for an event, which looks like a way to register them."""
    for name in site.tree.names(folder):
        if name.endswith(_SCRIPT_SUFFIXES):
            yield folder / name
        elif event_meant_by(name):
            inner = site.tree.names(folder / name)
            yield from (folder / name / each for each in inner if each.endswith(_SCRIPT_SUFFIXES))


def _holds_other_hooks(checkup: Checkup, document: JsonDocument) -> bool:
    """In JSON or not."""
    if document.error:
        return "command" in document.text and not EVENTS.keys().isdisjoint(re.findall(r"\w+", document.text))
    return bool(hooks_only_in(document, checkup.loaded_commands))


def _holds_invented_hooks(checkup: Checkup, document: JsonDocument) -> bool:
    """Commands under events such as `pre_edit`, unless a hook's own script reads the file."""
    events = as_object(value_at(document.value, ("hooks",)))
    if not events or events.keys() & EVENTS.keys() or document.path.name != "hooks.json":
        return False
    is_read = any(each.trace.mentions("hooks.json") for each in checkup.traced)
    return '"command"' in document.text and not is_read
