"""Which of the repository's files an import loads."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from hookctl.audit import places
from hookctl.audit.report import Spot
from hookctl.audit.survey import Survey
from hookctl.runtime.shell import is_known

if TYPE_CHECKING:
    from hookctl.audit.code.program_reader import ProgramReader

_ENDINGS = ("", ".js", ".mjs", ".cjs", ".ts", ".tsx", ".node", ".rb", "/index.js", "/index.ts")


def files_of(reader: "ProgramReader", name: str, line: int) -> Iterator[Path]:
    """A package's `__init__.py` comes before its module."""
    source, survey = reader.module.source, reader.follower.survey
    here = source.path.parent if source.path else Path(reader.folder)
    if not is_known(name):
        yield from map(Path, reader.follower.candidates(places.located(name, here.as_posix())))
    elif reader.language == "python":
        levels = len(name) - len(name.lstrip("."))
        bases = [here.joinpath(*[".."] * (levels - 1))] if levels else [here, *reader.search_path]
        parts = [part for part in name.split(".") if part]
        for base in dict.fromkeys(bases):
            if found := list(_python_files(survey, base, parts, source.at_line(line))):
                yield from found
                return
    elif name.startswith((".", "/")) or reader.language != "javascript":
        stems = (name, name.removesuffix(".js"))  # TypeScript names its own files by what they compile to.
        paths = (here / f"{stem}{ending}" for stem in stems for ending in _ENDINGS)
        found = [path for path in paths if survey.tree.is_file(path) and path.suffix != ".json"]
        yield from found[:1]
    elif not survey.is_made_here(package := Path(reader.folder, "node_modules", name, "index.js")):
        yield package


def _python_files(survey: Survey, folder: Path, parts: list[str], spot: Spot) -> Iterator[Path]:
    for part in parts:
        for name in survey.tree.names(folder):
            if name.startswith(f"{part}.") and name.endswith((".py", ".pyc", ".so", ".pyd")):
                report_bytecode(survey, folder, spot, f"{part}.")
                yield folder / name
        folder /= part
        if not survey.tree.is_dir(folder):
            return
        if survey.tree.is_file(folder / "__init__.py"):
            report_bytecode(survey, folder, spot, "__init__.")
            yield folder / "__init__.py"


def report_bytecode(survey: Survey, folder: Path, origin: Spot, prefix: str = "") -> None:
    """Python may load a cache in place of the source that a reviewer reads."""
    for name in survey.tree.names(folder / "__pycache__"):
        path = folder / "__pycache__" / name
        if name.startswith(prefix) and not survey.is_made_here(path) and (data := survey.data(path)):
            # A cache that records its source's time stamp is stale after a clone, but not after unpacking.
            is_dated = data[4:8] == bytes(4) and bool(prefix)
            spot = survey.spot(path, origin._replace(ceiling="medium") if is_dated else origin)
            survey.report("committed-binary", spot, "Python may run this bytecode in place of its source")
