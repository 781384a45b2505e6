"""Small questions that several rules ask about a hook or its event."""

import re

from hookctl.analysis.trace import ProgramStart
from hookctl.claude.events import EVENTS
from hookctl.claude.hooks import Hook
from hookctl.claude.invocation import Code
from hookctl.claude.matchers import matches
from hookctl.files.document import Position
from hookctl.files.values import Pointer

AFTER_THE_CALL = ("PostToolUse", "PostToolUseFailure")
BLOCKED = {
    "PreToolUse": "every call that it matches is blocked",
    "UserPromptSubmit": "every prompt is rejected",
    "PreSkillShellCommand": "every command that it matches is blocked",
}


def position_of(hook: Hook, key: str) -> Position:
    return hook.origin.document.position((*hook.pointer, key))


def group_pointer(hook: Hook) -> Pointer:
    """Where its matcher stands. A handler may be written in place of its group."""
    if len(hook.pointer) > 2 and hook.pointer[-2] == "hooks":
        return hook.pointer[:-2]
    return hook.pointer


def is_shared(hook: Hook) -> bool:
    """Whether everyone who clones the project gets this hook."""
    return hook.origin.level == "project" and not (hook.origin.owner and "@" in hook.origin.owner)


def fires_on(hook: Hook, *tools: str) -> bool:
    return EVENTS[hook.event].has_tool and any(matches(hook.event, hook.matcher, tool) for tool in tools)


def is_gate(event: str) -> bool:
    """Whether its hooks can stop a call or a prompt before it has any effect."""
    return EVENTS[event].is_guard or event == "UserPromptSubmit"


def decides(event: str) -> bool:
    """Whether exit code 2 keeps something from happening."""
    return bool(EVENTS[event].blocks) and event not in (*AFTER_THE_CALL, "WorktreeCreate")


def failure(hook: Hook, absent: Code | None = None) -> str:
    """What comes of a hook that cannot start, perhaps because the script `absent` is not found."""
    if hook.event == "statusLine":
        return "the status line stays blank"
    if hook.event not in EVENTS:
        return f"{hook.event} fails"
    if hook.event not in BLOCKED:
        return "the hook fails each time"
    # Python, uv and dash exit with 2 when they cannot open a script, and 2 means "block".
    exits_2 = absent is not None and not absent.direct and absent.interpreter in ("python", "uv", "sh")
    if (exits_2 or hook.fields.get("onFailure") == "block") and not hook.fields.get("async"):
        return f"the hook fails and {BLOCKED[hook.event]}"
    return "the hook fails and stops nothing"


def failure_at(hook: Hook, step: ProgramStart, absent: Code | None = None) -> str:
    """The same for one of its commands. The hook may carry on after it, or never get as far."""
    if step.fate == "kept" and (step.certain or not step.position):
        return failure(hook, absent)
    if step.position:
        return "this command fails"
    return "the hook goes on without it"


def in_background(hook: Hook) -> bool:
    return hook.fields.get("async") is True or hook.fields.get("asyncRewake") is True


def is_installed_program(code: Code) -> bool:
    """Something that gets installed, not written."""
    is_in_bin = code.path is not None and code.path.parent.name in ("bin", ".bin", "sbin", "Scripts")
    return code.direct and not code.language and is_in_bin


def event_meant_by(name: str) -> str | None:
    """The event that differs only in case and separators."""
    folded = re.sub(r"[-_ ]", "", name.lower())
    return next((event for event in EVENTS if event.lower() == folded), None)
