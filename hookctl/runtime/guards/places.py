"""Where a path lies: in the project, at home, in a temporary folder, or under an option's pattern."""

from __future__ import annotations

import os
import posixpath
import sys

from hookctl.runtime.paths import from_windows, has_drive
from hookctl.runtime.project import checkout_of, git_folders_of, home_of, is_within, main_checkout_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from hookctl.runtime.hook import Call

WINDOWS = os.name == "nt"
IGNORES_CASE = WINDOWS or sys.platform == "darwin"
_TEMPORARY = () if WINDOWS else ("/tmp", "/var/tmp", "/dev/shm", "/var/folders", "/private/tmp")
_MAX_DEPTH = 64  # Of a path whose case is corrected.


class Places:
    """Every path here has its links resolved, forward slashes, and the case that it has on disk."""

    def __init__(self, call: Call, env: Mapping[str, str]) -> None:
        self.env = env
        self._scope = getattr(call, "scope", "")
        self._real_folders: dict[str, str] = {}
        self._temporary: list[str] = []
        self._names: dict[str, dict[str, str]] = {}  # In a folder: each name, also by its lower case.
        self.cwd = self._given(str(call.event.get("cwd") or "."))
        self.home = self._given(home) if (home := home_of(env)) else ""
        self.started = self._given(env.get("CLAUDE_PROJECT_DIR") or self.cwd)
        self.project = self._project()

    def _project(self) -> str:
        """Empty where Claude works in the home folder or above it, since not all of that is a project."""
        started, current = checkout_of(self.started), checkout_of(self.cwd)
        in_worktree = current and started and current != started and main_checkout_of(current)
        if in_worktree and git_folders_of(current or "")[1] == git_folders_of(started or "")[1]:
            started = current
        for folder in (started, self.started, current):
            if folder and folder != os.path.dirname(folder) and not is_within(self.home, folder):
                return folder
        return ""

    def _given(self, folder: str) -> str:
        """One that the system names, and so in the right case already."""
        resolved = self._real_folders.get(folder) or self._resolved(folder)
        self._real_folders[resolved] = resolved
        return resolved

    def real(self, path: str) -> str:
        """With every link resolved, as far as the links can be read."""
        if path not in self._real_folders:
            self._real_folders[path] = self._in_stored_case(self._resolved(path))
        return self._real_folders[path]

    def _resolved(self, path: str) -> str:
        native = self._native(path)
        try:
            return _spelled(os.path.realpath(native))
        except (OSError, ValueError):
            return _spelled(os.path.abspath(native))

    def _in_stored_case(self, path: str) -> str:
        """Except on Windows, `realpath` keeps the case that was typed, also on a disk that ignores it."""
        folder, name = posixpath.split(path)
        if WINDOWS or not name or path in self._real_folders or path.count("/") > _MAX_DEPTH:
            return self._real_folders.get(path, path)
        return self._stored_name(self._in_stored_case(folder), name)

    def _stored_name(self, folder: str, name: str) -> str:
        """The path of what `name` opens in `folder`: `.git` for `.GIT`, on a disk that ignores case."""
        path = posixpath.join(folder, name)
        if not os.path.lexists(posixpath.join(folder, name.swapcase())) or not os.path.lexists(path):
            return path
        if folder not in self._names:
            names = entries(folder)
            self._names[folder] = {each.lower(): each for each in names} | {each: each for each in names}
        stored = self._names[folder]
        return posixpath.join(folder, stored.get(name) or stored.get(name.lower(), name))

    def entry(self, path: str) -> str:
        """Resolve links as `rm` does: the last part is followed only if a slash comes after it."""
        folder, name = posixpath.split(self._native(path))
        if name in ("", ".", ".."):
            return self.real(path)
        return self._stored_name(self.real(folder), name)

    def _native(self, path: str) -> str:
        if not WINDOWS:
            if has_drive(path):
                return path[2:] or "/"
            return path  # As PowerShell may write it anywhere.
        path = from_windows(path)
        if f"{path}/".startswith("/tmp/") and (temporary := self.env.get("TEMP")):  # Git Bash mounts it so.
            return from_windows(temporary) + path[4:]
        return path

    def in_project(self, path: str) -> bool:
        return bool(self.project) and is_within(path, self.project)

    def temporary_folders(self) -> list[str]:
        if not self._temporary:
            named = filter(os.path.isabs, (self.env.get(key, "") for key in ("TMPDIR", "TEMP", "TMP")))
            self._temporary = [self.real(folder) for folder in (*named, *_TEMPORARY)]
        return self._temporary

    def is_temporary(self, path: str) -> bool:
        """The nearest enclosing folder decides: a home or a project may itself lie under /tmp."""
        folders = (self.home, self.project, *self.temporary_folders())
        nearest = max((f for f in folders if f and is_within(path, f)), key=len, default=path)
        return nearest not in (path, self.home, self.project)

    def expanded(self, path: str) -> str:
        """An absolute path for one that a tool or an option gives."""
        path = _spelled(path)
        if path == "~" or path.startswith("~/"):
            return self.home + path[1:]
        if WINDOWS and has_drive(path):
            return path
        return posixpath.join(self.cwd, path)

    def shown(self, path: str) -> str:
        if self.in_project(path) and path != self.project:
            return path[len(self.project) + 1 :].replace(os.sep, "/")
        if self.home and is_within(path, self.home):
            return "~" + path[len(self.home) :]
        return path

    def matching(self, patterns: Iterable[str], path: str) -> str:
        """The first pattern that covers `path`.

        As in .gitignore, a bare name matches at any depth and a folder covers all that it holds.
        """
        for pattern in patterns:
            spelled = _spelled(pattern).rstrip("/") or "/"
            if any(_covers(steps, path) for steps in self._readings(spelled, path)):
                return pattern
        return ""

    def roots(self, path: str) -> list[str]:
        """Where a relative pattern starts, for this path: in its own worktree, if it is in another one.

        That is where Claude Code started. Only a project's own settings are sure to lie there, and not at
        the top of the checkout.
        """
        ours = checkout_of(self.started)
        if ours is None or ours == self.home:
            return [self.started]
        top = checkout_of(path) or ours
        if top != ours and git_folders_of(top)[1] != git_folders_of(ours)[1]:
            top = ours
        started = top + self.started[len(ours) :]
        if started == top or self._scope == "project":
            return [started]
        return [started, top]

    def _readings(self, pattern: str, path: str) -> list[list[str]]:
        """The pattern as a list of steps from the root, for each place where it may start."""
        from hookctl.runtime.patterns import escape, is_glob

        if pattern.startswith(("/", "~", "../")) or has_drive(pattern):
            full = posixpath.join(self.started, pattern) if pattern[0] == "." else self.expanded(pattern)
            if is_glob(pattern):
                return [_parts(posixpath.normpath(full))]
            return [_parts(escape(self.real(full)))]
        if "/" in pattern and not pattern.startswith("**/"):
            return [_parts(escape(root)) + _parts(pattern.removeprefix("./")) for root in self.roots(path)]
        start = []
        if self.in_project(path):  # A name in the project's own path does not count.
            start = _parts(escape(self.project))
        return [[*start, "**", *_parts(pattern)]]


def _spelled(path: str) -> str:
    return from_windows(path) if WINDOWS else path


def _parts(path: str) -> list[str]:
    if IGNORES_CASE:
        path = path.lower()
    return [part for part in path.split("/") if part]


def _covers(steps: Sequence[str], path: str) -> bool:
    from hookctl.runtime.patterns import covers

    return covers(steps, _parts(path.replace(os.sep, "/")))


def entries(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []
