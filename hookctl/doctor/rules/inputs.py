"""Hooks that look for their input where it is not."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path

from hookctl.analysis.shell.event_input import jq_options
from hookctl.analysis.trace import FieldPath, FieldRead, ProgramStart, Trace
from hookctl.claude.events import COMMON_INPUT, EVENTS
from hookctl.claude.hooks import Hook
from hookctl.claude.matchers import listed_names
from hookctl.claude.tools import RETIRED_TOOLS, Tool, tool_named
from hookctl.doctor.checkup import Checkup, Traced, UnplacedFinding
from hookctl.doctor.hook_facts import decides, is_gate
from hookctl.doctor.rules.transcripts import misread_transcript
from hookctl.files.document import Position
from hookctl.findings import Finding, listed, shortened

FROM_STDIN = "The event arrives as JSON on stdin: read it there, as in `jq -r .tool_input.file_path`."

_USUAL_TOOL_FIELDS = ("file_path", "command", "content", "new_string", "url")
_IN_NO_TOOL = {"tool_input": ("filePath", "cmd"), "tool_response": ()}
_EXIT_CODES = ("exit_code", "returncode", "return_code", "code", "status")
_MINDS_THE_TYPE = r"(?i)\b(isinstance\(|typeof |type\(|str\(|string\().{0,40}(response|result|output)"
_DEFAULT_PATH = r"argv\[2\]\s*(\|\||\?\?|\?[^:;]{1,80}:)\s*(path\.|join\(|resolve\(|process\.cwd)"
_TESTED_FOR_A_FLAG = r"""\$\{?1(:-)?\}?"? ==? ["']?-"""
_OPTIONAL = f"{_DEFAULT_PATH}|{_TESTED_FOR_A_FLAG}"
_LOADS_TWICE = r"json\.load\(sys\.stdin\)(?:(?! else ).){0,300}json\.load\(sys\.stdin\)"
# What people write for a field.
_MEANT = {
    **dict.fromkeys(("input", "parameters", "params", "arguments", "args", "tool_args"), "tool_input"),
    **dict.fromkeys(("tool_output", "tool_result", "output", "result"), "tool_response"),
    **dict.fromkeys(("user_prompt", "message", "user_message", "text", "content"), "prompt"),
    **dict.fromkeys(("path", "file", "filename"), "file_path"),
    **dict.fromkeys(("hook_event", "event"), "hook_event_name"),
    **dict.fromkeys(("new_text", "new_str", "new_content"), "new_string"),
    **dict.fromkeys(("old_text", "old_str", "old_content"), "old_string"),
    **dict.fromkeys(("subagent_name", "subagent_type"), "agent_type"),
    "type": "notification_type",
    "tool": "tool_name",
    "cmd": "command",
}
_NOWHERE = (
    *("tool", "tool_args", "parameters", "arguments", "tool_output", "tool_result"),
    *("user_prompt", "user_message", "hook_event"),
)


def wrong_input_field(checkup: Checkup) -> Iterator[Finding]:
    users = _users_of_scripts(checkup)
    reported: set[Position] = set()  # A line is one mistake, however many events its script serves.
    for each in sorted(checkup.traced, key=lambda each: not EVENTS[each.hook.event].has_tool):
        trace = each.trace
        for position, objection in islice(
            chain(_absent_fields(each, users), *(check(each) for check in _OTHER_MISREADS)), 1
        ):
            if position not in reported:
                reported.add(position)
                yield Finding(position, *objection)
        if trace.arguments and not (trace.reads_stdin or trace.incomplete or _arguments_are_optional(trace)):
            message = f"The script reads {trace.arguments[0].text}, but the hook passes it no arguments."
            yield Finding(each.at(trace.arguments[0].position), message, FROM_STDIN)


def _arguments_are_optional(trace: Trace) -> bool:
    return trace.mentions("$#") or any(re.search(_OPTIONAL, text) for text in trace.texts)


def _absent_fields(each: Traced, users: dict[Path, list[Hook]]) -> Iterator[tuple[Position, UnplacedFinding]]:
    is_misplaced = _reads_nothing_of_its_own(each)
    for read in each.trace.reads:
        hooks = users[read.position.file] if read.position and not is_misplaced else [each.hook]
        if any(is_present(hook, read.path) for hook in hooks) or _is_one_of_several_names(each, read):
            continue
        if _has_a_stand_in(each, read.path[-1]) or _follows_a_real_field(each, read):
            continue
        meant = (_MEANT.get(read.path[0], ""),)
        serves_another = not is_present(each.hook, meant) and any(is_present(hook, meant) for hook in hooks)
        if serves_another and any(other.path == meant for other in each.trace.reads):
            continue
        if objection := _misread(each, read.path):
            yield each.at(read.position), objection


def _reads_nothing_of_its_own(each: Traced) -> bool:
    """A script that serves other hooks is on this one by mistake. A library or a logger may be on all."""
    hook, trace = each.hook, each.trace
    paths = [read.path for read in trace.reads if read.path[0] not in COMMON_INPUT]
    if EVENTS[hook.event].has_tool:
        paths = [path for path in paths if _is_nested(hook, path) and not trace.mentions("tool_name")]
    elif not decides(hook.event) or len(trace.scripts) > 1:
        return False
    return (
        bool(paths) and not trace.mentions("hook_event_name") and not any(is_present(hook, p) for p in paths)
    )


def _taken_for_text(each: Traced) -> Iterator[tuple[Position, UnplacedFinding]]:
    fields = _fields_inside(each.hook, "tool_response")
    for use in (use for use in each.trace.comparisons if fields and use.how == "method"):
        if not any(re.search(_MINDS_THE_TYPE, text) for text in each.trace.texts):
            problem = f"tool_response is an object, which has no {use.text}(), so the script throws here."
            yield (
                each.at(use.position),
                UnplacedFinding(problem, f"Read one of its fields, such as {fields[0]}."),
            )


def _unseen_edits(each: Traced) -> Iterator[tuple[Position, UnplacedFinding]]:
    """A hook on both Write and Edit that looks only at what Write has."""
    if not {"Write", "Edit"} <= set(listed_names(each.hook.event, each.hook.matcher or "*") or ()):
        return
    if any(map(each.trace.mentions, ("new_string", "tool_name", "old_string"))) or not is_gate(
        each.hook.event
    ):
        return
    for read in each.trace.reads:
        if read.path == ("tool_input", "content"):
            problem = (
                "There is no tool_input.content in Edit calls, so the hook never sees what an edit adds."
            )
            yield each.at(read.position), UnplacedFinding(problem, "Read tool_input.new_string too.")


def _taken_for_the_transcript(each: Traced) -> Iterator[tuple[Position, UnplacedFinding]]:
    trace = each.trace
    if not EVENTS[each.hook.event].loops or not trace.reads_stdin or trace.incomplete:
        return
    seeks_calls = any(re.search(r"""["']tool_use["']""", text) for text in trace.texts)
    if seeks_calls and not any(re.search(r"transcript_?[pP]ath|\.jsonl", text) for text in trace.texts):
        problem = f"This looks for tool_use blocks, and a {each.hook.event} event holds none."
        yield each.at(None), UnplacedFinding(problem, "Read them from the file at transcript_path.")


def _sought_in_vain(each: Traced) -> Iterator[tuple[Position, UnplacedFinding]]:
    """grep finds a key at any depth, so only a name that no event or tool has is sure to be absent."""
    for key in (key for key in each.trace.sought_keys if key.text in _NOWHERE):
        meant = _MEANT[key.text]
        if is_present(each.hook, (meant,)) and not each.trace.mentions(f'"{meant}'):
            problem = f"There is no {key.text} in {each.hook.event} events, so grep never finds it."
            yield each.at(key.position), UnplacedFinding(problem, f"Read {meant}.")


_OTHER_MISREADS = (
    _taken_for_text,
    _unseen_edits,
    _sought_in_vain,
    _taken_for_the_transcript,
    misread_transcript,
)


def drained_input(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        yield from islice(chain(_read_twice(each), _loaded_twice(each), _displaced_by_code(each)), 1)


def _read_twice(each: Traced) -> Iterator[Finding]:
    readers = filter(_takes_all_of_stdin, each.trace.steps)
    for first, second in pairwise(readers):
        is_one_script = first.command.streams is second.command.streams
        follows = (
            second.arms[: len(first.arms)] == first.arms and second.command.node is not first.command.node
        )
        if is_one_script and follows:
            names = first.command.name, second.command.name
            message = "An earlier {} has used up the event, so this {} reads nothing.".format(*names)
            remedy = 'Keep it with `input=$(cat)`, and give "$input" to each reader.'
            yield Finding(each.at(second.position), message, remedy)


def _loaded_twice(each: Traced) -> Iterator[Finding]:
    """A line of inline Python that goes back to stdin for a second field."""
    for step in each.trace.steps:
        code = step.code
        if code and code.word is None and re.search(_LOADS_TWICE, code.text or ""):
            message = "The first json.load() has used up the event, so the second one throws."
            yield Finding(each.at(step.position), message, "Load it once, into a variable.")


def _takes_all_of_stdin(step: ProgramStart) -> bool:
    """Only a script's own stdin: in a function, it may be a pipe."""
    command, stdin = step.command, step.command.stdin
    if command.parent or stdin.file is not None or stdin.text is not None or stdin.commands:
        return False
    if command.name == "jq":
        options = jq_options(command)
        is_filter = len(options.operands) == 1 and re.match(
            r"\.(tool_|prompt|session_id|cwd)", options.operands[0]
        )
        return bool(is_filter) and not options.has("-n", "--null-input")
    return command.name == "cat" and command.arguments in ([], ["-"], ["/dev/stdin"])


def _displaced_by_code(each: Traced) -> Iterator[Finding]:
    """`python3 - <<EOF` has its code on stdin, whatever is piped to it."""
    for step in each.trace.steps:
        code = step.code
        if not code or code.word is not None or not code.text or step.command.stdin.text != code.text:
            continue
        if re.search(r"(?m)^[^#\n]*(json\.load\(sys\.stdin|sys\.stdin\.read\(|readFileSync\(0)", code.text):
            message = f"The heredoc is {step.command.name}'s stdin, so the code in it reads nothing there."
            remedy = "Pass the data in a variable of the environment, or move the code into a file."
            yield Finding(each.at(step.position), message, remedy)


def _users_of_scripts(checkup: Checkup) -> dict[Path, list[Hook]]:
    """A script that serves several hooks may read the fields of any of them."""
    users: dict[Path, dict[object, Hook]] = {}
    for hook, trace, _ in checkup.traced:
        for file in {read.position.file for read in trace.reads if read.position}:
            users.setdefault(file, {})[hook.event, hook.matcher] = hook
    return {file: list(hooks.values()) for file, hooks in users.items()}


def _tools_of(hook: Hook) -> list[Tool]:
    """Nothing, unless the matcher names them all."""
    names = listed_names(hook.event, re.sub(r"^\^?\(?|\)?\$?$", "", hook.matcher or "*")) or ()
    return [tool_named(name) for name in sorted(names) if name not in RETIRED_TOOLS]


def _fields_inside(hook: Hook, holder: str) -> list[str]:
    """What `tool_input` or `tool_response` can hold for a hook, if that is known for all its tools."""
    known: list[Sequence[str]] = []
    for tool in _tools_of(hook):
        if holder == "tool_response":
            known.append(tool.response)
        else:
            known.append(tool.fields if tool.complete else ())
    if not all(known):
        return []
    if "MultiEdit" in (hook.matcher or "") and known:  # It is meant for older versions too.
        known.append(["edits"])
    return list(dict.fromkeys(field for fields in known for field in fields))


def _is_nested(hook: Hook, path: FieldPath) -> bool:
    return len(path) > 1 and path[0] in _IN_NO_TOOL and path[0] in EVENTS[hook.event].input_fields


def is_present(hook: Hook, path: FieldPath) -> bool:
    if not _is_nested(hook, path):
        return path[0] in COMMON_INPUT or path[0] in EVENTS[hook.event].input_fields
    if fields := _fields_inside(hook, path[0]):
        return path[1] in fields
    return "mcp__" in (hook.matcher or "") or path[1] not in _IN_NO_TOOL[path[0]]


def _misread(each: Traced, path: FieldPath) -> UnplacedFinding | None:
    """A read of a field that is not there, unless it is one try among several."""
    hook = each.hook
    if _is_nested(hook, path):
        path, where = path[:2], shortened(hook.matcher or "a tool") + " calls"
    else:
        path, where = path[:1], f"{hook.event} events"
    candidates = _candidates(hook, path)
    meant = _meant(path[-1], candidates)
    if _is_fallback(each, path, meant):
        return None
    meant = meant or next((field for field in candidates if field.endswith(f"_{path[-1]}")), None)
    problem = f"There is no {shortened('.'.join(path))} in {where}, so the hook always sees nothing there."
    if path[0] == "tool_response" and _snake_case(path[-1]) in _EXIT_CODES:
        return UnplacedFinding(
            problem, "A command that fails fires PostToolUseFailure, not PostToolUse: hook that."
        )
    if meant:
        return UnplacedFinding(problem, f"Read {candidates[meant]}.")
    return UnplacedFinding(problem, f"The fields include {listed(list(candidates.values())[:5])}.")


def _candidates(hook: Hook, path: FieldPath) -> dict[str, str]:
    """The fields that could have been meant, each with its whole path."""
    event = EVENTS[hook.event]
    holder = path[0] if len(path) > 1 else "tool_input"
    candidates = {}
    if len(path) == 1:
        candidates = {field: field for field in event.input_fields}
    if event.has_tool:
        inner = _fields_inside(hook, holder) or _USUAL_TOOL_FIELDS
        candidates |= {field: f"{holder}.{field}" for field in inner}
    if len(path) == 1 and "tool_response" in event.input_fields:
        candidates |= {field: f"tool_response.{field}" for field in ("stdout", "stderr") if field == path[0]}
    if len(path) == 1:
        candidates |= {field: field for field in COMMON_INPUT}
    return candidates


def _snake_case(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()


def _meant(written: str, candidates: dict[str, str]) -> str | None:
    spelled = _snake_case(written)
    return next((field for field in candidates if _snake_case(field) in (spelled, _MEANT.get(spelled))), None)


def _is_one_of_several_names(each: Traced, read: FieldRead) -> bool:
    """As in a loop over `session_id` and `session`, or in `tool.command` after `tool_input.command`."""
    right = [other for other in each.trace.reads if is_present(each.hook, other.path)]
    beside = (other for other in right if read.position and other.position == read.position)
    wanted = {
        other.path[-1] for other in each.trace.reads if other.path[1:] and other.path[0] == read.path[0]
    }
    is_second_try = not _is_nested(each.hook, read.path) and any(other.path[-1] in wanted for other in right)
    return is_second_try or any(other.path[-1].startswith(read.path[-1]) for other in beside)


def _follows_a_real_field(each: Traced, read: FieldRead) -> bool:
    """As in `event.tool_name || event.name`, or with jq's `//`."""
    before = each.line_at(read.position)[:1000].rpartition(read.path[-1])[0]
    *tried, _ = re.split(r"\|\||\?\?| or |//", re.split(r"[;=,]", before)[-1])
    right = {other.path[-1] for other in each.trace.reads if is_present(each.hook, other.path)}
    return any(re.findall(r"\w+", f"_ {text}")[-1] in right for text in tried)


def _has_a_stand_in(each: Traced, name: str) -> bool:
    """As in jq's `.real // .name`, or in `"name" in event` before the same test of a real field."""
    for text in each.trace.texts:
        others = re.findall(rf"(?<![\w.])\.(\w+)(?: *// *\.\w+)*? *// *\.{re.escape(name)}\b", text)
        tested = re.findall(r"""\bif ["'](\w+)["'] in \w""", text)
        if name in tested:
            others += tested[tested.index(name) + 1 :][:1]
        if any(field in COMMON_INPUT or _is_in_some_event(field) for field in others):
            return True
    return False


def _is_in_some_event(field: str) -> bool:
    return any(field in event.input_fields for event in EVENTS.values())


def _is_fallback(each: Traced, path: FieldPath, meant: str | None) -> bool:
    """Whether the hook also reads the right field or, if none is evident, anything else of use."""
    right = {read.path for read in each.trace.reads if is_present(each.hook, read.path)}
    is_the_response = _MEANT.get(path[0], ".".join(path)) == "tool_response"
    if is_the_response and "error" in EVENTS[each.hook.event].input_fields:
        return ("error",) in right
    if meant:
        named = meant != path[-1] and any(
            re.search(rf"""["'.]{meant}\b""", text) for text in each.trace.texts
        )
        return named or any(meant in other for other in right)
    if path[0] == "tool_response" and _snake_case(path[-1]) in _EXIT_CODES:
        return False
    if path[0] == "tool_response" and len(path) > 1:
        return any(other[0] == "tool_response" and len(other) > 1 for other in right)
    if not EVENTS[each.hook.event].has_tool:
        return path[0] not in ("stop_reason", "prompt") and any(
            other[0] not in COMMON_INPUT or other[0] == "transcript_path" for other in right
        )
    return any(len(other) > 1 or other[0] == "tool_response" for other in right)
