"""Library calls that only turn one value into another."""

import json
import re
from collections.abc import Callable

from hookctl.analysis.checks import base_name, edited
from hookctl.analysis.origins import DECODED, DISGUISED, MACHINE
from hookctl.analysis.programs.calls import LibraryCall
from hookctl.analysis.programs.values import (
    ANYTHING,
    Value,
    derived,
    formatted,
    joined,
    listed,
    mapped,
    origins_of,
    parent_of,
    path_from,
)
from hookctl.runtime.shell import UNKNOWN, is_known


def _decode(call: LibraryCall) -> Value:
    data = call.argument(0)
    if data.text.strip(f"{UNKNOWN} ") or data.origins >= DECODED or data.file:
        return Value(origins=origins_of(call.given) | DISGUISED)
    return Value(origins=origins_of(call.given) | DECODED)


def _buffer(call: LibraryCall) -> Value:
    if call.argument(1).text in ("base64", "base64url", "hex"):
        return _decode(call)
    return call.argument(0)


def _serialise(call: LibraryCall) -> Value:
    value = call.argument(0)
    if value.field is not None:
        return derived([value])
    if value.members is None and value.items is None and value.constant is UNKNOWN and value.text != UNKNOWN:
        value = value._replace(text=json.dumps(value.text, ensure_ascii=False), choices=())
    return value._replace(is_json=True, spliced=(), is_fixed=False)


def _dictionary(call: LibraryCall) -> Value:
    if call.arguments:
        return call.arguments[0]._replace(members=None, origins=origins_of(call.given))
    return mapped(dict(call.keywords))


def _wrap(call: LibraryCall) -> Value:
    first, base = call.argument(0), call.argument(1)
    if call.name == "URL" and len(call.given) > 1 and "://" not in first.text:
        if "://" in base.text:
            return joined([base, first])
        return path_from([parent_of(base), first])
    if call.name.endswith("Request"):
        members = {"url": first}
        if "data" in call.keywords or len(call.arguments) > 1:
            members["data"] = ANYTHING
        return joined(call.given, " ")._replace(members=members)
    text = first.text
    if call.name.endswith("expandvars"):
        text = text.replace("$HOME", "~")
    first = first._replace(ignores_case=call.ignores_case)
    return first._replace(text=text, origins=origins_of(call.given), field=None, spliced=(), choices=())


def _path(call: LibraryCall) -> Value:
    if call.name.startswith("."):
        return path_from([call.owner, *call.arguments])
    return path_from(call.arguments)


def _same(call: LibraryCall) -> Value | None:
    if call.owner.name and not call.owner.origins:
        return None
    if "strip" in call.name and call.given:
        return call.owner._replace(field=None, is_fixed=False)
    return call.owner


def _replace(call: LibraryCall) -> Value | None:
    """To tidy white space or Windows' backslashes leaves a field what it was."""
    text = call.argument(2) if call.name == "re.sub" else call.owner
    change = f"{call.argument(0).text} to {call.argument(1).text}"
    if text.field and re.fullmatch(r"\\s\+ to  |\\{1,2} to /", change):
        return text
    pattern = call.argument(0).literal()
    if isinstance(pattern, str) and is_known(pattern) and (field := edited(text.field, pattern)):
        return derived([text, *call.given])._replace(field=field)
    return None


def _base_name(call: LibraryCall) -> Value:
    return derived(call.given)._replace(
        field=base_name(call.argument(0).field) if not call.given[1:] else None
    )


def _entries(call: LibraryCall) -> Value | None:
    """Of a dictionary, as in `table.items()` and `Object.values(table)`."""
    table = next(iter(call.arguments), call.owner)
    if not table.members or table.name or table.is_guess:
        return _same(call)
    if call.method == "values":
        return listed([*table.members.values()])
    return listed([listed([Value(key), value]) for key, value in table.members.items()])


def _join(call: LibraryCall) -> Value:
    """Python's `separator.join(items)`, or JavaScript's `items.join(separator)`."""
    items, separator = call.argument(0), call.owner
    if call.owner.items:
        items, separator = separator, items
    if items.items:
        return joined(items.items, separator.text)
    return derived([items, separator])


def _split(call: LibraryCall) -> Value | None:
    """A command line that is split at its spaces is still that command line."""
    if call.given:
        return None
    return Value(call.owner.text, call.owner.origins, is_guess=call.owner.is_guess)


def sliced(owner: Value, start: Value) -> Value | None:
    if owner.items is None or type(start.literal()) is not int:
        return None
    return listed(owner.items[start.constant :])._replace(is_fixed=owner.is_fixed)


def _slice(call: LibraryCall) -> Value | None:
    if len(call.arguments) != 1:
        return None
    return sliced(call.owner, call.argument(0))


# One that gives None has nothing to add to what is assumed of any call.
CONVERSIONS: dict[str, Callable[[LibraryCall], Value | None]] = {
    "decode": _decode,
    "buffer": _buffer,
    "serialise": _serialise,
    "dictionary": _dictionary,
    "wrap": _wrap,
    "path": _path,
    "entries": _entries,
    "same": _same,
    "replace": _replace,
    "base_name": _base_name,
    "truth": lambda call: derived(call.given).true_when(call.argument(0).when_true),
    "lower": lambda call: call.owner._replace(text=call.owner.text.lower(), choices=(), file=""),
    "join": _join,
    "split": _split,
    "slice": _slice,
    "pass_on": lambda call: call.argument(0),
    "text": lambda call: call.argument(0)._replace(constant=UNKNOWN, is_fixed=False),
    "machine": lambda call: Value(origins=MACHINE),
    "parent": lambda call: parent_of(call.argument(0)),
    "format": lambda call: formatted(call.owner, call.given),
}
