"""Hooks that are well written but never loaded, or switched off."""

from collections.abc import Iterator
from pathlib import Path

from hookctl.claude.events import EVENTS
from hookctl.claude.hook_syntax import read_hooks
from hookctl.claude.site import Site
from hookctl.doctor.checkup import Checkup
from hookctl.doctor.finding import Flaw, listed
from hookctl.doctor.rules.files import misplaced_hooks
from hookctl.files.document import JsonDocument, Position, read_json
from hookctl.files.values import as_object, dotted

# Where people put hooks, below `.claude`, in the belief that Claude Code looks there.
_STRAY_NAMES = [
    "hooks.json",
    "hook.json",
    "hooks.local.json",
    "config.json",
    "claude.json",
    "setting.json",
    "settings.jsonc",
    "settings.json5",
    "local.settings.json",
    "settings-local.json",
    "settings_local.json",
    "settings.local.json",
    "settings.project.json",
    "Settings.json",
    "hooks/hooks.json",
    "hooks/settings.json",
    "hooks/config.json",
]
_SWITCHES = ("disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization")
_SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".ps1")


def unread_hooks(checkup: Checkup) -> Iterator[Flaw]:
    yield from misplaced_hooks(checkup)
    setup, tree = checkup.setup, checkup.site.tree
    documents = {*(layer.document for layer in setup.layers), *(hook.origin.document for hook in setup.hooks)}
    read = {document.path for document in documents}
    for path, remedy in dict(_stray_places(checkup)).items():
        document = None if path in read else read_json(tree, path)
        if (
            document
            and (commands := _commands(document))
            and not any(tree.resolve(path) == tree.resolve(p) for p in read)
        ):
            if not commands <= {hook.fields.get("command") or hook.text for hook in checkup.hooks}:
                message = "Claude Code does not read hooks from this file, so they never run."
                yield Flaw(document.position(("hooks",)), message, remedy)
    for hook in checkup.hooks:
        if hook.scope == "agent" and hook.status == "blocked" and "subagent" in hook.reason:
            position = hook.origin.document.position(("hooks",))
            yield Flaw(
                position,
                f"These hooks never run: {hook.reason}.",
                "Move them to settings, or to hooks/hooks.json.",
            )


def wrong_folder(checkup: Checkup) -> Iterator[Flaw]:
    site = checkup.site
    if any(hook.scope == "project" for hook in checkup.setup.hooks):
        return
    for folder in site.start.parents:
        if not folder.is_relative_to(site.root) or site.is_config(folder / ".claude") or folder == site.home:
            return
        document = read_json(site.tree, folder / ".claude/settings.json")
        if document and not document.fault and read_hooks(document, ("hooks",)).declarations:
            message = (
                f"Claude Code reads this file only when it starts in {folder}. "
                "Started here, it has none of these hooks or permission rules."
            )
            remedy = f"Start Claude Code in {folder}, or give this folder a .claude/settings.json of its own."
            yield Flaw(document.position(("hooks",)), message, remedy)


def hooks_disabled(checkup: Checkup) -> Iterator[Flaw]:
    for key in _SWITCHES:
        count = sum(hook.status == "blocked" and key in hook.reason for hook in checkup.setup.hooks)
        for source in checkup.setup.merged.sources(key)[-1:] if count else ():
            managed = source.layer.scope == "managed"
            remedy = "Remove it; `hookctl disable` pauses single hooks."
            message = f"{key} is set, so {count} {'hook does' if count == 1 else 'hooks do'} not run."
            yield Flaw(
                source.position, message, "Only your administrator can change this." if managed else remedy
            )


def ignored_setting(checkup: Checkup) -> Iterator[Flaw]:
    rejected = {problem.message for problem in checkup.setup.problems}
    for source, reason in checkup.setup.merged.ignored():
        if not source.layer.loss and reason not in rejected and "trusted" not in reason:
            message = f"{dotted(source.pointer)} has no effect: {reason}."
            yield Flaw(source.position, message, "Move it to a scope that may set it, or remove it.")


def unused_script(checkup: Checkup) -> Iterator[Flaw]:
    site = checkup.site
    if any(problem.loses_file for problem in checkup.setup.problems):
        return
    for folder in _claude_folders(site):
        names = [name for name in site.tree.names(folder / "hooks") if name.endswith(_SCRIPT_SUFFIXES)]
        if not names:
            continue
        texts = {layer.document.text for layer in checkup.setup.layers} | {
            hook.text for hook in checkup.setup.hooks
        }
        known = "\n".join(texts | {text for each in checkup.traced for text in each.trace.texts})
        unused = [name for name in names if name.partition(".")[0] not in known and "test" not in name]
        if unused:
            shown = listed([*unused[:3], *([f"{len(unused) - 3} more"] if unused[3:] else [])])
            message = f"No hook names {shown}. A script does not run just because it is in this folder."
            remedy = "Register what should run: `hookctl add --event EVENT --command ...`."
            yield Flaw(Position(folder / "hooks" / unused[0], 1, 1), message, remedy)


def _claude_folders(site: Site) -> list[Path]:
    return list(dict.fromkeys(folder for folder in (site.start / ".claude", site.config) if folder))


def _stray_places(checkup: Checkup) -> Iterator[tuple[Path, str]]:
    site, tree = checkup.site, checkup.site.tree
    for folder in _claude_folders(site):
        remedy = f"Move them to {folder / 'settings.json'}."
        present = {*tree.names(folder), *(f"hooks/{name}" for name in tree.names(folder / "hooks"))}
        names = [name for name in _STRAY_NAMES if name in present]
        names += [f"settings.d/{name}" for name in tree.names(folder / "settings.d")]
        paths = [folder / name for name in names]
        paths += [folder.parent / name for name in (".claude.json", "claude.json", ".claude-hooks.json")]
        if site.home and folder == site.config:
            paths += [site.home / ".config" / name / "settings.json" for name in ("claude", "claude-code")]
        yield from ((path, remedy) for path in paths)
    for plugin in checkup.setup.plugins:
        names = ["hooks.json", ".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json"]
        remedy = "Move the file to hooks/hooks.json at the plugin's root."
        yield from ((plugin.root / name, remedy) for name in names if not plugin.off)
    for kind, _, document, _, plugin in checkup.setup.extensions:
        if (
            kind == "skill"
            and not plugin
            and not {"hooks", "hooks.json"}.isdisjoint(tree.names(folder := document.path.parent))
        ):
            if not tree.is_dir(folder / ".claude-plugin"):
                remedy = "Declare them under `hooks:` in the frontmatter of SKILL.md."
                yield from ((folder / name, remedy) for name in ("hooks.json", "hooks/hooks.json"))


def _commands(document: JsonDocument) -> set[str]:
    """What the hooks in a file would run, with or without a `hooks` key around them."""
    pointer = ("hooks",) if "hooks" in as_object(document.value) else ()
    declarations = [] if document.fault else read_hooks(document, pointer).declarations
    return {str(as_object(each.handler).get("command")) for each in declarations if each.event in EVENTS}
