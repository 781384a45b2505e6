"""The events and handler types of Claude Code, as observed in the version below."""

from typing import NamedTuple

OBSERVED_VERSION = "2.1.358"
HANDLER_TYPES = ("command", "http", "mcp_tool", "prompt", "agent")
_NO_AGENT, _NO_MODEL, _COMMAND = HANDLER_TYPES[:4], HANDLER_TYPES[:3], HANDLER_TYPES[:1]


class Event(NamedTuple):
    when: str
    matches: str = ""  # The input field that a matcher is tested against; without one, it is ignored.
    blocks: str = ""  # What exit code 2 does; without this, it stops nothing.
    types: tuple[str, ...] = HANDLER_TYPES  # The handler types that run.
    timeout: float = 600  # The default for a command, in seconds.


# In the order of the /hooks menu.
EVENTS = {
    "PreToolUse": Event("before a tool call", "tool_name", "blocks the call"),
    "PostToolUse": Event("after a tool call", "tool_name", "sends the reason to Claude"),
    "PostToolUseFailure": Event("after a tool call fails", "tool_name", "sends the reason to Claude"),
    "PostToolBatch": Event("after a batch of tool calls", "", "ends the turn"),
    "PermissionDenied": Event("after auto mode refuses a call", "tool_name"),
    "Notification": Event("when Claude Code notifies you", "notification_type", "", _NO_MODEL),
    "UserPromptSubmit": Event("when you send a prompt", "", "rejects the prompt", timeout=30),
    "UserPromptExpansion": Event("when a slash command expands", "command_name", "rejects the command"),
    "SessionStart": Event("when a session starts or resumes", "source", "", _COMMAND),
    "Stop": Event("when Claude ends its turn", "", "makes Claude continue"),
    "StopFailure": Event("when an API error ends the turn", "error", "", _NO_MODEL),
    "Interrupt": Event("when a turn is interrupted", "source", "", _NO_MODEL),
    "SubagentStart": Event("when a subagent starts", "agent_type", "", _NO_MODEL),
    "SubagentStop": Event("when a subagent ends", "agent_type", "makes the subagent continue"),
    "PreCompact": Event("before compaction", "trigger", "blocks compaction", _NO_MODEL),
    "PostCompact": Event("after compaction", "trigger", "", _NO_MODEL),
    "PreModelSwitch": Event("before the model changes", "to_model", "blocks the switch", _NO_MODEL),
    "PostModelSwitch": Event("after the model changes", "to_model", "", _NO_MODEL),
    "SessionEnd": Event("when a session ends", "reason", "", _NO_MODEL, timeout=1.5),
    "PermissionRequest": Event("before a permission prompt", "tool_name", "", _NO_AGENT),
    "Setup": Event("on claude --init or --maintenance", "trigger", "", _COMMAND),
    "TeammateIdle": Event("before a teammate goes idle", "", "keeps the teammate working"),
    "TaskCreated": Event("when a task is created", "", "blocks the task"),
    "TaskCompleted": Event("when a task is marked done", "", "keeps the task open"),
    "Elicitation": Event("when an MCP server asks for input", "mcp_server_name", "declines", _NO_MODEL),
    "ElicitationResult": Event("after you answer an MCP server", "mcp_server_name", "declines", _NO_MODEL),
    "ConfigChange": Event("when a settings file changes", "source", "ignores the change", _NO_MODEL),
    "InstructionsLoaded": Event("when a CLAUDE.md or rule loads", "load_reason", "", _NO_MODEL),
    "WorktreeCreate": Event("in place of creating a worktree", "", "fails the creation", _NO_MODEL),
    "WorktreeRemove": Event("when a worktree is removed", "", "", _NO_MODEL),
    "CwdChanged": Event("after Claude changes folder", "", "", _NO_MODEL),
    "FileChanged": Event("when a watched file changes", "file_path", "", _NO_MODEL),
    "DirectoryAdded": Event("after /add-dir", "source", "", _NO_MODEL),
    "MessageDisplay": Event("while a reply is shown", "", "", _NO_MODEL, timeout=10),
    "PreSkillShellCommand": Event("before a skill's inline shell", "tool_name", "blocks it", _NO_MODEL),
}

# A malformed or misplaced hook for one of these makes Claude Code drop the whole file.
GUARD_EVENTS = frozenset({"PreToolUse", "PermissionRequest", "PreSkillShellCommand"})
# The only events on which `if` is evaluated.
TOOL_EVENTS = frozenset(name for name, event in EVENTS.items() if event.matches == "tool_name")
