"""Compiles one module of the generated file and caches it. Old Pythons get this far, and no further."""

import _imp
import marshal
import os
import sys
import time
from _blake2 import blake2b  # `hashlib` would load OpenSSL too.

SEPARATOR = b"\n#~ "  # Starts each section of the file, and is followed by its name.
CANNOT_START = "hookctl: the hooks cannot start: "
_KEEP_SECONDS = 30 * 24 * 3600


def digest_of(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


def compile_module(text: bytes, digest: str, name: str, folder: str) -> bytes:
    """The module's bytecode; nothing if the file has no such module."""
    if sys.version_info < (3, 9):  # noqa: UP036
        if os.name != "nt":  # The shell then tries the next interpreter. On Windows it may have left.
            os._exit(1)
        _give_up(f"{sys.executable} is Python {sys.version.split()[0]}; put Python 3.9 or later on PATH")
    sections = text.replace(b"\r\n", b"\n").partition(SEPARATOR)[2]
    if digest_of(sections) != digest:
        cause = "has a merge conflict" if b"\n<<<<<<< " in text else "was edited or cut short"
        _give_up(f"{sys.argv[1]} {cause}; run `hookctl sync`")
    for section in sections.split(SEPARATOR):
        title, _, source = section.partition(b"\n")
        if title.decode() == name:
            code = _compiled(source.decode(), name)
            _store(folder, name, _imp.source_hash(0, code) + code)
            return code
    return b""


def _compiled(source: str, name: str) -> bytes:
    """The flag stands for `from __future__ import annotations`, which would search the disk on every call."""
    import __future__

    return marshal.dumps(compile(source, name, "exec", __future__.annotations.compiler_flag, True))


def _store(folder: str, name: str, data: bytes) -> None:
    """A write that is cut short fails the check on reading, so it need not be atomic."""
    if not os.path.isabs(folder):  # There is no home folder.
        return
    try:
        if not os.path.isdir(folder):
            os.makedirs(folder, 0o700, exist_ok=True)
            _forget_old(os.path.dirname(folder))
        with open(os.path.join(folder, name), "wb") as file:
            file.write(data)
    except OSError:
        pass


def _forget_old(cache: str) -> None:
    for entry in os.scandir(cache):
        if entry.stat().st_mtime < time.time() - _KEEP_SECONDS:
            import shutil

            shutil.rmtree(entry.path, ignore_errors=True)


def _give_up(cause: str) -> None:
    if sys.stdout is sys.stderr:  # The dispatcher has started, and answers for the one that needs the module.
        raise ImportError(cause)
    import json

    event, mode = sys.argv[2:4]
    reason = f"{CANNOT_START}{cause}."
    asking = {"hookEventName": event, "permissionDecision": "ask", "permissionDecisionReason": reason}
    print(
        json.dumps({"hookSpecificOutput": asking} if mode == "ask" else {"systemMessage": reason}), flush=True
    )
    os._exit(0)
