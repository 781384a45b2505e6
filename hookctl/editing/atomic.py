"""Replacing several files so that a kill or a full disk leaves each one whole."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hookctl.errors import HookctlError


class Write(NamedTuple):
    path: Path  # Links resolved, so that a link is kept and its target is edited.
    before: bytes | None  # None: there is no file.
    after: bytes | None
    mode: int | None = None  # Without one, a file keeps its own.


class Raced(Exception):
    """Another program changed a file after we read it."""


def read_bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def mode_of(path: Path) -> int | None:
    return stat.S_IMODE(path.stat().st_mode) if path.exists() else None


def missing_folders(paths: Iterable[Path]) -> list[Path]:
    """The folders that must be made for these files, outermost first."""
    parents = {parent for folder in {path.parent for path in paths} for parent in (folder, *folder.parents)}
    return sorted(parent for parent in parents if not parent.exists())


def check_writable(path: Path) -> None:
    """Refuse what is marked read-only, even for root, and although a rename could get round it."""
    folder = next(parent for parent in path.parents if parent.exists())
    for place in (path, folder):
        if place.exists() and not (place.stat().st_mode & 0o222 and os.access(place, os.W_OK)):
            remedy = "Make it writable, choose another --scope, or print the change with --dry-run."
            raise HookctlError("this is read-only", remedy, place)


def write_all(writes: list[Write]) -> None:
    """Apply the writes in order. Everything that needs space happens before anything is replaced."""
    folders = missing_folders(write.path for write in writes if write.after is not None)
    done: list[Write] = []
    try:
        for folder in folders:
            folder.mkdir(exist_ok=True)
        for write in writes:
            _stage(write)
        if raced := next((write for write in writes if read_bytes(write.path) != write.before), None):
            raise Raced(raced.path)
        for write in writes:
            done.append(write)
            _replace(write)
    except BaseException:
        _roll_back(done, writes, folders)
        raise


def _staging(path: Path) -> Path:
    # A fixed name, since writers hold a lock: what a killed run leaves, the next one replaces.
    return path.with_name(f".{path.name}.hookctl-new")


def _stage(write: Write) -> None:
    staging = _staging(write.path)
    staging.unlink(missing_ok=True)
    if write.after is None:
        return
    old = write.path.stat() if write.path.exists() else None
    mode = stat.S_IMODE(old.st_mode) if old and write.mode is None else write.mode
    try:
        with open(staging, "xb", opener=lambda name, flags: os.open(name, flags, mode or 0o666)) as file:
            file.write(write.after)
            file.flush()
            if old:  # The old content is about to go, so the new one must survive a power cut.
                os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(write.path)) from None
    if old and hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(staging, old.st_uid, old.st_gid)
    if mode is not None:
        staging.chmod(mode)


def _replace(write: Write) -> None:
    if write.after is None:
        write.path.unlink(missing_ok=True)
    else:
        os.replace(_staging(write.path), write.path)


def _roll_back(done: list[Write], writes: list[Write], folders: list[Path]) -> None:
    for write in writes:
        with suppress(OSError):
            _staging(write.path).unlink()
    with suppress(OSError):  # Stop at the first failure: each prefix of the order is a safe state.
        for write in reversed(done):
            if read_bytes(write.path) != write.before:
                _stage(back := write._replace(after=write.before))
                _replace(back)
    for folder in reversed(folders):
        with suppress(OSError):
            folder.rmdir()
