"""JavaScript that Node refuses to load."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from hookctl.analysis.trace import Import
from hookctl.doctor.certainty import is_always_loaded, is_always_run
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import failure
from hookctl.files.document import Position, read_json
from hookctl.files.values import value_at
from hookctl.findings import Finding, error_if

# Each is at the start of a statement, or on a line with no string or comment before it.
_COMMONJS_ONLY = (
    r"(?m)^[^'\"`/*\n]*?(?<![\w.$])"
    r"(?P<name>module\.exports|exports(?=\.\w+ *=)|require\.(main|resolve)|__dirname|__filename)\b(?!:)"
)
_MODULE_ONLY = (
    r"(?m)^(?P<name>import(?=\s*[{*'\"]|\s+\w+(,|\s+from ))"
    r"|export(?= (default|async|function|class|const|\{)))"
)
_IMPORT_META = r"(?m)^[^'\"`/*\n]*?(?P<name>import\.meta)\b"
_MAX_USES = 20
_REPLACEMENTS = {
    "require()": "import",
    "module.exports": "export",
    "exports": "export",
    "require.main": "import.meta.main",
    "require.resolve": "import.meta.resolve",
    "__dirname": "import.meta.dirname",
    "__filename": "import.meta.filename",
    "import": "require()",
    "export": "module.exports",
    "import.meta": "__filename",
}


def module_type(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.launched:
        if not _is_run_by_node(each):  # Bun, Deno and tsx take both forms.
            continue
        for path, script in each.trace.scripts.items():
            if script.text and path.suffix in (".js", ".mjs", ".cjs"):
                yield from islice(_refused(checkup, each, path, _without_templates(script.text)), 1)


def _is_run_by_node(each: Traced) -> bool:
    readers = {code.interpreter for _, code, _ in each.scripts if code.language == "javascript"}
    return readers == {"node"} and not re.search(r"--(import|loader|require)|\btsx\b", each.hook.text)


def _without_templates(text: str) -> str:
    """Template literals and block comments may hold code for another file. The lines keep their numbers."""
    pieces = (
        r"""(?s)//[^\n]*|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|(`(?:[^`\\]|\\.)*+`?|/\*.*?(?:\*/|\Z))"""
    )
    return re.sub(pieces, lambda piece: re.sub(".+", "``", piece[0]) if piece[1] else piece[0], text)


def _refused(checkup: Checkup, each: Traced, path: Path, text: str) -> Iterator[Finding]:
    kind, cause = _module_kind(checkup, path, text)
    if kind == "module":
        what, suffix, uses = "an ES module", ".cjs", _commonjs_uses(each, path, text)
    elif kind == "commonjs":
        what, suffix, uses = (
            "a CommonJS file",
            ".mjs",
            [*_uses(_MODULE_ONLY, text), *_uses(_IMPORT_META, text)],
        )
    else:
        return
    for line, name in sorted(uses):
        remedy = f"Name the file {suffix}, or use {_REPLACEMENTS[name]}."
        if re.search(_MODULE_ONLY, text) and kind == "module":
            remedy = f"Use {_REPLACEMENTS[name]}."
        position = Position(path, line, 1)
        is_refused_whole = kind == "commonjs" and is_always_loaded(each, position)
        is_certain = is_refused_whole or is_always_run(each, position)
        effect = failure(each.hook) if is_certain else "this line throws"
        message = f"{cause} makes this {what}, which has no {name}, so {effect}."
        yield Finding(position, message, remedy, None, path.name, (), error_if(is_certain))


def _uses(pattern: str, text: str) -> Iterator[tuple[int, str]]:
    for use in islice(re.finditer(pattern, text), _MAX_USES):
        yield text.count("\n", 0, use.start("name")) + 1, use["name"]


def _commonjs_uses(each: Traced, path: Path, text: str) -> list[tuple[int, str]]:
    """Apart from the names that the script defines for itself, or tests for."""
    required = (use.position for use in each.trace.imports if use.form == "require" and use.position)
    uses = [(position.line, "require()") for position in required if position.file == path]
    uses = [use for use in uses if "typeof require" not in text]
    for line, name in _uses(_COMMONJS_ONLY, text):
        variable = name.partition(".")[0]
        if not re.search(
            rf"\b(typeof|const|let|var|as|import) ([{{][^}}]*)?\b{variable}\b|\b{variable} =", text
        ):
            uses.append((line, name))
    return uses


def _module_kind(checkup: Checkup, path: Path, text: str) -> tuple[str, str]:
    """What Node takes a file for, and why. Nothing if all of its syntax is CommonJS."""
    by_suffix = {".mjs": "module", ".cjs": "commonjs"}
    if path.suffix in by_suffix:
        return by_suffix[path.suffix], f"Its suffix {path.suffix}"
    for folder in checkup.site.tree.resolve(path).parents:
        if manifest := read_json(checkup.site.tree, folder / "package.json"):
            kind = value_at(manifest.value, ("type",), "")
            if kind in by_suffix.values():
                return kind, f'"type": "{kind}" in {manifest.path}'
            break
    if statement := re.search(_MODULE_ONLY, text):
        return "module", f"Its `{statement['name']}`"
    return "", ""


def missing_modules(checkup: Checkup) -> Iterator[Finding]:
    tree = checkup.site.tree
    for each in checkup.launched:
        for use in each.trace.imports:
            if use.path or not use.position or not re.fullmatch(r"\.\.?/[\w./-]+", use.name):
                continue
            path = use.position.file.parent / use.name
            stem = path.name.partition(".")[0]
            is_there = any(name.partition(".")[0] == stem for name in tree.names(tree.resolve(path.parent)))
            if not is_there and _is_at_top_level(each, use):
                message = f"{use.name} does not exist, so {failure(each.hook)}."
                remedy = "Restore the script, or correct the path."
                yield Finding(use.position, message, remedy, evidence=use.name, severity="warning")


def _is_at_top_level(each: Traced, use: Import) -> bool:
    script = use.position and each.trace.scripts.get(use.position.file)
    if not use.position or not script or not script.text:
        return False
    return bool(
        re.match(r"(const|let|var|import(?! type)|\}) ", script.text.split("\n")[use.position.line - 1])
    )


def undeclared_runner(checkup: Checkup) -> Iterator[Finding]:
    """A script lists its packages for `uv run`, and is started with a plain Python."""
    for each in checkup.launched:
        for step, code, path in each.scripts:
            text = code.text or ""
            if code.interpreter != "python" or "# /// script" not in text or "uv" in step.command.via:
                continue
            listed = re.search(r"dependencies = \[([^]]*)", text)
            for package in re.findall(r"""["']([\w-]+)""", listed[1] if listed else ""):
                if re.search(rf"(?m)^(from|import) {package}\b", text):
                    message = f"{path.name} lists {package} for `uv run`, but a plain Python starts it."
                    yield Finding(each.at(step.position), message, "Start it with `uv run --script`.")
                    break
