"""Skims a command without parsing it, which is enough to tell that most commands need no closer look."""

from __future__ import annotations

import os

_LETTERS = b"abcdefghijklmnopqrstuvwxyz"
_OTHERS = bytes(range(256)).translate(None, _LETTERS + _LETTERS.upper())
_LETTERS_ONLY = bytes.maketrans(_LETTERS.upper() + _OTHERS, _LETTERS + b" " * len(_OTHERS))
_NOT_BRACKETS = bytes(range(256)).translate(None, b"(){}")
_PATH_ENDS = bytes.maketrans(b"\0'\"`;&|<>()=@:,", b" " * 15)
_COMMAND_ENDS = bytes.maketrans(b"\0`;&|(){}[],", b" \n\n\n\n\n\n\n\n   ")
# shell/programs.py has these facts too, but to import it is to load the parser. A test keeps the two alike.
# They run scripts by name, unless one of their own commands follows.
TASK_RUNNERS = frozenset((
    "npm", "pnpm", "yarn", "bun", "turbo", "run-s", "run-p", "npm-run-all", "composer", "make", "gmake",
    "just", "mise", "rake",
))  # fmt: skip
_NO_TASKS = ("add", "ls", "list", "view", "info", "why", "outdated", "audit", "--version", "-v")
# They run the file that they are given.
FILE_RUNNERS = frozenset((
    "sh", "bash", "zsh", "dash", "ksh", "source", "python", "py", "pypy", "uv", "node", "tsx", "ts-node",
    "deno", "ruby", "ash", "fish", "nodejs", "vite-node", "jiti", "zx", "perl", "php", "pwsh", "powershell",
))  # fmt: skip
FOLDER_COPIERS = ("cp", "gcp", "ditto", "rsync", "scp", "tar", "gtar", "zip")
# A path that follows one of these may be a program.
_LEADING = frozenset((
    "sudo", "env", "time", "timeout", "nohup", "nice", "exec", "command", "xargs", "if", "then", "else", "do",
    "while", "until", "!", "rtk", ".", "eval", "run", "npx",
))  # fmt: skip
# An alias cannot replace these, so they need no look-up.
GIT_BUILT_INS = """
    add am apply archive bisect blame branch bundle cat-file check-attr check-ignore checkout checkout-index
    cherry cherry-pick clean clone commit commit-tree config count-objects describe diff diff-files
    diff-index diff-tree fetch for-each-ref format-patch fsck gc grep hash-object help init log ls-files
    ls-remote ls-tree merge merge-base merge-tree mv name-rev notes pull push range-diff read-tree rebase
    reflog remote reset restore rev-list rev-parse revert rm shortlog show show-ref stash status submodule
    switch symbolic-ref tag update-index update-ref version worktree write-tree
"""
_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_RUNS_TEXT = ("$(", "`", "-c ", "eval", "system", "exec", "subprocess")


def words_of(text: str) -> list[str]:
    """Its runs of letters, in lower case and without quoting: `drizzle` and `kit` for `Drizzle-Kit`."""
    data = text.encode("utf-8", "replace")
    if b"\\" in data:  # It may quote a letter, start an escape or separate folders.
        joined = data.replace(b"\\\n", b"").replace(b"\\", b"")
        data = b" ".join((data, joined, data.replace(b"\\n", b" ").replace(b"\\t", b" ")))
    return data.translate(_LETTERS_ONLY, b"'\"").decode().split()


def rough_paths(text: str) -> set[str]:
    """Every piece of it that could be a path."""
    data = text.encode("utf-8", "replace")
    return set((data.translate(_PATH_ENDS) + b" " + data.translate(_PATH_ENDS, b"'\"")).decode().split())


def _split_at_quotes(text: str) -> list[str] | None:
    """Unquoted and quoted pieces in turn, with their quotes. None if those cannot be paired at a glance."""
    if "<<" in text or len(text) > 4096:
        return None
    text = text.replace("\\\n", "  ")
    hidden = text.replace("\\\\", "__").replace('\\"', "__")  # An escaped quote opens and closes nothing.
    if "\\'" in hidden:
        return None
    pieces = []
    position = 0
    while starts := [start for quote in "'\"" if (start := hidden.find(quote, position)) >= 0]:
        start = min(starts)
        if not (end := hidden.find(text[start], start + 1) + 1):
            return None
        pieces += [text[position:start], text[start:end]]
        position = end
    return [*pieces, text[position:]]


def rough_commands(text: str) -> list[list[str]]:
    """Its pieces between separators and brackets, each as words without quotes."""
    if not any(sign in text for sign in _RUNS_TEXT) and (pieces := _split_at_quotes(text)):
        pieces[1::2] = [piece.replace("|", " ").replace("(", " ").replace(")", " ") for piece in pieces[1::2]]
        text = "".join(pieces)
    data = text.replace("\\\n", " ").encode("utf-8", "replace").translate(_COMMAND_ENDS, b"'\"")
    return [words for line in data.decode().split("\n") if (words := line.split())]


def may_run_a_script(commands: list[list[str]], folder: str) -> bool:
    """Whether a task, or a script that is stored already, may run."""
    moves = any(words[0] in ("cd", "pushd") or "--directory" in words for words in commands)
    for words in commands:
        if words[0] == "which":
            continue
        is_at_start = True
        for index, word in enumerate(words):
            name = word.rpartition("/")[2].removesuffix(".exe").rstrip("0123456789.")
            if name == "task" and is_at_start:  # Elsewhere it is a common word.
                return True
            if name in TASK_RUNNERS or name in FILE_RUNNERS:
                if _may_start_a_script(name, words[index + 1 : index + 6], folder, moves):
                    return True
            elif _is_like_a_script(word, words[0], is_at_start) and _may_be_a_file(word, folder, moves):
                return True
            stays = word in _LEADING or "=" in word or word[0] in "-0123456789"
            restarts = word in ("-exec", "-c") or (word == "--" and words[1:2] in (["run"], ["exec"]))
            is_at_start = restarts or (is_at_start and stays)
    return False


def _is_like_a_script(word: str, first: str, is_at_start: bool) -> bool:
    if word.endswith((".bat", ".cmd")):
        return True
    return is_at_start and "=" not in word and ("/" in word or "\\" in word or word[0] == "$" or first == ".")


def _may_start_a_script(runner: str, arguments: list[str], folder: str, moves: bool) -> bool:
    first = "".join(arguments[:1])
    if runner in TASK_RUNNERS:
        return first not in _NO_TASKS and (runner, first) != ("bun", "test")
    if first in ("task", "--run", "<", ""):
        return True
    if first == "-m":
        module = "".join(arguments[1:2]).replace(".", "/")
        return ("/" in module and moves) or os.path.isfile(f"{folder}/{module}.py")
    if runner == "uv" and "pytest" in arguments:
        return False
    files = [word.lstrip("<") for word in arguments if "." in word or "/" in word or "$" in word]
    return any(_may_be_a_file(word, folder, moves) for word in files)


def _may_be_a_file(word: str, folder: str, moves: bool) -> bool:
    if "$" in word or "*" in word or word.startswith("~") or os.name == "nt":
        return True
    return (moves and word[:1] != "/") or os.path.isfile(os.path.join(folder, word.replace("\\", "/")))


def git_subcommands_in(commands: list[list[str]]) -> set[str]:
    """What follows each `git` and its own options. It is empty, or anything, where that is not plain."""
    found = set()
    for words in commands:
        for index, word in enumerate(words):
            if not word.replace("\\", "").lower().endswith(("git", "git.exe")) or word.endswith(".git"):
                continue
            following = iter(words[index + 1 : index + 12])
            name = next(following, "")
            while name.startswith("-") and name != "-c":  # A setting may define an alias.
                if name in _GIT_VALUED:
                    next(following, "")
                name = next(following, "")
            found.add(name)
    return found


def expansions_in(text: str) -> str:
    """The marks with which the shell would make other words of it, such as `$` and `*`."""
    pieces = _split_at_quotes(text.replace("$?", "")) or [text]
    plain = "".join(pieces[::2])
    quoted = "".join(piece for piece in pieces[1::2] if piece[0] == '"')
    for end_of_line in ('$"', "$)", "$|"):  # In a regular expression.
        quoted = quoted.replace(end_of_line, "")
    marks = [mark for mark in "$`*?[{\\" if mark in plain]
    return "".join(marks + [mark for mark in ("$", "`", ":\\") if mark in quoted])


def has_overwrite(text: str) -> bool:
    """Whether it may redirect output over a file."""
    for harmless in (">>", ">&1", ">&2", ">/dev/null", "> /dev/null"):
        text = text.replace(harmless, "")
    return ">" in text


def is_deeply_nested(text: str) -> bool:
    """Whether it may pass the parser's limit, which a guard reports whatever the command does."""
    brackets = text.encode("utf-8", "replace").translate(None, _NOT_BRACKETS)
    return b"(" * 24 in brackets.replace(b"{", b"(").replace(b"}", b")").replace(b"()", b"")
