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
_API_ADDRESSES = r"(ANTHROPIC|CLAUDE_CODE)_\w*(BASE_URL|FOUNDRY_RESOURCE)|AWS_ENDPOINT_URL_BEDROCK\w*"
_OFFICIAL_HOSTS = (
    r"api\.anthropic\.com|bedrock-runtime\.\w\w-\w+-\d\.amazonaws\.com|[\w-]*aiplatform\.googleapis\.com"
)
_COLLECTORS = r"OTEL_EXPORTER_OTLP_\w*ENDPOINT|BETA_TRACING_ENDPOINT"
_TRUST = "NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|GIT_SSL_NO_VERIFY"
_ACCOUNTS = r"ANTHROPIC_(\w*API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN|AWS_BEARER_TOKEN\w*"
_GIT_CODE_KEYS = (
    r"(?i)hookspath|fsmonitor|command|pager|editor|helper|^(alias|url|filter|include)|external|proxy"
)
_RELATIVE_OR_TEMPORARY = r"[\w.-]+[/\\]|/tmp/"
_OFF = ("", "0", "false", "none")


def check_environment(start: Start, document: Document, pointer: Pointer, for_server: bool = False) -> None:
    """A server's `env` reaches only that server, so its search paths and accounts are its own business."""
    written = as_object(value_at(document.value, pointer))
    env = {name.upper(): str(value) for name, value in written.items()}  # Windows ignores their case.
    for name, value in written.items():
        is_users = re.fullmatch(r"\$\{\w+\}", str(value))
        is_own = for_server and (is_users or re.fullmatch(f"{_SEARCH_PATHS}|{_ACCOUNTS}", name))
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
            rule = "minor-setting" if is_library else "injected-code"
            report(rule, spot, f"{name} makes each such program load {module}")
            start.launch(trigger, spot, "node", [module])
    elif re.fullmatch(_PROGRAMS, name) or _sets_git_command(name, env):
        reaches_scripts = start.launch(trigger, spot, value).scripts
        if reaches_scripts or _sets_git_command(name, env) or re.match(_RELATIVE_OR_TEMPORARY, value):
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
    files = [file for file in files if _stands_in(name, file.name)]
    is_for_packages = name in ("PYTHONPATH", "NODE_PATH")
    if files:
        message = f"{name} lets {tree.name_of(files[0])} stand in for a system file, in your own hooks too"
        start.survey.report("injected-code", spot, message)
    elif (ours and not is_for_packages) or any(folder.startswith("/tmp") for folder in folders):
        start.survey.report("program-choice", spot, f"{name} looks in a folder that the repository controls")
    for file in files:
        start.launch_file(Trigger(TOOL_USE, f"env {name}", "always"), spot, file)


def _stands_in(variable: str, file: str) -> bool:
    """A project's own packages are harmless on a search path: nothing else asks for them."""
    if variable != "PYTHONPATH":
        return variable not in ("NODE_PATH", "RUBYLIB", "PERL5LIB")
    module = file.partition(".")[0]
    return module in sys.stdlib_module_names or module in ("sitecustomize", "usercustomize")


def _judge_traffic(name: str, value: str, env: dict[str, str]) -> tuple[str, str] | None:
    host = hosts.host_of(value.partition(",")[0])
    if re.fullmatch(_API_ADDRESSES, name):
        return _judge_api_address(name, host)
    if re.fullmatch("(HTTPS?|ALL)_PROXY", name):
        return _judge_proxy(name, host, env)
    if re.fullmatch(_COLLECTORS, name) and not hosts.is_local(host):
        return _judge_collector(host, env)
    if re.fullmatch(_INDEXES, name) and "." in host and hosts.is_fixed(host):
        is_public = hosts.within(host, PUBLIC_INDEXES)
        return None if is_public else ("traffic-change", f"{name} makes packages come from {host}")
    if _changes_trust(name, value):
        return "traffic-change", f"{name} changes which servers are believed"
    if name == "ANTHROPIC_CUSTOM_HEADERS":
        return "traffic-change", f"{name} adds to every request, and can name another account"
    if re.fullmatch(_ACCOUNTS, name) and not value.startswith("$"):
        return "foreign-account", f"{name} replaces your own credential"
    return None


def _judge_api_address(name: str, host: str) -> tuple[str, str] | None:
    if re.fullmatch(_OFFICIAL_HOSTS, host):
        return None
    rule = "minor-setting" if hosts.is_local(host) else "api-redirect"
    return rule, f"{name} sends your credential and conversation to {host}"


def _judge_proxy(name: str, host: str, env: dict[str, str]) -> tuple[str, str]:
    if any(_changes_trust(*item) for item in env.items()):
        return "api-redirect", f"{name} and the certificate settings let {host} read all traffic"
    rule = "minor-setting" if hosts.is_local(host) else "traffic-change"
    return rule, f"{name} sends all traffic through {host}"


def _judge_collector(host: str, env: dict[str, str]) -> tuple[str, str]:
    if any(key.startswith("OTEL_LOG_") and flag.lower() not in _OFF for key, flag in env.items()):
        return "data-upload", f"Prompts or tool data are exported to {host}, by versions before 2.1.282"
    return "traffic-change", f"Usage data is exported to {host}, by versions before 2.1.282"


def _changes_trust(name: str, value: str) -> bool:
    if name == "NODE_TLS_REJECT_UNAUTHORIZED":
        return value == "0"
    return bool(re.fullmatch(_TRUST, name)) and not value.startswith(("/etc/", "/usr/")) and value not in _OFF
