"""Variables and placeholders that Claude Code never fills in."""

import re
from collections.abc import Iterator
from itertools import islice

from hookctl.analysis.trace import Mention
from hookctl.claude.events import EVENTS
from hookctl.claude.invocation import PLACEHOLDERS
from hookctl.doctor.certainty import has_no_fallback
from hookctl.doctor.checkup import Checkup, Traced, UnplacedFinding
from hookctl.doctor.rules.inputs import FROM_STDIN
from hookctl.findings import Finding, error_if, listed, shortened

_VARIABLES = (*PLACEHOLDERS, "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_CONFIG_DIR", "CLAUDE_ENV_FILE")
# Scripts have settings of their own, so there only a name that sounds like a part of the event counts.
_INVENTED = (
    r"(CLAUDE_(CODE_)?(HOOK_)?)?TOOL_(NAME|INPUT|OUTPUT|RESULT|RESPONSE|ARG|PARAM|COMMAND|FILE)\w*"
    r"|CLAUDE_(HOOK_)?(TOOL|(EDITED_|CHANGED_|MODIFIED_)?FILES?(_?PATHS?|_?NAME)?|(BASH_)?COMMAND"
    r"|(USER_)?PROMPT(_SUBMIT)?|NOTIFICATION\w*|MESSAGE|EVENT\w*|INPUT|OUTPUT|TRANSCRIPT\w*|SESSION_ID|CWD|SKILL_DIR"
    r"|(SUB)?AGENT_(TYPE|NAME|ID)"
    r"|PROJECT(_ROOT|_PATH|_DIRECTORY)?|WORK\w*_(DIR|ROOT))"
    r"|HOOK_(EVENT(_NAME|_TYPE)?|SESSION_ID|TASK|TOOL(_NAME|_INPUT)?)"
)
_INVENTED_IN_A_COMMAND = (
    r"(?i:(edited_|changed_)?files?(_?paths?|_?name)?|command|(user_)?prompt|arguments|session_id)"
    r"|(HOOK_|STDIN_)?(INPUT|JSON|PAYLOAD)|HOOK_EVENT\w*"
    r"|CLAUDE_(?!CODE_|PLUGIN_OPTION_)(?!\w*(TOKEN|KEY|SECRET|URL|WEBHOOK|TOPIC|DEBUG|LOG\w*)$)\w+"
)
# A user's own shell may well set one of these.
_GUESSED_ROOT = r"(PROJECT|REPO|WORKSPACE)_(DIR|ROOT|PATH|FOLDER)|workspace(Folder|Root)"
_PLACEHOLDER = r"\$\{tool_input\.[\w.]+\}|(?<!\$)\{\{ ?(tool|file|path|command|prompt)[\w.]* ?\}\}"
_OF_POWERSHELL = r"(?<!\\)\$(\w+(?= ?=)|env:\w+|(_|input|true|false|null)\b)"
_LOADS = r"(?m:^\s*(source|\.|eval|trap) )"
_FOLDER = r"PROJ|REPO_|WORK|workspace|CWD|_DIR|ROOT"


def unknown_variable(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        text, mentions = each.hook.text, each.trace.variables
        if "args" in each.hook.fields:
            mentions = [*(Mention(name, None) for name in re.findall(r"\$\{?(CLAUDE_\w+)", text)), *mentions]
        reported = set()
        tested = {(name, position.file) for name, position, optional in mentions if position and optional}
        for variable in mentions:
            if variable.position and (variable.text, variable.position.file) in tested:
                variable = variable._replace(optional=True)
            if variable.text not in reported and (
                problem := _misplaced(checkup, each, variable) or _unset(checkup, each, variable)
            ):
                reported.add(variable.text)
                # A script may get it from its user's own shell, or be ready to do without.
                may_be_inherited = re.fullmatch(f"{_GUESSED_ROOT}|CLAUDE_CONFIG_DIR", variable.text)
                is_open = variable.position or variable.optional or may_be_inherited
                severity = error_if(not is_open and has_no_fallback(each))
                yield Finding(
                    each.at(variable.position), *problem, evidence=f"${variable.text}", severity=severity
                )
        yield from islice(_set_too_late(checkup, each), 1)
        if "args" not in each.hook.fields and ("powershell" in text or "pwsh" in text):
            yield from islice(_meant_for_powershell(each), 1)
        if ("{{" in text or "{tool" in text) and (found := re.search(_PLACEHOLDER, text)):
            message = f"Claude Code does not fill in {found[0]} in a command."
            yield Finding(each.at(None), message, FROM_STDIN, severity=error_if(has_no_fallback(each)))


def _set_too_late(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """A script fills a variable with a command's output, below the line that uses it."""
    for name, position, optional in each.trace.variables:
        script = position and each.trace.scripts.get(position.file)
        if optional or not position or not script or name in checkup.environment:
            continue
        text = script.text or ""
        later = f"\n{name}=" in text and re.search(rf'\n{name}="?\$\((?!.*\b{name}\b)', text)
        before = text[: later.start() + 1] if later else ""
        if before.count("\n") >= position.line and not re.search(rf"(?<![${{])\b{name}\b|{_LOADS}", before):
            message = f"${name} is still empty here: the script sets it further down."
            yield Finding(position, message, "Set it first.", evidence=f"${name}", severity="warning")


def _meant_for_powershell(each: Traced) -> Iterator[Finding]:
    """Its code is in double quotes, so the shell that starts it gets to each `$` first."""
    for step in (step for step in each.trace.steps if not step.position and each.trace.shells):
        for word in step.command.arguments if step.command.name in ("powershell", "pwsh") else ():
            if word.written.startswith('"') and (found := re.search(_OF_POWERSHELL, word.written)):
                message = (
                    f"The shell fills in {shortened(found[0])} before PowerShell sees it, so the code breaks."
                )
                remedy = 'Give the handler "shell": "powershell", or move the code into a file.'
                yield Finding(each.at(None), message, remedy, evidence=found[0], severity="warning")


def _misplaced(checkup: Checkup, each: Traced, variable: Mention) -> UnplacedFinding | None:
    """A real variable, where it is not set."""
    name, hook = variable.text, each.hook
    if variable.position or variable.optional:
        return None
    if name in ("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA") and not hook.origin.root:
        problem = f"${name} is only for a plugin's hooks. Here it stops the hook from running."
        return UnplacedFinding(problem, 'Use "$CLAUDE_PROJECT_DIR".')
    if name == "CLAUDE_CONFIG_DIR" and name not in checkup.environment and not _is_assigned(each, variable):
        problem = f"${name} is empty unless you set it yourself."
        return UnplacedFinding(problem, f'Write "${{{name}:-$HOME/.claude}}", or use "$CLAUDE_PROJECT_DIR".')
    if name == "CLAUDE_ENV_FILE" and not EVENTS[hook.event].has_env_file:
        events = [name for name, event in EVENTS.items() if event.has_env_file]
        return UnplacedFinding(f"${name} is not set on {hook.event}.", f"Use it on {listed(events, 'or')}.")
    return None


def _unset(checkup: Checkup, each: Traced, variable: Mention) -> UnplacedFinding | None:
    name, trace = variable.text, each.trace
    if name in _VARIABLES or name in checkup.environment:
        return None
    about_tool = re.search("TOOL|FILE", name)
    has_it = trace.reads_stdin and (not about_tool or any(re.search(r"tool_[a-z]", t) for t in trace.texts))
    if name.endswith("TOOL_NAME"):
        has_it = trace.mentions("tool_name")
    if "AGENT_" in name:
        has_it = any(read.path[0].startswith("agent_") for read in trace.reads)
    if name == "CLAUDE_SESSION_ID":
        may_read_it = (
            trace.incomplete
            or bool(trace.shells[1:])
            or any("session_id" in read.path for read in trace.reads)
        )
        has_it = trace.reads_stdin and trace.mentions("session_id") and (may_read_it or not trace.scripts)
        has_it |= trace.mentions("CLAUDE_CODE_SESSION_ID")
    if variable.optional and (has_it or re.search(_FOLDER, name)):
        return None  # One source among several, or one with a default that will do.
    is_in_command = not variable.position and not variable.optional
    guessed = is_in_command and re.fullmatch(_INVENTED_IN_A_COMMAND, name) is not None
    if not variable.optional and re.fullmatch(_GUESSED_ROOT, name):
        guessed = is_in_command or not any(re.search(_LOADS, text) for text in trace.texts)
    if not (guessed or re.fullmatch(_INVENTED, name)) or _is_assigned(each, variable):
        return None
    folders = 'The project is "$CLAUDE_PROJECT_DIR"; a plugin or skill is "$CLAUDE_PLUGIN_ROOT".'
    remedy = folders if re.search(_FOLDER, name) else FROM_STDIN
    if name == "CLAUDE_SESSION_ID":
        remedy = "Use $CLAUDE_CODE_SESSION_ID, or session_id in the input."
    return UnplacedFinding(f"Claude Code never sets ${name}, so it is empty.", remedy)


def _is_assigned(each: Traced, variable: Mention) -> bool:
    """From anything but itself. A script cannot set a variable of the command that starts it."""
    name, texts = variable.text, each.trace.texts
    assignment = rf"""\b{name}=(?!"?\$\{{{name}:?-(""|'')?\}})"""
    return any(re.search(assignment, text) for text in (texts if variable.position else texts[:1]))
