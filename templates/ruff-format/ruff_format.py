"""Applies the project's safe Ruff fixes to the edited file, then formats it."""

from __future__ import annotations

from hookctl.runtime.formatting import Formatter
from hookctl.runtime.workplace import tool_failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.edits import Edit
    from hookctl.runtime.hook import Answer

SIGNS = {
    "ruff.toml": "",
    ".ruff.toml": "",
    "pyproject.toml": "[tool.ruff",
    ".pre-commit-config.yaml": "ruff-pre-commit",
}
BLACK_SIGNS = {"pyproject.toml": "[tool.black]"}
# Claude adds an import or a variable in one edit and uses it in the next.
FIX = ("check", "--fix-only", "--no-unsafe-fixes", "--unfixable=F401,F841,B007")
LINT = ("check", "--no-fix", "--no-fix-only", "--output-format=concise", "--quiet")
COMMON = ("--force-exclude", "--no-cache")


class Ruff(Formatter):
    tool = "ruff"
    suffixes = (".py", ".pyi", ".pyw", ".ipynb")
    signs = SIGNS
    rival_signs = BLACK_SIGNS

    def steps(self, edit: Edit) -> list[list[str]]:
        return [[*FIX, *COMMON, edit.path], ["format", *COMMON, edit.path]]

    def afterwards(self, edit: Edit) -> Answer:
        if not edit.call.flag("report"):
            return None
        done = edit.run([self.tool, *LINT, *COMMON, edit.path], self.cwd(edit))
        if done.code not in (0, 1):
            raise tool_failure(self.tool, done)
        return edit.report(
            f"ruff found problems in {edit.shown}:", done.text.splitlines() if done.code else []
        )


handle = Ruff().handle
