"""Exit codes and output that Claude Code does not take as their author meant."""

import re
from collections.abc import Iterator

from hookctl.claude.events import EVENTS
from hookctl.doctor.checkup import Checkup, fires_on
from hookctl.doctor.finding import Flaw
from hookctl.doctor.verdicts import (
    answer_flaw,
    answers_of,
    blocking_exits,
    is_refusal,
)
from hookctl.files.values import Json, as_object


def invalid_answer(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        for output in answers_of(each.trace):
            if output.answer and not is_refusal(output.answer) and (flaw := answer_flaw(each, output.answer)):
                yield Flaw(each.at(output.place), f"{flaw[0]}, so this answer has no effect.", flaw[1])
                break


def silent_block(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        if not EVENTS[each.hook.event].blocks or each.trace.incomplete:
            continue
        for ending in blocking_exits(each.trace):
            if not any(output.stream == "stderr" or output.answer for output in ending.outputs):
                printed = any(
                    output.arms[:-1] == ending.arms[: len(output.arms[:-1])] for output in ending.outputs
                )
                cause = "its reason goes to stdout" if printed else "writes nothing to stderr"
                reader = "you are" if each.hook.event == "UserPromptSubmit" else "Claude is"
                message = f"This exits with 2 but {cause}, so {reader} not told why."
                yield Flaw(each.at(ending.place), message, "Write the reason to stderr.")
                break


def stop_loop(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        hook, trace = each.hook, each.trace
        if hook.event not in ("Stop", "SubagentStop") or hook.fields.get("async") or trace.incomplete:
            continue
        continuing = (output for output in answers_of(trace) if _continues(output.answer or {}))
        places = [
            *(ending.place for ending in blocking_exits(trace)),
            *(output.place for output in continuing),
        ]
        if places and not trace.mentions("stop_hook_active") and not trace.mentions("stopHookActive"):
            message = "This makes Claude continue and never reads stop_hook_active, so a turn can be restarted again and again."
            yield Flaw(each.at(places[0]), message, "Exit with 0 when stop_hook_active is true in the input.")


def no_terminal(checkup: Checkup) -> Iterator[Flaw]:
    remedy = 'Print {"terminalSequence": "..."} for a bell or title, or {"systemMessage": "..."} for text.'
    for each in checkup.traced:
        trace = each.trace
        if trace.mentions("terminalSequence"):
            continue
        for use in trace.terminals[:1]:
            yield Flaw(each.at(use.place), f"Hooks have no terminal, so {use.text} fails.", remedy)
        bells = (
            output for output in trace.outputs if re.fullmatch(r"(\a|\\a|\\007|\x1b\].*)\s*", output.text)
        )
        for output in list(bells)[:1]:
            yield Flaw(
                each.at(output.place),
                "A hook's output is captured, so this never reaches the terminal.",
                remedy,
            )


def unheard_output(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        trace = each.trace
        if not fires_on(each.hook, "Bash", "Edit", "Write") or trace.incomplete or answers_of(trace):
            continue
        heard = {id(output) for ending in trace.endings if ending.code != 0 for output in ending.outputs}
        for output in trace.outputs:
            if id(output) not in heard and re.match(r"(?i)\W*(warn|remind|caution)", output.text):
                message = "After exit code 0 this goes only to the debug log: neither you nor Claude sees it."
                yield Flaw(
                    each.at(output.place),
                    message,
                    "Print JSON with systemMessage for you, or additionalContext for Claude.",
                )
                break


def worktree_path(checkup: Checkup) -> Iterator[Flaw]:
    hooks = [hook for hook in checkup.hooks if hook.event == "WorktreeCreate"]
    quiet = [
        each
        for each in checkup.traced
        if each.hook.event == "WorktreeCreate"
        and not each.trace.incomplete
        and not any(output.stream == "stdout" for output in each.trace.outputs)
    ]
    for each in quiet if len(quiet) == len(hooks) else ():
        message = (
            "A WorktreeCreate hook replaces git, and this one prints no path, so no worktree can be created."
        )
        yield Flaw(each.at(None), message, "Create the worktree and print its path, or remove the hook.")


def _continues(answer: Json) -> bool:
    return answer.get("decision") == "block" or "additionalContext" in as_object(
        answer.get("hookSpecificOutput")
    )
