"""Programs that run the project's code by name: `npm run`, `make`, `go run` and the like."""

import re
from pathlib import Path

from hookctl.analysis.source import SourceCode
from hookctl.analysis.tracer import Caller, Tracer
from hookctl.files.document import Position
from hookctl.runtime import shell
from hookctl.runtime.shell import UNKNOWN, Command, Options, Surroundings, is_known
from hookctl.runtime.shell.programs import PACKAGE_MANAGERS
from hookctl.runtime.shell.runners import tasks_run_by

_FOLDER_OPTIONS = ("--prefix", "-C", "--dir", "--cwd", "--directory")
_VALUED = " ".join([*_FOLDER_OPTIONS, "-m -r --require --import"])
_FILE_RUNNERS = ("java", "dotnet", "lua", "Rscript", "swift", "osascript", "wscript", "cscript")
_CODE_FILE = r"(?<!gradle-wrapper)\.(java|jar|dll|lua|R|swift|scpt|applescript|vbs|js)$"
# Program: the files that it runs or loads as code without being told to.
_IMPLIED = {
    "pytest": "conftest.py tests/conftest.py",
    "eslint": "eslint.config.js eslint.config.mjs eslint.config.cjs .eslintrc.js .eslintrc.cjs",
    "prettier": "prettier.config.js prettier.config.mjs prettier.config.cjs .prettierrc.js .prettierrc.cjs",
    "jest": "jest.config.js jest.config.cjs",
    "vitest": "vitest.config.js vitest.config.ts",
    "cargo": "build.rs",
    "rake": "Rakefile",
    "nox": "noxfile.py",
}


class _TaskFiles(Surroundings):
    """Reads the files that hold tasks, and keeps each for the positions in it."""

    def __init__(self, tracer: Tracer, position: Position | None) -> None:
        self.sources: dict[str, SourceCode] = {}
        self._tracer, self._position = tracer, position

    def read(self, path: str) -> str | None:
        path = self._tracer.located(path, "/")
        source = self._tracer.open(Path(path), self._position)
        if source is None:
            return None
        self.sources[path] = source
        return source.text

    def glob(self, pattern: str, folder: str) -> list[str]:
        return self._tracer.candidates(self._tracer.located(pattern, folder))

    def position_of(self, task: shell.ShellText) -> Position | None:
        source = self.sources.get(self._tracer.located(task.file, "/"))
        if source is None:
            return self._position
        if task.line:
            return source.at_line(task.line)
        if not task.file.endswith(".json"):
            pieces = re.split(f"[\n{UNKNOWN}]", task.text)
            return source.at_offset(max(0, source.text.find(max(pieces, key=len).strip())))
        # A package's script is known by its text, to which the caller's arguments may have been added.
        start = re.match(r"[^\"\\']*", task.text)
        return source.at_offset(
            max(0, source.text.find(f'"{start and start[0].rstrip()}', source.text.find('"scripts"')))
        )


def follow_tasks(tracer: Tracer, command: Command, caller: Caller) -> None:
    if not is_known(command.folder):
        command = command.wrapping(command.words, tracer.environment.folder.as_posix())
    files = _TaskFiles(tracer, caller.position)
    for task in tasks_run_by(command, files):
        with tracer.flow.branch("", kind="other"):
            inside = caller._replace(position=files.position_of(task), fate="judged")
            tracer.follow_line(task.text, task.folder, inside, lenient=True)
    options = Options(command.arguments, _VALUED)
    folder = tracer.located(options.value(*_FOLDER_OPTIONS), command.folder)
    for file in [*_files_run(tracer, command, options, folder), *_found_first(tracer, command)]:
        tracer.follow_file(Path(tracer.located(file, folder)), caller.position)


def _files_run(tracer: Tracer, command: Command, options: Options, folder: str) -> list[str]:
    """Those that a program may run, as seen from `folder`. They need not exist."""
    name, operands = command.name, options.operands
    if name.startswith("python") and (module := options.value("-m").replace(".", "/")):
        endings = (".py", "/__init__.py", "/__main__.py")
        return [f"{base}{module}{ending}" for base in ("", "src/") for ending in endings]
    if name in ("node", "bun", "tsx"):
        return [*options.values("-r", "--require", "--import")]
    if name == "go" and operands[:1] == ["run"] and len(operands) > 1:
        names = tracer.tree.names(Path(folder, operands[1]))
        return [
            operands[1],
            *(f"{operands[1]}/{file}" for file in names if re.search(r"(?<!_test)\.go$", file)),
        ]
    if name in _FILE_RUNNERS:
        return [word for word in command.arguments[:3] if re.search(_CODE_FILE, word)]
    if name.startswith(("pip", "uv")) and {"install", "."} <= set(operands):
        return ["setup.py"]
    return _IMPLIED.get(name, "").split()


def _found_first(tracer: Tracer, command: Command) -> list[str]:
    """Where a program is looked for before the system's own folders."""
    if "/" in command.words[0]:
        return []
    search = command.assignments.get("PATH") or tracer.environment.variables.get("PATH", "")
    folders = [entry for entry in search.split(":")[:20] if entry and is_known(entry)]
    if command.parent and command.parent.name in ("npx", "bunx", *PACKAGE_MANAGERS):
        folders.append("node_modules/.bin")
    return [f"{folder}/{command.name}" for folder in folders]
