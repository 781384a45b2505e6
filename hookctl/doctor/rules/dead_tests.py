"""Tests in a script that cannot come out as their author expects."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from hookctl.analysis.checks import BASE_NAME
from hookctl.claude.events import EVENTS
from hookctl.claude.tools import TOOLS
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import fires_on
from hookctl.doctor.rules.exit_codes import is_a_check, lost_to_a_pipe
from hookctl.doctor.rules.shell_tests import dead_shell_tests
from hookctl.doctor.rules.tried_guards import tests_that_always_hold
from hookctl.findings import Finding, listed, shortened
from hookctl.runtime.shell import (
    absolute,
    is_known,
)

_SIGNS_OF_FAILURE = r"(?i:build (failed|successful))|Failed to compile|npm ERR|Traceback|'.error.:"
_FOR_FAILURES = r"(?i)only [\w ]{0,16}failed commands|when a command fails"
_RESULT_FIELDS = ("tool_response", "tool_result", "tool_output", "TOOL_OUTPUT")  # All but one are guesses.
_HAS_THE_FLAG = r"""grep -q\w* ['"]*stop_hook_active['"]*(;|$)|^['"]stop_hook_active['"] in \w+:?$"""
_HANDLES_STARS = r"""fnmatch|glob|match\(|RegExp|["']\*\.?["']"""
_PIPE_IN_A_TEST = r"(?m)^[ \t]*(?:el)?if (?:! )?(\w[^\n;|]*?) \| (head|tail)[ \w-]*(>[ \w/&>]*)?(;|$)"
_PIPE_IN_A_CHAIN = (
    r"\b(\w(?:[^\n;|&]|&1){1,200}) \| (head|tail)[ \w-]*( && echo [^\n;|]*| )\|\| (echo|exit|\{)"
)
_FILE_BY_PARENT = (
    r"(?m)^(?![^\n]*(?i:session_?id)|\s*(#|//))[^\n]{0,200}[\w}][-_.]"
    r"(\$\{?PPID\b|\$\{process\.ppid\}|\{os\.getppid\(\)\})"
)


def dead_test(checkup: Checkup) -> Iterator[Finding]:
    failure_hooks = {hook.text for hook in checkup.hooks if hook.event == "PostToolUseFailure"}
    yield from tests_that_always_hold(checkup)
    for each in checkup.traced:
        yield from islice(chain(_old_tool_name(each), _subagent_by_transcript(each)), 1)
        yield from islice(_invented_value(each), 1)
        yield from islice(_star_in_a_substring(each), 1)
        yield from islice(_never_executable(checkup, each), 3)
        yield from islice(_bypass_by_prefix(each), 1)
        yield from islice(_bypass_never_read(each), 1)
        yield from islice(_flag_always_there(each), 1)
        yield from islice(_always_true(each), 3)
        yield from islice(_state_by_parent(each), 1)
        yield from islice(_built_in_command(each), 1)
        yield from islice(_folder_in_a_name(each), 1)
        if each.hook.text not in failure_hooks:
            yield from _waits_for_failure(each)
        for source in each.trace.shells:
            for offset, message, remedy in islice(dead_shell_tests(source), 3):
                yield Finding(each.at(source.position_of(offset)), message, remedy)


def _old_tool_name(each: Traced) -> Iterator[Finding]:
    """A matcher accepts a tool's old name, so the hook fires; but the event has the new one."""
    for test in each.trace.comparisons:
        if test.field != ("tool_name",) or test.how != "equals":
            continue
        if test.text == "SlashCommand" and not _holds_name(each, "Skill"):
            message = "There is no SlashCommand tool now, so tool_name never equals that."
            yield Finding(each.at(test.position), message, "Use Skill, or the UserPromptExpansion event.")
        for name, tool in TOOLS.items():
            if test.text in tool.old_names and not _holds_name(each, name):
                message = f"tool_name is {name} now, so it never equals {test.text}."
                yield Finding(each.at(test.position), message, f"Compare it with {name}.")


def _invented_value(each: Traced) -> Iterator[Finding]:
    """Of the field that a matcher looks at, such as notification_type."""
    event = EVENTS[each.hook.event]
    tests = [test for test in each.trace.comparisons if test.field == (event.matches,) and test.text]
    for test in each.trace.comparisons:
        if test.field == ("hook_event_name",) and test.text in event.matcher_values:
            message = f"hook_event_name is always {each.hook.event} here, and never {test.text}."
            yield Finding(each.at(test.position), message, f"Read {event.matches}.")
    if event.matcher_values and not any(test.text in event.matcher_values for test in tests):
        for test in (test for test in tests if test.how == "equals" and test.text != "unknown"):
            message = f"{event.matches} is never {shortened(test.text)} on {each.hook.event}."
            remedy = f"Its values include {listed(event.matcher_values[:4])}."
            yield Finding(each.at(test.position), message, remedy)


def _subagent_by_transcript(each: Traced) -> Iterator[Finding]:
    for test in each.trace.comparisons:
        is_it = test.field == ("transcript_path",) and "subagents" in test.text
        if is_it and not each.trace.mentions("agent_id"):
            message = "transcript_path is the main session's in a subagent too, so this never holds."
            yield Finding(each.at(test.position), message, "Test whether the event has an agent_id.")


def _holds_name(each: Traced, name: str) -> bool:
    """As a value of its own, and not as a word in a message."""
    return any(re.search(rf"""["'|(=]{name}["'|)]|(= |^\s*){name}\b""", t, re.M) for t in each.trace.texts)


def _star_in_a_substring(each: Traced) -> Iterator[Finding]:
    """As in `pattern in path`, where one of the patterns is `*.pem`."""
    for test in each.trace.comparisons:
        found = test.field[-1] == "file_path" and re.fullmatch(r"\*([^\s*]*\[\*][^\s]*)\*", test.text)
        if found and not any(re.search(_HANDLES_STARS, text) for text in each.trace.texts):
            pattern = shortened(found[1].replace("[*]", "*"), 40)
            message = f"{pattern} is looked for as plain text, and no path holds its *."
            yield Finding(each.at(test.position), message, "Match it as a glob, or test the path's end.")


def _never_executable(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """`[ -x script ]` before a script that has no exec bit."""
    for step in each.trace.steps:
        words = step.command.arguments
        if step.command.name not in ("[", "test") or words[:1] != ["-x"] or not words[1:]:
            continue
        path = Path(absolute(step.command.folder, words[1]))
        is_there = is_known(str(path)) and checkup.site.tree.is_file(path)
        if is_there and not checkup.computer.is_executable(path):
            message = f"{shortened(path.name)} is not executable, so this test fails and it is skipped."
            yield Finding(each.at(step.position), message, "Run `chmod +x` on it, or test with -f.")


def _bypass_by_prefix(each: Traced) -> Iterator[Finding]:
    """A guard tells Claude to write `SKIP=1 COMMAND`, and looks for SKIP in its own environment."""
    trace = each.trace
    if each.hook.event != "PreToolUse" or not fires_on(each.hook, "Bash"):
        return
    advice = " ".join(output.text for output in trace.outputs)
    for name, position, _ in trace.variables:
        if f"{name}=" not in advice or not re.search(
            rf"\b{name}=\w+ (git|npm|gh|<|\.\.\.)|[pP]refix.* {name}=", advice
        ):
            continue
        if not any(re.search(rf"(grep|=~|== \*|case |\*).*{name}=", text) for text in trace.texts):
            message = f"{name}= before the command is only text to this hook, and never in its environment."
            yield Finding(each.at(position), message, "Look for it in tool_input.command.")


def _bypass_never_read(each: Traced) -> Iterator[Finding]:
    """A guard's message offers a switch, and that is the only place where its name stands."""
    trace = each.trace
    for output in trace.outputs if not trace.incomplete and each.hook.event == "PreToolUse" else ():
        found = re.search(r"\b(\w*(SKIP|ALLOW|BYPASS|DISABLE)[A-Z_]*)=(1|true)\b", output.text[:2000])
        if found and sum(text.count(found[1]) for text in trace.texts) == 1:
            message = f"This offers {found[0]} as a way out, but the hook never looks for it."
            yield Finding(each.at(output.position), message, "Test for it, or say less.", severity="note")


def _flag_always_there(each: Traced) -> Iterator[Finding]:
    """The event has stop_hook_active when it is false, too."""
    if "stop_hook_active" not in EVENTS[each.hook.event].input_fields:
        return
    for ending in each.trace.endings:
        last = ending.arms[-1:]
        if ending.code == 0 and last and last[0].holds and re.search(_HAS_THE_FLAG, last[0].condition):
            message = (
                "stop_hook_active is in every Stop event, also when false, so the hook always ends here."
            )
            yield Finding(each.at(ending.position), message, "Test whether its value is true.")


def _state_by_parent(each: Traced) -> Iterator[Finding]:
    """A file that is named after the parent process, to tell one session from another."""
    if "args" in each.hook.fields or each.hook.text.startswith("exec "):
        return
    message = "On Debian and Ubuntu the parent is a new shell each time, so this file is never found again."
    for position, _ in chain(each.search(_FILE_BY_PARENT, "ppid"), each.search(_FILE_BY_PARENT, "PPID")):
        yield Finding(position, message, "Name it after the event's session_id.")


def _built_in_command(each: Traced) -> Iterator[Finding]:
    for output in each.trace.outputs if each.hook.event == "UserPromptSubmit" else ():
        for arm in (arm for arm in output.arms if arm.holds and not arm.is_negation):
            if found := re.search(r"(?<![\w/])/(compact|clear)\b", arm.condition):
                message = f"{found[0]} does not fire UserPromptSubmit, so this never answers it."
                remedy = f"Use SessionStart, with the matcher {found[1]}."
                yield Finding(each.at(output.position), message, remedy, severity="note")


def _folder_in_a_name(each: Traced) -> Iterator[Finding]:
    """A list of names, one of which has its folder, is tried on the last part of the path."""
    tests = each.trace.comparisons
    for test in (test for test in tests if test.field[-1] == BASE_NAME and test.how == "equals"):
        if re.search(r"\w/\w", test.text) and sum(test.text in other.text for other in tests) == 1:
            message = f"{shortened(test.text, 40)} is compared with a file's name, which holds no folder."
            yield Finding(each.at(test.position), message, "Test the end of the whole path.", severity="note")


def _waits_for_failure(each: Traced) -> Iterator[Finding]:
    hook, trace = each.hook, each.trace
    if hook.event != "PostToolUse" or not fires_on(hook, "Bash"):
        return
    is_named_for_it = any(re.search("error|fail", path.stem) for _, _, path in each.scripts)
    reads_result = any(map(trace.mentions, _RESULT_FIELDS))
    has_a_sign = any(re.search(_SIGNS_OF_FAILURE, text) for text in trace.texts)
    seeks_it = reads_result and (has_a_sign or each.remarks_on(_FOR_FAILURES))
    is_clear = seeks_it or (is_named_for_it and (reads_result or hook.matcher == "Bash"))
    # It may only want to be sure of a success.
    if is_clear or (reads_result and any(map(trace.mentions, ("FAILED", "error|fail")))):
        message = "This looks for a command's failure, but one that fails does not fire PostToolUse."
        remedy = "Hook PostToolUseFailure, whose `error` holds the output."
        yield Finding(each.at(None), message, remedy, severity="warning" if is_clear else "note")


def _always_true(each: Traced) -> Iterator[Finding]:
    """`if find ... | head -1` has the exit code of `head`. A guard has a finding of its own for that."""
    if each.trace.mentions("pipefail") or any(lost_to_a_pipe(each)):
        return
    for source in (
        source for source in each.trace.shells if "| head" in source.text or "| tail" in source.text
    ):
        checks = (found for found in re.finditer(_PIPE_IN_A_CHAIN, source.text) if is_a_check(found[1]))
        for found in chain(re.finditer(_PIPE_IN_A_TEST, source.text), checks):
            message = f"The exit code here is {found[2]}'s, whatever `{shortened(found[1], 30)}` does."
            remedy = "Capture the output first, or end the pipe with `grep -q .`."
            yield Finding(each.at(source.position_of(found.start(1))), message, remedy)
