"""The shell code that a program starts: a task, a git alias, PowerShell, or a call in Python or Node."""

from __future__ import annotations

from hookctl.runtime.shell import UNKNOWN, Command, Options, ParseError, ShellText, TooDeep, quoted
from hookctl.runtime.shell.programs import (
    INTERPRETERS,
    Program,
    ProgramText,
    interpreter_name,
    is_run_by_uv,
    language_of_file,
    program_of,
)
from hookctl.runtime.shell.runners import tasks_run_by
from hookctl.runtime.shell.streams import path_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.guards.disk import FileSystem

WINDOWS_SHELLS = ("powershell", "batch")
_AWK = ("awk", "gawk")
_LINE_RUNNERS = (
    "concurrently",
    "entr",
    "hyperfine",
    "tmux",
)  # An argument with a space in it is a command line.
_MAX_ALIASES = 4  # Inside one another. An alias may name itself.
# A stored program with none of these starts nothing, and need not be read.
_SIGNS_OF_STARTING = (
    "subprocess",
    "system",
    "popen",
    "child_process",
    "Bun.spawn",
    "shell_exec",
    "getoutput",
)


def is_interpreter(command: Command) -> bool:
    """Whether it runs code in a language that is not a shell's."""
    interpreter = INTERPRETERS.get(interpreter_name(command.name))
    if interpreter is None:
        return command.name in _AWK or is_run_by_uv(command)
    return interpreter.language not in ("shell", "powershell")


def source_of(command: Command) -> ProgramText | None:
    if command.name in _AWK:
        return ProgramText("awk", "".join(Options(command.arguments, "-F -v -f", mixed=False).operands[:1]))
    if not command.words or not command.streams or command.code is not None:
        return None
    program = program_of(command) or _local_module(command)
    if program is None and ("/" in command.words[0] or command.words[0].endswith((".bat", ".cmd"))):
        language = language_of_file(command.words[0], command.streams.file(command, command.words[0]))
        if language not in ("", "shell"):
            program = Program(language, script=command.words[0])
    if program is None:
        return None
    if program.script is None:
        return ProgramText(program.language, program.text or "")
    if not (text := command.streams.file(command, program.script)):
        return None
    if command.streams.is_stored(command, program.script):
        return ProgramText(program.language, text, path_of(command, program.script))
    return ProgramText(program.language, text)


def _local_module(command: Command) -> Program | None:
    """`python -m tools.clean` runs tools/clean.py, if that is there."""
    if interpreter_name(command.name) != "python" or len(command.words) < 3 or command.words[1] != "-m":
        return None
    module = command.words[2]
    return Program("python", script=module.with_text(module.replace(".", "/") + ".py"))


def started_by(command: Command, disk: FileSystem) -> list[ShellText]:
    if command.name == "git":
        return _run_by_git(command, disk)
    if command.name in _LINE_RUNNERS:
        return [ShellText(word, command.folder) for word in command.arguments if " " in word]
    if command.name.lower() == "cmd":
        flags = [word.lower() in ("/c", "//c", "/k") for word in command.words]
        line = " ".join(command.words[flags.index(True) + 1 :]) if any(flags) else command.stdin.text
        return _from_powershell(command, ProgramText("batch", line or ""))
    if source := source_of(command):
        if source.file:
            disk.texts.append(source.text)
        if source.language in WINDOWS_SHELLS:
            return _from_powershell(command, source)
        return _from_code(command, source, disk)
    return tasks_run_by(command, disk)


def _run_by_git(command: Command, disk: FileSystem) -> list[ShellText]:
    git = disk.git_commands[-1]
    if git.name == "rebase":
        return [
            ShellText(line, git.folder) for line in Options(git.arguments, "-x --exec").values("-x", "--exec")
        ]
    if git.name == "bisect" and git.arguments[:1] == ["run"]:
        return [ShellText(" ".join(map(quoted, git.arguments[1:])), git.folder)]
    if command.via.count("git") >= _MAX_ALIASES or disk.is_out_of_time() or not (alias := git.alias()):
        return []
    line = alias[1:] if alias.startswith("!") else "git " + alias
    return [ShellText(" ".join([line, *map(quoted, git.arguments)]), git.folder)]


def _from_powershell(command: Command, source: ProgramText) -> list[ShellText]:
    from hookctl.runtime.shell.powershell import as_posix, from_batch

    folder = source.file.rpartition("/")[0] or UNKNOWN
    text = source.text.replace("$PSScriptRoot", folder)
    if source.language == "batch":
        text = from_batch(text, folder)
    try:
        return [ShellText(as_posix(text), command.folder, source.file)]
    except ParseError as error:
        if isinstance(error, TooDeep) and not source.file:
            raise
        if not source.file:
            command.error = str(error)
        return []


def _from_code(command: Command, source: ProgramText, disk: FileSystem) -> list[ShellText]:
    if source.file and not any(sign in source.text for sign in _SIGNS_OF_STARTING):
        return []
    from hookctl.runtime.guards.inline_code import InlineCode

    lines = InlineCode(command, source, disk).shell_lines()
    return [ShellText(line, command.folder, source.file) for line in lines]
