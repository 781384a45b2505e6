"""The command line that starts a generated file, and how to recognise one.

It is in shell form, since other agents drop `args` and Windows seldom has a real `python3`. Where
Windows has no Git Bash, hooks go to PowerShell; each shell takes the other's half for a comment.
docs/formats.md explains the line piece by piece.
"""

import json
import re
import shlex
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hookctl.claude.site import MANAGED_FOLDERS, Site
from hookctl.install.targets import (
    GENERATED,
    LOCAL_GENERATED,
    PROJECT_DIR,
    Target,
    path_of,
    shell_spelling,
)
from hookctl.runtime.launch.compiling import CANNOT_START

PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"
SYSTEM_FOLDER = "${MANAGED}"  # Stands for the folder of managed settings, whatever the platform.
HEAD_BYTES = 4096
# Python would take a millisecond to skip over the whole file, so it is given only the head.
_START = f'''-ISc "import sys;exec(open(sys.argv[1],'rb').read({HEAD_BYTES}).split(b'\\n#~')[0]);start()"'''
_NO_STORE = '[ "${PATH#*WindowsApps}" = "$PATH" ]'
_PARTS = re.compile(
    r"; (?:d=(?P<folder>.+?)|for d in .+? done); f=\"\$d/(?P<file>[a-z.]+)\"; .*?"
    r"set -- (?P<python>.*?)python3 python;.*?"
    r"\"\$f\" (?P<event>\w+) (?P<mode>ask|tell)(?P<only>[ \w-]*) && exit"
)


class Launch(NamedTuple):
    """What a handler of ours says. The file that it names may be missing, or changed."""

    folder: str  # Starts with PROJECT_DIR, PLUGIN_ROOT, `~` or `/`; or is SYSTEM_FOLDER.
    file: str = GENERATED
    event: str = ""
    asks: bool = False  # Whether the user is asked about the call if nothing can start.
    python: str = ""  # An interpreter to try before the usual ones.
    only: Sequence[str] = ()  # For `hookctl test`: the templates and rules to run alone.

    @property
    def command(self) -> str:
        return f"""echo \\"'" >$null <# ' >/dev/null; {_for_sh(self)}; exit #>; {_for_powershell(self)}"""

    @property
    def arguments(self) -> str:
        return " ".join([self.event, "ask" if self.asks else "tell", *self.only])

    def answer(self, cause: str) -> str:
        """What the shell prints when Python gave no answer."""
        reason = f"{CANNOT_START}{cause}."
        asking = {
            "hookEventName": self.event,
            "permissionDecision": "ask",
            "permissionDecisionReason": reason,
        }
        answer = {"hookSpecificOutput": asking} if self.asks else {"systemMessage": reason}
        return json.dumps(answer, separators=(",", ":"))

    @property
    def fix(self) -> str:
        if self.folder == PLUGIN_ROOT:
            return "install the plugin again"
        if self.folder == SYSTEM_FOLDER:
            return "tell your administrator"
        return "run `hookctl sync`"

    @property
    def no_python(self) -> str:
        return (
            f"no Python 3.9 or later could run {self.file}; put one on PATH or, if there is one, {self.fix}"
        )


def generated_path(site: Site, launch: Launch, plugin_root: Path | None = None) -> Path:
    """The file that a handler of ours starts."""
    special = {PLUGIN_ROOT: plugin_root, SYSTEM_FOLDER: site.managed}
    return (special.get(launch.folder) or path_of(site, launch.folder)) / launch.file


def is_borrowed(settings: Path, generated: Path) -> bool:
    """Whether a project's handlers step aside: they are another's, which shares its settings by a link."""
    return settings.is_symlink() and not (generated.exists() or generated.with_suffix(".toml").exists())


def _for_sh(launch: Launch) -> str:
    python = f"{shell_spelling(launch.python)} " if launch.python else ""
    steps = [_folder_for_sh(launch.folder), f'f="$d/{launch.file}"']
    if launch.folder.startswith(PROJECT_DIR):  # Other projects may link to these settings, and lack the rest.
        steps.append('[ -L "$d/settings.json" ] && [ ! -e "$f" ] && [ ! -e "$d/hookctl.toml" ] && exit')
    # Without `exec`, a Python that fails leaves the answer to the shell. Git Bash forks slowly, and
    # under Wine not at all, so it is spared that unless the Store's stub may stand in for Python.
    return "; ".join(
        [
            *steps,
            f"set -- {python}python3 python",
            "x=",
            f'[ "$OS" = Windows_NT ] && set -- {python}py python && {_NO_STORE} && x=exec',
            f"m='{launch.file} is missing; {launch.fix}'",
            f"""[ -s "$f" ] && for p; do m='{launch.no_python}'""",
            f'hash "$p" 2>&- && $x "$p" {_START} "$f" {launch.arguments} && exit',
            "done",
            f"""printf '{launch.answer("%s")}' "$m\"""",
        ]
    )


def _folder_for_sh(folder: str) -> str:
    if folder == SYSTEM_FOLDER:
        places = " ".join(map(shlex.quote, MANAGED_FOLDERS.values()))
        return f'for d in {places}; do [ -e "$d/{GENERATED}" ] && break; done'
    if folder == PLUGIN_ROOT:
        return 'd="$CLAUDE_PLUGIN_ROOT"'
    return f"d={shell_spelling(folder)}"


def _for_powershell(launch: Launch) -> str:
    folder = MANAGED_FOLDERS["win32"] if launch.folder == SYSTEM_FOLDER else launch.folder
    pythons = ",".join([*map(_powershell_spelling, filter(None, [launch.python])), "py", "python"])
    file = _powershell_spelling(f"{folder}/{launch.file}")
    answer = launch.answer(launch.no_python)
    attempt = f"& $p {_START} {file} {launch.arguments}; if($?){{exit}}"
    return f"foreach($p in gcm {pythons} -ea 0){{{attempt}}}; echo '{answer}'"


def _powershell_spelling(place: str) -> str:
    text = place.translate({ord(special): f"`{special}" for special in '`$"\u201c\u201d\u201e'})
    starts = {
        f"`{PROJECT_DIR}/": "$env:CLAUDE_PROJECT_DIR/",
        f"`{PLUGIN_ROOT}/": "$env:CLAUDE_PLUGIN_ROOT/",
        "~/": "$HOME/",
    }
    for start, written in starts.items():
        if text.startswith(start):
            return f'"{written}{text.removeprefix(start)}"'
    return f'"{text}"'


def launch_of(handler: object) -> Launch | None:
    """Only if the handler runs the very line that hookctl writes, and nothing else."""
    match handler:
        case {"type": "command", "command": str(command), **rest} if _START in command and "args" not in rest:
            return _parsed(command)
    return None


@lru_cache(maxsize=256)
def _parsed(command: str) -> Launch | None:
    parts = _PARTS.search(command[:20_000])
    if not parts or parts["file"] not in (GENERATED, LOCAL_GENERATED):
        return None
    try:
        folder, python = _unspelled(parts["folder"] or SYSTEM_FOLDER), _unspelled(parts["python"])
    except ValueError:
        return None
    launch = Launch(
        folder, parts["file"], parts["event"], parts["mode"] == "ask", python, parts["only"].split()
    )
    return launch if launch.command == command else None


def _unspelled(word: str) -> str:
    starts = {"$CLAUDE_PROJECT_DIR": PROJECT_DIR, "$CLAUDE_PLUGIN_ROOT": PLUGIN_ROOT, "$HOME": "~"}
    first, slash, rest = "".join(shlex.split(word)).partition("/")
    return starts.get(first, first) + slash + rest


def launch_for(target: Target) -> Launch:
    return Launch(target.spell(target.folder), target.generated.name)
