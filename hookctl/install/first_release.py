"""Reading what 0.1.0 installed: a handler for each template, and copied scripts in `hooks/hookctl`."""

import json
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hookctl.files.values import Json
from hookctl.install.bundle import imported_by

_START = "import {};sys.path.append({}.rsplit('/',2)[0]);import hookctl;hookctl.run()"
_STARTS = (_START.format("sys", "sys.argv[1]"), _START.format("os,sys", "os.path.expanduser(sys.argv[1])"))
HANDLER_FIELDS = frozenset({"type", "command", "args", "timeout", "statusMessage", "onFailure"})
HEADER = "# Installed by hookctl. `hookctl sync` updates this file unless you have edited it.\n"
HEADER += "# ruff: noqa\n# flake8: noqa\n# fmt: off\n"


class OldHandler(NamedTuple):
    template: str
    python: str
    script: str  # As written: may start with `${CLAUDE_PROJECT_DIR}` or `~`.
    arguments: list[str]  # `key=value` for each option that is not false or empty.

    @property
    def options(self) -> dict[str, list[str]]:
        """Each as a list. A script reads a list of one item as it reads a single value."""
        options: dict[str, list[str]] = {}
        for key, _, value in (word.partition("=") for word in self.arguments):
            options.setdefault(key, []).append(value)
        return options


def old_handler(handler: object) -> OldHandler | None:
    match handler:
        case {"command": str(python), "args": ["-I", "-S", "-c", start, str(script), *arguments]}:
            folder, _, name = script.rpartition("/")
            ours = start in _STARTS and folder.endswith("/hookctl") and name.endswith(".py")
            if ours and all(isinstance(word, str) for word in arguments):
                return OldHandler(name.removesuffix(".py"), python, script, arguments)
    return None


@cache
def released() -> Json:
    """`digests` of its files, by their names below `hooks/hookctl`; and each template's `matchers`."""
    return dict(json.loads(Path(__file__).with_name("release_0_1.json").read_bytes()))


def digest(content: bytes) -> str:
    """Line ends do not count: git may have changed them on checkout."""
    from hashlib import sha256  # It loads OpenSSL, which most commands can do without.

    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def files_needed(templates: Iterable[str], read: Callable[[str], bytes | None]) -> set[str]:
    """The names of the copied files that these templates start or import."""
    files = {f"{name}.py" for name in templates}
    if files:
        files |= {"__init__.py", ".gitignore"}

    def source(module: str) -> str | None:
        stem = module.removeprefix("hookctl.").replace(".", "/")
        for name in (f"{stem}.py", f"{stem}/__init__.py"):
            if (content := read(name)) is not None:
                files.add(name)
                return content.decode(errors="replace")
        return None

    imported_by([(read(name) or b"").decode(errors="replace") for name in files], source)
    return files
