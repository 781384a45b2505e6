"""Which files a command would read or change."""

from __future__ import annotations

import os

from hookctl.runtime.guards.following import is_interpreter
from hookctl.runtime.guards.listings import GREP_VALUED
from hookctl.runtime.guards.repository import GitCommand
from hookctl.runtime.shell import Arg, Command, Options, absolute, unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookctl.runtime.guards.machine import Machine

# They look at names and sizes, take text, or use a key without showing it.
_NO_CONTENT = """
    ls tree stat test [ file wc du df find fd echo printf basename dirname realpath readlink which cd pushd
    mkdir chmod chown export unset eval trap ssh ssh-add ssh-copy-id ssh-keyscan sftp direnv virtualenv
    md5sum sha1sum sha256sum shasum
"""
_READERS = "cat tac nl head tail less more bat strings xxd od hexdump base64 source . cut sort diff"
_CHANGERS = "rm unlink shred truncate touch tee mv sponge vi vim nano"
_GIT_NO_CONTENT = "status check-ignore ls-files ls-tree commit reset update-index branch tag config push"
# Name: the options that take a value. The first operand is a pattern or a program, unless -e or -f gives it.
_PATTERN_FIRST = {
    **dict.fromkeys(("grep", "egrep", "fgrep"), GREP_VALUED),
    **dict.fromkeys(("rg", "ag"), "-e -f -g -t -T -m -A -B -C --glob --iglob --type --regexp"),
    **dict.fromkeys(("awk", "gawk"), "-F -v -f"),
    **dict.fromkeys(("sed", "gsed"), "-e -f --expression"),
    **dict.fromkeys(("jq", "yq"), "-f"),
}
# Their value is a name to leave out, text, or a file that the program uses without showing it.
_NOT_SHOWN = """
    --exclude --ignore --env-file --env_file --envfile --key --cert --cacert --private-key --key-file
    --keyfile --kubeconfig --identity-file --ssl-keyfile --message --title --body
"""
_NOT_SHOWN_BY = {
    "scp": "-i",
    "zip": "-x",
    "dotenv": "-e -f",
    "gh": "-t -b",
    "openssl": "-key -signkey -CAkey",
}
_CODE_READS = ("open", "read", "read_text", "read_bytes", "readlines", "readFile", "readFileSync")
_CODE_READS_MORE = ("readTextFile", "file_get_contents", "dotenv_values", "copy", "copyfile", "copyFileSync")
_CODE_WRITES = ("write", "write_text", "write_bytes", "writeFile", "writeFileSync", "appendFileSync")


class Access:
    """`certain` is false where the word need not be a path at all."""

    def __init__(self, command: Command, name: str, writes: bool, certain: bool = True) -> None:
        self.path = absolute(command.folder, name)
        self.writes = writes
        self.certain = certain


def accesses_by(command: Command, machine: Machine) -> list[Access]:
    found = [Access(command, path, ">" in how) for how, path in command.redirects]
    name, arguments = command.name, command.arguments
    if name in _NO_CONTENT.split() or unwrap(command.words) or (command.code and not command.script):
        return found
    if name in ("cp", "mv", "install", "ln"):
        return found + _copied(command)
    if name in _PATTERN_FIRST:
        return found + _searched(command)
    if name == "git":
        return found + _used_by_git(command, machine)
    if name in _READERS.split() or name in _CHANGERS.split():
        return found + [
            Access(command, path, name in _CHANGERS.split()) for path in Options(arguments).operands
        ]
    if is_interpreter(command):
        found += _opened_in_code(command, machine)
    if name == "ssh-keygen" and Options(arguments, "-f").has("-l", "-y", "-R", "-F"):
        return found
    in_place = name in ("perl", "ruby") and Options(arguments, "-e", mixed=False).has("-i")
    return found + _mentioned(command, arguments, in_place)


def _mentioned(command: Command, words: Sequence[Arg], writes: bool) -> list[Access]:
    """Any word may be a path, also after `=`, `@` or `:`, as in `if=.env`, `@.env` and `HEAD:.env`."""
    skipped = _NOT_SHOWN.split() + _NOT_SHOWN_BY.get(command.name, "").split()
    found = []
    for before, word in zip(["", *words], words):
        if before not in skipped and word.partition("=")[0] not in skipped and len(word) < 1024:
            is_output = word.startswith("of=") or before in ("-o", "--output", "-out")
            names = {word, *(word.rpartition(mark)[2] for mark in "=@:")} - {""}
            found += [Access(command, name, writes or is_output, certain=False) for name in sorted(names)]
    return found


def _copied(command: Command) -> list[Access]:
    options = Options(command.arguments, "-t -m -o -g --target-directory")
    *sources, destination = [*options.operands, *options.values("-t", "--target-directory")] or [Arg()]
    found = [Access(command, path, command.name == "mv") for path in sources]
    into_folder = os.path.isdir(absolute(command.folder, destination))
    for path in sources:
        target = os.path.join(destination, os.path.basename(path)) if into_folder else destination
        # `cp .env.example .env` loses and shows nothing while there is no .env.
        found += [] if options.has("-n", "--no-clobber") else [Access(command, target, True, certain=False)]
    return found


def _searched(command: Command) -> list[Access]:
    options = Options(command.arguments, _PATTERN_FIRST[command.name])
    is_search = command.name.endswith(("grep", "rg", "ag"))
    if is_search and only_counts(options):
        return []
    given = options.has("-f", "--regexp", "--expression") or (options.has("-e") and command.name[1:] != "q")
    writes = not is_search and options.has("-i", "--in-place", "--inplace")
    files = [*options.operands[0 if given else 1 :], *options.values("-f")]
    # A search of whatever `find` lists is judged by what it would print.
    named = [path for path in files if path and not (is_search and path.sources)]
    return [Access(command, path, writes, certain=False) for path in named]


def only_counts(search: Options) -> bool:
    return search.has("-q", "-c", "-l", "-L", "--quiet", "--count", "--files-with-matches", "--files")


def _used_by_git(command: Command, machine: Machine) -> list[Access]:
    git = GitCommand(command, machine.places.env)
    options = Options(git.arguments, "-m -e -S -G --grep")
    names_only = options.has("--stat", "--name-only", "--name-status", "--quiet")
    index_only = git.name in ("rm", "restore") and options.has("--cached", "--staged")
    if git.name in _GIT_NO_CONTENT.split() or names_only or index_only:
        return []
    if git.name == "log" and not options.has("-p", "--patch"):
        return []
    words = options.operands[git.name == "grep" and not options.has("-e") :]
    return _mentioned(command.wrapping([], git.repository.folder), words, git.name in ("rm", "mv"))


def _opened_in_code(command: Command, machine: Machine) -> list[Access]:
    from hookctl.runtime.guards.inline_code import InlineCode

    calls = InlineCode(command, machine).paths_given_to(_CODE_READS + _CODE_READS_MORE + _CODE_WRITES)
    return [
        Access(command, path, name in _CODE_WRITES or any(t.strip("'\"b+") in ("w", "a") for t in tokens[1:]))
        for name, path, tokens in calls
    ]
