"""What a tool call would do, for the guards, the rules and a team's own templates.

    for command in commands_run(call, "npm"):
        if command.arguments[:1] == ["install"]:
            return call.refuse("deny", "Use pnpm here.")

A call is read once, however many hooks ask. Every call loads this module: keep it small.
"""

from __future__ import annotations

import os

from hookctl.runtime.guards.rough import (
    expansions_in,
    git_subcommands_in,
    is_deeply_nested,
    may_run_a_script,
    rough_commands,
    rough_paths,
    words_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.guards.following import Reading
    from hookctl.runtime.guards.places import Places
    from hookctl.runtime.hook import Call
    from hookctl.runtime.shell import Command
    from hookctl.runtime.shell.effects import Access

__all__ = [
    "commands_run", "file_path", "files_touched", "git_subcommands", "is_deeply_nested",
    "options_given", "paths_named", "places_of", "reading_of", "shell_command", "text_run", "words_in",
    "words_of",
]  # fmt: skip

_SHELL_TOOLS = ("Bash", "PowerShell", "Monitor")
_FILE_TOOLS = {
    "Read": "file_path",
    "Edit": "file_path",
    "Write": "file_path",
    "NotebookEdit": "notebook_path",
}
# They neither discard nor commit, and no alias can replace them.
_HARMLESS_GIT = (
    "add", "apply", "blame", "cat-file", "check-ignore", "cherry-pick", "clone", "config", "describe", "diff",
    "diff-tree", "fetch", "for-each-ref", "grep", "init", "log", "ls-files", "ls-remote", "ls-tree", "merge",
    "merge-base", "mv", "pull", "rebase", "remote", "rev-list", "rev-parse", "shortlog", "show", "show-ref",
    "status", "tag",
)  # fmt: skip
# With one of these, a command may touch paths that it does not name.
_INDIRECT = ("exec", "execdir", "delete", "xargs", "parallel", "fd", "eval", "location", "childitem", "gci")
_CODE_RUNNERS = (
    "sh", "bash", "zsh", "dash", "pwsh", "powershell", "cmd", "python", "node", "perl", "ruby", "watch",
)  # fmt: skip
_MAX_ROUGH_PATHS = 100


class _Known:
    """What has been worked out about one event."""

    text: str | None = None
    words: frozenset[str] | None = None
    git_subcommands: frozenset[str] | None = None
    places: Places | None = None
    reading: Reading | None = None

    def __init__(self, event: object) -> None:
        self.event = event
        self.commands: list[list[str]] = []  # Rough ones, of `text`.
        self.paths: list[str] | None = []  # Empty until they are asked for.


_latest = [_Known(None)]


def _known(call: Call) -> _Known:
    if _latest[0].event is not call.event:
        _latest[0] = _Known(call.event)
    return _latest[0]


def commands_run(call: Call, *programs: str) -> list[Command]:
    """The commands that the call would really run, in order; none for a tool that is not a shell.

    Name the `programs` that you want: a call that mentions none of them is then not parsed at all.
    """
    if not shell_command(call):
        return []
    if programs and not any(words_in(call).issuperset(words_of(name)) for name in programs):
        return []
    commands = reading_of(call).commands
    return [command for command in commands if command.words and (not programs or command.name in programs)]


def files_touched(call: Call) -> list[Access]:
    """What the call would read, write and delete, through the shell. `file_path` serves the file tools."""
    if not shell_command(call):
        return []
    reading = reading_of(call)
    return [access for command in reading.commands for access in reading.accesses(command)]


def shell_command(call: Call) -> str:
    """The command that the call would run; empty for a tool that runs none."""
    tool, command = call.event.get("tool_name"), call.tool_input.get("command")
    if not isinstance(tool, str):
        raise ValueError("`tool_name` is missing")
    if tool not in _SHELL_TOOLS or (tool == "Monitor" and command is None):
        return ""
    if not isinstance(command, str):
        raise ValueError("`tool_input.command` is missing or is not text")
    return command


def file_path(call: Call) -> str:
    """The file that a file tool reads or changes; empty for any other tool."""
    field = _FILE_TOOLS.get(str(call.event.get("tool_name")))
    if field is None:
        return ""
    path = call.tool_input.get(field)
    if not isinstance(path, str):
        raise ValueError(f"`tool_input.{field}` is missing or is not text")
    return path


def places_of(call: Call) -> Places:
    known = _known(call)
    if known.places is None:
        from hookctl.runtime.guards.places import Places

        known.places = Places(call, os.environ)
    return known.places


def reading_of(call: Call) -> Reading:
    """The call, parsed and followed. The functions below tell cheaply whether that is needed."""
    known = _known(call)
    if known.reading is None:
        from hookctl.runtime.guards.following import Reading

        known.reading = Reading(call, shell_command(call), places_of(call))
    return known.reading


def text_run(call: Call) -> str:
    """The command, and after it what it would run from stored scripts."""
    known = _known(call)
    if known.text is None:
        known.text = shell_command(call)
        known.commands = rough_commands(known.text)
        folder = str(call.event.get("cwd") or ".")
        if may_run_a_script(known.commands, folder) and (stored := reading_of(call).stored_text()):
            known.text += "\n" + stored
            known.commands += rough_commands(stored)
    return known.text


def words_in(call: Call) -> frozenset[str]:
    """The runs of letters in all that the call may run. What is not among them does not run."""
    known = _known(call)
    if known.words is None:
        known.words = frozenset(words_of(text_run(call)))
    return known.words


def options_given(call: Call, *programs: str) -> set[str]:
    """Roughly, the words that follow one of the programs and start with `-`, `+`, `:` or `$`."""
    text_run(call)
    lines = (line for line in _known(call).commands if any(word.lower().endswith(programs) for word in line))
    return {word for line in lines for word in line if word[0] in "-+:$"}


def git_subcommands(call: Call) -> frozenset[str]:
    """Those that may run and may discard or commit something. An alias or a variable counts as one."""
    known = _known(call)
    if known.git_subcommands is None:
        found = git_subcommands_in(known.commands) if "git" in words_in(call) else ()
        known.git_subcommands = frozenset(found).difference(_HARMLESS_GIT)
    return known.git_subcommands


def paths_named(call: Call) -> list[str] | None:
    """Every path that a shell call can touch, with many that are none. None if only parsing can tell."""
    known = _known(call)
    if known.paths == []:
        known.paths = _paths_named(call, known)
    return known.paths


def _paths_named(call: Call, known: _Known) -> list[str] | None:
    text, words = text_run(call), words_in(call)
    if text != shell_command(call) or not words.isdisjoint(_INDIRECT) or is_deeply_nested(text):
        return None
    runs_code = any(
        word.rpartition("/")[2].rstrip("3.") in _CODE_RUNNERS for line in known.commands for word in line
    )
    is_nested = runs_code and any(mark in text for mark in "$*?[{")
    marks, pieces = expansions_in(text), rough_paths(text)
    moves = [words for words in known.commands if "cd" in words or "pushd" in words or "-C" in words]
    if is_nested or marks not in ("", "*") or len(pieces) > _MAX_ROUGH_PATHS or len(moves) > 1:
        return None
    places = places_of(call)
    paths = [places.expanded(piece) for piece in pieces]
    if moves:
        folders = [places.home, *filter(os.path.isdir, paths)]
        paths += [f"{folder}/{piece}" for folder in folders for piece in pieces]
    if marks:
        return _with_matches(paths)
    return paths


def _with_matches(paths: list[str]) -> list[str] | None:
    """With what a `*` in a path's last part stands for. None if there is one in another part."""
    from hookctl.runtime.guards.places import entries
    from hookctl.runtime.patterns import matches

    found = list(paths)
    for folder, _, glob in (path.rpartition("/") for path in paths if "*" in path):
        if "*" in folder or glob == "**":
            return None
        found += [f"{folder}/{name}" for name in entries(folder or "/") if matches(glob, name)]
    if len(found) < 5 * _MAX_ROUGH_PATHS:
        return found
    return None
