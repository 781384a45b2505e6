"""A template's options: reading `--set`, checking values, and what reaches the script."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from hookctl.errors import HookctlError, suggest
from hookctl.files.values import as_list, compact
from hookctl.install.template import PYTHON, Option, Options, Template, Value

_ASSIGNMENT = r"(?s)(?P<key>[^=]*?)(?P<operator>[+-]?=)(?P<text>.*)"
_KINDS = {bool: "true or false", int: "a whole number below a billion", str: "text", list: "a list of text"}
_MAX_NUMBER = 10**9


def key_of(assignment: str) -> str:
    return assignment.partition("=")[0].rstrip("+-")


def parse_options(template: Template, assignments: Iterable[str], current: Options | None = None) -> Options:
    """Read `key=value` words. For a list, `=` starts afresh, and `+=` and `-=` change `current`."""
    before = with_defaults(template, current or {})
    chosen: Options = {}
    for assignment in assignments:
        if not (parts := re.fullmatch(_ASSIGNMENT, assignment)):
            raise HookctlError(f"{assignment!r} has no value", "Write it as --set KEY=VALUE.")
        key, operator, text = parts.groups()
        default = _option(template, key).default
        if isinstance(default, list):
            start = chosen.get(key, [] if operator == "=" else before[key])
            chosen[key] = _changed_list(key, list(start), operator, _items(text))  # type: ignore[arg-type]
        elif operator == "=":
            chosen[key] = _scalar(default, text)
        else:
            problem = f"{template.name}'s option {key} is not a list, so it takes no {operator}"
            raise HookctlError(problem, f"Write it as --set {key}=VALUE.")
    check_options(template, chosen)
    return chosen


def _scalar(default: Value, text: str) -> Value:
    if isinstance(default, bool):
        return {"true": True, "false": False}.get(text.lower(), text)
    if isinstance(default, int) and re.fullmatch(r"[0-9]{1,9}", text):
        return int(text)
    return text


def _items(text: str) -> list[Any]:
    """A JSON list, or else one item. `[ab]*.txt` is a pattern, but `["a", b]` is a slip."""
    if not re.match(r"""\s*\[\s*["'\]]""", text):
        return list(filter(None, [text]))
    try:
        return list(json.loads(text))
    except (ValueError, RecursionError):
        remedy = """Write it as '["a", "b"]', or repeat --set for each item."""
        raise HookctlError(f"{_shown(text)} looks like a list, but is not valid JSON", remedy) from None


def _changed_list(key: str, items: list[Any], operator: str, given: list[Any]) -> list[Any]:
    for item in given:
        if operator != "-=" and item not in items:
            items.append(item)
        elif operator == "-=":
            if item not in items:
                raise HookctlError(f"{key} does not hold {_shown(item)}", f"It is {compact(items)}.")
            items.remove(item)
    return items


def check_options(template: Template, chosen: Mapping[str, Any]) -> None:
    for key, value in chosen.items():
        if wanted := _what_it_takes(_option(template, key), value):
            raise HookctlError(
                f"{template.name}'s option {key} cannot be {_shown(value)}", f"It takes {wanted}."
            )


def _what_it_takes(option: Option, value: Any) -> str:
    """Nothing if the value will do."""
    kind = type(option.default)
    items: list[Any] = value if isinstance(value, list) else [value]
    if type(value) is not kind or (kind is list and not all(isinstance(item, str) for item in items)):
        return _KINDS[kind]
    if kind is int and abs(items[0]) >= _MAX_NUMBER:
        return _KINDS[kind]
    if any(re.search("[\0\ud800-\udfff]", str(item)) for item in items):
        return "text in UTF-8"
    if option.choices and not all(item in option.choices for item in items):
        return f"one of {', '.join(option.choices)}"
    if option is PYTHON and not (value and str(value).isprintable()):
        return "the name or path of a program"
    return ""


def with_defaults(template: Template, chosen: Options) -> Options:
    return {key: chosen.get(key, option.default) for key, option in template.options.items()}


def without_defaults(template: Template, chosen: Options) -> Options:
    defaults = with_defaults(template, {})
    return {key: value for key, value in chosen.items() if value != defaults.get(key)}


def as_words(options: Mapping[str, Any]) -> list[str]:
    """`key=value` for each value, and for each item of a list."""
    words = []
    for key, value in options.items():
        words += [f"{key}={as_text(item)}" for item in as_list(value) or [value]]
    return words


def as_text(value: object) -> str:
    """Text as it is, and any other value as JSON."""
    if isinstance(value, str):
        return value
    return compact(value)


def arguments_of(template: Template, chosen: Options) -> list[str]:
    """What the script gets: each option that is not false or empty."""
    options = with_defaults(template, chosen)
    del options["python"]
    return as_words({key: value for key, value in options.items() if value or type(value) is int})


def _option(template: Template, key: str) -> Option:
    if key not in template.options:
        remedy = f"{suggest(key, template.options)}Its options are: {', '.join(template.options)}."
        raise HookctlError(f"{template.name} has no option {_shown(key)}", remedy)
    return template.options[key]


def _shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:60]}…"
