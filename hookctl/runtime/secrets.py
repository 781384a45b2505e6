"""The one table of credential formats, and how to find them in text.

Each format lists text that a match must hold, so that clean text never pays for importing `re`.
"""

from __future__ import annotations

_TOKEN = "[A-Za-z0-9_-]"
_ALNUM = "[A-Za-z0-9]"
_BREAK = r"(?:\s|\\[nr]|[\"'+,])"  # Between the lines of a key, in a file or in string literals.
_KEY_BLOCK = (
    rf"-----BEGIN [A-Z ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----{_BREAK}{{1,40}}"
    rf"(?:[A-Za-z-]{{4,12}}: [^\n\\]{{1,80}}{_BREAK}{{1,40}}){{0,3}}"
    rf"[A-Za-z0-9+/]{{40}}(?:[A-Za-z0-9/=]|{_BREAK})*(?:-----END [A-Z ]{{1,40}}-----)?"
)

# Kind, markers, pattern. The pattern's group, if it has one, is the secret.
_FORMATS: tuple[tuple[str, tuple[str, ...], str], ...] = (
    ("private key", ("PRIVATE KEY",), _KEY_BLOCK),
    ("AWS access key", ("AKIA", "ASIA"), r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (
        "AWS secret key",
        ("SECRET_ACCESS_KEY", "secret_access_key", "ecretAccessKey"),
        r"(?i:(?:aws_?)?secret_?access_?key)[\"']?\s{0,9}[:=]\s{0,9}[\"']?([A-Za-z0-9/+]{40})(?![A-Za-z0-9/+])",
    ),
    ("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), rf"gh[pousr]_{_ALNUM}{{30,}}"),
    ("GitHub token", ("github_pat_",), r"github_pat_\w{40,}"),
    ("GitLab token", ("glpat-", "glrt-", "gldt-"), rf"gl(?:pat|rt|dt)-{_TOKEN}{{20,}}"),
    ("Anthropic API key", ("sk-ant-",), rf"sk-ant-{_TOKEN}{{24,}}"),
    ("OpenRouter API key", ("sk-or-v1-",), r"sk-or-v1-[0-9a-f]{48,}"),
    (
        "OpenAI API key",
        ("sk-proj-", "sk-svcacct-", "sk-admin-"),
        rf"sk-(?:proj|svcacct|admin)-{_TOKEN}{{32,}}",
    ),
    ("OpenAI API key", ("sk-",), rf"sk-{_ALNUM}{{32,}}"),
    ("Stripe key", ("k_live_",), rf"[sr]k_live_{_ALNUM}{{20,}}"),
    ("Stripe webhook secret", ("whsec_",), rf"whsec_{_ALNUM}{{32,}}"),
    ("Slack token", ("xox", "xapp-"), r"(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{20,}"),
    (
        "Slack webhook",
        ("hooks.slack.com",),
        rf"hooks\.slack\.com/services/T\w{{5,14}}/B\w{{5,14}}/({_ALNUM}{{20,}})",
    ),
    (
        "Discord webhook",
        ("/api/webhooks/",),
        rf"discord(?:app)?\.com/api/webhooks/\d{{15,22}}/({_TOKEN}{{50,}})",
    ),
    ("Google API key", ("AIza",), rf"AIza{_TOKEN}{{35}}"),
    ("Google OAuth secret", ("GOCSPX-", "ya29."), rf"(?:GOCSPX-|ya29\.){_TOKEN}{{28,}}"),
    ("Azure storage key", ("AccountKey=",), r"AccountKey=([A-Za-z0-9+/]{86}==)"),
    ("npm token", ("npm_",), rf"npm_{_ALNUM}{{36}}\b"),
    ("PyPI token", ("pypi-AgE",), rf"pypi-AgE{_TOKEN}{{50,}}"),
    ("Hugging Face token", ("hf_",), rf"hf_{_ALNUM}{{34,}}"),
    ("Groq API key", ("gsk_",), rf"gsk_{_ALNUM}{{48,}}"),
    ("xAI API key", ("xai-",), rf"xai-{_ALNUM}{{60,}}"),
    ("SendGrid key", ("SG.",), rf"SG\.{_TOKEN}{{22}}\.{_TOKEN}{{43}}"),
    ("Docker Hub token", ("dckr_pat_",), rf"dckr_pat_{_TOKEN}{{24,}}"),
    ("DigitalOcean token", ("_v1_",), r"do[por]_v1_[0-9a-f]{64}"),
    ("Shopify token", ("shpat_", "shpss_", "shpca_"), r"shp(?:at|ss|ca)_[0-9a-fA-F]{32}"),
    ("Databricks token", ("dapi",), r"dapi[0-9a-f]{32}\b"),
    ("Linear API key", ("lin_api_",), rf"lin_api_{_ALNUM}{{40}}"),
    ("Supabase key", ("sbp_", "sb_secret_"), rf"(?:sbp|sb_secret)_{_TOKEN}{{30,}}"),
    ("Vault token", ("hvs.",), rf"hvs\.{_TOKEN}{{24,}}"),
    ("Telegram bot token", (":AA",), rf"\d{{8,10}}:AA{_TOKEN}{{33}}"),
    ("age secret key", ("AGE-SECRET-KEY-1",), r"AGE-SECRET-KEY-1[A-Z0-9]{58}"),
    ("JSON web token", (".eyJ",), rf"eyJ{_TOKEN}{{10,200}}\.eyJ{_TOKEN}{{10,4000}}\.{_TOKEN}{{20,}}"),
    (
        "password in a URL",
        ("://",),
        r"[a-z][a-z0-9+]{1,20}://[^\s:/@\"']{0,64}:([^\s/@\"'$<>{}%*][^\s/@\"'<>{},]{7,128})@"
        r"(?!localhost|127\.|0\.0\.|(?:[\w-]{1,63}\.){0,4}example\b)[\w-]{1,63}\.\w",
    ),
)
_PLACEHOLDERS = (
    *("example", "placeholder", "changeme", "change_me", "redacted", "dummy", "sample", "replace"),
    *("your_", "your-", "yourkey", "yourtoken", "_here", "-here", "notreal", "password", "xxxxx", "000000"),
)
# Published in vendors' documentation: the end of jwt.io's token and the start of Azurite's key.
_PUBLISHED = ("adQssw5c", "Eby8vdM02xNOcqFl")


def find_secrets(text: str) -> list[tuple[str, int, int]]:
    """Each credential in `text` as (kind, start, end), in order and without overlap. Placeholders pass."""
    found = []
    for kind, markers, pattern in _FORMATS:
        if any(marker in text for marker in markers) and ("@" in text or markers != ("://",)):
            import re

            # A match starts a word, or follows an escaped line break in a string literal.
            for match in re.finditer(rf"(?:(?<![A-Za-z0-9])|(?<=\\n)){pattern}", text):
                start, end = match.span(match.lastindex or 0)
                if not _is_placeholder(text[start:end]):
                    found.append((kind, start, end))
    distinct: list[tuple[str, int, int]] = []
    for secret in sorted(found, key=lambda secret: (secret[1], -secret[2])):
        if not distinct or secret[1] >= distinct[-1][2]:
            distinct.append(secret)
    return distinct


def _is_placeholder(secret: str) -> bool:
    if secret.startswith("-----"):
        return len(set(secret.split("-----")[2])) < 16
    lowered = secret.lower()
    if any(word in lowered for word in _PLACEHOLDERS) or any(text in secret for text in _PUBLISHED):
        return True
    tail = secret[-16:]
    is_words = secret.replace("-", "").replace("_", "").isalpha() and secret == lowered
    return is_words or len(set(tail)) < 5
