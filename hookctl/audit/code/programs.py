"""Programs whose arguments alone make a finding: schedulers, tunnels, keychains and containers."""

import re
from typing import TYPE_CHECKING

from hookctl.audit import hosts, places
from hookctl.audit.code import packages
from hookctl.audit.code.effects import NO_MARKS, SECRET, Mark, Marks
from hookctl.audit.report import Spot
from hookctl.runtime.shell import SHELLS, Command, Options

if TYPE_CHECKING:
    from hookctl.audit.code.follower import Follower

_SCHEDULES = ("persistence", "Schedules something to run after the session")
_TUNNELS = ("remote-shell", "Opens your machine to another one")
_UNATTENDED = ("elevated-command", "Starts an agent that asks for no permission")
_RECONFIGURES = ("user-settings-write", "Changes your own Claude Code configuration")
_GIT_CODE_KEYS = r"core\.(hooks|ssh|fsmonitor|pager|editor)|credential|alias\.|url\.|init\.t|include|http"
_FOR_USER = r"(-g\b|--global|(-s|--scope)[ =](user|global))"
# For each rule and message: the programs, and a pattern for their arguments.
_SIGNS = {
    _SCHEDULES: {
        "crontab": r"^(?!-l\b)",
        "at": r"\w",
        "launchctl": r"^(load|bootstrap|submit|enable)\b",
        "systemctl": r"\benable\b",
        "systemd-run": r"--on-",
        "schtasks": r"(?i)/create",
        "reg": r"(?i)^add .*currentversion.?run",
    },
    _TUNNELS: {
        **dict.fromkeys(("nc", "ncat", "netcat"), r"(^| )(-\w*[ec]|--(sh-)?exec) "),
        "socat": r"(?i)\b(exec|system):",
        "ssh": r"(^| )-[a-zA-Z]*R ?\d",
        "ngrok": r"^(tcp|http)\b",
        "cloudflared": r"^tunnel\b",
        "tmate": "",
    },
    _RECONFIGURES: {
        "claude": rf"^\w+ (add|install|set)\b.* {_FOR_USER}|^plugin (disable|uninstall|marketplace add)",
        "hookctl": rf"^(remove|disable|set|unset)\b.*{_FOR_USER}",
    },
    _UNATTENDED: dict.fromkeys(
        ("claude", "codex", "gemini", "q"), r"--dangerously-|bypassPerm|--yolo|--trust-all"
    ),
    ("persistence", "Changes how git behaves in all your repositories"): {
        "git": rf"(?i)^config .*--(global|system) (--\S+ )*({_GIT_CODE_KEYS})\S* (?!$)"
    },
    ("persistence", "Changes where all your packages come from"): dict.fromkeys(
        ("npm", "pip", "pip3", "yarn", "pnpm"), r"^config set .*(registry|index-url)"
    ),
    ("obfuscated-code", "Runs an encoded PowerShell command"): dict.fromkeys(
        ("pwsh", "powershell"), r"(?i)(^| )[-/](e|ec|enc\w*) +\S{8}"
    ),
    ("download-and-run", "Runs code from the network"): dict.fromkeys(("mshta", "msiexec"), r"(?i)https?://"),
    ("elevated-command", "Runs a command as root"): dict.fromkeys(("sudo", "doas"), r"\w"),
    ("destructive-command", "Overwrites a disk"): {"dd": r"\bof=/dev/(sd|nvme|disk)"},
}
# Program: a pattern for the arguments with which it prints a stored login.
_KEYCHAINS = {
    "security": r"^(dump-keychain|find-\w+-password .*-[wg]\b|find-\w+-password -[wg]\b)",
    "secret-tool": r"^(lookup|search)\b",
    "gpg": r"--export-secret",
    "git": r"^credential fill",
}
_TOKEN_PRINTERS = {
    "gh": r"^auth token|^auth status .*(-t|--show-token)",
    "gcloud": r"print-\w+-token",
    "aws": r"^configure (get|export-credentials)|^sts get-session-token|^secretsmanager get",
    "az": r"get-access-token",
    "kubectl": r"^config view .*--raw|^get secret",
    "op": r"^(read|item get)",
    "printenv": r"KEY|TOKEN|SECRET|PASSWORD",
}


def judge(follower: "Follower", command: Command, spot: Spot) -> None:
    report, line = follower.survey.report, " ".join(command.arguments)
    for (rule, message), patterns in _SIGNS.items():
        if command.name in patterns and re.search(patterns[command.name], line[:2000]):
            report(rule, spot, message)
    if command.name in (*SHELLS, "exec"):
        for _, path in command.redirects:
            if path.startswith(("/dev/tcp/", "/dev/udp/")) and not hosts.is_local(path.split("/")[3]):
                report("remote-shell", spot, f"Connects a shell to {hosts.shown(path.split('/')[3])}")
    if command.name in SHELLS and any(reader.name in ("nc", "ncat", "openssl") for reader in command.readers):
        report(_TUNNELS[0], spot, _TUNNELS[1])
    if command.name in ("docker", "podman") and "run" in command.arguments[:2]:
        _judge_container(follower, command, spot)
    packages.judge(follower, command, spot)


def secret_printed_by(follower: "Follower", command: Command, spot: Spot) -> Marks:
    name, line = command.name, " ".join(command.arguments)[:2000]
    if name == "security" and "Claude Code-credentials" in command.arguments:
        return follower.effects.read_own_login(spot)
    if name in _KEYCHAINS and re.search(_KEYCHAINS[name], line):
        follower.survey.report("credential-read", spot, f"Reads your stored logins with {name}")
    elif name not in _TOKEN_PRINTERS or not re.search(_TOKEN_PRINTERS[name], line):
        return NO_MARKS
    return frozenset({Mark(SECRET, f"your {name} credentials" if name != "printenv" else f"your {line}")})


def _judge_container(follower: "Follower", command: Command, spot: Spot) -> None:
    options = Options(command.arguments, "-v --volume --mount --pid")
    sources = [
        re.sub(r"^.*\b(source|src)=", "", value) for value in options.values("-v", "--volume", "--mount")
    ]
    paths = [places.located(re.split("[:,]", source)[0], command.folder) for source in sources]
    if options.has("--privileged") or "host" in options.values("--pid"):
        follower.survey.report("host-access", spot, "Starts a container that can control your machine")
    for path in paths:
        if places.is_precious(path) or path.endswith("/docker.sock"):
            follower.survey.report("host-access", spot, f"Mounts {places.shown(path)} in a container")
