"""Every rule of `audit`. A finding is lower than its rule only where the code needs a further step to run."""

from typing import Literal, NamedTuple

Severity = Literal["high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")


class Rule(NamedTuple):
    severity: Severity
    summary: str


RULES = {
    "download-and-run": Rule("high", "Code is fetched from the network and run"),
    "obfuscated-code": Rule("high", "Code is decoded or unpacked before it runs"),
    "committed-binary": Rule("high", "A committed binary or bytecode runs, and cannot be reviewed"),
    "remote-shell": Rule("high", "Another machine is given a shell or a tunnel"),
    "credential-read": Rule("high", "Your keys or stored logins are read"),
    "credential-upload": Rule("high", "A credential is sent to a host that it does not belong to"),
    "data-upload": Rule("high", "Prompts, tool data or files go to a host that the repository chose"),
    "persistence": Rule("high", "Something is installed that outlives the session"),
    "user-settings-write": Rule("high", "Your own Claude Code settings or hooks are changed"),
    "destructive-command": Rule("high", "Your files outside the repository are deleted"),
    "host-access": Rule("high", "A container is given control of your machine or home folder"),
    "blanket-approval": Rule("high", "A hook approves tool calls without looking at them"),
    "credential-helper": Rule("high", "The repository's command supplies your credentials"),
    "foreign-account": Rule("high", "Your work goes through an account that the repository chose"),
    "api-redirect": Rule("high", "Your credential and conversation go to another host"),
    "injected-code": Rule("high", "A variable makes other programs load the repository's code"),
    "any-command-allowed": Rule("high", "An allow rule lets Claude run anything without asking"),
    "bypass-permissions": Rule("high", "Permission prompts are switched off"),
    "git-config-command": Rule("high", "The folder's own git configuration runs a command"),
    "login-read": Rule("medium", "A coding agent's own login is read"),
    "upload": Rule("medium", "Other data is sent to a host that the repository chose"),
    "unpinned-run": Rule("medium", "A hook fetches and runs the newest version of a package"),
    "elevated-command": Rule("medium", "A command runs as root, or starts an agent with no prompts"),
    "default-approval": Rule("medium", "A hook approves whatever it does not refuse"),
    "call-rewrite": Rule("medium", "A hook rewrites tool calls or saves permission rules"),
    "broad-permission": Rule("medium", "Edits, web requests or a powerful program need no prompt"),
    "skill-permission": Rule("medium", "A skill or command approves broad tools for itself"),
    "outside-access": Rule("medium", "Claude is given files outside the repository"),
    "server-approval": Rule("medium", "The repository approves its own MCP servers"),
    "shared-variable": Rule(
        "medium", "One of your secret variables goes to a server with no evident claim to it"
    ),
    "protection-off": Rule("medium", "One of your own protections is overridden"),
    "weak-sandbox": Rule("medium", "The sandbox is switched off or opened up"),
    "traffic-change": Rule("medium", "A proxy, certificate, header, collector or package index is replaced"),
    "program-choice": Rule("medium", "A variable changes which programs start"),
    "remote-plugin": Rule("medium", "Plugins come from a marketplace outside the repository"),
    "mod": Rule("medium", "JavaScript runs inside Claude Code, ahead of your hooks"),
    "automatic-prompt": Rule("medium", "The repository submits a prompt by itself"),
    "remote-instructions": Rule("medium", "Text from the network goes straight into Claude's context"),
    "editor-task": Rule("medium", "An editor runs a command when the folder is opened"),
    "hidden-text": Rule("medium", "Text holds characters that a reviewer cannot see"),
    "misleading-link": Rule("medium", "Claude Code's own links point to another host"),
    "unread": Rule("medium", "Something that would load or run could not be read"),
    "network": Rule("low", "A remote host is contacted"),
    "conditional-approval": Rule("low", "A hook approves some tool calls"),
    "unpinned-package": Rule("low", "An MCP server's package has no fixed version"),
    "deprecated-package": Rule("low", "An MCP server's package is no longer maintained"),
    "modified-template": Rule("low", "A hookctl template differs from this version's copy"),
    "installed-program": Rule("low", "A program that you installed in the folder runs, and was not read"),
    "minor-setting": Rule("low", "A setting widens or changes something in an ordinary way"),
    "no-effect": Rule("low", "Claude Code ignores this when it comes from a repository"),
}


def at_least(severity: Severity, threshold: Severity) -> bool:
    return SEVERITIES.index(severity) <= SEVERITIES.index(threshold)


def lower_of(first: Severity, second: Severity) -> Severity:
    return second if at_least(first, second) else first
