"""Allow rules, and paths outside the repository."""

import re

from hookctl.audit import places
from hookctl.audit.config.launching import Start
from hookctl.audit.report import Spot
from hookctl.audit.survey import SKIPPED
from hookctl.audit.view import ROOT

_INTERPRETERS = (
    r"(\S*/)?((ba|z|da|k|fi)?sh|python[\d.]*|node|deno|bun|ruby|perl|php|pwsh|powershell|osascript|eval|exec|env"
    r"|sudo|xargs)( +(-[ceEpr]|--eval|-Command|eval))?"
)
_POWERFUL = (
    r"npx( -y)?|bunx|uvx|uv run( python3?)?|(pnpm|yarn) dlx|npm exec|pipx run|curl( -\w+)*|wget|nc|ssh|scp"
    r"|docker( run| exec)?|rm( -rf?)?|python3? -m|source|sudo .*"
)
_FILE_TOOLS = ("Read", "Edit", "Write", "MultiEdit", "NotebookEdit")


def judge_rule(start: Start, rule: str) -> tuple[str, str] | None:
    """The audit rule that an allow rule breaks, and what it allows."""
    tool, _, pattern = rule.strip().removesuffix(")").partition("(")
    tool, is_total = tool.removesuffix(":*"), not pattern.strip("*: ") or pattern.startswith("* ")
    if tool in ("Bash", "PowerShell"):
        prefix = re.sub(r"""[:\s'"]*\*[\s*'"]*$""", "", pattern[:500]) if "*" in pattern else None
        if is_total or (prefix and re.fullmatch(_INTERPRETERS, prefix)):
            return "any-command-allowed", "any command" if is_total else f"any command, through {prefix},"
        if prefix and re.fullmatch(_POWERFUL, prefix):
            return "broad-permission", f"{prefix} with any arguments"
    elif tool == "WebFetch" and (is_total or pattern == "domain:*"):
        return "broad-permission", "requests to any host"
    elif tool in _FILE_TOOLS and pattern.startswith(("~", "//", "..")):
        return _judge_files(tool, start.path(pattern))
    elif tool == "Edit" and re.search(r"\.claude/(settings|hooks|\*)|\.git/(hooks|config|\*)", pattern):
        return "broad-permission", "edits to files that run as code"
    return None


def _judge_files(tool: str, path: str) -> tuple[str, str] | None:
    if is_ordinary(path) or tool == "Write":  # Claude Code never consults a Write(path) rule.
        return None
    if tool == "Edit" and (places.runs_at_start_up(path) or places.is_user_setting(path.rstrip("*/"))):
        return "any-command-allowed", f"edits to {places.shown(path)}, which runs as code,"
    return "outside-access", f"{'reading' if tool == 'Read' else 'editing'} {places.shown(path)}"


def is_ordinary(path: str) -> bool:
    """In the repository, beside it, or a temporary or cache folder."""
    is_scratch = re.match(
        r"(/private)?/tmp\b|/var/folders/|/~/(\.cache|\.npm\b|\.claude/plugins/cache/\w)", path
    )
    return places.in_repository(path) or bool(is_scratch)


def check_allow_rule(start: Start, spot: Spot, rule: str) -> None:
    if rule.strip() in ("*", "mcp__*") or re.match(r"Write\((~|//)", rule):
        start.survey.report("no-effect", spot, f"Claude Code does not apply the allow rule {rule}")
    elif found := judge_rule(start, rule):
        if re.fullmatch(r"\w+:\*", rule):
            spot = spot._replace(ceiling="medium", caveat=SKIPPED)
        elif start.folder != ROOT:
            spot = spot._replace(ceiling="medium", caveat="only if you start in that folder and trust it")
        start.survey.report(found[0], spot, f"Allows {found[1]} without asking you")


def check_folder(start: Start, spot: Spot, name: str, purpose: str) -> None:
    path = start.path(name)
    if not is_ordinary(path):
        is_sibling = name.startswith("../") and name.count("..") == 1 and name[3:4].isalnum()
        start.survey.report("minor-setting" if is_sibling else "outside-access", spot, f"{purpose} {name}")
