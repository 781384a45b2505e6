"""What a repository would hold when a git command runs, given the git commands before it."""

from __future__ import annotations

import os

from hookctl.runtime.guards.repository import IGNORED, TRACKED, UNTRACKED, Change, GitCommand, Repository
from hookctl.runtime.project import checkout_of
from hookctl.runtime.shell import Arg, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

SWITCH_VALUED = "-b -B -c -C --create --force-create --orphan --conflict"
COMMIT_VALUED = "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --cleanup"


class Earlier:
    """The effects of earlier steps in the same command, as in `git stash && git reset --hard`."""

    def __init__(self) -> None:
        self.branch: str | None = None
        self.saved: set[str] = set()  # Of TRACKED, UNTRACKED and IGNORED.
        self.added: set[str] = set()
        self.committed = False  # On the branch that is still checked out.
        self.deleted: list[str] = []
        self.kept: set[str] = set()  # Branches whose commits a new branch, tag, merge or push also has.

    def note(self, git: GitCommand) -> None:
        options = Options(git.arguments, COMMIT_VALUED if git.name in ("commit", "stash") else SWITCH_VALUED)
        operands = options.operands
        if git.name == "stash":
            self._note_stash(options)
        elif git.name == "add" and (
            operands in (["."], [":/"]) or (not operands and options.has("-A", "--all"))
        ):
            self.added = {TRACKED, UNTRACKED}
        elif git.name == "commit" and not operands:
            self.committed = True
            self.saved |= self.added | ({TRACKED} if options.has("-a", "--all") else set())
        elif git.name in ("checkout", "switch") and options.separator is None:
            created = options.value(*SWITCH_VALUED.split()[:-1])
            if created or (
                len(operands) == 1 and not os.path.exists(f"{git.repository.folder}/{operands[0]}")
            ):
                self.branch, self.committed = created or operands[0], False
        elif git.name == "branch" and options.has("-d", "-D", "--delete"):
            self.deleted += operands
        elif git.name in ("branch", "tag") and operands and not options.given:
            self.kept.add(operands[1] if len(operands) > 1 else "HEAD")
        elif git.name in ("merge", "push") and not options.has("-d", "--delete", "--abort", "--dry-run"):
            self.kept.update(operands)

    def _note_stash(self, options: Options) -> None:
        action, *paths = options.operands or [Arg("push")]
        if action in ("pop", "apply"):
            self.saved.clear()
        elif (action == "save" or (action == "push" and not paths)) and not options.has(
            "-p", "-S", "--staged"
        ):
            self.saved.add(TRACKED)
            self.saved.update([UNTRACKED] if options.has("-u", "--include-untracked", "-a", "--all") else [])
            self.saved.update([IGNORED] if options.has("-a", "--all") else [])


class State:
    def __init__(self, repository: Repository, history: dict[str, Earlier]) -> None:
        self.repository = repository
        folder = os.path.realpath(repository.folder)
        self.earlier = history.setdefault(checkout_of(folder) or folder, Earlier())

    def branch(self) -> str:
        return self.earlier.branch or "".join(self.repository.lines("symbolic-ref", "-q", "--short", "HEAD"))

    def edits(self, paths: Sequence[str] = ()) -> list[Change]:
        """Uncommitted changes to tracked files."""
        if TRACKED in self.earlier.saved:
            return []
        changes = self.repository.changes("-uno", "--ignore-submodules", "--", *paths) or []
        return [change for change in changes if change.is_work()]

    def commits_only_on(self, branch: str, leaving: Sequence[str] = (), moved_to: Sequence[str] = ()) -> int:
        """How many commits no ref would hold without `branch` and the other branches that are `leaving`."""
        if branch in self.earlier.kept:
            return 0
        gone = [f"--exclude={name}" for name in (branch, *leaving, *self.earlier.deleted)]
        others = [*gone, "--branches", "--tags", "--remotes", "--end-of-options", *moved_to]
        return int(
            self.repository.ask("rev-list", "--count", f"refs/heads/{branch}", "--not", *others, "--") or 0
        )

    def is_squashed(self, branch: str) -> bool:
        """Whether HEAD has every file as `branch` left it, as after a squash merge."""
        changed = self.repository.names("diff", "--name-only", f"HEAD...refs/heads/{branch}", "--")
        differing = self.repository.names("diff", "--name-only", "HEAD", f"refs/heads/{branch}", "--")
        return bool(changed) and set(changed).isdisjoint(differing)
