"""The one way that hookctl runs git: no prompt, no network unless asked, nothing of the repository's.

Use it for commands that only read objects and refs. Those that look at a work tree (`status`, `diff`)
can start a filter that the repository names, whatever is set here.
"""

import os
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import IO, NamedTuple

from hookctl.errors import HookctlError
from hookctl.runtime.git import GIT_FLAGS
from hookctl.runtime.process import stop_tree
from hookctl.runtime.programs import find_on_path

MAX_OUTPUT_BYTES = 64 * 1024 * 1024
_MAX_ERROR_BYTES = 64 * 1024
# Any other GIT_ variable could point git at the repository from which hookctl was started.
_USER_VARIABLES = ("GIT_CONFIG_", "GIT_SSH", "GIT_SSL", "GIT_PROXY_", "GIT_HTTP_", "GIT_EXEC_PATH")
_VARIABLES = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "LC_ALL": "C",
}
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "credential.interactive=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "protocol.version=2",
)
_interrupted = threading.Event()


class GitFailed(HookctlError):
    """Git gave an error, or passed a limit. `problem` is its reason, and may hold a URL."""


class Git(NamedTuple):
    git_dir: Path  # Named outright, so that git never searches for a repository.
    env: Mapping[str, str]
    protocols: str = "none"  # Colon-separated. This overrules any configuration file.

    def start(self, *args: str, errors: int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
        inherited = {
            name: value
            for name, value in self.env.items()
            if not name.startswith("GIT_") or name.startswith(_USER_VARIABLES)
        }
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        program = find_on_path("git", {"PATH": os.defpath, **self.env})
        if not program:
            raise HookctlError("git is not installed", "Install git, or put it on PATH.")
        return subprocess.Popen(
            [program, "--no-pager", f"--git-dir={self.git_dir.absolute()}", *GIT_FLAGS, *settings, *args],
            env={**inherited, **_VARIABLES, "GIT_ALLOW_PROTOCOL": self.protocols},
            cwd=self.git_dir.absolute().anchor,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=True,  # With no terminal, ssh cannot ask a question either.
        )

    def run(
        self, *args: str, stdin: bytes = b"", seconds: float = 60, reason_to_stop: Callable[[], str] = str
    ) -> bytes:
        """What git prints. It is stopped after `seconds`, or once `reason_to_stop` gives a reason."""
        process = self.start(*args, errors=subprocess.PIPE)
        output, errors = bytearray(), bytearray()
        workers = [
            threading.Thread(None, _collect_output, args=(process, process.stdout, output), daemon=True),
            threading.Thread(
                None, _collect, args=(process, process.stderr, errors, _MAX_ERROR_BYTES), daemon=True
            ),
            threading.Thread(None, _feed, args=(process.stdin, stdin), daemon=True),
        ]
        try:
            for worker in workers:
                worker.start()
            _wait(workers[0], seconds, reason_to_stop)
        finally:
            stop(process, workers)
        if len(output) > MAX_OUTPUT_BYTES:
            raise GitFailed(f"git {args[0]} printed more than {MAX_OUTPUT_BYTES:,} bytes")
        if process.returncode:
            raise GitFailed(_reason(errors.decode(errors="replace")) or f"git {args[0]} failed")
        return bytes(output)


def stop(process: "subprocess.Popen[bytes]", workers: Sequence[threading.Thread] = ()) -> None:
    """End git and whatever it started, and close its pipes."""
    _kill(process)
    process.wait()
    for worker in workers:
        worker.join(1)  # A credential cache or a shared ssh connection may hold a pipe open.
    if not any(worker.is_alive() for worker in workers):
        for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
            with suppress(OSError):
                pipe.close()


def stop_all() -> None:
    """For Ctrl-C, which reaches neither other threads nor a git in a session of its own."""
    _interrupted.set()


def _wait(reader: threading.Thread, seconds: float, reason_to_stop: Callable[[], str]) -> None:
    deadline = monotonic() + seconds
    while True:
        reader.join(0.05)
        if _interrupted.is_set():
            raise GitFailed("interrupted")
        if reason := reason_to_stop():
            raise GitFailed(reason)
        if not reader.is_alive():
            return
        if monotonic() > deadline:
            raise GitFailed(f"git did not finish within {seconds:g} seconds")


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None:
        with suppress(OSError):
            stop_tree(process.pid)


def _collect(process: "subprocess.Popen[bytes]", pipe: IO[bytes], into: bytearray, limit: int) -> None:
    while len(into) <= limit and (chunk := os.read(pipe.fileno(), 1 << 16)):
        into += chunk
    if len(into) > limit:
        _kill(process)


def _collect_output(process: "subprocess.Popen[bytes]", pipe: IO[bytes], into: bytearray) -> None:
    """Ends when git has. A wait with a timeout would poll, and lose a millisecond on each command."""
    _collect(process, pipe, into, MAX_OUTPUT_BYTES)
    process.wait()


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:
        pipe.write(data)


def _reason(errors: str) -> str:
    lines = [line.strip() for line in errors.splitlines()]
    causes = (line for line in lines if line and not line.startswith(("warning:", "hint:", "Warning:")))
    return next(causes, "").removeprefix("fatal: ").removeprefix("error: ")[:300]
