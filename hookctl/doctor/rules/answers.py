"""Exit codes and output that Claude Code does not take as their author meant."""

import re
from collections.abc import Iterator
from itertools import chain, islice, product

from hookctl.analysis.trace import Ending, Output, ProgramStart, Trace
from hookctl.claude.events import COMMON_ANSWER, EVENTS
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.rules.exit_codes import is_a_check
from hookctl.doctor.rules.guards import check_behind, tells_of_a_mishap
from hookctl.doctor.verdicts import (
    answer_problem,
    blocking_exits,
    broken_string,
    exits_2_after,
    gives_reason,
    is_for_another_reader,
    is_prose,
    is_refusal,
    json_outputs,
    printed_with_answers,
)
from hookctl.files.values import as_object
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import UNKNOWN

# A hook that counts its own tries ends the loop too.
_ENDS_A_LOOP = (
    r"(?i)stop_?hook_?active|attempts?\b|retries|max_?(iterations|blocks)|\btouch |block_?count|loop.?breaker"
    r"|deadline"
)
_KEEPS_HOOKS_OFF = (
    "--bare",
    "--safe-mode",
    "--setting-sources",
    "disableAllHooks",
    "lock",
    "/tmp",
    "environ",
)
_BLOCKS = r"""decision\\?['"]: *\\?['"]block"""
# These report on stderr, or their report is not known to be on stdout.
_OFF_STDOUT = ("cargo", "go", "swift", "gradlew", "gradle", "jest", "prettier", "black", "flutter", "dart")
_WITH_AN_EFFECT = ("hookSpecificOutput", "systemMessage", "decision")
_PROGRESS = r"(?i)\b(triggered|running|starting|started|checking)\b"
_CHANGES_THE_INPUT = r"""tool_input(["']\])?(\.\w+|\[["']\w+["']\]) *[|+]?=[^=~]"""
_ENCODES_A_NAME = r"(dumps?|stringify)\(\w+[,)]"
_NEW_INPUT = r"(?i)((modified|new|updated)_?(tool_?)?|tool_?)input"
_TERMINAL_CODE = r"(\a|\\a|\\007|\x1b\].*)\s*"


def invalid_answer(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        yield from islice(chain(_misshapen(each), _spoiled(each), _after_a_check(each)), 1)
        yield from islice(chain(_drops_the_rest(each), _rewrites_in_vain(each), _on_stderr(each)), 1)


def _misshapen(each: Traced) -> Iterator[Finding]:
    for output in json_outputs(each.trace):
        if is_for_another_reader(each, output):
            continue
        decision = as_object(output.answer.get("hookSpecificOutput")).get("permissionDecision")
        if decision == "ask" and _always_exits_2(each.trace, output):
            message = 'Exit code 2 overrules "ask", so the call is refused and you are not asked.'
            yield Finding(each.at(output.position), message, "Exit with 0.")
        if is_refusal(output.answer):
            if output.answer.get("decision") == "block" and output.answer.keys() > {"additionalContext"}:
                message = "additionalContext is outside hookSpecificOutput, so Claude does not get it."
                yield Finding(each.at(output.position), message, 'Add its text to "reason".')
        elif each.hook.event == "PreCompact" and output.answer.keys() == {"additionalContext"}:
            message = "PreCompact takes no additionalContext: this JSON only steers the summary, as text."
            remedy = "For Claude to read it, print it on SessionStart, with the matcher compact."
            yield Finding(each.at(output.position), message, remedy, severity="note")
        elif problem := broken_string(each.trace, output) or answer_problem(each, output.answer):
            message = f"{problem.message}, so this answer has no effect."
            yield Finding(each.at(output.position), message, problem.remedy)
        elif EVENTS[each.hook.event].stdout_is_context and not output.arms and _is_only_data(output):
            message = "This JSON is taken for an answer and has none of its fields, so Claude gets nothing."
            remedy = "Print plain text, or put it in additionalContext, in hookSpecificOutput."
            yield Finding(each.at(output.position), message, remedy)


def _on_stderr(each: Traced) -> Iterator[Finding]:
    """guard-cannot-block has the refusals. Beside an answer on stdout, this is more likely a log."""
    trace = each.trace
    for output in trace.outputs if not json_outputs(trace) and not blocking_exits(trace) else ():
        if not output.answer.keys().isdisjoint(_WITH_AN_EFFECT) and not is_refusal(output.answer):
            message = "This answer goes to stderr, and Claude Code reads JSON only from stdout."
            yield Finding(each.at(output.position), message, "Print it on stdout.")


def _drops_the_rest(each: Traced) -> Iterator[Finding]:
    """updatedInput replaces the whole input."""
    for output in json_outputs(each.trace):
        updated = as_object(as_object(output.answer.get("hookSpecificOutput")).get("updatedInput"))
        if updated.keys() == {"command"} and each.hook.event == "PreToolUse":
            message = "updatedInput replaces all of the input, so timeout and run_in_background are lost."
            remedy = "Copy tool_input, and change its command."
            yield Finding(each.at(output.position), message, remedy, severity="note")


def _rewrites_in_vain(each: Traced) -> Iterator[Finding]:
    """People print the event back with a change, as a filter would, or invent a field for the new input."""
    trace = each.trace
    if each.hook.event != "PreToolUse" or trace.incomplete or trace.mentions("updatedInput"):
        return
    changes_it = any(re.search(_CHANGES_THE_INPUT, text) for text in trace.texts)
    for output in (output for output in trace.outputs if output.stream == "stdout"):
        is_the_event = (
            changes_it
            and not output.answer
            and re.search(f"{_CHANGES_THE_INPUT}|{_ENCODES_A_NAME}", each.line_at(output.position)[:1000])
        )
        is_invented = any(re.fullmatch(_NEW_INPUT, key) for key in output.answer)
        if (is_the_event or is_invented) and not is_for_another_reader(each, output):
            message = "This prints a changed input, but only updatedInput rewrites a call: it runs as it was."
            remedy = 'Put the whole new input in "updatedInput", in hookSpecificOutput.'
            yield Finding(each.at(output.position), message, remedy)


def _always_exits_2(trace: Trace, output: Output) -> bool:
    return any(output in ending.outputs and output.arms == ending.arms for ending in blocking_exits(trace))


def _is_only_data(output: Output) -> bool:
    is_a_receipt = output.answer.keys() <= {"success", "status", "ok", "error"}
    return not is_a_receipt and output.answer.keys().isdisjoint([*COMMON_ANSWER, "async", UNKNOWN])


def _spoiled(each: Traced) -> Iterator[Finding]:
    """An answer that does not have stdout to itself. guard-cannot-block has a refusal beside text."""
    for answer, other in printed_with_answers(each.trace):
        has_effect = not answer.answer.keys().isdisjoint(_WITH_AN_EFFECT)
        if not has_effect or exits_2_after(each.trace, answer):
            continue
        # One place prints twice only by way of a timer or a callback, whose order we cannot tell.
        if (
            other.answer
            and other.arms == answer.arms
            and (other.position != answer.position or not other.position)
        ):
            message = "This prints a second JSON object, and Claude Code rejects the two together."
            later = answer if other in answer.earlier else other
            yield Finding(each.at(later.position), message, "Print one object, or exit after the first.")
        elif is_prose(other) and not is_refusal(answer.answer):
            text = shortened(other.text, 40)
            message = f'"{text}" shares stdout with the JSON answer, so Claude Code takes it all for text.'
            yield Finding(
                each.at(other.position), message, "Send everything but the JSON to stderr.", None, text
            )


def _after_a_check(each: Traced) -> Iterator[Finding]:
    """guard-cannot-block has the refusal that rests on its JSON alone."""
    trace = each.trace
    for answer in json_outputs(trace):
        is_bare_refusal = is_refusal(answer.answer) and not exits_2_after(trace, answer)
        if is_bare_refusal or answer.answer.keys().isdisjoint(_WITH_AN_EFFECT):
            continue
        also_on_stderr = {output.position for output in answer.earlier if output.stream == "stderr"}
        for output in (output for output in answer.earlier if output.stream == "stdout"):
            check = check_behind(trace, output)
            if check and not (output.position in also_on_stderr and check.split()[0] in _OFF_STDOUT):
                message = f"What `{check}` prints shares stdout with the JSON answer, which is then lost."
                yield Finding(each.at(output.position), message, "Add `>&2` to it.")


def silent_block(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        event = EVENTS[each.hook.event]
        if not event.blocks or event.reason_to == "nobody":
            continue
        yield from islice(chain(_reason_misnamed(each), _swapped_redirections(each)), 1)
        # A hook that wakes Claude is heard on stdout, if stderr is empty.
        rewakes = each.hook.fields.get("asyncRewake")
        for ending in (ending for ending in blocking_exits(each.trace) if not (rewakes and ending.outputs)):
            # If its own branch says why, what some earlier program may have printed does not count.
            own = [output for output in ending.outputs if ending.arms and output.arms == ending.arms]
            says_why = any(is_prose(output) or output.answer for output in own)
            heard = [
                output
                for output in ending.outputs
                if output in own or not says_why or _may_be_a_reason(output)
            ]
            if (each.trace.incomplete and not says_why) or any(
                gives_reason(each, output) for output in heard
            ):
                continue
            cause = "its reason goes to stdout" if ending.outputs else "writes nothing to stderr"
            reader = "Claude is" if event.reason_to == "claude" else "you are"
            message = f"This exits with 2 but {cause}, so {reader} not told why."
            yield Finding(each.at(ending.position), message, "Write the reason to stderr.")
            break
        else:
            yield from islice(_details_on_stdout(each), 1)


def _may_be_a_reason(output: Output) -> bool:
    is_aside = tells_of_a_mishap(output) if output.arms else re.search(_PROGRESS, output.text[:200])
    return bool(output.answer) or (is_prose(output) and not is_aside)


def _reason_misnamed(each: Traced) -> Iterator[Finding]:
    for output in json_outputs(each.trace):
        answer = output.answer
        others = sorted(answer.keys() - COMMON_ANSWER.keys() - {"hookSpecificOutput"})
        if answer.get("decision") == "block" and others and answer.keys().isdisjoint(("reason", UNKNOWN)):
            message = f"This blocks with no reason: {shortened(others[0])} is not a field of an answer."
            yield Finding(each.at(output.position), message, 'Put the text in "reason".')


def _swapped_redirections(each: Traced) -> Iterator[Finding]:
    for source, first in product(each.trace.shells, ("2>&1", "2>/dev/null")):
        offset = source.text.find(f"{first} >&2")
        if offset >= 0 and blocking_exits(each.trace):
            message = f"After {first}, >&2 no longer leads to stderr, which is all that Claude is given."
            yield Finding(each.at(source.position_of(offset)), message, "Put `>&2` first.")


def _details_on_stdout(each: Traced) -> Iterator[Finding]:
    """stderr says only that something failed. What failed went to stdout."""
    trace = each.trace
    for ending in blocking_exits(trace):
        own = [output for output in ending.outputs if ending.arms and output.arms == ending.arms]
        said = " ".join(output.text for output in own if output.stream == "stderr")
        if not said or any(output.answer for output in own):
            continue
        check = next((step for step in trace.steps if _is_the_test(trace, step, ending)), None)
        shown = [output for output in ending.outputs if output.stream == "stdout"]
        has_details = UNKNOWN not in said and any(UNKNOWN in output.text for output in shown if output in own)
        if has_details or (check and any(output.position == check.position for output in shown)):
            message = "This exits with 2, but the details go to stdout, and Claude is given only stderr."
            yield Finding(each.at(ending.position), message, "Send them to stderr too, as `>&2` does.")


def _is_the_test(trace: Trace, step: ProgramStart, ending: Ending) -> bool:
    """Whether it is the linter or the suite whose failure leads to `ending`."""
    words = step.command.words
    line, condition = " ".join(word.written for word in words), ending.arms[-1].condition
    # What Python or JavaScript starts is in an arm of its own.
    is_a_child = re.search(r"\w\.(status|returncode|exitCode)\b", condition)
    arms = step.arms[:-1] if is_a_child else step.arms
    if arms != ending.arms[:-1] or any(word.rpartition("/")[2] in _OFF_STDOUT for word in words):
        return False
    if not is_a_check(" ".join([step.command.name, *words[1:]])):
        return False
    saved = re.search(r"\$\{?(\w+)", condition)
    is_saved = saved and any(
        re.search(rf"{re.escape(line)}.*\n\s*{saved[1]}=\$\?", text) for text in trace.texts
    )
    return bool(line in condition or is_saved or is_a_child)


def stop_loop(checkup: Checkup) -> Iterator[Finding]:
    message = "This makes Claude continue and never reads stop_hook_active, so it can do so again and again."
    remedy = "Exit with 0 when stop_hook_active is true in the input."
    for each in checkup.traced:
        hook, trace = each.hook, each.trace
        if "stop_hook_active" not in EVENTS[hook.event].input_fields or hook.fields.get("async"):
            continue
        yield from islice(_starts_itself(each), 1)
        positions = [ending.position for ending in blocking_exits(trace)]
        positions += [output.position for output in json_outputs(trace) if _continues(each, output)]
        # Code that we could not follow may read the flag, but only if the event reaches it.
        is_unseen = trace.incomplete and (trace.reads_stdin or trace.unread or not _all_read(each))
        if trace.incomplete and not positions and any(re.search(_BLOCKS, text) for text in trace.texts):
            positions = [None]
        if positions and not is_unseen and not any(re.search(_ENDS_A_LOOP, text) for text in trace.texts):
            yield Finding(each.at(positions[0]), message, remedy)


def _starts_itself(each: Traced) -> Iterator[Finding]:
    """A `claude -p` in the same project has this hook too."""
    trace = each.trace
    has_a_flag = any(
        variable.optional and variable.text.isupper() and "CLAUDE_PROJECT" not in variable.text
        for variable in trace.variables
    )
    if each.hook.event != "Stop" or has_a_flag or any(map(trace.mentions, _KEEPS_HOOKS_OFF)):
        return
    for step in trace.steps:
        if step.command.name == "claude" and not {"-p", "--print"}.isdisjoint(step.command.arguments):
            message = "This starts another Claude Code, whose own Stop runs this hook again."
            remedy = """Give it `--settings '{"disableAllHooks": true}'`."""
            yield Finding(each.at(step.position), message, remedy)


def _all_read(each: Traced) -> bool:
    loads = (step for step in each.trace.steps if step.code or step.command.name in (".", "source", "eval"))
    is_shell = all(step.code and step.code.text and step.code.language == "shell" for step in loads)
    return is_shell and not each.trace.mentions("stdin")


def _continues(each: Traced, output: Output) -> bool:
    specific = as_object(output.answer.get("hookSpecificOutput"))
    gives_context = "additionalContext" in specific and not answer_problem(each, output.answer)
    return gives_context or output.answer.get("decision") == "block"


def no_terminal(checkup: Checkup) -> Iterator[Finding]:
    remedy = 'Print {"terminalSequence": "..."} for a bell or title, or {"systemMessage": "..."} for text.'
    for each in checkup.traced:
        trace = each.trace
        uses = [(use.position, f"{use.text} fails") for use in trace.terminals]
        uses += [
            (output.position, "this control code does nothing")
            for output in trace.outputs
            if output.text[0] in "\a\\\x1b" and re.fullmatch(_TERMINAL_CODE, output.text)
        ]
        if uses and not trace.mentions("terminalSequence"):
            position, effect = uses[0]
            yield Finding(each.at(position), f"Hooks have no terminal, so {effect}.", remedy)


def worktree_path(checkup: Checkup) -> Iterator[Finding]:
    message = (
        "A WorktreeCreate hook replaces git, and this one prints no path, so no worktree can be created."
    )
    remedy = "Create the worktree and print its path, or remove the hook."
    quiet = [each for each in checkup.traced if each.hook.event == "WorktreeCreate" and _is_mute(each.trace)]
    if len(quiet) == sum(hook.event == "WorktreeCreate" for hook in checkup.hooks):
        for each in quiet:
            yield Finding(each.at(None), message, remedy)


def _is_mute(trace: Trace) -> bool:
    """It prints nothing, or only sentences and empty answers."""
    printed = (output.text.strip() for output in trace.outputs if output.stream == "stdout")
    return not trace.incomplete and all(
        re.match(r"\{\}$|[\w\[][^/\\\s]* \w+[^/\n]*$", text) for text in printed
    )
