"""Stops deletes and overwrites that would lose work. The policy starts in runtime/guards/loss_rules.py."""

from __future__ import annotations

import os

from hookctl.runtime.guards import file_path, is_deeply_nested, places_of, text_run, words_in
from hookctl.runtime.guards.defence import defend
from hookctl.runtime.guards.rough import has_overwrite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.hook import Answer, Call

# Every way of deleting or overwriting that the rules know, but for a redirect and a download, has one of
# these words or phrases in it.
_WORDS = (
    "rm", "grm", "srm", "unlink", "shred", "rimraf", "premove", "delete", "del", "remove", "ri", "rd",
    "rmdir", "erase", "rmtree", "rmsync", "rmdirsync", "unlinksync", "removesync", "emptydirsync",
    "rimrafsync", "cp", "gcp", "mv", "gmv", "ln", "install", "tee", "dd", "truncate", "rsync", "scp",
    "tar", "robocopy", "overwrite", "ni", "item", "rename", "copy", "move", "ditto",
    "gdd", "gln", "gshred", "gtar", "gtee", "gtruncate",
)  # fmt: skip
_PHRASES = (
    "open(", "write(", "write_", "writefile", "out-file", ".to_", "os.replace", "-i -n", "-n -i", "sed -ni",
    "-content",
)  # fmt: skip


def handle(call: Call) -> Answer:
    if objection := defend(call):
        return objection
    if call.event["tool_name"] == "Write":
        return _check_write(call)
    if not _may_lose_files(call):
        return None
    from hookctl.runtime.guards.loss_rules import check

    return check(call)


def _check_write(call: Call) -> Answer:
    places = places_of(call)
    path = places.expanded(file_path(call))
    if not os.path.exists(path):
        return None
    from hookctl.runtime.guards.overwrite_rules import check_write

    return check_write(call, path, places)


def _may_lose_files(call: Call) -> bool:
    text = text_run(call).lower()
    if not words_in(call).isdisjoint(_WORDS) or any(sign in text for sign in _PHRASES):
        return True
    if not words_in(call).isdisjoint(("curl", "wget")) and _may_name_an_output(text):
        return True
    return has_overwrite(text) or is_deeply_nested(text)


def _may_name_an_output(text: str) -> bool:
    """With `-o`, `-sSLo`, `--output` or the like."""
    return "$" in text or any("o" in word.partition("-")[2] for word in text.split())
