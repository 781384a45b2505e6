"""Fields of a handler that do not mean what they seem to."""

import re
from collections.abc import Iterator

from hookctl.catalog.handlers import launch_of
from hookctl.claude.events import EVENTS
from hookctl.claude.hook_syntax import HANDLER_FIELDS
from hookctl.claude.hooks import Hook
from hookctl.claude.invocation import PLACEHOLDERS, interpreter_name, scene_of, substituted
from hookctl.claude.keys import KNOWN_KEYS
from hookctl.doctor.checkup import Checkup, position_of
from hookctl.doctor.finding import Flaw, Move, Replace, listed, shortened
from hookctl.errors import closest
from hookctl.files.values import Pointer, as_list, as_object, value_at
from hookctl.runtime.shell import SHELLS

_GROUP_FIELDS = frozenset({"matcher", "hooks"})
_REMARKS = ("description", "comment", "comments", "name", "id", "note", "notes", "label", "title", "source")
_VARIABLE = r"\$\{?([A-Za-z_]\w*)"
_SHELL_OPERATORS = ("|", "||", "&&", ">", ">>", "<", "2>&1", "2>/dev/null", ">/dev/null")
_RUN_THEIR_ARGUMENTS = (*SHELLS, "cmd", "pwsh", "powershell", "env", "ssh", "wsl", "docker")


def unknown_field(checkup: Checkup) -> Iterator[Flaw]:
    groups = set()
    for hook in checkup.hooks:
        known = HANDLER_FIELDS[hook.type] - (
            {"once"} if hook.scope != "skill" and hook.fields.get("once") else set()
        )
        known |= {"onFailure"} if hook.type == "mcp_tool" else set()
        yield from _unknown_in(hook, hook.pointer, known)
        if hook.pointer[-2] == "hooks" and (group := (hook.origin.document, hook.pointer[:-2])) not in groups:
            groups.add(group)
            yield from _unknown_in(hook, group[1], _GROUP_FIELDS)
    for layer in checkup.setup.layers:
        for key in [key for key in layer.written if key not in KNOWN_KEYS and key not in EVENTS][:50]:
            meant = closest(key, KNOWN_KEYS)
            if (
                meant
                and meant != "hooks"
                and abs(len(meant) - len(key.replace("_", ""))) <= 1
                and _differ_little(key, meant)
            ):
                message = f"{key} is not a setting, so Claude Code ignores it without a word."
                yield Flaw(layer.document.position((key,)), message, f"Did you mean {meant}?")


def _differ_little(written: str, meant: str) -> bool:
    from difflib import SequenceMatcher

    return (
        written[0].isalpha()
        and SequenceMatcher(None, written.lower().replace("_", ""), meant.lower()).ratio() >= 0.9
    )


def _unknown_in(hook: Hook, pointer: Pointer, known: frozenset[str]) -> Iterator[Flaw]:
    document = hook.origin.document
    fields = as_object(value_at(document.value, pointer))
    for key in [key for key in fields if key not in known][:20]:
        if (
            key.lower() in _REMARKS
            or not key[:1].isalpha()
            or key.startswith("x-")
            or (key, fields[key]) == ("enabled", True)
        ):
            continue
        effect, remedy = _ignored(hook, key, known)
        meant = next((name for name in known if name.lower() == key.lower().replace("_", "")), None)
        fix = Move((*pointer, key), (*pointer, meant)) if meant and meant not in fields else None
        yield Flaw(
            document.position((*pointer, key)),
            f"Claude Code ignores {shortened(key)} here{effect}.",
            remedy,
            fix,
        )


def _ignored(hook: Hook, key: str, known: frozenset[str]) -> tuple[str, str]:
    if key in ("disabled", "enabled"):
        return ", so the hook still runs", f"`hookctl disable {hook.id}` pauses it."
    if key == "once" and "type" in known:
        return ", so the hook runs every time", "Remove it: it is only for the hooks of a skill."
    if key == "matcher":
        return ", so it narrows nothing", "Move it up, beside the group's hooks list."
    if "matcher" in known and key in HANDLER_FIELDS[hook.type]:
        return "", "Move it into the handler, beside its type."
    if meant := closest(key, known):
        return "", f"Did you mean {meant}?"
    return "", f"Remove it. The fields are {listed(sorted(known))}."


def timeout_unit(checkup: Checkup) -> Iterator[Flaw]:
    for hook in checkup.hooks:
        seconds = hook.fields.get("timeout", 0)
        whole_minutes = seconds % 300 == 0 and seconds % 500 != 0 and seconds <= 7200
        if seconds >= 1000 and not whole_minutes:
            wait = f"{seconds / 3600:,.0f} hours" if seconds >= 7200 else f"{seconds / 60:.0f} minutes"
            message = f"timeout is in seconds, so a hook that hangs is waited for {wait}."
            meant = seconds / 1000
            fix = (
                Replace((*hook.pointer, "timeout"), int(meant))
                if 5 <= meant < 1000 and meant.is_integer()
                else None
            )
            yield Flaw(
                position_of(hook, "timeout"), message, f"For {seconds:g} milliseconds, write {meant:g}.", fix
            )


def unsupported_type(checkup: Checkup) -> Iterator[Flaw]:
    for hook in checkup.hooks:
        if hook.type not in (types := EVENTS[hook.event].types):
            message = f"{hook.event} does not run {hook.type} hooks, so this one never runs."
            yield Flaw(position_of(hook, "type"), message, f"Use the type {listed(types, 'or')}.")


def header_variable(checkup: Checkup) -> Iterator[Flaw]:
    for hook in checkup.hooks:
        if hook.type != "http":
            continue
        allowed, policy = (
            hook.fields.get("allowedEnvVars", []),
            checkup.setup.merged.get("httpHookAllowedEnvVars"),
        )
        for header, value in hook.fields.get("headers", {}).items():
            for name in re.findall(_VARIABLE, value):
                lacking = (
                    "allowedEnvVars"
                    if name not in allowed
                    else "httpHookAllowedEnvVars"
                    if policy is not None and name not in as_list(policy)
                    else ""
                )
                if lacking:
                    message = f"${name} is not in {lacking}, so the {header} header is sent with nothing in its place."
                    position = hook.origin.document.position((*hook.pointer, "headers", header))
                    yield Flaw(position, message, f'Add "{name}" to {lacking}.')
        for name in re.findall(r"\$\{?([A-Z_][A-Z0-9_]+)", hook.fields["url"]):
            message = f"Variables are filled in only in headers, so ${name} is sent as it is written."
            yield Flaw(
                position_of(hook, "url"), message, "Write the URL out, and send a credential in a header."
            )


def exec_form(checkup: Checkup) -> Iterator[Flaw]:
    for hook in checkup.hooks:
        if hook.type == "command" and "args" in hook.fields and not launch_of(hook.handler):
            yield from _exec_flaws(checkup, hook)


def _exec_flaws(checkup: Checkup, hook: Hook) -> Iterator[Flaw]:
    program, tree = hook.fields["command"], checkup.site.tree
    path = checkup.site.start / substituted(program, scene_of(checkup.site, hook.origin.root).variables)
    first = program.split()[0] if program.split() else ""
    if " " in program and path.name not in tree.names(path.parent) and ("/" not in first or " " in path.name):
        message = (
            f'With args there is no shell, so "{shortened(program)}" is taken for one name, and is not found.'
        )
        yield Flaw(
            position_of(hook, "command"),
            message,
            "Keep only the program in command, and put the rest in args.",
        )
    words: list[tuple[Pointer, str]] = [(("command",), program)]
    if interpreter_name(program) not in _RUN_THEIR_ARGUMENTS:
        words += [(("args", index), word) for index, word in enumerate(hook.fields["args"])]
    for place, word in words:
        pointer = (*hook.pointer, *place)
        mended = re.sub(rf"\$({'|'.join(PLACEHOLDERS)})\b", r"${\1}", word)
        if mended != word and word.startswith("$"):
            remedy, fix = f"Write {shortened(mended)}.", Replace(pointer, mended)
        elif word in _SHELL_OPERATORS or re.match(r"""~/|\$\{?HOME\b|\$\{\w+:?-|\$\(|["']\$""", word):
            remedy, fix = (
                "Only ${CLAUDE_PROJECT_DIR} is filled in. For shell syntax, write one command without args.",
                None,
            )
        else:
            continue
        message = f"With args there is no shell, so {shortened(word)} is passed on as it is written."
        yield Flaw(hook.origin.document.position(pointer), message, remedy, fix)
