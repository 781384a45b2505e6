"""Formats the edited file with gofmt."""

from __future__ import annotations

import os

from hookctl.runtime.formatting import Formatter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.edits import Edit

SIGNS = {"go.mod": "", "go.work": ""}


class Gofmt(Formatter):
    tool = "gofmt"
    suffixes = (".go",)
    signs = SIGNS
    arguments = ("-w",)

    def takes(self, edit: Edit) -> bool:
        folders = edit.folder[len(edit.top) :].split(os.sep)
        return super().takes(edit) and {"vendor", "testdata"}.isdisjoint(folders)  # As `go fmt ./...` does.


handle = Gofmt().handle
