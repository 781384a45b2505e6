"""The files that an installed template consists of, named relative to its `hookctl` folder."""

import hashlib
import re
from functools import cache

from hookctl.catalog.template import PACKAGE, Template
from hookctl.errors import HookctlError

# The project's own formatter and linter would otherwise rewrite these files or fail on them.
HEADER = b"# Installed by hookctl. `hookctl sync` updates this file unless you have edited it.\n"
HEADER += b"# ruff: noqa\n# flake8: noqa\n# fmt: off\n"
_IMPORT = re.compile(rb"^[ \t]*from hookctl\.(runtime[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def script_name(template_name: str) -> str:
    return f"{template_name}.py"


def files_of(template: Template) -> dict[str, bytes]:
    """The script, the launcher, and the runtime modules that they import."""
    sources = {
        script_name(template.name): (template.folder / template.script).read_bytes(),
        "__init__.py": _runtime_source("runtime/launch.py"),
    }
    waiting = list(sources.values())
    while waiting:
        for name in _imported(waiting.pop()) - sources.keys():
            sources[name] = _runtime_source(name)
            waiting.append(sources[name])
    files = {name: HEADER + source.removeprefix(b"\xef\xbb\xbf") for name, source in sorted(sources.items())}
    return {**files, ".gitignore": b"__pycache__/\n"}


def digest(content: bytes) -> str:
    """Line ends do not count: git may have changed them on checkout."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


@cache
def _runtime_source(name: str) -> bytes:
    return (PACKAGE / name).read_bytes()


@cache
def _imported(source: bytes) -> frozenset[str]:
    found: set[str] = set()
    for module, names in _IMPORT.findall(source):
        parts = module.decode().split(".")
        path = "/".join(parts)
        if not (PACKAGE / path).is_dir() and not (PACKAGE / f"{path}.py").is_file():
            raise HookctlError(f"a template imports hookctl.{module.decode()}, which does not exist")
        packages = ("/".join(parts[:end]) + "/__init__.py" for end in range(1, len(parts) + 1))
        members = (f"{path}/{name.decode()}.py" for name in re.findall(rb"\b[a-z_]+\b", names))
        found.update(name for name in (f"{path}.py", *packages, *members) if (PACKAGE / name).is_file())
    return frozenset(found)
