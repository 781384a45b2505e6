"""What a rule reports, and the mend that it may offer."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hookctl.files.document import Position
from hookctl.files.values import Pointer
from hookctl.masking import mask_text
from hookctl.runtime.shell import UNKNOWN, UNSET

Severity = Literal["error", "warning", "note"]


class Replace(NamedTuple):
    """Put a new value at `pointer` in the settings file of the finding."""

    pointer: Pointer
    value: Any


class Move(NamedTuple):
    """Move a member of that file. A list joins one that is there already."""

    pointer: Pointer
    destination: Pointer


class Rewrite(NamedTuple):
    """Replace the whole text of a settings file that takes no patch."""

    text: str


class MendScript(NamedTuple):
    path: Path
    how: Literal["line-ends", "mode"]


class Restore(NamedTuple):
    """Write a template's missing files again."""

    template: str
    folder: Path


Fix = Replace | Move | Rewrite | MendScript | Restore


class Objection(NamedTuple):
    """A flaw that has no place yet."""

    problem: str
    remedy: str


class Flaw(NamedTuple):
    position: Position
    message: str  # What is wrong, and what will really happen.
    remedy: str
    fix: Fix | None = None  # Only if there is one right answer.


class Finding(NamedTuple):
    rule: str
    severity: Severity
    position: Position
    message: str
    remedy: str
    fix: Fix | None = None


def listed(names: Iterable[str], word: str = "and") -> str:
    *others, last = names
    return f"{', '.join(others)} {word} {last}" if others else last


def shortened(text: str, width: int = 60) -> str:
    """Someone's text, fit for a message. It is masked first: half a credential would not be recognised."""
    text = " ".join(mask_text(text[:2000]).replace(UNKNOWN, "…").replace(UNSET, "…").split())
    return text if len(text) <= width else text[: width - 1] + "…"
