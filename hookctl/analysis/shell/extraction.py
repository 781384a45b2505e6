"""The ways to take one field out of the event without `jq`: a line of Python or Node, or `grep` and `sed`."""

import re
from collections.abc import Sequence

from hookctl.analysis.checks import edited
from hookctl.analysis.regexes import from_posix
from hookctl.analysis.trace import FieldPath
from hookctl.runtime.shell import Command, Options, is_known
from hookctl.runtime.shell.programs import program_of

_FIELDS = {
    **{name: ("tool_input", name) for name in ("file_path", "command", "content", "new_string", "url")},
    **{name: (name,) for name in ("prompt", "message", "tool_name")},
}
_CHANGES_IT = (
    r"relpath|relative|name\(|\.name|split|prefix|dumps|stringify|len\(|slice|\[\w*:|quote|sub\(|re\."
)
_OTHER_REPLACEMENT = r"""replace(All)?\((?!['"/]\\)"""  # Than that of Windows' backslashes.
_TURN_SLASHES = (r"s|\\|/|g", r"s#\\#/#g", r"s/\\/\//g")
_TIDYING = r"s/(\^(\[\[:space:]]|\\s| )[*+]/|(\[\[:space:]]|\\s| )[*+]\$/)/g?"
_SUBSTITUTION = r"s/((?:[^/\\]|\\.)++)/(?:[^/\\]|\\.)*+/g?"
_CUTTERS = ("grep", "egrep", "sed", "cut", "head", "awk", "tr")


def field_printed_by(command: Command) -> FieldPath | None:
    """For inline code that is given the event."""
    program = program_of(command)
    code = (program and program.text) or ""
    names = [name for name in _FIELDS if name in code and re.search(rf"""['".]{name}\b""", code)]
    if len(names) != 1 or re.search(f"{_CHANGES_IT}|{_OTHER_REPLACEMENT}", code):
        return None
    return _FIELDS[names[0]] if re.search(r"print|console\.log|stdout\.write", code) else None


def only_tidies(command: Command) -> bool:
    """Whether a filter changes no more than case, white space or Windows' backslashes."""
    last = "".join(command.arguments[-1:])
    if command.name == "sed":
        steps = (step.strip() for step in last.split(";"))
        return all(step in _TURN_SLASHES or re.fullmatch(_TIDYING, step) for step in steps)
    return command.name == "tr" and last in ("/", "[:lower:]", "a-z", " ") and "-d" not in command.arguments


def replaced_by(command: Command) -> str | None:
    """A regular expression for all that a `sed` changes, if it only substitutes."""
    options = Options(command.arguments, "-e")
    if command.name != "sed" or options.has("-n", "-f", "-z") or not is_known("".join(command.arguments)):
        return None
    program = ";".join(options.values("-e") or options.operands[:1])
    if not re.fullmatch(rf"(\s*{_SUBSTITUTION};?)+", program):
        return None
    return "|".join(from_posix(text, options.has("-E", "-r")) for text in re.findall(_SUBSTITUTION, program))


def cutters(last: Command) -> Sequence[Command]:
    """The stages, first to last, that cut a fixed piece out of some text."""
    stages = [last]
    while stages[0].stdin.commands and stages[0].stdin.commands[0].name in _CUTTERS:
        stages.insert(0, stages[0].stdin.commands[0])
    written = _written(stages)
    cuts = "-o" in written or "sed " in written
    is_fixed = not re.search(r"\$[\w{(]", written.replace("$4", ""))
    return stages if last.name in _CUTTERS and cuts and is_fixed else ()


def field_cut_by(stages: Sequence[Command]) -> FieldPath | None:
    """A command comes out as it was only if JSON had nothing to escape in it."""
    written = _written(stages)
    if "file_path" in written:
        return _FIELDS["file_path"]
    return edited(_FIELDS["command"], r'["\\\n]') if '"command' in written else None


def _written(stages: Sequence[Command]) -> str:
    return " ".join(word.written for stage in stages for word in stage.words)
