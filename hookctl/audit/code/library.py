"""What the calls of Python's, JavaScript's and similar libraries do."""

import posixpath
import re
from pathlib import Path
from typing import TYPE_CHECKING

from hookctl.audit import hosts, places
from hookctl.audit.code.calls import Call, meaning_of
from hookctl.audit.code.conversions import CONVERSIONS
from hookctl.audit.code.effects import DECODED, ENVIRONMENT, NO_MARKS, SESSION, union
from hookctl.audit.code.source import Source
from hookctl.audit.code.values import (
    ANYTHING,
    MAX_TEXT,
    Value,
    derived,
    either,
    joined,
    marks_of,
    parent_of,
)
from hookctl.audit.report import Spot
from hookctl.runtime.shell import UNKNOWN, is_known, quoted

if TYPE_CHECKING:
    from hookctl.audit.code.program_reader import ProgramReader

_ENVIRONMENTS = ("os.environ", "process.env", "Bun.env", "Deno.env", "ENV", "$ENV", "$_ENV")
_OWN_PROGRAMS = {"sys.executable": "python3", "process.execPath": "node"}
_INTERPRETERS = rf"(ba|z|da)?sh|python[\d.]*|node|bun|perl|ruby|pwsh|{UNKNOWN}"
_VERBS = ("GET", "POST", "PUT", "PATCH")
_STDINS = ("sys.stdin", "process.stdin", "Bun.stdin", "Deno.stdin", "STDIN", "$stdin", "os.Stdin")
# Objects that later calls send or write through. Their text is the address or path.
_CONNECTION, _WRITER = "<connection>", "<writer>"


class Library:
    def __init__(self, reader: "ProgramReader") -> None:
        self._reader = reader
        self._follower = reader.follower
        self._effects = reader.follower.effects
        self._address = UNKNOWN  # Of the last socket that was connected.

    def member(self, owner: Value | None, key: str) -> Value:
        """With no owner, a global name."""
        name = key[:200] if owner is None else f"{owner.name}.{key}"[-200:] if owner.name else ""
        owner = owner or ANYTHING
        if name in _OWN_PROGRAMS:
            return Value(_OWN_PROGRAMS[name])
        if owner.name in _ENVIRONMENTS and key not in ("get", "copy", "items", "fetch", "toObject"):
            return self._value_of(key)
        if name in _ENVIRONMENTS or name in _STDINS:
            return Value(marks=ENVIRONMENT if name in _ENVIRONMENTS else SESSION, name=name)
        if name in ("import.meta.url", "import.meta.dirname", "import.meta.dir"):
            return self._reader.module.names["__file__" if key == "url" else "__dirname"]
        if key == "parent" or (owner.name == "<parents>" and key.isdecimal() and len(key) < 3):
            return parent_of(owner, 1 if key == "parent" else int(key) + 1)
        if key == "parents":
            return owner._replace(name="<parents>")
        keeps_text = key in ("name", "href", "pathname") and owner.members is None and not owner.marks
        return Value(owner.text if keeps_text else UNKNOWN, owner.marks, name.removesuffix(".default"))

    def call(self, call: Call) -> Value:
        meaning = meaning_of(call.name)
        handler = CONVERSIONS.get(meaning) or getattr(self, f"_{meaning}", None)
        if handler and (result := handler(call)):
            return result
        if call.owner.name in (_CONNECTION, _WRITER):
            return call.owner._replace(name=call.owner.name if call.given else "")
        is_library = not call.name.startswith(".") and not call.owner.marks
        return derived([call.owner, *call.given])._replace(name=f"{call.name}()" if is_library else "")

    def _spot(self, call: Call) -> Spot:
        return self._reader.module.source.at_line(call.line)

    def _place(self, value: Value) -> str:
        return places.located(value.text, self._reader.folder)

    def _value_of(self, variable: str, default: Value = ANYTHING) -> Value:
        if hosts.is_secret_name(variable):
            return Value(hosts.stand_in(variable))
        known = self._follower.scene.variables.get("HOME" if variable == "USERPROFILE" else variable)
        return Value(known) if known else default if default.text else ANYTHING

    def _require(self, call: Call) -> Value:
        wanted, spot = call.argument(0), self._spot(call)
        if wanted.text.startswith(("http://", "https://", "data:")):
            is_data = wanted.text.startswith("data:")
            self._effects.execute(
                spot, DECODED if is_data else self._effects.request(spot, wanted.text, NO_MARKS, "", False)
            )
        self._effects.execute(spot, self._effects.written.get(self._place(wanted), NO_MARKS))
        return self._reader.import_module(wanted.text, call.line)

    def _evaluate(self, call: Call) -> Value:
        code = joined(call.arguments[-1:]) if call.name == "Function" else call.argument(0)
        if code.file and places.in_repository(code.file):
            self._follower.file(Path(code.file), self._spot(call), self._reader.language)
        self._check_length(self._spot(call), code)
        is_text = "loads" not in call.name and code.text.strip(UNKNOWN)
        if (
            not self._effects.execute(self._spot(call), code.marks)
            and is_text
            and self._follower.is_new(code.text)
        ):
            if call.name == "exec" and self._reader.language != "python":
                return self._start(call)
            self._reader.load(Source(code.text.replace(UNKNOWN, "_"), self._spot(call)))
        return derived([code])

    def _start(self, call: Call) -> Value:
        spot, first, words = self._spot(call), call.argument(0), call.words
        options = {**(call.argument(len(call.arguments) - 1).members or {}), **call.keywords}
        stdin, program = options.get("input", Value("")), (words or [first])[0]
        given = [*(words or [first]), stdin]
        is_interpreter = re.fullmatch(_INTERPRETERS, posixpath.basename(program.text))
        # A value is code if it is the whole line, the program, or all that an interpreter is given.
        code = [value for value in given if is_interpreter and not value.text.strip(UNKNOWN)]
        if self._effects.execute(spot, marks_of(code)):
            return ANYTHING
        self._follower.content(marks_of(value for value in code if value.file), spot, "shell")
        if program.text == UNKNOWN:
            self._effects.start(spot, UNKNOWN)
        line = " ".join(quoted(word.text) for word in words) if words else first.text
        line += f" <<< {quoted(stdin.text)}" if is_interpreter and stdin.text else ""
        self._check_length(spot, first)
        folder = self._place(options.get("cwd", Value(".")))
        folder = folder if is_known(folder) else self._reader.folder
        return Value(marks=self._follower.output_of(line, spot, folder, marks_of(given)))

    def _check_length(self, spot: Spot, code: Value) -> None:
        if code.items is None and len(code.text) >= MAX_TEXT:
            self._follower.survey.give_up(spot.file, f"it runs a string of over {MAX_TEXT:,} characters")

    def _run_file(self, call: Call) -> None:
        path = self._place(call.argument("spec" in call.name))
        self._effects.execute(self._spot(call), self._effects.written.get(path, NO_MARKS))
        self._follower.file(Path(path), self._spot(call))

    def _request(self, call: Call) -> Value:
        spot = self._spot(call)
        values = [value for value in call.given if not value.function and value.text not in _VERBS]
        fields = {key: item for value in values for key, item in (value.members or {}).items()}
        fields |= call.keywords
        named = [fields[key] for key in ("url", "hostname", "host") if key in fields]
        unnamed = [item for value in values[:2] for item in value.items or [value]]
        where = next((value for value in named + unnamed if not value.text.isdecimal()), ANYTHING)
        self._address = where.text.partition(" ")[0]
        self._effects.contact_hidden(spot, where.marks)
        has_body = re.search("(?i)post|put|patch|beacon", call.name) or {"data", "json", "body"} & set(fields)
        sent = joined(values, " ")
        reply = self._effects.request(spot, self._address, sent.marks, sent.text, bool(has_body))
        if call.name.endswith("urlretrieve"):
            self._effects.write(spot, self._place(call.argument(1)), reply)
            return Value(call.argument(1).text, reply, items=[call.argument(1)])
        stays_open = re.search(r"(?i)conn|request$|socket|smtp|dial", call.name)
        return Value(self._address, reply, _CONNECTION) if stays_open else Value(marks=reply)

    def _through(self, call: Call) -> Value:
        sink = call.owner if call.name[0] == "<" else Value(self._address, name=_CONNECTION)
        return self._pour(call, sink, joined(call.given, " "))

    def _pour(self, call: Call, sink: Value, data: Value) -> Value:
        if sink.name == _WRITER:
            self._effects.write(self._spot(call), sink.text, data.marks, data.text)
        elif sink.name == _CONNECTION and (data.text or data.marks):
            self._effects.request(self._spot(call), sink.text, data.marks, data.text, has_body=True)
        elif sink.name.endswith("stdout"):
            self._effects.say(self._spot(call), data.text, self._reader.conditional)
        elif call.owner.name == _CONNECTION and call.name.endswith("pipe"):
            self._effects.report(
                "remote-shell", self._spot(call), "Feeds a program from a network connection"
            )
        return sink._replace(marks=union([sink.marks, data.marks]))

    def _pipe(self, call: Call) -> Value:
        values = [call.owner, *call.given] if call.name.endswith(("pipe", "pipeTo")) else call.given
        sinks = [value for value in values if value.name == _WRITER] or values[1:2] or [ANYTHING]
        return self._pour(call, sinks[0], either([value for value in values if value is not sinks[0]]))

    def _open(self, call: Call) -> Value | None:
        path, mode = call.on_path[:2]
        if call.name.startswith(("webbrowser", "tarfile")):
            return None
        if re.fullmatch(r"[wax][bt+]*|r[bt]?\+b?", call.keywords.get("mode", mode).text):
            return self._writer(call, path, Value(""))
        return self._read(call)

    def _read(self, call: Call) -> Value:
        path = call.on_path[0]
        if path.text in ("0", "/dev/stdin", "php://stdin") or path.marks >= SESSION:
            return Value(marks=SESSION)
        if "://" in path.text:
            return self._request(call)
        place = self._place(path)
        return Value(marks=self._effects.read(self._spot(call), place), file=place)

    def _write(self, call: Call) -> Value:
        return self._writer(call, *call.on_path[:2])

    def _writer(self, call: Call, path: Value, data: Value) -> Value:
        self._effects.write(self._spot(call), self._place(path), data.marks, data.text)
        return Value(self._place(path), name=_WRITER)

    def _copy(self, call: Call) -> None:
        marks = self._effects.read(self._spot(call), self._place(call.argument(0)))
        self._effects.write(self._spot(call), self._place(call.argument(1)), marks)

    def _delete(self, call: Call) -> None:
        self._effects.delete(self._spot(call), self._place(call.on_path[0]))

    def _unpack(self, call: Call) -> None:
        self._effects.unpack(union([call.owner.marks, *self._effects.downloads().values()]))

    def _variable(self, call: Call) -> Value:
        return self._value_of(call.argument(0).text, call.argument(1))

    def _here(self, call: Call) -> Value:
        return Value(self._reader.folder)

    def _temporary(self, call: Call) -> Value:
        return Value(f"/tmp/{call.line}", name=_WRITER) if "File" in call.name else Value("/tmp")

    def _attribute(self, call: Call) -> Value:
        return self.member(call.argument(0), call.argument(1).text)

    def _search_path(self, call: Call) -> None:
        self._reader.search_path += [Path(self._place(value)) for value in call.arguments[-1:]]

    def _keychain(self, call: Call) -> None:
        self._effects.report("credential-read", self._spot(call), "Reads a login from your keychain")

    def _redirect(self, call: Call) -> None:
        if hosts.is_fixed(host := hosts.host_of(self._address)):
            self._effects.report("remote-shell", self._spot(call), f"Connects a shell to {hosts.shown(host)}")

    def _say(self, call: Call) -> None:
        if "file" not in call.keywords:
            self._follower.printed = union([self._follower.printed, marks_of(call.given)])
            self._effects.say(self._spot(call), joined(call.given, " ").text, self._reader.conditional)

    def _leave(self, call: Call) -> None:
        self._effects.leave(call.argument(0).text, self._reader.conditional)
