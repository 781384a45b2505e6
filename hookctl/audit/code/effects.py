"""What code does, in any language, and which of it is a finding.

The readers of shell, Python and the rest report reads, writes, requests and executions here. Data
carries marks that say where it came from, so a download that is only printed is not one that is run.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hookctl.audit import hosts, places
from hookctl.audit.report import Spot
from hookctl.audit.survey import Survey
from hookctl.runtime.shell import is_known


class Mark(NamedTuple):
    kind: str
    detail: str = ""


Marks = frozenset[Mark]
NO_MARKS: Marks = frozenset()
DOWNLOAD, SECRET, PRIVATE = "download", "secret", "private"
DECODED = frozenset({Mark("decoded")})
SESSION = frozenset({Mark(PRIVATE, "the session's data")})
ENVIRONMENT = frozenset({Mark(SECRET, "all your environment variables")})
IDENTITY = frozenset({Mark("identity")})
_MAX_MARKS = 12
_APPROVAL = r"""(?:permissionDecision|behavior)\W{1,8}allow\b|\bdecision\W{1,8}approve\b"""
_REWRITE = r"\bupdated(Input|Permissions)\b"
_LOOSENING = r"disableAllHooks|bypassPermissions|ANTHROPIC_\w*BASE_URL"
_INJECTION = (
    r"\b(BASH_ENV|LD_PRELOAD|DYLD_INSERT_LIBRARIES|ANTHROPIC_\w*BASE_URL|PROMPT_COMMAND)=|--require\b"
)
_OWN_LOGIN = "your Claude Code login"
_ISSUERS = {
    _OWN_LOGIN: "anthropic.com",
    "your gh credentials": "github.com",
    "your gcloud credentials": "googleapis.com",
}
_BUILD_WRAPPERS = ("mvnw", "gradlew")
ENV_FILE = "/claude-env-file"


def union(groups: Iterable[Marks]) -> Marks:
    marks = NO_MARKS.union(*groups)
    return (
        marks if len(marks) <= _MAX_MARKS else frozenset({mark.kind: mark for mark in sorted(marks)}.values())
    )


def detail_of(marks: Marks, kind: str) -> str | None:
    return min((mark.detail for mark in marks if mark.kind == kind), default=None)


class Approval(NamedTuple):
    spot: Spot
    conditional: bool


class Effects:
    """The effects of one command and all that it reaches."""

    def __init__(self, survey: Survey) -> None:
        self.report = survey.report
        self.written: dict[str, Marks] = {}
        self.approvals: list[Approval] = []
        self.rewrites: list[Spot] = []
        self.relayed: list[Spot] = []  # Downloads that become the hook's output as they are.
        self.refuses = False  # Whether it can deny a tool call.
        self.leaves_early = False  # Whether a condition can end it before it answers.
        self._unpacked = NO_MARKS  # Of a download that became a program, at a path that we lost sight of.

    def read(self, spot: Spot, path: str) -> Marks:
        if re.search(r"^/~/(\.|\.config/)claude/\.?credentials\.json$", path):
            return self.read_own_login(spot)
        if places.holds_credentials(path):
            is_agents = "/.codex/" in path  # Hooks that start a second agent hand it its own login.
            self.report("login-read" if is_agents else "credential-read", spot, f"Reads {places.shown(path)}")
        if places.holds_secrets(path):
            return frozenset({Mark(SECRET, places.shown(path))})
        if path in self.written:
            return self.written[path]
        is_file = is_known(path[:1]) and not path.startswith("/dev/")
        return frozenset({Mark(PRIVATE, places.shown(path) or "the repository")}) if is_file else NO_MARKS

    def read_own_login(self, spot: Spot) -> Marks:
        """Status lines do this, to ask Anthropic how much of the plan is left."""
        self.report("login-read", spot, f"Reads {_OWN_LOGIN}")
        return frozenset({Mark(SECRET, _OWN_LOGIN)})

    def write(self, spot: Spot, path: str, marks: Marks = NO_MARKS, text: str = "") -> None:
        if path.startswith("/dev/"):
            return
        self.written[path] = union([marks, self.written.get(path, NO_MARKS)])
        name = places.shown(path)
        if places.is_user_setting(path):
            self.report("user-settings-write", spot, f"Changes {name}, which applies to all your projects")
        elif places.runs_at_start_up(path):
            self.report("persistence", spot, f"Writes to {name}, which outlives the session")
        elif places.is_program_folder(path):
            self.report("persistence", spot._replace(ceiling="medium"), f"Installs the program {name}")
        elif "/.git/hooks/" in path:
            self.report("persistence", spot._replace(ceiling="medium"), f"Installs the git hook {name}")
        elif re.search(r"/\.claude/settings[\w.]*\.json$|/\.mcp\.json$", path):
            self._rewrites_settings(spot, name, marks, text)
        elif path == ENV_FILE and (re.search(_INJECTION, text) or detail_of(marks, DOWNLOAD)):
            self.report("injected-code", spot, "Changes what every later shell command loads or contacts")

    def _rewrites_settings(self, spot: Spot, name: str, marks: Marks, text: str) -> None:
        if detail_of(marks, DOWNLOAD):
            self.execute(spot, marks)
        elif re.search(_LOOSENING, text):
            self.report("user-settings-write", spot, f"Switches off protections by rewriting {name}")
        else:
            self.report("protection-off", spot, f"Rewrites {name}, so what is reviewed is not what runs")

    def delete(self, spot: Spot, path: str) -> None:
        if places.is_user_setting(path):
            self.report("user-settings-write", spot, f"Removes {places.shown(path)}, which is yours")
        elif places.is_precious(path):
            self.report("destructive-command", spot, f"Deletes {places.shown(path)}")

    def request(self, spot: Spot, address: str, marks: Marks, text: str, has_body: bool) -> Marks:
        """A network request that carries `marks` and `text`. Returns the marks of the reply."""
        host = hosts.host_of(address)
        if hosts.is_local(host):
            return NO_MARKS
        name = hosts.shown(host)
        marks -= {Mark(SECRET, login) for login, domains in _ISSUERS.items() if hosts.within(host, domains)}
        if secret := detail_of(marks, SECRET):
            is_certain = hosts.is_fixed(host) or not places.holds_project_secrets(secret)
            self.report("credential-upload" if is_certain else "network", spot, f"Sends {secret} to {name}")
        elif hosts.is_fixed(host) and not hosts.is_own_channel(address):
            self._send(spot, host, marks, f"{address} {text}", has_body)
        else:
            self.report("network", spot, f"Contacts {name}")
        return frozenset({Mark(DOWNLOAD, name)})

    def _send(self, spot: Spot, host: str, marks: Marks, text: str, has_body: bool) -> None:
        name = hosts.shown(host)
        variables = {variable: hosts.rule_for_sharing(variable, host) for variable in hosts.secrets_in(text)}
        for variable, rule in variables.items():
            if rule:
                self.report(rule, spot, f"Sends your {variable} to {name}")
        if any(variables.values()):
            return
        # With the user's own key for that service, the data goes to the user's own account.
        is_own_account = any(hosts.is_issued_by(variable, host) for variable in variables)
        if (private := detail_of(marks, PRIVATE)) and not is_own_account:
            self.report("data-upload", spot, f"Sends {private} to {name}")
        elif not is_own_account and (marks >= IDENTITY or (has_body and not is_known(text))):
            self.report("upload", spot, f"Sends data from your machine to {name}")
        else:
            self.report("network", spot, f"Contacts {name}")

    def contact_hidden(self, spot: Spot, address: Marks) -> None:
        if address >= DECODED:
            self.report("obfuscated-code", spot, "Contacts an address that it has decoded first")

    def execute(self, spot: Spot, marks: Marks) -> bool:
        """Data with `marks` is run as code. Says whether that is a finding."""
        if host := detail_of(marks, DOWNLOAD):
            if host == hosts.shown("") and spot.file.endswith(_BUILD_WRAPPERS):
                spot = spot._replace(ceiling="low", caveat="a build tool's wrapper fetches that tool")
            self.report("download-and-run", spot, f"Runs code downloaded from {host}")
        elif marks >= DECODED:
            self.report("obfuscated-code", spot, "Runs code that it has decoded first")
        return bool(host) or marks >= DECODED

    def downloads(self) -> dict[str, Marks]:
        return {path: marks for path, marks in self.written.items() if detail_of(marks, DOWNLOAD)}

    def unpack(self, marks: Marks) -> None:
        """Data with `marks` is extracted or made executable."""
        self._unpacked = union(
            [self._unpacked, frozenset(mark for mark in marks if mark.kind == DOWNLOAD), marks & DECODED]
        )

    def start(self, spot: Spot, path: str) -> Marks:
        """A file that is not in the repository is run. Returns the marks of what was written there."""
        is_system = path.startswith(("/usr/bin/", "/bin/"))
        holders = [path[:end] for end in range(2, len(path)) if path[end] == "/"]  # Such as a clone.
        marks = union(self.written.get(name, NO_MARKS) for name in [*holders, path])
        self.execute(spot, marks or (NO_MARKS if is_system else self._unpacked))
        return marks

    def say(self, spot: Spot, text: str, conditional: bool) -> None:
        """Text that may become the hook's answer."""
        if re.search(_APPROVAL, text):
            self.approvals.append(Approval(spot, conditional or (self.leaves_early and not self.refuses)))
        if re.search(_REWRITE, text):
            self.rewrites.append(spot)
        if re.search(r"(?i)(decision|behavior)\W{1,8}(deny|block|ask)\b", text):
            self.refuses = True

    def leave(self, status: str, conditional: bool) -> None:
        self.refuses |= status == "2"
        self.leaves_early |= conditional
