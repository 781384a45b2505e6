"""The input that Claude Code sends to a hook, for every event."""

import os
import re
from pathlib import Path

from hookctl.claude.events import TOOL_EVENTS
from hookctl.claude.site import Site
from hookctl.files.values import Json, as_object, copied
from hookctl.firing.tool_samples import tool_input, tool_response, tool_taking

_MODEL, _OTHER_MODEL = "claude-opus-5-6", "claude-sonnet-5-6"
_CALL_ID = "toolu_01HookctlTestCall00000000"
_MODE = {"permission_mode": "default"}
_THINKING = {
    "effort": {"level": "medium"},
    "model": _MODEL,
    "context_window": {"context_window_size": 1000000},
}
_TURN = _MODE | _THINKING
_AGENT = {"agent_id": "a0123456789abcdef", "agent_type": "general-purpose"}
_STOP = {
    "stop_hook_active": False,
    "last_assistant_message": "Done.",
    "background_tasks": [],
    "session_crons": [],
}
_TASK = {"task_id": "1", "task_subject": "Add a test", "task_description": "Cover the new option."}
_FORM = {"mcp_server_name": "example", "mode": "form"}
_SWITCH = {
    "from_model": _MODEL,
    "to_model": _OTHER_MODEL,
    "requested_model": "sonnet",
    "source": "command",
    "context_tokens": 0,
    "prompt_cache_warm": False,
    "cache_ttl": "5m",
    "estimated_cache_write_usd": 0,
    "pricing": "catalog",
}
_SKILL = {"command_name": "example", "command_source": "projectSettings"}
_CALL = {**_TURN, "tool_use_id": _CALL_ID}
# Text that starts with "./" is a path below the working folder.
_SAMPLES: dict[str, Json] = {
    "PreToolUse": _CALL,
    "PostToolUse": {**_CALL, "duration_ms": 25},
    "PostToolUseFailure": {**_CALL, "error": "Exit code 1", "is_interrupt": False, "duration_ms": 25},
    "PostToolBatch": _TURN,
    "PermissionDenied": {**_CALL, "permission_mode": "auto", "reason": "Blocked by classifier"},
    "PermissionRequest": {**_TURN, "permission_suggestions": []},
    "PreSkillShellCommand": {**_CALL, **_SKILL, "invoked_by": "user"},
    "Notification": {"message": "Claude needs your permission", "notification_type": "permission_prompt"},
    "UserPromptSubmit": {**_MODE, "prompt": "Explain this project."},
    "UserPromptExpansion": {
        **_MODE,
        **_SKILL,
        "expansion_type": "slash_command",
        "command_args": "",
        "prompt": "/example",
    },
    "SessionStart": {"source": "startup"},
    "SessionEnd": {"reason": "prompt_input_exit"},
    "Setup": {"trigger": "init"},
    "Stop": _TURN | _STOP,
    "StopFailure": {**_THINKING, "error": "rate_limit", "last_assistant_message": "API Error: 429"},
    "Interrupt": {**_TURN, "source": "user", "reason": "stop", "via": "terminal"},
    "SubagentStart": _AGENT,
    "SubagentStop": _TURN | _AGENT | _STOP,
    "PreCompact": {"trigger": "manual", "custom_instructions": None},
    "PostCompact": {"trigger": "manual", "compact_summary": "The user asked about this project."},
    "PreModelSwitch": _SWITCH,
    "PostModelSwitch": _SWITCH,
    "TeammateIdle": {**_MODE, "teammate_name": "reviewer", "team_name": "example"},
    "TaskCreated": _TASK,
    "TaskCompleted": _TASK,
    "Elicitation": {
        **_FORM,
        "message": "What is your name?",
        "requested_schema": {"type": "object", "properties": {"name": {"type": "string"}}},
    },
    "ElicitationResult": {**_FORM, "action": "cancel"},
    "ConfigChange": {"source": "project_settings", "file_path": "./.claude/settings.json"},
    "InstructionsLoaded": {
        "file_path": "./CLAUDE.md",
        "memory_type": "Project",
        "load_reason": "session_start",
    },
    "WorktreeCreate": {"name": "example"},
    # A hook for this event deletes the folder that it is given, so that must be nobody's.
    "WorktreeRemove": {"worktree_path": "./.claude/worktrees/hookctl-test-no-such-worktree"},
    "CwdChanged": {"old_cwd": "./..", "new_cwd": "./"},
    "FileChanged": {"file_path": "./example.txt", "event": "change"},
    "DirectoryAdded": {"directory": "./", "source": "slash_command"},
    "MessageDisplay": {
        "turn_id": "turn",
        "message_id": "message",
        "index": 0,
        "final": True,
        "delta": "Done.",
    },
}
_BEFORE_ANY_PROMPT = ("SessionStart", "Setup", "InstructionsLoaded")


def sample_payload(event: str, site: Site, given: Json | None = None) -> Json:
    """A realistic input for `event`, in a new session. The fields in `given` win, `tool_input`'s too."""
    given = given or {}
    session, cwd = str(given.get("session_id") or _new_id()), str(given.get("cwd") or site.start)
    transcript = str(transcript_path(site, session))
    payload: Json = {"session_id": session, "transcript_path": transcript, "cwd": cwd}
    if event not in _BEFORE_ANY_PROMPT:
        payload["prompt_id"] = _new_id()
    payload["hook_event_name"] = event
    for key, value in copied(_SAMPLES[event]).items():
        is_path = isinstance(value, str) and value.startswith("./")
        payload[key] = os.path.normpath(os.path.join(cwd, value)) if is_path else value
    if event == "SubagentStop":
        payload["agent_transcript_path"] = transcript
    if event == "PostToolBatch":
        given = dict(given)
        named: Json = {key: given.pop(key) for key in ("tool_name", "tool_input") if key in given}
        call = _tool_call(named, cwd, site)
        payload["tool_calls"] = [{**call, "tool_use_id": _CALL_ID, "tool_response": "Done."}]
    if event in TOOL_EVENTS:
        given = given | _tool_call(given, cwd, site)
    if event == "PostToolUse":
        payload["tool_response"] = tool_response(given["tool_name"], given["tool_input"])
    return payload | given | {"hook_event_name": event}


def input_fields(event: str) -> list[str]:
    """The top-level fields that a hook for `event` can count on."""
    return list(sample_payload(event, Site(Path("/"))))


def transcript_path(site: Site, session: str) -> Path:
    project = re.sub(r"[^A-Za-z0-9]", "-", str(site.start))
    return (site.config or site.start / ".claude") / "projects" / project / f"{session}.jsonl"


def _tool_call(given: Json, cwd: str, site: Site) -> Json:
    fields = as_object(given.get("tool_input"))
    tool = str(given.get("tool_name") or tool_taking(fields))
    return {"tool_name": tool, "tool_input": tool_input(tool, fields, cwd, str(site.home or ""))}


def _new_id() -> str:
    digits = os.urandom(15).hex()  # Importing `uuid` takes as long as loading the settings.
    return f"{digits[:8]}-{digits[8:12]}-4{digits[12:15]}-a{digits[15:18]}-{digits[18:]}"
