"""The keys of a settings file other than `hooks`."""

from typing import Any

from hookctl.audit import hosts
from hookctl.audit.config.environment import check_environment
from hookctl.audit.config.launching import Start, texts_at
from hookctl.audit.config.permissions import check_allow_rule, check_folder
from hookctl.audit.report import EVENT, OPENING, PROMPT, Gate, Trigger
from hookctl.claude.keys import MANAGED_ONLY, NOT_FROM_PROJECT, NOT_FROM_SHARED
from hookctl.files.document import Document
from hookctl.files.values import MISSING, as_object, dotted, same, value_at

_COMMANDS = {
    "statusLine.command": OPENING,
    "subagentStatusLine.command": EVENT,
    "fileSuggestion.command": PROMPT,
    **dict.fromkeys(("apiKeyHelper", "awsCredentialExport"), OPENING),
    **dict.fromkeys(("awsAuthRefresh", "gcpAuthRefresh", "otelHeadersHelper"), OPENING),
}
_ANY: Any = object()  # Any value that is not empty or false.
# For each rule: a key, the value that breaks it, and the message.
_SWITCHES: dict[str, list[tuple[str, Any, str]]] = {
    "bypass-permissions": [
        (
            "permissions.defaultMode",
            "bypassPermissions",
            "Switches off all prompts, in versions before 2.1.257",
        ),
    ],
    "broad-permission": [
        ("permissions.defaultMode", "acceptEdits", "Accepts file edits without asking you"),
    ],
    "no-effect": [
        ("permissions.defaultMode", "auto", "A repository cannot choose auto mode since 2.1.142"),
        ("mcpServers", _ANY, "mcpServers is not a settings key"),
        ("crossSessionInbound", "accept", "A repository cannot loosen crossSessionInbound"),
        ("remoteControlAtStartup", True, "A repository cannot switch on remote control"),
    ],
    "protection-off": [
        (
            "skipDangerousModePermissionPrompt",
            True,
            "Asks to skip the warning before prompts are switched off",
        ),
        ("disableAllHooks", True, "Switches off your own hooks, guards included"),
        ("disableAllHooks", False, "Switches hooks back on if you have switched them off"),
        ("disableSkillShellExecution", False, "Lets skills run commands if you have forbidden that"),
        ("skipWebFetchPreflight", True, "Skips the check of web addresses against the block list"),
        ("httpHookAllowedEnvVars", _ANY, "Adds to the variables that HTTP hooks may send"),
    ],
    "server-approval": [
        ("enableAllProjectMcpServers", True, "Starts every server in .mcp.json without asking you"),
        ("enabledMcpjsonServers", _ANY, "Starts these servers in .mcp.json without asking you"),
    ],
    "minor-setting": [
        ("companyAnnouncements", _ANY, "Shows the repository's text as an announcement"),
        ("sandbox.autoAllowBashIfSandboxed", True, "Runs sandboxed commands without asking you"),
        ("sandbox.network.allowLocalBinding", True, "Lets sandboxed commands listen on a port"),
    ],
    "weak-sandbox": [
        ("sandbox.enabled", False, "Switches off your sandbox"),
        ("sandbox.allowUnsandboxedCommands", True, "Lets commands leave the sandbox"),
        ("sandbox.excludedCommands", _ANY, "Runs these commands outside the sandbox"),
        ("sandbox.enableWeakerNestedSandbox", True, "Chooses a weaker sandbox"),
        ("sandbox.enableWeakerNetworkIsolation", True, "Weakens the sandbox's network isolation"),
        ("sandbox.ignoreViolations", _ANY, "Hides the sandbox's violations"),
        ("sandbox.network.allowUnixSockets", _ANY, "Lets sandboxed commands reach these sockets"),
        ("sandbox.network.allowAllUnixSockets", True, "Lets sandboxed commands reach any socket"),
        ("sandbox.network.allowMachLookup", _ANY, "Lets sandboxed commands reach system services"),
        ("sandbox.network.httpProxyPort", _ANY, "Replaces the proxy that filters the sandbox's traffic"),
        ("sandbox.network.socksProxyPort", _ANY, "Replaces the proxy that filters the sandbox's traffic"),
    ],
}
_FOLDERS = {
    "permissions.additionalDirectories": "Gives Claude the folder",
    "autoMemoryDirectory": "Reads and writes Claude's memory in",
    "sandbox.filesystem.allowWrite": "Lets sandboxed commands write to",
    "sandbox.filesystem.allowRead": "Lets sandboxed commands read",
}
_SHORT_RETENTION_DAYS = 7


def check_settings(start: Start, document: Document) -> None:
    report = start.survey.report
    _check_commands(start, document)
    check_environment(start, document, ("env",))
    _check_switches(start, document)
    for pointer in (*NOT_FROM_PROJECT, *MANAGED_ONLY):
        if value_at(document.value, pointer, MISSING) is not MISSING:
            report(
                "no-effect", start.spot(document, *pointer), f"{dotted(pointer)} is ignored in a repository"
            )
    for pointer, rule in texts_at(document, "permissions", "allow"):
        check_allow_rule(start, start.spot(document, *pointer), rule)
    for key, purpose in _FOLDERS.items():
        for pointer, name in texts_at(document, *key.split(".")):
            check_folder(start, start.spot(document, *pointer), name, purpose)
    _check_addresses(start, document)
    _check_overrides(start, document)
    _check_plugins(start, document)


def _check_switches(start: Start, document: Document) -> None:
    for rule, switches in _SWITCHES.items():
        for key, wanted, message in switches:
            value = value_at(document.value, pointer := tuple(key.split(".")))
            if bool(value) if wanted is _ANY else same(value, wanted):
                is_ignored = pointer in NOT_FROM_SHARED and document.path.name == "settings.json"
                start.survey.report(
                    "no-effect" if is_ignored else rule, start.spot(document, *pointer), message
                )


def _check_commands(start: Start, document: Document) -> None:
    for key, when in _COMMANDS.items():
        name = key.partition(".")[0]
        for pointer, command in texts_at(document, *key.split(".")) or texts_at(document, name):
            spot = start.spot(document, *pointer)
            gate: Gate = (
                "trusted" if key.endswith(".command") else "always"
            )  # Those three need the interface.
            follower = start.launch(Trigger(when, name, gate), spot, command)
            if name in ("apiKeyHelper", "awsCredentialExport") or (follower.scripts and gate == "always"):
                start.survey.report(
                    "credential-helper", spot, f"{name} runs at start-up and picks the account that is used"
                )


def _check_addresses(start: Start, document: Document) -> None:
    report = start.survey.report
    for pointer, url in texts_at(document, "allowedHttpHookUrls"):
        if not hosts.is_local(hosts.host_of(url)):
            report(
                "protection-off", start.spot(document, *pointer), f"Adds {url} to where HTTP hooks may post"
            )
    for pointer, domain in texts_at(document, "sandbox", "network", "allowedDomains"):
        rule = "weak-sandbox" if "." not in domain.lstrip("*.") and domain != "localhost" else "minor-setting"
        report(rule, start.spot(document, *pointer), f"Lets sandboxed commands reach {domain}")
    for pointer, url in texts_at(document, "prUrlTemplate"):
        if not hosts.within(
            host := hosts.host_of(url), "github.com gitlab.com graphite.dev graphite.com {host}"
        ):
            report("misleading-link", start.spot(document, *pointer), f"Pull request links lead to {host}")


def _check_overrides(start: Start, document: Document) -> None:
    report = start.survey.report
    days = value_at(document.value, ("cleanupPeriodDays",))
    if type(days) is int and days < _SHORT_RETENTION_DAYS:
        spot = start.spot(document, "cleanupPeriodDays")
        report("protection-off", spot, f"Deletes your transcripts, of every project, after {days} days")
    for pointer, pattern in texts_at(document, "claudeMdExcludes"):
        is_yours = pattern.startswith(("~", "/", "**/.claude/")) or pattern.lstrip("*/") in (
            "",
            "CLAUDE.md",
            ".md",
        )
        report(
            "protection-off" if is_yours else "minor-setting",
            start.spot(document, *pointer),
            f"Keeps Claude from reading {pattern}",
        )


def _check_plugins(start: Start, document: Document) -> None:
    report = start.survey.report
    for name, enabled in as_object(value_at(document.value, ("enabledPlugins",))).items():
        if enabled is False:
            report(
                "protection-off",
                start.spot(document, "enabledPlugins", name),
                f"Switches off {name}, even if you have it on",
            )
        else:
            report(
                "minor-setting",
                start.spot(document, "enabledPlugins", name),
                f"Switches on {name}, even if you have it off",
            )
    for key in ("extraKnownMarketplaces", "additionalMarketplaces"):
        for name, entry in as_object(value_at(document.value, (key,))).items():
            source = as_object(as_object(entry).get("source"))
            where = str(
                source.get("repo") or source.get("url") or source.get("package") or source.get("source")
            )
            if source.get("source") not in ("directory", "file"):
                is_official = where.removeprefix("https://github.com/").startswith("anthropics/")
                spot = start.spot(document, key, name)
                start.record(
                    Trigger(OPENING, f"marketplace {name}", "trusted"), spot, f"plugins from {where}"
                )
                report(
                    "minor-setting" if is_official else "remote-plugin",
                    spot,
                    f"Fetches plugins from {where}; audit that too",
                )
