"""The files that hookctl writes for a scope."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hookctl.claude.site import Site, settings_files
from hookctl.errors import HookctlError
from hookctl.runtime.launch.dispatch import LOCAL_FILE

if TYPE_CHECKING:
    from hookctl.editing.plan import Plan

WRITABLE_SCOPES = ("user", "project", "local")
PROJECT_DIR = "${CLAUDE_PROJECT_DIR}"
GENERATED = "hookctl.run"  # Without `.py`, no linter, formatter or type checker looks at it.
LOCAL_GENERATED = LOCAL_FILE


class Target(NamedTuple):
    scope: str
    folder: Path  # `.claude`, or the user's configuration folder.
    home: Path | None

    @property
    def settings(self) -> Path:
        return self._named("settings", "json")

    @property
    def record(self) -> Path:
        return self._named("hookctl", "toml")

    @property
    def hooks(self) -> Path:
        """Where this scope's hand-written scripts go."""
        return self.folder / ("hooks/local" if self.scope == "local" else "hooks")

    @property
    def generated(self) -> Path:
        return self._named("hookctl", "run")

    def _named(self, stem: str, suffix: str) -> Path:
        if self.scope == "local":
            return self.folder / f"{stem}.local.{suffix}"
        return self.folder / f"{stem}.{suffix}"

    def spell(self, path: Path) -> str:
        """How a handler of this scope names a file below `folder`, wherever Claude Code starts.

        A shared file is read only from its own folder. A local one is also read from subfolders and
        worktrees, where CLAUDE_PROJECT_DIR is elsewhere, so it takes the full path. The caller sees
        to it that something expands `~`.
        """
        if self.scope == "project":
            return f"{PROJECT_DIR}/{path.relative_to(self.folder.parent).as_posix()}"
        if self.scope == "user" and self.home and path.is_relative_to(self.home):
            return f"~/{path.relative_to(self.home).as_posix()}"
        return path.as_posix()


def record_beside(settings: Path) -> Path:
    if settings.name == "settings.local.json":
        return settings.with_name("hookctl.local.toml")
    return settings.with_name("hookctl.toml")


def shell_spelling(place: str, home: str = '"$HOME"') -> str:
    """One shell word for a path that starts with PROJECT_DIR, `~` or `/`."""
    for prefix, written in ((f"{PROJECT_DIR}/", '"$CLAUDE_PROJECT_DIR"'), ("~/", home)):
        if place.startswith(prefix):
            return f"{written}/{shlex.quote(place.removeprefix(prefix))}"
    return shlex.quote(place)


def path_of(site: Site, place: str) -> Path:
    """The path that a handler means when Claude Code starts at `site`: the reverse of `Target.spell`."""
    if site.home and place.startswith("~/"):
        return site.home / place[2:]
    return site.start / place.removeprefix(f"{PROJECT_DIR}/")


def writing_root(site: Site) -> Path:
    """The start folder if it has a `.claude` of its own, else the repository's root."""
    own = site.tree.is_dir(site.start / ".claude")
    root_is_home = site.home is not None and site.root == site.tree.resolve(site.home)
    return site.start if own or root_is_home else site.root


def target_for(site: Site, scope: str) -> Target:
    folder = writing_root(site) / ".claude"
    if scope == "local" and site.platform == "win32":  # There the root's file is not read from a subfolder.
        folder = site.start / ".claude"
    if scope == "user" or (scope == "project" and _is_users_own(site, folder)):
        if site.config is None:
            raise HookctlError(
                "HOME is not set, so there are no user settings", "Set HOME or CLAUDE_CONFIG_DIR."
            )
        return Target("user", site.config, site.home)
    return Target(scope, folder, site.home)


def _is_users_own(site: Site, folder: Path) -> bool:
    """As in the home folder, or where a project's settings are a link to the user's."""
    if site.config is None:
        return False
    settings = (site.tree.resolve(place / "settings.json") for place in (folder, site.config))
    return len(set(settings)) == 1


def targets_read(site: Site) -> list[Target]:
    """The writable scopes that Claude Code reads from the start folder."""
    return [
        Target(scope, path.parent, site.home) for scope, path in settings_files(site) if scope != "managed"
    ]


def targets_in_reach(site: Site) -> list[Target]:
    """Those that are read from here, and those that are written from here."""
    return list(dict.fromkeys([*targets_read(site), target_for(site, "project"), target_for(site, "local")]))


def check_inside(plan: "Plan", target: Target, path: Path) -> None:
    """A repository could use a link to steer a write anywhere. The user's own links are followed."""
    if target.scope != "user" and not plan.resolve(path).is_relative_to(plan.resolve(target.folder)):
        remedy = "Replace the link with a real file or folder, or use --scope user."
        raise HookctlError(f"a link leads from here to outside {target.folder}", remedy, path)
