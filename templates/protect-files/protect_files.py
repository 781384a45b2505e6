"""Stops reading or changing secret files. runtime/guards/protected.py says which those are."""

from __future__ import annotations

import os

from hookctl.runtime.guards import file_path, is_deeply_nested, rough_words, shell_command
from hookctl.runtime.guards.places import Places
from hookctl.runtime.guards.protected import Protected, rough_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookctl.runtime.hook import Answer, Call

GUARD = True
_EXPANDING = "$`*?[{\\"
_INDIRECT = (b"exec", b"execdir", b"delete", b"xargs", b"location")
_SEARCHES = (b"grep", b"egrep", b"fgrep", b"rg")
_MAX_ROUGH_PATHS = 100


def handle(call: Call) -> Answer:
    protected = Protected(call, Places(call, os.environ))
    if command := shell_command(call):
        if _is_plainly_harmless(command, protected):
            return None
        from hookctl.runtime.guards.file_rules import check

        return check(call, command, protected)
    tool = call.event["tool_name"]
    for path in filter(None, _searched(call, protected) if tool == "Grep" else [file_path(call)]):
        if verdict := protected.verdict(protected.places.expanded(path), tool not in ("Read", "Grep")):
            from hookctl.runtime.guards.verdict import answer

            return answer(call, [verdict])
    return None


def _is_plainly_harmless(command: str, protected: Protected) -> bool:
    """Whether its words are all that it touches, and none of them is protected."""
    if any(mark in command for mark in _EXPANDING) or is_deeply_nested(command):
        return False
    paths, words = rough_paths(command), rough_words(command)
    moves = words.count(b"cd") + words.count(b"pushd")
    if len(paths) > _MAX_ROUGH_PATHS or moves > 1 or any(word in words for word in _INDIRECT):
        return False
    flags = "".join(path for path in paths if path.startswith("-")).lower()
    if any(word in words for word in _SEARCHES) and ("r" in flags or "u" in flags):  # It may be recursive.
        return False
    places = protected.places
    others = [places.home, *filter(os.path.isdir, map(places.expanded, paths))] if moves else []
    candidates = [places.expanded(path) for path in paths]
    candidates += [os.path.join(folder, path) for folder in others for path in paths]
    return not any(protected.reason(path, True) for path in candidates)


def _searched(call: Call, protected: Protected) -> list[str]:
    """The Grep tool's file or folder, and what its `glob` picks out there by name."""
    from hookctl.runtime.patterns import matches

    root = protected.places.expanded(str(call.tool_input.get("path") or "."))
    pattern = str(call.tool_input.get("glob") or "").rpartition("/")[2]
    names = os.listdir(root) if pattern.strip("*.") and os.path.isdir(root) else []
    picked = [name for name in names if matches(pattern, name)]
    is_aimed = all(
        protected.reason(os.path.join(root, name), False) or name.startswith(".") for name in picked
    )
    return [root, *(os.path.join(root, name) for name in picked if is_aimed)]
