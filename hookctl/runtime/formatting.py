"""Formats the edited file. A formatter's template only describes its tool."""

from __future__ import annotations

import os

from hookctl.runtime.edits import finished_edit
from hookctl.runtime.reports import attempt
from hookctl.runtime.workplace import tool_failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from hookctl.runtime.edits import Edit
    from hookctl.runtime.hook import Answer, Call

_SECONDS = 25


class Formatter:
    """A subclass sets the fields, and overrides a method where its tool needs more than data."""

    tool: str
    suffixes: tuple[str, ...]
    arguments: tuple[str, ...] = ()  # The file's path follows them.
    signs: Mapping[str, str]  # Files that show that a project uses the tool; see `has_sign`.
    rival_signs: Mapping[str, str] = {}  # The same for another formatter of these files.
    needs_sign = False  # Without one it does nothing, even where the project installed the hook.
    filters = False  # It reads stdin and prints the result, instead of rewriting the file.

    def takes(self, edit: Edit) -> bool:
        return edit.suffix in self.suffixes

    def steps(self, edit: Edit) -> Sequence[Sequence[str]]:
        """The arguments of each run of the tool."""
        return [[*self.arguments, edit.path]]

    def cwd(self, edit: Edit) -> str:
        return edit.nearest(self.signs) or edit.folder

    def afterwards(self, edit: Edit) -> Answer:
        return None

    def handle(self, call: Call) -> Answer:
        edit = finished_edit(call, os.environ, _SECONDS)
        if not edit or not self.takes(edit) or not self._is_welcome(edit):
            return None
        return attempt(call, edit.env, lambda: self._format(edit))

    def _is_welcome(self, edit: Edit) -> bool:
        own, rival = edit.nearest(self.signs), edit.nearest(self.rival_signs)
        if rival and len(rival) > len(own or edit.top):  # A package of a monorepo that chose otherwise.
            return False
        if own or edit.call.flag("everywhere"):
            return True
        # A personal hook must not restyle the files of every project that its owner visits.
        return not self.needs_sign and (not edit.hook_is_personal or edit.created or edit.owns(self.tool))

    def _format(self, edit: Edit) -> Answer:
        with edit.lock():
            for step in self.steps(edit):
                if complaint := self._run(edit, step):
                    return edit.report(f"{self.tool} could not format {edit.shown}:", complaint)
            return self.afterwards(edit)

    def _run(self, edit: Edit, step: Sequence[str]) -> list[str]:
        """Run one step, and return what the tool has against the file."""
        source = edit.content() if self.filters else b""
        done = edit.run([self.tool, *step], self.cwd(edit), source)
        if done.code == 0:
            if self.filters and done.stdout not in (source, b"") and edit.content() == source:
                with open(edit.path, "wb") as file:
                    file.write(done.stdout)
            return []
        text = done.text.replace("<stdin>", edit.path)
        if edit.name not in text:
            raise tool_failure(self.tool, done)
        return text.splitlines()
