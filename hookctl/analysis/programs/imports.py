"""Which of the project's files an import loads."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hookctl.analysis.tracer import Tracer
from hookctl.files.tree import Tree

_ENDINGS = ("", ".js", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".node", ".rb", "/index.js", "/index.ts")


def python_files(tracer: Tracer, name: str, here: Path, search_path: Sequence[Path]) -> list[Path]:
    """A package's `__init__.py` comes before its module."""
    levels = len(name) - len(name.lstrip("."))
    folders = [here, *search_path]
    if levels:
        folders = [here.joinpath(*[".."] * (levels - 1))]
    parts = [part for part in name.split(".") if part]
    remembered = tracer.analysis.remembered  # Scripts in one folder import much the same.
    for folder in dict.fromkeys(folders):
        if (key := ("import", folder, *parts)) not in remembered:
            remembered[key] = list(_along(tracer.tree, folder, parts))
        if remembered[key]:
            return list(remembered[key])
    return []


def _along(tree: Tree, folder: Path, parts: list[str]) -> Iterator[Path]:
    for part in parts:
        for name in tree.names(folder):
            if name.startswith(f"{part}.") and name.endswith((".py", ".pyc", ".so", ".pyd")):
                yield folder / name
        folder /= part
        if not tree.is_dir(folder):
            return
        if tree.is_file(folder / "__init__.py"):
            yield folder / "__init__.py"


def files_by_path(tree: Tree, name: str, here: Path) -> list[Path]:
    """As Node.js and Ruby find one. TypeScript names its own files by what they compile to."""
    for stem in dict.fromkeys((name, name.removesuffix(".js").removesuffix(".mjs"))):
        for ending in _ENDINGS:
            if tree.is_file(path := here / f"{stem}{ending}"):
                return [path]
    return []


def committed_package(tracer: Tracer, name: str, folder: str) -> list[Path]:
    path = Path(folder, "node_modules", name, "index.js")
    if tracer.analysis.exhaustive and tracer.tree.is_file(path) and not tracer.analysis.is_installed(path):
        return [path]
    return []
