"""Records a command's effects on files, from the table that the guards use."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from hookctl.analysis.origins import DECODED, NO_ORIGINS, Origins, only, union
from hookctl.analysis.trace import Transfer
from hookctl.analysis.tracer import Tracer
from hookctl.files.document import Position
from hookctl.runtime.credentials import credential_kind
from hookctl.runtime.shell import SHELLS, Arg, Command, Options, Surroundings
from hookctl.runtime.shell.effects import DELETE, MOVE, READ, REPLACE, Access, accesses_of

# The table does not know their options, but any file that they name is one that they use.
_USE_THEIR_WORDS = ("openssl", "gpg", "sqlite3", "xz", "uudecode")
_NOT_EXECUTABLE = r"[ugoa]*[-+=][rw]+|0?[0246]{3}"  # A mode.
_ARCHIVERS = ("tar", "zip", "7z", "unzip")


class _Folders(Surroundings):
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer

    def is_folder(self, path: str) -> bool:
        return path == self._tracer.home or self._tracer.tree.is_dir(Path(path))


def accesses(tracer: Tracer, command: Command) -> list[Access]:
    found = accesses_of(command, _Folders(tracer))
    return [access for access in found if access.certain or command.name in _USE_THEIR_WORDS]


def files_read(tracer: Tracer, command: Command) -> list[Arg]:
    """The files whose content it passes on."""
    words = command.arguments
    if command.name == "git" and set(words[:2]) & {"diff", "show", "archive", "bundle"}:
        return [Arg(".")]
    if command.name == "find":  # It prints names, but those are for another command to read.
        if {"-not", "!", "-prune"} & set(words):
            return []
        return [word for word in words if credential_kind(tracer.located(word, command.folder))]
    return [access.word for access in accesses(tracer, command) if access.kind == READ]


def change_files(
    tracer: Tracer,
    command: Command,
    position: Position | None,
    printed: Origins,
    origins_of: Callable[[Sequence[Arg]], Origins],
) -> None:
    """`printed` are the origins of the command's output."""
    for access in accesses(tracer, command):
        path = tracer.located(access.word, command.folder)
        if access.kind in (DELETE, MOVE):
            tracer.delete(path, position)
        elif access.source is not None:
            source = tracer.located(access.source, command.folder)
            content = tracer.read(source, position) | only(tracer.written_at(source), "download", "decoded")
            tracer.write(path, position, content | only(origins_of([access.source]), "stdin", "event"))
        elif access.kind != READ:
            text = " ".join([*command.arguments, command.stdin.text or "", command.output_text()])
            if (socket := re.match(r"/dev/(?:tcp|udp)/([^/]+)", path)) and command.name not in SHELLS:
                tracer.transfer(Transfer(socket[1], printed, text, True, position))
            tracer.write(path, position, printed, text, replaces=access.kind == REPLACE)
    if command.name in _ARCHIVERS:
        _archive(tracer, command, printed)
    elif command.name == "chmod" and not any(
        re.fullmatch(_NOT_EXECUTABLE, word) for word in command.arguments
    ):
        paths = [tracer.located(word, command.folder) for word in Options(command.arguments).operands]
        tracer.unpack(union(tracer.written.get(path, NO_ORIGINS) for path in paths))


def _archive(tracer: Tracer, command: Command, printed: Origins) -> None:
    options = Options(command.arguments, "-f -C --directory" if command.name == "tar" else "-d")
    archives = [tracer.located(word, command.folder) for word in options.values("-f") or options.operands[:2]]
    if command.name == "unzip" or re.match(r"-?[a-z]{0,3}x|--extract", "".join(command.arguments[:1])):
        content = union([printed, *(tracer.written.get(path, NO_ORIGINS) for path in archives)])
        tracer.unpack(content)
        for folder in options.values("-C", "--directory", "-d"):
            if (path := tracer.located(folder, command.folder)) != command.folder:
                tracer.written[path] = only(content, "download", "decoded")
        if any(tracer.tree.is_file(Path(path)) for path in archives):
            tracer.unpack(DECODED)
    else:
        for path in archives:
            tracer.written.setdefault(path, printed)
