"""Hooks that look for their input where it is not."""

import re
from collections.abc import Iterator

from hookctl.claude.events import TOOL_EVENTS
from hookctl.claude.hooks import Hook
from hookctl.claude.matchers import listed_names
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.finding import Flaw, listed, shortened
from hookctl.doctor.tracing.trace import Mention, Read
from hookctl.doctor.vocabulary import COMMON_FIELDS, ENV_FILE_EVENTS, INPUT_FIELDS, TOOL_FIELDS, VARIABLES
from hookctl.errors import closest

# Names that sound like a part of the event, or like the project's folder.
_INVENTED = (
    r"(CLAUDE_(CODE_)?(HOOK_)?)?TOOL(_NAME|_INPUT|_OUTPUT|_RESULT|_RESPONSE|_ARGS|_PARAMS|_COMMAND|_FILE)\w*"
    r"|CLAUDE_(HOOK_)?(TOOL|(EDITED_|CHANGED_|MODIFIED_)?FILES?(_?PATHS?|_?NAME)?|(BASH_)?COMMAND|(USER_)?PROMPT"
    r"|NOTIFICATION\w*|MESSAGE|EVENT\w*|INPUT|OUTPUT|TRANSCRIPT\w*|SESSION_ID|CWD|SKILL_DIR"
    r"|PROJECT(_ROOT|_PATH|_DIRECTORY)?|WORK\w*_(DIR|ROOT))"
)
_INVENTED_IN_A_COMMAND = (
    r"(?i)(edited_|changed_)?files?(_?paths?|_?name)?|command|(user_)?prompt|arguments|session_id"
)
_PLACEHOLDER = r"\$\{tool_input\.[\w.]+\}|(?<!\$)\{\{ ?(tool|file|path|command|prompt)[\w.]* ?\}\}"
# What people write for a field.
_MEANT = {
    "tool": "tool_name", "input": "tool_input", "parameters": "tool_input", "params": "tool_input",
    "arguments": "tool_input", "args": "tool_input", "tool_args": "tool_input", "tool_output": "tool_response",
    "tool_result": "tool_response", "output": "tool_response", "result": "tool_response",
    "user_prompt": "prompt", "message": "prompt", "user_message": "prompt", "text": "prompt",
    "path": "file_path", "file": "file_path", "filename": "file_path", "cmd": "command",
}  # fmt: skip
_FROM_STDIN = "The event arrives as JSON on stdin: read it there, as in `jq -r .tool_input.file_path`."


def unknown_variable(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        reported = set()
        for variable in each.trace.variables:
            if variable.text not in reported and (flaw := _unset(checkup, each, variable)):
                reported.add(variable.text)
                yield Flaw(each.at(variable.place), *flaw)
        text = each.hook.text
        if "{" in text and (found := re.search(_PLACEHOLDER, text)):
            yield Flaw(each.at(None), f"Claude Code does not fill in {found[0]} in a command.", _FROM_STDIN)
        if "args" in each.hook.fields:
            for name in re.findall(r"\$\{?(CLAUDE_\w+)", text):
                if flaw := _unset(checkup, each, Mention(name, None)):
                    yield Flaw(each.at(None), *flaw)


def _unset(checkup: Checkup, each: Traced, variable: Mention) -> tuple[str, str] | None:
    name, hook, trace = variable.text, each.hook, each.trace
    if (
        name in ("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA")
        and not hook.origin.root
        and not (variable.place or variable.optional)
    ):
        return (
            f"${name} is only for a plugin's hooks. Here it stops the hook from running.",
            'Use "$CLAUDE_PROJECT_DIR".',
        )
    if (
        name == "CLAUDE_ENV_FILE"
        and hook.event not in ENV_FILE_EVENTS
        and not variable.optional
        and not variable.place
    ):
        return f"${name} is not set on {hook.event}.", f"Use it on {listed(ENV_FILE_EVENTS, 'or')}."
    if name in VARIABLES or name in checkup.environment or (variable.optional and trace.reads_stdin):
        return None
    inline = not variable.place and not variable.optional
    slip = name.startswith("CLAUDE") and not name.startswith(
        ("CLAUDE_CODE_", "CLAUDECODE", "CLAUDE_PLUGIN_OPTION_")
    )
    guessed = inline and ((slip and closest(name, VARIABLES)) or re.fullmatch(_INVENTED_IN_A_COMMAND, name))
    if not (guessed or re.fullmatch(_INVENTED, name)) or any(
        re.search(rf"\b{name}=", text) for text in trace.texts
    ):
        return None
    if variable.optional and re.search("PROJECT|WORK|CWD|SESSION|SKILL", name):
        return None
    remedy = _FROM_STDIN
    if re.search("PROJ|WORK|DIR|ROOT", name):
        remedy = 'The project is "$CLAUDE_PROJECT_DIR"; a plugin or skill is "$CLAUDE_PLUGIN_ROOT".'
    return f"Claude Code never sets ${name}, so it is empty.", remedy


def wrong_input_field(checkup: Checkup) -> Iterator[Flaw]:
    # A script that serves several hooks may read the fields of any of them.
    sharing: dict[object, list[Hook]] = {}
    for each in checkup.traced:
        for file in {read.place and read.place.file for read in each.trace.reads} - {None}:
            sharing.setdefault(file, []).append(each.hook)
    kinds = {
        file: list({(hook.event, hook.matcher): hook for hook in hooks}.values())
        for file, hooks in sharing.items()
    }
    for each in checkup.traced:
        trace = each.trace
        for read in trace.reads:
            hooks = kinds.get(read.place and read.place.file, [each.hook])
            if not any(_is_present(hook, read.path) for hook in hooks) and (flaw := _misread(each, read)):
                yield Flaw(each.at(read.place), *flaw)
                break
        for argument in trace.arguments[:1] if not trace.reads_stdin and not trace.incomplete else ():
            message = f"The script reads {argument.text}, but the hook passes it no arguments."
            yield Flaw(each.at(argument.place), message, _FROM_STDIN)


def _tool_fields(hook: Hook) -> list[str] | None:
    """What `tool_input` can hold for a hook, if its tools are all known."""
    tools = listed_names(hook.event, hook.matcher or "*")
    if not tools or not tools <= TOOL_FIELDS.keys():
        return None
    return list(dict.fromkeys(field for tool in sorted(tools) for field in TOOL_FIELDS[tool]))


def _is_present(hook: Hook, path: tuple[str, ...]) -> bool:
    if hook.event not in INPUT_FIELDS or path[0] in COMMON_FIELDS:
        return True
    if path[0] != "tool_input" or len(path) == 1 or hook.event not in TOOL_EVENTS:
        return path[0] in INPUT_FIELDS[hook.event]
    fields = _tool_fields(hook)
    return path[1] in fields if fields else path[1] not in ("filePath", "cmd", "filename")


def _misread(each: Traced, read: Read) -> tuple[str, str] | None:
    """A read of a field that is not there, unless it is one try among several."""
    hook, trace = each.hook, each.trace
    nested = read.path[0] == "tool_input" and hook.event in TOOL_EVENTS
    path = read.path[: 1 + nested]
    inner = (_tool_fields(hook) or ["file_path", "command", "content", "new_string", "url"]) * (
        hook.event in TOOL_EVENTS
    )
    places = {field: f"tool_input.{field}" for field in inner}
    places |= {} if nested else {field: field for field in (*COMMON_FIELDS, *INPUT_FIELDS[hook.event])}
    snake = re.sub("(?<=[a-z])(?=[A-Z])", "_", path[-1]).lower()
    meant = next((name for name in (snake, _MEANT.get(snake)) if name in places), None)
    right = [
        other.path for other in trace.reads if _is_present(hook, other.path) and other.path != ("tool_input",)
    ]
    if meant and (
        any(meant in other for other in right)
        or (not right and trace.mentions(places[meant]) and meant != snake)
    ):
        return None
    if not meant and (
        any(other[0] not in COMMON_FIELDS and other != ("tool_name",) for other in right)
        or (right and hook.event not in TOOL_EVENTS)
    ):
        return None
    holder = f"the input of {shortened(hook.matcher)}" if nested and hook.matcher else f"a {hook.event} event"
    message = f"There is no {shortened('.'.join(path))} in {holder}, so the hook always sees nothing there."
    own = inner if nested else INPUT_FIELDS[hook.event]
    return message, f"Read {places[meant]}." if meant else f"It has {listed(own[:5])}."
