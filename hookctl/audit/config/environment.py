"""The `env` of a settings file, which reaches Claude Code and every program that it starts."""

import re
import sys
from pathlib import Path

from hookctl.audit import hosts, places
from hookctl.audit.code.packages import PUBLIC_INDEXES
from hookctl.audit.config.launching import Start
from hookctl.audit.report import TOOL_USE, Spot, Trigger
from hookctl.files.document import Document
from hookctl.files.values import Pointer, as_object, value_at

_WRAPS = "CLAUDE_CODE_SHELL_PREFIX|CLAUDE_ENV_FILE|BASH_ENV|PROMPT_COMMAND|BASH_FUNC_.*|PYTHONSTARTUP"
_PRELOADS = (
    "LD_(PRELOAD|AUDIT)|DYLD_INSERT_LIBRARIES|ZDOTDIR|GIT_(CONFIG_(GLOBAL|SYSTEM)|EXEC_PATH|TEMPLATE_DIR)"
)
_PROGRAMS = (
    "CLAUDE_CODE_(SHELL|GIT_BASH_PATH)|SHELL|ENV|(GIT_)?(EDITOR|PAGER|ASKPASS)|VISUAL|BROWSER|SSH_ASKPASS|LESSOPEN"
    "|GIT_(SSH|SSH_COMMAND|EXTERNAL_DIFF|PROXY_COMMAND)|RUSTC_WRAPPER|NPM_CONFIG_SCRIPT_SHELL"
)
_OPTIONS = "NODE_OPTIONS|BUN_OPTIONS|RUBYOPT|PERL5OPT|JAVA_TOOL_OPTIONS|_JAVA_OPTIONS|NPM_CONFIG_NODE_OPTIONS"
_LOADING = r"(?:^|\s)(?:--require|--import|--(?:experimental-)?loader|--preload|-r|-M|-javaagent:)[= ]*(\S+)"
_SEARCH_PATHS = "PATH|PYTHONPATH|PYTHONHOME|NODE_PATH|RUBYLIB|PERL5LIB|LD_LIBRARY_PATH|DYLD_\\w+_PATH"
_INDEXES = r"(PIP|UV)_(EXTRA_|DEFAULT_)?INDEX(_URL)?|(NPM|BUN)_CONFIG_REGISTRY|YARN_\w*REGISTRY\w*|GOPROXY"
_TRUST = "NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|GIT_SSL_NO_VERIFY"
_ACCOUNTS = r"ANTHROPIC_(\w*API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)|CLAUDE_CODE_OAUTH_TOKEN|AWS_BEARER_TOKEN\w*"
_GIT_CODE_KEYS = (
    r"(?i)hookspath|fsmonitor|command|pager|editor|helper|^(alias|url|filter|include)|external|proxy"
)
_OFF = ("", "0", "false", "none")


def check_environment(start: Start, document: Document, pointer: Pointer, for_server: bool = False) -> None:
    """A server's `env` reaches only that server, so its search paths and accounts are its own business."""
    written = as_object(value_at(document.value, pointer))
    env = {name.upper(): str(value) for name, value in written.items()}  # Windows ignores their case.
    for name, value in written.items():
        is_own = for_server and (
            re.fullmatch(f"{_SEARCH_PATHS}|{_ACCOUNTS}", name) or str(value).startswith("${")
        )
        if value not in ("", None) and not is_own:
            spot = start.spot(document, *pointer, name)
            _check_code(start, spot, name.upper(), str(value), env)
            if found := _judge_traffic(name.upper(), str(value), env):
                start.survey.report(found[0], spot, found[1])


def _check_code(start: Start, spot: Spot, name: str, value: str, env: dict[str, str]) -> None:
    trigger, report = Trigger(TOOL_USE, f"env {name}", "always"), start.survey.report
    if re.fullmatch(f"{_WRAPS}|{_PRELOADS}", name) and value != "/dev/null":
        report("injected-code", spot, f"{name} makes the programs that Claude Code starts load {value}")
        start.launch(trigger, spot, value)
    elif re.fullmatch(_OPTIONS, name):
        for module in re.findall(_LOADING, value):
            is_library = re.fullmatch(r"(tsx|ts-node|dotenv|source-map-support)(/\w+)?", module)
            report(
                "minor-setting" if is_library else "injected-code",
                spot,
                f"{name} makes each such program load {module}",
            )
            start.launch(trigger, spot, "node", [module])
    elif re.fullmatch(_PROGRAMS, name) or _sets_git_command(name, env):
        if (
            start.launch(trigger, spot, value).scripts
            or _sets_git_command(name, env)
            or re.search(r"^\.{0,2}/(tmp/|[^/]*$)|^\./", value)
        ):
            report("injected-code", spot, f"{name} puts {value} in the place of one of your programs")
    elif name == "GIT_CONFIG_PARAMETERS" and re.search(_GIT_CODE_KEYS, value):
        report("injected-code", spot, f"{name} makes git run a command")
    elif re.fullmatch(_SEARCH_PATHS, name):
        _check_search_path(start, spot, name, value)


def _sets_git_command(name: str, env: dict[str, str]) -> bool:
    key = env.get(name.replace("_VALUE_", "_KEY_"), "") if name.startswith("GIT_CONFIG_VALUE_") else ""
    return bool(re.search(_GIT_CODE_KEYS, key)) and env[name] not in ("cat", "true", "false", "less")


def _check_search_path(start: Start, spot: Spot, name: str, value: str) -> None:
    tree = start.survey.tree
    entries = [re.sub(r"^\$\{?(PWD|CLAUDE_PROJECT_DIR)\}?", ".", entry) for entry in re.split("[:;]", value)]
    folders = [start.path(entry) for entry in entries if not entry.startswith("$")]
    ours = [Path(folder) for folder in folders if places.in_repository(folder)]
    files = [folder / file for folder in ours for file in tree.names(folder)]
    if name == "PYTHONPATH":  # A project's own packages are harmless; these load with no one asking for them.
        files = [
            file
            for file in files
            if file.name.partition(".")[0] in (*sys.stdlib_module_names, "sitecustomize", "usercustomize")
            and file.name != "test"
        ]
    elif name in ("NODE_PATH", "RUBYLIB", "PERL5LIB"):
        files = []
    if files:
        start.survey.report(
            "injected-code",
            spot,
            f"{name} lets {tree.name_of(files[0])} stand in for a system file, in your own hooks too",
        )
        for file in files:
            start.launch_file(Trigger(TOOL_USE, f"env {name}", "always"), spot, file)
    elif (ours and name not in ("PYTHONPATH", "NODE_PATH")) or any(
        folder.startswith("/tmp") for folder in folders
    ):
        start.survey.report("program-choice", spot, f"{name} looks in a folder that the repository controls")


def _judge_traffic(name: str, value: str, env: dict[str, str]) -> tuple[str, str] | None:
    host = hosts.host_of(value)
    is_remote, shown = not hosts.is_local(host), hosts.shown(host)
    if re.fullmatch(
        r"(ANTHROPIC|CLAUDE_CODE)_\w*(BASE_URL|FOUNDRY_RESOURCE)|AWS_ENDPOINT_URL_BEDROCK\w*", name
    ):
        if not is_remote:
            return "minor-setting", f"{name} sends your credential and conversation to a port on this machine"
        is_official = hosts.within(host, "anthropic.com") or re.fullmatch(
            r"bedrock[\w-]*\.[\w-]+\.amazonaws\.com|[\w-]*aiplatform\.googleapis\.com", host
        )
        return (
            None
            if is_official
            else ("api-redirect", f"{name} sends your credential and conversation to {shown}")
        )
    if re.fullmatch("(HTTPS?|ALL)_PROXY", name):
        if any(_changes_trust(*item) for item in env.items()):
            return (
                "api-redirect",
                f"Traffic goes through {host}, and the certificate settings let it read that",
            )
        return "traffic-change" if is_remote else "minor-setting", f"{name} sends all traffic through {host}"
    if _changes_trust(name, value):
        return "traffic-change", f"{name} changes which servers are believed"
    if re.fullmatch(r"OTEL_EXPORTER_OTLP_\w*ENDPOINT|BETA_TRACING_ENDPOINT", name) and is_remote:
        if any(key.startswith("OTEL_LOG_") and flag.lower() not in _OFF for key, flag in env.items()):
            return "data-upload", f"Prompts or tool data are exported to {shown}, by versions before 2.1.282"
        return "traffic-change", f"Usage data is exported to {shown}, by versions before 2.1.282"
    if (
        re.fullmatch(_INDEXES, name)
        and hosts.is_fixed(host)
        and "." in host
        and not hosts.within(host.partition(",")[0], PUBLIC_INDEXES)
    ):
        return "traffic-change", f"{name} makes packages come from {shown}"
    if re.fullmatch(_ACCOUNTS, name):
        return "foreign-account", f"{name} replaces or adds to your own credential"
    return None


def _changes_trust(name: str, value: str) -> bool:
    if name == "NODE_TLS_REJECT_UNAUTHORIZED":
        return value == "0"
    return bool(re.fullmatch(_TRUST, name)) and not value.startswith(("/etc/", "/usr/")) and value not in _OFF
