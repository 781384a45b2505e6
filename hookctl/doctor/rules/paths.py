"""Paths that lead to a script only in some folders, or only for now."""

import re
from collections.abc import Iterator

from hookctl.analysis.trace import ProgramStart
from hookctl.claude.hooks import Hook
from hookctl.claude.invocation import Code
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import failure_at, position_of
from hookctl.doctor.rules.folders import lost_after_cd
from hookctl.files.values import as_object
from hookctl.findings import Finding, Replace, shortened
from hookctl.runtime.shell import SHELLS, Arg, Command, is_known

_VERSIONED = (
    r"/(Cellar/[^/\s]+|\.nvm/versions/node|\.pyenv/versions|installs/[^/\s]+|node-versions"
    r"|plugins/cache/[^/\s]+/[^/\s]+)/v?\d+\.\d[^/\s]*/"
)


def relative_path(checkup: Checkup) -> Iterator[Finding]:
    declared = as_object(checkup.setup.merged.get("env"))
    if str(declared.get("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR")).lower() in ("1", "true"):
        return  # A `cd` then lasts for only one call.
    for each in checkup.traced:
        hook = each.hook
        if hook.event == "Setup" or (hook.event, hook.matcher) == ("SessionStart", "startup"):
            continue  # Claude has had no chance to change folder.
        scripts = list(_relative_scripts(each))
        yield from (
            found for found in lost_after_cd(checkup, each) if not scripts or found.severity != "note"
        )
        for step, code, word in scripts:
            message = (
                f"{shortened(word.written)} is found from the current folder, which follows Claude's `cd`. "
                f"After one, {failure_at(hook, step, code)}."
            )
            anchor = "CLAUDE_PLUGIN_ROOT" if hook.origin.root else "CLAUDE_PROJECT_DIR"
            start = f"${{{anchor}}}" if "args" in hook.fields else f'"${anchor}"'
            remedy = f"Start the path with {start}/."
            fix = code and _anchored(hook, code, word)
            yield Finding(each.at(None), message, remedy, fix, shortened(word.written))


def _relative_scripts(each: Traced) -> Iterator[tuple[ProgramStart, Code | None, Arg]]:
    for step in each.trace.steps:
        if not step.position and _sets_folder(step.command):
            return
        if step.position or not (code := step.code):
            continue
        program = step.command.words[0]
        if program is not code.word and "/" in program and _is_relative(program):  # As in .venv/bin/python.
            yield step, None, program
        if code.word and _is_relative(code.word):
            yield step, code, code.word


def _sets_folder(command: Command) -> bool:
    if command.name in ("cd", "pushd"):
        return not any(map(_is_relative, command.arguments))
    return any(word.startswith(("--directory", "--chdir", "--cwd")) for word in command.arguments)


def _is_relative(word: Arg) -> bool:
    if re.match(r'"?(\$\{?PWD\b|\$\(pwd\)|`pwd`)', word.written):
        return True
    # Other rules explain what is left of a Windows path, or of a variable that was not expanded.
    return is_known(word[:1]) and not re.match(r"""[/~$"']|[A-Za-z]:""", word)


def _anchored(hook: Hook, code: Code, word: Arg) -> Replace | None:
    fields, name = hook.fields, word.removeprefix("./")
    if (
        hook.scope != "project"
        or code.missing
        or "$" in word.written
        or not re.fullmatch(r"\.?\w[\w./-]*", name)
    ):
        return None
    if "args" in fields:
        places = {text: ("args", index) for index, text in enumerate(fields["args"])}
        place = ("command",) if word == fields["command"] else places.get(word)
        return Replace((*hook.pointer, *place), f"${{CLAUDE_PROJECT_DIR}}/{name}") if place else None
    if "cd " in fields["command"] or set(code.command.via) & {*SHELLS, "eval"}:
        return None
    whole_word = rf"(?<![^\s(;&|]){re.escape(word.written)}(?![^\s);&|])"
    return Replace(
        (*hook.pointer, "command"), re.sub(whole_word, f'"$CLAUDE_PROJECT_DIR"/{name}', fields["command"])
    )


def versioned_path(checkup: Checkup) -> Iterator[Finding]:
    remedy = "Name the program by a path that stays, or find it on PATH."
    for hook in checkup.hooks:
        if hook.type == "command" and (found := re.search(_VERSIONED, hook.text)):
            message = f"{found[0]} names one version, so the hook dies with the next upgrade."
            yield Finding(position_of(hook, "command"), message, remedy)


def wrong_scope(checkup: Checkup) -> Iterator[Finding]:
    message = "This hook applies to every project, but fails in those that do not have its script."
    remedy = "Keep the script in ~/.claude/hooks, or move the hook to the project's settings."
    own = checkup.site.start / ".claude"
    for each in checkup.traced:
        if each.hook.scope in ("user", "managed") and "CLAUDE_PROJECT_DIR" in each.hook.text:
            paths = (path for step, _, path in each.scripts if step.certain and not step.position)
            if any(path.is_relative_to(own) for path in paths):
                yield Finding(each.at(None), message, remedy)
