"""How shell code gets at the event on its stdin."""

import re
from collections.abc import Iterator, Sequence

from hookctl.doctor.tracing.trace import Mention, Place, Read, Trace
from hookctl.runtime.shell import Arg, Command, Options

_PATH_FIELDS = ("file_path", "notebook_path", "filePath")
_JQ_PAIRS = ("--arg", "--argjson", "--slurpfile", "--rawfile")
_READERS = ("read", "cat", "jq", "grep", "tee", "sed", "awk", "head", "mapfile", "readarray")
_LINE_FILTERS = ("grep", "egrep", "head", "tail", "sort", "uniq", "cat")
_WHOLE_LINES = ("-0", "-d", "-I", "-i", "-J", "--null", "--delimiter", "--replace")
_MAX_HOPS = 4


class EventInput:
    """Notes in a trace what each command takes from the event. `fed` says whether stdin is the event."""

    def __init__(self, trace: Trace, fed: bool) -> None:
        self._trace = trace
        self._fed = fed
        self._events: set[str] = set()  # The variables that `read` has put the event in.
        self._paths: set[str] = set()  # Those that it has put a path from the event in.

    def reaches(self, command: Command, hops: int = 0) -> bool:
        """Whether a command's stdin is the event: inherited, or passed on."""
        stdin = command.stdin
        if not self._fed or stdin.file is not None:
            return self._fed and stdin.file == "/dev/stdin"
        if stdin.text is None and not stdin.commands:
            return True
        targets = (redirect.target for redirect in getattr(command.node, "redirects", ()))
        names = {getattr(part, "name", "") for target in targets for part in target.parts}
        return bool(names & self._events) or self._is_event(stdin.commands, hops)

    def note(self, command: Command, place: Place) -> None:
        trace, name = self._trace, command.name
        if name in _READERS and self.reaches(command):
            trace.reads_stdin = True
            trace.reads += [Read(path, place) for path in _fields_read(command)] if name == "jq" else []
            self._events.update(command.arguments[-1:] if name == "read" else ())
        elif name == "read" and self._is_path(command.stdin.commands):
            self._paths.update(command.arguments[-1:])
        if trace.reads and name not in ("echo", "printf"):
            trace.split_paths += [Mention(text, place) for text in self._splitters(command)]

    def _splitters(self, command: Command) -> Iterator[str]:
        xargs = command.parent if command.parent and command.parent.name == "xargs" else None
        if xargs and self._is_path(xargs.stdin.commands):
            yield from (
                () if Options(xargs.arguments, "-n -P -L", mixed=False).has(*_WHOLE_LINES) else ["xargs"]
            )
            return
        for word in command.arguments:
            bare = word.written.startswith(("$", "`"))
            if bare and (word.written.strip("${}") in self._paths or self._is_path(word.sources)):
                yield word.written

    def _is_event(self, writers: Sequence[Command], hops: int) -> bool:
        if not writers or hops > _MAX_HOPS:
            return False
        writer = writers[0]
        if writer.name in ("", "tee") or (
            writer.name == "cat" and writer.arguments in ([], ["-"], ["/dev/stdin"])
        ):
            return self.reaches(writer, hops + 1)
        word = writer.arguments[-1] if writer.name in ("echo", "printf") and writer.arguments else Arg()
        return word.written.strip('"${}') in self._events or self._is_event(word.sources, hops + 1)

    def _is_path(self, writers: Sequence[Command], hops: int = 0) -> bool:
        if not writers or hops > _MAX_HOPS:
            return False
        writer = writers[0]
        if writer.name in _LINE_FILTERS:
            return self._is_path(writer.stdin.commands, hops + 1)
        if writer.name == "echo" and len(writer.arguments) == 1:
            return self._is_path(writer.arguments[0].sources, hops + 1)
        raw = writer.name == "jq" and jq_options(writer).has("-r", "-j", "--raw-output")
        if not raw or "@sh" in " ".join(writer.arguments) or not self.reaches(writer):
            return False
        return any(path[-1] in _PATH_FIELDS for path in _fields_read(writer))


def jq_options(command: Command) -> Options:
    """The first operand is the filter, and the others are files."""
    words = command.arguments
    named = {index + step for index, word in enumerate(words) if word in _JQ_PAIRS for step in (1, 2)}
    return Options([word for index, word in enumerate(words) if index not in named], "--indent -f -L")


def _fields_read(command: Command) -> Iterator[tuple[str, ...]]:
    """The paths that a `jq` command reads from its input. After a `|`, a dot means something else."""
    options = jq_options(command)
    if len(options.operands) != 1 or options.has("-n", "-f", "-s", "-R", "--null-input", "--slurp"):
        return
    dotted = re.sub(r'\.?\["(\w+)"\]', r".\1", options.operands[0])
    outside_strings = re.sub(r'"(?:[^"\\]|\\.)*+"', _interpolated, dotted)
    for stage in outside_strings.split("|"):
        for path in re.findall(r"(?<![\w\])?.$])(?:\.[A-Za-z_]\w*\??)+", stage):
            yield tuple(path.replace("?", "").split(".")[1:])
        if not stage.strip().startswith("select("):
            break


def _interpolated(string: re.Match[str]) -> str:
    return " " + " ".join(re.findall(r"\\\(([^()|]*)\)", string[0])) + " "
