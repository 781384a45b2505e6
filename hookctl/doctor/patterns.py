"""Tries a guard's test on a text of our own."""

import re
import warnings
from fnmatch import fnmatchcase

from hookctl.analysis.trace import Comparison

_POSIX_CLASSES = {"[:space:]": r"\s", "[:alnum:]": "a-zA-Z0-9", "[:alpha:]": "a-zA-Z", "[:digit:]": r"\d"}
_MAX_REPEATS = 4  # With more, or with a repeated group, a pattern could take very long on a short text.


def fits(test: Comparison, line: str, text: str) -> bool | None:
    """`line` is the code that holds the test. None if the outcome cannot be told."""
    if test.how == "glob":
        return fnmatchcase(text, test.text)
    if test.how == "prefix":
        return text.startswith(test.text)
    if test.how == "equals":
        return text == test.text
    pattern = test.text
    if test.how != "regex" or _has_another_dialect(line, pattern) or _may_take_long(pattern):
        return None
    for name, members in _POSIX_CLASSES.items():
        pattern = pattern.replace(name, members)
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(re.search(pattern, text))
    except (re.error, OverflowError):
        return None


def _has_another_dialect(line: str, pattern: str) -> bool:
    is_basic = re.search(r"\bgrep ", line) and not re.search(r" -\w*[EP]", line)
    return bool(is_basic and re.search(r"[|(){}+?]", pattern))


def _may_take_long(pattern: str) -> bool:
    if len(pattern) > 300 or re.search(r"\)[*+{]", pattern):
        return True
    return len(re.findall(r"(?<!\\s)[*+?{]", pattern.replace("(?", ""))) > _MAX_REPEATS
