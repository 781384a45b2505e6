"""What git has, ignores or is merging, of a scope's files."""

import os
from collections.abc import Sequence
from pathlib import Path

from hookctl.claude.site import Site, find_repository
from hookctl.errors import HookctlError
from hookctl.files.document import Position
from hookctl.files.git import Git
from hookctl.files.tree import DISK
from hookctl.install.conflicts import conflict_at
from hookctl.install.targets import GENERATED, Target
from hookctl.runtime.project import git_folders_of


def unshared_note(site: Site, target: Target) -> str:
    """What to say if a commit would leave out the project's hooks. To be asked after writing."""
    if target.scope != "project":
        return ""
    files = [path for path in (target.settings, target.record, target.generated) if path.exists()]
    ignored = ignored_among(site, files)
    if not (lost := sorted(ignored - _tracked(site, list(ignored)))):
        return ""
    names = " and ".join(map(str, lost))
    if target.settings not in lost:
        return f"git ignores {names}, so teammates' hooks will not start. To share them, use `git add -f`."
    if len(lost) == len(files):
        names = f"all of {target.folder}"
    return (
        f"git ignores {names}, so teammates will not get these hooks. To share them, end .gitignore with the "
        "lines `!.claude/`, `.claude/*` and `!.claude/settings.json`, then run `hookctl sync`."
    )


def left_out_of_git(site: Site, target: Target) -> list[Path]:
    """The files that git lacks although the settings that it has start them."""
    if target.scope != "project" or not _git(
        site, ["grep", "--cached", "-lzF", f"/{GENERATED}"], [target.settings]
    ):
        return []
    needed = [target.record, target.generated]
    tracked = _tracked(site, needed)
    return [path for path in needed if path not in tracked]


def unmerged(site: Site, target: Target) -> set[Path]:
    """A conflict in the generated file, or over a deleted one, leaves no markers."""
    files = [target.record, target.settings, target.generated]
    repository = site.repository
    if target.scope != "project" or not (repository and _is_merging(repository.root)):
        return set()
    return _git(site, ["ls-files", "-z", "--unmerged"], files)


def _is_merging(root: Path) -> bool:
    own_folder = git_folders_of(str(root))[0]
    return any(
        os.path.exists(f"{own_folder}/{step}_HEAD") for step in ("MERGE", "REBASE", "CHERRY_PICK", "REVERT")
    )


def is_seen_by_git(site: Site, path: Path) -> bool:
    if find_repository(DISK.resolve(path.parent)) is None:
        return False
    return not ignored_among(site, [path]) or bool(_tracked(site, [path]))


def ignored_among(site: Site, paths: Sequence[Path]) -> set[Path]:
    return _git(site, ["check-ignore", "--no-index", "-z", "--stdin"], paths)


def _tracked(site: Site, paths: Sequence[Path]) -> set[Path]:
    return _git(site, ["ls-files", "-z"], paths)


def _git(site: Site, arguments: list[str], paths: Sequence[Path]) -> set[Path]:
    """Those of `paths` that git prints. They share a repository. Nothing if git cannot tell."""
    real = {DISK.resolve(path.parent) / path.name: path for path in paths}
    if not real or (repository := find_repository(next(iter(real)).parent)) is None:
        return set()
    root = repository.root
    names = {
        file.relative_to(root).as_posix(): path for file, path in real.items() if file.is_relative_to(root)
    }
    if "--stdin" not in arguments:
        arguments = ["--literal-pathspecs", *arguments, "--", *names]
    try:
        listing = Git(root / ".git", site.env).run(
            f"--work-tree={root}", "-C", str(root), *arguments, stdin=os.fsencode("\0".join(names)), seconds=5
        )
    except HookctlError:  # Its exit code is also 1 if it has nothing to print.
        return set()
    printed = (entry.rpartition("\t")[2] for entry in os.fsdecode(listing).split("\0"))
    return {names[name] for name in printed if name in names}


def conflicts_of(site: Site, target: Target) -> list[Position]:
    files = (target.record, target.settings, target.generated)
    marked = [place for path in files if (place := conflict_at(site, path))]
    return marked or [Position(path, 1, 1) for path in sorted(unmerged(site, target))]
