"""Paths and shell syntax that work only in some folders, or on some machines."""

import re
from collections.abc import Iterator

from hookctl.claude.hooks import Hook
from hookctl.claude.matchers import listed_names
from hookctl.doctor.checkup import Checkup, Traced, is_shared, position_of
from hookctl.doctor.finding import Flaw, Replace, shortened
from hookctl.doctor.tracing.programs import BASH_BUILTINS
from hookctl.doctor.tracing.trace import ShellText, Step
from hookctl.runtime.shell import Simple, Text, Variable, Word, nodes

_FOLDERS = ("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT")
_VERSIONED = r"/(Cellar/[^/\s]+|\.nvm/versions/node|\.pyenv/versions|installs/[^/\s]+|node-versions|plugins/cache/[^/\s]+/[^/\s]+)/v?\d+\.\d[^/\s]*/"


def relative_path(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        hook = each.hook
        if hook.event == "Setup" or (
            hook.event == "SessionStart" and listed_names(hook.event, hook.matcher or "*") == {"startup"}
        ):
            continue  # Claude has had no chance to change folder.
        for step in _before_any_cd(each):
            word = step.code.word if step.code else None
            if step.code and word is not None and step.code.path and _is_relative(word, word.written):
                blocks = (
                    step.code.interpreter in ("python", "sh")
                    and not step.code.direct
                    and hook.event == "PreToolUse"
                )
                message = (
                    f"{shortened(word.written)} is looked for in the current folder, which follows Claude's `cd`. "
                    f"After one, the hook fails{' and blocks every call that it matches' * blocks}."
                )
                anchor = _FOLDERS[hook.origin.root is not None and hook.scope == "plugin"]
                start = f"${{{anchor}}}" if "args" in hook.fields else f'"${anchor}"'
                yield Flaw(each.at(None), message, f"Start the path with {start}/.", _anchored(hook, step))


def _before_any_cd(each: Traced) -> Iterator[Step]:
    for step in each.trace.steps:
        if not step.place:
            command = step.command
            if command.name in ("cd", "pushd") and not any(
                _is_relative(word, word.written) for word in command.arguments
            ):
                return
            if not (
                command.parent
                and any(word.startswith(("--directory", "--chdir")) for word in command.parent.words)
            ):
                yield step


def _is_relative(word: str, written: str) -> bool:
    moving = re.match(r'"?(\$\{?PWD\b|\$\(pwd\)|`pwd`)', written)
    return bool(moving) or not (
        word.startswith(("/", "~", "$", '"'))
        or "\\" in written
        or re.match(r"[A-Za-z]:|\W*\$", written)
        or not word.isprintable()
    )


def _anchored(hook: Hook, step: Step) -> Replace | None:
    code, fields = step.code, hook.fields
    if hook.scope != "project" or not code or code.missing or not code.word or "$" in code.word.written:
        return None
    name = code.word.removeprefix("./")
    if "args" in fields:
        words = [fields["command"], *fields["args"]]
        place = ("args", words.index(code.word) - 1) if code.word in words[1:] else ("command",)
        return (
            Replace((*hook.pointer, *place), f"${{CLAUDE_PROJECT_DIR}}/{name}")
            if code.word in words
            else None
        )
    command, written = fields["command"], code.word.written
    if "cd " in command or set(step.command.via) & {"sh", "bash"} or not re.fullmatch(r"[\w./-]+", name):
        return None
    whole_word = rf"(?<![^\s(;&|]){re.escape(written)}(?![^\s);&|])"
    mended = re.sub(whole_word, f'"$CLAUDE_PROJECT_DIR"/{name}', command)
    return Replace((*hook.pointer, "command"), mended) if mended != command else None


def unquoted_path(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        for source in each.trace.shells:
            if bare := list(_bare_folders(source)):
                name, own = bare[0][1].name, source is each.trace.shells[0]
                message = f"${name} has no quotes, so the hook breaks in a folder whose path holds a space."
                fix = Replace((*each.hook.pointer, "command"), _quoted(source.text, bare)) if own else None
                yield Flaw(each.at(source.place_of(bare[0][0].start)), message, f'Write "${name}".', fix)
        for use in each.trace.split_paths:
            if use.text == "xargs":
                yield Flaw(
                    each.at(use.place),
                    "xargs splits the file's path at each space.",
                    "Use `xargs -I{} PROGRAM {}`.",
                )
            else:
                message = f"{shortened(use.text)} has no quotes, so the file's path is split at each space."
                yield Flaw(each.at(use.place), message, "Put it in double quotes.")


def _bare_folders(source: ShellText) -> Iterator[tuple[Word, Variable]]:
    if not re.search(r'(?<!")\$\{?CLAUDE_P', source.text) or source.shell == "zsh":
        return
    for node in nodes(source.script):
        if (
            isinstance(node, Simple)
            and node.words
            and node.words[0].literal not in ("echo", "export", "local")
        ):
            for word in node.words:
                parts = (part for part in word.parts if isinstance(part, Variable))
                yield from (
                    (word, part)
                    for part in parts
                    if part.name in _FOLDERS and not part.quote and part.operator[-1:] != "+"
                )


def _quoted(text: str, bare: list[tuple[Word, Variable]]) -> str:
    for word in sorted({word for word, _ in bare}, key=lambda word: -word.start):
        written = text[word.start : word.end]
        if not re.search(r"""["'`(]""", written):
            written = re.sub(r"\$(CLAUDE_P\w+|\{CLAUDE_P[^{}]+\})", r'"\g<0>"', written)
        text = text[: word.start] + written + text[word.end :]
    return text


def backslash_path(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        if "\\" not in each.hook.fields["command"] or "args" in each.hook.fields:
            continue
        for source in each.trace.shells[:1]:
            for word in (
                word for node in nodes(source.script) if isinstance(node, Simple) for word in node.words
            ):
                written = source.text[word.start : word.end]
                lost = any(
                    isinstance(part, Text) and part.quote == "\\" and part.text.isalnum()
                    for part in word.parts
                )
                if lost and re.search(r"^[A-Za-z]:\\|\\[\w-]+\.[a-z]\w{1,3}$", written):
                    message = f"The shell takes the backslashes out of {shortened(written)}, so the file is not found."
                    yield Flaw(each.at(None), message, "Use forward slashes, which Windows accepts too.")


def versioned_path(checkup: Checkup) -> Iterator[Flaw]:
    for hook in checkup.hooks:
        if hook.type == "command" and (found := re.search(_VERSIONED, hook.text)):
            message = f"{found[0]} names one version, so the hook dies with the next upgrade."
            yield Flaw(
                position_of(hook, "command"),
                message,
                "Name the program by a path that stays, or find it on PATH.",
            )


def wrong_scope(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        hook = each.hook
        if hook.scope not in ("user", "managed"):
            continue
        for step, code, _ in each.scripts:
            written = hook.text if "args" in hook.fields else code.word.written if code.word else ""
            tested = (
                step.arms
                or not step.certain
                or any(other.command.name in ("[", "test") and not other.place for other in each.trace.steps)
            )
            if not step.place and not tested and re.search(r"CLAUDE_PROJECT_DIR\W*/\.claude/", written):
                message = "This hook applies to every project, but runs a script of the current one. It fails wherever there is none."
                remedy = "Keep the script in ~/.claude/hooks, or move the hook to the project's settings."
                yield Flaw(each.at(None), message, remedy)


def bashism(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        if checkup.machine.sh_is_bash and not is_shared(each.hook):
            continue
        for source in each.trace.shells:
            if source.shell in ("sh", "dash") and (found := _bashisms(source)):
                offset, syntax = min(found)
                reader = "This script is read by" if source.code else "Commands run under"
                message = f"{reader} /bin/sh, which on Debian, Ubuntu and Alpine has no `{syntax}`. There the hook misbehaves or fails."
                remedy = (
                    "Give it `#!/usr/bin/env bash`, and do not start it with sh."
                    if source.code
                    else "Move it into a bash script, or wrap it in `bash -c '...'`."
                )
                yield Flaw(each.at(source.place_of(offset)), message, remedy)


def _bashisms(source: ShellText) -> list[tuple[int, str]]:
    found = list(source.script.bashisms)
    if found or not re.search(
        rf"\b({'|'.join(BASH_BUILTINS)}|pipefail|PIPESTATUS|BASH_\w+)\b| == |\w\{{\w+,", source.text
    ):
        return found
    for node in nodes(source.script):
        if isinstance(node, Simple) and node.words:
            name, *rest = (word.literal for word in node.words)
            if (
                name in BASH_BUILTINS
                or (name == "set" and "pipefail" in rest)
                or (name in ("[", "test") and "==" in rest)
            ):
                found.append(
                    (node.start, {"set": "pipefail", "[": "==", "test": "=="}.get(str(name), str(name)))
                )
        elif isinstance(node, Word):
            names = [part.name for part in node.parts if isinstance(part, Variable)]
            found += [(node.start, f"${name}") for name in names if name in ("PIPESTATUS", "BASH_SOURCE")]
    return found
