"""Checks the edited file without tripping over a formatter that runs at the same time."""

from __future__ import annotations

import os

from hookctl.runtime.edits import finished_edit
from hookctl.runtime.reports import attempt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from hookctl.runtime.edits import Edit
    from hookctl.runtime.hook import Answer, Call

    Check = Callable[[Edit], Answer]

_SECONDS = 110


def check_file(call: Call, checks: Mapping[str, Check]) -> Answer:
    """Run the check for the file's suffix, if there is one."""
    edit = finished_edit(call, os.environ, _SECONDS)
    if not edit or edit.suffix not in checks:
        return None
    return attempt(call, edit.env, lambda: _once_formatted(edit, checks[edit.suffix]))


def _once_formatted(edit: Edit, check: Check) -> Answer:
    # Holding the lock throughout would leave a formatter waiting, and then every line number stale.
    before = _settled_content(edit)
    answer = check(edit)
    return answer if _settled_content(edit) == before else check(edit)


def _settled_content(edit: Edit) -> bytes:
    with edit.lock():
        return edit.content()
