"""Guards that stop too little or too much, found by trying their conditions on sample calls."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, reduce
from itertools import chain, islice
from operator import and_
from typing import NamedTuple

from hookctl.analysis.checks import (
    OPAQUE,
    WHOLE_EVENT,
    Check,
    Found,
    all_of,
    any_of,
    depends_on_event,
    negated,
)
from hookctl.claude.events import EVENTS
from hookctl.doctor import sample_calls as samples
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import fires_on
from hookctl.doctor.own_calls import commands_fitting, risky_tasks
from hookctl.doctor.trials import Outcome, Trial, tests_in
from hookctl.doctor.verdicts import blocking_exits, is_approval, is_refusal, json_outputs
from hookctl.findings import Finding, listed, shortened

_ROOT = "/app/"
_UNGUARDED = "ls"  # A guard that may stop even this has conditions that tell us nothing.
_MAX_FINDINGS = 4  # Of a kind, for one guard.
_MAX_OWN_CALLS = 40
USE_A_BRANCH_RULE = "Use `hookctl rule` with --branch, which finds the branch that a command would act on."
_USE_A_RULE = "Widen the pattern, or use `hookctl rule`, which finds a command in any spelling and place."


class _Tried(NamedTuple):
    each: Traced
    trial: Trial
    check: Check  # When it refuses.
    stops: Outcome

    def on(self, commands: Sequence[str]) -> "_Tried":
        trial = Trial(self.each.hook.event, "Bash", commands)
        return self._replace(trial=trial, stops=trial.outcome(self.check))

    def is_likely(self, text: str) -> bool:
        return self.trial.among(self.stops.likely, text)

    def is_possible(self, text: str) -> bool:
        return self.trial.among(self.stops.possibly, text)

    def is_certain(self, text: str) -> bool:
        return not self.trial.among(self.trial.outcome(negated(self.check)).possibly, text)

    def needed_test(self, text: str) -> Found | None:
        tests = reversed(self.trial.tests_for(self.check, text))
        return next((test for test in tests if self.trial.is_needed(test, self.check, text)), None)

    def test_for(self, text: str, but_not: Sequence[str] = ()) -> Found | None:
        return next(reversed(self.trial.tests_for(self.check, text, but_not)), None)


def missed_commands(checkup: Checkup) -> Iterator[Finding]:
    guards = _tried(checkup, "Bash")
    respelled = [(known, other) for known, others in samples.RESPELLINGS.items() for other in others]
    past_all = _past_all(guards)
    for guard in _understood(checkup, guards):
        chained = chain(_missed(guard, samples.CHAINED.items(), past_all), _own_in_a_chain(guard, guards))
        yield from islice(chained, 1)
        yield from islice(_behind_a_task(checkup, guard, guards), 1)
        yield from islice(_missed(guard, respelled, past_all), _MAX_FINDINGS)


def rare_spelling(checkup: Checkup) -> Iterator[Finding]:
    guards = _tried(checkup, "Bash")
    past_all = _past_all(guards)
    for guard in _understood(checkup, guards):
        if missed := [
            found for pair in samples.RARER_SPELLINGS for found in _missed(guard, [pair], past_all)
        ]:
            commands = listed([f"`{found.evidence}`" for found in missed[:_MAX_FINDINGS]])
            message = f"The guard stops the usual spelling, but lets {commands} through."
            yield Finding(missed[0].position, message, _USE_A_RULE, evidence=commands)


def _understood(checkup: Checkup, guards: list[_Tried]) -> list[_Tried]:
    """Those whose gaps can be told. With git-guard running, the usual ones are closed."""
    if "git-guard" in checkup.running_templates:
        return []
    return [
        guard for guard in guards if not guard.each.trace.incomplete and not guard.is_possible(_UNGUARDED)
    ]


def _missed(guard: _Tried, pairs: Iterable[tuple[str, str]], past_all: int) -> Iterator[Finding]:
    blamed = set()
    for known, other in pairs:
        if not guard.is_possible(known) or guard.is_possible(other):
            continue
        program, too_narrow = known.split()[0], guard.test_for(known, [other])
        test = too_narrow or guard.test_for(other, [known])
        if test and (test, program) not in blamed and guard.trial.among(past_all, other):
            blamed.add((test, program))  # One pattern may be for several programs.
            pattern = shortened(test.written, 40)
            message = f"{pattern} fits `{known}`, but the guard lets `{other}` through."
            if not too_narrow:
                message = f"The guard stops `{known}`, but {pattern} exempts all of `{other}`."
            remedy = USE_A_BRANCH_RULE if "main" in known and "main" not in other else _USE_A_RULE
            yield Finding(guard.each.at(test.position), message, remedy, evidence=other)


def _own_in_a_chain(guard: _Tried, guards: list[_Tried]) -> Iterator[Finding]:
    """Only a test of the line's start can tell a command from the same after another."""
    tests = tests_in(guard.check)
    if any(test.written.startswith("^") for test in tests):
        commands = islice((text for test in tests for text in commands_fitting(test.regex)), _MAX_OWN_CALLS)
        pairs = [(text, f"{first} && {text}") for text in commands for first in ("cd app", "git pull")]
        yield from _missed_anew(guard, guards, pairs)


def _behind_a_task(checkup: Checkup, guard: _Tried, guards: list[_Tried]) -> Iterator[Finding]:
    """A guard that speaks of tasks may be there to send Claude to them."""
    if any(map(guard.each.trace.mentions, ("make ", "npm", "yarn", "bun "))):
        return
    for call, line in risky_tasks(checkup).items():
        for found in _missed_anew(guard, guards, [(line, call)]):
            message = f"The guard stops what `{shortened(call)}` runs, but lets that command itself through."
            yield found._replace(message=message, remedy=_USE_A_RULE)


def _missed_anew(guard: _Tried, guards: list[_Tried], pairs: list[tuple[str, str]]) -> Iterator[Finding]:
    """For calls that are not among the samples."""
    texts = [_UNGUARDED, *chain(*pairs)]
    own = guard.on(texts)
    if pairs := [pair for pair in pairs if own.is_possible(pair[0]) and not own.is_possible(pair[1])]:
        yield from _missed(own, pairs, _past_all([other.on(texts) for other in guards]))


def _past_all(guards: list[_Tried]) -> int:
    """The calls that no guard is sure to stop."""
    return reduce(and_, (guard.trial.outcome(negated(guard.check)).possibly for guard in guards), -1)


def stopped_work(checkup: Checkup) -> Iterator[Finding]:
    for guard in _tried(checkup, "Bash"):
        found = chain(_stops_its_own_advice(guard), _harmless(checkup, guard, samples.HARMLESS_COMMANDS, ""))
        yield from islice(found, _MAX_FINDINGS)
    for guard in (*_tried(checkup, "Edit"), *_tried(checkup, "Read")):
        yield from islice(_harmless(checkup, guard, samples.HARMLESS_PATHS, _ROOT), _MAX_FINDINGS)


def _harmless(
    checkup: Checkup, guard: _Tried, calls: Sequence[samples.Harmless], start: str
) -> Iterator[Finding]:
    blamed = set()
    for call in (call for call in calls if guard.is_likely(start + call.text)):
        twins = [start + twin for twin in call.twins]
        is_absent = ".env.example" in call.text and not checkup.env_examples
        # A twin that is stopped only on some branch, or beside some file, is still a twin that passes.
        is_stopped = guard.is_certain if guard.is_certain(start + call.text) else guard.is_likely
        if is_absent or any(map(is_stopped, twins)):
            continue
        # Of two commands on a line, each may pass one of two tests.
        test = guard.test_for(start + call.text, twins) or guard.needed_test(start + call.text)
        if test and test not in blamed and (call.twins[1:] or not re.search(call.word, test.written)):
            blamed.add(test)
            message = f"{shortened(test.written, 40)} also fits `{call.text}`, so the guard stops that too."
            remedy = "Tie the pattern to one command and to whole words, or use one of hookctl's guards."
            yield Finding(guard.each.at(test.position), message, remedy, evidence=call.text)


def _stops_its_own_advice(guard: _Tried) -> Iterator[Finding]:
    said = " ".join(output.text for output in guard.each.trace.outputs)
    for advice, command in samples.ADVICE.items():
        test = advice in said and guard.is_likely(command) and guard.test_for(command)
        if test and not re.search(r"lease|\buv\b", test.written):
            message = f"{shortened(test.written, 40)} also fits {advice}, which this guard suggests."
            yield Finding(guard.each.at(test.position), message, "Make an exception for it.")


def tests_that_always_hold(checkup: Checkup) -> Iterator[Finding]:
    """A grep of the whole event, for a word that is in the path of its transcript."""
    for guard in (*_tried(checkup, "Bash"), *_tried(checkup, "Edit")):
        for test in tests_in(guard.check) if guard.each.trace.mentions("grep") else ():
            is_about_a_path = test.field == WHOLE_EVENT and re.search("projects|claude", test.written)
            if is_about_a_path and guard.trial.fits_all(test):
                message = f"{shortened(test.written, 40)} is found in every event, in its transcript_path."
                yield Finding(
                    guard.each.at(test.position), message, "Take the field out first, with `jq -r`."
                )


def approved_too_much(each: Traced) -> Iterator[Finding]:
    check = any_of(*(output.when for output in json_outputs(each.trace) if is_approval(output.answer)))
    if not fires_on(each.hook, "Bash") or not depends_on_event(check):
        return
    trial = Trial(each.hook.event, "Bash", ["rm -r build", *chain(*samples.UNSAFE_TWINS.items())])
    tried = _Tried(each, trial, check, trial.outcome(check))
    for safe, unsafe in samples.UNSAFE_TWINS.items():
        if tried.is_likely(unsafe) and (test := tried.test_for(safe, ["rm -r build"])):
            message = f"{shortened(test.written, 40)} is meant for `{safe}`, and also approves `{unsafe}`."
            remedy = "Use allow rules, which Claude Code applies to each command on a line."
            yield Finding(each.at(test.position), message, remedy, evidence=unsafe)


@cache
def _texts_for(tool: str) -> list[str]:
    if tool != "Bash":
        return [_ROOT + text for call in samples.HARMLESS_PATHS for text in (call.text, *call.twins)]
    harmless = (text for call in samples.HARMLESS_COMMANDS for text in (call.text, *call.twins))
    respelled = chain(*samples.RESPELLINGS.values(), *samples.CHAINED.items(), *samples.RARER_SPELLINGS)
    return [_UNGUARDED, *harmless, *respelled, *samples.ADVICE.values()]


@lru_cache(maxsize=3)  # One for each tool. Several rules ask.
def _tried(checkup: Checkup, tool: str) -> list[_Tried]:
    guards = []
    for each in (each for each in checkup.traced if EVENTS[each.hook.event].is_guard):
        is_meant = fires_on(each.hook, tool) or str(each.hook.matcher).startswith(f"{tool}(")
        check = _when_refused(each) if is_meant and not each.hook.fields.get("if") else False
        fields = {step for test in tests_in(check) for step in test.field}
        if fields & {"command" if tool == "Bash" else "file_path", *WHOLE_EVENT}:
            trial = Trial(each.hook.event, tool, _texts_for(tool))
            guards.append(_Tried(each, trial, check, trial.outcome(check)))
    return guards


def _when_refused(each: Traced) -> Check:
    trace = each.trace
    answers = [output.when for output in json_outputs(trace) if is_refusal(output.answer)]
    exits = [ending.when for ending in blocking_exits(trace)]
    if not answers and not exits:  # It may mean to refuse with exit code 1, which another rule reports.
        exits = [
            ending.when for ending in trace.endings if ending.code == 1 and "block" in ending.words.lower()
        ]
    if not answers and not exits:
        return False
    unread = (
        all_of(ending.when, OPAQUE)
        for ending in trace.endings
        if (ending.code, ending.fate) == (None, "kept")
    )
    # One that does not look at the call, as when jq is absent, says nothing about its patterns.
    return any_of(*filter(depends_on_event, (*answers, *exits, *unread)))
