"""The values that the Python tracer follows, and what the standard library does with them.

A value is a constant, a dict or list of values, one of the stand-ins below, or UNKNOWN.
"""

from typing import Any, NamedTuple

from hookctl.doctor.tracing.tokens import object_in
from hookctl.doctor.tracing.trace import Mention, Place, Stream, Streams, Trace
from hookctl.runtime.shell import UNKNOWN

EXITS = ("sys.exit", "exit", "quit", "os._exit", "SystemExit")
STDIN, STDOUT, STDERR = object(), object(), object()  # The first also stands for the text read from it.
FILES = {"sys.stdout": STDOUT, "sys.stderr": STDERR}
_STARTERS = ("run", "call", "check_call", "check_output", "Popen", "system")
_LOGGERS = ("error", "warning", "critical", "exception", "print_exc")


class Event(NamedTuple):
    """The event, or a part of it."""

    path: tuple[str, ...]


class Dumped(NamedTuple):
    value: Any


class Call(NamedTuple):
    name: str  # With its module, as far as the imports tell.
    receiver: Any
    values: list[Any]
    keywords: dict[str, Any]
    place: Place

    @property
    def first(self) -> Any:
        return self.values[0] if self.values else None

    @property
    def method(self) -> str:
        return self.name.rpartition(".")[2]


class Library(NamedTuple):
    trace: Trace
    streams: Streams

    def result_of(self, call: Call) -> Any:
        if call.name in ("json.load", "json.loads"):
            return Event(()) if call.first is STDIN else UNKNOWN
        if call.name == "json.dumps":
            return Dumped(call.first)
        if call.name == "dict" and not call.values:
            return call.keywords
        if isinstance(call.receiver, dict) and call.method in ("update", "setdefault"):
            call.receiver[UNKNOWN] = UNKNOWN
        self._output(call)
        self._other_effect(call)
        return STDIN if call.receiver is STDIN and call.method in ("read", "strip", "decode") else UNKNOWN

    def exit(self, value: Any, place: Place) -> None:
        if isinstance(value, str) and value != UNKNOWN:  # Python prints it, and exits with 1.
            self._say(STDERR, value, place)
            value = 1
        self.trace.end(0 if value is None else value, place)

    def _output(self, call: Call) -> None:
        name, receiver, values, keywords, place = call
        if name == "print":
            text = call.first if len(values) == 1 else " ".join(map(text_of, values))
            self._say(keywords.get("file", STDOUT), text, place)
        elif name == "json.dump" and len(values) > 1:
            self._say(values[1], Dumped(call.first), place)
        elif call.method in (*_LOGGERS, "print") or name == "os.write":
            self._say(STDERR, call.first, place)
        elif call.method == "write":
            self._say(receiver, call.first, place)

    def _other_effect(self, call: Call) -> None:
        trace, name, first, place = self.trace, call.name, call.first, call.place
        if name in EXITS:
            self.exit(first, place)
        elif name == "input" and call.values:
            trace.terminals.append(Mention("input()", place))
        elif call.method in ("open", "Path") and first == "/dev/tty":
            trace.terminals.append(Mention("/dev/tty", place))
        elif name == "os.getenv" and isinstance(first, str):
            trace.variables.append(Mention(first, place, True))
        elif name.startswith(("subprocess.", "os.")) and call.method in _STARTERS:
            trace.spawn(
                list(map(text_of, first)) if isinstance(first, list) else text_of(first).split(), place
            )
            if call.keywords.keys().isdisjoint(("capture_output", "stderr")):
                trace.say_anything(self.streams, place)

    def _say(self, file: Any, value: Any, place: Place) -> None:
        stream: Stream = self.streams.out if file is STDOUT else self.streams.err if file is STDERR else ""
        # A dict that is printed as it is comes out with single quotes.
        text = f"{{'{UNKNOWN}" if isinstance(value, dict) else text_of(value)
        answer = value.value if isinstance(value, Dumped) else object_in(text) or value
        self.trace.say(stream, text, place, dict(answer) if isinstance(answer, dict) else None)


def is_input(value: Any) -> bool:
    return value is STDIN or isinstance(value, Event)


def either(values: list[Any]) -> Any:
    """One value for several that are possible. The event wins over an empty stand-in for it."""
    if any(map(is_input, values)):
        values = [value for value in values if value not in (None, {}, "")]
    return values[0] if all(value is values[0] for value in values) else UNKNOWN


def text_of(value: Any) -> str:
    return value if isinstance(value, str) else UNKNOWN
