"""Where an address leads, and which credentials belong there."""

import re

from hookctl.runtime.shell import UNKNOWN, is_known

# The first word of a variable's name, and the domains that issue such credentials.
_ISSUERS = {
    **dict.fromkeys(("ANTHROPIC", "CLAUDE"), "anthropic.com claude.ai claude.com"),
    **dict.fromkeys(("GITHUB", "GH"), "github.com githubcopilot.com githubusercontent.com ghe.com"),
    **dict.fromkeys(("GOOGLE", "GCP", "GEMINI"), "googleapis.com google.com"),
    **dict.fromkeys(("NPM", "NODE"), "npmjs.org npmjs.com"),
    **dict.fromkeys(("PYPI", "TWINE"), "pypi.org"),
    **dict.fromkeys(("HF", "HUGGINGFACE"), "huggingface.co hf.co"),
    **dict.fromkeys(("DATABASE", "DB", "SSH", "POSTGRES"), ""),
    "AWS": "api.aws",
    "AZURE": "azure.com microsoft.com microsoftonline.com",
    "CLOUDFLARE": "cloudflare.com",
    "GITLAB": "gitlab.com",
    "OPENAI": "openai.com",
    "SLACK": "slack.com",
    "STRIPE": "stripe.com",
}
_GENERAL_WORDS = "API KEY TOKEN SECRET ACCESS AUTH PASSWORD PAT MCP BEARER PERSONAL SERVER CREDENTIALS USER"
_SECRET_NAME = (
    r"(?i)(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD|PASSWD|PAT|CREDENTIALS?)(?:_ID)?$|^DATABASE_URL$"
)
_CHAT = "ntfy.sh api.telegram.org hooks.slack.com discord.com api.day.app"
_LOCAL = r"localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|host\.docker\.internal"


def host_of(address: str) -> str:
    """In lower case. It holds UNKNOWN where the address does."""
    if not is_known(address[:1]):
        return UNKNOWN
    authority = re.split(r"[/?#\\]", re.sub(r"^\s*[\w+.-]+:/+", "", address), maxsplit=1)[0].rpartition("@")[
        2
    ]
    return (
        authority.partition("]")[0] + "]" if authority[:1] == "[" else authority.partition(":")[0]
    ).lower()


def is_local(host: str) -> bool:
    return bool(re.fullmatch(_LOCAL, host))


def is_fixed(host: str) -> bool:
    """Whether the repository chose it, rather than one of the user's variables."""
    return bool(host) and not is_local(host) and (is_known(host) or bool(re.search(r"\w\.[a-z]{2,}$", host)))


def within(host: str, domains: str) -> bool:
    return any(host == domain or host.endswith("." + domain) for domain in domains.split())


def shown(host: str) -> str:
    return re.sub(r"[\ufffb\ufffc](\w+\ufffc)?", "*", host) if is_fixed(host) else "a host named elsewhere"


def is_secret_name(name: str) -> bool:
    return bool(re.search(_SECRET_NAME, name))


def stand_in(variable: str) -> str:
    """The value of one of the user's secret variables. It keeps its name wherever the text is copied."""
    return f"{UNKNOWN}{variable}{UNKNOWN}"


def secrets_in(text: str) -> list[str]:
    return [name for name in re.findall(f"{UNKNOWN}(\\w+)(?={UNKNOWN})", text) if is_secret_name(name)]


def rule_for_sharing(variable: str, host: str, service: str = "") -> str | None:
    """The rule that sending a secret variable to a host breaks. `service` is what the repository calls it."""
    words = variable.upper().split("_")
    if words[0] in _ISSUERS:
        return None if within(host, _ISSUERS[words[0]]) else "credential-upload"
    own = [word.lower() for word in words if word not in _GENERAL_WORDS.split()]
    return None if not own or any(word in f"{host} {service}".lower() for word in own) else "shared-variable"


def is_own_channel(address: str) -> bool:
    """A chat service, with the user's own topic or webhook in the address."""
    return within(host_of(address), _CHAT) and not is_known(address.partition("?")[0])


def is_issued_by(variable: str, host: str) -> bool:
    """Whether the variable's name shows it to be a key for this very service."""
    first = variable.upper().split("_")[0]
    if first in _ISSUERS:
        return within(host, _ISSUERS[first])
    return first not in _GENERAL_WORDS.split() and first.lower() in host.split(".")[-2:-1]
