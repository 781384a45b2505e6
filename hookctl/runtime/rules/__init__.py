"""Answers a call by one rule of the record, in the form that `Rule.compiled` gives.

This module is all that is loaded while no rule can apply: keep it small.
"""

from __future__ import annotations

from hookctl.runtime.guards import git_subcommands, paths_named, reading_of, shell_command, words_in, words_of
from hookctl.runtime.guards.rough import GIT_BUILT_INS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookctl.runtime.hook import Answer, Call
    from hookctl.runtime.rules.triggers import Compiled

EDITING_TOOLS = ("Write", "Edit", "NotebookEdit")
READING_TOOLS = ("Read", "Grep")
_latest: list[Any] = [None, None]  # An event, and the words of its paths.


def handle(call: Call, rule: Compiled) -> Answer:
    if not _may_apply(call, rule):
        return None
    from hookctl.runtime.rules.actions import act

    return act(call, rule) or _doubt(call, rule)


def _may_apply(call: Call, rule: Compiled) -> bool:
    trigger, tool = rule["trigger"], call.event.get("tool_name")
    if (call.event_name == "PostToolUse") != (trigger == "edited"):
        return False
    if trigger == "tool":
        return any(str(tool).startswith(pattern.partition("*")[0]) for pattern in rule["patterns"])
    if trigger == "edited":
        return tool in EDITING_TOOLS
    if not shell_command(call):
        return trigger != "command" and tool in (EDITING_TOOLS if trigger == "edit" else READING_TOOLS)
    if trigger == "command":
        return _has_words(rule, words_in(call)) or _may_use_git_alias(call, rule)
    words = _words_of_paths(call)
    return words is None or _has_words(rule, words)


def _may_use_git_alias(call: Call, rule: Compiled) -> bool:
    if not git_subcommands(call) or not any("git" in needed for needed in rule["words"]):
        return False
    return not git_subcommands(call).issubset(GIT_BUILT_INS.split())


def _doubt(call: Call, rule: Compiled) -> Answer:
    """A command that cannot be read gets a question if it has the words of the rule's pattern."""
    if rule["trigger"] != "command" or rule["action"] not in ("deny", "ask"):
        return None
    from hookctl.runtime.guards.verdict import answer, doubts

    def has_its_words(text: str) -> bool:
        return _has_words(rule, frozenset(words_of(text)))

    return answer(call, doubts(reading_of(call), has_its_words, "may come under this rule"))


def _has_words(rule: Compiled, words: frozenset[str]) -> bool:
    return any(map(words.issuperset, rule["words"]))


def _words_of_paths(call: Call) -> frozenset[str] | None:
    """Those of every path that a shell command can touch, worked out once for all the rules."""
    if _latest[0] is not call.event:
        paths = paths_named(call)
        _latest[:] = call.event, None if paths is None else frozenset(words_of(" ".join(paths)))
    words: frozenset[str] | None = _latest[1]
    return words
