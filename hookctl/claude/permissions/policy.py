"""What the settings add up to: the rules of every scope, the mode, and the working folders."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hookctl.claude.merge import Merged
from hookctl.claude.permissions.patterns import anchored, ascii_host, portable
from hookctl.claude.permissions.rules import RULE_LISTS, Permission, PermissionRule, names_tool, split_rule
from hookctl.claude.site import Site
from hookctl.claude.trust import Trust
from hookctl.errors import HookctlError
from hookctl.files.git import Git
from hookctl.runtime.paths import from_windows
from hookctl.runtime.programs import WINDOWS

MODES = ("default", "acceptEdits", "plan", "dontAsk", "bypassPermissions", "auto")
READ_BLOCK = "blockReadsOutsideWorkingDirectories"
WRITE_BLOCK = "blockWritesOutsideWorkingDirectories"
NEVER_PROMPT = "denyInsteadOfPrompting"
_PATH_TOOLS = ("Read", "Edit")  # A path in any other tool's rule is never looked at.
_NOT_LITERAL = r"\[.*\]|\\.|\.\./|[\s*?\[\]/:~!]|(?<![^/!])\./"


class RuleIndex:
    """Finds the few rules that could match a text, so that thousands of rules stay quick."""

    def __init__(self, rules: Iterable[PermissionRule]) -> None:
        self._by_name: dict[tuple[Permission, str], list[PermissionRule]] = {}
        self.with_patterns: set[tuple[Permission, str]] = set()
        for rule in rules:
            if not rule.is_bare:
                self.with_patterns.add((rule.decision, rule.tool))
            self._by_name.setdefault((rule.decision, rule.tool), []).append(rule)
        self._by_tool: dict[tuple[Permission, str], list[tuple[str, PermissionRule]]] = {}

    def candidates(self, decision: Permission, tool: str, text: str) -> list[PermissionRule]:
        if (decision, tool) not in self._by_tool:
            self._by_tool[decision, tool] = [
                (_longest_literal(rule.pattern), rule)
                for (listed, name), rules in self._by_name.items()
                if listed == decision and names_tool(name, tool)
                for rule in rules
                if rule.is_bare or "*" not in name
            ]
        text = text.lower()
        return [rule for literal, rule in self._by_tool[decision, tool] if literal in text]


def _longest_literal(pattern: str) -> str:
    """Text that is in everything that the pattern matches."""
    if pattern.startswith("domain:"):
        pattern = ascii_host(pattern.removeprefix("domain:"))
    return max(re.split(_NOT_LITERAL, pattern.lower()), key=len)


class Policy(NamedTuple):
    site: Site
    merged: Merged
    mode: str
    rules: list[PermissionRule]  # Strongest scope last, and in the order of each list.
    folders: list[Path]  # The start folder and `additionalDirectories`, also with their links resolved.
    switches: frozenset[str]  # The keys under `permissions` that are true.
    indexes: tuple[RuleIndex, ...]

    def candidates(self, decision: Permission, tool: str, text: str = "") -> list[PermissionRule]:
        """The rules about `tool` that are bare, or whose pattern could match something in `text`."""
        return [rule for index in self.indexes for rule in index.candidates(decision, tool, text)]

    def bare_rule(self, decision: Permission, tool: str) -> PermissionRule | None:
        return next((rule for rule in self.candidates(decision, tool) if rule.is_bare), None)

    def adding(self, rules: list[PermissionRule]) -> "Policy":
        added = RuleIndex(_with_real_folders(self.site, rules))
        return self._replace(rules=[*self.rules, *rules], indexes=(*self.indexes, added))

    def with_only(self, rules: list[PermissionRule]) -> "Policy":
        return self._replace(rules=[], indexes=()).adding(rules)

    def in_mode(self, mode: str) -> "Policy":
        is_disabled = self.merged.get("permissions", "disableBypassPermissionsMode") == "disable"
        if mode == "manual" or (mode == "bypassPermissions" and is_disabled):
            mode = "default"
        return self._replace(mode=mode)

    def is_inside(self, path: Path) -> bool:
        return any(path.is_relative_to(folder) for folder in self.folders)

    def limits(self, decision: Permission, tool: str) -> bool:
        """Whether any rule in that list has a pattern for the tool."""
        return any((decision, tool) in index.with_patterns for index in self.indexes)


def policy_of(site: Site, merged: Merged, mode: str | None = None) -> Policy:
    """`mode` stands for `--permission-mode`."""
    committed = _committed_local_files(site, merged)
    rules = [
        rule
        for rule in pooled_rules(merged)
        if rule.decision != "allow" or (rule.document and rule.document.path not in committed)
    ]
    added = (
        folder
        for source in merged.sources("permissions", "additionalDirectories")
        if source.layer.document.path not in committed
        for folder in source.value
    )
    written = [
        site.start,
        *(absolute_path(name, site.start, site.home) for name in added if name[:2] != "//"),
    ]
    folders = list(dict.fromkeys([*written, *map(site.tree.resolve, written)]))
    switches = frozenset(
        key
        for key in (READ_BLOCK, WRITE_BLOCK, NEVER_PROMPT)
        if any(source.value is True for source in merged.sources("permissions", key))
    )
    policy = Policy(site, merged, "default", [], folders, switches, ()).adding(rules)
    return policy.in_mode(mode or merged.get("permissions", "defaultMode", default="default"))


def pooled_rules(merged: Merged) -> Iterator[PermissionRule]:
    """Every rule that loads, repeats included."""
    for decision in RULE_LISTS:
        for source in merged.sources("permissions", decision):
            for layer, pointer, text in merged.children(source):
                yield PermissionRule(text, decision, *split_rule(text), layer.scope, layer.document, pointer)


def base_of(site: Site, rule: PermissionRule) -> tuple[Path, str]:
    """The folder that a path rule starts from, and its gitignore pattern there, without a leading `!`."""
    root = site.config if rule.scope == "user" and site.config else site.start
    return anchored(rule.pattern.removeprefix("!"), root, site.home, site.start)


def absolute_path(name: str, folder: Path, home: Path | None) -> Path:
    if home and (name == "~" or name.startswith("~/")):
        name = str(home) + name[1:]
    if WINDOWS:
        name = from_windows(name)
    return Path(os.path.normpath(os.path.join(folder, name)))


def _with_real_folders(site: Site, rules: list[PermissionRule]) -> Iterator[PermissionRule]:
    """A deny or ask whose pattern passes through a linked folder covers the real folder too."""
    for rule in rules:
        yield rule
        if rule.decision == "allow" or rule.tool not in _PATH_TOOLS or rule.pattern.startswith("!"):
            continue
        base, pattern = base_of(site, rule)
        head = re.split(r"[*?\[\\]", pattern, maxsplit=1)[0].rpartition("/")[0]
        written = absolute_path(f"{portable(base).rstrip('/')}/{head.lstrip('/')}", site.start, None)
        if ".." not in head and (real := site.tree.resolve(written)) != written:
            tail = pattern[len(head) :].lstrip("/")
            yield rule._replace(pattern=f"/{portable(real)}/{tail}")


def _committed_local_files(site: Site, merged: Merged) -> list[Path]:
    """Until a folder is trusted, a local file that git tracks can allow no more than the shared one."""
    paths = [layer.document.path for layer in merged.layers if layer.scope == "local"]
    if merged.trust == Trust.FULL or not site.repository:
        return []
    git, root = Git(site.repository.git_dir, site.env), site.repository.root
    committed = []
    for path in paths:
        with suppress(HookctlError):  # Without a git that answers, the file counts as untracked.
            if git.run(f"--work-tree={root}", "ls-files", "--", f":(literal){path}", seconds=5):
                committed.append(path)
    return committed
