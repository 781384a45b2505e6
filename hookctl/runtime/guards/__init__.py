"""What the guards share. This module is all that a harmless command loads: keep it small."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.hook import Call

_SHELL_TOOLS = ("Bash", "PowerShell", "Monitor")
_FILE_TOOLS = {
    "Read": "file_path",
    "Edit": "file_path",
    "Write": "file_path",
    "NotebookEdit": "notebook_path",
}
_HARMLESS_GIT = b"""
    add apply blame clone config describe diff fetch grep init log ls merge mv pull rebase remote rev show
    status tag
"""
_LETTERS = b"abcdefghijklmnopqrstuvwxyz"
_LETTERS_ONLY = bytes(byte if byte in _LETTERS else 32 for byte in bytes(range(256)).lower())
_NOT_BRACKETS = bytes(range(256)).translate(None, b"(){}")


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
    path = call.tool_input.get(field) if field else ""
    if not isinstance(path, str):
        raise ValueError(f"`tool_input.{field}` is missing or is not text")
    return path


def rough_words(command: str) -> list[bytes]:
    """Its runs of letters, in lower case and without quoting: enough to tell that it needs no parsing."""
    data = command.encode("utf-8", "replace")
    if b"\\" in data:  # It may quote a letter, start an escape or separate folders.
        joined = data.replace(b"\\\n", b"").replace(b"\\", b"")
        data = b" ".join((data, joined, data.replace(b"\\n", b" ").replace(b"\\t", b" ")))
    return data.translate(_LETTERS_ONLY, b"'\"").split()


def words_after_git(words: list[bytes]) -> set[bytes]:
    """The subcommands, options and possible aliases, less those that neither discard nor commit."""
    following = {b"".join(words[index + 1 : index + 2]) for index, word in enumerate(words) if word == b"git"}
    return following.difference(_HARMLESS_GIT.split())


def is_deeply_nested(command: str) -> bool:
    """Whether it may pass the parser's limit, which a guard reports whatever the command does."""
    brackets = command.encode("utf-8", "replace").translate(None, _NOT_BRACKETS)
    return b"(" * 24 in brackets.replace(b"{", b"(").replace(b"}", b")").replace(b"()", b"")
