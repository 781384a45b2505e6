"""Usual calls that get past a guard which otherwise works."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from hookctl.analysis.trace import ProgramStart
from hookctl.claude.events import EVENTS
from hookctl.claude.tools import SHELL_TOOLS
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import fires_on
from hookctl.doctor.rules.tried_guards import USE_A_BRANCH_RULE, missed_commands
from hookctl.doctor.verdicts import can_block
from hookctl.findings import Finding, listed

_ASKS_FOR_THE_BRANCH = ("--show-current", "--abbrev-ref", "symbolic-ref")
_MINDS_A_FOLDER = r"\bcd(\\s|\[\[:space| \+|\\ )|-C(\\s|\[\[:space| \+|.\))"
_QUOTED_MESSAGE = r"""-m\b.{0,24}["'].{0,8}\((\.[*+]|\[\^)|-m\b.{0,12}\(["'](\.[*+]|\[\^)"""
_MESSAGE_TEST = r"""-(a\?)?m\b.{0,24}["'].{0,8}(\((fix|feat|chore)\||\[\^"\])"""
_ALL_FLAG = r"-a\|--all|--all\|-a\b|-\\w\*a\\b"
_KEY_WITH_NO_DASH = r"sk-\[(a-z|A-Z|0-9){3}\]\{\d+"
_KNOWS_HEREDOCS = r"(?i)heredoc|cat\S{0,5} ?<<|\bEOF\b|\\\$\\\("
_BY_ENDING = r"""\\\.\(?(\?:)?(ts|js|py|go|rs|rb)[\w|?]*\)?\$|ends[wW]ith\(\(?["']\.(ts|js|py|go|rs|rb)"""
_SOURCE_TOOLS = {"prettier", "eslint", "biome", "tsc", "ruff", "black", "mypy", "gofmt", "rustfmt", "rubocop"}


def guard_gap(checkup: Checkup) -> Iterator[Finding]:
    yield from _other_tools(checkup)
    missed = list(missed_commands(checkup))
    yield from missed
    in_chains = {found.position.file for found in missed if "&&" in found.evidence}
    for each in checkup.traced:
        if each.hook.event == "PreToolUse" and fires_on(each.hook, "Bash") and each.trace.mentions("git"):
            yield from islice(_before_staging(each), 1)
            yield from islice(_bundled_flag(each), 1)
            if can_block(each.trace) and not each.trace.incomplete:
                yield from islice(_branch_of_another_folder(checkup, each), 1)
        if fires_on(each.hook, "Bash"):
            yield from _message_in_a_heredoc(each)
            found = chain(_commit_at_the_start(each), _first_command_only(each))
            yield from islice((gap for gap in found if gap.position.file not in in_chains), 1)
        if each.hook.event == "PreToolUse" and each.trace.mentions("read "):
            yield from islice(_first_line_only(each), 1)
        if EVENTS[each.hook.event].loops:
            yield from islice(chain(_misses_new_files(each), _misses_new_folders(each)), 1)
        if each.hook.event == "PreToolUse":
            yield from islice(_old_key_format(each), 1)
        if each.hook.event == "PreToolUse" and "NotebookEdit" in str(each.hook.matcher):
            yield from islice(_misses_notebooks(each), 1)
    yield from _half_the_edits(checkup)
    yield from _half_guarded(checkup)


def _first_line_only(each: Traced) -> Iterator[Finding]:
    for source in each.trace.shells:
        found = re.search(r"jq -r .{0,3}\.tool_input\.command[^|\n]*\|[ {(]*read (-r )?\w+ *;", source.text)
        if found and can_block(each.trace):
            message = "`read` takes one line, so the rest of a longer command is not looked at."
            yield Finding(each.at(source.position_of(found.start())), message, "Write `command=$(jq ...)`.")


def _first_command_only(each: Traced) -> Iterator[Finding]:
    for position, _ in each.search(r"sed (-E )?.s/ ?(\\s\*)?&&\.\*//", hint="&&.*//"):
        if can_block(each.trace):
            message = "This cuts the line at its first &&, so the commands after that are not looked at."
            yield Finding(position, message, "Test the whole line, or use `hookctl rule`.")


def _commit_at_the_start(each: Traced) -> Iterator[Finding]:
    """A hook that is there for commits, whether it can refuse one or not."""
    tests = [test for test in each.trace.comparisons if test.field[-1] == "command" and "commit" in test.text]
    is_anchored = all(re.match(r"\^" if test.how == "regex" else "git", test.text) for test in tests)
    minds_chains = any(re.search(r"[&;]|\|git|\.\*", test.text) for test in tests)
    if tests and is_anchored and not minds_chains and not each.trace.mentions("split"):
        message = "This knows a commit only at the line's start, and misses `git add . && git commit`."
        yield Finding(each.at(tests[0].position), message, "Look for it anywhere in the line.")


def _misses_notebooks(each: Traced) -> Iterator[Finding]:
    if can_block(each.trace) and not each.trace.incomplete and not each.trace.mentions("notebook"):
        for read in (read for read in each.trace.reads if read.path == ("tool_input", "file_path")):
            message = "The matcher names NotebookEdit, whose calls have no file_path, so they get past this."
            yield Finding(each.at(read.position), message, "Read tool_input.notebook_path too.")


def _before_staging(each: Traced) -> Iterator[Finding]:
    trace = each.trace
    said = sum(text.count("git add") for text in {output.text for output in trace.outputs})
    minds_it = any(map(trace.mentions, ("+add", "diff HEAD", "--porcelain", "git diff --quiet |")))
    minds_it |= sum(text.count("git add") for text in trace.texts) > said
    if minds_it or not (trace.mentions("commit") or "commit" in str(each.hook.fields.get("if"))):
        return
    for step in trace.steps:
        if step.command.name == "git" and not {"--cached", "--staged"}.isdisjoint(step.command.arguments):
            message = "This runs before the command, so for `git add . && git commit` nothing is staged yet."
            yield Finding(each.at(step.position), message, "Look at the work tree too, or use a git hook.")


def _bundled_flag(each: Traced) -> Iterator[Finding]:
    """A check of commits that looks for -a, to know that unstaged changes count too."""
    if not each.trace.mentions("--cached") or any(map(each.trace.mentions, ("-am", "*a[", "*a\\w"))):
        return
    for test in (test for test in each.trace.comparisons if test.field[-1] == "command"):
        if re.search(_ALL_FLAG, test.text):
            message = "This finds -a only at the end of a word, so it misses `git commit -am`."
            yield Finding(each.at(test.position), message, "Write -[a-z]*a[a-z]* for it.")


def _old_key_format(each: Traced) -> Iterator[Finding]:
    if not any(re.search(r"sk-(ant|proj|\(|\[[^]]*(_-|\\-|-\]))", text) for text in each.trace.texts):
        for position, _ in each.search(_KEY_WITH_NO_DASH, hint="sk-["):
            message = "This allows no dash after sk-, so it misses keys that start with sk-ant- or sk-proj-."
            yield Finding(position, message, "Write sk-[A-Za-z0-9_-]{20,}.")


def asks_for_the_branch(step: ProgramStart) -> bool:
    return not {*_ASKS_FOR_THE_BRANCH}.isdisjoint(step.command.words)


def _branch_of_another_folder(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    trace = each.trace
    if not any("commit" in test.text for test in trace.comparisons):
        return
    for step in filter(asks_for_the_branch, trace.steps):
        if checkup.uses_worktrees and not any(re.search(_MINDS_A_FOLDER, text) for text in trace.texts):
            message = "This asks for the branch here, and not where `cd WORKTREE && git commit` would commit."
            yield Finding(each.at(step.position), message, USE_A_BRANCH_RULE)


def _message_in_a_heredoc(each: Traced) -> Iterator[Finding]:
    """A check of commit messages that takes them from the quotes after -m."""
    trace = each.trace
    if not trace.mentions("commit") or any(re.search(_KNOWS_HEREDOCS, text) for text in trace.texts):
        return
    for test in trace.comparisons:
        if test.how == "regex" and re.search(f"{_QUOTED_MESSAGE}|{_MESSAGE_TEST}", test.text):
            message = (
                """Claude commits with -m "$(cat <<'EOF' ...)", and this does not get at that message."""
            )
            yield Finding(each.at(test.position), message, "Check it in git's commit-msg hook.")
            return


def _misses_new_files(each: Traced) -> Iterator[Finding]:
    """A check at the end of a turn that asks `git diff` what has changed."""
    trace = each.trace
    if not _is_a_check(each) or any(
        map(trace.mentions, ("--others", "ls-files", "--porcelain", "git status"))
    ):
        return
    for step in trace.steps:
        words = step.command.arguments
        is_a_listing = (
            step.command.name == "git" and "diff" in words and {"--name-only", "--quiet"} & {*words}
        )
        if is_a_listing and {"--cached", "--staged"}.isdisjoint(words) and ".." not in " ".join(words):
            message = "`git diff` leaves out new files, so this check misses what Claude has just created."
            yield Finding(each.at(step.position), message, "Add `git ls-files --others --exclude-standard`.")


def _misses_new_folders(each: Traced) -> Iterator[Finding]:
    """The same check asks `git status`, and picks files by their endings."""
    for step in each.trace.steps:
        words = step.command.arguments
        if step.command.name != "git" or "status" not in words or any(map(_is_about_untracked, words)):
            continue
        if _is_a_check(each) and any(re.search(_BY_ENDING, text) for text in each.trace.texts):
            message = "`git status` names a new folder and not its files, so this check misses them."
            yield Finding(each.at(step.position), message, "Add -uall.")


def _is_a_check(each: Traced) -> bool:
    return can_block(each.trace) or _runs_a_source_tool(each)


def _runs_a_source_tool(each: Traced) -> bool:
    return not _SOURCE_TOOLS.isdisjoint(step.command.name for step in each.trace.steps)


def _is_about_untracked(word: str) -> bool:
    return word.startswith(("-u", "--untracked"))


def _half_the_edits(checkup: Checkup) -> Iterator[Finding]:
    """A formatter or a linter that runs after only one of the two tools that change files."""
    after_calls = [each for each in checkup.traced if each.hook.event == "PostToolUse"]
    for each, tool, other in _on_one_edit_tool(after_calls):
        if _runs_a_source_tool(each):
            message = f"This runs after {tool} but not after {other}, which changes files too."
            yield Finding(each.hook.position, message, 'Match "Edit|Write".')


def _half_guarded(checkup: Checkup) -> Iterator[Finding]:
    """A guard of paths on one of the two, where another guard hides that from `_other_tools`."""
    guards = [each for each in checkup.traced if each.hook.event == "PreToolUse" and can_block(each.trace)]
    if not all(any(fires_on(each.hook, tool) for each in guards) for tool in ("Edit", "Write")):
        return
    for each, tool, other in _on_one_edit_tool(guards):
        fields = {read.path[-1] for read in each.trace.reads}
        is_about_paths = "file_path" in fields and fields.isdisjoint(("content", "new_string"))
        protects = any(re.search("(?i)protect", text) for text in each.trace.texts)
        if is_about_paths and protects and "if" not in each.hook.fields:
            message = f"This guard sees {tool} but not {other}, which can do the same."
            yield Finding(each.hook.position, message, 'Match "Edit|Write".')


def _on_one_edit_tool(hooks: list[Traced]) -> Iterator[tuple[Traced, str, str]]:
    """Each with the tool that it fires on, and the one that no copy of it does."""
    for tool, other in (("Write", "Edit"), ("Edit", "Write")):
        covered = {each.hook.text for each in hooks if fires_on(each.hook, other)}
        for each in hooks:
            if each.hook.text not in covered and fires_on(each.hook, tool):
                yield each, tool, other


def _other_tools(checkup: Checkup) -> Iterator[Finding]:
    before_calls = (each for each in checkup.traced if each.hook.event == "PreToolUse")
    guards = [hook for hook, trace, _ in before_calls if can_block(trace) and not hook.fields.get("if")]
    for tools in (SHELL_TOOLS, ("Edit", "Write")):
        guard = next((hook for hook in guards if fires_on(hook, tools[0])), None)
        missed = [tool for tool in tools if not any(fires_on(hook, tool) for hook in guards)]
        if guard and missed:
            message = f"This guard sees {tools[0]} but not {listed(missed, 'or')}, which can do the same."
            yield Finding(guard.position, message, f'Match "{"|".join(tools)}".')
