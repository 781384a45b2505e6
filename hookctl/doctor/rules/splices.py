"""Text that is pasted into code or JSON, where its quotes and line breaks count."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from hookctl.analysis.checks import EDITED
from hookctl.analysis.trace import FieldPath
from hookctl.claude.events import COMMON_INPUT, EVENTS
from hookctl.claude.hooks import Hook
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.rules.exit_codes import is_a_check
from hookctl.doctor.rules.inputs import is_present
from hookctl.doctor.verdicts import json_outputs
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import UNKNOWN, Command

_MAX_HOPS = 4
_GIT_LISTING = r"git (status|diff|log(?!.* -(n ?)?1\b)|log.*(%s|--oneline))"
_ENCODED_IN_QUOTES = r"""\b(\w+)="?\$\([^\n]*\| jq -Rs ['"]?\.['"]?\)(?s:.{0,1000}?)(?P<slip>\\")\$\{?\1\b"""
_LANGUAGES = {"applescript": "AppleScript", "python": "Python", "javascript": "JavaScript"}


def spliced_input(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        splices = (splice for splice in each.trace.splices if _is_free_text(each.hook, splice.field))
        if splice := next(splices, None):
            field, language = (
                shortened(".".join(splice.field[:2])),
                _LANGUAGES.get(splice.language, splice.language),
            )
            message = f"{field} is pasted into {language} code, where a quote or `$` in it is taken as code."
            remedy = "Pass it as an argument or a variable, and keep the code fixed."
            if splice.language == "json":
                message = f"{field} is pasted into JSON, so with a quote mark in it the answer is ignored."
                remedy = "Build the answer with `jq -n --arg`."
            yield Finding(each.at(splice.position), message, remedy, evidence=field)
        else:
            yield from islice(chain(_output_in_json(each), _quoted_twice(each), _by_xargs(each)), 1)


def _by_xargs(each: Traced) -> Iterator[Finding]:
    """`xargs -I{} sh -c '... {} ...'`"""
    for step in each.trace.steps:
        words = step.command.arguments
        if step.command.name == "xargs" and "-c" in words and each.trace.mentions("file_path"):
            code = "".join(words[words.index("-c") + 1 :][:1])
            if "{}" in code and any(word.startswith("-I") for word in words):
                message = (
                    "xargs pastes the path into shell code, where a quote or `$` in it is taken as code."
                )
                yield Finding(
                    each.at(step.position), message, "Pass it on, as in `sh -c '... \"$1\"' sh {}`."
                )


def _output_in_json(each: Traced) -> Iterator[Finding]:
    """Several lines from a program, pasted into an answer that is written by hand."""
    answers = {output.position for output in json_outputs(each.trace) if UNKNOWN in output.text}
    for step in each.trace.steps:
        command = step.command
        if step.position not in answers or command.name not in ("echo", "printf", "cat"):
            continue
        sources = [
            *command.stdin.commands,
            *(source for word in command.arguments for source in word.sources),
        ]
        if line := next(filter(None, map(_many_lines_from, sources)), None):
            message = f"What `{line}` prints is pasted into JSON, so a quote mark or a second line spoils it."
            yield Finding(
                each.at(step.position), message, "Build the answer with `jq -n --arg`.", evidence=line
            )


def _quoted_twice(each: Traced) -> Iterator[Finding]:
    for position, found in each.search(_ENCODED_IN_QUOTES, hint="jq -R"):
        message = f"{found[1]} has its own quote marks, from jq, so with these the JSON does not parse."
        yield Finding(position, message, "Build the answer with `jq -n --arg`.")


def _many_lines_from(command: Command, hops: int = 0) -> str | None:
    """The test, linter or listing whose lines a command prints, unescaped."""
    words, line = command.arguments, " ".join([command.name, *command.arguments])
    if command.name in ("echo", "head", "tail", "grep", "sort") and hops < _MAX_HOPS:
        if re.search(r" -(n ?)?1\b| -\w*[cq]\b", line):
            return None
        reads_a_file = command.name in ("head", "tail") or (command.name == "grep" and "-n" in words)
        if reads_a_file and not command.stdin.commands:
            return shortened(line, 40)
        sources = [*command.stdin.commands, *(source for word in words for source in word.sources)]
        return next(filter(None, (_many_lines_from(source, hops + 1) for source in sources)), None)
    is_listing = command.name == "git" and re.match(_GIT_LISTING, line)
    is_a_build = command.name in ("mvn", "mvnw", "gradle", "gradlew") and "-v" not in line
    return shortened(line, 40) if is_listing or is_a_build or is_a_check(line) else None


def _is_free_text(hook: Hook, field: FieldPath) -> bool:
    """Not a name or a path that Claude Code chooses."""
    is_chosen = field[0] in (*COMMON_INPUT, EVENTS[hook.event].matches) or field[-1].endswith("_id")
    return (
        not is_chosen
        and EDITED not in field
        and field[0] not in ("stop_hook_active", "agent_transcript_path")
        and is_present(hook, field)
    )
