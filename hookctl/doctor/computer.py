"""What the rules ask about the computer beyond the content of files. It starts only git."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from hookctl.claude.site import Site
from hookctl.errors import HookctlError
from hookctl.files.git import Git
from hookctl.runtime.programs import find_on_path


class Computer:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._programs: dict[tuple[str, str], bool] = {}

    @property
    def sh_is_bash(self) -> bool:
        """macOS and Git for Windows give bash for `sh`; Debian, Ubuntu and Alpine do not."""
        return sys.platform in ("darwin", "win32") or os.path.realpath("/bin/sh").endswith("bash")

    def is_executable(self, path: Path) -> bool:
        return os.access(path, os.X_OK)

    def has_program(self, name: str, search_path: str) -> bool:
        if sys.platform == "win32":  # Hooks run in Git Bash, whose PATH is not this one.
            return True
        if (name, search_path) not in self._programs:
            self._programs[name, search_path] = find_on_path(name, {"PATH": search_path}) is not None
        return self._programs[name, search_path]

    def modes_in_git(self, paths: Sequence[Path]) -> dict[Path, str]:
        """The mode in git's index of each path; an empty one if git would offer to add it.

        A path that git ignores is left out, as are all if git cannot tell.
        """
        root = self._site.root
        inside = [path.relative_to(root).as_posix() for path in paths if path.is_relative_to(root)]
        if not inside or not self._site.repository:
            return {}
        # `ls-files` reads the index and lists folders, so it starts none of the repository's filters.
        options = (f"--work-tree={root}", "-C", str(root), "--literal-pathspecs")
        try:
            listing = Git(root / ".git", self._site.env).run(
                *options,
                "ls-files",
                "--stage",
                "--others",
                "--exclude-standard",
                "-z",
                "--",
                *inside[:200],
                seconds=5,
            )
        except (HookctlError, OSError):
            return {}
        entries = (os.fsdecode(entry).rpartition("\t") for entry in listing.split(b"\0") if entry)
        return {root / name: details[:6] for details, _, name in entries}
