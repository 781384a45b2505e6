"""Seeing to it that git takes a project's files to the teammates, and leaves the local ones here."""

import os
import re
from pathlib import Path

from hookctl.claude.site import Checkout, Site, find_repository
from hookctl.editing.plan import Plan
from hookctl.files.tree import DISK
from hookctl.install.git_status import ignored_among, is_seen_by_git
from hookctl.install.targets import GENERATED, Target, check_inside

# Not merged line by line: a conflict leaves one side whole and working, and `sync` settles it.
_ATTRIBUTES = f"{GENERATED} linguist-generated -merge text eol=lf\n".encode()
_UNIGNORED = f"""\
# hookctl: teammates need these
!/.gitignore
!/.gitattributes
!/hookctl.toml
!/{GENERATED}
""".encode()


def stage_git_files(plan: Plan, site: Site, target: Target) -> None:
    """To be called once the scope's own files are staged."""
    exclude_local_files(plan, target)
    if target.scope == "project":
        in_use = plan.read(target.generated) is not None
        _keep_lines(plan, target, ".gitattributes", _ATTRIBUTES, in_use)
        if not in_use or _needs_unignoring(site, target):
            _keep_lines(plan, target, ".gitignore", _UNIGNORED, in_use)


def _keep_lines(plan: Plan, target: Target, name: str, lines: bytes, wanted: bool) -> None:
    path = target.folder / name
    old = plan.read(path) or b""
    if b"\r\n" in old:
        lines = lines.replace(b"\n", b"\r\n")
    if (lines in old) == wanted:
        return
    check_inside(plan, target, path)
    if not wanted:
        plan.write(path, old.replace(lines, b"") or None, "ignore")
    elif old.endswith(b"\n") or not old:
        plan.write(path, old + lines, "ignore")
    else:
        plan.write(path, old + b"\n" + lines, "ignore")


def _needs_unignoring(site: Site, target: Target) -> bool:
    """Where the settings do not reach the teammates, the rest has no business there either."""
    ours = {target.record, target.generated, target.folder / ".gitattributes"}
    ignored = ignored_among(site, [target.folder, target.settings, *ours])
    return bool(ignored & ours) and target.folder not in ignored and is_seen_by_git(site, target.settings)


def exclude_local_files(plan: Plan, target: Target) -> None:
    """Through `.git/info/exclude`, which is not shared. Our lines go again with the files."""
    repository = find_repository(DISK.resolve(target.folder))
    # A `.git` file may point anywhere, and only a real git folder is ours to write in.
    if target.scope != "local" or repository is None or not (repository.git_dir / "HEAD").is_file():
        return
    folder = DISK.resolve(target.folder).relative_to(repository.root)
    blocks = {
        "local settings": [target.settings, target.record, target.hooks],
        "generated for them": [target.generated],
    }
    checkouts = _checkouts(repository)  # They all share the one file.
    path = repository.git_dir / "info/exclude"
    for title, files in blocks.items():
        names = [folder / file.relative_to(target.folder) for file in files]
        lines = (re.sub(rb"([][*?\\])", rb"\\\1", os.fsencode(f"/{name.as_posix()}\n")) for name in names)
        block, old = f"# hookctl: {title}\n".encode() + b"".join(lines), plan.read(path) or b""
        in_use = any(_holds_anything(plan, checkout / name) for checkout in checkouts for name in names)
        if in_use and block not in old:
            plan.write(path, block + old, "ignore")
        elif block in old and not in_use:
            plan.write(path, old.replace(block, b"") or None, "ignore")


def _checkouts(repository: Checkout) -> set[Path]:
    links = repository.git_dir.glob("worktrees/*/gitdir")
    worktrees = (Path(os.fsdecode(link.read_bytes()).strip()).parent for link in links)
    return {repository.root, repository.main_root, *worktrees}


def _holds_anything(plan: Plan, path: Path) -> bool:
    """Once the plan is written."""
    if not path.is_dir():
        return plan.read(path) is not None
    return any(
        plan.read(file) is not None for file in path.rglob("*") if file.is_file() and file.suffix != ".pyc"
    )
