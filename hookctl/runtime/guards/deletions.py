"""What a command would delete."""

from __future__ import annotations

import os

from hookctl.runtime.guards.following import is_interpreter
from hookctl.runtime.shell import Arg, Command, Options, absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookctl.runtime.guards.machine import Machine

_FILE_REMOVERS = ("rm", "grm", "srm", "unlink", "shred")
_TREE_REMOVERS = ("rimraf", "del-cli", "premove")
_TREE_CALLS = (
    *("rmtree", "remove_tree", "rm_rf", "rm_r", "remove_dir", "remove_entry", "remove_entry_secure"),
    *("removeSync", "emptyDirSync", "rimraf", "rimrafSync", "sync"),
)
_FILE_CALLS = ("remove", "unlink", "unlinkSync", "rm", "rm_f", "rmSync", "rmdir", "rmdirSync", "delete")
_RSYNC_VALUED = (
    "-e -f -T --rsh --filter --exclude --include --exclude-from --include-from --files-from --chmod"
)


class Deletion:
    def __init__(self, target: Arg, folder: str, recursive: bool) -> None:
        self.target = target
        self.path = absolute(folder, target)
        self.recursive = recursive


def deletions_by(command: Command, machine: Machine) -> Iterator[Deletion]:
    for target, recursive in _targets(command, machine):
        if target:
            yield Deletion(target, command.folder, recursive)


def _targets(command: Command, machine: Machine) -> list[tuple[Arg, bool]]:
    name, arguments = command.name.partition("@")[0], command.arguments
    if name in ("yarn", "pnpm", "bun", "shx") and arguments and arguments[0] in (*_TREE_REMOVERS, "rm"):
        # `yarn rm` removes a package.
        name, arguments = arguments[0] if name == "shx" or arguments[0] != "rm" else "", arguments[1:]
    if name in _FILE_REMOVERS or name in _TREE_REMOVERS:
        options = Options(arguments, "-n -s" if name == "shred" else "")
        recursive = options.has("-r", "-R") or any(option.startswith("--r") for option, _ in options.given)
        targets = [] if options.has("--help", "--version", "--dry-run") else options.operands
        if name in _TREE_REMOVERS:
            return [(match, True) for target in targets for match in _globbed(target, command, machine)]
        return [(target, recursive) for target in targets]
    if name == "find" and "-delete" in arguments:
        origin = Arg()
        origin.sources = [command]
        actions = [index for index, word in enumerate(command.words) if word == "-delete"]
        return [
            (origin.with_text(path), False) for index in actions for path in machine.found(command, index)
        ]
    if name == "rsync":
        return [(target, True) for target in _mirrored(Options(arguments, _RSYNC_VALUED))]
    return _deleted_in_code(command, machine) if is_interpreter(command) else []


def _globbed(target: Arg, command: Command, machine: Machine) -> list[Arg]:
    """rimraf expands quoted globs itself."""
    if "*" not in target:
        return [target]
    origin = target.with_text(target)
    origin.pattern = target
    return [origin.with_text(path) for path in machine.glob(target, command.folder) or [target]]


def _mirrored(options: Options) -> list[Arg]:
    """The local folders from which `rsync --delete` removes whatever the source lacks."""
    deletes = any(name.startswith("--del") and name != "--delay-updates" for name, _ in options.given)
    if not deletes or options.has("-n", "--dry-run", "--list-only") or len(options.operands) < 2:
        return []
    *sources, destination = options.operands
    if ":" in destination.partition("/")[0]:
        return []
    names = ["" if source.endswith(("/", "/.")) else os.path.basename(source) for source in sources]
    return [destination.with_text(os.path.join(destination, name.replace("..", "."))) for name in names]


def _deleted_in_code(command: Command, machine: Machine) -> list[tuple[Arg, bool]]:
    from hookctl.runtime.guards.inline_code import InlineCode

    return [
        (path, name in _TREE_CALLS or "recursive" in tokens)
        for name, path, tokens in InlineCode(command, machine).paths_given_to(_TREE_CALLS + _FILE_CALLS)
    ]
