"""Stops credentials from reaching git. The formats are in runtime/secrets.py."""

from __future__ import annotations

from hookctl.runtime.guards import file_path, is_deeply_nested, rough_words, shell_command, words_after_git
from hookctl.runtime.secrets import find_secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.hook import Answer, Call

GUARD = True
_NEW_TEXT = {"Write": "content", "Edit": "new_string", "NotebookEdit": "new_source"}


def handle(call: Call) -> Answer:
    if command := shell_command(call):
        return _check_command(call, command)
    field = _NEW_TEXT.get(call.event["tool_name"])
    path, text = file_path(call), str(call.tool_input.get(field or "", ""))
    if not find_secrets(text):
        return None
    import os

    from hookctl.runtime.guards.leaks import judge_write
    from hookctl.runtime.guards.places import Places
    from hookctl.runtime.guards.verdict import answer

    places = Places(call, os.environ)
    return answer(call, [judge_write(call, places, places.expanded(path), text)])


def _check_command(call: Call, command: str) -> Answer:
    may_commit = words_after_git(rough_words(command))
    may_write_a_variable = "$" in command and (">" in command.replace("2>", "") or "tee" in command)
    if not (may_commit or may_write_a_variable or find_secrets(command) or is_deeply_nested(command)):
        return None
    from hookctl.runtime.guards.leak_rules import check

    return check(call, command)
