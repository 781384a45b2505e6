"""Times commands in turn, so that a busy machine slows each of them alike."""

import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tests.support.sandbox import HOOKCTL
from tests.support.tools import tool

WARM_UP = 2


class Command(NamedTuple):
    """A whole process, started in the sandbox's current folder. Text is a line for `sh`."""

    label: str
    argv: Sequence | str
    stdin: str = ""
    env: Mapping[str, str] = {}
    codes: Sequence[int] = (0,)  # Any other exit code stops the benchmark: failing early is fast.
    before: Callable[[], object] | None = None  # Not timed; restores the input.
    check: Callable[[str], bool] | None = None  # Not timed; given its stdout, says it did the job.

    def seconds(self, box):
        return self._run(box, [])

    def megabytes(self, box):
        # Linux would count this process's own memory in a direct child's peak.
        report = box.root / "peak-memory"
        self._run(box, [tool("time"), "--format=%M", f"--output={report}"])
        return int(report.read_text().split()[-1]) / 1024

    def _run(self, box, wrapper):
        argv = [*wrapper, *(["sh", "-c", self.argv] if isinstance(self.argv, str) else self.argv)]
        env, stdin = {**box.env, **self.env}, self.stdin.encode()
        if self.before:
            self.before()
        start = time.perf_counter()
        done = subprocess.run(argv, cwd=box.cwd, env=env, input=stdin, capture_output=True)
        seconds = time.perf_counter() - start
        if done.returncode not in self.codes or (self.check and not self.check(done.stdout.decode())):
            raise RuntimeError(f"{self.label} did not do its job: {done}")
        return seconds


class SelfTimed(NamedTuple):
    """Something that reports its own time, such as `lambda: claude.command(...).seconds`."""

    label: str
    run: Callable[[], float]

    def seconds(self, box):
        return self.run()


class Comparison(NamedTuple):
    """Ours, less the time of `beyond`, against a yardstick. Each limit is optional."""

    ours: Command
    yardstick: Command | SelfTimed | None = None
    ratio: float | None = None
    beyond: Command | None = None  # Time that is not ours, such as that of the tool which a hook runs.
    milliseconds: float | None = None
    megabytes: float | None = None
    runs: int = 21


class Result(NamedTuple):
    """Medians, in milliseconds."""

    ours: float
    beyond: float
    yardstick: float | None
    megabytes: float | None
    ratio: float | None  # Taken in each round, since the machine's speed drifts between rounds.

    @property
    def own(self):
        return self.ours - self.beyond


BARE_PYTHON = Command("python3 -IS -c pass", ["python3", "-IS", "-c", "pass"])


def hookctl(*args, **fields):
    return Command(" ".join(["hookctl", *map(str, args)]), [HOOKCTL, *args], **fields)


def measure(comparison, box, runs=None):
    commands = (comparison.ours, comparison.beyond, comparison.yardstick)
    rounds = [
        [command.seconds(box) * 1000 if command else 0 for command in commands]
        for _ in range(WARM_UP + (runs or comparison.runs))
    ]
    ours, beyond, yardstick = map(statistics.median, zip(*rounds[WARM_UP:], strict=True))
    megabytes = comparison.ours.megabytes(box) if comparison.megabytes else None
    ratios = [(whole - other) / theirs for whole, other, theirs in rounds[WARM_UP:] if theirs]
    return Result(ours, beyond, yardstick or None, megabytes, statistics.median(ratios) if ratios else None)
