"""Works out what a hook does with calls of our own, from the conditions in its code. Nothing is run."""

import json
import re
import signal
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple

from hookctl.analysis.checks import BASE_NAME, EDITED, FREE, WHOLE_EVENT, Check, FieldPath, Formula, Found

_COMMAND, _PATH = ("tool_input", "command"), ("tool_input", "file_path")
_SECONDS = 1  # Of processor time, for all of one hook's patterns.
_MAX_PARTS = 5000  # Of one hook's conditions.


class Outcome(NamedTuple):
    """Two sets of calls, with one bit for each."""

    likely: int  # The check holds, given the right branch, files and so on.
    possibly: int  # It may hold, if what was not followed comes out that way.


class _OutOfTime(Exception):
    pass


class Trial:
    """Calls of one tool. Each of `texts` is a shell command, or the path for a file tool."""

    def __init__(self, event: str, tool: str, texts: Iterable[str]) -> None:
        self._texts = list(dict.fromkeys(texts))
        self._bits = {text: 1 << index for index, text in enumerate(self._texts)}
        self._all = (1 << len(self._texts)) - 1
        self._subject = _COMMAND if tool == "Bash" else _PATH
        self._fixed = {("hook_event_name",): event, ("tool_name",): tool, _COMMAND: "", _PATH: ""}
        self._outcomes: dict[tuple[Check, bool], Outcome] = {}
        self._has_run_out = False

    def outcome(self, check: Check) -> Outcome:
        if not self._has_run_out:
            with suppress(_OutOfTime), _time_limit(), warnings.catch_warnings(action="ignore"):
                return self._outcome(check, False)
        self._has_run_out = True
        return Outcome(0, self._all)

    def among(self, calls: int, text: str) -> bool:
        return bool(calls & self._bits[text])

    def fits_all(self, test: Found) -> bool:
        return self.outcome(test).likely == self._all

    def tests_for(self, check: Check, text: str, but_not: Sequence[str] = ()) -> list[Found]:
        """The tests in a check that fit a text, and none of the others. The last is the innermost."""
        others = sum(self._bits[other] for other in but_not)
        return [
            test
            for test in tests_in(check)
            if test.written and (tried := self._outcomes.get((test, False)))
            if self.among(tried.likely, text) and not tried.possibly & others and tried.likely != self._all
        ]

    def is_needed(self, test: Found, check: Check, text: str) -> bool:
        """Whether the check would cease to hold for a text, if that one test failed."""
        outcomes = self._outcomes
        self._outcomes = {key: known for key, known in outcomes.items() if isinstance(key[0], Found)}
        self._outcomes |= {(test, False): Outcome(0, 0), (test, True): Outcome(self._all, self._all)}
        without_it = self.outcome(check)
        self._outcomes = outcomes
        return not self.among(without_it.likely, text)

    def _outcome(self, check: Check, is_negated: bool) -> Outcome:
        key = check, is_negated
        if key not in self._outcomes:
            self._outcomes[key] = self._work_out(check, is_negated)
        return self._outcomes[key]

    def _work_out(self, check: Check, is_negated: bool) -> Outcome:
        if isinstance(check, Formula):
            if check.operator == "not":
                return self._outcome(check.parts[0], not is_negated)
            join = and_ if (check.operator == "all") != is_negated else or_
            likely, possibly = zip(*[self._outcome(part, is_negated) for part in check.parts], strict=True)
            return Outcome(reduce(join, likely), reduce(join, possibly))
        if isinstance(check, Found):
            if not is_negated:
                return self._search(check)
            found = self._outcome(check, False)
            return Outcome(self._all ^ found.possibly, self._all ^ found.likely)
        if isinstance(check, bool):
            return Outcome(*[self._all * (check != is_negated)] * 2)
        # Under a negation, FREE is part of an exemption, which may well apply.
        return Outcome(self._all * (check == FREE and not is_negated), self._all)

    def _search(self, test: Found) -> Outcome:
        """A script may have changed the case of the field, so a test with capitals is tried both ways."""
        if test.field[-2:-1] == (EDITED,):  # It is known only for the calls that the edit leaves as they are.
            changed = self._outcome(Found(test.field[:-2], test.field[-1]), False).possibly
            plain = self._outcome(test._replace(field=test.field[:-2]), False)
            return Outcome(plain.likely & ~changed, plain.possibly | changed)
        values, unknown = self._values(test.field), Outcome(0, self._all)
        if values is None:
            return Outcome(self._all, self._all) if test.regex == "." else unknown
        if len(self._outcomes) > _MAX_PARTS or not _is_safe_to_try(test.regex):
            return unknown
        regex = test.regex
        if "(?<" in regex:  # JavaScript's named groups.
            regex = re.sub(r"\(\?<(?=\w)", "(?P<", regex)
        try:
            exact = loose = _fitting(regex, tuple(values))
            if not regex.islower():
                loose = _fitting(f"(?i){regex}", tuple(values))
        except (re.error, OverflowError, RecursionError):
            return unknown
        return Outcome(exact & loose, exact | loose)

    def _values(self, field: FieldPath) -> list[str] | None:
        if field == self._subject:
            return self._texts
        if field == (*self._subject, BASE_NAME):
            return [text.rpartition("/")[2] for text in self._texts]
        if field == WHOLE_EVENT:
            return [
                sample_event(self._fixed[("tool_name",)], {self._subject[1]: text}) for text in self._texts
            ]
        value = self._fixed.get(field[:2] if field[-1:] == (BASE_NAME,) else field)
        return None if value is None else [value] * len(self._texts)


def sample_event(tool: str, tool_input: dict[str, str]) -> str:
    event = {
        "transcript_path": "/u/.claude/projects/-app/1.jsonl",
        "tool_name": tool,
        "tool_input": tool_input,
    }
    return json.dumps(event, separators=(",", ":"))


def tests_in(check: Check) -> list[Found]:
    """In the order of the code."""
    waiting, seen = [check], {}
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen[part] = True
            waiting += reversed(part.parts) if isinstance(part, Formula) else ()
    return [part for part in seen if isinstance(part, Found)]


@lru_cache(maxsize=1024)  # Guards have many patterns in common.
def _fitting(regex: str, values: tuple[str, ...]) -> int:
    search = re.compile(regex).search
    return sum([1 << index for index, value in enumerate(values) if search(value)])


def _is_safe_to_try(regex: str) -> bool:
    """One with line breaks is laid out for a flag that is not recorded. Windows has no timer."""
    return "\n" not in regex and not (sys.platform == "win32" and re.search(r"\)[*+{]", regex))


@contextmanager
def _time_limit() -> Iterator[None]:
    """A pattern can take very long on a short text."""
    if sys.platform == "win32":
        yield
        return
    signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _interrupt(*_: object) -> None:
    raise _OutOfTime
