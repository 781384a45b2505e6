"""Scripts and programs that cannot start."""

import re
from collections.abc import Iterator
from pathlib import Path

from hookctl.catalog.authentic import script_path
from hookctl.catalog.handlers import Launch, launch_of
from hookctl.catalog.scripts import LAUNCHER, digest, files_of, script_name
from hookctl.catalog.template import built_in, is_built_in
from hookctl.claude.hooks import Hook
from hookctl.claude.invocation import Code, shebang
from hookctl.doctor.checkup import Checkup, Traced, is_shared, position_of
from hookctl.doctor.finding import Flaw, MendScript, Restore, listed, shortened
from hookctl.doctor.tracing.programs import BUILTINS
from hookctl.doctor.tracing.trace import Step
from hookctl.errors import suggest
from hookctl.files.document import MAX_BYTES, Position
from hookctl.files.tree import Unreadable
from hookctl.runtime.shell import SHELLS, Arg, is_known

# These start a program from PATH. Others, such as `npx` and `uv run`, have places of their own.
_PLAIN_WRAPPERS = (*SHELLS, "xargs", "env", "exec", "command", "timeout", "nice", "nohup", "time", "eval")
_PROBES = ("command", "type", "which", "hash")
_BLOCKED = {
    "PreToolUse": "every call that it matches is blocked",
    "UserPromptSubmit": "every prompt is rejected",
    "PreSkillShellCommand": "every command that it matches is blocked",
}


def missing_script(checkup: Checkup) -> Iterator[Flaw]:
    yield from _missing_template_files(checkup)
    for each in checkup.traced:
        for step, code, path in each.scripts:
            is_folder = code.unread and code.direct and checkup.site.tree.is_dir(path)
            if (
                (code.missing or is_folder)
                and not _is_program(code, path)
                and _is_needed(each, step, path.name)
            ):
                # Python and dash exit with 2 when they cannot open a script, and 2 means "block".
                exits_2 = not code.direct and code.interpreter in ("python", "sh") and not step.place
                problem = "is a folder" if is_folder else "does not exist"
                names = [name for name in checkup.site.tree.names(path.parent)[:500] if name != path.name]
                remedy = f"{suggest(path.name, names)}Restore the script, or correct the path."
                yield Flaw(
                    each.at(step.place), f"{path} {problem}, so {_failure(each.hook, exits_2)}.", remedy
                )


def missing_program(checkup: Checkup) -> Iterator[Flaw]:
    for hook, launch in _templates(checkup):
        if not checkup.has_program(launch.python):
            remedy = f"Install it, or name another: `hookctl add {launch.template} --set python=...`."
            yield Flaw(
                position_of(hook, "command"), f"{launch.python} is not on PATH, so {_failure(hook)}.", remedy
            )
    for each in checkup.traced:
        for step in each.trace.steps:
            name = _absent_program(checkup, each, step)
            if (
                name
                and _is_needed(each, step, name.rpartition("/")[2])
                and not _has_alternative(checkup, each, step)
            ):
                problem = "does not exist" if "/" in name else "is not on PATH"
                message = f"{shortened(name, 200)} {problem}, so {_failure(each.hook)}."
                yield Flaw(
                    each.at(step.place), message, "Check the spelling, install it, or name it by its path."
                )


def not_executable(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        for step, code, path in each.scripts:
            if not code.direct or code.text is None:
                continue
            failure, position = _failure(each.hook), each.at(step.place)
            if not checkup.machine.is_executable(path):
                message = f"{path} is not executable, so {failure}."
                yield Flaw(position, message, "Run `chmod +x` on it.", MendScript(path, "mode"))
            elif not code.interpreter and (
                code.language != "shell" or "args" in each.hook.fields or "#!" in code.text[:4]
            ):
                message = (
                    f"{path} does not start with #!, so it is not given to its interpreter and {failure}."
                )
                yield Flaw(position, message, "Make a shebang its very first line, with no byte order mark.")
            elif is_shared(each.hook) and checkup.modes_in_git.get(path) == "100644":
                message = f"git has {path} as not executable, so in every other clone {failure}."
                yield Flaw(position, message, "Run `git add --chmod=+x` on it, and commit.")


def crlf_script(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        for _, code, path in each.scripts:
            text = code.text or ""
            if code.direct and text.startswith("#!") and text.partition("\n")[0].endswith("\r"):
                effect = f"its interpreter is not found and {_failure(each.hook)}"
            elif code.language == "shell" and "\r\n" in text:
                effect = "the shell takes the carriage returns for part of its commands"
            else:
                continue
            remedy = f"Save it with LF, and add `{'*' + path.suffix if path.suffix else path.name} text eol=lf` to .gitattributes."
            position = Position(path, text.count("\n", 0, text.find("\r\n")) + 1, 1)
            yield Flaw(
                position,
                f"This script has CRLF line ends, so {effect}.",
                remedy,
                MendScript(path, "line-ends"),
            )


def syntax_error(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        for error in each.trace.syntax_errors:
            message = f"This cannot be parsed ({shortened(error.text)}), so the hook fails."
            if not error.place and each.hook.event in _BLOCKED:
                message = f"{message[:-1]} with exit code 2, and {_BLOCKED[each.hook.event]}."
            yield Flaw(each.at(error.place), message, "Check its quotes and brackets.")


def _failure(hook: Hook, exits_2: bool = False) -> str:
    if hook.event not in _BLOCKED:
        return "the hook fails each time"
    if (exits_2 or hook.fields.get("onFailure") == "block") and not hook.fields.get("async"):
        return f"the hook fails and {_BLOCKED[hook.event]}"
    return "the hook fails and stops nothing"


def _templates(checkup: Checkup) -> Iterator[tuple[Hook, Launch]]:
    return ((hook, launch) for hook in checkup.hooks if (launch := launch_of(hook.handler)))


def _missing_template_files(checkup: Checkup) -> Iterator[Flaw]:
    tree, seen = checkup.site.tree, set()
    for hook, launch in _templates(checkup):
        if (script := script_path(checkup.site, launch)) in seen:
            continue
        seen.add(script)
        folder, name = script.parent, launch.template
        needed = _needed_files(checkup, name, folder)
        if gone := [
            file for file in needed if (folder / file).name not in tree.names((folder / file).parent)
        ]:
            files = listed(gone) if len(gone) < 3 else f"{len(gone)} files"
            message = f"The template {name} lacks {files} in {folder}, so it cannot start."
            yield Flaw(
                position_of(hook, "args"),
                message,
                "Restore its scripts with `hookctl sync`.",
                Restore(name, folder),
            )


def _needed_files(checkup: Checkup, name: str, folder: Path) -> list[str]:
    """Another version of a template may need other modules, so those count only if the script is ours."""
    entry = [script_name(name), LAUNCHER]
    try:
        present = checkup.site.tree.read(folder / entry[0], MAX_BYTES)
    except Unreadable:
        return entry
    files = files_of(built_in(name)) if present and is_built_in(name) else {}
    ours = present and files and digest(files[entry[0]]) == digest(present)
    return [file for file in files if file.endswith(".py")] if ours else entry


def _is_program(code: Code, path: Path) -> bool:
    """Something that gets installed, not written."""
    return code.direct and not code.language and path.parent.name in ("bin", ".bin", "sbin", "Scripts")


def _is_needed(each: Traced, step: Step, name: str) -> bool:
    """Whether the hook counts on `name`, with no test for it first."""
    if step.place and not step.certain:
        return False
    for other in each.trace.steps:
        if other.command.name in (*_PROBES, "[", "test") and any(
            name in word for word in other.command.arguments
        ):
            return False
    return not any(
        re.search(r"\[\[ .*-[efxrsd] |uname|OSTYPE|command -v|\bwhich |\btype |\b-[dfx] ", arm.condition)
        for arm in step.arms
    )


def _absent_program(checkup: Checkup, each: Traced, step: Step) -> str | None:
    command, code = step.command, step.code
    if code and code.path and code.direct:
        if code.missing:
            return str(code.path) if _is_program(code, code.path) else None
        interpreter = shebang(code.text or "")
        return interpreter if interpreter and not checkup.has_program(interpreter) else None
    name = command.words[0] if command.words else Arg()
    if (
        not name
        or "/" in name
        or name in BUILTINS
        or not is_known(name + command.folder * (not command.node))
    ):
        return None
    if checkup.has_program(name) or (
        command.parent and command.parent.node is command.node and command.parent.name not in _PLAIN_WRAPPERS
    ):
        return None
    sourced = any(other.command.name in (".", "source", "eval") for other in each.trace.steps)
    # The exec-form rule explains a name with a space in it.
    return None if sourced or each.trace.mentions("PATH=") or " " in name or "\\" in name.written else name


def _has_alternative(checkup: Checkup, each: Traced, step: Step) -> bool:
    """`notify-send ... || osascript ...` needs only one of the two."""
    programs = [
        other
        for other in each.trace.steps
        if other.place == step.place and other.command.name not in BUILTINS
    ]
    fallbacks = [
        other for other in programs if other.arms and other.arms[-1].condition.rstrip().endswith("||")
    ]
    if step.place and any(
        re.search(rf"{re.escape(step.command.name)}\b.*\|\|", text) for text in each.trace.texts
    ):
        return True
    return bool(fallbacks) and any(checkup.has_program(other.command.name) for other in programs)
