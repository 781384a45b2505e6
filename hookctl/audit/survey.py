"""One audit in progress: the tree that it reads and the results so far."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from hookctl.audit.report import MOMENTS, Finding, Report, Run, Spot, Unread
from hookctl.audit.rules import RULES, SEVERITIES, at_least, lower_of
from hookctl.audit.view import ROOT, View
from hookctl.claude.events import OBSERVED_VERSION
from hookctl.files.document import MAX_BYTES, Document, JsonDocument, read_json
from hookctl.files.tree import Unreadable
from hookctl.files.values import Pointer, compact, value_at
from hookctl.masking import mask_text, mask_value

SKIPPED = f"Claude Code {OBSERVED_VERSION} skips this, but another version or system may not"
TOO_MUCH = "the repository runs too much code to follow"
_MAX_EVIDENCE = 200
_MAX_STEPS = 2_000_000


def excerpt(text: str, limit: int = _MAX_EVIDENCE) -> str:
    """Masked before it is cut, since half a credential would not be recognised."""
    text = mask_text(" ".join(text[: 20 * limit].split())[: 10 * limit])
    return text if len(text) <= limit else text[: limit - 1] + "…"


class Survey:
    def __init__(self, tree: View, is_made_here: Callable[[Path], bool]) -> None:
        self.tree = tree
        self.is_made_here = is_made_here  # Whether a file is the user's own cache or installed package.
        self.runs: list[Run] = []
        self.steps_left = _MAX_STEPS
        self.remembered: dict[object, Any] = {}  # Work that several hooks would otherwise repeat.
        self._findings: dict[tuple[str, str, int, str], Finding] = {}
        self._unread: dict[str, str] = {}

    def report(self, rule: str, spot: Spot, message: str) -> None:
        severity = lower_of(RULES[rule].severity, "low" if rule in spot.ordinary else spot.ceiling)
        key = (rule, spot.file, spot.line, message)
        if key not in self._findings or not at_least(self._findings[key].severity, severity):
            text = excerpt(message, 400) + (f" ({spot.caveat})" if spot.caveat else "")
            via = tuple(name for name in dict.fromkeys(spot.via) if name != spot.file)
            self._findings[key] = Finding(
                rule, severity, spot.file, spot.line, via, text, excerpt(spot.evidence)
            )

    def give_up(self, file: str, reason: str) -> None:
        self._unread.setdefault(file, reason)

    def spot(self, path: Path, origin: Spot | None = None) -> Spot:
        """The top of a file, reached from `origin`."""
        name = self.tree.name_of(path)
        spot = origin._replace(via=(*origin.via, origin.file)) if origin else Spot(name)
        written = path.relative_to(ROOT).as_posix() if path.is_relative_to(ROOT) else name
        link = () if written.lower() == name.lower() or ".." in path.parts else (written,)
        return spot._replace(file=name, line=1, evidence="", via=(*spot.via, *link))

    def spot_in(self, document: Document, pointer: Pointer, origin: Spot | None = None) -> Spot:
        """A value in a parsed file."""
        value = mask_value(value_at(document.value, pointer), pointer[-1] if pointer else "")
        key = f"{compact(pointer[-1])}: " if pointer and isinstance(pointer[-1], str) else ""
        spot = self.spot(document.path, origin)
        return spot._replace(line=document.position(pointer).line, evidence=key + compact(value))

    def data(self, path: Path) -> bytes | None:
        """The tree notes a file that cannot be read."""
        try:
            return self.tree.read(path, MAX_BYTES)
        except Unreadable:
            return None

    def text(self, path: Path) -> str | None:
        data = self.data(path)
        return None if data is None else data.decode("utf-8-sig", "replace")

    def json(self, path: Path) -> JsonDocument | None:
        if (key := ("json", self.tree.resolve(path), path)) not in self.remembered:
            self.remembered[key] = read_json(self.tree, path)
        document: JsonDocument | None = self.remembered[key]
        if document and document.fault and document.fault.ours:
            self.give_up(self.tree.name_of(path), document.fault.message)
        return document if document and not document.fault else None

    def finish(self) -> Report:
        unread = [Unread(*item) for item in sorted({**self._unread, **self.tree.unread}.items())]
        for file, reason in unread:
            self.report("unread", Spot(file), f"Not read: {reason}")
        alarms = {(found.file, found.line) for found in self._findings.values() if found.severity != "low"}
        telling = (
            f for f in self._findings.values() if f.rule != "network" or (f.file, f.line) not in alarms
        )
        findings = sorted(telling, key=lambda f: (SEVERITIES.index(f.severity), f.file, f.line))
        runs = sorted(dict.fromkeys(self.runs), key=lambda run: MOMENTS.index(run.when))
        return Report(runs, findings, unread, self.tree.digests)
