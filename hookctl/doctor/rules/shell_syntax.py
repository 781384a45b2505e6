"""Shell text that works only with some paths, or in some shells."""

import re
from collections.abc import Iterator
from itertools import islice

from hookctl.analysis.shell.known import BASH_BUILTINS
from hookctl.analysis.trace import ShellCode
from hookctl.doctor.certainty import has_no_fallback
from hookctl.doctor.checkup import Checkup
from hookctl.doctor.hook_facts import is_shared
from hookctl.findings import Finding, Replace, error_if, shortened
from hookctl.runtime.shell import Simple, Substitution, Text, Variable, Word, nodes

_FOLDERS = ("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT")
# The parser lists bash's syntax. These are its words: a command, and what gives it away.
_BASH_WORDS = {"set": "pipefail", "[": "==", "test": "==", "echo": "-e"}
_BASH_VARIABLES = ("PIPESTATUS", "BASH_SOURCE", "BASH_REMATCH")
_GIVES_A_VALUE = (
    r"(date|pwd|whoami|hostname|basename|dirname|cat|echo|wc|ls|git (rev-parse|branch|log|describe))\b"
)
_FINDS_A_FOLDER = r"\$\((git rev-parse --show-toplevel|pwd)\)|\$\{?PWD\b\}?"
_NO_SPLITTING = ("echo", "export", "local")  # Or none that anyone minds.
_SET_BY_BASH = ("BASH_COMMAND", "BASHPID", "GROUPS", "PPID", "UID", "EUID")
_BASH_HINT = rf"\b({'|'.join([*BASH_BUILTINS, *_BASH_VARIABLES])}|pipefail)\b| == |echo -e|\\x|\{{\w+,"


def unquoted_path(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        for source in each.trace.shells:
            if bare := _bare_folders(source):
                (word, name), *_ = bare.items()
                message = f"${name} has no quotes, so it is split in a folder whose path holds a space."
                fix = Replace((*each.hook.pointer, "command"), _quoted(source.text, list(bare)))
                own = source is each.trace.shells[0]
                yield Finding(
                    each.at(source.position_of(word.start)),
                    message,
                    f'Write "${name}".',
                    fix if own else None,
                )
        for source in each.trace.shells[:1]:
            for written in islice(_bare_substitutions(source), 1):
                message = f"{written} has no quotes, so it is split in a folder whose path holds a space."
                yield Finding(each.at(None), message, 'Write "$CLAUDE_PROJECT_DIR".')
        for text, place, _ in each.trace.split_paths:
            if text == "xargs":
                message, remedy = (
                    "xargs splits the file's path at each space.",
                    "Use `xargs -I{} PROGRAM {}`.",
                )
            else:
                message = f"{shortened(text)} has no quotes, so the file's path is split at each space."
                remedy = "Put it in double quotes."
            yield Finding(each.at(place), message, remedy)


def _simple_commands(source: ShellCode) -> Iterator[Simple]:
    return (node for node in nodes(source.script) if isinstance(node, Simple) and node.words)


def _bare_folders(source: ShellCode) -> dict[Word, str]:
    """Each word that a folder's variable would split. zsh splits none."""
    if not re.search(r'(?<!")\$\{?CLAUDE_P', source.text) or source.shell == "zsh":
        return {}
    words: list[Word] = []
    for command in _simple_commands(source):
        if command.words[0].literal not in _NO_SPLITTING:
            words += command.words
        words += [redirect.target for redirect in command.redirects if source.shell == "bash"]
    variables = ((word, part) for word in words for part in word.parts if isinstance(part, Variable))
    return {
        word: part.name
        for word, part in variables
        if part.name in _FOLDERS and not part.quote and not part.operator.endswith("+")
    }


def _bare_substitutions(source: ShellCode) -> Iterator[str]:
    """The other ways in which a handler finds the project's folder."""
    if "show-toplevel" not in source.text and "pwd" not in source.text.lower():
        return
    commands = (
        command for command in _simple_commands(source) if command.words[0].literal not in _NO_SPLITTING
    )
    for word in (word for command in commands for word in command.words):
        if found := re.match(_FINDS_A_FOLDER, source.text[word.start : word.end]):
            yield found[0]


def _quoted(text: str, words: list[Word]) -> str:
    for word in sorted(words, key=lambda word: -word.start):
        written = text[word.start : word.end]
        if not re.search(r"""["'`(\\~]""", written):
            written = re.sub(r"\$(CLAUDE_P\w+|\{CLAUDE_P[^{}]+\})", r'"\g<0>"', written)
        text = text[: word.start] + written + text[word.end :]
    return text


def backslash_path(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.launched:
        if "\\" not in each.hook.fields["command"]:
            continue
        for source in each.trace.shells[:1]:
            for path in _paths_with_backslashes(source):
                message = f"The shell takes the backslashes out of {shortened(path)}, so it is not found."
                remedy = "Use forward slashes, which Windows accepts too."
                yield Finding(each.at(None), message, remedy, severity=error_if(has_no_fallback(each)))


def _paths_with_backslashes(source: ShellCode) -> Iterator[str]:
    for word in (word for command in _simple_commands(source) for word in command.words):
        written = source.text[word.start : word.end]
        lost = any(isinstance(part, Text) and part.quote == "\\" for part in word.parts)
        if lost and re.search(r"^[A-Za-z]:\\|\\[\w-]+\.[a-z]\w{1,3}$", written):
            yield written


def bashism(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        for source in (source for source in each.trace.shells if source.shell in ("sh", "dash")):
            # The input that a program gives its child is written down with a `<<<` of our own.
            is_a_child = source.position and not source.code and "<<<" not in each.line_at(source.position)
            uses = (use for use in _bashisms(source) if not (is_a_child and use[1] == "<<<"))
            found = min(uses, default=None)
            if not found or (checkup.computer.sh_is_bash and not is_shared(each.hook)):
                continue
            message = (
                f"This is read by /bin/sh, which has no `{found[1]}` on Debian, Ubuntu or Alpine. "
                "There the hook fails or misbehaves."
            )
            remedy = "Move it into a bash script, or wrap it in `bash -c '...'`."
            if source.code:
                remedy = "Give it `#!/usr/bin/env bash`, and do not start it with sh."
            yield Finding(each.at(source.position_of(found[0])), message, remedy, evidence=found[1])


def echoed_json(checkup: Checkup) -> Iterator[Finding]:
    message = (
        "The echo of /bin/sh turns \\n into a line break, so an event with several lines is no longer JSON."
    )
    for each in checkup.traced:
        if not any(read.path[0] in ("tool_input", "prompt") for read in each.trace.reads):
            continue
        for source in (source for source in each.trace.shells if source.shell in ("sh", "dash")):
            found = re.search(r"""\becho "?\$\{?\w+\}?"? *\| *(jq|python3?|node)\b""", source.text)
            inner = (other for other in each.trace.shells if other.shell != source.shell)
            if found and not any(found[0] in other.text and other.text in source.text for other in inner):
                position = each.at(source.position_of(found.start()))
                yield Finding(position, message, """Write `printf %s "$input" | jq`.""")


def run_message(checkup: Checkup) -> Iterator[Finding]:
    """Backticks that were meant as Markdown, inside a message in double quotes."""
    for each in checkup.traced:
        for source in (source for source in each.trace.shells if "`" in source.text):
            for word, name in islice(_backticks_in_messages(source), 1):
                message = f"The shell runs `{name}` here: in double quotes, backticks start a command."
                remedy = "Put a backslash before each, or use single quotes."
                yield Finding(each.at(source.position_of(word.start)), message, remedy, evidence=name)


def _backticks_in_messages(source: ShellCode) -> Iterator[tuple[Word, str]]:
    for command in _simple_commands(source):
        if command.words[0].literal not in ("echo", "printf", "cat"):
            continue
        for word in [*command.words[1:], *(redirect.body for redirect in command.redirects if redirect.body)]:
            for part in word.parts:
                if isinstance(part, Substitution) and part.form == "`" and part.body.pipelines:
                    line = source.text[part.start : part.end].strip("`")
                    if "$(" in source.text and not re.match(_GIVES_A_VALUE, line):
                        yield word, shortened(line, 40)


def reserved_variable(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        for source in each.trace.shells:
            if source.shell != "bash" or not any(f"{name}=" in source.text for name in _SET_BY_BASH):
                continue
            for node in (node for node in nodes(source.script) if isinstance(node, Simple)):
                for name in (item.name for item in node.assignments if item.name in _SET_BY_BASH):
                    message = f"Bash sets ${name} itself, so it never holds the value that is given here."
                    position = each.at(source.position_of(node.start))
                    yield Finding(position, message, "Give the variable another name.", evidence=name)


def _bashisms(source: ShellCode) -> Iterator[tuple[int, str]]:
    yield from source.script.bashisms
    if not re.search(_BASH_HINT, source.text):
        return
    for node in nodes(source.script):
        if isinstance(node, Simple) and node.words:
            name, *rest = (word.literal or "" for word in node.words)
            if name == "printf" and re.search(r"\\x[0-9a-fA-F]{2}", "".join(rest[:1])):
                yield node.start, r"printf \x"
            if name in BASH_BUILTINS or _BASH_WORDS.get(name) in rest:
                yield node.start, f"{name} {_BASH_WORDS.get(name, '')}".strip()
        elif isinstance(node, Word):
            bare = "".join(part.text for part in node.parts if isinstance(part, Text) and not part.quote)
            yield from ((node.start, braces) for braces in re.findall(r"\{\w+(?:,\w+)+\}", bare))
            names = (part.name for part in node.parts if isinstance(part, Variable))
            yield from ((node.start, f"${name}") for name in names if name in _BASH_VARIABLES)
