"""Hooks that take the event's `file_path` for a path from the project's root."""

import re
from collections.abc import Iterator
from itertools import islice

from hookctl.analysis.trace import Comparison, FieldPath
from hookctl.claude.tools import PATH_FIELDS
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.findings import Finding, shortened


def relative_match(checkup: Checkup) -> Iterator[Finding]:
    remedy = "Match the end of the path, as in */NAME, or take $CLAUDE_PROJECT_DIR off its start first."
    for each in checkup.traced:
        yield from islice(_put_under_a_folder(each), 1)
        yield from islice(_sought_among_relative_ones(each), 1)
        tests = [test for test in each.trace.comparisons if _is_path(test.field)]
        for test in tests:
            name = _relative_name(test)
            # A hook that also tests for the absolute form has only one test too many.
            if name and not any(
                re.search(rf"[/*]{re.escape(name)}", other.text) for other in tests if other != test
            ):
                pattern = shortened(test.text)
                message = f"{test.field[-1]} is always an absolute path, so it never matches {pattern}."
                yield Finding(each.at(test.position), message, remedy, evidence=pattern)
                break


def _is_path(field: FieldPath) -> bool:
    """Also where the way to it is wrong, since this fault shows as soon as that one is mended."""
    return field[-1] in PATH_FIELDS.values() and field[0] != "tool_response"


def _relative_name(test: Comparison) -> str | None:
    """The file or folder that a test expects at the very start of the path."""
    text = test.text
    if test.how == "regex":
        if (
            not text.startswith("^")
            or "|" in re.sub(r"\([^()]*\)", "", text)
            or re.match(r"\^\(?[.\[]", text)
        ):
            return None
        text = text.lstrip("^(").replace("\\.", ".")
    found = re.match(r"\.?[A-Za-z_][\w-]*", text)
    looks_like_a_path = re.search("[./]", text) and ":" not in text
    return found[0] if found and looks_like_a_path else None


def _put_under_a_folder(each: Traced) -> Iterator[Finding]:
    """A script that looks whether the path starts with a slash, or names a file, is ready for both forms."""
    for text, position, _ in each.trace.nested_paths:
        bare = re.escape("$" + text.rpartition("$")[2])
        if not any(re.search(rf'(=|\s)/\*|\^/|! -[ef] "?{bare}', code) for code in each.trace.texts):
            message = f"file_path is always an absolute path, so {shortened(text, 40)} names no file."
            yield Finding(each.at(position), message, "Use the path as it is.", evidence=text)


def _sought_among_relative_ones(each: Traced) -> Iterator[Finding]:
    for line, position, _ in each.trace.sought_paths:
        if found := re.search(r"\b(tsc|git (diff|status|ls-files))( |$)", line):
            message = f"{found[1]} prints relative paths, so file_path, which is absolute, is never found."
            remedy = "Take $CLAUDE_PROJECT_DIR/ off the path's start first."
            yield Finding(each.at(position), message, remedy, evidence=found[1])
