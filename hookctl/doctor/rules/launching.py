"""Scripts and programs that cannot start."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from hookctl.analysis.shell.known import BUILTINS
from hookctl.analysis.trace import ProgramStart
from hookctl.claude.events import EVENTS
from hookctl.claude.invocation import Code, environment_of
from hookctl.doctor.certainty import fails_the_hook, is_always_loaded
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import BLOCKED, failure, failure_at, is_installed_program, is_shared
from hookctl.doctor.relocation import copy_in_project
from hookctl.doctor.rules.modules import missing_modules, undeclared_runner
from hookctl.doctor.rules.places import dangling_target
from hookctl.doctor.rules.tasks import missing_tasks
from hookctl.doctor.rules.templates import missing_files, missing_python
from hookctl.files.document import Position
from hookctl.findings import Finding, FixScript, Replace, error_if, shortened
from hookctl.runtime.shell import Arg, Command, is_known
from hookctl.runtime.shell.programs import shebang

# These start a program from PATH. Others, such as `npx` and `uv run`, have places of their own.
_PLAIN_WRAPPERS = ("xargs", "env", "exec", "command", "timeout", "nice", "nohup", "time")
_PROBES = ("command", "type", "which", "hash", "[", "test")
_ASKS_THE_MACHINE = r"\[\[ .*-[efxrsd] |uname|OSTYPE|command -v|\b(which|type) |\s-[dfx] "
_MAX_ABSENT = 20  # Looked into for one hook, since each takes a pass over its steps.


def missing_script(checkup: Checkup) -> Iterator[Finding]:
    yield from missing_files(checkup)
    yield from missing_modules(checkup)
    yield from missing_tasks(checkup)
    for each in checkup.launched:
        absent = (script for script in each.scripts if script[1].missing or _is_folder(checkup, *script[1:]))
        for step, code, path in islice(absent, _MAX_ABSENT):
            if is_installed_program(code) or _is_optional(each, step, path.name) or _unexpanded(code.word):
                continue
            effect = failure_at(each.hook, step, code)
            message = f"{path} {_absence(checkup, code, path)}, so {effect}."
            remedy = "Restore the script, or correct the path."
            if copy := copy_in_project(code, environment_of(checkup.site)):
                name = copy.relative_to(checkup.site.start).as_posix()
                remedy = f'The project has this script: write "$CLAUDE_PROJECT_DIR"/{name}.'
            severity = error_if(fails_the_hook(each, step))
            yield Finding(each.at(step.position), message, remedy, evidence=path.name, severity=severity)


def _absence(checkup: Checkup, code: Code, path: Path) -> str:
    if not code.missing:
        return "is a folder"
    if target := dangling_target(checkup.site, path):
        return f"is a link to {target}, which does not exist"
    if similar := checkup.similar_file(path):
        return f"does not exist (did you mean {similar}?)"
    return "does not exist"


def quoted_variable(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.launched:
        hook, command = each.hook, each.hook.fields["command"]
        for step, word in _paths_named(each):
            name = _unexpanded(word)
            if not name or "args" in hook.fields or word.written not in command:
                continue
            message = f"Quoting keeps the shell from filling in {name}, so {failure(hook)}."
            remedy = 'Use double quotes, as in "$HOME/..." or "$CLAUDE_PROJECT_DIR/...".'
            fix = None
            if re.fullmatch(r"""'\$[^'"`\\]*'""", word.written) and hook.event in EVENTS:
                requoted = command.replace(word.written, word.written.replace("'", '"'))
                fix = Replace((*hook.pointer, "command"), requoted)
            severity = error_if(fails_the_hook(each, step))
            yield Finding(each.at(None), message, remedy, fix, name, severity=severity)


def _paths_named(each: Traced) -> Iterator[tuple[ProgramStart, Arg]]:
    """The scripts that a handler starts, and the folders that it changes to."""
    for step in each.trace.steps:
        if step.code and step.code.word:
            yield step, step.code.word
        elif step.command.name == "cd":
            yield from ((step, word) for word in step.command.arguments)


def _unexpanded(path: Arg | None) -> str | None:
    """The variable or `~` that a path still starts with. quoted-variable or exec-form explains that."""
    found = re.match(r"""["']?(\$\{?[A-Z_]+\}?|~(?=/))""", path or "")
    return found[1] if found else None


def _is_folder(checkup: Checkup, code: Code, path: Path) -> bool:
    return bool(code.unread) and code.direct and checkup.site.tree.is_dir(path)


def missing_program(checkup: Checkup) -> Iterator[Finding]:
    yield from missing_python(checkup)
    yield from undeclared_runner(checkup)
    for each in checkup.launched:
        steps = (step for step in each.trace.steps if not (step.position and step.arms))
        absent = ((step, name) for step in steps if (name := _absent_program(checkup, step)))
        for step, name in islice(absent, _MAX_ABSENT):
            excused = _is_optional(each, step, Path(name).name) or _has_alternative(checkup, each)
            if _path_is_known(each) and not excused and not _is_provided(each, step, name):
                problem = "does not exist" if "/" in name else "is not on PATH"
                effect = failure_at(each.hook, step)
                message = f"{shortened(name, 200)} {problem}, so {effect}."
                remedy = "Check the spelling, install it, or give its path."
                yield Finding(each.at(step.position), message, remedy, evidence=shortened(name))


def not_executable(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.launched:
        for step, code, path in each.scripts:
            if not code.direct or code.text is None:
                continue
            # A shell reads a file that has no shebang as a script of its own.
            needs_shebang = code.language != "shell" or "args" in each.hook.fields
            fix, effect, is_fatal = None, failure_at(each.hook, step), fails_the_hook(each, step)
            if not checkup.computer.is_executable(path):
                message = f"{path} is not executable, so {effect}."
                remedy, fix = "Run `chmod +x` on it.", FixScript(path, "mode")
            elif needs_shebang and not code.interpreter:
                message = f"{path} does not start with #!, so {effect}."
                remedy = "Start it with a shebang, and no byte order mark."
            elif is_shared(each.hook) and checkup.modes_in_git.get(path) == "100644":
                message = f"git has {path} as not executable, so in every other clone {effect}."
                remedy = "Run `git add --chmod=+x` on it, and commit."
            elif not code.interpreter and re.match(r"\W{1,4}?#!.*(bash|zsh)", code.text):
                message = f"The #! in {path} is not at its very start, so /bin/sh runs the script instead."
                remedy = "Remove the blank line or byte order mark before it."
                is_fatal = False
            else:
                continue
            severity = error_if(is_fatal)
            yield Finding(each.at(step.position), message, remedy, fix, path.name, severity=severity)


def crlf_script(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.launched:
        for step, code, path in each.scripts:
            text = code.text or ""
            if code.direct and text.startswith("#!") and text.partition("\n")[0].endswith("\r"):
                effect = f"its interpreter is not found and {failure_at(each.hook, step)}"
            elif code.language == "shell" and "\r\n" in text:
                effect = "the shell takes the carriage returns for part of its commands"
            else:
                continue
            pattern = f"*{path.suffix}" if path.suffix else path.name
            message = f"This script has CRLF line ends, so {effect}."
            remedy = f"Save it with LF, and add `{pattern} text eol=lf` to .gitattributes."
            position = Position(path, text.count("\n", 0, text.find("\r\n")) + 1, 1)
            fix, severity = FixScript(path, "line-ends"), error_if(fails_the_hook(each, step))
            yield Finding(position, message, remedy, fix, path.name, severity=severity)


def syntax_error(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.launched:
        for error in each.trace.syntax_errors:
            if error.optional:
                message = "The shell runs what is in these backticks as a command, and it cannot be parsed."
                remedy = "Put a backslash before a backtick that is meant as text."
                yield Finding(each.at(error.position), message, remedy, severity="warning")
                continue
            message = f"This cannot be parsed ({shortened(error.text)}), so it fails"
            if not each.trace.shells and each.hook.event in BLOCKED:
                message += f" with exit code 2, and {BLOCKED[each.hook.event]}"
            remedy = "Check its quotes, brackets and indentation."
            severity = error_if(_is_always_parsed(each, error.position))
            yield Finding(each.at(error.position), f"{message}.", remedy, severity=severity)


def _is_always_parsed(each: Traced, position: Position | None) -> bool:
    """Code that is written inside a command, as after `python -c`, is parsed only if that command runs."""
    inline = [step for step in each.trace.steps if step.code and not step.code.word]
    holders = [step for step in inline if each.at(step.position).file == each.at(position).file]
    return is_always_loaded(each, position) and all(fails_the_hook(each, step) for step in holders)


def _is_optional(each: Traced, step: ProgramStart, name: str) -> bool:
    """Whether the hook is ready for `name` not to be there."""
    trace = each.trace
    if step.position and (step.excused or (step.arms and not _is_written_out(step))):
        return True
    arms = [*step.arms, *(arm for ending in trace.endings if not step.certain for arm in ending.arms)]
    probes = (other.command for other in trace.steps if other.command.name in _PROBES)
    probed = any(name in word for command in probes for word in command.arguments)
    return probed or any(re.search(_ASKS_THE_MACHINE, arm.condition) for arm in arms)


def _is_written_out(step: ProgramStart) -> bool:
    """A script in `.claude`, which is neither built nor installed."""
    word = step.code and step.code.word
    return bool(word and word.written.strip('"').startswith((".claude/", "./.claude/")))


def _is_provided(each: Traced, step: ProgramStart, name: str) -> bool:
    """Whether the hook installs the program, or needs it only in Claude Code on the web."""
    installs = (other.command.arguments for other in each.trace.steps if "install" in other.command.arguments)
    is_installed = any(word.startswith(name) for words in installs for word in words)
    return is_installed or (not step.certain and each.trace.mentions("CLAUDE_CODE_REMOTE"))


def _path_is_known(each: Traced) -> bool:
    """Sourced code that we cannot read may change PATH, or define a function that looks like a program."""
    loads = (step for step in each.trace.steps if step.command.name in (".", "source", "eval"))
    return all(step.code and step.code.text for step in loads) and not each.trace.mentions("PATH=")


def _absent_program(checkup: Checkup, step: ProgramStart) -> str | None:
    code = step.code
    if code and code.path and code.direct and code.missing:
        return str(code.path) if is_installed_program(code) else None
    name = shebang(code.text or "") if code and code.direct else _looked_up(step.command)
    return name if name and not checkup.has_program(name) else None


def _looked_up(command: Command) -> str:
    """The name that a shell would look for on PATH, if it would."""
    parent = command.parent
    if not command.node or (parent and parent.node is command.node and parent.name not in _PLAIN_WRAPPERS):
        return ""
    name = command.words[0]
    # Other rules explain a name with a space or a backslash in it.
    plain = name not in BUILTINS and is_known(name) and not re.search(r"[/ \\]", name + name.written)
    return name if plain else ""


def _has_alternative(checkup: Checkup, each: Traced) -> bool:
    """`notify-send ... || osascript ...` needs only one of the two."""
    steps = [step for step in each.trace.steps if not step.position and _looked_up(step.command)]
    choices = [step for step in steps if step.excused or (step.arms and "||" in step.arms[-1].condition[-4:])]
    return any(checkup.has_program(step.command.name) for step in choices)
