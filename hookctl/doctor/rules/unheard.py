"""What a hook says or finds, and that never reaches whoever it is for."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from hookctl.analysis.shell.known import BUILTINS, PLUMBING
from hookctl.analysis.trace import Output, ProgramStart, Trace
from hookctl.claude.events import EVENTS, MAX_CONTEXT
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import in_background, is_gate, is_installed_program
from hookctl.doctor.rules.exit_codes import is_a_check, lost_to_a_pipe
from hookctl.doctor.rules.guards import asks_for_a_fix, is_a_mishap, tells_of_a_mishap
from hookctl.doctor.verdicts import (
    blocking_exits,
    can_block,
    is_approval,
    is_refusal,
    json_outputs,
)
from hookctl.files.tree import TooLarge, Unreadable
from hookctl.files.values import as_object
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import UNKNOWN, is_known

_COLOUR = r"\x1b\[[\d;]*m"
_REPORTS_A_CHECK = r"(?i:(lint|format|compil|type.?check|\btests?\b|\bbuild\b).{0,30}\b(failed|errors)\b)"
_REPORTS_A_FAULT = (
    r"(?i:\b(syntax|type|typescript|lint\w*) errors?\b|\bmismatch|\bviolations?\b|reminder"
    r"|\b(push|commit|backup) failed|\w errors in \W"
    r"|\b(error|issue|problem)(s|\(s\)) (found|detected)|\bfound .{0,12}\b(errors|issues|problems))"
)
_ADDRESSES_A_READER = (
    r"(?i)^\W*(\[[\w -]+\] )?(warn|remember|caution|important|note\b|tip:)|reminder|[⚠🚨💡]"
    r"|\b(action|intervention) (is )?(required|needed)"
)
_VERBS = "check|run|load|read|use|update|consider|please|make sure|ensure|verify|do not|don't"
_INSTRUCTS = (
    rf"(?i:(^\W*|[.:!—;,-] )({_VERBS}) ['`.]?\w|\byou (must|should)\b|\bbefore (responding|you)\b)"
    r"|してください|하세요|请"
)
_CHORE = r"(?im)^[\W\d]*(please )?(update|commit|write|run|save) (?!a summary|the summary)\w"
_ASKS_FOR_WORK = r"(?i)\bfix\b|before (finishing|stopping|you stop)|keep (going|working)"
_EXIT_2 = "On failure, print the output to stderr and exit with 2."
_COUNTS_FAILURES = (
    r"(?i)(error|fail|violation|issue|problem)[\w.\[@\]}\"]* *(> *0|-gt 0)|grep -q.*(error|violation)"
)
_BUILD_WRAPPERS = ("gradlew", "mvnw")
# A linter that fixes what it can still reports the rest, unless it is told not to.
_REPORTS_NOTHING = r" --(version|fix-only|exit-zero)"
_TAKES_A_PART = r"cat [^\n|]*\| *(?!jq)\w|\.(slice|substr|split|match|include)|\w\[-?\w*:|\bre\.|readlines"
_WAYS_TO_TELL = r"exit\W+2\b|return 2\b|[dD]ecision|additionalContext|systemMessage"


def unheard_output(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        if each.hook.fields.get("asyncRewake"):
            continue
        yield from islice(chain(_too_long(checkup, each), _in_colour(each)), 1)
        yield from islice(
            chain(_shown_to_the_user(each), _told_to_go_on(each), _chores_before_compaction(each)), 1
        )
        yield from islice(_reason_of_an_approval(each), 1)
        if not any(map(_tells, json_outputs(each.trace))):
            yield from islice(chain(_told_with_1(each), _unheard_check(each)), 1)
            yield from islice(_unheard_text(each), 1)


def _too_long(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    """One of the project's documents, given to Claude whole."""
    trace = each.trace
    if not EVENTS[each.hook.event].stdout_is_context or not any(UNKNOWN in o.text for o in trace.outputs):
        return
    printed = {step.position for step in trace.steps if step.command.name == "cat"}
    for use in (use for use in trace.file_reads if use.path.endswith(".md") and is_known(use.path)):
        if (trace.shells[1:] and use.position not in printed) or any(
            re.search(_TAKES_A_PART, text) for text in trace.texts
        ):
            continue
        if _is_past_the_limit(checkup, path := Path(use.path)):
            message = f"{shortened(path.name)} has over {MAX_CONTEXT:,} characters, so Claude gets a preview."
            yield Finding(each.at(use.position), message, "Print less, or import it in CLAUDE.md with @.")


def _in_colour(each: Traced) -> Iterator[Finding]:
    """Colours show that a text is for the user."""
    for output in each.trace.outputs if EVENTS[each.hook.event].stdout_is_context else ():
        if output.stream == "stdout" and not output.answer and re.search(_COLOUR, output.text[:200]):
            message = (
                f"This is in colour, but on {each.hook.event} stdout goes to Claude, and you do not see it."
            )
            yield Finding(each.at(output.position), message, "Print JSON with systemMessage.")


def _is_past_the_limit(checkup: Checkup, path: Path) -> bool:
    try:
        data = checkup.site.tree.read(path, 4 * MAX_CONTEXT) or b""
    except Unreadable as error:
        return isinstance(error, TooLarge)
    return len(data.decode(errors="replace")) > MAX_CONTEXT


def _shown_to_the_user(each: Traced) -> Iterator[Finding]:
    """An instruction for Claude, in the field that is for its user."""
    if not EVENTS[each.hook.event].takes_context or each.trace.mentions("additionalContext"):
        return
    for output in json_outputs(each.trace):
        text = output.answer.get("systemMessage")
        if text == UNKNOWN:  # It is one of several, and the output has the most telling.
            text = output.text.partition("systemMessage: ")[2] or text
        is_alone = output.answer.keys() <= {"systemMessage", "continue", "suppressOutput"}
        if is_alone and text and each.hook.event == "SessionStart" and "context" in each.hook.text:
            message = "This is named for context, but systemMessage is shown to you, not to Claude."
            yield Finding(each.at(output.position), message, "Print plain text, which reaches Claude.")
        elif is_alone and isinstance(text, str) and re.search(_INSTRUCTS, text[:500]):
            text = shortened(text, 40)
            message = f'"{text}" reads like an instruction, but systemMessage is shown to you, not to Claude.'
            remedy = "Use additionalContext, in hookSpecificOutput."
            yield Finding(each.at(output.position), message, remedy, evidence=text)
        elif is_alone and each.hook.event == "PostToolUse" and re.search(_REPORTS_A_FAULT, str(text)[:200]):
            message = "What this finds goes in systemMessage, which is shown to you, not to Claude."
            yield Finding(each.at(output.position), message, "Use additionalContext, in hookSpecificOutput.")


def _reason_of_an_approval(each: Traced) -> Iterator[Finding]:
    for output in json_outputs(each.trace) if not each.trace.mentions("additionalContext") else ():
        specific = as_object(output.answer.get("hookSpecificOutput"))
        reason = output.answer.get("reason") or specific.get("permissionDecisionReason")
        if is_approval(output.answer) and re.search(_INSTRUCTS, str(reason)[:500]):
            message = "This reads like an instruction, but Claude is not given the reason of an approval."
            yield Finding(each.at(output.position), message, "Use additionalContext, in hookSpecificOutput.")


def _told_to_go_on(each: Traced) -> Iterator[Finding]:
    """`"continue": true` is the default, and does not mean "keep working"."""
    if not EVENTS[each.hook.event].loops or can_block(each.trace):
        return
    for output in json_outputs(each.trace):
        text = output.answer.get("systemMessage")
        if output.answer.get("continue") is True and re.search(_ASKS_FOR_WORK, str(text)[:500]):
            message = '"continue": true does not keep Claude working, and only you see systemMessage.'
            yield Finding(each.at(output.position), message, 'Write "decision": "block", with a "reason".')


def _chores_before_compaction(each: Traced) -> Iterator[Finding]:
    printed = (output for output in each.trace.outputs if output.stream == "stdout" and not output.answer)
    for output in printed if each.hook.event == "PreCompact" else ():
        if re.search(_CHORE, output.text[:2000]):
            message = "PreCompact's stdout only steers the summary: Claude gets no turn to do what this asks."
            remedy = "Do it in the hook, or ask for it from a Stop hook."
            yield Finding(each.at(output.position), message, remedy)


def _tells(output: Output) -> bool:
    """Whether an answer may carry the warning too. A bare `continue` does not, and a refusal has its own."""
    return not is_refusal(output.answer) and not output.answer.keys() <= {"continue", "suppressOutput"}


def _told_with_1(each: Traced) -> Iterator[Finding]:
    """After an edit or a turn, a script finds something and fails."""
    hook, trace = each.hook, each.trace
    if EVENTS[hook.event].reason_to != "claude" or is_gate(hook.event):
        return
    for ending in trace.endings:
        if ending.code != 1 or ending.fate != "kept" or not ending.arms or asks_for_a_fix(trace, ending):
            continue
        last = ending.arms[-1]
        found_some = last.holds and re.search(_COUNTS_FAILURES, last.condition)
        if found_some or (ending.words.strip(f"{UNKNOWN} \n") and not is_a_mishap(ending)):
            message = "When this finds errors it exits with 1, which you are shown, and Claude is not."
            yield Finding(each.at(ending.position), message, _EXIT_2)


def _unheard_check(each: Traced) -> Iterator[Finding]:
    """A test or a linter, with no way to tell Claude of a failure."""
    trace = each.trace
    can_tell = blocking_exits(trace) or any(re.search(_WAYS_TO_TELL, text) for text in trace.texts)
    if can_tell or EVENTS[each.hook.event].reason_to != "claude":
        return
    if any(lost_to_a_pipe(each)):  # That has a finding of its own.
        return
    remedy = "Set asyncRewake in place of async, and exit with 2." if in_background(each.hook) else _EXIT_2
    programs = (step for step in trace.steps if step.command.code is None)  # Not the shell around one.
    for step in sorted(programs, key=_fixes):  # A plain check is the better example.
        line = " ".join([step.command.name, *step.command.arguments])
        meaning = line
        if not is_known(step.command.name):  # As in `$LINT_COMMAND`.
            line = step.command.words[0].written
            meaning = line.lower().replace("_", " ")
        exits_with_2 = step.fate == "kept" and step.command.name in ("make", "tsc")
        is_own_script = step.code and not is_installed_program(step.code)
        if step.command.name in _BUILD_WRAPPERS or _is_a_binstub(step):
            is_own_script = False
        if is_a_check(meaning) and not (is_own_script or exits_with_2 or re.search(_REPORTS_NOTHING, line)):
            line = shortened(line, 40)
            message = f"If `{line}` fails, Claude is not told: it hears only exit code 2 or a JSON answer."
            if each.hook.event == "PreToolUse":
                message = f"If `{line}` fails, the call goes on: only exit code 2 or a JSON answer stops it."
            yield Finding(each.at(step.position), message, remedy, evidence=line)


def _is_a_binstub(step: ProgramStart) -> bool:
    """As `bin/rubocop` is: it only starts the tool of that name."""
    code = step.code
    return bool(code and code.path and code.path.parent.name == "bin" and code.language in ("ruby", "php"))


def _fixes(step: ProgramStart) -> bool:
    return any(word in ("--fix", "--write", "--apply") for word in step.command.arguments)


def _unheard_text(each: Traced) -> Iterator[Finding]:
    if not (output := _unheard(each)):
        return
    text = shortened(re.sub(_COLOUR, "", output.text), 40)
    if output.text == UNKNOWN:
        text = shortened(each.line_at(output.position), 40)
    if any(output in ending.outputs for ending in each.trace.endings if ending.code == 1):
        message = f'"{text}" goes to stdout, and after exit code 1 only stderr is shown.'
        remedy = "Print it on stderr, for you; and exit with 2 if Claude is to hear it."
    elif EVENTS[each.hook.event].stdout_is_context:
        message = f'"{text}" goes to stderr, which after exit code 0 neither you nor Claude sees.'
        remedy = "Print it on stdout, which reaches Claude."
    else:
        message = f'After exit code 0, "{text}" goes only to the debug log: neither you nor Claude sees it.'
        remedy = "Print JSON with systemMessage for you, or additionalContext for Claude."
        if not EVENTS[each.hook.event].takes_context:
            remedy = f"Print JSON with systemMessage. On {each.hook.event}, nothing reaches Claude."
    yield Finding(each.at(output.position), message, remedy, evidence=text)


def _unheard(each: Traced) -> Output | None:
    """A warning that is lost, or the text of a hook that is there only to say something."""
    trace, is_context = each.trace, EVENTS[each.hook.event].stdout_is_context
    if each.hook.event in ("WorktreeCreate", "PreCompact"):  # Their stdout has a use.
        return None
    failures = [ending for ending in trace.endings if ending.code != 0]
    heard = {
        output
        for ending in failures
        for output in ending.outputs
        if output.stream == "stderr" or ending.code != 1 or not re.search("(?i)warn", ending.words)
    }
    heard |= {
        output for output in trace.outputs if output.answer or (is_context and output.stream == "stdout")
    }
    refusals = [output for output in json_outputs(trace) if is_refusal(output.answer)]
    heard |= {output for refusal in refusals for output in refusal.earlier if output.arms == refusal.arms}
    unheard = [
        output
        for output in trace.outputs
        if output not in heard and not _is_about_an_error(output) and _is_a_sentence(output)
    ]
    if not heard and _only_prints(trace):
        unread = (
            output
            for output in trace.outputs
            if (is_context or _is_all_it_does(trace, output)) and UNKNOWN in output.text
            if not _is_about_an_error(output)
        )
        return next(chain(unheard, unread), None)
    lines = Counter(output.arms for output in unheard)
    return next((output for output in unheard if _is_telling(each, output, lines[output.arms])), None)


def _is_all_it_does(trace: Trace, output: Output) -> bool:
    """It shows a file, or what git reports. A hook that passes its event on is only being polite."""
    programs = [step.command for step in trace.steps if step.command.name in ("git", "gh")]
    reports = all(command.arguments[:1] in (["diff"], ["status"], ["log"]) for command in programs)
    return (
        output.stream == "stdout"
        and reports
        and (bool(output.file) or (bool(programs) and not trace.reads_stdin))
    )


def _is_about_an_error(output: Output) -> bool:
    """The hook's own. A checker that finds something also throws, and what is caught then is its report."""
    is_caught = any(arm.kind == "error" for arm in output.arms)
    return is_caught and (tells_of_a_mishap(output) or not re.search(_REPORTS_A_FAULT, output.text[:200]))


def _is_telling(each: Traced, output: Output, lines_in_branch: int) -> bool:
    """Not a line of progress, for the log."""
    text = output.text[:400]
    gives_up = EVENTS[each.hook.event].loops and re.search(r"(?i)\b(still|unresolved)\b|失敗|실패", text)
    is_for_a_failure = output.arms and not output.position and "|| echo " in each.hook.text
    if gives_up or is_for_a_failure or re.search(_ADDRESSES_A_READER, text[:200]):
        return True
    if each.hook.event in ("SubagentStart", "PostCompact") and output.stream == "stdout" and UNKNOWN in text:
        return True  # People take these for SessionStart, whose stdout reaches Claude.
    if not EVENTS[each.hook.event].has_tool and not EVENTS[each.hook.event].loops:
        is_a_briefing = text.strip().count("\n") > 1 and UNKNOWN in text and not output.file
        if is_a_briefing and EVENTS[each.hook.event].stdout_is_context and not _says_anything(each.trace):
            return True
        return bool(re.search(r"(?i)\bfound (issues|problems)|\bwarnings\b", text))
    is_a_notice = output.arms and (text.strip().count("\n") or lines_in_branch > 2) and not output.file
    is_a_report = output.arms and re.search(_REPORTS_A_FAULT, text) and not re.search(r"(?i)\b(no|0) ", text)
    return bool(is_a_notice or is_a_report or re.search(f"{_REPORTS_A_CHECK}|{_INSTRUCTS}", text[:200]))


def _says_anything(trace: Trace) -> bool:
    return trace.incomplete or any(output.stream == "stdout" for output in trace.outputs)


def _is_a_sentence(output: Output) -> bool:
    text = output.text.replace(UNKNOWN, "0")[:300]
    has_no_spaces = sum(character.isalpha() and not character.isascii() for character in text) > 6
    sentence = rf"\w+:? \w+ \w+|(?i:warning|reminder)|[⚠🚨💡]|{_REPORTS_A_CHECK}"
    return has_no_spaces or bool(re.search(sentence, text))


def _only_prints(trace: Trace) -> bool:
    commands = (step.command for step in trace.steps if not step.code and step.command.code is None)
    programs = {command.name for command in commands} - BUILTINS - PLUMBING - {"git", "gh"}
    return not (programs or trace.incomplete or trace.writes or trace.deletions or trace.transfers)
