"""Which of the runtime's modules some code needs."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import accumulate

from hookctl.install.template import PACKAGE

_IMPORT = r"from (hookctl\.runtime[.\w]*) import (\([^)]*|.*)|import (hookctl\.runtime[.\w]*)"


@cache
def runtime_source(module: str) -> str | None:
    stem = PACKAGE.parent / module.replace(".", "/")
    for path in (stem.with_suffix(".py"), stem / "__init__.py"):
        if path.is_file():
            return path.read_text(encoding="utf-8")
    return None


def imported_by(sources: Iterable[str], read: Callable[[str], str | None] = runtime_source) -> dict[str, str]:
    """The source of each module that these import, directly or not, and of the packages above it."""
    found: dict[str, str | None] = {}
    waiting = [module for source in sources for module in _imports(source)]
    while waiting:
        module = waiting.pop()
        if module not in found:
            found[module] = source = read(module)
            waiting += _imports(source or "")
    return {module: source for module, source in sorted(found.items()) if source is not None}


@cache
def _imports(source: str) -> list[str]:
    """What may be a module. A name after `import` is one if a package holds it."""
    modules: list[str] = []
    for parent, names, whole in re.findall(_IMPORT, source):
        modules += list(accumulate((parent or whole).split("."), "{}.{}".format))[1:]
        modules += [
            f"{parent}.{name}" for name in re.findall(r"\b[a-z][a-z_0-9]*\b", names.partition("#")[0])
        ]
    return modules
