"""Scripts that take the current folder for the project's root. It follows Claude's `cd`."""

import re
from collections.abc import Iterator

from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import is_gate
from hookctl.doctor.verdicts import can_block
from hookctl.files.document import Position
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import UNKNOWN, Arg, absolute

_CHANGES_FOLDER = r"(?m)(^[ \t]*|&& |; |then )(cd|pushd) "
_IS_ABSENT = r"""\s*\[\[? ! -[fe] "?(\.?\w[\w./-]*)"? \]"""
_WAYS_TO_THE_ROOT = (
    *("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "show-toplevel", "git-common-dir", "git-dir"),
    *("__file__", "__dirname", "import.meta", "BASH_SOURCE", "$0", "${0", ".parent", "dirname"),
)
_ROOT_FROM_THE_EVENT = (
    r"(?i)\s*(const |let |local )?\w*(project_?(dir|root|path)|root|repo)\w* ?="
    r"(?:(?!CLAUDE_PROJECT_DIR|root|git|find|env).)*cwd"
)
_FROM_CWD = (
    r"relative\(process\.cwd\(\),"
    r"""|((join|resolve)\((process\.|os\.get)cwd\(\),|= Path\.cwd\(\) /) ["'](?P<name>\.?[\w-]+)"""
)
_RUN_IN = r"""\bcwd(: |=)["'](?P<name>[\w-]+)["'/]"""
_ROOT_IS_HERE = (
    r"(?im)^[ \t]*(const |let |local )?(?P<slip>(project_?(dir|root)|(repo_?)?root(_?dir)?)) ?= ?"
    r"""("?\$\(pwd\)"?|(process\.|os\.get|Path\.)cwd\(\));?$"""
)
_JOINS_THE_ROOT = r"chdir|PROJECT_DIR.{0,80}( / |, )|__file__|__dirname"
_BEFORE_A_PATH = r"""(>> *|= *(Path\()?|(open|FileSync)\()["']?(\./)?"""
_TAKE_NO_PATH = ("echo", "printf", "grep", "egrep", "git", "sed", "awk", "jq", "tr", "basename")
_INSTALLED = ("node_modules", "vendor", ".venv")  # They are in a working copy, though not in a new clone.
_ANCHOR_IT = 'Start the path with "$CLAUDE_PROJECT_DIR"/.'


def lost_after_cd(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    if switched_off := list(_switched_off(checkup, each)):
        yield from switched_off
    elif found_root := [*_taken_for_the_root(checkup, each), *_built_on_cwd(checkup, each)]:
        yield found_root[0]
    elif each.hook.scope in ("project", "local") and (found := _taken_from_here(checkup, each)):
        position, name = found
        message = f"{name} is looked for from the current folder, which follows Claude's `cd`."
        yield Finding(each.at(position), message, _ANCHOR_IT, evidence=name, severity="note")
    else:
        yield from _written_here(checkup, each)


def _written_here(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """A log that is not in the project yet, under a name that stands in the code as a relative path."""
    start, texts = f"{checkup.site.start.as_posix()}/", each.trace.texts
    log = next((use for use in each.trace.writes if use.path.startswith(start) and not use.replaces), None)
    if not log or any(re.search(f"{_CHANGES_FOLDER}|{_JOINS_THE_ROOT}", text) for text in texts):
        return
    name = log.path.removeprefix(start)
    if any(re.search(_BEFORE_A_PATH + re.escape(name), text) for text in texts):
        message = f"{shortened(name)} is written in the current folder, which follows Claude's `cd`."
        yield Finding(each.at(log.position), message, _ANCHOR_IT, evidence=name, severity="note")


def _switched_off(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """A guard that stands down unless it finds one of the project's files from the current folder."""
    if not is_gate(each.hook.event) or not each.trace.mentions("[ ! -"):
        return
    if any(re.search(_CHANGES_FOLDER, text) for text in each.trace.texts):
        return
    for ending in each.trace.endings:
        if ending.code != 0 or len(ending.arms) != 1 or not ending.arms[0].holds:
            continue
        test = re.match(_IS_ABSENT, ending.arms[0].condition)
        if test and can_block(each.trace) and checkup.site.tree.is_file(checkup.site.start / test[1]):
            message = (
                f"{test[1]} is looked for from the current folder, which follows Claude's `cd`. "
                "After one, the guard exits here and stops nothing."
            )
            yield Finding(each.at(ending.position), message, _ANCHOR_IT, evidence=test[1])


def _taken_for_the_root(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """As in `project_dir = event["cwd"]`, with nothing tried before it."""
    for read in (read for read in each.trace.reads if read.path == ("cwd",) and read.position):
        line = each.line_at(read.position)
        comes_first = re.search(r"""["'.]cwd\W* (or|\|\||\?\?) .*CLAUDE_PROJECT_DIR""", line[:500])
        if comes_first or re.match(_ROOT_FROM_THE_EVENT, line) or _starts_project_paths(checkup, each, line):
            message = "The event's cwd is taken for the project's root, but it follows Claude's `cd`."
            yield Finding(each.at(read.position), message, "Use $CLAUDE_PROJECT_DIR first.", severity="note")


def _built_on_cwd(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """As in `join(process.cwd(), ".claude")` or `repo_root=$(pwd)`."""
    if "cd " in each.hook.text or any(map(each.trace.mentions, ("chdir", "CLAUDE_PROJECT_DIR)"))):
        return
    positions = [
        position
        for position, found in (*each.search(_FROM_CWD, "cwd("), *each.search(_RUN_IN, "cwd"))
        if found["name"] is None or (found["name"] in checkup.top_names and found["name"] != ".git")
    ]
    if not any(re.search(f"{_CHANGES_FOLDER}|CLAUDE_PROJECT_DIR", text) for text in each.trace.texts[1:]):
        positions += [position for position, _ in each.search(_ROOT_IS_HERE, "wd")]
    for position in positions:
        message = "The current folder is taken for the project's root, but it follows Claude's `cd`."
        yield Finding(position, message, "Use $CLAUDE_PROJECT_DIR.", severity="note")


def _starts_project_paths(checkup: Checkup, each: Traced, line: str) -> bool:
    """Whether a line keeps the event's cwd in a variable, which is later put before a top folder."""
    variable = re.match(r"(?i)\s*(?:const |let |local )?(\w*cwd) ?=(?!.*CLAUDE_PROJECT_DIR)", line)
    if not variable or any("CLAUDE_PROJECT_DIR" in text for text in each.trace.texts[1:]):
        return False
    joined = rf"""\b{variable[1]}(?:[}}")]*/|\)?(?:,| /) ["'])(\.?[\w-]+)"""
    names = (name for text in each.trace.texts for name in re.findall(joined, text))
    return any(name in checkup.top_names and name != ".git" for name in names)


def _taken_from_here(checkup: Checkup, each: Traced) -> tuple[Position | None, str] | None:
    """One of the project's files that is used by code which never works out where the project is."""
    site, trace = checkup.site, each.trace
    command, *scripts = trace.texts or [""]
    if scripts and "cd " not in command:  # To name the script from the root does not take it there.
        command = re.sub("CLAUDE_PROJECT_DIR|show-toplevel", "", command, count=1)
    if any(way in text for text in (command, *scripts) for way in _WAYS_TO_THE_ROOT):
        return None
    # The event's `cwd` follows it too.
    starts = [f"{site.start.as_posix()}/", *(f"{UNKNOWN}/" for read in trace.reads if read.path == ("cwd",))]
    for position, path in paths_used(each):
        for name in (
            path.removeprefix(start).removeprefix("./") for start in starts if path.startswith(start)
        ):
            if not position and re.search(rf"PROJECT_DIR\W+{re.escape(name)}", each.hook.text):
                continue
            first = name.partition("/")[0]
            if (
                (first in checkup.top_names or first in _INSTALLED)
                and first != ".git"
                and trace.mentions(first)
            ):
                return position, shortened(name)
    return None


def paths_used(each: Traced) -> Iterator[tuple[Position | None, str]]:
    trace = each.trace
    yield from ((use.position, use.path) for use in (*trace.file_reads, *trace.looked_for, *trace.writes))
    for step in trace.steps:
        command = step.command
        words = [word for word in command.arguments if "/" in word or "." in word[1:]]
        if command.name == "make" and "-C" not in command.arguments:
            words = [Arg("Makefile")]
        if step.position and command.words[0].removeprefix("./").startswith(_INSTALLED):
            yield step.position, absolute(command.folder, command.words[0])
        if command.name not in _TAKE_NO_PATH and not step.code:
            yield from ((step.position, absolute(command.folder, word)) for word in words)
