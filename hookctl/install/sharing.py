"""What must never go into the project's shared files: credentials, and paths of this machine."""

import re
from pathlib import Path
from typing import Any

from hookctl.claude.site import Site
from hookctl.errors import HookctlError
from hookctl.files.values import compact
from hookctl.install.git_status import is_seen_by_git
from hookctl.install.targets import Target
from hookctl.masking import credentials_in, holds_credential
from hookctl.runtime.secrets import find_secrets

_HOME_FOLDERS = (
    r"(/mnt/[a-z]|/[a-z])?/(home|Users)/(?!linuxbrew|Shared)\w|/root/[\w.]|[A-Za-z]:[\\/]+Users[\\/]"
)


def machine_path_in(text: str, *own: Path | None) -> re.Match[str] | None:
    """A path in anyone's home folder, or in one of this machine's `own` folders."""
    folders = [rf"{re.escape(folder.as_posix())}(?![\w.-])" for folder in own if folder and folder.name]
    return re.search(
        rf"""(?<![\w.}})/~^-])(?<![\w}})]")({"|".join([_HOME_FOLDERS, *folders])})[^\s"']*""", text
    )


def check_shareable(target: Target, value: Any, holder: str) -> None:
    """Refuse a JSON value for the project scope. `holder` starts the sentence: "the hook holds"."""
    if target.scope == "project":
        _check(target, compact(value), holds_credential(value), holder)


def refuse_known_tokens(value: Any) -> None:
    """For the project's settings. What only looks like a credential gets a note instead."""
    for kind, _, _ in find_secrets(compact(value)):
        remedy = "The project's settings are shared, so nothing was changed. Use --scope local."
        raise HookctlError(f"the value holds a credential ({kind})", remedy)


def check_private(site: Site, target: Target, value: Any, holder: str) -> None:
    """Refuse a credential for a record that git sees, or may come to see."""
    if target.scope == "local" or not holds_credential(value):
        return
    if target.scope == "project" or is_seen_by_git(site, target.record):
        remedy = f"git sees {target.record}. Read it from a variable, or use the local scope."
        raise HookctlError(f"{holder} a credential", remedy)


def check_shareable_script(target: Target, content: bytes, holder: str) -> None:
    if target.scope == "project":
        text = content.decode(errors="replace")
        # Code is full of `key=name`, so only a value that looks generated counts.
        values = (text[start:end] for start, end in credentials_in(text))
        _check(target, text, any(len(value) >= 12 and re.search(r"\d", value) for value in values), holder)


def _check(target: Target, text: str, has_credential: bool, holder: str) -> None:
    remedy = "The project's files are shared. {}, or use the local scope."
    if has_credential:
        raise HookctlError(f"{holder} a credential", remedy.format("Read it from a variable"))
    if found := machine_path_in(text, target.folder.parent, target.home):
        advice = "Write it from $CLAUDE_PROJECT_DIR or $HOME"
        raise HookctlError(f"{holder} a path of this machine, {found[0]}", remedy.format(advice))
