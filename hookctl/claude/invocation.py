"""What a handler would run: its commands, and the script or inline code behind each. Nothing is run.

scene = scene_of(site, hook.origin.root)
for command in commands_of(hook.handler, scene):
    if code := code_of(command, site.tree):
        inner = commands_in(code, scene)  # For a shell script; ask `code_of` about these in turn.
"""

import posixpath
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hookctl.claude.site import Site
from hookctl.files.document import MAX_BYTES
from hookctl.files.tree import Tree, Unreadable
from hookctl.files.values import as_object
from hookctl.runtime import shell
from hookctl.runtime.shell import Arg, Command, Options

# The only text that Claude Code substitutes in exec form, each as `${NAME}`.
PLACEHOLDERS = ("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA")


class Interpreter(NamedTuple):
    language: str
    inline: str = ""  # The options whose value is code.
    valued: str = ""  # The other options that take a value.
    scriptless: str = ""  # The options with which the operand is not a script.
    subcommands: str = ""  # Those that may come before the script.


_NODE_OPTIONS = "-r --require --import --loader --experimental-loader --env-file -C --conditions --tsconfig"
_NODE = Interpreter("javascript", "-e --eval -p --print", _NODE_OPTIONS, "-v --version -c --check --run")
_POWERSHELL = Interpreter("powershell")
_INTERPRETERS = {
    **dict.fromkeys(shell.SHELLS, Interpreter("shell")),
    **dict.fromkeys(("python", "pypy", "py"), Interpreter("python", "-c", "-W -X -m", "-m -V --version")),
    **dict.fromkeys(("node", "nodejs", "tsx", "ts-node", "vite-node", "jiti", "zx"), _NODE),
    **dict.fromkeys(("pwsh", "powershell"), _POWERSHELL),
    "bun": _NODE._replace(valued=f"{_NODE_OPTIONS} --cwd --preload", subcommands="run"),
    "deno": Interpreter("javascript", "", "-c --config --import-map", "--version", "run"),
    "ruby": Interpreter("ruby", "-e", "-I -r", "-v -S"),
    "perl": Interpreter("perl", "-e -E", "-I -M", "-v"),
    "php": Interpreter("php", "-r", "-d", "-v -l"),
}
_SUFFIXES = {
    **dict.fromkeys((".sh", ".bash", ".zsh"), "shell"),
    **dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".jsx", ".tsx"), "javascript"),
    ".py": "python",
    ".ps1": "powershell",
    ".rb": "ruby",
    ".pl": "perl",
    ".php": "php",
}


class Scene(NamedTuple):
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
        return self.word is self.command.words[0] and not run_by_uv(self.command)


class _TreeSurroundings(shell.Surroundings):
    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def is_folder(self, path: str) -> bool:
        return self._scene.tree.is_dir(Path(path))

    def output(self, command: Command, stdin: str | None) -> str | None:
        asks_root = command.name == "git" and command.arguments[-2:] == ["rev-parse", "--show-toplevel"]
        return self._scene.root.as_posix() + "\n" if asks_root else None


def scene_of(site: Site, plugin_root: Path | None = None) -> Scene:
    """The scene of a hook at the start of a session. Any other variable is `UNSET`."""
    variables = {
        "CLAUDE_PROJECT_DIR": site.start.as_posix(),
        "HOME": site.home.as_posix() if site.home else shell.UNKNOWN,
    }
    if plugin_root:
        variables |= {"CLAUDE_PLUGIN_ROOT": plugin_root.as_posix(), "CLAUDE_PLUGIN_DATA": shell.UNKNOWN}
    return Scene(site.tree, site.start, site.root, variables)


def substituted(word: str, variables: Mapping[str, str]) -> str:
    """One word of an exec-form handler, as Claude Code passes it on."""
    for name in PLACEHOLDERS:
        word = word.replace(f"${{{name}}}", variables[name]) if name in variables else word
    return word


def commands_of(handler: object, scene: Scene) -> list[Command]:
    """What a command handler runs; nothing for any other. Raises `shell.ParseError`.

    A wrapper such as `uv run` or `sh -c` is one command, and what it runs is another.
    """
    text = shell_text(handler, scene)
    return shell.walk(text, scene.folder.as_posix(), scene.variables, _TreeSurroundings(scene))


def shell_text(handler: object, scene: Scene) -> str:
    """A command handler of any form as a line for `sh`."""
    fields = as_object(handler)
    text, args = fields.get("command"), fields.get("args")
    if not isinstance(text, str):
        return ""
    if isinstance(args, list):
        return " ".join(shell.quoted(substituted(str(word), scene.variables)) for word in [text, *args])
    return f"pwsh -Command {shell.quoted(text)}" if fields.get("shell") == "powershell" else text


def commands_in(code: Code, scene: Scene, uncalled: bool = False) -> list[Command]:
    """What a shell script runs; nothing for other code. Raises `shell.ParseError`."""
    if code.language != "shell" or code.text is None:
        return []
    command = code.command
    variables = {**scene.variables, **command.assignments}
    arguments = [code.path.as_posix() if code.path else code.interpreter, *code.arguments]
    return shell.walk(code.text, command.folder, variables, _TreeSurroundings(scene), arguments, uncalled)


def code_of(command: Command, tree: Tree) -> Code | None:
    """The code that a command runs, unless it is a program on PATH or shell code that `walk` followed."""
    if not command.words or command.code is not None:
        return None
    name, program = interpreter_name(command.name), command.words[0]
    if command.script is not None:
        operands = command.arguments
        after = operands[operands.index(command.script) + 1 :] if command.script in operands else ()
        return _file(Code(command, "shell", name, None, command.script, arguments=after), tree)
    if name in _INTERPRETERS and name not in shell.SHELLS:
        code = _powershell(command) if _INTERPRETERS[name] is _POWERSHELL else _interpreted(command, name)
        return _file(code, tree) if code and code.word is not None else code
    if name in shell.SHELLS:
        return None
    if run_by_uv(command):
        return _file(Code(command, "python", "uv", None, program, arguments=command.arguments), tree)
    if "/" not in program:
        return None
    code = _file(Code(command, "", "", None, program, arguments=command.arguments), tree)
    interpreter = interpreter_name(shebang(code.text or ""))
    return code._replace(language=_language(interpreter, program, code.text), interpreter=interpreter)


def shebang(text: str) -> str:
    """The program that the first line names, looking past `env`; nothing if there is no shebang."""
    if not text.startswith("#!"):
        return ""
    words = text[2:256].partition("\n")[0].split()
    if words and posixpath.basename(words[0]) == "env":
        words = [word for word in words[1:] if word[0] != "-" and "=" not in word]
    return words[1] if words[1:] and words[0] in ("npx", "bunx") else words[0] if words else ""


def interpreter_name(program: str) -> str:
    """`python` for /usr/bin/python3.12, and so on."""
    name = posixpath.basename(program).removesuffix(".exe")
    bare = name.rstrip("0123456789.")
    return bare if bare in _INTERPRETERS else name


def run_by_uv(command: Command) -> bool:
    """`uv run` takes a Python file in place of a program."""
    return command.via[-1:] == ["uv"] and command.name.endswith(".py")


def _language(interpreter: str, program: str, text: str | None) -> str:
    if interpreter in _INTERPRETERS:
        return _INTERPRETERS[interpreter].language
    by_suffix = _SUFFIXES.get(posixpath.splitext(program)[1].lower())
    # A shell that cannot start a text file reads it as a script of its own.
    return by_suffix or ("python" if interpreter == "uv" else "shell" if text and not interpreter else "")


def _interpreted(command: Command, name: str) -> Code | None:
    language, inline, valued, scriptless, subcommands = _INTERPRETERS[name]
    words = command.arguments
    if name == "deno" and words[:1] == ["eval"]:
        return Code(command, language, name, words[-1])
    options = Options(words, f"{inline} {valued}", mixed=False)
    if options.operands and options.operands[0] in subcommands.split():
        options = Options(options.operands[1:], valued, mixed=False)
    if options.has(*inline.split()):
        text = "\n".join(options.values(*inline.split()))
        return Code(command, language, name, text, arguments=options.operands)
    if options.has(*scriptless.split()):
        return None
    if not options.operands or options.operands[0] == "-":
        if command.stdin.file is not None:
            return Code(command, language, name, None, command.stdin.file)
        piped = command.input_text()
        return None if piped is None else Code(command, language, name, piped)
    script, *arguments = options.operands
    if subcommands and not _looks_like_a_file(script):  # `bun test`, or a script of package.json.
        return None
    return Code(command, language, name, None, script, arguments=arguments)


def _looks_like_a_file(word: str) -> bool:
    return not re.match(r"\w\w+:", word) and ("/" in word or posixpath.splitext(word)[1] in _SUFFIXES)


def _powershell(command: Command) -> Code | None:
    words = command.arguments
    for index, word in enumerate(words):
        if len(word) > 1 and "-command".startswith(word.lower()):
            return Code(command, "powershell", command.name, " ".join(words[index + 1 :]))
        if word.lower().endswith(".ps1"):
            return Code(command, "powershell", command.name, None, word, arguments=words[index + 1 :])
    return None


def _file(code: Code, tree: Tree) -> Code:
    """`code` with the path and text of the file that it names."""
    # To the walker, a Windows path looks relative.
    name = re.sub(r"^.*/(?=[A-Za-z]:[/\\])", "", shell.absolute(code.command.folder, code.word or ""))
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
