"""A script's conditions as formulas over the event's fields, so that they can be worked out for a call."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, Literal, NamedTuple

from hookctl.files.document import Position

FieldPath = tuple[str, ...]  # In the event, such as ("tool_input", "command").
WHOLE_EVENT = ("<event>",)  # Its JSON text, in place of a field.
BASE_NAME = "<name>"  # As a path's last step: the part of that field after its last slash.
EDITED = "<edited>"  # With a pattern as the next step: that field, after its matches have been replaced.

FREE: Final = "free"  # It depends on something other than the event, such as the branch or a file.
OPAQUE: Final = "opaque"  # It depends on the event, in a way that was not followed.
_MAX_STEPS = 20
_MAX_DEPTH = 150


class Found(NamedTuple):
    """One of the event's fields holds a match of `regex`."""

    field: FieldPath
    regex: str  # In Python's dialect.
    written: str = ""
    position: Position | None = None


class Formula:
    def __init__(self, operator: Literal["all", "any", "not"], parts: list["Check"]) -> None:
        self.operator = operator
        self.parts = parts
        self.depth: int = 1 + max(getattr(part, "depth", 0) for part in parts)


Check = bool | Literal["free", "opaque"] | Found | Formula
Leaving = Literal["exit", "return", "continue"]


def base_name(field: FieldPath | None) -> FieldPath | None:
    return (*field, BASE_NAME) if field and field[-1] == "file_path" else None


def edited(field: FieldPath | None, regex: str) -> FieldPath | None:
    """Guards take quoted text and the like out of a command before they test it."""
    is_a_command = field and field[:2] == ("tool_input", "command") and len(field) < _MAX_STEPS
    return (*field, EDITED, regex) if field and is_a_command else None


def depends_on_event(check: Check | None) -> bool:
    return check not in (None, True, False, FREE)


def all_of(*checks: Check) -> Check:
    return _joined("all", checks, settled_by=False)


def any_of(*checks: Check) -> Check:
    return _joined("any", checks, settled_by=True)


def negated(check: Check) -> Check:
    if isinstance(check, bool):
        return not check
    if isinstance(check, str):
        return check
    if isinstance(check, Formula) and check.operator == "not":
        return check.parts[0]
    return Formula("not", [check])


def _joined(operator: Literal["all", "any"], checks: tuple[Check, ...], settled_by: bool) -> Check:
    if settled_by in checks:
        return settled_by
    parts: list[Check] = [check for check in dict.fromkeys(checks) if not isinstance(check, bool)]
    if len(parts) < 2:
        return parts[0] if parts else not settled_by
    formula = Formula(operator, parts)
    return formula if formula.depth <= _MAX_DEPTH else OPAQUE


class Reach:
    """When the point at which a reader stands is reached. A way out that is FREE counts as not taken."""

    def __init__(self) -> None:
        self._to_call: Check = True  # From the script's start to the innermost call.
        self._to_branch: Check = True  # From there to the innermost branch.
        self._left: dict[Leaving, Check] = {}  # When that branch has been left already.

    @property
    def now(self) -> Check:
        return all_of(self._to_call, self.in_call)

    @property
    def in_call(self) -> Check:
        if not self._left:
            return self._to_branch
        return all_of(self._to_branch, *map(negated, self._left.values()))

    @property
    def skipped(self) -> Check:
        """When a `continue` in the innermost branch has passed this point by."""
        return self._left.get("continue", False)

    def leave(self, how: Leaving, when: Check = True) -> None:
        still_here = (negated(check) for other, check in self._left.items() if other != how)
        self._left[how] = any_of(self._left.get(how, False), all_of(when, *still_here))

    @contextmanager
    def inside(self, check: Check = True, *absorbed: Leaving) -> Iterator[None]:
        """A stretch that runs if `check` holds. To leave it in an `absorbed` way leaves nothing around it."""
        to_call, to_branch, left = self._to_call, self._to_branch, self._left
        if "return" in absorbed:
            self._to_call, self._to_branch = self.now, check
        else:
            self._to_branch = all_of(self.in_call, check)
        self._left = {}
        yield
        inner = self._left
        self._to_call, self._to_branch, self._left = to_call, to_branch, left
        for how, when in inner.items():
            if how not in absorbed and depends_on_event(when := all_of(check, when)):
                self.leave(how, when)
