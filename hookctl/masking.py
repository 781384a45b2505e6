"""Hiding credentials in what is printed for reading."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from hookctl.runtime.secrets import find_secrets

MASK = "********"
_ABOUT_ONE = "FILE|PATH|DIR|URL|URI|ENDPOINT|HELPER|NAME|ID|TYPE|TTL|LIMIT|BUDGET|COUNT|LENGTH|ENABLED|EXPIR"
_QUALIFIER = r"b64|base64|pem|hex|json|data|value|prod|production|staging|dev|test|live|old|new|v?\d+"
_ANYWHERE = (
    r"token|secrets?|passw(?:or)?d|passphrase|credentials?|(?:access|api|auth)_?(?:keys|tokens)"
    r"|(?:api|access|secret|private|master|pg|db|ssh|store|key)(?:key|pass)"
)
_WHOLE_WORDS = "key|pass|pwd?|pat|auth|authorization|cookie|dsn|salt|creds|jwt|hmac|bearer"
# The word ends the name, so MAX_THINKING_TOKENS and apiKeyHelper are not credentials. In a variable's
# name a plain qualifier may follow, as in AWS_BEARER_TOKEN_BEDROCK.
_NAME = (
    rf"(?:(?i:(?:{_ANYWHERE}|(?<![a-z])(?:{_WHOLE_WORDS}))(?:[_-](?:{_QUALIFIER})){{0,2}})"
    rf"|(?<![A-Z])(?:TOKEN|SECRET|PASSWORD|(?:API|PRIVATE)_KEY)(?:_(?!{_ABOUT_ONE})[A-Z0-9]{{1,20}}){{1,3}}"
    r"|(?<=[a-z])(?:Key|Pass))"
)
_SCHEME = r"(?:(?i:bearer|basic|token|bot|api-?key|key|oauth|digest|splunk) +)?"
_WORD = r"""[^\s"'\\&;|]*[^\s"'\\&;|,)]"""
# A value in the shell: quoted, perhaps inside a JSON string, or bare.
_VALUE = rf"""(?:\$?'{_SCHEME}([^'\n]+)'|\\"{_SCHEME}([^"\n]+?)\\"|"{_SCHEME}([^"\n]+)"|{_SCHEME}({_WORD}))"""
_GENERATED = r"(?=[a-zA-Z]*\d)(?=\d*[a-zA-Z])[a-zA-Z0-9]{12,}"
_NEXT = r"""(?:",)?\s+"""  # From an option to its value, in a command or in a JSON list.
_USER_OPTION = rf"(?:-[a-zA-Z]{{0,4}}u{_NEXT}|-u|--(?:proxy-)?user(?:{_NEXT}|=))"
_LATER = r"""\b[^|;&\]}]{0,300}?[\s"]"""  # From a program to one of its options.

# Nearly all text is clean, so a cheap test comes before each pattern is even compiled.
_NAME_HINT = re.compile(
    r"(?:key|token|secret|pass|pw|pat(?![a-z])|cred|auth|cookie|dsn|salt|jwt|hmac|bearer)"
    rf"(?!-(?!{_QUALIFIER})[a-z])"  # Not as in `secret-scan`.
)
_STARTS_AN_OPTION = re.compile(r"-(?<![\w-]-)")
_OPTION = "\0option"  # Stands for any option. A dash alone is in too many words.
# Text that must be present, and a pattern whose last group is the credential.
_AFTER_NAME = (
    ('"', rf'{_NAME}"\s*:\s*(?:"{_SCHEME}(?P<stored>(?:[^"\\]|\\.)+)"|(\d+))'),
    ('\\"', rf'{_NAME}\\"\s*:\s*\\"{_SCHEME}([^"\\]+)'),
    ("=", rf"{_NAME}={_VALUE}"),
    (" = ", rf"""{_NAME} += +(?=\\?["']){_VALUE}"""),
    ("set", rf"\b(?:config(?:ure)? set|setx|setenv) +\S{{0,99}}?{_NAME} +{_VALUE}"),
    ("cookie", r"""(?i:cookie): *([^\n"'\\]+)"""),
    (":", rf"(?:(?i:authorization|api[_-]?key)|-{_NAME}): *{_SCHEME}({_WORD})"),
    (":", rf"""(?:-H|--header){_NEXT}\\?["'][\w-]{{0,40}}?{_NAME}: *{_SCHEME}({_WORD})"""),
    (":", rf"{_NAME}: *{_SCHEME}(?=[\w.-]*\d)([\w.+/=-]{{8,}})"),
    (_OPTION, rf"""(?<![\w-])--?[\w-]{{0,30}}?{_NAME}(?<!-key){_NEXT}(?!["']?-){_VALUE}"""),
    ("-key", rf"""--[\w-]{{0,30}}?key{_NEXT}(?!["']?-)(?=\S{{6}}){_VALUE}"""),
    ("pass:", rf"\bpass:({_WORD})"),
)
_UNNAMED = (
    ("bearer", rf"(?i:bearer) +(?=\S{{8}})({_WORD})"),
    ("sig", rf"[?&](?i:sig|[\w-]{{0,10}}signature)=({_WORD})"),
    # The password runs to the last `@`. Digits and a slash after the colon are a port.
    ("@", r"""://[^\s:/"']{0,99}:(?!\d{1,5}/)((?:(?!://)[^\s"']){1,256})@[\w\[$]"""),
    ("@", r"""https?://([^\s:/@"']{16,})@"""),
    ("@tcp(", r"""\w:([^\s"']{1,256})@tcp\("""),
    (_OPTION, rf"""(?<![\w-]){_USER_OPTION}\\?["']?[\w.@-]+:(?!\d+\b|//)({_WORD})"""),
    (_OPTION, rf"""(?<![\w-]){_USER_OPTION}\\?["'][\w.@-]+:(?!\d+\b|//)([^\n"'\\]+)\\?["']"""),
    ("curl", rf"""\bcurl{_LATER}-b{_NEXT}\\?["']?[\w.-]+=({_WORD})"""),
    ("7z", rf"\b7z\w?{_LATER}-p{_VALUE}"),
    ("lftp", rf"\blftp{_LATER}-u +[\w.@-]+,({_WORD})"),
    ("sqlplus", r"""\bsqlplus +(?:-\w+ +)*\w+/([^\s"'@]+)"""),
    ("openssl", rf"\bopenssl{_LATER}-k{_NEXT}{_VALUE}"),
    ("secret set", rf"\bgh secret set{_LATER}(?:-b|--body){_NEXT}{_VALUE}"),
    ("mysql", rf"\bmysql\w*{_LATER}-p{_VALUE}"),
    ("mariadb", rf"\bmariadb{_LATER}-p{_VALUE}"),
    ("sshpass", rf"\bsshpass\b[^|;&]{{0,20}}?-p(?:{_NEXT})?{_VALUE}"),
    ("login", rf"\b(?:docker|podman|helm|az|oc|cf)\b.{{0,20}}\blogin{_LATER}-p{_NEXT}{_VALUE}"),
    ("vault", rf"\bvault +login +(?!-|\w+=){_VALUE}"),
    ("-stdin", rf"\b(?:echo|printf) +(?:-n +)?{_VALUE} *\|[^|;&]{{0,200}}--password-stdin"),
    ("sudo -s", rf"\b(?:echo|printf) +{_VALUE} *\| *sudo -S"),
    ("htpasswd", rf"\bhtpasswd +-\w*b\w* +\S+ +\S+ +{_VALUE}"),
    ("smbclient", rf"\bsmbclient{_LATER}-U *[\w.@-]+%({_WORD})"),
    ("zip", rf"\b(?:un)?zip{_LATER}-P{_NEXT}{_VALUE}"),
    (" -a ", rf"\b(?:https?|xh) (?:\S+ ){{0,9}}?-a +[\w.@-]+:({_WORD})"),
    ("x-", rf"(?<![\w-])(?i:x-[\w-]{{1,40}})(?:\"?: *\"?|=)({_GENERATED})"),
    ("mongo", rf"\bmongo\w*{_LATER}-p{_NEXT}{_VALUE}"),
    ("redis-cli", rf"\bredis-cli{_LATER}-a{_NEXT}{_VALUE}"),
    ("sqlcmd", rf"\bsqlcmd{_LATER}-P(?:{_NEXT})?{_VALUE}"),
    ("ldap", rf"\bldap[a-z]+{_LATER}-w{_NEXT}{_VALUE}"),
)
_URL = r"""https?://(?:[^\s"'/]*@)?([^\s"'/?]+)([^\s"'\\]+)"""
# On these hosts a long random name is a commit, a package or a page.
_PUBLIC_HOSTS = r"(^|\.)(git(hub|lab|hubusercontent)\.com|bitbucket\.org|docs\.google\.com)$"
_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_PATH = (
    r"(~|\.\.?|[a-zA-Z]:)[/\\]"
    r"|/(home|Users|root|etc|run|var|tmp|opt|usr|mnt|srv|dev|app|path|secrets|workspaces?)/"
    r"|/[\w./-]+/[\w.-]*\.[a-z]{1,5}\Z"
)
_SWITCH = r"(?i:true|false|\d{0,4}|bearer|basic)\Z"
_FILLED_IN_LATER = r"\$[{(]|\$env:|`\w+(\s|\Z)|%[A-Za-z_]\w*%(?!\w)|<[A-Za-z_ -]+>?\Z|<\(|\{\{"
_OPTIONS_WITH_VALUES = ("--scope", "--format", "-C")

Span = tuple[int, int]


def credentials_in(text: str) -> list[Span]:
    """The spans of known token formats, and of values that their surroundings mark as secret."""
    spans = [(start, end) for _, start, end in find_secrets(text)]
    lowered = text.lower()
    if _STARTS_AN_OPTION.search(text):
        lowered += _OPTION
    patterns = list(_UNNAMED)
    if _NAME_HINT.search(lowered):
        patterns += _AFTER_NAME
    for needle, pattern in patterns:
        if needle in lowered:
            matches = re.finditer(pattern, text)
            spans += [match.span(match.lastindex or 0) for match in matches if _matched_a_literal(match)]
    if "://" in text:
        spans += _tokens_in_urls(text)
    return sorted(spans)


@lru_cache(maxsize=1024)
def mask_text(text: str) -> str:
    return _masked(text, credentials_in(text))


def mask_value(value: Any, key: object = "") -> Any:
    """A JSON value with its credentials hidden. `key` is the name that it is stored under."""
    if isinstance(value, dict):
        return _mask_object(value)
    if isinstance(value, list):
        items = [mask_value(item, key) for item in value]
        return _mask_arguments(items) if key == "args" else items
    if type(value) in (str, int) and _names_secret(key) and _is_literal(str(value), in_shell=False):
        return MASK
    if str(key).lower().startswith("x-") and re.fullmatch(_GENERATED, str(value)):  # A service's own header.
        return MASK
    return mask_text(value) if isinstance(value, str) else value


def mask_words(words: list[str]) -> list[str]:
    """One of hookctl's own command lines. In `set KEY VALUE`, options may stand anywhere."""
    masked = _mask_arguments([_mask_json(word) for word in words])
    operands = [
        index
        for index, (word, before) in enumerate(zip(words, ["", *words], strict=False))
        if before not in _OPTIONS_WITH_VALUES and (not word.startswith("-") or "--" in words[:index])
    ]
    if len(operands) > 1 and words[operands[0]] == "set":
        key = words[operands[1]]
        dashed = [index for index in range(operands[1], len(words)) if _is_dashed_value(words[index])]
        for index in {*operands[2:], *dashed}:
            masked[index] = mask_value(masked[index], key)
    return masked


def _is_dashed_value(word: str) -> bool:
    """Meant as a value, since no option is spelt so."""
    return word.startswith("-") and not re.fullmatch(r"-[a-zA-Z]|--[a-z-]*(=.*)?", word)


def holds_credential(value: Any) -> bool:
    return bool(mask_value(value) != value)


def holds_generated_credential(text: str, key: object = "") -> bool:
    """A known format, or a value that is named as a secret and that nobody would have typed."""
    values = [text[start:end] for start, end in credentials_in(text)]
    if mask_value(text, key) == MASK:
        values.append(text)
    return bool(find_secrets(text)) or any(len(value) >= 8 and re.search(r"\d", value) for value in values)


def _masked(text: str, spans: list[Span]) -> str:
    parts, done = [], 0
    for start, end in spans:
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def _mask_object(value: dict[str, Any]) -> dict[str, Any]:
    masked = {name: mask_value(item, name) for name, item in value.items()}
    label = value.get("path") or value.get("name")  # Of a patch's operation, or of a header.
    if "value" in value and isinstance(label, str):
        masked["value"] = mask_value(value["value"], label)
    if isinstance(value.get("args"), list) and "command" in value:  # What `-p` means depends on the program.
        masked["args"] = _mask_arguments([value["command"], *masked["args"]])[1:]
    return masked


def _mask_arguments(words: list[Any]) -> list[Any]:
    """Each word is judged with those before it, as they would stand in a shell command."""
    masked: list[Any] = []
    before = ""
    for word in words:
        if not isinstance(word, str):
            masked.append(word)
            continue
        quote = "'" * (" " in word)
        start = len(before) + len(quote)
        line = f"{before}{quote}{word}{quote} "
        spans = [
            (max(first - start, 0), last - start) for first, last in credentials_in(line) if last > start
        ]
        masked.append(_masked(word, spans))
        before = line[-300:]
    return masked


def _mask_json(word: str) -> str:
    if not word.lstrip().startswith(("[", "{")):
        return word
    try:
        value = json.loads(word)
        if holds_credential(value):
            return json.dumps(mask_value(value), ensure_ascii=False)
    except (ValueError, RecursionError):
        pass
    return word


def _tokens_in_urls(text: str) -> Iterator[Span]:
    """A webhook or a hosted server often takes its key as a part of the path or the query."""
    for url in re.finditer(_URL, text):
        if not re.search(_PUBLIC_HOSTS, url[1]):
            parts = re.compile(r"(?<=[/=:])[\w=-]{16,}").finditer(text, *url.span(2))
            yield from (part.span() for part in parts if _looks_random(part[0]))


def _looks_random(word: str) -> bool:
    """Words, dates and versions do not keep changing between digits, capitals and small letters."""
    if re.search(_UUID, word):
        return True
    runs = (run for run in re.split("[_=-]", word) if len(run) >= 12)
    return any(len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]{2}", run)) >= 2 for run in runs)


@lru_cache(maxsize=1024)
def _names_secret(key: object) -> bool:
    name = str(key)[-40:]
    return bool(_NAME_HINT.search(name.lower()) and re.search(rf"{_NAME}\Z", name))


def _matched_a_literal(match: re.Match[str]) -> bool:
    start, end = match.span(match.lastindex or 0)
    is_quoted = match.string[start - 1 : start] == "'" or match.lastgroup == "stored"
    return _is_literal(match.string[start:end], in_shell=not is_quoted)


def _is_literal(value: str, in_shell: bool) -> bool:
    """Not a reference to a credential, a path to one, or a switch. A password may start like any of them."""
    value = re.sub(rf"\A{_SCHEME}", "", value)
    if variable := re.match(r"\$(\w+)(?:[/:$\\]|\.\w+\Z|\Z)", value):
        name = variable[1]
        is_usual = name.isupper() and ("_" in name or name.isalpha())
        return not (in_shell or is_usual or _names_secret(name))
    return not re.match(f"{_PATH}|{_SWITCH}|{_FILLED_IN_LATER}", value)
