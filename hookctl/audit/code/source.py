"""A piece of code and where it is."""

from bisect import bisect_left
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from hookctl.audit.report import Spot

_LONG_LINE = 200


class Source:
    """Without a `path` the code is inline, and all of it is at `spot`."""

    def __init__(self, text: str, spot: Spot, path: Path | None = None) -> None:
        self.text = text
        self.spot = spot
        self.path = path

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(len(line) + 1 for line in self._lines))

    def at_line(self, number: int) -> Spot:
        number = min(number, len(self._lines))
        return self.spot._replace(
            line=number if self.path else self.spot.line, evidence=self._lines[number - 1]
        )

    def at_offset(self, offset: int) -> Spot:
        spot = self.at_line(bisect_left(self._ends, offset + 1) + 1)
        if len(spot.evidence) <= _LONG_LINE:
            return spot
        # What matters in a long line may be far to the right.
        return spot._replace(evidence=self.text[offset : offset + 10 * _LONG_LINE].partition("\n")[0])
