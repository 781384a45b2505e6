"""Stops git commands that would lose work. The policy starts in runtime/guards/git_rules.py."""

from __future__ import annotations

from hookctl.runtime.guards import is_deeply_nested, rough_words, shell_command, words_after_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.hook import Answer, Call

GUARD = True


def handle(call: Call) -> Answer:
    command = shell_command(call)
    if words_after_git(rough_words(command)) <= {b"commit"} and not is_deeply_nested(command):
        return None
    from hookctl.runtime.guards.git_rules import check

    return check(call, command)
