"""The permission rules of the files that load, as they will be once the folder is trusted."""

from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from hookctl.claude.covering import Coverage
from hookctl.claude.dead_rules import DeadRule, why_rule_is_dead
from hookctl.claude.loader import Setup
from hookctl.claude.merge import Merged
from hookctl.claude.permissions.patterns import is_exact, prefix_of
from hookctl.claude.permissions.policy import Policy, policy_of, pooled_rules
from hookctl.claude.permissions.rules import PermissionRule, parse_rule
from hookctl.claude.settings import Layer
from hookctl.claude.trust import Trust
from hookctl.files.document import Position

if TYPE_CHECKING:
    from hookctl.claude.permissions.ruling import Ruling


class PermissionLists:
    def __init__(self, setup: Setup, layers: list[Layer]) -> None:
        self._setup = setup
        self._merged = Merged(layers, Trust.FULL)
        self.rules = list(pooled_rules(self._merged))
        # A rule such as `Read(!x)` makes the order of path rules matter.
        self.has_exceptions = any(rule.pattern.startswith("!") for rule in self.rules)

    def of_kind(self, decision: str, tool: str) -> list[PermissionRule]:
        return [rule for rule in self.rules if rule.decision == decision and rule.tool == tool]

    @cached_property
    def dead(self) -> dict[PermissionRule, DeadRule]:
        site = self._setup.site
        reasons = (
            (rule, why_rule_is_dead(rule.text, rule.decision, rule.scope, site)) for rule in self.rules
        )
        return {rule: reason for rule, reason in reasons if reason}

    def has_working_twin(self, rule: PermissionRule) -> bool:
        """Whether a dead rule's list has what it was meant to say, as `Edit(x)` beside `Write(x)`."""
        meant = [parse_rule(text, rule.decision, rule.scope) for text in self.dead[rule].repaired]
        twins = (self.list_of(rule).covering(each) for each in meant)
        return bool(meant) and all(any(twin not in self.dead for twin in each) for each in twins)

    def list_of(self, rule: PermissionRule) -> Coverage:
        return self._lists[rule.document, rule.decision]

    @cached_property
    def _lists(self) -> dict[object, Coverage]:
        lists = groupby(self.rules, lambda rule: (rule.document, rule.decision))
        return {key: Coverage(rules) for key, rules in lists}

    @cached_property
    def shared_allows(self) -> Coverage:
        """The allow rules that are in force wherever the local ones are."""
        site, scopes = self._setup.site, ["user", "managed"]
        if self._setup.trust == Trust.FULL and site.start == site.local_root:
            scopes.append("project")
        return Coverage(rule for rule in self.rules if rule.decision == "allow" and rule.scope in scopes)

    @cached_property
    def policy(self) -> Policy:
        return policy_of(self._setup.site, self._merged, "default")

    def ruling(self, command: str, only: list[PermissionRule] | None = None) -> "Ruling":
        """On a command in the default mode, by every rule or by `only` these."""
        from hookctl.claude.permissions.decision import decide  # Slow to load, and few lists need it.

        policy = self.policy if only is None else self.policy.with_only(only)
        return decide(policy, "Bash", {"command": command})


def rule_position(rule: PermissionRule) -> Position:
    assert rule.document, "only a proposed rule has no file"
    return rule.document.position(rule.pointer)


def spelled_out(rule: PermissionRule) -> str | None:
    """The command that a Bash rule matches exactly, with no wildcard's help."""
    if rule.tool != "Bash" or rule.is_bare:
        return None
    if is_exact(rule.pattern):
        return rule.pattern
    return prefix_of(rule.pattern)
