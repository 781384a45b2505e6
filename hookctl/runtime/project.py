"""Which folders make up the project around a file. It reads the disk and runs nothing."""

from __future__ import annotations

import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


def is_within(path: str, folder: str) -> bool:
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(folder.rstrip(os.sep) + os.sep))


def home_of(env: Mapping[str, str]) -> str:
    home = env.get("USERPROFILE" if os.name == "nt" else "HOME")
    return os.path.realpath(home) if home else ""


def read_text(path: str) -> str:
    """A configuration or source file's text; empty if there is no such file."""
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return file.read().decode("utf-8", "replace").removeprefix("\ufeff")


def folders_above(folder: str, env: Mapping[str, str]) -> list[str]:
    """`folder` and its parents, nearest first, up to the top of the project.

    The top is the checkout's, or that of the checkout around it if Claude Code started there. The
    home folder and shared ones such as /tmp belong to no project below them.
    """
    home = home_of(env)
    started = env.get("CLAUDE_PROJECT_DIR")
    started = os.path.realpath(started) if started else folder
    folders = [folder]
    while not _is_top(folder, started):
        folder = os.path.dirname(folder)
        if folder in (home, os.path.dirname(folder)) or _is_shared(folder):
            break
        folders.append(folder)
    return folders


def checkout_of(folder: str) -> str | None:
    """The top of the git checkout that holds `folder`."""
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def main_checkout_of(top: str) -> str | None:
    """If `top` is a linked worktree: the main checkout, or the repository itself if that is bare."""
    link = read_text(os.path.join(top, ".git")).strip()
    if not link.startswith("gitdir:"):
        return None
    private = os.path.join(top, link[len("gitdir:") :].strip())
    common = read_text(os.path.join(private, "commondir")).strip()  # A submodule has none.
    if not common:
        return None
    repository = os.path.realpath(os.path.join(private, common))
    return os.path.dirname(repository) if os.path.basename(repository) == ".git" else repository


def _is_top(folder: str, started: str) -> bool:
    if not os.path.exists(os.path.join(folder, ".git")):
        return False
    nested = folder != started and is_within(folder, started)
    return not nested or main_checkout_of(folder) is not None


def _is_shared(folder: str) -> bool:
    return os.path.isdir(folder) and bool(os.stat(folder).st_mode & stat.S_ISVTX)
