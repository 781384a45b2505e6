"""Settings that look effective and are not."""

import re
from collections.abc import Iterator

from hookctl.claude.dead_keys import dead_keys, unfamiliar_keys
from hookctl.claude.events import OBSERVED_VERSION
from hookctl.doctor.checkup import Checkup
from hookctl.files.values import as_object, dotted
from hookctl.findings import Finding, Move, shortened

_VARIABLE = r"\$\{[A-Za-z_][\w:]*[^{}]*\}|(?<![\w$])\$[A-Z][A-Z_]{2,}\b"
# A shell or a template engine reads these later, and fills their variables in.
_EXPANDED_LATER = (
    r"BASH_ENV|ENV|PS\d|\w*(COMMAND|CMD|PREFIX|EDITOR|PAGER|FORMAT|TEMPLATE|PATTERN|REGEX|PASSWORD)\w*"
)
# Moving any other key could loosen what the user is protected by today.
_SAFE_TO_MOVE = ("deny", "ask", "disableBypassPermissionsMode", "model", "statusLine")


def unknown_settings(checkup: Checkup) -> Iterator[Finding]:
    for layer in checkup.setup.layers:
        for pointer, reason, remedy, meant in dead_keys(layer.written):
            name = shortened(dotted(pointer))
            message = f"Claude Code ignores {name} without a word: {reason}."
            fix = Move(pointer, meant) if meant and pointer[-1] in _SAFE_TO_MOVE else None
            yield Finding(layer.document.position(pointer), message, remedy, fix, name)


def unexpanded_variable(checkup: Checkup) -> Iterator[Finding]:
    remedy = "Write the value out, or have a SessionStart hook append an `export` to $CLAUDE_ENV_FILE."
    for layer in checkup.setup.layers:
        for name, value in as_object(layer.written.get("env")).items():
            found = re.search(_VARIABLE, str(value)[:4000])
            if not found or re.fullmatch(_EXPANDED_LATER, name):
                continue
            message = f"Values in env are used as written, so {shortened(name)} holds the text {found[0]}."
            if name == "PATH":
                message += " It replaces your PATH, and programs are no longer found."
            yield Finding(layer.document.position(("env", name)), message, remedy, evidence=shortened(name))


def ignored_setting(checkup: Checkup) -> Iterator[Finding]:
    """Real settings in a scope that may not set them, and keys that may be a newer version's."""
    remedy = "Move it to a scope that may set it, or remove it."
    explained = {problem.message for problem in checkup.setup.problems}
    explained |= {key.reason for layer in checkup.setup.layers for key in dead_keys(layer.written)}
    for source, reason in checkup.setup.merged.ignored():
        if not source.layer.loss and reason not in explained and "trusted" not in reason:
            name = dotted(source.pointer)
            yield Finding(source.position, f"{name} has no effect: {reason}.", remedy, evidence=name)
    for layer in (layer for layer in checkup.setup.layers if not layer.loss):
        for key in unfamiliar_keys(layer.written):
            name, position = shortened(key), layer.document.position((key,))
            message = f"{name} is not a setting of Claude Code {OBSERVED_VERSION}, which ignores it."
            yield Finding(position, message, "Remove it, unless a newer version has it.", evidence=name)
