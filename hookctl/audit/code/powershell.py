"""What PowerShell code does. It is read by its cmdlets, statement by statement, without a full parser."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from hookctl.audit import hosts, places
from hookctl.audit.code.effects import DECODED, ENVIRONMENT, NO_MARKS, SESSION, Marks, union
from hookctl.audit.code.source import Source
from hookctl.audit.report import Spot
from hookctl.runtime.shell import UNKNOWN

if TYPE_CHECKING:
    from hookctl.audit.code.follower import Follower

_STRING = r"""@'(?s:.*?)(?:\n'@|\Z)|@"(?s:.*?)(?:\n"@|\Z)|'[^']*+'?|"(?:`.|[^"`])*+"?"""
_STATEMENT = rf"(?:<#(?s:.*?)(?:#>|\Z)|#.*)|((?:{_STRING}|[`|]\s*\n|[^\n;#'\"])++)"
_REQUESTS = r"\b(irm|iwr|curl|wget|invoke-(webrequest|restmethod)|(down|up)load[sfd]\w+|start-bits\w+)\b"
_EXECUTES = r"\b(iex|invoke-expression)\b|scriptblock\]::create|assembly\]::load"
_READS = r"\b(get-content|gc|cat|type|readall\w+|copy-item|compress-archive)\b|-infile\b"
_WRITES = r"\b(set-content|add-content|out-file|writeall\w+|downloadfile)\b|-outfile\b|>"
_SCHEDULES = r"\b(register-scheduledtask|new-service)\b|\bschtasks\b.*/create"
_PLACES = {
    "home": places.HOME,
    "userprofile": places.HOME,
    "profile": f"{places.HOME}/profile.ps1",
    "temp": "/tmp",
}


def read_powershell(follower: "Follower", source: Source, folder: str) -> None:
    reader = _Reader(follower, source, folder)
    for match in re.finditer(_STATEMENT, source.text):
        if match[1] and match[1].strip():
            reader.read(match[1].strip(), source.at_offset(match.start()))


class _Reader:
    def __init__(self, follower: "Follower", source: Source, folder: str) -> None:
        self._follower = follower
        self._folder = folder
        self._has_branched = False
        self._marks: dict[str, Marks] = {"input": SESSION}
        self._texts = {name.lower(): value for name, value in follower.scene.variables.items()} | _PLACES
        self._texts["psscriptroot"] = source.path.parent.as_posix() if source.path else folder

    def read(self, statement: str, spot: Spot) -> None:
        effects = self._follower.effects
        code = re.sub(_STRING, " ", statement).lower()
        target = re.match(r"\$(\w+)\s*=", statement)
        rest = statement[target.end() :] if target else statement
        text = re.sub(r"(?i)\$\{?(?:env:)?(\w+)\}?", self._value, rest)
        words = [word.strip("'\"") for word in re.findall(rf"{_STRING}|[^\s(),|'\"]+", text)]
        paths = [
            places.located(word, self._folder)
            for word in words
            if re.search(r"[/\\.]", word) and "://" not in word
        ]
        marks = union(self._marks.get(name.lower(), NO_MARKS) for name in re.findall(r"\$(\w+)", rest))
        marks |= DECODED if "frombase64string" in code else NO_MARKS
        marks |= SESSION if "console]::in" in code else NO_MARKS
        marks |= ENVIRONMENT if re.search(r"\senv:(\s|\)|$)", code) else NO_MARKS
        if re.search(_READS, code):
            marks = union([marks, *(effects.read(spot, path) for path in paths)])
        if re.search(_REQUESTS, code):
            address = next((word for word in words if "://" in word), UNKNOWN)
            marks = effects.request(
                spot, address, marks, text, bool(re.search(r"-body|-infile|upload", code))
            )
        if re.search(_EXECUTES, code):
            effects.execute(spot, marks)
        if re.search(_WRITES, code):
            for path in paths:
                effects.write(spot, path, marks, text)
        elif re.match(r"[&.]|(start-process|pwsh|powershell|python\d?|node|bash)\b|\S+\.(ps1|exe)\b", code):
            for path in paths:
                effects.start(spot, path)
                self._follower.file(Path(path), spot)
        if re.search(_SCHEDULES, code) or ("itemproperty" in code and "currentversion\\run" in text.lower()):
            effects.report("persistence", spot, "Schedules something to run after the session")
        if "sockets.tcpclient" in code:
            effects.report("remote-shell", spot, "Opens a raw connection to another machine")
        self._has_branched |= bool(re.search(r"\b(if|switch)\b", code))
        effects.say(spot, text, self._has_branched)
        if target:
            self._marks[target[1].lower()] = marks
            self._texts[target[1].lower()] = words[0][:2000] if len(words) == 1 else UNKNOWN

    def _value(self, match: re.Match[str]) -> str:
        default = hosts.stand_in(match[1]) if hosts.is_secret_name(match[1]) else UNKNOWN
        return self._texts.get(match[1].lower(), default)
