"""What each event understands in a hook's answer."""

from typing import Literal, NamedTuple

from hookctl.claude.events import EVENTS
from hookctl.claude.shapes import FLAG, LIST, OBJECT, TEXT, TEXTS, Shape, Test, each, one_of

Audience = Literal["user", "claude", "nobody"]

# The top level of a JSON answer. Claude Code ignores other keys.
COMMON_FIELDS: dict[str, Shape] = {
    **each("continue suppressOutput", FLAG),
    **each("stopReason systemMessage terminalSequence reason", TEXT),
    "decision": one_of("approve", "block"),
    "hookSpecificOutput": OBJECT,
}

_ANY = Test("anything", lambda _: True)
_CONTEXT: dict[str, Shape] = {"additionalContext": TEXT}
_PERMISSION: dict[str, Shape] = {
    "permissionDecision": one_of("allow", "deny", "ask", "defer"),
    "permissionDecisionReason": TEXT,
}
_VERDICT = {
    "behavior!": one_of("allow", "deny"),
    "message": TEXT,
    "interrupt": FLAG,
    "updatedInput": OBJECT,
    "updatedPermissions": LIST,
}
_FORM: dict[str, Shape] = {"action": one_of("accept", "decline", "cancel"), "content": OBJECT}
# The fields of `hookSpecificOutput`, beside `hookEventName`. Other events have no such object.
SPECIFIC_FIELDS: dict[str, dict[str, Shape]] = {
    **dict.fromkeys(("PostToolUseFailure", "PostToolBatch", "Stop", "SubagentStart"), _CONTEXT),
    **dict.fromkeys(("SubagentStop", "PostModelSwitch", "Setup", "Notification"), _CONTEXT),
    **dict.fromkeys(("CwdChanged", "FileChanged"), {"watchPaths": TEXTS}),  # noqa: RUF024
    **dict.fromkeys(("Elicitation", "ElicitationResult"), _FORM),
    "PreToolUse": {**_PERMISSION, "updatedInput": OBJECT, **_CONTEXT},
    "PreSkillShellCommand": {**_PERMISSION, "updatedInput": OBJECT},
    "PreModelSwitch": {**_PERMISSION, "permissionDecision": one_of("allow", "deny", "ask")},
    "PermissionRequest": {"decision!": _VERDICT},
    "PermissionDenied": {"retry": FLAG},
    "PostToolUse": {
        **_CONTEXT,
        "classifierContext": TEXT,
        **each("updatedToolOutput updatedMCPToolOutput", _ANY),
    },
    "UserPromptSubmit": {**_CONTEXT, "sessionTitle": TEXT, "suppressOriginalPrompt": FLAG},
    "UserPromptExpansion": {**_CONTEXT, "suppressOriginalPrompt": FLAG},
    "SessionStart": {
        **_CONTEXT,
        **each("initialUserMessage sessionTitle", TEXT),
        "watchPaths": TEXTS,
        "reloadSkills": FLAG,
    },
    "MessageDisplay": {"displayContent": TEXT},
    "WorktreeCreate": {"worktreePath!": TEXT},
}

# Blocking one of these makes Claude work on, so a hook that merely could not run never blocks them.
LOOPING_EVENTS = frozenset({"Stop", "SubagentStop", "TaskCompleted", "TeammateIdle"})
_REASON_TO_CLAUDE = LOOPING_EVENTS | {"PreToolUse", "PostToolUse", "PostToolUseFailure", "TaskCreated"}
_ERRORS_UNSEEN = frozenset(
    {"ConfigChange", "DirectoryAdded", "InstructionsLoaded", "Interrupt", "MessageDisplay", "Notification"}
    | {"PermissionDenied", "PermissionRequest", "StopFailure", "WorktreeRemove"}
)
_STDOUT_IS_CONTEXT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion", "PostModelSwitch")
_CONTEXT_UNUSED = ("Setup", "Notification")


class Answers(NamedTuple):
    blocks: str  # What exit code 2 or `"decision": "block"` does; without this, nothing.
    reason_to: Audience  # Who reads the stderr of exit code 2.
    fields: tuple[str, ...]  # What `hookSpecificOutput` may hold beside `hookEventName`.
    takes_context: bool  # Whether `additionalContext` reaches Claude.
    stdout_is_context: bool  # Whether plain text does, on exit code 0.


def answers_of(event: str) -> Answers:
    fields = tuple(key.rstrip("!") for key in SPECIFIC_FIELDS.get(event, ()))
    return Answers(
        EVENTS[event].blocks,
        "claude" if event in _REASON_TO_CLAUDE else "nobody" if event in _ERRORS_UNSEEN else "user",
        fields,
        "additionalContext" in fields and event not in _CONTEXT_UNUSED,
        event in _STDOUT_IS_CONTEXT,
    )
