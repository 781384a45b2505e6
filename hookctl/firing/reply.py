"""What came back from one hook, before it is interpreted."""

from typing import NamedTuple

OUTPUT_LIMIT = 8 << 20  # Of each stream.
KEPT_OF_A_FLOOD = 2000
FLOODED = f"it printed more than {OUTPUT_LIMIT >> 20} MiB, so hookctl cut it off"


class Reply(NamedTuple):
    exit_code: int | None = None  # None if it did not end by itself, and for an HTTP hook.
    stdout: str = ""  # Or the body of an HTTP response.
    stderr: str = ""
    ms: float = 0
    broken: str = ""  # Why its output does not count: it did not start, ran out of time, and so on.
    http_status: int | None = None


def timed_out(seconds: float) -> str:
    return f"it was cut off after {seconds:g} s"
