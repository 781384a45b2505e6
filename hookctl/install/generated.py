"""The generated file: all the code that a scope's templates and rules need, as plain text.

After a short head come sections: the choices that it was made from, what runs on each event, the
templates, and the runtime's modules.
"""

import json
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hookctl.claude.shapes import NUMBER, OBJECT, TEXT, TEXTS, fits, one_of
from hookctl.files.document import MAX_BYTES
from hookctl.files.tree import Tree, Unreadable
from hookctl.files.values import Json
from hookctl.install.record import DISABLED, TABLES, VERSION, Installed
from hookctl.install.template import NAME
from hookctl.runtime.launch.compiling import SEPARATOR, digest_of

SEPARATOR_TEXT = SEPARATOR.decode()
LAUNCH = "hookctl.runtime.launch"
COMPILING = f"{LAUNCH}.compiling"  # The first section, which the head runs.
CHOICES = "choices.json"
CONTENTS = "hookctl.contents"
PACKAGES = {
    "hookctl": '"""The code of the hooks."""',
    "hookctl.templates": '"""The script of each template."""',
}
_SHAPE = {
    "version!": VERSION,
    "scope!": one_of("user", "project", "local", "plugin", "managed"),
    "paused!": TEXTS,
    "installed!": {
        "*": {"kind!": one_of(*TABLES), "options!": OBJECT, "source!": TEXT, "disabled!": DISABLED}
    },
    "matchers!": {"*": {"*": TEXT}},
    "handlers!": {"*": {"matcher!": TEXT, "timeout!": NUMBER, "statusMessage!": TEXT}},
}


class Generated(NamedTuple):
    """What a generated file says about itself. Only `is_authentic` shows that to be true."""

    data: bytes  # With LF line ends.
    sections: dict[str, str]
    version: str
    scope: str
    paused: list[str]
    installed: dict[str, Installed]
    matchers: dict[str, dict[str, str]]  # For each member and event, disabled or not.
    handlers: Json  # For each event, what was written in the settings beside the command.

    @property
    def is_intact(self) -> bool:
        """Whether it will start: it has not been edited or cut short."""
        head, digest = head_and_digest(self.data)
        return f'\nDIGEST = "{digest}"\n' in head


@lru_cache(maxsize=4)
def head_and_digest(data: bytes) -> tuple[str, str]:
    """The digest is that of all after the head."""
    head, _, sections = data.partition(SEPARATOR)
    return head.decode(errors="replace"), digest_of(sections)


def read_generated(tree: Tree, path: Path) -> Generated | None:
    try:
        return parse_generated(tree.read(path, 4 * MAX_BYTES))
    except Unreadable:
        return None


@lru_cache(maxsize=4)  # A command looks at each scope's file several times.
def split_sections(data: bytes) -> tuple[bytes, tuple[tuple[str, str], ...]]:
    """The file with LF line ends, and each section's title and body. The head comes first, with no title."""
    if b"\r" in data:  # Git may have changed line ends.
        data = data.replace(b"\r\n", b"\n")
    head, *sections = (section.decode(errors="replace") for section in data.split(SEPARATOR))
    parts = (section.partition("\n") for section in sections)
    return data, (("", head), *((title, body) for title, _, body in parts))


def parse_generated(data: bytes | None) -> Generated | None:
    """Nothing if there is no file, or too little is left of it."""
    data, parts = split_sections(data or b"")
    sections = dict(parts[1:])
    try:
        choices = json.loads(sections.get(CHOICES, ""))
    except (ValueError, RecursionError):
        return None
    if not fits(choices, _SHAPE) or not all(map(NAME.match, [*choices["installed"], *choices["paused"]])):
        return None
    installed = {
        name: Installed(*(fields[key] for key in Installed._fields))
        for name, fields in choices["installed"].items()
    }
    return Generated(
        data,
        sections,
        choices["version"],
        choices["scope"],
        choices["paused"],
        installed,
        choices["matchers"],
        choices["handlers"],
    )
