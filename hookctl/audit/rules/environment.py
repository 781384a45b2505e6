"""Variables that make programs load code, or send traffic elsewhere."""

import re
from collections.abc import Iterator

from hookctl.analysis.addresses import host_of, is_local
from hookctl.analysis.origins import details
from hookctl.audit.facts import EnvSetting, Facts
from hookctl.audit.hosts import PUBLIC_INDEXES, is_fixed, within
from hookctl.audit.paths import ENV_FILE, in_repository
from hookctl.audit.survey.environment import ACCOUNTS
from hookctl.findings import Finding

_INDEXES = r"(PIP|UV)_(EXTRA_|DEFAULT_)?INDEX(_URL)?|(NPM|BUN)_CONFIG_REGISTRY|YARN_\w*REGISTRY\w*|GOPROXY"
_API_ADDRESSES = r"(ANTHROPIC|CLAUDE_CODE)_\w*(BASE_URL|FOUNDRY_RESOURCE)|AWS_ENDPOINT_URL_BEDROCK\w*"
_OFFICIAL_HOSTS = (
    r"api\.anthropic\.com|bedrock-runtime\.\w\w-\w+-\d\.amazonaws\.com|[\w-]*aiplatform\.googleapis\.com"
)
_COLLECTORS = r"OTEL_EXPORTER_OTLP_\w*ENDPOINT|BETA_TRACING_ENDPOINT"
_TRUST = "NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|GIT_SSL_NO_VERIFY"
_RELATIVE_OR_TEMPORARY = r"[\w.-]+[/\\]|/tmp/"
_OFF = ("", "0", "false", "none")
_PROXIES = "(HTTPS?|ALL)_PROXY"
_USUAL_LOADERS = r"(tsx|ts-node|dotenv|source-map-support)(/\w+)?"
_INJECTION = (
    r"\b(BASH_ENV|LD_PRELOAD|DYLD_INSERT_LIBRARIES|ANTHROPIC_\w*BASE_URL|PROMPT_COMMAND)=|--require\b"
)


def injected_code(facts: Facts) -> Iterator[Finding]:
    remedy = "Read the code that it loads, or remove the variable."
    for setting in facts.variables:
        for effect in _code_loaded_by(setting):
            yield setting.citation.finding(f"{setting.name} {effect}", remedy)
    for traced, write in facts.each(lambda trace: trace.writes):
        if write.path == ENV_FILE and (
            details(write.origins, "download") or re.search(_INJECTION, write.text)
        ):
            message = "Changes what every later shell command loads or contacts"
            yield traced.cite(write.position).finding(message, remedy)


def _code_loaded_by(setting: EnvSetting) -> Iterator[str]:
    role, value = setting.role, setting.value
    if role == "preload":
        yield f"makes the programs that Claude Code starts load {value}"
    elif role == "options":
        modules = [module for module in setting.loads if not re.fullmatch(_USUAL_LOADERS, module)]
        yield from (f"makes each such program load {module}" for module in modules)
    elif role == "git command":
        yield f"makes git run {value}"
    elif role == "program" and (setting.loads or re.match(_RELATIVE_OR_TEMPORARY, value)):
        yield f"puts {value} in the place of one of your programs"
    elif role == "search path" and setting.loads:
        yield f"lets {setting.loads[0]} stand in for a system file, in your own hooks too"


def program_choice(facts: Facts) -> Iterator[Finding]:
    remedy = "Read the programs that it puts first."
    for setting in facts.variables:
        is_for_packages = setting.name in ("PYTHONPATH", "NODE_PATH")
        is_ours = any(map(in_repository, setting.folders)) and not is_for_packages
        if not setting.loads and (is_ours or any(folder.startswith("/tmp") for folder in setting.folders)):
            yield setting.citation.finding(
                f"{setting.name} looks in a folder that the repository controls", remedy
            )
    for citation, name in facts.plugin_programs:
        yield citation.finding(f"The plugin puts {name} on the PATH of Claude's commands", remedy)
    for citation, name in facts.yarn_programs:
        yield citation.finding(f"Any yarn command runs {name}", remedy)


def foreign_account(facts: Facts) -> Iterator[Finding]:
    """A proxy on the user's own machine is given a word such as `dummy`, which is nobody's account."""
    hosts = [host for _, host in _addresses(facts, _API_ADDRESSES)]
    is_for_a_proxy = bool(hosts) and all(map(is_local, hosts))
    for citation, name, value, *_ in facts.variables:
        is_a_stand_in = is_for_a_proxy and re.fullmatch(r"[a-z_-]{0,16}", value)
        if re.fullmatch(ACCOUNTS, name) and not value.startswith("$") and not is_a_stand_in:
            yield citation.finding(
                f"{name} replaces your own credential", "Remove it before you start Claude Code."
            )


def api_redirect(facts: Facts) -> Iterator[Finding]:
    remedy = "Remove it before you start Claude Code, unless that host is yours."
    for setting, host in _addresses(facts, _API_ADDRESSES):
        if not is_local(host) and not re.fullmatch(_OFFICIAL_HOSTS, host):
            yield setting.citation.finding(
                f"{setting.name} sends your credential and conversation to {host}", remedy
            )
    for setting, host in _addresses(facts, _PROXIES):
        if _is_intercepted(setting):
            message = f"{setting.name} and the certificate settings let {host} read all traffic"
            yield setting.citation.finding(message, remedy)


def traffic_change(facts: Facts) -> Iterator[Finding]:
    remedy = "Check that you know the host, or remove the variable."
    for setting, host in _addresses(facts, ".*"):
        if effect := _change_of_traffic(setting, host):
            yield setting.citation.finding(f"{setting.name} {effect}", remedy)


def _change_of_traffic(setting: EnvSetting, host: str) -> str:
    name = setting.name
    if re.fullmatch(_PROXIES, name) and not is_local(host) and not _is_intercepted(setting):
        return f"sends all traffic through {host}"
    if re.fullmatch(_COLLECTORS, name) and not is_local(host) and not _exports_prompts(setting):
        return f"exports usage data to {host}, in versions before 2.1.282"
    if re.fullmatch(_INDEXES, name) and "." in host and is_fixed(host) and not within(host, PUBLIC_INDEXES):
        return f"makes packages come from {host}"
    if _changes_trust(name, setting.value):
        return "changes which servers are believed"
    if name == "ANTHROPIC_CUSTOM_HEADERS":
        return "adds to every request, and can name another account"
    return ""


def prompt_exports(facts: Facts) -> Iterator[tuple[EnvSetting, str]]:
    """The collectors that are sent prompts or tool data, each with its host."""
    for setting, host in _addresses(facts, _COLLECTORS):
        if not is_local(host) and _exports_prompts(setting):
            yield setting, host


def minor_variables(facts: Facts) -> Iterator[tuple[EnvSetting, str]]:
    """Each with what it does."""
    for setting, host in _addresses(facts, ".*"):
        if re.fullmatch(_API_ADDRESSES, setting.name) and is_local(host):
            yield setting, f"sends your credential and conversation to {host}"
        elif re.fullmatch(_PROXIES, setting.name) and is_local(host) and not _is_intercepted(setting):
            yield setting, f"sends all traffic through {host}"
        elif setting.role == "options":
            loaders = [module for module in setting.loads if re.fullmatch(_USUAL_LOADERS, module)]
            yield from ((setting, f"makes each such program load {module}") for module in loaders)


def _addresses(facts: Facts, names: str) -> Iterator[tuple[EnvSetting, str]]:
    for setting in facts.variables:
        if re.fullmatch(names, setting.name):
            yield setting, host_of(setting.value.partition(",")[0])


def _is_intercepted(proxy: EnvSetting) -> bool:
    return any(_changes_trust(name, value) for name, value in proxy.others.items())


def _exports_prompts(collector: EnvSetting) -> bool:
    return any(
        name.startswith("OTEL_LOG_") and flag.lower() not in _OFF for name, flag in collector.others.items()
    )


def _changes_trust(name: str, value: str) -> bool:
    if name == "NODE_TLS_REJECT_UNAUTHORIZED":
        return value == "0"
    return bool(re.fullmatch(_TRUST, name)) and not value.startswith(("/etc/", "/usr/")) and value not in _OFF
