"""Locks and notes that hooks share, kept in a private temporary folder and so never in a project."""

from __future__ import annotations

import os
import stat
import time

from hookctl.runtime.locking import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_KEEP_SECONDS = 7 * 24 * 3600
_PRIME = 0x9E3779B97F4A7C55


def state_path(env: Mapping[str, str], kind: str, *about: object) -> str:
    """The file for one kind of state about something, such as a session or a path."""
    # Importing hashlib would take a tenth of a hook's time.
    digest = int.from_bytes(ascii(about).encode(), "big") % _PRIME
    folder = _private_folder(env)
    path = os.path.join(folder, f"{kind}-{digest:x}")
    if digest % 17 == 0 and not os.path.exists(path):  # Often enough to keep the folder small.
        _forget_old(folder)
    return path


def is_first(env: Mapping[str, str], *about: object) -> bool:
    """True the first time that it is asked, even among hooks that run at once."""
    try:
        os.close(os.open(state_path(env, "seen", *about), os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        return False
    return True


def lock_for(path: str, env: Mapping[str, str], deadline: float) -> Lock:
    """Held by one hook at a time for a path."""
    return Lock(state_path(env, "lock", path), deadline, f"another hook is still working on {path}")


def _private_folder(env: Mapping[str, str]) -> str:
    user = os.geteuid() if hasattr(os, "geteuid") else 0  # On Windows, TEMP is already the user's own.
    choices = (env.get("TMPDIR", ""), env.get("TEMP", ""))
    temporary = next((path for path in choices if os.path.isabs(path) and os.path.isdir(path)), "/tmp")
    folder = os.path.join(temporary, f"hookctl-hooks-{user}")
    try:
        os.mkdir(folder, 0o700)
    except FileExistsError:
        found = os.lstat(folder)
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != user:
            raise PermissionError(f"{folder} is not a folder of yours") from None
    return folder


def _forget_old(folder: str) -> None:
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        try:
            if os.stat(path).st_mtime < time.time() - _KEEP_SECONDS:
                os.unlink(path)
        except FileNotFoundError:  # Another hook was quicker.
            pass
