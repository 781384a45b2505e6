"""Runs hooks' commands side by side, and cuts off those that hang or flood, with their children."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from hookctl.firing.reply import FLOODED, KEPT_OF_A_FLOOD, OUTPUT_LIMIT, Reply, timed_out
from hookctl.runtime.process import stop_tree

_LINGER_SECONDS = 0.5  # How long Claude Code listens to what a hook left in the background.


class Processes:
    """Stops whatever is still running when its `with` block ends, as it does on Ctrl-C."""

    def __init__(self) -> None:
        self._running: set[_Process] = set()
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> "Processes":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
            for process in self._running:
                process.cut_off("it was interrupted")

    def run(
        self, argv: Sequence[str], cwd: str, env: Mapping[str, str], stdin: bytes, timeout: float
    ) -> Reply:
        with self._lock:
            if self._closed:
                return Reply(broken="it was interrupted")
            try:
                process = _Process(argv, cwd, env)
            except OSError as error:
                return Reply(broken=f"{argv[0]} could not start: {str(error.strerror).lower()}")
            except ValueError as error:
                return Reply(broken=f"it could not start: {error}")
            self._running.add(process)
        reply = process.finish(stdin, timeout)
        with self._lock:
            self._running.remove(process)
        return reply


class _Process:
    def __init__(self, argv: Sequence[str], cwd: str, env: Mapping[str, str]) -> None:
        self._broken = ""
        self._start = time.perf_counter()
        (stdin, self._stdin), (self._stdout, stdout), (self._stderr, stderr) = (_channel() for _ in range(3))
        with stdin, stdout, stderr, ExitStack() as on_failure:
            for stream in (self._stdin, self._stdout, self._stderr):
                on_failure.enter_context(stream)
            # As in Claude Code, a hook has a session of its own, and so no terminal.
            self._child = subprocess.Popen(
                argv, stdin=stdin, stdout=stdout, stderr=stderr, cwd=cwd, env=env, start_new_session=True
            )
            on_failure.pop_all()

    def finish(self, stdin: bytes, timeout: float) -> Reply:
        child, stdout, stderr = self._child, bytearray(), bytearray()
        timer = threading.Timer(min(timeout, threading.TIMEOUT_MAX), self.cut_off, [timed_out(timeout)])
        readers = [
            threading.Thread(target=self._read, args=streams)
            for streams in ((self._stdout, stdout), (self._stderr, stderr))
        ]
        for thread in (*readers, threading.Thread(target=_feed, args=(self._stdin, stdin)), timer):
            thread.daemon = True
            thread.start()
        code = child.wait()
        end = time.perf_counter()
        timer.cancel()
        for reader in readers:
            reader.join(max(0, end + _LINGER_SECONDS - time.perf_counter()))
        if self._broken == FLOODED:
            stdout, stderr = stdout[:KEPT_OF_A_FLOOD], stderr[:KEPT_OF_A_FLOOD]
        out, err = stdout.decode(errors="replace"), stderr.decode(errors="replace")
        return Reply(None if self._broken else code, out, err, (end - self._start) * 1000, self._broken)

    def cut_off(self, reason: str) -> None:
        self._broken = self._broken or reason
        _kill_tree(self._child.pid)

    def _read(self, stream: IO[bytes], output: bytearray) -> None:
        with stream:
            while chunk := stream.read(1 << 16):
                output += chunk
                if len(output) > OUTPUT_LIMIT:
                    self.cut_off(FLOODED)
                    break


def _channel() -> tuple[IO[bytes], IO[bytes]]:
    """An end to read and one to write. Claude Code uses sockets, which Linux cannot open as /dev/stdin."""
    if sys.platform == "win32":
        reader, writer = os.pipe()
    else:
        reader, writer = (end.detach() for end in socket.socketpair())
    return open(reader, "rb", buffering=0), open(writer, "wb", buffering=0)


def _feed(stream: IO[bytes], data: bytes) -> None:
    unsent = memoryview(data)
    with suppress(OSError), stream:  # A hook need not read its input.
        while unsent:
            unsent = unsent[stream.write(unsent) :]


def _kill_tree(root: int) -> None:
    if sys.platform == "win32":
        stop_tree(root)
        return
    children: dict[int, list[int]] = {}
    for pid, parent, session in _process_table():
        children.setdefault(root if session == root else parent, []).append(pid)
    # Its process group is not enough: `timeout` and `setsid` leave that.
    doomed = [root]
    for pid in doomed:
        doomed += children.pop(pid, [])
    for pid in doomed:
        for kill in (os.killpg, os.kill):
            with suppress(OSError):
                kill(pid, signal.SIGKILL)


def _process_table() -> list[tuple[int, int, int]]:
    """Each process with its parent and, where the system tells, its session."""
    if sys.platform != "linux":
        listing = subprocess.run(["/bin/ps", "-A", "-o", "pid=", "-o", "ppid="], capture_output=True).stdout
        return [(int(pid), int(parent), 0) for pid, parent in map(bytes.split, listing.splitlines())]
    table = []
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            _, parent, _, session = (path / "stat").read_bytes().rpartition(b")")[2].split()[:4]
            table.append((int(path.name), int(parent), int(session)))
    return table
