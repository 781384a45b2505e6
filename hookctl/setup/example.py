"""What a new hook looks at and says, for each event, and an input that makes it say so."""

import re
from enum import Enum
from typing import NamedTuple

from hookctl.claude.events import EVENTS, TOOL_EVENTS
from hookctl.claude.matchers import matches, matches_everything
from hookctl.files.values import Json
from hookctl.firing.answers import answers_of
from hookctl.firing.tool_samples import PATH_FIELDS

TEXT = "<text>"  # Stands in an answer for what the hook has to say.
# The field that a hook for each event most often cares about. Otherwise it is the matcher's.
_SUBJECTS = {
    **dict.fromkeys(("UserPromptSubmit", "UserPromptExpansion"), "prompt"),
    **dict.fromkeys(("Stop", "SubagentStop"), "last_assistant_message"),
    **dict.fromkeys(("TaskCreated", "TaskCompleted"), "task_subject"),
    **dict.fromkeys(("Notification", "Elicitation"), "message"),
    **dict.fromkeys(("ConfigChange", "InstructionsLoaded"), "file_path"),
    "PostToolBatch": "tool_calls",
    "PreCompact": "custom_instructions",
    "PreModelSwitch": "requested_model",
    "TeammateIdle": "teammate_name",
    "ElicitationResult": "content",
    "WorktreeCreate": "name",
    "WorktreeRemove": "worktree_path",
    "CwdChanged": "new_cwd",
    "DirectoryAdded": "directory",
    "MessageDisplay": "delta",
}
_STRUCTURED = ("tool_input", "tool_calls", "content")
_TOOL_SUBJECTS = {
    **dict.fromkeys(("Bash", "PowerShell", "Monitor"), "command"),
    **PATH_FIELDS,
    "WebFetch": "url",
}


class Form(Enum):
    JSON = "json"
    EXIT = "exit"  # Exit code 2, with the reason on stderr.
    UNREAD = "unread"  # Claude Code does nothing with the answer.
    WORKTREE = "worktree"


class Example(NamedTuple):
    event: str
    subject: tuple[str, ...]  # The keys that lead to the field that it reads.
    marker: str  # It answers only when the subject holds this; without one, always.
    form: Form
    effect: str
    answer: Json
    input: Json  # Given to `hookctl test`, this gets the answer.

    @property
    def structured(self) -> bool:
        return self.subject[-1] in _STRUCTURED


def example_for(name: str, event: str, matcher: str | None) -> Example:
    """One that could get in Claude's way waits for a marker, and so is harmless until it is edited."""
    given = {EVENTS[event].matches: value} if (value := _matching_value(event, matcher)) else {}
    subject: tuple[str, ...] = (_SUBJECTS.get(event) or EVENTS[event].matches,)
    if event in TOOL_EVENTS:
        subject = ("tool_input", *filter(None, [_TOOL_SUBJECTS.get(value or "Bash")]))
    form, effect, answer = _answer_for(event)
    intrudes = EVENTS[event].blocks or event in TOOL_EVENTS or event == "MessageDisplay"
    marker = f"try-{name}" if intrudes and form is not Form.WORKTREE else ""
    return Example(event, subject, marker, form, effect, answer, given | _holding(subject, marker))


def _answer_for(event: str) -> tuple[Form, str, Json]:
    def specific(effect: str, **fields: object) -> tuple[Form, str, Json]:
        return Form.JSON, effect, {"hookSpecificOutput": {"hookEventName": event, **fields}}

    answers = answers_of(event)
    if "worktreePath" in answers.fields:
        return Form.WORKTREE, "Claude Code leaves the making to this hook, and reads the path it prints.", {}
    if "permissionDecision" in answers.fields:
        effect = f'"deny" {answers.blocks}; "ask" leaves it to you. Silence changes nothing.'
        return specific(effect, permissionDecision="deny", permissionDecisionReason=TEXT)
    if "decision" in answers.fields:
        return specific("This refuses in your place.", decision={"behavior": "deny", "message": TEXT})
    if "retry" in answers.fields:
        return specific("This tells Claude that it may try the call again.", retry=True)
    if "displayContent" in answers.fields:
        return specific("This is shown in place of that part of the reply.", displayContent=TEXT)
    if answers.takes_context and (not answers.blocks or event.startswith("PostTool")):
        return specific("Claude reads this, so keep it short.", additionalContext=TEXT)
    if answers.blocks:
        return Form.EXIT, f"Exit code 2 {answers.blocks}; the reason goes on stderr.", {}
    if answers.reason_to == "nobody" or event == "SessionEnd":
        return Form.UNREAD, "This event is for side effects: only `hookctl test` shows what is printed.", {}
    return Form.JSON, "This is shown to you, and not to Claude.", {"systemMessage": TEXT}


def _matching_value(event: str, matcher: str | None) -> str:
    """Something that the matcher selects, as far as that can be guessed for a regular expression."""
    if matcher is None or matches_everything(event, matcher):
        return ""
    plain = re.sub(r"\.[*+]", "example", re.sub(r"\(\?:|[\\^$()]", "", matcher)).replace("*", "")
    parts = [part.strip() for part in re.split(r"[|,]", plain)]
    guesses = [*parts, *(_TOOL_SUBJECTS if event in TOOL_EVENTS else ())]
    guesses.sort(key=lambda guess: guess not in _TOOL_SUBJECTS)
    return next((guess for guess in guesses if guess and matches(event, matcher, guess)), "")


def _holding(subject: tuple[str, ...], marker: str) -> Json:
    if not marker:
        return {}
    if subject == ("tool_calls",):
        return {"tool_input": {"command": f"echo {marker}"}}
    if len(subject) == 2:
        return {subject[0]: {subject[1]: f"echo {marker}" if subject[1] == "command" else marker}}
    return {subject[0]: {"text": marker} if subject[0] in _STRUCTURED else marker}
