"""What should not be in files that the whole team gets."""

import re
from collections.abc import Iterator
from typing import Any

from hookctl.catalog.handlers import launch_of
from hookctl.doctor.checkup import Checkup, is_shared
from hookctl.doctor.finding import Flaw, shortened
from hookctl.files.document import Document
from hookctl.files.values import Pointer, dotted
from hookctl.masking import MASK, credentials_in, mask_value
from hookctl.runtime.secrets import find_secrets

_HOME_FOLDERS = r"(/mnt/[a-z]|/[a-z])?/(home|Users)/(?!linuxbrew|Shared)\w[\w.-]*/|[A-Za-z]:[\\/]+Users[\\/]"
_PLACEHOLDER = (
    r"(?i)your|example|change.?me|placeholder|xxxx|dummy|redacted|\.\.\.|\[.*\]|\\[swd]|\.\*|://|^/"
)


def secret_in_settings(checkup: Checkup) -> Iterator[Flaw]:
    local = [layer.document for layer in checkup.setup.layers if layer.scope == "local"]
    tracked = [document for document in local if document.path in checkup.modes_in_git]
    shared = [layer.document for layer in checkup.setup.layers if layer.scope == "project"]
    places: list[tuple[Document, Pointer, Any]] = [(d, (), d.value) for d in (*shared, *tracked)]
    places += [
        (h.origin.document, h.pointer, h.handler) for h in checkup.hooks if is_shared(h) and h.origin.owner
    ]
    for document, start, value in places:
        for pointer, key, text in _texts(value, start, ""):
            if _is_credential(key, text):
                message = f"{shortened(dotted(pointer))} holds a credential, and everyone who can read the repository gets it."
                remedy = "Revoke it. Keep the new one in the env of .claude/settings.local.json, and refer to it as $NAME."
                yield Flaw(document.position(pointer), message, remedy)


def _texts(value: Any, pointer: Pointer, key: str) -> Iterator[tuple[Pointer, str, str]]:
    """Each string that is long enough, with the key or flag that names it."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _texts(item, (*pointer, name), name)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            flag = value[index - 1] if index and str(value[index - 1])[:2] == "--" else ""
            yield from _texts(item, (*pointer, index), flag)
    elif isinstance(value, str) and len(value) >= 8 and re.search(r"\d", value):
        yield pointer, key, value


def _is_credential(key: str, text: str) -> bool:
    """A known format, or a value that is named as a secret and looks generated."""
    if (masked := mask_value(text, key)) == text:
        return False
    if any(find_secrets(text)):
        return True
    values = [text] if masked == MASK else [text[start:end] for start, end in credentials_in(text)]
    return not re.search(r"@(localhost|127\.0\.0\.1)\b", text) and any(
        len(value) >= 8 and re.search(r"\d", value) and not re.search(_PLACEHOLDER, value) for value in values
    )


def machine_path(checkup: Checkup) -> Iterator[Flaw]:
    site = checkup.site
    own = "".join(
        f"|{re.escape(folder.as_posix())}/" for folder in (site.start, site.home) if folder and folder.name
    )
    personal = re.compile(rf"""(?<![\w.}})/~^-])(?<![\w}})]")({_HOME_FOLDERS}{own})[^\s"']*""")
    remedy = 'Start the path with "$CLAUDE_PROJECT_DIR", or keep the hook for yourself: `hookctl move {} --to local`.'
    for hook in checkup.hooks:
        if is_shared(hook) and hook.type == "command" and not launch_of(hook.handler):
            if found := personal.search(hook.text):
                path = found[0]
                message = f"{shortened(path)} is a path on one machine, so this shared hook fails for everyone else."
                yield Flaw(
                    hook.origin.document.position((*hook.pointer, "command")), message, remedy.format(hook.id)
                )
    for each in checkup.traced:
        for step, code, _ in each.scripts if is_shared(each.hook) else ():
            if (
                step.certain
                and not step.place
                and code.word
                and re.match(r'"?(~|\$\{?HOME\}?)"?/\.claude/', code.word.written)
            ):
                message = f"{shortened(code.word.written)} is in your own folder, so this shared hook fails for everyone else."
                yield Flaw(each.at(None), message, remedy.format(each.hook.id))


def tracked_local(checkup: Checkup) -> Iterator[Flaw]:
    for layer in checkup.setup.layers:
        if layer.scope == "local" and layer.document.path in checkup.modes_in_git:
            message = "This personal file is tracked by git, so it overrides the shared settings for everyone, and what you allow gets committed."
            remedy = "Run `git rm --cached` on it, and add it to .gitignore."
            yield Flaw(layer.document.position_at(0), message, remedy)
