"""The files that an installed template consists of, named relative to its `hookctl` folder."""

import hashlib
import re
from collections.abc import Callable, Iterable
from functools import cache

from hookctl.catalog.template import PACKAGE, Template

# The project's own formatter and linter would otherwise rewrite these files or fail on them.
HEADER = b"# Installed by hookctl. `hookctl sync` updates this file unless you have edited it.\n"
HEADER += b"# ruff: noqa\n# flake8: noqa\n# fmt: off\n"
LAUNCHER = "__init__.py"
IGNORE = ".gitignore"
_IMPORT = re.compile(rb"from hookctl\.(runtime(?:\.\w+)*) import (\([^)]*|.*)")


def script_name(template_name: str) -> str:
    return f"{template_name}.py"


def files_of(template: Template) -> dict[str, bytes]:
    """The script, the launcher, and the runtime modules that they import."""
    source = (template.folder / template.script).read_bytes().removeprefix(b"\xef\xbb\xbf")
    own = {script_name(template.name): HEADER + source, IGNORE: b"__pycache__/\n"}
    return with_imports([*own, LAUNCHER], lambda name: own.get(name) or _packaged(name))


def with_imports(names: Iterable[str], read: Callable[[str], bytes | None]) -> dict[str, bytes]:
    """Those of `names` that `read` finds, and everything that they import."""
    files: dict[str, bytes | None] = {}
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) not in files:
            files[name] = content = read(name)
            waiting += _imported(content) if content else ()
    return {name: content for name, content in sorted(files.items()) if content is not None}


def digest(content: bytes) -> str:
    """Line ends do not count: git may have changed them on checkout."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


@cache
def _packaged(name: str) -> bytes | None:
    path = PACKAGE / ("runtime/launch.py" if name == LAUNCHER else name)
    return HEADER + path.read_bytes() if path.is_file() else None


@cache
def _imported(source: bytes) -> frozenset[str]:
    """Every file that a script's imports could mean. A name after `import` may be a module."""
    found: set[str] = set()
    for module, names in _IMPORT.findall(source):
        parts = module.decode().split(".")
        found.update("/".join(parts[:end]) + "/__init__.py" for end in range(1, len(parts) + 1))
        found.add("/".join(parts) + ".py")
        found.update("/".join([*parts, name.decode()]) + ".py" for name in re.findall(rb"\b[a-z_]+\b", names))
    return frozenset(found)
