"""Running hookctl inside the test's own process, for tests that run it hundreds of times."""

import contextlib
import errno
import io
import os
import sys
from unittest import mock

from hookctl.commands.app import app
from hookctl.errors import HookctlError

_WRITING_EVENTS = ("os.rename", "os.remove", "os.mkdir", "os.rmdir")


def run_here(box, *args):
    """The exit code, and everything that was printed."""
    printed = io.StringIO()
    with (
        mock.patch.dict(os.environ, box.env, clear=True),
        mock.patch.object(sys, "argv", ["hookctl", *args]),
        contextlib.chdir(box.cwd),
        contextlib.redirect_stdout(printed),
    ):
        try:
            return app(list(args), standalone_mode=False) or 0, printed.getvalue()
        except HookctlError as error:
            return 2, str(error)


def run_with_fault(box, step, fault, *args):
    """In a child, the write numbered `step` is "killed" or finds the disk "full". Says if it came."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    writes = 0

    def interfere(event, details):
        nonlocal writes
        creates = event == "os.mkdir" or (event == "open" and details[1] == "x")
        if creates or (fault == "killed" and event in _WRITING_EVENTS):
            writes += 1
            if writes > step and fault == "killed":
                os._exit(9)
            if writes > step:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(details[0]))

    try:
        sys.addaudithook(interfere)
        code, _ = run_here(box, *args)
        os._exit(9 if writes > step and code == 2 else 0)
    finally:
        os._exit(1)
