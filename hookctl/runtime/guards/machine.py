"""Lets the walker see the disk, so that a guard knows what `*.log`, `ls` or `find` stands for.

It runs the command's own listing programs and filters, and only in forms that cannot write.
"""

from __future__ import annotations

import os
import time

from hookctl.runtime.guards.disposable import is_cache
from hookctl.runtime.guards.places import Places
from hookctl.runtime.guards.repository import GitCommand
from hookctl.runtime.patterns import is_glob, matches
from hookctl.runtime.process import run
from hookctl.runtime.shell import UNKNOWN, Command, Options, Surroundings, absolute, is_known
from hookctl.runtime.shell.wrappers import FIND_RUNNERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_SECONDS = 3  # For all the looking that one command needs. After that, results are unknown.
_MAX_FOUND = 50_000
GREP_VALUED = "-e -f -m -A -B -C -d -D --regexp --file --include --exclude --exclude-dir --max-count"
# Name: the options that take a value, and how many operands are not files.
_FILTERS = {
    **dict.fromkeys(("grep", "egrep", "fgrep"), (GREP_VALUED, 1)),
    **dict.fromkeys(("head", "tail"), ("-n", 0)),
    "sort": ("-k -t", 0),
    "uniq": ("", 0),
    "cut": ("-d -f -c", 0),
    "tr": ("", 2),
}
_FIND_WRITERS = ("-fprint", "-fls", "-rm", "-files0-from", "-printf", "-ls")
_FIND_UNSELECTIVE = ("-type", "-mindepth", "-maxdepth", "-depth", "-xdev", "-print", "-print0", "-true")
_GIT_LISTINGS = {
    "rev-parse": "--show-toplevel --git-dir --abbrev-ref --short --verify",
    "symbolic-ref": "--short -q",
    "merge-base": "",
    "ls-files": "-z -o -m -d -i -c --others --modified --deleted --ignored --exclude-standard --directory",
    "diff": "-z --name-only --cached --staged --diff-filter",
    "branch": "--show-current --merged --no-merged --list --format",
    "for-each-ref": "--format --merged --no-merged",
}


class Machine(Surroundings):
    def __init__(self, places: Places) -> None:
        self.places = places
        self.temporary_folder = places.env.get("TMPDIR") or "/tmp"
        self._deadline = time.monotonic() + _SECONDS

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def glob(self, pattern: str, folder: str) -> list[str]:
        paths = ["/" if pattern.startswith("/") else ""]
        for part in filter(None, pattern.split("/")):
            if time.monotonic() > self._deadline:
                return [UNKNOWN]
            paths = [path + name + "/" for path in paths for name in _names(part, absolute(folder, path))]
        paths = paths if pattern.endswith("/") else [path[:-1] for path in paths]
        return [path for path in paths if os.path.lexists(absolute(folder, path))]

    def output(self, command: Command, stdin: str | None) -> str | None:
        name, words = command.name, command.words
        if name == "which" or words[:2] == ["command", "-v"]:
            return words[-1]
        if name == "find":
            end = "\0" if "-print0" in words else "\n"
            return "".join(path + end for path in self.found(command, 0))
        if not is_known(command.folder + "".join(words)):
            return None
        if name == "git":
            return self._git_output(command)
        if name in _FILTERS:
            return self._filtered(command, stdin)
        return self.printed([name, *command.arguments], command.folder) if name in ("ls", "seq") else None

    def printed(self, argv: Sequence[str], folder: str, stdin: str = "") -> str | None:
        try:
            seconds = self._deadline - time.monotonic()
            done = run(argv, folder, self.places.env, seconds, os.fsencode(stdin)) if seconds > 0 else None
        except (OSError, ValueError):
            return None
        return os.fsdecode(done.stdout) if done and len(done.stdout) < 200 * _MAX_FOUND else None

    def _filtered(self, command: Command, stdin: str | None) -> str | None:
        valued, not_files = _FILTERS[command.name]
        options = Options(command.arguments, valued)
        lists_files = command.name.endswith("grep") and options.has("-l", "-L")
        reads_files = len(options.operands) > not_files - options.has("-e")
        may_write = command.name == "sort" and any(name[1] in "-oT" for name, _ in options.given)
        if may_write or (not lists_files and (reads_files or stdin is None or options.has("-r", "-R"))):
            return None
        if stdin and not is_known(stdin):
            return None if command.name in ("cut", "tr") else stdin  # At most these lines.
        return self.printed([command.name, *command.arguments], command.folder, stdin or "")

    def _git_output(self, command: Command) -> str | None:
        git = GitCommand(command, self.places.env)
        options = Options(git.arguments, "--format --merged --no-merged")
        allowed = _GIT_LISTINGS.get(git.name)
        if allowed is None or any(name not in allowed.split() for name, _ in options.given):
            return None
        creates = git.name == "branch" and options.operands and not options.has("--list")
        assigns = git.name == "symbolic-ref" and len(options.operands) > 1
        if creates or assigns or (git.name == "diff" and not options.has("--name-only")):
            return None
        return git.repository.ask(git.name, *git.arguments) if time.monotonic() < self._deadline else None

    def found(self, find: Command, action: int) -> list[str]:
        words = find.words
        first = 1 + (words[1:2] in (["-L"], ["-H"], ["-P"], ["-E"]))
        end = next((i for i, word in enumerate(words) if i >= first and word[:1] in "-(!"), len(words))
        expression = _without_actions(words, end, action)
        roots = [str(word) for word in words[first:end]] or ["."]
        return [
            path for root in roots for path in self._search(find.folder, words[1:first], root, expression)
        ]

    def _search(self, folder: str, flags: Sequence[str], root: str, expression: list[str]) -> list[str]:
        """Only the project is searched. Elsewhere the place says enough, and a search could take long."""
        if not is_known(absolute(folder, root)[:1]):
            return [UNKNOWN + "/*"]
        real = os.path.realpath(absolute(folder, root))
        if not self.places.in_project(real):
            everything = expression and all(w in _FIND_UNSELECTIVE for w in expression if w[:1] == "-")
            return [os.path.join(root, "*" if everything else UNKNOWN)]
        if expression and is_known(real + "".join(expression)) and not is_cache(self.places.shown(real)):
            output = self.printed(["find", *flags, root, *expression], folder)
            if output is not None and output.count("\0") <= _MAX_FOUND:
                return output.split("\0")[:-1]
        return [os.path.join(root, UNKNOWN)]


def _names(part: str, folder: str) -> list[str]:
    if not is_glob(part):
        return [part.replace("\\\\", "\0").replace("\\", "").replace("\0", "\\")]
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    return [name for name in names if (name[0] != "." or part[0] == ".") and matches(part, name)]


def _without_actions(words: Sequence[str], start: int, action: int) -> list[str]:
    """A `find` expression that only prints what reaches the word at `action`, or else what is printed."""
    expression = []
    rest = iter(enumerate(words[start:], start))
    for index, word in rest:
        if word.startswith(_FIND_WRITERS):
            return []
        if word in FIND_RUNNERS:
            next((None for _, later in rest if later in (";", "+")), None)
        if word in (*FIND_RUNNERS, "-delete", "-print", "-print0"):
            chosen = index == action or (not action and word != "-delete")
            word = "-print0" if chosen else "-true"
        expression.append(word)
    return expression if "-print0" in expression else ["(", *(expression or ["-true"]), ")", "-print0"]
