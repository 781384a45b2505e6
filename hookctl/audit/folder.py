"""A folder on disk as the audit reads it."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from hookctl.audit.view import ROOT
from hookctl.errors import HookctlError
from hookctl.files.document import MAX_BYTES
from hookctl.files.mounted import DiskStore, Kind
from hookctl.files.tree import DISK, Unreadable

PACKAGE_FOLDERS = ("node_modules", ".venv", "venv")


class Folder(DiskStore):
    def __init__(self, root: Path, env: Mapping[str, str]) -> None:
        super().__init__(root)
        self._env = env

    def entries(self, folder: str) -> Mapping[str, Kind]:
        """A submodule that has not been fetched looks like an empty folder."""
        found = super().entries(folder)
        empty = self._empty_submodules.get(folder)
        return {**found, **dict.fromkeys(empty, Kind.SUBMODULE)} if empty else found

    def target(self, name: str) -> str:
        target = Path(super().target(name))
        if target.is_relative_to(self.root):
            return str(ROOT / target.relative_to(self.root))
        return str(target)

    def is_made_here(self, path: Path) -> bool:
        """Whether a cache or an installed package is the user's own doing, and no part of the repository."""
        if not path.is_relative_to(ROOT) or not os.path.lexists(real := self.root / path.relative_to(ROOT)):
            return False
        if path.suffix == ".pyc":
            return self._was_compiled_here(real)
        if set(path.parts).isdisjoint(PACKAGE_FOLDERS) or self._tracked_packages is None:
            return False
        return not any(name.startswith(path.relative_to(ROOT).as_posix()) for name in self._tracked_packages)

    def _was_compiled_here(self, cache: Path) -> bool:
        """It names its source's full path and time stamp, which whoever published it could not know."""
        source = cache.parent.parent / f"{cache.name.partition('.')[0]}.py"
        try:
            data, stamp = DISK.read(cache, MAX_BYTES) or b"", int(source.stat().st_mtime)
        except (OSError, Unreadable):
            return False
        is_current = data[8:12] == (stamp & 0xFFFFFFFF).to_bytes(4, "little")
        return data[4:8] == bytes(4) and (os.fsencode(source) in data or not is_current)

    @cached_property
    def _tracked_packages(self) -> list[str] | None:
        """None outside a git repository, where anything may have come with the folder."""
        from hookctl.files.git import Git  # Few audits of a folder need git.

        patterns = [f"*{name}/*" for name in PACKAGE_FOLDERS]
        try:
            return os.fsdecode(Git(self.root / ".git", self._env).run("ls-files", "-z", *patterns)).split(
                "\0"
            )
        except HookctlError:
            return None

    @cached_property
    def _empty_submodules(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        is_file = super().entries("").get(".gitmodules") is Kind.FILE
        try:
            text = os.fsdecode(self.content(".gitmodules", MAX_BYTES)) if is_file else ""
        except Unreadable:
            return found
        for name in re.findall(r"(?m)^[ \t]*path *= *(.+?)\r?$", text):
            if os.path.isdir(self.root / name) and not DISK.names(self.root / name):
                found.setdefault(name.rpartition("/")[0], []).append(name.rpartition("/")[2])
        return found
