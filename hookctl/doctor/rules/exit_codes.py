"""Shell code whose exit code is not the one that its author had in mind."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from hookctl.analysis.shell.known import BUILTINS, PLUMBING
from hookctl.analysis.shell.streams import is_test
from hookctl.analysis.trace import ShellCode
from hookctl.claude.events import EVENTS
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import decides, in_background
from hookctl.doctor.verdicts import can_block
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import Compound, Pipeline, Script, Simple, Substitution, nodes
from hookctl.runtime.shell.syntax import Statement

_STOPS_ON_ERROR = r"(?m)^[ \t]*set (-\w+ )*(-[a-z]*e|-o errexit)|\A#!\S+ -[a-z]*e"
_STOPS_ON_UNSET = r"(?m)^[ \t]*set (-\w+ )*(-[a-z]*u|-o nounset)"
_FIRST_USE_OF_REMOTE = r"(?m)^[^#\n]*?\$\{?CLAUDE_CODE_REMOTE\b(?P<bare>[^:=+-])?"
_PASS_THROUGH = ("tail", "head", "tee", "cat", "sed", "cut")
_NO_CHECKERS = {"git", "find", "curl", "cygpath", "osascript", "notify-send", "terminal-notifier", "say"}
_CHECK = (
    r"(?<![\w./|-])(pytest|jest|vitest|tsc|eslint|flake8|mypy|pyright|rspec|phpunit|clippy|vet"
    r"|rubocop|detekt|golangci-lint|shellcheck|[a-z]+lint|ktlint\w*|spotless\w+|compile([A-Z]\w+)?|assemble\w*"
    r"|(lefthook|pre-commit) run|prek|test|lint|verify|py_compile|(--)?check|type-?check|build)(?![\w./|-])"
)


def early_exit(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        for source in each.trace.shells:
            yield from _unset_locally(each, source)
            switch = re.search(_STOPS_ON_ERROR, source.text)
            if not switch or "set +e" in source.text:
                continue
            for pipeline, following in _unguarded(source.script):
                if pipeline.start > switch.start() and (
                    cause := _expected_failure(source, pipeline, following)
                ):
                    message = f"Under `set -e`, {cause}, so the hook fails and skips the rest."
                    remedy = "Add `|| true` or `|| status=$?`, or put it in an `if`."
                    evidence = shortened(source.text[pipeline.start : pipeline.end], 40)
                    yield Finding(
                        each.at(source.position_of(pipeline.start)), message, remedy, None, evidence
                    )
                    break


def _unset_locally(each: Traced, source: ShellCode) -> Iterator[Finding]:
    first = "CLAUDE_CODE_REMOTE" in source.text and re.search(_FIRST_USE_OF_REMOTE, source.text)
    if first and first["bare"] and re.search(_STOPS_ON_UNSET, source.text[: first.start()]):
        message = "CLAUDE_CODE_REMOTE is not set in a local session, so under `set -u` the script ends here."
        yield Finding(each.at(source.position_of(first.start())), message, "Write ${CLAUDE_CODE_REMOTE:-}.")


def stray_failure(checkup: Checkup) -> Iterator[Finding]:
    message = (
        "When this test is false the hook ends with its exit code, 1, which Claude Code shows as an error."
    )
    for each in checkup.traced:
        if in_background(each.hook):
            continue
        last_run = {path for step, _, path in each.scripts if step.fate == "kept"}
        for source in each.trace.shells:
            is_last = source is each.trace.shells[0] or (source.code and source.code.path in last_run)
            if is_last and (test := _closing_test(source.script)):
                evidence = shortened(source.text[test.start : test.end], 40)
                remedy = "Write it as an `if`, or end with `exit 0`."
                yield Finding(each.at(source.position_of(test.start)), message, remedy, evidence=evidence)


def _closing_test(script: Script) -> Pipeline | None:
    """The test in a last line of the form `TEST && COMMAND`."""
    chain = list(takewhile(lambda pipeline: pipeline.operator == "&&", reversed(script.pipelines)))
    if not chain or any(pipeline.background for pipeline in chain):
        return None
    first = script.pipelines[-len(chain) - 1]
    return first if not first.operator and is_test(first) else None


def _unguarded(script: Script) -> Iterator[tuple[Pipeline, Pipeline | None]]:
    """Each pipeline whose failure `set -e` acts on, with the one after it. A function may be a condition."""
    for pipeline, following in pairwise([*script.pipelines, None]):
        if pipeline is None or pipeline.negated or pipeline.background or (following and following.operator):
            continue
        yield pipeline, following
        first = pipeline.stages[0]
        if len(pipeline.stages) == 1 and isinstance(first, Compound):
            for body in _plain_bodies(first):
                yield from _unguarded(body)


def _plain_bodies(node: Compound) -> list[Script]:
    if node.keyword in ("if", "while", "until"):
        otherwise = node.bodies[-1:] if len(node.bodies) % 2 else []
        return [*node.bodies[1::2], *otherwise]
    if node.keyword == "function" and node.name != "main":
        return []
    return node.bodies


def _expected_failure(source: ShellCode, pipeline: Pipeline, following: Pipeline | None) -> str | None:
    """How a pipeline can fail in a way that the code after it is written to handle."""
    first, after = pipeline.stages[0], source.text[pipeline.end : pipeline.end + 1000]
    if isinstance(first, Simple) and following and _tests_status(source, following):
        runs_something = first.words or _captured(pipeline)
        if runs_something and _name(first) not in ("local", "export", "declare", "echo", "true"):
            return "a failure here ends the script before `$?` is read"
    if isinstance(first, Compound) and first.keyword == "((":
        counter = re.fullmatch(r"\(\( *(\w+)\+\+ *\)\)", source.text[first.start : first.end].strip())
        if counter and re.search(rf"\b{counter[1]}=0\b", source.text):
            return f"`(({counter[1]}++))` counts as a failure when {counter[1]} is 0"
    if (inner := _captured(pipeline)) and isinstance(first, Simple):
        stages = inner.stages if "pipefail" in source.text else inner.stages[-1:]
        name = first.assignments[-1].name
        expects_none = rf'-[zn] "?\$\{{?{name}\b|\$\{{{name}:-|\$\{{?{name}\}}?"? -(eq|gt) 0'
        test = re.search(expects_none, after)
        # Code that uses the value before any test counts on a match.
        is_tested_first = test and not re.search(rf"\$\{{?{name}\b", after[: test.start()])
        greps = [source.text[s.start : s.end] for s in stages if _name(s) in ("grep", "egrep", "rg")]
        tried_before = (grep.replace("grep", "grep -q", 1) in source.text[: pipeline.start] for grep in greps)
        if is_tested_first and greps and not any(tried_before):
            return f"a grep that finds nothing ends the script before {name} is tested"
    return None


def _name(stage: Statement) -> str:
    if isinstance(stage, Simple) and stage.words:
        return stage.words[0].literal or ""
    return ""


def _captured(pipeline: Pipeline) -> Pipeline | None:
    """The pipeline in `name=$(...)`, if there is only one."""
    inner = _substituted(pipeline)
    return inner[0] if len(inner) == 1 else None


def _substituted(pipeline: Pipeline) -> list[Pipeline]:
    """Those in `name=$(...)`. The assignment has their exit code."""
    first = pipeline.stages[0]
    if len(pipeline.stages) > 1 or not isinstance(first, Simple) or first.words or not first.assignments:
        return []
    parts = [part for word in first.assignments[-1].values for part in word.parts]
    bodies = [part.body for part in parts if isinstance(part, Substitution)]
    return bodies[0].pipelines if len(bodies) == 1 else []


def _tests_status(source: ShellCode, pipeline: Pipeline) -> bool:
    return bool(
        re.match(r'(if )?(\[\[? "?|(local )?\w+=)\$\?', source.text[pipeline.start : pipeline.start + 80])
    )


def lost_to_a_pipe(each: Traced) -> Iterator[Finding]:
    """A check whose verdict is replaced by that of `tail` or the like."""
    hook = each.hook
    if not EVENTS[hook.event].blocks or in_background(hook):
        return
    for source in each.trace.shells:
        if each.trace.mentions("pipefail") or "PIPESTATUS" in source.text:
            continue
        judged = list(_judged(source)) if can_block(each.trace) else []
        if source is each.trace.shells[0] and decides(hook.event) and not can_block(each.trace):
            judged = source.script.pipelines[-1:]
        for pipeline in judged:
            inner = _captured(pipeline) or pipeline
            first, last = inner.stages[0], _name(inner.stages[-1])
            check = source.text[first.start : first.end]
            if len(inner.stages) > 1 and last in _PASS_THROUGH and is_a_check(check):
                message = (
                    f"The exit code here is {last}'s, so when `{shortened(check)}` fails, nothing is stopped."
                )
                remedy = "Capture the output first, and on failure print it to stderr and exit with 2."
                yield Finding(each.at(source.position_of(inner.start)), message, remedy, severity="warning")


def overwritten_status(each: Traced) -> Iterator[Finding]:
    """`$?` is read where it can only be 0."""
    for source in each.trace.shells:
        for script in (node for node in nodes(source.script) if isinstance(node, Script)):
            for pipeline, following in pairwise(script.pipelines):
                if _reads_stages_in_vain(source, pipeline, following):
                    message = "PIPESTATUS does not look inside $(...), so a failure there is never noticed."
                    position = each.at(source.position_of(following.start))
                    yield Finding(position, message, "Use `set -o pipefail` and `$?`.", severity="warning")
                if following.operator or not _tests_status(source, following):
                    continue
                if cause := _success(pipeline) or _cut_short(each, pipeline):
                    message = f"After {cause}, `$?` is always 0, so a failure is never noticed."
                    position = each.at(source.position_of(following.start))
                    yield Finding(
                        position, message, "Use `status=0; COMMAND || status=$?`.", severity="warning"
                    )


def _reads_stages_in_vain(source: ShellCode, pipeline: Pipeline, following: Pipeline) -> bool:
    if "PIPESTATUS" not in source.text or "pipefail" in source.text:
        return False
    is_piped = any(inner.stages[1:] for inner in _substituted(pipeline)[-1:])
    return is_piped and "PIPESTATUS" in source.text[following.start : following.end].partition("\n")[0]


def _cut_short(each: Traced, pipeline: Pipeline) -> str | None:
    """In a hook that can block, `lost_to_a_pipe` has more to say."""
    stages = [pipeline, *_substituted(pipeline)][-1].stages
    if len(stages) == 1 or _name(stages[-1]) not in ("tail", "head", "tee"):
        return None
    if each.trace.mentions("pipefail") or any(lost_to_a_pipe(each)):
        return None
    return f"`| {_name(stages[-1])}`"


def _success(pipeline: Pipeline) -> str | None:
    """Why a pipeline's exit code is 0, whatever the command in it did."""
    first = pipeline.stages[0]
    if any(
        last.operator == "||" and _name(last.stages[0]) in ("true", ":")
        for last in [pipeline, *_substituted(pipeline)[-1:]]
    ):
        return "`|| true`"
    if isinstance(first, Compound) and first.keyword == "if" and len(first.bodies) == 2:
        leaves = any(
            _name(last.stages[0]) in ("exit", "return") and not last.operator
            for last in first.bodies[1].pipelines[-1:]
        )
        if leaves:
            return "an `if` that is not taken"
    if isinstance(first, Simple) and first.assignments and _name(first) in ("local", "export", "declare"):
        return f"`{_name(first)}`"
    return None


def is_a_check(line: str) -> bool:
    """Whether a command line tests, lints or builds."""
    program = line.partition(" ")[0]
    is_a_function = "_" in program
    is_a_tool = not is_a_function and program not in BUILTINS | PLUMBING | _NO_CHECKERS
    return is_a_tool and " which " not in line and bool(re.search(_CHECK, line))


def _judged(source: ShellCode) -> Iterator[Pipeline]:
    """The pipelines whose exit code the script acts on."""
    for node in nodes(source.script):
        if isinstance(node, Compound) and node.keyword == "if":
            yield from node.bodies[0].pipelines[-1:]
        elif isinstance(node, Script):
            for pipeline, following in pairwise(node.pipelines):
                handler = source.text[following.start : following.end]
                if _tests_status(source, following) or (following.operator == "||" and "exit 2" in handler):
                    yield from _last_run(pipeline)


def _last_run(pipeline: Pipeline) -> list[Pipeline]:
    """An `if` has the exit code of whichever branch it takes."""
    first = pipeline.stages[0]
    if len(pipeline.stages) == 1 and isinstance(first, Compound) and first.keyword == "if":
        return [last for body in _plain_bodies(first) for last in body.pipelines[-1:]]
    return [pipeline]
