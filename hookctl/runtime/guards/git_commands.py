"""Reads a git command line."""

from __future__ import annotations

from hookctl.runtime.guards.rough import GIT_BUILT_INS
from hookctl.runtime.shell import Command, Options, absolute, is_known
from hookctl.runtime.shell.commands import spelled_out

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from hookctl.runtime.guards.repository import Repository

_GLOBAL_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"
# Git takes `--forc` for `--force`. These are the long options that the guards look for.
_LONG_OPTIONS = {
    "reset": "--hard",
    "checkout": "--force --patch --orphan --detach --pathspec-from-file",
    "switch": "--force --force-create --create --discard-changes --detach",
    "restore": "--staged --worktree --source --patch --pathspec-from-file",
    "clean": "--force --dry-run --interactive --exclude",
    "rm": "--force --cached --dry-run",
    "branch": "--force --delete --remotes --move --copy",
    "push": "--force --force-with-lease --delete --mirror --prune --all --tags --dry-run",
    "stash": "--include-untracked --all --staged --patch",
    "commit": "--all --dry-run --no-verify --amend",
    **dict.fromkeys(("worktree", "submodule", "checkout-index", "read-tree"), "--force --reset"),
}


class GitCommand:
    """A git command line: its subcommand, that one's arguments, and the repository that it acts on."""

    def __init__(self, command: Command, env: Mapping[str, str]) -> None:
        options = Options(command.arguments, _GLOBAL_OPTIONS, mixed=False)
        self.command = command
        self.name = options.first
        self.arguments = spelled_out(options.operands[1:], _LONG_OPTIONS.get(self.name, ""))
        self.settings = dict(setting.partition("=")[::2] for setting in options.values("-c"))
        folder = command.folder
        for path in options.values("-C"):
            folder = absolute(folder, path)
        location = [
            f"{option}={value}"
            for option, variable in (("--git-dir", "GIT_DIR"), ("--work-tree", "GIT_WORK_TREE"))
            if (value := options.value(option) or command.assignments.get(variable))
        ]
        self.is_located = is_known(folder + "".join(location))
        self.folder = folder
        self._env = env
        self._location = location
        self._repository: Repository | None = None

    @property
    def repository(self) -> Repository:
        from hookctl.runtime.guards.repository import Repository

        self._repository = self._repository or Repository(self.folder, self._env, self._location)
        return self._repository

    @repository.setter
    def repository(self, repository: Repository) -> None:
        self._repository = repository

    def alias(self) -> str:
        key = f"alias.{self.name}"
        if self.name in GIT_BUILT_INS.split() or not self.name:
            return ""
        try:
            return self.settings.get(key) or (self.repository.ask("config", key) or "").strip()
        except OSError:  # Without git, the command would not run either.
            return ""
