"""The names that Claude Code gives to tools, matcher values, input fields and variables."""

from collections.abc import Mapping


def _table(rows: Mapping[str, str]) -> dict[str, list[str]]:
    return {name: words.split() for names, words in rows.items() for name in names.split()}


def _words(text: str) -> list[str]:
    return text.split()


TOOLS = _words(
    "Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree "
    "ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool LSP Monitor NotebookEdit PowerShell "
    "PushNotification Read ReadMcpResourceTool RemoteTrigger ScheduleWakeup SendMessage SendUserFile Skill "
    "StructuredOutput TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete "
    "TodoWrite ToolSearch WebFetch WebSearch Workflow Write Task ListPeers BashOutput KillShell"
)
# Beside a living name these do no harm, and serve older versions.
RETIRED_TOOLS = ("MultiEdit", "LS", "NotebookRead", "TodoRead", "SlashCommand", "KillBash")
SHELL_TOOLS = ("Bash", "PowerShell", "Monitor")

# The events that are not here match names that users choose.
MATCHER_VALUES = _table(
    {
        "SessionStart": "startup resume clear compact fork",
        "SessionEnd": "clear resume logout prompt_input_exit other",
        "Setup": "init maintenance",
        "PreCompact PostCompact": "manual auto",
        "Interrupt": "user session system",
        "ConfigChange": "user_settings project_settings local_settings policy_settings skills",
        "DirectoryAdded": "slash_command register_repo_root",
        "InstructionsLoaded": "session_start nested_traversal path_glob_match include compact",
        "StopFailure": "rate_limit overloaded authentication_failed oauth_org_not_allowed account_on_hold "
        "verification_required billing_error invalid_request model_not_found server_error max_output_tokens "
        "cloud_credential_error unknown",
        "Notification": "permission_prompt idle_prompt auth_success auth_storage_failure elicitation_dialog "
        "elicitation_url_dialog elicitation_complete elicitation_response agent_needs_input agent_completed "
        "worker_permission_prompt plugin_notification quota_auto_resume_fired quota_auto_resume_stale "
        "quota_auto_resume_disabled",
    }
)

COMMON_FIELDS = _words(
    "session_id transcript_path cwd hook_event_name prompt_id permission_mode agent_id agent_type effort "
    "model context_window"
)
_CALL = "tool_name tool_input tool_use_id mcp_server"
_STOP = "stop_hook_active last_assistant_message background_tasks session_crons"
# The input of the other events is not checked.
INPUT_FIELDS = _table(
    {
        "PreToolUse": _CALL,
        "PostToolUse": f"{_CALL} tool_response duration_ms",
        "PostToolUseFailure": f"{_CALL} error is_interrupt duration_ms",
        "PermissionRequest": f"{_CALL} permission_suggestions",
        "PermissionDenied": f"{_CALL} reason",
        "PreSkillShellCommand": f"{_CALL} command_name command_source invoked_by",
        "PostToolBatch": "tool_calls",
        "UserPromptSubmit": "prompt source session_title attachments",
        "UserPromptExpansion": "prompt expansion_type command_name command_args command_source",
        "Notification": "message title notification_type",
        "Stop": _STOP,
        "SubagentStop": f"{_STOP} agent_transcript_path",
        "StopFailure": "error error_details last_assistant_message",
        "SessionStart": "source session_title seconds_since_last_response context_tokens "
        "prompt_cache_likely_expired estimated_cache_write_usd",
        "SessionEnd": "reason",
        "PreCompact": "trigger custom_instructions",
        "PostCompact": "trigger compact_summary",
        "FileChanged": "file_path event",
        "CwdChanged": "old_cwd new_cwd",
        "ConfigChange": "source file_path",
    }
)
TOOL_FIELDS = _table(
    {
        "Bash PowerShell": "command description timeout run_in_background dangerouslyDisableSandbox",
        "Edit": "file_path old_string new_string replace_all",
        "MultiEdit": "file_path edits",
        "Write": "file_path content",
        "Read": "file_path offset limit pages",
        "NotebookEdit": "notebook_path cell_id new_source cell_type edit_mode",
        "WebFetch": "url prompt",
    }
)

FROM_STDIN = "The event arrives as JSON on stdin: read it there, as in `jq -r .tool_input.file_path`."

VARIABLES = _words(
    "CLAUDE_PROJECT_DIR CLAUDE_PID CLAUDE_EFFORT CLAUDE_CONFIG_DIR CLAUDE_ENV_FILE CLAUDE_PLUGIN_ROOT "
    "CLAUDE_PLUGIN_DATA"
)
ENV_FILE_EVENTS = ("SessionStart", "Setup", "CwdChanged", "FileChanged")
