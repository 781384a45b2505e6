"""Library calls that only turn one value into another."""

from collections.abc import Callable

from hookctl.audit import places
from hookctl.audit.code.calls import Call
from hookctl.audit.code.effects import DECODED, IDENTITY
from hookctl.audit.code.values import (
    ANYTHING,
    Value,
    derived,
    formatted,
    joined,
    marks_of,
    parent_of,
    path_from,
)


def _decode(call: Call) -> Value:
    return Value(marks=marks_of(call.given) | DECODED)


def _buffer(call: Call) -> Value:
    return _decode(call) if call.argument(1).text in ("base64", "base64url", "hex") else call.argument(0)


def _wrap(call: Call) -> Value:
    first, base = call.argument(0), call.argument(1)
    if call.name == "URL" and len(call.given) > 1 and "://" not in first.text:
        return joined([base, first]) if "://" in base.text else path_from([parent_of(base), first])
    if call.name.endswith("Request"):
        has_body = "data" in call.keywords or len(call.arguments) > 1
        members = {"url": first, **({"data": ANYTHING} if has_body else {})}
        return joined(call.given, " ")._replace(members=members)
    text = first.text.replace("$HOME", places.HOME) if call.name.endswith("expandvars") else first.text
    return first._replace(text=text, marks=marks_of(call.given))


def _join(call: Call) -> Value:
    """Python's `separator.join(items)`, or JavaScript's `items.join(separator)`."""
    items, separator = (call.owner, call.argument(0)) if call.owner.items else (call.argument(0), call.owner)
    return joined(items.items, separator.text) if items.items else derived([items, separator])


# One that gives None has nothing to add to what is assumed of any call.
CONVERSIONS: dict[str, Callable[[Call], Value | None]] = {
    "decode": _decode,
    "buffer": _buffer,
    "wrap": _wrap,
    "join": _join,
    "home": lambda call: Value(places.HOME),
    "identity": lambda call: Value(marks=IDENTITY),
    "path": lambda call: path_from([call.owner, *call.arguments] if call.name[0] == "." else call.arguments),
    "parent": lambda call: parent_of(call.argument(0)),
    "format": lambda call: formatted(call.owner, call.given),
    "same": lambda call: None if call.owner.name and not call.owner.marks else call.owner,
    "split": lambda call: None if call.given else call.owner,
}
