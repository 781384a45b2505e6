"""Which permission rules match all that another one does. In doubt, the answer is none."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from hookctl.claude.permissions.patterns import is_exact, prefix_of, squeezed
from hookctl.claude.permissions.rules import PermissionRule

_MAX_HEAD = 200  # No rule that covers others is longer.


class Reach(NamedTuple):
    """All that a rule matches starts with `head`. An open rule matches everything that does."""

    family: str
    head: str
    is_open: bool = False


class Coverage:
    """Finds a rule's wider ones by their heads, so that thousands of rules stay quick."""

    def __init__(self, rules: Iterable[PermissionRule]) -> None:
        self._equal: dict[object, list[PermissionRule]] = {}
        self._open: dict[tuple[str, str], list[PermissionRule]] = {}
        for rule in rules:
            self._equal.setdefault(_identity(rule), []).append(rule)
            reach = reach_of(rule)
            if reach.is_open:
                self._open.setdefault((reach.family, reach.head), []).append(rule)
        self._lengths = sorted({len(head) for _, head in self._open if len(head) <= _MAX_HEAD})

    def equal_to(self, rule: PermissionRule) -> list[PermissionRule]:
        return self._equal.get(_identity(rule), [])

    def covering(self, rule: PermissionRule) -> Iterator[PermissionRule]:
        """The rules that match at least as much, widest first. `rule` itself may be among them."""
        family, head, _ = reach_of(rule)
        for length in self._lengths:
            if length <= len(head):
                yield from self._open.get((family, head[:length]), ())
        yield from self.equal_to(rule)


def _identity(rule: PermissionRule) -> tuple[str, bool]:
    """One leading slash stands for another folder in the user's settings."""
    return rule.text, rule.scope == "user" and bool(re.match(r"(Read|Edit)\(/(?!/)", rule.text))


def reach_of(rule: PermissionRule) -> Reach:
    if rule.tool.startswith("mcp__") and not rule.pattern:
        name = f"{rule.tool}__*" if rule.tool.count("__") == 1 else rule.tool
        return _up_to_wildcard("mcp", name)
    if rule.tool in ("Read", "Edit", "Write", "NotebookEdit"):
        return _path_reach(rule)
    if rule.is_bare:
        return Reach(rule.tool, "", is_open=True)
    if rule.tool == "Bash":
        return _command_reach(rule.pattern)
    if rule.tool == "WebFetch":
        labels = rule.pattern.removeprefix("domain:").lower().split(".")
        reach = _up_to_wildcard(rule.tool, "." + ".".join(reversed(labels)))
        return reach._replace(is_open=reach.is_open and labels[0] == "*")
    return Reach(rule.tool, rule.pattern)


def _up_to_wildcard(family: str, text: str) -> Reach:
    head, star, rest = text.partition("*")
    return Reach(family, head, is_open=bool(star) and not rest)


@cache
def _command_reach(pattern: str) -> Reach:
    if "\\" in pattern and not is_exact(pattern):
        return Reach("Bash", "")
    if is_exact(pattern):
        return Reach("Bash", f"{squeezed(pattern)} ")
    if (prefix := prefix_of(pattern)) is not None:
        return Reach("Bash", f"{squeezed(prefix)} ", is_open=prefix == squeezed(prefix))
    return _up_to_wildcard("Bash", squeezed(pattern))


def _path_reach(rule: PermissionRule) -> Reach:
    """A bare rule is for one tool, and a path is for several, so neither covers the other."""
    pattern = rule.pattern.lower()
    if rule.is_bare or pattern.startswith("!"):
        return Reach(rule.text, "")
    if not pattern.startswith(("/", "~/", "./")):
        pattern = f"./{pattern}"
    elif pattern.startswith("//"):
        pattern = f"root{pattern}"
    elif pattern.startswith("/") and rule.scope == "user":
        pattern = f"config{pattern}"
    head = re.split(r"[*?\[\\]", pattern, maxsplit=1)[0]
    if head == pattern:
        return Reach(rule.tool, head.rstrip("/"))
    return Reach(rule.tool, head, is_open=head.endswith("/") and pattern == f"{head}**")
