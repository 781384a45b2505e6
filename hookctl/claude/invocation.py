"""What a handler would run: its commands, and the script or inline code behind each. Nothing is run.

environment = environment_of(site, hook.origin.root)
for command in commands_of(hook.handler, environment):
    code = code_of(command, site.tree)
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hookctl.claude.site import Site
from hookctl.files.document import MAX_BYTES
from hookctl.files.tree import Tree, Unreadable
from hookctl.files.values import as_object
from hookctl.runtime import shell
from hookctl.runtime.shell import Arg, Command
from hookctl.runtime.shell.programs import (
    INTERPRETERS,
    interpreter_name,
    is_run_by_uv,
    language_of_file,
    program_of,
    shebang,
)

# The only text that Claude Code substitutes in exec form, each as `${NAME}`.
PLACEHOLDERS = ("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA")


class HookEnvironment(NamedTuple):
    """Where a hook runs."""

    tree: Tree
    folder: Path
    root: Path  # What `git rev-parse --show-toplevel` prints.
    variables: Mapping[str, str]


class Code(NamedTuple):
    """A script file, if it has a `word`, or else inline code."""

    command: Command
    language: str  # shell, python, javascript, powershell, ruby, perl, php, or nothing for any other.
    interpreter: str  # The program that reads it, without a version; nothing if the file has no shebang.
    text: str | None  # None if the file is missing, unreadable or not text, or its path is not known.
    word: Arg | None = None  # The argument that names the file.
    path: Path | None = None  # None if part of `word` is not known. Links are not resolved.
    arguments: Sequence[Arg] = ()
    missing: bool = False
    unread: str = ""  # Why a file that exists has no text.

    @property
    def direct(self) -> bool:
        """Whether the system starts the file itself, so that its mode and shebang matter."""
        return self.word is self.command.words[0] and not is_run_by_uv(self.command)


class _TreeSurroundings(shell.Surroundings):
    def __init__(self, environment: HookEnvironment) -> None:
        self._environment = environment

    def is_folder(self, path: str) -> bool:
        return self._environment.tree.is_dir(Path(path))

    def output(self, command: Command, stdin: str | None) -> str | None:
        asks_root = command.name == "git" and command.arguments[-2:] == ["rev-parse", "--show-toplevel"]
        return self._environment.root.as_posix() + "\n" if asks_root else None


def environment_of(site: Site, plugin_root: Path | None = None) -> HookEnvironment:
    """That of a hook at the start of a session. Any other variable is `UNSET`."""
    variables = {
        "CLAUDE_PROJECT_DIR": site.start.as_posix(),
        "HOME": site.home.as_posix() if site.home else shell.UNKNOWN,
    }
    if plugin_root:
        variables |= {"CLAUDE_PLUGIN_ROOT": plugin_root.as_posix(), "CLAUDE_PLUGIN_DATA": shell.UNKNOWN}
    return HookEnvironment(site.tree, site.start, site.root, variables)


def substituted(word: str, variables: Mapping[str, str]) -> str:
    """One word of an exec-form handler, as Claude Code passes it on."""
    for name in PLACEHOLDERS:
        word = word.replace(f"${{{name}}}", variables[name]) if name in variables else word
    return word


def commands_of(handler: object, environment: HookEnvironment) -> list[Command]:
    """What a command handler runs; nothing for any other. Raises `shell.ParseError`.

    A wrapper such as `uv run` or `sh -c` is one command, and what it runs is another.
    """
    text = shell_text(handler, environment)
    return shell.walk(
        text, environment.folder.as_posix(), environment.variables, _TreeSurroundings(environment)
    )


def shell_text(handler: object, environment: HookEnvironment) -> str:
    """A command handler of any form as a line for `sh`."""
    fields = as_object(handler)
    text, args = fields.get("command"), fields.get("args")
    if not isinstance(text, str):
        return ""
    if isinstance(args, list):
        return " ".join(shell.quoted(substituted(str(word), environment.variables)) for word in [text, *args])
    return f"pwsh -Command {shell.quoted(text)}" if fields.get("shell") == "powershell" else text


def code_of(command: Command, tree: Tree) -> Code | None:
    """The code that a command runs, unless it is a program on PATH or shell code that `walk` followed."""
    if not command.words or command.code is not None:
        return None
    name, first = interpreter_name(command.name), command.words[0]
    if command.script is not None:
        operands = command.arguments
        after = operands[operands.index(command.script) + 1 :] if command.script in operands else ()
        return _file(Code(command, "shell", name, None, command.script, arguments=after), tree)
    if program := program_of(command):
        reader = "uv" if is_run_by_uv(command) else name
        code = Code(command, program.language, reader, program.text, program.script, None, program.arguments)
        return code if code.word is None else _file(code, tree)
    if name in INTERPRETERS or "/" not in first or first.startswith("@"):  # That is a package's name.
        return None
    code = _file(Code(command, "", "", None, first, arguments=command.arguments), tree)
    interpreter = interpreter_name(shebang(code.text or ""))
    return code._replace(language=language_of_file(first, code.text), interpreter=interpreter)


def _file(code: Code, tree: Tree) -> Code:
    """`code` with the path and text of the file that it names."""
    # To the walker, a Windows path looks relative.
    name = re.sub(r"^.*/(?=[A-Za-z]:[/\\])", "", shell.absolute(code.command.folder, code.word or ""))
    if code.language == "powershell":  # It takes either slash, on any system.
        name = name.replace("\\", "/")
    # The walker joins the outputs of `$(a || b)`, of which only one is real.
    if not code.word or not shell.is_known(name) or "\n" in name:
        return code
    code = code._replace(path=Path(name))
    try:
        data = tree.read(Path(name), MAX_BYTES)
    except Unreadable as error:
        return code._replace(unread=str(error))
    if data is None:
        return code._replace(missing=True)
    if b"\0" in data[:1024]:
        return code._replace(unread="it is not text")
    return code._replace(text=data.decode(errors="replace"))
