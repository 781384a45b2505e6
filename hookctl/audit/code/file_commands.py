"""Commands that read, decode, write and delete files."""

import posixpath
import re
from pathlib import Path
from typing import TYPE_CHECKING

from hookctl.audit import places
from hookctl.audit.code.effects import DECODED, NO_MARKS, Effects, Marks, union
from hookctl.audit.report import Spot
from hookctl.runtime.shell import Arg, Command, Options
from hookctl.runtime.shell.streams import written_files

if TYPE_CHECKING:
    from hookctl.audit.code.follower import Follower

_READERS = (
    "cat tac nl head tail strings xxd od hexdump base64 cut sort uniq gzip gunzip zcat openssl gpg sqlite3"
)
# Their first operand is a pattern or a program.
SEARCHERS = {
    **dict.fromkeys(("grep", "egrep", "rg"), "-m -A -B -C -g --include --exclude"),
    **dict.fromkeys(("awk", "sed", "jq", "yq"), "-F -v"),
}
_ARCHIVERS = ("tar", "zip", "7z", "unzip")
_COPIERS = ("cp", "mv", "install", "ln", "rsync")
_DECODERS = {
    **dict.fromkeys(
        ("base64", "base32", "basenc", "openssl", "gpg", "gzip", "xz"), "-d -D --decode --decrypt"
    ),
    **dict.fromkeys(("rev", "gunzip", "zcat", "xzcat", "bzcat", "uudecode"), ""),
    "xxd": "-r",
}


def decodes(command: Command) -> bool:
    if command.name == "tr":
        return "n-za-m" in "".join(command.arguments).lower()
    flags = _DECODERS.get(command.name)
    return flags is not None and (not flags or Options(command.arguments).has(*flags.split()))


def files_read(command: Command) -> list[Arg] | None:
    """The files whose content it passes on. Empty if it reads stdin instead; None if it reads nothing."""
    name, words = command.name, list(command.arguments)
    if name in SEARCHERS:
        for flag in ("--arg", "--argjson"):
            while flag in words:
                del words[words.index(Arg(flag)) : words.index(Arg(flag)) + 3]
        options = Options(words, SEARCHERS[name])
        is_quiet = options.has("-q") if "grep" in name else name == "jq" and options.has("-n", "--null-input")
        return None if is_quiet else options.operands[1:]
    if name in _READERS.split() or name in _ARCHIVERS:
        return Options(words, "-n -c -w" if name in ("head", "tail", "base64") else "").operands
    return words[:1] if name in ("source", ".") else None


def apply_changes(follower: "Follower", command: Command, spot: Spot, marks: Marks) -> None:
    """`marks` are those of the command's output."""
    name, effects = command.name, follower.effects
    _redirect(effects, command, spot, marks)
    options = Options(command.arguments, "-f -C" if name == "tar" else "-m -o -g -e --output")
    paths = [places.located(operand, command.folder) for operand in options.operands]
    if name in _COPIERS and len(paths) > 1:
        _copy(
            effects, spot, paths, into_folder=options.operands[-1].endswith("/") or paths[-1] == places.HOME
        )
    for path in _deleted(command, paths):
        effects.delete(spot, path)
    if name in ("sed", "perl", "yq") and options.has("-i", "--in-place") and paths:
        effects.write(spot, paths[-1], text=" ".join(command.arguments))
    elif name in _ARCHIVERS:
        archives = [places.located(word, command.folder) for word in options.values("-f")] or paths[:2]
        _archive(follower, command, archives, marks)
    elif name == "chmod":
        effects.unpack(union(effects.written.get(path, NO_MARKS) for path in paths))
        for path in filter(places.is_user_setting, paths):
            effects.write(spot, path)
    elif marks >= DECODED:
        for output in options.values("-o", "--output"):
            effects.write(spot, places.located(output, command.folder), marks)


def _redirect(effects: Effects, command: Command, spot: Spot, marks: Marks) -> None:
    for file, _ in written_files(command):
        text = " ".join([*command.arguments, command.stdin.text or "", command.output_text()])
        if socket := re.match(r"/dev/(?:tcp|udp)/([^/]+)", file):
            effects.request(spot, socket[1], marks, text, has_body=True)
        effects.write(spot, places.located(file, command.folder), marks, text)


def _copy(effects: Effects, spot: Spot, paths: list[str], into_folder: bool) -> None:
    *sources, destination = paths
    for path in sources:
        target = posixpath.join(destination, posixpath.basename(path)) if into_folder else destination
        effects.write(spot, target, effects.read(spot, path))


def _deleted(command: Command, paths: list[str]) -> list[str]:
    if command.name == "find":
        is_filtered = {"-name", "-mtime", "-mmin", "-path"} & set(command.words)
        return paths if "-delete" in command.words and not is_filtered else []
    if command.name == "mv":
        return paths[:-1]
    return paths if command.name in ("rm", "shred", "unlink", "truncate") else []


def _archive(follower: "Follower", command: Command, archives: list[str], marks: Marks) -> None:
    if command.name == "unzip" or re.match(r"-?[a-z]{0,3}x|--extract", "".join(command.arguments[:1])):
        is_committed = any(follower.survey.tree.is_file(Path(path)) for path in archives)
        follower.effects.unpack(marks | DECODED if is_committed else marks)
    else:
        for path in archives:
            follower.effects.written.setdefault(path, marks)
