"""Fields of a handler that do not mean what they seem to."""

import re
from collections.abc import Iterator, Set

from hookctl.claude.events import EVENTS
from hookctl.claude.hook_syntax import HANDLER_FIELDS
from hookctl.claude.hooks import Hook
from hookctl.claude.invocation import PLACEHOLDERS, environment_of, substituted
from hookctl.doctor.checkup import Checkup
from hookctl.doctor.hook_facts import group_pointer, in_background, position_of
from hookctl.doctor.rules.settings import unknown_settings
from hookctl.errors import closest
from hookctl.files.values import Pointer, as_list, as_object, value_at
from hookctl.findings import Finding, Move, Replace, listed, shortened
from hookctl.install.inventory import is_ours
from hookctl.runtime.shell import SHELLS
from hookctl.runtime.shell.programs import interpreter_name

_GROUP_FIELDS = frozenset({"matcher", "hooks"})
_REMARKS = ("description", "comment", "comments", "name", "id", "note", "notes", "label", "title", "source")
_MAX_KEYS = 30  # In one object: finding a similar name is slow.
_EXPANSION = r"""~/|\$\{?HOME\b|\$\{\w+:?-|\$\(|["']\$"""
_SHELL_OPERATORS = ("|", "||", "&&", ">", ">>", "<", "2>&1", "2>/dev/null", ">/dev/null")
_USE_A_SHELL = "Only ${CLAUDE_PROJECT_DIR} is filled in. For shell syntax, write one command without args."
_NEEDS_A_TOOL = (
    r"(?im)(?:^[\W\d]{0,8}|[.:] )(run [`'][^`'\n]{1,60}[`']|use the (write|edit|bash|read) tool"
    r"|((write|append|save) [^\n.]{0,60}\bto|update|read) `?[\w./-]{1,80}\.(md|json|txt)\b)"
)
_RUN_THEIR_ARGUMENTS = ("cmd", "pwsh", "powershell", "env", "ssh", "wsl", "docker")


def unknown_field(checkup: Checkup) -> Iterator[Finding]:
    groups = {}
    for hook in checkup.hooks:
        if isinstance(hook.pointer[1], int):  # `hooks` is a list, so its keys have to change anyway.
            continue
        known = set(HANDLER_FIELDS[hook.type])
        if hook.type == "mcp_tool":
            known.add("onFailure")
        if hook.scope != "skill" and hook.fields.get("once"):
            known.remove("once")
        if group_pointer(hook) == hook.pointer:
            known.add("matcher")
        else:
            groups[hook.origin.document, group_pointer(hook)] = hook
        yield from _unknown_in(hook, hook.pointer, known)
    for (_, pointer), hook in groups.items():
        yield from _unknown_in(hook, pointer, _GROUP_FIELDS)
    yield from unknown_settings(checkup)


def _unknown_in(hook: Hook, pointer: Pointer, known: Set[str]) -> Iterator[Finding]:
    document = hook.origin.document
    fields = as_object(value_at(document.value, pointer))
    for key in [key for key in fields if key not in known and not _is_remark(key, fields[key])][:_MAX_KEYS]:
        effect, remedy = _ignored(hook, key, known)
        message = f"Claude Code ignores {shortened(key)} here{effect}."
        meant = next((name for name in known if name.lower() == key.lower().replace("_", "")), None)
        fix = Move((*pointer, key), (*pointer, meant)) if meant and meant not in fields else None
        yield Finding(document.position((*pointer, key)), message, remedy, fix, shortened(key))


def _is_remark(key: str, value: object) -> bool:
    """A key that nobody expects to do anything."""
    if (key, value) in (("enabled", True), ("disabled", False)):
        return True
    return key.lower() in _REMARKS or not key[:1].isalpha() or key.startswith("x-")


def _ignored(hook: Hook, key: str, known: Set[str]) -> tuple[str, str]:
    if key in ("disabled", "enabled"):
        return ", so the hook still runs", f"`hookctl disable {hook.id}` pauses it."
    if key == "once" and "type" in known:
        return ", so the hook runs every time", "Remove it: it is only for the hooks of a skill."
    if key == "matcher":
        return ", so it narrows nothing", "Move it up, beside the group's hooks list."
    if key == "if" and "matcher" in known:
        return ", so the hook runs on every call", "Move it into the handler, which takes one rule."
    if "matcher" in known and key in HANDLER_FIELDS[hook.type]:
        return "", "Move it into the handler, beside its type."
    if meant := closest(key, known):
        return "", f"Did you mean {meant}?"
    return "", f"Remove it. The fields are {listed(sorted(known))}."


def timeout_unit(checkup: Checkup) -> Iterator[Finding]:
    for hook in checkup.hooks:
        seconds = hook.fields.get("timeout", 0)
        whole_minutes = seconds % 300 == 0 and seconds % 500 != 0 and seconds <= 7200
        if seconds < 1000 or whole_minutes:
            continue
        wait = f"{seconds / 3600:,.0f} hours" if seconds >= 7200 else f"{seconds / 60:.0f} minutes"
        effect = "lives on for" if in_background(hook) else "is waited for"
        message = f"timeout is in seconds, so with {seconds:g} a hook that hangs {effect} {wait}."
        fix = None
        if 5000 <= seconds < 1_000_000 and seconds % 1000 == 0:
            fix = Replace((*hook.pointer, "timeout"), seconds // 1000)
        remedy = "If you meant milliseconds, divide it by 1000."
        yield Finding(position_of(hook, "timeout"), message, remedy, fix, f"{seconds:g}")


def unsupported_type(checkup: Checkup) -> Iterator[Finding]:
    for hook in checkup.hooks:
        if hook.type not in (types := EVENTS[hook.event].types):
            message = f"{hook.event} does not run {hook.type} hooks, so this one never runs."
            yield Finding(position_of(hook, "type"), message, f"Use the type {listed(types, 'or')}.")


def toolless_prompt(checkup: Checkup) -> Iterator[Finding]:
    for hook in checkup.hooks:
        if hook.type == "prompt" and (found := re.search(_NEEDS_A_TOOL, hook.text)):
            message = f'A prompt hook only gives a verdict, with no tools to "{shortened(found[1], 40)}".'
            remedy = "Have it refuse, with the task as its reason; or use a command hook."
            yield Finding(position_of(hook, "prompt"), message, remedy)


def header_variable(checkup: Checkup) -> Iterator[Finding]:
    for hook in checkup.hooks:
        if hook.type != "http":
            continue
        for header, value in hook.fields.get("headers", {}).items():
            for name in re.findall(r"\$\{?([A-Za-z_]\w*)", value):
                if key := _list_that_lacks(checkup, hook, name):
                    message = f"${name} is not in {key}, so the {header} header is sent without it."
                    position = hook.origin.document.position((*hook.pointer, "headers", header))
                    yield Finding(position, message, f'Add "{name}" to {key}.')
        for name in re.findall(r"\$\{?([A-Z_][A-Z0-9_]+)", hook.fields["url"]):
            message = f"Variables are filled in only in headers, so ${name} is sent as it is written."
            yield Finding(
                position_of(hook, "url"), message, "Write the URL out; send a credential in a header."
            )


def _list_that_lacks(checkup: Checkup, hook: Hook, name: str) -> str | None:
    if name not in hook.fields.get("allowedEnvVars", []):
        return "allowedEnvVars"
    policy = checkup.setup.merged.get("httpHookAllowedEnvVars")
    return None if policy is None or name in as_list(policy) else "httpHookAllowedEnvVars"


def exec_form(checkup: Checkup) -> Iterator[Finding]:
    for hook in checkup.hooks:
        if hook.type == "command" and "args" in hook.fields and not is_ours(hook.handler):
            yield from _several_words(checkup, hook)
            yield from _shell_words(hook)


def _several_words(checkup: Checkup, hook: Hook) -> Iterator[Finding]:
    site, program = checkup.site, hook.fields["command"]
    path = site.start / substituted(program, environment_of(site, hook.origin.root).variables)
    first, space, _ = program.partition(" ")
    if space and ("/" not in first or " " in path.name) and path.name not in site.tree.names(path.parent):
        message = f'With args there is no shell, so no program called "{shortened(program)}" is found.'
        yield Finding(position_of(hook, "command"), message, "Put all but the program's name into args.")


def _shell_words(hook: Hook) -> Iterator[Finding]:
    program = hook.fields["command"]
    words: dict[Pointer, str] = {(*hook.pointer, "command"): program}
    if not _takes_code(interpreter_name(program), hook.fields["args"]):
        words |= {(*hook.pointer, "args", index): word for index, word in enumerate(hook.fields["args"])}
    for pointer, word in words.items():
        fixed = re.sub(rf"^\$({'|'.join(PLACEHOLDERS)})\b", r"${\1}", word)
        position = hook.origin.document.position(pointer)
        message = f"With args there is no shell, so {shortened(word)} is passed on as it is written."
        if fixed != word:
            yield Finding(position, message, f"Write {shortened(fixed)}.", Replace(pointer, fixed))
        elif word in _SHELL_OPERATORS or re.match(_EXPANSION, word):
            yield Finding(position, message, _USE_A_SHELL)


def _takes_code(name: str, args: list[str]) -> bool:
    """A shell expands what follows -c, but not the name of a script."""
    if name in SHELLS:
        return any(re.fullmatch(r"-[a-z]*c[a-z]*", arg) for arg in args)
    return name in _RUN_THEIR_ARGUMENTS
