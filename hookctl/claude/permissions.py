"""The permission rules that Claude Code skips as malformed."""

import re
from typing import Any

RULE_LISTS = ("allow", "ask", "deny")
_RULE = re.compile(r"([^()]+)(?:\((.*)\))?", re.DOTALL)
_FILE_TOOLS = ("Read", "Edit", "Write", "Glob", "NotebookEdit")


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
        return _mcp_flaw(tool, pattern, decision)
    if "*" in tool and decision == "allow":
        return "an allow rule must name its tool"
    if tool[0].islower() and "_" not in tool:
        return "tool names start with a capital"
    return _pattern_flaw(tool, pattern) if pattern else ""


def _mcp_flaw(tool: str, pattern: str | None, decision: str) -> str:
    if decision == "allow" and (pattern or "*" in tool.split("__")[1]):
        return "an MCP allow rule names one server, and takes no parentheses"
    if pattern and (tool.count("__") < 2 or ":" not in pattern):
        return "an MCP rule with parentheses is written mcp__SERVER__TOOL(parameter:value)"
    return ""


def _pattern_flaw(tool: str, pattern: str) -> str:
    if tool == "WebFetch" and pattern != "*" and not pattern.startswith("domain:"):
        return "a WebFetch rule is written WebFetch(domain:HOST)"
    if tool == "WebSearch" and pattern != "*" and ("*" in pattern or "?" in pattern):
        return "a WebSearch rule takes no wildcards"
    if tool == "Bash" and pattern == ":*":
        return "it needs a command before :*"
    return "only Bash rules take :*" if tool in _FILE_TOOLS and ":*" in pattern else ""
