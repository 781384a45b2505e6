"""Claude Code's hook events, as observed in the version below: one record for each."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from hookctl.claude.shapes import FLAG, LIST, OBJECT, TEXT, TEXTS, Shape, Test, each, one_of
from hookctl.files.values import Json

OBSERVED_VERSION = "2.1.358"
MAX_CONTEXT = 10_000  # Characters. Of a hook's longer text, Claude gets a preview and a file's name.
HANDLER_TYPES = ("command", "http", "mcp_tool", "prompt", "agent")
Audience = Literal["user", "claude", "nobody"]

# Any event's input may hold these.
COMMON_INPUT = (
    *("session_id", "transcript_path", "cwd", "hook_event_name", "prompt_id", "permission_mode"),
    *("agent_id", "agent_type", "effort", "model", "context_window"),
)
# The top level of a JSON answer. Claude Code ignores other keys.
COMMON_ANSWER: dict[str, Shape] = {
    **each("continue suppressOutput", FLAG),
    **each("stopReason systemMessage terminalSequence reason", TEXT),
    "decision": one_of("approve", "block"),
    "hookSpecificOutput": OBJECT,
}


class Event(NamedTuple):
    when: str
    types: tuple[str, ...] = HANDLER_TYPES[:3]  # The handler types that run.
    timeout: float = 600  # The default for a command, in seconds.
    caps_plugins: bool = False  # A plugin's own `timeout` cannot lengthen that.
    repeats_on: str = ""  # If it fires all the time: Claude waits for it on every such thing.
    is_guard: bool = False  # A malformed or misplaced hook for it makes Claude Code drop the whole file.

    matches: str = ""  # The input field that a matcher is tested against; without one, it is ignored.
    matcher_values: tuple[str, ...] = ()  # All that field's values, unless users choose them.
    matcher_lists: bool = True  # Whether a plain matcher may hold commas, spaces and hyphens.

    sample: Mapping[str, Any] = {}  # Its input, without a tool call. Text that starts with "./" is a path.
    optional: tuple[str, ...] = ()  # The other fields of its input.
    subject: str = ""  # The field that a hook most often cares about, if that is not the matcher's.
    has_prompt_id: bool = True
    has_env_file: bool = False  # Whether CLAUDE_ENV_FILE is set.

    blocks: str = ""  # What exit code 2 or `"decision": "block"` does; without this, nothing.
    loops: bool = False  # Blocking makes Claude work on, so a hook that merely could not run never blocks.
    reason_to: Audience = "user"  # Who reads the stderr of exit code 2.
    answer: Mapping[str, Shape] = {}  # What `hookSpecificOutput` may hold beside `hookEventName`.
    drops_context: bool = False  # It accepts `additionalContext`, and does nothing with it.
    stdout_is_context: bool = False  # Whether plain text reaches Claude, on exit code 0.

    @property
    def has_tool(self) -> bool:
        """Whether it is about one tool call. Only then is a handler's `if` evaluated."""
        return self.matches == "tool_name"

    @property
    def input_fields(self) -> list[str]:
        """All that its input may hold, beside `COMMON_INPUT`."""
        call = ("tool_name", "tool_input") if self.has_tool else ()
        return [field for field in (*call, *self.sample, *self.optional) if field not in COMMON_INPUT]

    @property
    def answer_fields(self) -> list[str]:
        return [key.rstrip("!") for key in self.answer]

    @property
    def takes_context(self) -> bool:
        """Whether `additionalContext` reaches Claude."""
        return "additionalContext" in self.answer and not self.drops_context


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


SAMPLE_CALL_ID = "toolu_01HookctlTestCall00000000"
_MODE = {"permission_mode": "default"}
_MODEL = {
    "effort": {"level": "medium"},
    "model": "claude-opus-5-6",
    "context_window": {"context_window_size": 1000000},
}
_TURN = _MODE | _MODEL
_CALL = {**_TURN, "tool_use_id": SAMPLE_CALL_ID}
_AGENT = {"agent_id": "a0123456789abcdef", "agent_type": "general-purpose"}
_STOP = {
    "stop_hook_active": False,
    "last_assistant_message": "Done.",
    "background_tasks": [],
    "session_crons": [],
}
_TASK = {"task_id": "1", "task_subject": "Add a test", "task_description": "Cover the new option."}
_FORM = {"mcp_server_name": "example", "mode": "form"}
_SKILL = {"command_name": "example", "command_source": "projectSettings"}
_SWITCH = {
    "from_model": "claude-opus-5-6",
    "to_model": "claude-sonnet-5-6",
    "requested_model": "sonnet",
    "source": "command",
    "context_tokens": 0,
    "prompt_cache_warm": False,
    "cache_ttl": "5m",
    "estimated_cache_write_usd": 0,
    "pricing": "catalog",
}

_CONTEXT: dict[str, Shape] = {"additionalContext": TEXT}
_PERMISSION: dict[str, Shape] = {
    "permissionDecision": one_of("allow", "deny", "ask", "defer"),
    "permissionDecisionReason": TEXT,
}
_FORM_ANSWER: dict[str, Shape] = {"action": one_of("accept", "decline", "cancel"), "content": OBJECT}

# In the order of the /hooks menu.
EVENTS = {
    "PreToolUse": Event(
        "before a tool call",
        HANDLER_TYPES,
        repeats_on="call that it matches",
        is_guard=True,
        matches="tool_name",
        sample=_CALL,
        optional=("mcp_server",),
        blocks="blocks the call",
        reason_to="claude",
        answer={**_PERMISSION, "updatedInput": OBJECT, **_CONTEXT},
    ),
    "PostToolUse": Event(
        "after a tool call",
        HANDLER_TYPES,
        repeats_on="call that it matches",
        matches="tool_name",
        sample={**_CALL, "tool_response": {}, "duration_ms": 25},
        optional=("mcp_server",),
        blocks="sends the reason to Claude",
        reason_to="claude",
        answer={
            **_CONTEXT,
            "classifierContext": TEXT,
            **each("updatedToolOutput updatedMCPToolOutput", Test("anything", lambda _: True)),
        },
    ),
    "PostToolUseFailure": Event(
        "after a tool call fails",
        HANDLER_TYPES,
        matches="tool_name",
        sample={**_CALL, "error": "Exit code 1", "is_interrupt": False, "duration_ms": 25},
        optional=("mcp_server",),
        blocks="sends the reason to Claude",
        reason_to="claude",
        answer=_CONTEXT,
    ),
    "PostToolBatch": Event(
        "after a batch of tool calls",
        HANDLER_TYPES,
        repeats_on="batch of calls",
        sample={**_TURN, "tool_calls": []},
        subject="tool_calls",
        blocks="ends the turn",
        answer=_CONTEXT,
    ),
    "PermissionDenied": Event(
        "after auto mode refuses a call",
        HANDLER_TYPES,
        matches="tool_name",
        sample={**_CALL, "permission_mode": "auto", "reason": "Blocked by classifier"},
        optional=("mcp_server",),
        reason_to="nobody",
        answer={"retry": FLAG},
    ),
    "Notification": Event(
        "when Claude Code notifies you",
        matches="notification_type",
        matcher_values=_words(
            "permission_prompt idle_prompt auth_success auth_storage_failure elicitation_dialog "
            "elicitation_url_dialog elicitation_complete elicitation_response agent_needs_input "
            "agent_completed worker_permission_prompt plugin_notification quota_auto_resume_fired "
            "quota_auto_resume_stale quota_auto_resume_disabled"
        ),
        sample={"message": "Claude needs your permission", "notification_type": "permission_prompt"},
        optional=("title",),
        subject="message",
        reason_to="nobody",
        answer=_CONTEXT,
        drops_context=True,
    ),
    "UserPromptSubmit": Event(
        "when you send a prompt",
        HANDLER_TYPES,
        timeout=30,
        repeats_on="prompt",
        sample={**_MODE, "prompt": "Explain this project."},
        optional=("source", "session_title", "attachments"),
        subject="prompt",
        blocks="rejects the prompt",
        answer={**_CONTEXT, "sessionTitle": TEXT, "suppressOriginalPrompt": FLAG},
        stdout_is_context=True,
    ),
    "UserPromptExpansion": Event(
        "when a slash command expands",
        HANDLER_TYPES,
        matches="command_name",
        sample={
            **_MODE,
            "prompt": "/example",
            "expansion_type": "slash_command",
            "command_args": "",
            **_SKILL,
        },
        subject="prompt",
        blocks="rejects the command",
        answer={**_CONTEXT, "suppressOriginalPrompt": FLAG},
        stdout_is_context=True,
    ),
    "SessionStart": Event(
        "when a session starts or resumes",
        ("command",),
        matches="source",
        matcher_values=_words("startup resume clear compact fork"),
        sample={"source": "startup"},
        optional=_words(
            "session_title seconds_since_last_response context_tokens prompt_cache_likely_expired "
            "estimated_cache_write_usd"
        ),
        has_prompt_id=False,
        has_env_file=True,
        answer={
            **_CONTEXT,
            **each("initialUserMessage sessionTitle", TEXT),
            "watchPaths": TEXTS,
            "reloadSkills": FLAG,
        },
        stdout_is_context=True,
    ),
    "Stop": Event(
        "when Claude ends its turn",
        HANDLER_TYPES,
        sample=_TURN | _STOP,
        subject="last_assistant_message",
        blocks="makes Claude continue",
        loops=True,
        reason_to="claude",
        answer=_CONTEXT,
    ),
    "StopFailure": Event(
        "when an API error ends the turn",
        matches="error",
        matcher_values=_words(
            "rate_limit overloaded authentication_failed oauth_org_not_allowed account_on_hold "
            "verification_required billing_error invalid_request model_not_found server_error "
            "max_output_tokens cloud_credential_error unknown"
        ),
        matcher_lists=False,
        sample={**_MODEL, "error": "rate_limit", "last_assistant_message": "API Error: 429"},
        optional=("error_details",),
        reason_to="nobody",
    ),
    "Interrupt": Event(
        "when a turn is interrupted",
        matches="source",
        matcher_values=("user", "session", "system"),
        sample={**_TURN, "source": "user", "reason": "stop", "via": "terminal"},
        reason_to="nobody",
    ),
    "SubagentStart": Event("when a subagent starts", matches="agent_type", sample=_AGENT, answer=_CONTEXT),
    "SubagentStop": Event(
        "when a subagent ends",
        HANDLER_TYPES,
        matches="agent_type",
        sample={**_TURN, **_AGENT, **_STOP, "agent_transcript_path": ""},
        subject="last_assistant_message",
        blocks="makes the subagent continue",
        loops=True,
        reason_to="claude",
        answer=_CONTEXT,
    ),
    "PreCompact": Event(
        "before compaction",
        matches="trigger",
        matcher_values=("manual", "auto"),
        sample={"trigger": "manual", "custom_instructions": None},
        subject="custom_instructions",
        blocks="blocks compaction",
        stdout_is_context=True,  # It goes into the prompt that asks for the summary.
    ),
    "PostCompact": Event(
        "after compaction",
        matches="trigger",
        matcher_values=("manual", "auto"),
        sample={"trigger": "manual", "compact_summary": "The user asked about this project."},
    ),
    "PreModelSwitch": Event(
        "before the model changes",
        matches="to_model",
        sample=_SWITCH,
        subject="requested_model",
        blocks="blocks the switch",
        answer={**_PERMISSION, "permissionDecision": one_of("allow", "deny", "ask")},
    ),
    "PostModelSwitch": Event(
        "after the model changes", matches="to_model", sample=_SWITCH, answer=_CONTEXT, stdout_is_context=True
    ),
    "SessionEnd": Event(
        "when a session ends",
        timeout=1.5,
        caps_plugins=True,
        matches="reason",
        matcher_values=_words("clear resume logout prompt_input_exit other"),
        sample={"reason": "prompt_input_exit"},
    ),
    "PermissionRequest": Event(
        "before a permission prompt",
        HANDLER_TYPES[:4],
        is_guard=True,
        matches="tool_name",
        sample={**_TURN, "permission_suggestions": []},
        optional=("tool_use_id", "mcp_server"),
        reason_to="nobody",
        answer={
            "decision!": {
                "behavior!": one_of("allow", "deny"),
                "message": TEXT,
                "interrupt": FLAG,
                "updatedInput": OBJECT,
                "updatedPermissions": LIST,
            }
        },
    ),
    "Setup": Event(
        "on claude --init or --maintenance",
        ("command",),
        matches="trigger",
        matcher_values=("init", "maintenance"),
        sample={"trigger": "init"},
        has_prompt_id=False,
        has_env_file=True,
        answer=_CONTEXT,
        drops_context=True,
    ),
    "TeammateIdle": Event(
        "before a teammate goes idle",
        HANDLER_TYPES,
        sample={**_MODE, "teammate_name": "reviewer", "team_name": "example"},
        subject="teammate_name",
        blocks="keeps the teammate working",
        loops=True,
        reason_to="claude",
    ),
    "TaskCreated": Event(
        "when a task is created",
        HANDLER_TYPES,
        sample=_TASK,
        optional=("teammate_name", "team_name"),
        subject="task_subject",
        blocks="blocks the task",
        reason_to="claude",
    ),
    "TaskCompleted": Event(
        "when a task is marked done",
        HANDLER_TYPES,
        sample=_TASK,
        optional=("teammate_name", "team_name"),
        subject="task_subject",
        blocks="keeps the task open",
        loops=True,
        reason_to="claude",
    ),
    "Elicitation": Event(
        "when an MCP server asks for input",
        matches="mcp_server_name",
        sample={
            **_FORM,
            "message": "What is your name?",
            "requested_schema": {"type": "object", "properties": {"name": {"type": "string"}}},
        },
        optional=("url", "elicitation_id"),
        subject="message",
        blocks="declines",
        answer=_FORM_ANSWER,
    ),
    "ElicitationResult": Event(
        "after you answer an MCP server",
        matches="mcp_server_name",
        sample={**_FORM, "action": "cancel"},
        optional=("content", "elicitation_id"),
        subject="content",
        blocks="declines",
        answer=_FORM_ANSWER,
    ),
    "ConfigChange": Event(
        "when a settings file changes",
        matches="source",
        matcher_values=_words("user_settings project_settings local_settings policy_settings skills"),
        sample={"source": "project_settings", "file_path": "./.claude/settings.json"},
        subject="file_path",
        blocks="ignores the change",
        reason_to="nobody",
    ),
    "InstructionsLoaded": Event(
        "when a CLAUDE.md or rule loads",
        matches="load_reason",
        matcher_values=_words("session_start nested_traversal path_glob_match include compact"),
        sample={"file_path": "./CLAUDE.md", "memory_type": "Project", "load_reason": "session_start"},
        optional=("globs", "trigger_file_path", "parent_file_path"),
        subject="file_path",
        has_prompt_id=False,
        reason_to="nobody",
    ),
    "WorktreeCreate": Event(
        "in place of creating a worktree",
        sample={"name": "example"},
        subject="name",
        blocks="fails the creation",
        answer={"worktreePath!": TEXT},
    ),
    "WorktreeRemove": Event(
        "when a worktree is removed",
        # A hook for this event deletes the folder that it is given, so that must be nobody's.
        sample={"worktree_path": "./.claude/worktrees/hookctl-test-no-such-worktree"},
        subject="worktree_path",
        reason_to="nobody",
    ),
    "CwdChanged": Event(
        "after Claude changes folder",
        sample={"old_cwd": "./..", "new_cwd": "./"},
        subject="new_cwd",
        has_env_file=True,
        answer={"watchPaths": TEXTS},
    ),
    "FileChanged": Event(
        "when a watched file changes",
        matches="file_path",
        matcher_lists=False,
        sample={"file_path": "./example.txt", "event": "change"},
        has_env_file=True,
        answer={"watchPaths": TEXTS},
    ),
    "DirectoryAdded": Event(
        "after /add-dir",
        matches="source",
        matcher_values=("slash_command", "register_repo_root"),
        sample={"directory": "./", "source": "slash_command"},
        subject="directory",
        reason_to="nobody",
    ),
    "MessageDisplay": Event(
        "while a reply is shown",
        timeout=10,
        repeats_on="piece of a reply",
        sample={"turn_id": "turn", "message_id": "message", "index": 0, "final": True, "delta": "Done."},
        subject="delta",
        reason_to="nobody",
        answer={"displayContent": TEXT},
    ),
    "PreSkillShellCommand": Event(
        "before a skill's inline shell",
        is_guard=True,
        matches="tool_name",
        sample={**_CALL, **_SKILL, "invoked_by": "user"},
        optional=("mcp_server",),
        blocks="blocks it",
        answer={**_PERMISSION, "updatedInput": OBJECT},
    ),
}

GUARD_EVENTS = frozenset(name for name, event in EVENTS.items() if event.is_guard)
TOOL_EVENTS = frozenset(name for name, event in EVENTS.items() if event.has_tool)


def timeout_of(event: str, handler: Json, in_plugin: bool) -> float:
    """How many seconds Claude Code gives a command hook."""
    record = EVENTS[event]
    seconds: float = handler.get("timeout", record.timeout)
    if in_plugin and record.caps_plugins:
        return min(seconds, record.timeout)
    return seconds
