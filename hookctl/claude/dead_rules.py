"""Permission rules that match nothing, or not what they evidently mean. Claude Code is silent about most."""

import re
from typing import NamedTuple

from hookctl.claude.permissions.policy import base_of
from hookctl.claude.permissions.rules import parse_rule, rule_problem
from hookctl.claude.site import Site
from hookctl.claude.tools import RETIRED_TOOLS, TOOL_NAMES, tool_named
from hookctl.errors import closest
from hookctl.runtime.claude_paths import is_protected_by_claude

# A path in one of these is never consulted. The second tool's rules cover the first.
_COVERED_BY = {
    **dict.fromkeys(("Write", "MultiEdit", "NotebookEdit"), "Edit"),
    **dict.fromkeys(("Glob", "Grep", "LS", "NotebookRead"), "Read"),
}
_NEVER_BY_PREFIX = ("source", ".", "eval", "exec", "watch", "setsid", "flock")
_SYSTEM_FOLDERS = ("home", "Users", "root", "etc", "usr", "mnt", "Volumes", "nix", "proc", "sys")
_ALSO_IN_PROJECTS = ("tmp", "var", "opt", "private", "workspace", "workspaces")
# The names of their scripts hold colons, as in `npm run db:* --force`.
_SCRIPT_RUNNERS = r"\b(run|yarn|pnpm|rake|rails|artisan|console|task|make|just|nx|turbo|gradlew?|localhost)\b"
_NEEDS_OPERANDS = (
    r"(curl|wget|sudo|rm|rmdir|chmod|chown|ssh|scp|rsync|dd|mkfs|kill|pkill|eval|nc|cp|mv|mkdir|touch|which)"
    r"( -[a-zA-Z]+)*|npm run|git (add|checkout|clone)"
)
_ENDS_MID_WORD = r"(=|^\S*\w[./]|(?<=//)[\w.]+(?<=host|\.0\.1)|(?<=curl )localhost|HEAD~)$"
_HALF_AN_OPERATION = (
    r"(aws (?!configure|history)(?:[a-z0-9]+|\*) (delete|describe|list|get|create|put|update))[ :]\*"
)
_SQL = r"(DROP|TRUNCATE|(?i:(drop|alter|truncate) (table|database|schema)|delete from))\b"
_SITES_ON_SUBDOMAINS = (
    *("github.io", "gitlab.io", "readthedocs.io", "githubusercontent.com", "pages.dev", "workers.dev"),
    *("vercel.app", "netlify.app", "herokuapp.com", "supabase.co", "atlassian.net", "wikipedia.org"),
)
_QUOTED = r"""'[^']*'|"[^"]*"|\\."""


class DeadRule(NamedTuple):
    problem: str  # It completes a sentence that starts with the rule.
    remedy: str
    repaired: tuple[str, ...] = ()  # The rules that were evidently meant.
    certain: bool = True


def why_rule_is_dead(rule: str, decision: str, scope: str, site: Site) -> DeadRule | None:
    """For a rule in the list named `decision`, in a settings file of `scope`."""
    if problem := rule_problem(rule, decision):
        return DeadRule(f"is skipped: {problem}", "Correct it, or remove it.", well_formed(rule, decision))
    tool, _, pattern = rule.removesuffix(")").partition("(")
    if dead := _dead_tool(rule, tool):
        return dead
    if pattern in ("", "*"):
        return None
    if tool in _COVERED_BY:
        return _unconsulted(tool, pattern, decision)
    if (tool, decision) == ("Edit", "allow") and _is_protected(pattern):
        remedy = "Remove it. Claude Code asks about these files, except in bypassPermissions mode."
        return DeadRule("is for a path that Claude Code protects from allow rules", remedy, certain=False)
    if tool in ("Read", "Edit"):
        return dead_path_pattern(tool, pattern, scope, site)
    if tool == "Bash":
        return dead_wildcard(pattern, decision) or _dead_line(pattern, decision)
    if tool == "WebFetch":
        return _dead_domain(pattern)
    if tool in ("Agent", "Task", "Skill"):
        return _dead_name(tool, pattern, decision)
    return None


def _is_protected(pattern: str) -> bool:
    """Not where Claude keeps its own notes, and not what a longer path only passes through."""
    is_own = any(name in pattern for name in ("memory", "plans", "projects", "launch.json", "worktrees"))
    return is_protected_by_claude(pattern) and not is_own and not pattern.startswith("//")


def _tool_spelled(name: str) -> str | None:
    return next((tool for tool in TOOL_NAMES if tool.lower() == name.strip().lower()), None)


def well_formed(rule: str, decision: str) -> tuple[str, ...]:
    """A malformed rule with its tool's capital, or its host's `domain:`."""
    if not (found := re.fullmatch(r"(\w+)(\(.+\))?", rule)):
        return ()
    repaired = (_tool_spelled(found[1]) or found[1]) + (found[2] or "")
    repaired = re.sub(
        r"^WebFetch\((?:https?://)?([\w*-]+\.[\w.-]+)(/\**)?\)$", r"WebFetch(domain:\1)", repaired
    )
    return () if rule_problem(repaired, decision) else (repaired,)


def is_remark(rule: object) -> bool:
    """JSON has no comments, so people put their headings into the list."""
    return bool(re.match(r"\s*(//|/\*|#|--|==|__)", str(rule)))


def _dead_tool(rule: str, tool: str) -> DeadRule | None:
    if is_remark(rule):
        return None
    if tool.startswith("mcp__"):
        if tool.endswith("__"):
            return DeadRule("names no tool", "End it with __*, or with a tool's name.", (f"{tool}*",))
        if tool.endswith(":*"):
            return DeadRule("names no tool: only Bash rules end in :*", "Leave out :*.", (tool[:-2],))
        return None
    if tool == "SlashCommand":
        return DeadRule("is for a tool that is gone", "Write Skill(NAME), with no slash.", certain=False)
    if tool in TOOL_NAMES or tool in RETIRED_TOOLS:
        return None
    name, colon, pattern = rule.partition(":")
    if colon and name in (*TOOL_NAMES, *RETIRED_TOOLS):
        repaired = name if pattern == "*" else f"{name}({pattern})"
        return DeadRule("is taken for the name of a tool", "The form is Tool or Tool(pattern).", (repaired,))
    if meant := _tool_spelled(tool):
        repaired = meant + rule.removeprefix(tool)
        return DeadRule("names no tool", "Write the tool's exact name, with no space.", (repaired,))
    if "/" in tool or tool.startswith("*."):
        return DeadRule("names no tool", "A path goes inside Read(...) or Edit(...).")
    if "*" in tool:
        return None
    if not tool.isalnum():
        return DeadRule("names no tool", "Write Tool or Tool(pattern), as in Bash(git push *).")
    if tool in ("Shell", "Run", "Exec", "Execute", "Command", "Terminal", "Git"):
        return DeadRule("names no tool", "Commands are matched by Bash(...).")
    if tool == "MCP":
        return DeadRule("names no tool", "Write mcp__SERVER, or mcp__SERVER__TOOL.")
    if tool in ("Delete", "Create", "Update", "Modify", "Remove", "Move"):
        return DeadRule("names no tool", "Changes to files are matched by Edit(...).")
    if meant := closest(tool, TOOL_NAMES):  # It may also be a tool that is newer than our table.
        return DeadRule("names no tool", f"Did you mean {meant}?", certain=False)
    return None


def _unconsulted(tool: str, pattern: str, decision: str) -> DeadRule | None:
    other = _COVERED_BY[tool]
    problem = f"is never consulted: for {tool}, Claude Code looks only at the paths in {other} rules"
    remedy = f"Use {other}(...) with the same path."
    if other == "Edit":
        return DeadRule(problem, remedy, (f"Edit({pattern})",))
    # A search needs no allow rule. As a Read rule, its pattern would forbid more than was asked for.
    return None if decision == "allow" else DeadRule(problem, remedy, certain=tool == "Glob")


def dead_path_pattern(tool: str, pattern: str, scope: str, site: Site) -> DeadRule | None:
    """Also for a hook's `if`, as is `dead_wildcard`."""
    return _misspelled_path(tool, pattern) or _misanchored(tool, pattern, scope, site)


def _misspelled_path(tool: str, pattern: str) -> DeadRule | None:
    def rules(*patterns: str) -> tuple[str, ...]:
        return tuple(f"{tool}({each})" for each in patterns)

    if (bare := pattern.strip().strip("\"'").removeprefix("file_path:")) != pattern and bare:
        return DeadRule("holds more than the path", "Write the bare path.", rules(bare))
    if found := re.match(r"\$\{?(\w+)\}?/(.*)", pattern):
        repaired = rules(f"~/{found[2]}") if found[1] == "HOME" else ()
        remedy = "Start with ~/ for your home folder, ./ for the project, or // for the root."
        return DeadRule("holds a variable, which is not filled in", remedy, repaired)
    if re.search(r"\\\.\w+\)?\$$", pattern):
        return DeadRule(
            "is a regular expression, and a path is matched as a glob", "Write it as in **/*.pem."
        )
    if pattern.startswith("../"):
        return DeadRule("leads out of the project, where it never matches", "Start the path with // or ~/.")
    one_each = "Give each path a rule of its own."
    if found := re.fullmatch(r"([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)", pattern):
        repaired = rules(*(found[1] + choice.strip() + found[3] for choice in found[2].split(",")))
        return DeadRule("has braces, which are not expanded", one_each, repaired)
    if re.search(r"\||, ?[*.~]", pattern):
        return DeadRule("lists several paths", one_each, rules(*re.split(r" ?[|,] ?", pattern)))
    return None


def _misanchored(tool: str, pattern: str, scope: str, site: Site) -> DeadRule | None:
    """One leading slash means the project, or in the user's settings their Claude folder."""
    if not pattern.startswith("/") or pattern.startswith("//"):
        return None
    first = pattern.split("/")[1]
    base, _ = base_of(site, parse_rule(f"{tool}({pattern})", "deny", scope))
    is_a_home = first in ("home", "Users") and re.match(r"/\w+/([\w.-]+)/\.", pattern)
    if first in site.tree.names(base) and not (
        is_a_home and is_a_home[1] not in site.tree.names(base / first)
    ):
        return None
    problem = f"starts at {base}, not at the root of the disk"
    remedy = "Start an absolute path with //, and one in your home folder with ~/."
    own_folders = [f"{folder.as_posix()}/" for folder in (site.home, site.start) if folder]
    if first in _SYSTEM_FOLDERS or pattern.startswith(tuple(own_folders)):
        return DeadRule(problem, remedy, (f"{tool}(/{pattern})",))
    if first in _ALSO_IN_PROJECTS or scope == "user":
        return DeadRule(problem, remedy, certain=False)
    return None


def dead_wildcard(pattern: str, decision: str) -> DeadRule | None:
    """The ways in which `:*` gets misused. It means " *", only at the end, and only as the sole wildcard."""
    prefix = pattern.removesuffix(":*")
    program, *arguments = prefix.split() or [""]
    parameter, colon, value = pattern.partition(":")
    if colon and parameter == "command" and value != "*":
        return DeadRule("names the command as a parameter", "Leave out command:.", (f"Bash({value})",))
    if colon and parameter in tool_named("Bash").fields and decision != "allow":
        return None
    if re.match(r"[\w -]+:\*.", pattern) and not re.search(_SCRIPT_RUNNERS, pattern.partition(":*")[0]):
        return DeadRule("has :* before its end, where the colon is plain text", "Write ` *` there.")
    if re.match(r"(?![A-Za-z]:[/\\])[\w-]+:(?!//)", program):  # Neither a drive nor a URL.
        words = re.sub(": ?", " ", pattern)
        repaired = (f"Bash({words})",) if re.fullmatch(r"[\w-]+( [\w-]+)?( \*)?", words) else ()
        return DeadRule(
            "has a colon where the command has a space", "Use spaces, as in Bash(git push *).", repaired
        )
    if re.match(r"(rm|chmod|chown) -\w+:[/~.]", pattern):
        return DeadRule("has a colon where the command has a space", "Use a space there.")
    if prefix != pattern and prefix.endswith(" "):
        return DeadRule("has a space before :*", "Remove the space.", (f"Bash({prefix.rstrip()}:*)",))
    if prefix != pattern and "*" not in prefix and (found := re.search(_ENDS_MID_WORD, prefix)):
        problem = f"needs a space after {found[0]}, since :* stands for a space and more"
        remedy, repaired = "End it with * in place of :*.", (f"Bash({prefix}*)",)
        if decision == "allow" and prefix.endswith(
            ("localhost", ".1")
        ):  # `localhost*` would also allow localhost.example.com.
            remedy = f"Write the port out, as in Bash({prefix}:3000/*)."
        return DeadRule(problem, remedy, repaired, certain=prefix[-1] in "=./")
    ends_in_a_glob = bool(arguments) and "*" not in prefix.removesuffix(arguments[-1])
    if prefix != pattern and "*" in prefix and not (ends_in_a_glob and re.match(r"[~./*]", arguments[-1])):
        return DeadRule("ends in :*, which makes its other * plain text", "End it with * in place of :*.")
    return None


def _dead_line(pattern: str, decision: str) -> DeadRule | None:
    """A pattern is tried on each command of a line, after its redirections are taken off."""
    if re.match(_SQL, pattern):
        problem = "is SQL, and a rule is matched from the start of a shell command"
        return DeadRule(
            problem, "`hookctl add data-guard` reads the SQL that a client is given.", certain=False
        )
    if pattern.startswith("aws ") and (found := re.fullmatch(_HALF_AN_OPERATION, pattern)):
        problem = f"needs a space after {found[2]}, and the operations of aws go on with a dash"
        return DeadRule(problem, f"Write Bash({found[1]}-*).", certain=False)
    if "*" not in pattern:
        if pattern != pattern.strip() and pattern.strip():
            return DeadRule("has a space at one end", "Remove the space.", (f"Bash({pattern.strip()})",))
        if re.fullmatch(_NEEDS_OPERANDS, pattern):
            problem = "matches only that very line, and the command does nothing without more words"
            return DeadRule(problem, "End it with a space and *.", (f"Bash({pattern} *)",), certain=False)
        return None
    if decision == "allow" and pattern.removesuffix(":*").split(" ")[0] in _NEVER_BY_PREFIX:
        problem = "is for a command that Claude Code never allows by a wildcard"
        return DeadRule(problem, "Allow the exact line, or remove the rule.")
    code = re.sub(_QUOTED, "x", pattern[:2000])
    if pattern.endswith(":*") or re.search("[\"'(]", code):  # The first is also tried on the whole line.
        return None
    if ">" in code:
        problem = "holds a redirection, and those are taken off a command before a wildcard is tried"
        return DeadRule(problem, "Use Edit(PATH), which covers `> PATH` too.")
    if re.search(r"&&|\|\||; ", code) or ("|" in code and decision == "allow"):
        problem = "joins commands, and a wildcard is tried on each command alone"
        return DeadRule(problem, "Give each command a rule of its own.")
    if re.search(r"[^\s*]\||\|[^\s*]", code):
        spaced = re.sub(r" ?\| ?", " | ", pattern)
        repaired = (f"Bash({spaced})",) if code == pattern and code.count("|") == 1 else ()
        return DeadRule("has no spaces around its |", "Write a pipe as in Bash(curl * | sh).", repaired)
    return None


def _dead_domain(pattern: str) -> DeadRule | None:
    if (host := pattern.removeprefix("domain:")) in _SITES_ON_SUBDOMAINS:
        problem = "matches only that very host, and its sites are on subdomains"
        return DeadRule(problem, f"Write WebFetch(domain:*.{host}), or name the site.", certain=False)
    found = re.fullmatch(r"domain:(?:https?://)?([\w.*-]+)(:[\d*]+)?(/.*)?", pattern)
    if not found or pattern == f"domain:{found[1]}":
        return None
    is_whole_host = not found[2] and found[3] in (None, "/", "/*", "/**")
    repaired = (f"WebFetch(domain:{found[1]})",) if is_whole_host else ()
    return DeadRule("holds more than a host's name", "Leave out the scheme, port and path.", repaired)


def _dead_name(tool: str, pattern: str, decision: str) -> DeadRule | None:
    if re.fullmatch(r"[\w-]+\*", pattern):
        return DeadRule("has a wildcard in a name, which never matches", "Give each name a rule of its own.")
    if found := re.fullmatch(r"\w+=([\w-]+)", pattern):
        return DeadRule("holds more than a name", f"Write {tool}({found[1]}).", certain=False)
    if tool != "Skill" and decision == "ask" and ":" not in pattern:
        return DeadRule("is never consulted: a subagent can only be denied by name", "Move it to deny.")
    return None
