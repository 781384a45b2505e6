"""Claude Code's hooks, of every type."""

from pathlib import Path

from hookctl.analysis.addresses import host_of
from hookctl.audit.facts import (
    SKIPPED,
    Citation,
    Config,
    DeclaredHook,
    HttpHook,
    ProjectContext,
    SharedVariable,
)
from hookctl.audit.report import DEMAND, ENDING, EVENT, OPENING, PROMPT, TOOL_USE, Gate, Occasion
from hookctl.audit.survey.agents import SYSTEM_KEYS, survey_handler
from hookctl.audit.survey.guards import guard_of_hook
from hookctl.audit.survey.surveyor import Surveyor
from hookctl.audit.survey.templates import survey_template
from hookctl.claude.events import TOOL_EVENTS
from hookctl.claude.hooks import MOD, Hook
from hookctl.files.values import as_list, as_object, compact

_MOMENTS = {
    **dict.fromkeys(("SessionStart", "InstructionsLoaded", MOD), OPENING),
    **dict.fromkeys(("UserPromptSubmit", "UserPromptExpansion"), PROMPT),
    **dict.fromkeys((*TOOL_EVENTS, "PostToolBatch"), TOOL_USE),
    **dict.fromkeys(("Stop", "StopFailure", "SubagentStop", "SessionEnd"), ENDING),
}


def survey_hook(surveyor: Surveyor, context: ProjectContext, hook: Hook, gate: Gate = "always") -> None:
    if hook.origin.root:
        context = context.with_variables({"CLAUDE_PLUGIN_ROOT": hook.origin.root.as_posix()})
    # Copilot reads Claude Code's settings too, and runs its own keys in place of `command`.
    survey_handler(
        surveyor, Config(context, hook.origin.document), hook.pointer, f"Copilot {hook.event}", SYSTEM_KEYS
    )
    if not hook.runs and hook.status != "duplicate":
        context, gate = context.doubted(SKIPPED), "never"
    elif gate == "always" and hook.scope in ("plugin", "agent"):
        gate = "trusted"
    trigger = _trigger_of(hook, gate)
    keys = [key for key in ("command", "url", "input") if key in hook.fields]
    config, pointer = Config(context, hook.origin.document), (*hook.pointer, *keys[:1])
    is_command = hook.event != MOD and isinstance(hook.fields.get("command"), str)
    citation = config.cite_as(hook.text, pointer) if is_command else config.cite(*pointer)
    surveyor.facts.hooks.append(DeclaredHook(context, citation, hook))
    if hook.event == MOD:
        path = Path(hook.origin.document.path.parent, str(hook.fields["module"]))
        surveyor.run_file(context, trigger, citation, path, "javascript")
    elif is_command:
        _survey_command(surveyor, context, trigger, citation, hook)
    else:
        surveyor.add_run(trigger, citation, f"{hook.type}: {hook.text}")
        _survey_request(surveyor, citation, hook)


def _trigger_of(hook: Hook, gate: Gate) -> Occasion:
    name = hook.event
    if hook.matcher not in (None, "", "*"):
        name += f" {hook.matcher}"
    if hook.origin.owner:
        name += f" ({hook.scope} {hook.origin.owner})"
    if hook.status == "on-demand":
        return Occasion(DEMAND, name, gate)
    return Occasion(_MOMENTS.get(hook.event, EVENT), name, gate)


def _survey_command(
    surveyor: Surveyor, context: ProjectContext, trigger: Occasion, citation: Citation, hook: Hook
) -> None:
    if survey_template(surveyor, context, trigger, citation, hook):
        return
    command, args = hook.fields["command"], hook.fields.get("args")
    if not isinstance(args, list):
        args = None
    if hook.fields.get("shell") == "powershell" and args is None:
        traced = surveyor.run_powershell(context, trigger, citation, command, hook)
    else:
        traced = surveyor.run(context, trigger, citation, command, args, hook)
    if guard := guard_of_hook(traced, hook):
        surveyor.facts.guards.append(guard)


def _survey_request(surveyor: Surveyor, citation: Citation, hook: Hook) -> None:
    if isinstance(url := hook.fields.get("url"), str):
        surveyor.facts.http_hooks.append(HttpHook(citation, hook.event, url))
        headers = compact(as_object(hook.fields.get("headers")))
        names = [name for name in map(str, as_list(hook.fields.get("allowedEnvVars"))) if name in headers]
        surveyor.facts.shared_variables += [SharedVariable(citation, name, host_of(url)) for name in names]
