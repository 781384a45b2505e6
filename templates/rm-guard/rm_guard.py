"""Stops deletes that would lose work. The policy is in runtime/guards/delete_rules.py."""

from __future__ import annotations

from hookctl.runtime.guards import is_deeply_nested, rough_words, shell_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.hook import Answer, Call

GUARD = True
# Every way of deleting that the rules know has one of these words in it.
_WORDS = b"""
    rm grm srm unlink shred rimraf premove delete del remove ri rd rmdir erase
    rmtree rmsync rmdirsync unlinksync removesync emptydirsync rimrafsync
"""


def handle(call: Call) -> Answer:
    command = shell_command(call)
    if set(_WORDS.split()).isdisjoint(rough_words(command)) and not is_deeply_nested(command):
        return None
    from hookctl.runtime.guards.delete_rules import check

    return check(call, command)
