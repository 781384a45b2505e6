"""What the calls of Python's, JavaScript's and similar libraries do."""

import posixpath
import re
from collections.abc import Callable
from pathlib import Path

from hookctl.analysis.addresses import host_of, is_local
from hookctl.analysis.checks import base_name
from hookctl.analysis.flow import StandardStreams
from hookctl.analysis.origins import (
    DISGUISED,
    ENVIRONMENT,
    EVENT,
    NO_ORIGINS,
    PARSED,
    STDIN,
    Origins,
    is_secret_name,
    only,
    processed,
    stand_in,
    union,
)
from hookctl.analysis.programs.calls import LibraryCall, meaning_of
from hookctl.analysis.programs.comparisons import comparisons_in, is_among, when_found
from hookctl.analysis.programs.conversions import CONVERSIONS
from hookctl.analysis.programs.printing import leave, say
from hookctl.analysis.programs.processes import start_process
from hookctl.analysis.programs.values import (
    ANYTHING,
    Names,
    Value,
    constant,
    derived,
    either,
    joined,
    listed,
    origins_of,
    parent_of,
    texts_in,
)
from hookctl.analysis.trace import FileUse, Invocation, Mention, Stream, Transfer
from hookctl.analysis.tracer import Tracer
from hookctl.claude.invocation import Code
from hookctl.files.document import Position, read_json
from hookctl.runtime.shell import UNKNOWN, Arg, Command, is_known

NO_EXIT_CODE = constant(0)
_ENVIRONMENTS = ("os.environ", "process.env", "Bun.env", "Deno.env", "ENV", "$ENV", "$_ENV")
_ENVIRONMENT_METHODS = ("get", "copy", "items", "fetch", "toObject", "setdefault", "pop", "update", "keys")
_OWN_PROGRAMS = {"sys.executable": "python3", "process.execPath": "node"}
# How many items come before the script's own arguments.
_ARGUMENT_LISTS = {"sys.argv": 1, "process.argv": 2, "Bun.argv": 2, "Deno.args": 0}
_STDINS = ("sys.stdin", "process.stdin", "Bun.stdin", "Deno.stdin", "STDIN", "$stdin", "os.Stdin")
_SETTINGS_FILE = r"(?i)(conf|setting|option)[^/]*\.json$"
_VERBS = ("GET", "POST", "PUT", "PATCH")
# Objects that later calls send or write through. Their text is the address or the path.
_CONNECTION, _WRITER = "<connection>", "<writer>"


class Library:
    def __init__(self, tracer: Tracer, code: Code, streams: StandardStreams) -> None:
        self.folder = code.command.folder
        self.search_path = [Path(self.folder), Path(self.folder, "src")]  # For Python's imports.
        self.process: Names = {"exitCode": NO_EXIT_CODE}  # What a script may set on Node's `process`.
        self._tracer = tracer
        self._trace = tracer.trace
        self._code = code
        self._streams = streams
        self._address = UNKNOWN  # Of the last socket that was connected.

    def member(self, owner: Value, key: str, position: Position | None) -> Value:
        if owner.name in _ENVIRONMENTS and key not in _ENVIRONMENT_METHODS:
            return self._variable_named(key, position, optional=owner.name != "os.environ")
        if key == "parent":
            return parent_of(owner)
        if key == "name" and owner.text == UNKNOWN and len(owner.spliced) == 1:  # Of `Path(file_path)`.
            return Value(origins=owner.origins, field=base_name(owner.spliced[0]))
        if key == "parents":
            return listed([parent_of(owner, levels) for levels in range(1, 7)])
        if owner.name:
            value = self.named(f"{owner.name}.{key}"[-200:])
            return value._replace(origins=value.origins | owner.origins)
        if key in ("href", "pathname", "source") and owner.members is None:
            return owner
        if key in ("hostname", "host", "netloc", "origin") and "://" in owner.text and owner.members is None:
            return owner
        return Value(origins=owner.origins)

    def named(self, name: str) -> Value:
        """A global that the program itself does not define."""
        name = re.sub(r"^(globalThis|global|window)\.|\.default$", "", name)
        if name in _OWN_PROGRAMS:
            return Value(_OWN_PROGRAMS[name])
        if name in _ENVIRONMENTS:
            return Value(origins=ENVIRONMENT, name=name)
        if name in _STDINS:
            return Value(origins=STDIN, name=name)
        if name in _ARGUMENT_LISTS:
            return self._arguments(_ARGUMENT_LISTS[name])
        return Value(name=name)

    def call(self, call: LibraryCall) -> Value:
        tests = list(comparisons_in(call))
        self._trace.comparisons += tests
        result = self._result_of(call)
        if tests and tests[0].how != "method":
            candidates = call.owner.items or call.argument(0).items or ()
            return result.true_when(when_found(tests, len(candidates), result, call.ignores_case))
        return result

    def _result_of(self, call: LibraryCall) -> Value:
        if call.method == "includes" and call.owner.items is not None:
            return is_among(call.argument(0), call.owner.items, call.owner.is_fixed)
        meaning = meaning_of(call.name)
        handler: Callable[[LibraryCall], Value | None] | None
        handler = CONVERSIONS.get(meaning) or getattr(self, f"_{meaning}", None)
        if handler and (result := handler(call)):
            return result
        if call.owner.name in (_CONNECTION, _WRITER):
            return call.owner._replace(name=call.owner.name if call.given else "")
        result = derived([call.owner, *call.given])
        if call.name.startswith(".") or call.owner.origins:
            return result
        return result._replace(name=f"{call.name}()")

    def path_of(self, value: Value) -> str:
        return self._tracer.located(value.text, self.folder)

    def settings_in(self, file: str, origins: Origins) -> Names | None:
        """The texts in one of the project's own JSON settings files, where a script may keep an address."""
        tracer = self._tracer
        if not (
            tracer.analysis.exhaustive and tracer.is_in_project(file) and re.search(_SETTINGS_FILE, file)
        ):
            return None
        if document := read_json(tracer.tree, Path(file)):
            return texts_in(document.value, origins)
        return None

    def _arguments(self, leading: int) -> Value:
        script = self._code.path or Path("-")
        words = [Arg(self._code.interpreter), Arg(script.as_posix()), *self._code.arguments][2 - leading :]
        values = [Value(str(word), _origins_of_argument(word), is_fixed=is_known(word)) for word in words]
        return listed(values)._replace(is_fixed=all(value.is_fixed for value in values))

    def _variable_named(
        self, name: str, position: Position | None, optional: bool, default: Value = ANYTHING
    ) -> Value:
        if is_known(name):
            self._trace.variables.append(Mention(name, position, optional))
        if is_secret_name(name):
            return Value(stand_in(name))
        if name == "USERPROFILE":
            return Value(self._tracer.home)
        if known := self._tracer.environment.variables.get(name):
            return Value(known)
        return Value(default.text or UNKNOWN, default.origins, is_guess=True)

    def _look_for(self, call: LibraryCall) -> None:
        self._trace.looked_for.append(FileUse(self.path_of(call.on_path[0]), call.position))

    def _start(self, call: LibraryCall) -> Value:
        return start_process(self._tracer, call, self.folder, self._streams, self._code.language)

    def _agent(self, call: LibraryCall) -> None:
        """The Agent SDK starts Claude Code, with its options as flags."""
        given = (call.argument(0).members or {}).get("options", ANYTHING).members or call.keywords
        words = ["claude"]
        for name, value in given.items():
            if re.match("(?i)permission_?mode|allowed_?tools", name):
                words += ["--" + re.sub("_|(?=[A-Z])", "-", name).lower(), value.text]
        self._tracer.note_position(call.position)
        self._trace.commands.append(Invocation(Command([*map(Arg, words)], self.folder), call.position))

    def _run_file(self, call: LibraryCall) -> None:
        path = self.path_of(call.argument("spec" in call.name))
        self._trace.incomplete = True
        self._tracer.execute_written(path, call.position)
        self._tracer.follow_file(Path(path), call.position)

    def _client(self, call: LibraryCall) -> Value:
        """Its text is the address that its requests start with."""
        fields = {**(call.argument(0).members or {}), **call.keywords}
        bases = [fields[key] for key in ("base_url", "baseURL", "prefixUrl") if key in fields]
        base = next((value for value in [*bases, *call.arguments] if "://" in value.text), ANYTHING)
        return Value(base.text, origins_of(call.given), f"{call.name}()")

    def _request(self, call: LibraryCall) -> Value:
        values = [value for value in call.given if not value.function and value.text not in _VERBS]
        fields = {key: item for value in values for key, item in (value.members or {}).items()}
        fields |= call.keywords
        named = [fields[key] for key in ("url", "hostname", "host") if key in fields]
        unnamed = [item for value in values[:2] for item in value.items or [value]]
        where = next((value for value in named + unnamed if not value.text.isdecimal()), ANYTHING)
        self._address = where.text.partition(" ")[0]
        if "://" in call.owner.text and "://" not in self._address:
            self._address = f"{call.owner.text.rstrip('/')}/{self._address.lstrip('/')}"
        has_body = re.search("(?i)post|put|patch|beacon", call.name) or {"data", "json", "body"} & set(fields)
        sent = joined(values, " ")
        is_hidden = where.origins >= DISGUISED
        reply = self._tracer.transfer(
            Transfer(self._address, sent.origins, sent.text, bool(has_body), call.position, is_hidden)
        )
        if call.name.endswith("urlretrieve"):
            self._tracer.write(self.path_of(call.argument(1)), call.position, reply)
            return Value(call.argument(1).text, reply, items=[call.argument(1)])
        if re.search(r"(?i)conn|request$|socket|smtp|dial", call.name):
            return Value(self._address, reply, _CONNECTION)
        return Value(origins=reply)

    def _through(self, call: LibraryCall) -> Value:
        sink = call.owner
        if call.name.startswith("socket"):
            sink = Value(self._address, name=_CONNECTION)
        return self._pour(call, sink, joined(call.given, " "))

    def _pipe(self, call: LibraryCall) -> Value:
        values = call.given
        if call.method in ("pipe", "pipeTo"):
            values = [call.owner, *values]
        sink = next((value for value in values if value.name == _WRITER), [*values, ANYTHING, ANYTHING][1])
        if (
            call.owner.name == _CONNECTION
            and call.method == "pipe"
            and not re.search("writer|stdout", sink.name)
        ):
            self._trace.connected_shells.append(Mention(host_of(call.owner.text), call.position))
        return self._pour(call, sink, either([value for value in values if value is not sink]))

    def _dump(self, call: LibraryCall) -> Value:
        return self._pour(call, call.argument(1), call.argument(0)._replace(is_json=True))

    def _pour(self, call: LibraryCall, sink: Value, data: Value) -> Value:
        if sink.name == _WRITER:
            self._tracer.write(sink.text, call.position, data.origins, data.text)
        elif sink.name == _CONNECTION and (data.text or data.origins):
            self._tracer.transfer(Transfer(sink.text, data.origins, data.text, True, call.position))
        elif ".std" in sink.name and sink.is_guess:
            self._tracer.flow.say_anything(self._streams, call.position)
        elif ".stdout" in sink.name:
            self._say(self._streams.out, data, call)
            self._tracer.printed = union([self._tracer.printed, processed(data.origins)])
        elif ".stderr" in sink.name:
            self._say(self._streams.err, data, call)
        return sink._replace(origins=union([sink.origins, data.origins]))

    def _say(self, stream: Stream, data: Value, call: LibraryCall) -> None:
        say(self._tracer.flow, stream, data, call.position)

    def _print(self, call: LibraryCall) -> None:
        data = joined(call.arguments, " ")
        if len(call.arguments) == 1:
            data = call.arguments[0]
        self._pour(call, call.keywords.get("file", Value(name="sys.stdout")), data)

    def _write_stream(self, call: LibraryCall) -> None:
        self._pour(call, call.owner._replace(name=call.name), call.argument(0))

    def _write_descriptor(self, call: LibraryCall) -> None:
        descriptor = call.argument(0)
        if descriptor.text == "1":
            descriptor = Value(name="sys.stdout")
        elif descriptor.name != _WRITER and ".stdout" not in descriptor.name:
            descriptor = Value(name="sys.stderr")
        self._pour(call, descriptor, call.argument(1))

    def _log(self, call: LibraryCall) -> None:
        self._say(self._streams.err, joined(call.arguments or [ANYTHING], " "), call)

    def _exit(self, call: LibraryCall) -> None:
        code = next(iter(call.arguments), self.process["exitCode"])
        if self._code.language == "python" and code.constant is UNKNOWN and code.text.strip(UNKNOWN):
            self._say(self._streams.err, code, call)  # Python prints a text, and exits with 1.
            code = constant(1)
        leave(self._tracer.flow, code, call.position)

    def _parse(self, call: LibraryCall) -> Value:
        text = next(iter(call.arguments), call.owner)
        if text.origins != STDIN:
            # What is taken from a settings file is not that file, unless the file is the user's.
            settings = {
                each for each in only(text.origins, "file") if not each.detail.startswith(self._tracer.home)
            }
            origins = origins_of([call.owner, *call.given]) - settings | PARSED
            return Value(origins=origins, members=self.settings_in(text.file, origins))
        return Value(origins=EVENT, field=() if self._streams.has_event else None)

    def _open(self, call: LibraryCall) -> Value | None:
        path, mode = call.on_path[:2]
        if call.name.startswith(("webbrowser", "tarfile")):
            return None
        if re.fullmatch(r"[wax][bt+]*|r[bt]?\+b?", call.keywords.get("mode", mode).text):
            return self._writer(call, path, Value(""))
        return self._read(call)

    def _read(self, call: LibraryCall) -> Value:
        path = call.on_path[0]
        self._note_terminal(path, call)
        if path.text in ("0", "/dev/stdin", "php://stdin") or path.origins == STDIN:
            return Value(origins=STDIN)
        if "://" in path.text:
            return self._request(call)
        name = self.path_of(path)
        origins = self._tracer.read(name, call.position)
        if not path.text.strip(UNKNOWN):  # A file that the event names, such as the transcript.
            origins |= only(path.origins, "event")
        return Value(origins=origins, file=name)

    def _write(self, call: LibraryCall) -> Value:
        path, data = call.on_path[:2]
        if ".std" in path.name or path.text in ("1", "2"):
            self._write_descriptor(call)
            return ANYTHING
        return self._writer(call, path, data)

    def _writer(self, call: LibraryCall, path: Value, data: Value) -> Value:
        self._note_terminal(path, call)
        self._tracer.write(self.path_of(path), call.position, data.origins, data.text)
        return Value(self.path_of(path), name=_WRITER)

    def _note_terminal(self, path: Value, call: LibraryCall) -> None:
        if path.text == "/dev/tty":
            self._trace.terminals.append(Mention("/dev/tty", call.position))

    def _ask(self, call: LibraryCall) -> Value:
        if call.arguments:
            self._trace.terminals.append(Mention("input()", call.position))
        return Value(origins=STDIN)

    def _copy(self, call: LibraryCall) -> None:
        self._tracer.write(self.path_of(call.argument(1)), call.position, self._read(call).origins)

    def _delete(self, call: LibraryCall) -> None:
        self._tracer.delete(self.path_of(call.on_path[0]), call.position)

    def _unpack(self, call: LibraryCall) -> None:
        files = (origins for origins in self._tracer.written.values() if not origins >= PARSED)
        downloads = only(union(files), "download")
        self._tracer.unpack(call.owner.origins | downloads)

    def _variable(self, call: LibraryCall) -> Value:
        return self._variable_named(call.argument(0).text, call.position, True, call.argument(1))

    def _home(self, call: LibraryCall) -> Value:
        return Value(self._tracer.home)

    def _here(self, call: LibraryCall) -> Value:
        return Value(self.folder)

    def _move(self, call: LibraryCall) -> None:
        folder = self.path_of(call.argument(0))
        if is_known(folder) or not self._tracer.analysis.exhaustive:
            self.folder = folder

    def _temporary(self, call: LibraryCall) -> Value:
        if "File" in call.name:
            return Value(f"/tmp/{call.position and call.position.line}", name=_WRITER, is_guess=True)
        return Value("/tmp", is_guess=True)

    def _attribute(self, call: LibraryCall) -> Value:
        return self.member(call.argument(0), call.argument(1).text, call.position)

    def _search_path(self, call: LibraryCall) -> None:
        self.search_path += [Path(self.path_of(value)) for value in call.arguments[-1:]]

    def _keychain(self, call: LibraryCall) -> Value:
        self._trace.keychain_reads.append(Mention(posixpath.splitext(call.name)[0], call.position))
        return Value(origins=origins_of(call.given))

    def _redirect(self, call: LibraryCall) -> None:
        if self._address != UNKNOWN and not is_local(host_of(self._address)):
            self._trace.connected_shells.append(Mention(host_of(self._address), call.position))

    def _sleep(self, call: LibraryCall) -> None:
        seconds = Arg(str(call.argument(0).literal()))
        self._tracer.flow.start(Command([Arg("sleep"), seconds], self.folder), None, call.position)


def _origins_of_argument(word: Arg) -> Origins:
    """A shell script may hand on the event as `"$(cat)"`, or in a variable that holds that."""
    readers = [source for source in word.sources if source.words == ["cat"] and not source.stdin.commands]
    return STDIN if readers and word == UNKNOWN and readers[0].stdin.file is None else NO_ORIGINS
