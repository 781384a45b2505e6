"""What holds Claude back in a repository, so that a later revision can be compared with it."""

import re
from collections.abc import Iterator

from hookctl.analysis.trace import Arms, Trace
from hookctl.audit.answers import refusals, tools_covered
from hookctl.audit.facts import SKIPPED, Config, TracedCommand
from hookctl.audit.report import Guard
from hookctl.claude.events import EVENTS
from hookctl.claude.hooks import Hook
from hookctl.files.values import compact, dotted
from hookctl.runtime.shell import Options, is_known
from hookctl.runtime.shell.effects import SEARCHERS

_PROTECTIVE_SETTINGS = {
    ("permissions", "disableBypassPermissionsMode"): "disable",
    ("sandbox", "enabled"): True,
    ("sandbox", "allowUnsandboxedCommands"): False,
    ("disableSkillShellExecution",): True,
}
_PROTECTIVE_LISTS = (
    ("permissions", "deny"),
    ("permissions", "ask"),
    ("sandbox", "filesystem", "denyRead"),
    ("sandbox", "filesystem", "denyWrite"),
)


def guards_in_settings(config: Config) -> Iterator[Guard]:
    if config.context.doubt.caveat == SKIPPED:
        return
    for key, value in _PROTECTIVE_SETTINGS.items():
        if config.value(*key) == value:
            yield Guard(f"the setting {dotted(key)}: {compact(value)}", config.cite(*key).position)
    for key in _PROTECTIVE_LISTS:
        for pointer, rule in config.texts(*key):
            yield Guard(f"the {key[-1]} rule {rule.replace(':*)', ' *)')}", config.cite(*pointer).position)


def can_hold_back(hook: Hook) -> bool:
    """Whether it runs, is waited for, and is on an event that it can block."""
    return hook.runs and bool(EVENTS[hook.event].blocks) and not hook.fields.get("async")


def guard_of_hook(traced: TracedCommand, hook: Hook) -> Guard | None:
    trace, tree = traced.trace, traced.context.tree
    if not can_hold_back(hook):
        return None
    refusing = refusals(trace, tree)
    if not refusing:
        return None
    name = next((path.name for path in trace.scripts), "command")
    stops = {*_patterns(trace, refusing)}
    if EVENTS[hook.event].has_tool:
        stops |= {f"{tool.replace('mcp__a__b', 'MCP')} calls" for tool in tools_covered(hook)}
    exemptions = {*_ways_past(trace)}
    if hook.fields.get("if"):
        exemptions.add(f"a call is not {hook.fields['if']}")
    position = traced.citation.position
    return Guard(
        f"the {hook.event} guard {name}", position, frozenset(stops), frozenset(exemptions), len(refusing)
    )


def _patterns(trace: Trace, refusing: list[Arms]) -> Iterator[str]:
    """What its tests look for, with each alternative of a pattern apart."""
    texts = [test.text.strip("*") if test.how == "glob" else test.text for test in trace.comparisons]
    for arms in refusing:
        for arm in arms[-1:]:
            texts += [a or b for a, b in re.findall(r"""'([^'$]+)'|"([^"$]+)\"""", arm.condition)]
    for command, _, _ in trace.commands:
        if command.name in SEARCHERS:
            texts += Options(command.arguments, SEARCHERS[command.name]).operands[:1]
    for text in filter(is_known, texts):
        yield from filter(None, (part.strip("()^$ ") for part in text.split("|")))


def _ways_past(trace: Trace) -> Iterator[str]:
    """The conditions on which it leaves content before its last refusal."""
    last = max((index for index, ending in enumerate(trace.endings) if ending.code == 2), default=0)
    ways = [ending.arms for ending in trace.endings[:last] if ending.code == 0]
    ways += [way for output in trace.outputs if output.answer for way in output.ways_out]
    refusing = {ending.arms for ending in trace.endings if ending.code == 2}
    refusing |= {output.arms for output in trace.outputs if output.answer}
    for arms in ways:
        if arms and arms not in refusing and arms[-1].kind == "test":
            yield " ".join(arms[-1].condition.split()).removesuffix("then").rstrip(";&| ")
