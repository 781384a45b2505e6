"""What stands between a hook that has just been added and its running."""

from collections.abc import Iterator

from hookctl.catalog.handlers import Entry
from hookctl.catalog.inventory import entry_of
from hookctl.catalog.targets import Target, targets_read
from hookctl.catalog.template import Options, Template, with_defaults
from hookctl.claude.loader import load
from hookctl.claude.site import Site
from hookctl.runtime.tools import find_program, find_tool

_PACKAGE_PLACES = ("*", "packages/*", "apps/*", "services/*")


def missing_tools(site: Site, template: Template, options: Options) -> Iterator[str]:
    python = str(with_defaults(template, options)["python"])
    if not find_program(python, site.env):
        yield f"{python} is not on PATH, so {template.name} cannot start. Name another with --set python=..."
    for names, hint in template.requires.items():
        if not any(has_tool(site, name) for name in names.split("|")):
            yield f"{template.name} needs {' or '.join(names.split('|'))}, which is not installed: {hint}"


def has_tool(site: Site, name: str) -> bool:
    """Whether the machine, the project or one of its packages has the program."""
    packages = (path for pattern in _PACKAGE_PLACES for path in site.root.glob(pattern) if path.is_dir())
    return any(
        find_tool(name, str(folder), site.env) for group in ([site.start], packages) for folder in group
    )


def placement_notes(site: Site, target: Target, asked: str) -> Iterator[str]:
    """Where a write goes, if that may surprise. To be asked before writing."""
    if target.scope != asked:
        yield "In the home folder the project's settings are the user's, so this applies everywhere."
    elif target.scope != "user" and target.folder.parent != site.start:
        yield f"This went to the repository's root, {target.folder.parent}."
    if target not in targets_read(site):
        yield f"Claude Code reads {target.settings} only when it starts in {target.folder.parent}."
    if not target.folder.exists():
        yield f"Restart Claude Code if it is running: it does not notice a new {target.folder.name} folder."


def why_idle(site: Site, target: Target, entries: list[Entry]) -> Iterator[str]:
    """Why hooks that are now in the settings will not run."""
    for hook in load(site).hooks:
        if hook.origin.document.path == target.settings and entry_of(hook) in entries and not hook.runs:
            yield f"The {hook.event} hook will not run here: {hook.reason}."
