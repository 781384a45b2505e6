"""Runs templates and rules so that one that crashes or hangs costs only its own answer."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`.
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Protocol

    from hookctl.runtime.hook import Answer

    class Task(Protocol):
        seconds: float
        isolated: bool  # A team's own code may exit, or change the folder that the others see.

        def run(self) -> Answer: ...
        def failed(self, cause: str) -> Answer: ...


QUICK_SECONDS = 30  # One that may take longer is a checker or a test run, and worth a process of its own.


class OutOfTime(BaseException):
    """Not an Exception, so that a template's own `except` lets it pass."""


def call_all(jobs: Sequence[Task], side_by_side: bool) -> list[Answer]:
    if sys.platform != "win32":
        _signal.signal(_signal.SIGALRM, _interrupt)
    slow = [job for job in jobs if job.seconds > QUICK_SECONDS and side_by_side]
    start = _start_thread if sys.platform == "win32" else _start_process
    started = {id(job): start(job) for job in slow[1:]}
    answers = {}
    for job in jobs:
        if id(job) not in started:
            answers[id(job)] = start(job)() if job.isolated else _call_in_time(job)
    answers.update((key, wait()) for key, wait in started.items())
    return [answers[id(job)] for job in jobs]


def _call(job: Task) -> Answer:
    try:
        return job.run()
    except OutOfTime:
        return _late(job)
    except (Exception, SystemExit) as error:
        return job.failed(f"it failed with {type(error).__name__}: {str(error)[:300]}")


def _late(job: Task) -> Answer:
    return job.failed(f"it took more than {job.seconds:g} seconds")


def _call_in_time(job: Task) -> Answer:
    if sys.platform == "win32":  # It has no alarm.
        return _start_thread(job)()
    _signal.setitimer(_signal.ITIMER_REAL, job.seconds)
    try:
        return _call(job)
    finally:
        _signal.setitimer(_signal.ITIMER_REAL, 0)


def _interrupt(*_: object) -> None:
    raise OutOfTime


def _start_process(job: Task) -> Callable[[], Answer]:
    """Returns a function that waits for the answer."""
    reading, writing = os.pipe()
    if not os.fork():
        try:
            with open(writing, "wb") as pipe:
                pipe.write(marshal.dumps(_call_in_time(job)))
            sys.stderr.flush()
        finally:
            os._exit(0)
    os.close(writing)

    def wait() -> Answer:
        with open(reading, "rb") as pipe:
            data = pipe.read()
        answer: Answer = marshal.loads(data) if data else job.failed("its process ended without an answer")
        return answer

    return wait


def _start_thread(job: Task) -> Callable[[], Answer]:
    """The same without `fork`. A thread that overruns ends with the process."""
    import _thread
    import time

    answers: list[Answer] = []
    running, deadline = _thread.allocate_lock(), time.monotonic() + job.seconds

    def work() -> None:
        answers.append(_call(job))
        running.release()

    def wait() -> Answer:
        running.acquire(timeout=max(0, deadline - time.monotonic()))
        return answers[0] if answers else _late(job)

    running.acquire()
    _thread.start_new_thread(work, ())
    return wait
