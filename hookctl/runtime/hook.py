"""A hook's input and answer. A template's script defines `handle(call) -> Answer`."""

from __future__ import annotations

import sys
from _json import encode_basestring_ascii, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn, Optional

    Answer = Optional[dict[str, Any]]


class Call:
    """One firing: the event that Claude Code sent, and the options from the command line."""

    def __init__(self, name: str, event: dict[str, Any], arguments: list[str]) -> None:
        self.name = name
        self.event = event
        self.arguments = arguments

    @property
    def event_name(self) -> str:
        return str(self.event.get("hook_event_name", ""))

    @property
    def tool_input(self) -> dict[str, Any]:
        value = self.event.get("tool_input")
        return value if isinstance(value, dict) else {}

    def values(self, option: str) -> list[str]:
        """Every value of a list option. hookctl passes each option that is not false or empty."""
        prefix = option + "="
        return [word[len(prefix) :] for word in self.arguments if word.startswith(prefix)]

    def text(self, option: str) -> str:
        return "".join(self.values(option)[-1:])

    def flag(self, option: str) -> bool:
        return self.text(option) == "true"

    def refuse(self, decision: str, reason: str) -> Answer:
        """Answer `deny` or `ask`. There is no `allow`: it would skip the user's own prompt."""
        return self._specific(permissionDecision=decision, permissionDecisionReason=f"{self.name}: {reason}")

    def tell_claude(self, text: str) -> Answer:
        return self._specific(additionalContext=text)

    def tell_user(self, text: str) -> Answer:
        return {"systemMessage": text}

    def _specific(self, **fields: str) -> Answer:
        return {"hookSpecificOutput": {"hookEventName": self.event_name, **fields}}


class _Decoding:
    """What the C scanner asks of a `json.JSONDecoder`. Importing `json` would double a hook's time."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def parse_json(data: bytes) -> Any:
    text = data.decode("utf-8-sig" if data[:1] == b"\xef" else "utf-8", "replace").strip()
    try:
        value, end = make_scanner(_Decoding)(text, 0)  # type: ignore[arg-type]
    except (StopIteration, ValueError, RecursionError, SystemError):  # The last: `json` is not loaded.
        raise ValueError("it is not JSON") from None
    if end != len(text):
        raise ValueError("text follows the JSON")
    return value


def _encode(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_encode(key)}:{_encode(item)}" for key, item in value.items()) + "}"
    if isinstance(value, bool):
        return "true" if value else "false"
    return encode_basestring_ascii(str(value))


def serve(name: str, handle: Callable[[Call], Answer], arguments: list[str], guard: bool) -> NoReturn:
    """Answer the event on stdin. On any failure a guard exits 2, which blocks; the others exit 1."""
    code = 0
    try:
        event = parse_json(sys.stdin.buffer.read())
        if not isinstance(event, dict):
            raise ValueError("it is not a JSON object")
        answer = handle(Call(name, event, arguments))
        if answer:
            sys.stdout.write(_encode(answer) + "\n")
    except Exception as error:
        outcome = "stopped this call because it could not check its input" if guard else "could not run"
        sys.stderr.write(f"{name} {outcome}: {error}\n")
        code = 2 if guard else 1
    sys.stdout.flush()
    sys.stderr.flush()
    # Tearing the interpreter down takes about as long as the hook's own work.
    (sys.modules.get("posix") or sys.modules["nt"])._exit(code)
    raise AssertionError
