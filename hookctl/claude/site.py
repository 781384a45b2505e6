"""Where Claude Code starts, and so where it looks for settings."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hookctl.files.tree import DISK, Tree, Unreadable

MANAGED_FOLDERS = {
    "linux": "/etc/claude-code",
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}


class Checkout(NamedTuple):
    root: Path
    main_root: Path  # Differs from `root` in a linked worktree.
    git_dir: Path  # The folder that worktrees share.


class Site(NamedTuple):
    """With only `start` and `tree`, a repository on its own, as `audit` sees one."""

    start: Path
    tree: Tree = DISK
    repository: Checkout | None = None
    home: Path | None = None
    config: Path | None = None  # The user's folder: ~/.claude
    managed: Path | None = None
    flag: str | None = None  # The value of --settings.
    env: Mapping[str, str] = {}
    assume_trust: bool = False
    platform: str = "linux"

    @property
    def root(self) -> Path:
        """The repository's root, or the start folder outside one."""
        return self.repository.root if self.repository else self.start

    @property
    def main_root(self) -> Path:
        """The same, but in a linked worktree it is the main checkout's."""
        return self.repository.main_root if self.repository else self.start

    @property
    def local_root(self) -> Path:
        """The furthest folder whose settings.local.json is read. On Windows only the start folder's is."""
        return self.start if self.platform == "win32" else self.main_root

    def is_config(self, folder: Path) -> bool:
        """Whether `folder` is the user's own, as `.claude` is in the home folder."""
        return self.config is not None and self.tree.resolve(folder) == self.tree.resolve(self.config)


def find_site(
    start: Path, env: Mapping[str, str], flag: str | None = None, platform: str = sys.platform
) -> Site:
    """The site for a folder on disk. Without a home folder in `env` there is no user scope."""
    start = DISK.resolve(start)
    home = config = None
    if name := env.get("USERPROFILE" if platform == "win32" else "HOME"):
        home, config = Path(name), Path(name, ".claude")
    if name := env.get("CLAUDE_CONFIG_DIR"):
        config = start / name
    managed = start / (
        env.get("HOOKCTL_MANAGED_DIR") or MANAGED_FOLDERS.get(platform, MANAGED_FOLDERS["linux"])
    )
    return Site(start, DISK, find_repository(start), home, config, managed, flag, env, platform=platform)


def find_repository(start: Path) -> Checkout | None:
    """Read from the files alone: running git here could run the repository's configuration."""
    for folder in (start, *start.parents):
        marker = folder / ".git"
        if DISK.is_dir(marker):
            return Checkout(folder, folder, marker)
        if link := _first_line(marker):
            git_dir = DISK.resolve(folder / link.removeprefix("gitdir:").strip())
            common = DISK.resolve(git_dir / _first_line(git_dir / "commondir"))
            # A worktree is registered in its repository. Without that check a folder could borrow trust.
            registered = DISK.resolve(git_dir / _first_line(git_dir / "gitdir")) == marker
            if not registered or git_dir.parent != common / "worktrees":
                return Checkout(folder, folder, git_dir)
            return Checkout(folder, common.parent if common.name == ".git" else folder, common)
    return None


def settings_files(site: Site) -> list[tuple[str, Path]]:
    """The scope and path of each file that may hold settings, weakest first; --settings aside."""
    files = [("user", site.config / "settings.json")] if site.config else []
    folder = site.start / ".claude"
    if not site.is_config(folder):
        files.append(("project", folder / "settings.json"))
    files.append(("local", folder / "settings.local.json"))
    if site.local_root != site.start and site.local_root != (site.home and site.tree.resolve(site.home)):
        files.append(("local", site.local_root / ".claude/settings.local.json"))
    if site.managed:
        drop_ins = site.managed / "managed-settings.d"
        names = (name for name in site.tree.names(drop_ins) if name.endswith(".json") and name[0] != ".")
        paths = [site.managed / "managed-settings.json", *(drop_ins / name for name in names)]
        files += [("managed", path) for path in paths if not site.tree.is_dir(path)]
    return files


def project_store(site: Site) -> Path:
    """Where Claude Code keeps the start folder's transcripts and memory."""
    name = re.sub(r"[^A-Za-z0-9]", "-", str(site.start))
    return (site.config or site.start / ".claude") / "projects" / name


def unread_root_files(site: Site) -> list[Path]:
    """The repository's settings files that Claude Code misses by starting in a subfolder."""
    folder = site.root / ".claude"
    if site.start == site.root or site.is_config(folder):
        return []
    names = ["settings.json"]
    if site.local_root == site.start:
        names.append("settings.local.json")
    return [folder / name for name in names if name in site.tree.names(folder)]


def project_folders(site: Site) -> list[Path]:
    """The `.claude` folders whose skills, commands and subagents load, nearest first."""
    chain = [site.start, *site.start.parents]
    home = site.home and site.tree.resolve(site.home)
    if site.repository:
        chain = chain[: chain.index(site.root) + 1]
    elif home in chain:
        chain = chain[: max(chain.index(home), 1)]
    folders = (folder / ".claude" for folder in chain)
    return [folder for folder in folders if site.tree.is_dir(folder) and not site.is_config(folder)]


def _first_line(path: Path) -> str:
    try:
        return os.fsdecode(DISK.read(path, 4096) or b"").partition("\n")[0].strip()
    except Unreadable:
        return ""
