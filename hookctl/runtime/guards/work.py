"""Which files in the project exist nowhere else."""

from __future__ import annotations

import os

from hookctl.runtime.guards.disposable import is_disposable
from hookctl.runtime.guards.git_state import History
from hookctl.runtime.guards.repository import Change, GitCommand, Repository
from hookctl.runtime.project import checkout_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.guards.places import Places
    from hookctl.runtime.shell import Command


class _Status:
    """One `git status`, indexed so that any number of paths can be looked up."""

    def __init__(self, changes: list[Change]) -> None:
        self.by_path = {change.path: change for change in changes}
        self.work_below: dict[str, list[Change]] = {}
        for change in filter(Change.is_work, changes):
            for folder in _folders_of(change.path):
                self.work_below.setdefault(folder, []).append(change)

    def work_under(self, path: str) -> list[Change]:
        for name in (*_folders_of(path), path, path.rstrip("/")):
            if change := self.by_path.get(name):
                return [Change(change.state, path)] if change.is_work(path[len(name) :]) else []
        return self.work_below.get(path, [])


class Work:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._history = History()
        self._tops: dict[str, str | None] = {}
        self._statuses: dict[str, _Status | None] = {}

    def note(self, command: Command) -> None:
        """Take in a git command that comes first: it may commit or stash the work."""
        self._history.note(GitCommand(command, self._places.env))

    def under(self, path: str, is_folder: bool) -> list[str]:
        """The modified, untracked and ignored things at or below `path`, other than build output."""
        folder, slash = os.path.dirname(path), "/" * is_folder
        if folder not in self._tops:
            self._tops[folder] = checkout_of(folder)
        top = self._tops[folder]
        if top and self._places.in_project(top) and (status := self._status(top)):
            changes = status.work_under(path[len(top) + 1 :].replace(os.sep, "/") + slash)
            earlier = self._history.at(top)
            return [change.path for change in changes if not earlier.is_saved(change)]
        name = self._places.shown(path) + slash
        return [] if is_disposable(name) else [name]

    def _status(self, top: str) -> _Status | None:
        if top not in self._statuses:
            try:
                changes = Repository(top, self._places.env).changes("-unormal", "--ignored=matching")
            except OSError:  # Without git's word, all but build output counts as work.
                changes = None
            self._statuses[top] = None if changes is None else _Status(changes)
        return self._statuses[top]


def _folders_of(path: str) -> list[str]:
    return [path[: index + 1] for index, character in enumerate(path[:-1]) if character == "/"]
