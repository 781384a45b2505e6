"""The permission rules that Claude Code skips as malformed."""

import re
from typing import Any

RULE_LISTS = ("allow", "ask", "deny")
_RULE = re.compile(r"([^()]+)(?:\((.*)\))?", re.DOTALL)


def rule_flaw(rule: Any, decision: str) -> str:
    """Why Claude Code skips a rule in the list named `decision`, or nothing."""
    if not isinstance(rule, str):
        return "a rule must be text"
    if not (match := _RULE.fullmatch(rule)):
        return "a rule is written Tool or Tool(pattern)"
    tool, pattern = match.groups()
    if pattern == "":
        return "its parentheses are empty"
    if tool.startswith("mcp__"):
        if decision == "allow" and (pattern or "*" in tool.split("__")[1]):
            return "an MCP allow rule names one server, and takes no parentheses"
        return ""
    if "*" in tool and decision == "allow":
        return "an allow rule must name its tool"
    if tool[0].islower():
        return "tool names start with a capital"
    if tool == "WebFetch" and pattern and not pattern.startswith("domain:"):
        return "a WebFetch rule is written WebFetch(domain:HOST)"
    if tool in ("Read", "Edit", "Write") and ":*" in (pattern or ""):
        return "only Bash rules take :*"
    return ""
