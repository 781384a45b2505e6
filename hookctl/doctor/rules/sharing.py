"""What should not be in files that the whole team gets."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

from hookctl.claude.keys import HELPER_COMMANDS
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import is_shared, position_of
from hookctl.doctor.permission_lists import rule_position
from hookctl.files.document import Document, Position
from hookctl.files.values import Pointer, dotted, value_at
from hookctl.findings import Finding, listed, shortened
from hookctl.install.inventory import is_ours
from hookctl.install.sharing import machine_path_in
from hookctl.masking import MASK, credentials_in, mask_value
from hookctl.runtime.secrets import find_secrets

_COMPARED = r"(\b(grep |echo |print\(|console\.\w+\()[^;&|>]*|(==|=~|\bin) \S*)$"  # It only names a path.
_SECOND_CHOICE = r'(\bin "?\$\{?CLAUDE_PROJECT_DIR\S* |CLAUDE_PROJECT_DIR:?-)"?$'
# Elsewhere, something random in an address is more often a record's id than a key.
_ORDINARY_PATH = r"(?i)(https?://(?!\S*(hook|token|key|secret|sig|mcp|bot|ntfy))[^\s/]*)[^\s\"']*"
_SETS_A_PATH = r"""\s*(cd |((export|local|readonly|const|let|var) )?\w+ ?= ?(Path\()?)r?["']?"""
_IF_EMPTY = r"\s*if (\[\[? -z |not \w+:|\(!\w+\))"
_NOT_A_VALUE = r"(?i)your|example|change.?me|placeholder|xxxx|dummy|redacted|\.\.\.|\[|\\[swd]|\.\*|://|^/"
# A file that shows an agent is in use which loads a project's .claude/settings.json.
_AGENTS_THAT_LOAD_HOOKS = {
    **dict.fromkeys((".cursor", ".cursorrules"), "Cursor"),
    **dict.fromkeys((".github/hooks", ".github/copilot-instructions.md", ".github/instructions"), "Copilot"),
}


def secret_in_settings(checkup: Checkup) -> Iterator[Finding]:
    remedy = "Revoke it. Keep the new one under env in .claude/settings.local.json, and refer to it as $NAME."
    for document, start in _shared_values(checkup):
        for pointer, key, text in _texts(value_at(document.value, start), start, ""):
            if _is_credential(key, text):
                message = f"{shortened(dotted(pointer))} holds a credential, which every clone gets."
                yield Finding(
                    document.position(pointer), message, remedy, evidence=shortened(dotted(pointer))
                )
    yield from _secrets_in_rules(checkup)


def _secrets_in_rules(checkup: Checkup) -> Iterator[Finding]:
    """A personal file is the place for a credential, but not inside a saved command."""
    remedy = "Remove the rule, and revoke the credential if this file was ever shared."
    shared = {document for document, start in _shared_values(checkup) if not start}
    for rule in checkup.permissions.rules:
        if rule.document not in shared and _is_credential("", rule.pattern):
            name = shortened(rule.text)
            message = f"The rule {name} has kept a credential in plain text."
            yield Finding(rule_position(rule), message, remedy, evidence=name, severity="warning")


def _shared_values(checkup: Checkup) -> Iterator[tuple[Document, Pointer]]:
    for layer in checkup.setup.layers:
        if layer.scope == "project" or (layer.scope == "local" and checkup.is_tracked(layer.document.path)):
            yield layer.document, ()
    for hook in checkup.hooks:
        if hook.origin.owner and is_shared(hook):
            yield hook.origin.document, hook.pointer


def _texts(value: Any, pointer: Pointer, key: str) -> Iterator[tuple[Pointer, str, str]]:
    """Each string that is long enough, with the key or flag that names it."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _texts(item, (*pointer, name), name)
    elif isinstance(value, list):
        flag = ""
        for index, item in enumerate(value):
            yield from _texts(item, (*pointer, index), flag)
            flag = item if str(item).startswith("--") else ""
    elif isinstance(value, str) and len(value) >= 8:
        yield pointer, key, value


def _is_credential(key: str, text: str) -> bool:
    """A known format, or a value that is named as a secret and looks generated."""
    if "://" in text and key != "url" and not find_secrets(text):
        if re.search(r"[@/](localhost|127\.0\.0\.1)\b", text):  # A test's password, at most.
            return False
        text = re.sub(_ORDINARY_PATH, r"\1", text)
    if (masked := mask_value(text, key)) == text:
        return False
    values = [text] if masked == MASK else [text[start:end] for start, end in credentials_in(text)]
    return any(find_secrets(text)) or any(map(_looks_generated, values))


def _looks_generated(value: str) -> bool:
    mixed = re.search(r"\d|[a-z][A-Z].*[a-z][A-Z]", value)
    return len(value) >= 8 and bool(mixed) and not re.search(_NOT_A_VALUE, value)


def machine_path(checkup: Checkup) -> Iterator[Finding]:
    site = checkup.site
    remedy = 'In a command, start from "$CLAUDE_PROJECT_DIR". Else keep it in .claude/settings.local.json.'
    for document, pointer, text in _shared_paths(checkup):
        found = machine_path_in(text, site.start, site.home)
        before = found and text[max(0, found.start() - 100) : found.start()]
        if found and not re.search(f"{_COMPARED}|{_SECOND_CHOICE}", before or ""):
            message = f"{shortened(found[0], 200)} is a path on one machine, so this fails for everyone else."
            yield Finding(document.position(pointer), message, remedy, evidence=shortened(found[0], 200))
    for each in (each for each in checkup.launched if is_shared(each.hook)):
        yield from islice(_in_scripts(checkup, each), 1)
        for step, code, _ in each.scripts:
            if not code.word or not step.certain or step.position:
                continue
            written = code.word.written
            if re.match(r'"?(~|\$\{?HOME\}?)"?/(\.claude/|\w)', written):
                message = f"{shortened(written)} is in your own folder, so this fails for everyone else."
                yield Finding(each.at(None), message, remedy, evidence=shortened(written))


def _in_scripts(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """A script of the project's that sets a variable to such a path, or changes to it."""
    if each.trace.mentions("CLAUDE_CODE_REMOTE"):  # Every machine there is alike.
        return
    for path, script in each.trace.scripts.items():
        text = script.text or ""
        if not path.is_relative_to(checkup.site.root) or not ("Users" in text or "/home/" in text):
            continue
        for number, (before, line) in enumerate(pairwise(["", *text.split("\n")]), 1):
            found = not re.match(_IF_EMPTY, before) and machine_path_in(line[:500])
            if found and re.fullmatch(_SETS_A_PATH, line[: found.start()]):
                name = shortened(found[0].rstrip("}"), 200)
                message = f"{name} is a path on one machine, so this fails for everyone else."
                yield Finding(
                    Position(path, number, 1),
                    message,
                    "Start from $CLAUDE_PROJECT_DIR or $HOME.",
                    evidence=name,
                )


def _shared_paths(checkup: Checkup) -> Iterator[tuple[Document, Pointer, str]]:
    """Each text in the team's files that may name a path which has to exist."""
    for hook in checkup.hooks:
        if is_shared(hook) and hook.type == "command" and not is_ours(hook.handler):
            yield hook.origin.document, (*hook.pointer, "command"), hook.text
    for layer in (layer for layer in checkup.setup.layers if layer.scope == "project"):
        for start in (*HELPER_COMMANDS, ("env",), ("permissions", "additionalDirectories")):
            for pointer, _, text in _texts(value_at(layer.written, start), start, ""):
                yield layer.document, pointer, text


def other_agents(checkup: Checkup) -> Iterator[Finding]:
    site = checkup.site
    agents = {
        agent
        for name, agent in _AGENTS_THAT_LOAD_HOOKS.items()
        if (site.start / name).name in site.tree.names((site.start / name).parent)
    }
    for hook in checkup.hooks:
        if agents and hook.scope == "project" and hook.fields.get("args") and not is_ours(hook.handler):
            program = shortened(hook.fields["command"])
            message = (
                f"This repository is also used with {listed(sorted(agents))}. "
                f"There this hook is loaded without its args, so a bare `{program}` gets the event."
            )
            remedy = "Write the whole line in command, and remove args."
            yield Finding(position_of(hook, "args"), message, remedy, evidence=program)


def tracked_local(checkup: Checkup) -> Iterator[Finding]:
    message = "This personal file is tracked by git, so everyone gets it, with all that you allow for good."
    for layer in checkup.setup.layers:
        if layer.scope == "local" and checkup.is_tracked(layer.document.path):
            remedy = "Run `git rm --cached` on it, and add it to .gitignore."
            yield Finding(layer.document.position_at(0), message, remedy)
