"""A guard's objection, and how it is put to Claude and the user."""

from __future__ import annotations

from hookctl.runtime.secrets import find_secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from hookctl.runtime.hook import Answer, Call

DENY = "deny"
ASK = "ask"
_MAX_REASON = 1000


class Verdict:
    def __init__(self, decision: str, loss: str, instead: str) -> None:
        self.decision = decision
        self.loss = loss
        self.instead = instead


def answer(call: Call, verdicts: Iterable[Verdict | None]) -> Answer:
    """The first denial, or else the first question."""
    chosen = None
    for verdict in filter(None, verdicts):
        if verdict.decision == DENY:
            chosen = verdict
            break
        chosen = chosen or verdict
    if chosen is None:
        return None
    reason = f"{_printable(chosen.loss)}. {chosen.instead}. Do not try the same thing another way."
    return call.refuse(chosen.decision, reason)


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def _printable(text: str) -> str:
    """Names come from the command and the disk: they may hold a credential or a terminal escape."""
    for _, start, end in reversed(find_secrets(text)):
        text = text[:start] + "[masked]" + text[end:]
    return "".join(character if character.isprintable() else "?" for character in text[:_MAX_REASON])
