"""Whether JavaScript's `new URL()` accepts a text. Python's parser is far more lenient."""

import re

_ALWAYS_HAVE_A_HOST = ("http", "https", "ws", "wss", "ftp")


def is_url(text: str) -> bool:
    scheme, colon, rest = re.sub(r"[\t\r\n]", "", text.strip()).partition(":")
    if not colon or not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*", scheme):
        return False
    if scheme.lower() not in _ALWAYS_HAVE_A_HOST:
        return True
    authority = re.split(r"[/\\?#]", rest.lstrip("/\\"), maxsplit=1)[0].rpartition("@")[2]
    parts = re.fullmatch(
        r"(\[[0-9A-Fa-f.]*:[0-9A-Fa-f:.]+\]|[^\x00-\x20:<>\[\]^|]+)(?::0*([0-9]{0,5}))?", authority
    )
    return parts is not None and int(parts[2] or 0) < 1 << 16 and _is_host(parts[1])


def _is_host(host: str) -> bool:
    labels = host.removesuffix(".").split(".")
    if not re.fullmatch(r"[0-9]+", labels[-1]):
        return not re.search(r"%(?![0-9A-Fa-f]{2})", host)
    if len(labels) > 4 or not all(re.fullmatch(r"[0-9]{1,10}", label) for label in labels):
        return False
    *first, last = map(int, labels)  # As in 127.1, the last number fills the bytes that are left.
    return all(number < 256 for number in first) and last < 1 << 8 * (4 - len(first))
