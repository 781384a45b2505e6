"""What stands between a hook that has just been added and its running."""

import os
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path

from hookctl.claude.hooks import Hook
from hookctl.claude.loader import Setup, load
from hookctl.claude.site import Site
from hookctl.findings import listed
from hookctl.install.handlers import Entry
from hookctl.install.inventory import entry_of
from hookctl.install.package_managers import in_projects_words, package_managers
from hookctl.install.targets import Target, targets_read
from hookctl.install.template import Template
from hookctl.runtime.programs import find_program
from hookctl.runtime.project import DEPENDENCY_FOLDERS
from hookctl.runtime.tools import find_own_tool, tool_folders_in

_MAX_PACKAGES = 2000


def missing_tools(site: Site, template: Template) -> Iterator[str]:
    for names, hint in template.requires.items():
        if not any(has_tool(site, name) for name in names.split("|")):
            advice = in_projects_words(hint, package_managers(site.root))
            yield f"{template.name} needs {' or '.join(names.split('|'))}, which is not installed: {advice}"


def has_tool(site: Site, name: str) -> bool:
    """Whether the machine, the project or one of its packages has the program."""
    return bool(find_program(name, site.env) or tool_path(site, name))


def tool_path(site: Site, name: str) -> str | None:
    """The program as the project has it, or one of its packages, or else the machine."""
    return (
        find_own_tool(name, str(site.start), site.env)
        or next(filter(None, (find_own_tool(name, path, site.env) for path in _packages(site.root))), None)
        or find_program(name, site.env)
    )


@cache
def _packages(root: Path) -> list[str]:
    """The folders, up to two levels down, that have tools of their own."""
    top = _subfolders(str(root))
    below = islice(chain.from_iterable(map(_subfolders, top)), _MAX_PACKAGES)
    return [folder for folder in chain(top, below) if any(tool_folders_in(folder))]


def _subfolders(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            folders = (entry for entry in entries if entry.is_dir() and entry.name[0] != ".")
            return sorted(entry.path for entry in folders if entry.name not in DEPENDENCY_FOLDERS)
    except OSError:
        return []


def placement_notes(site: Site, target: Target, asked: str) -> Iterator[str]:
    """Where a write goes, if that may surprise. To be asked before writing."""
    if target.scope != asked:
        yield "Here the project's settings are the user's own, so this applies everywhere."
    elif target.scope != "user" and target.folder.parent != site.start:
        yield f"This went to the repository's root, {target.folder.parent}."
    if target not in targets_read(site):
        yield f"Claude Code reads {target.settings} only when it starts in {target.folder.parent}."
    if not target.folder.exists():
        yield f"Restart Claude Code if it is running: it does not notice a new {target.folder.name} folder."


def as_loaded(site: Site, target: Target, entries: list[Entry] | None = None) -> Setup:
    """The settings as they are now, with only the hooks of the target's file, or only these of them."""
    setup = load(site, settings_only=True)
    in_file = (hook for hook in setup.hooks if hook.origin.document.path == target.settings)
    return setup._replace(hooks=[hook for hook in in_file if entries is None or entry_of(hook) in entries])


def why_idle(hooks: list[Hook]) -> Iterator[str]:
    idle = [hook for hook in hooks if not hook.runs]
    for reason in dict.fromkeys(hook.reason for hook in idle):
        events = listed(hook.event for hook in idle if hook.reason == reason)
        yield f"The {events} hook will not run here: {reason}."
