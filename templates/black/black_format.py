"""Formats the edited file with Black."""

from __future__ import annotations

import os

from hookctl.runtime.formatting import Formatter
from hookctl.runtime.hook import parse_json
from hookctl.runtime.project import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.edits import Edit

TABLE = "[tool.black]"
SIGNS = {"pyproject.toml": TABLE, ".pre-commit-config.yaml": "psf/black"}
RUFF_FORMAT_SIGNS = {
    "pyproject.toml": "[tool.ruff.format]",
    "ruff.toml": "[format]",
    ".ruff.toml": "[format]",
}
# Python 3.9 has no TOML reader. This finds the next table, or a key with its text.
ENTRY = r"""(?ms)^[ \t]*(?:\[|([\w-]+)[ \t]*=[ \t]*('{3}.*?'{3}|"{3}.*?"{3}|'[^']*'|"(?:\\.|[^"\\])*"))"""


class Black(Formatter):
    tool = "black"
    suffixes = (".py", ".pyi")
    arguments = ("--quiet",)
    signs = SIGNS
    rival_signs = RUFF_FORMAT_SIGNS

    def takes(self, edit: Edit) -> bool:
        return super().takes(edit) and not is_excluded(edit)


def is_excluded(edit: Edit) -> bool:
    """Black applies `exclude` and `extend-exclude` only to files that it finds for itself."""
    root = edit.nearest({"pyproject.toml": TABLE})
    table = read_text(os.path.join(root, "pyproject.toml")).partition(TABLE)[2] if root else ""
    if not root or "exclude" not in table:
        return False
    import re

    path = edit.path[len(root) :].replace(os.sep, "/")
    paths = [path, *(path[: index + 1] for index in range(1, len(path)) if path[index] == "/")]
    for key, value in re.findall(ENTRY, table.replace("\r\n", "\n")):
        if not key:
            break
        if key.replace("_", "-") in ("exclude", "extend-exclude") and (pattern := toml_text(value)):
            flags = re.VERBOSE if "\n" in pattern else 0
            if any(re.search(pattern, candidate, flags) for candidate in paths):
                return True
    return False


def toml_text(value: str) -> str:
    text = value[3:-3].removeprefix("\n") if value.startswith(("'''", '"""')) else value[1:-1]
    if value.startswith("'"):
        return text
    escaped = text.replace("\\\n", "").replace("\n", r"\n").replace("\t", r"\t")
    return str(parse_json(f'"{escaped}"'.encode()))


handle = Black().handle
