"""Where a shell command's output and exit code go."""

import re
from collections.abc import Sequence

from hookctl.doctor.tracing.event_input import jq_options
from hookctl.doctor.tracing.programs import PLUMBING, REPORT_ON_STDOUT, SILENT
from hookctl.doctor.tracing.tokens import object_in
from hookctl.doctor.tracing.trace import Fate, Place, ShellText, Stream, Streams, Trace
from hookctl.runtime.shell import UNKNOWN, UNSET, Command, Options, Pipeline, Redirect, Substitution

_DESCRIPTORS = {"/dev/stdout": "1", "/dev/fd/1": "1", "/dev/stderr": "2", "/dev/fd/2": "2"}


def note_output(trace: Trace, command: Command, streams: Streams, place: Place) -> None:
    name = command.name
    if name in SILENT or (name == "grep" and Options(command.arguments).has("-q", "--quiet")):
        return
    if name not in PLUMBING | REPORT_ON_STDOUT | {"echo", "printf", "tput"}:
        trace.say_anything(streams, place)
    elif not streams.out:
        return
    elif name in ("echo", "printf", "cat", "tee"):
        text = command.output_text().replace(UNSET, UNKNOWN)
        trace.say(streams.out, text, place, object_in(text))
    elif name == "jq":
        trace.say(streams.out, UNKNOWN, place, object_in("".join(jq_options(command).operands[:1])))
    else:
        trace.say(streams.out, "\a" if command.words == ["tput", "bel"] else UNKNOWN, place)
    if name == "tee" and "/dev/stderr" in command.arguments:
        trace.say(streams.err, UNKNOWN, place)


def redirected(redirects: Sequence[Redirect], streams: Streams) -> Streams:
    ends: dict[str, Stream] = {"1": streams.out, "2": streams.err}
    for redirect in redirects:
        if ">" in redirect.operator:
            descriptors = "12" if redirect.operator.startswith("&") else [redirect.descriptor or "1"]
            ends.update(dict.fromkeys(descriptors, _end(redirect, ends)))
    return Streams(ends["1"], ends["2"])


def _end(redirect: Redirect, ends: dict[str, Stream]) -> Stream:
    target = redirect.target.literal or ""
    # Another descriptor or a process may well lead back to stderr.
    if redirect.operator == ">&":
        return ends.get(target, "stderr")
    if any(isinstance(part, Substitution) and part.form == ">(" for part in redirect.target.parts):
        return "stderr"
    return ends.get(_DESCRIPTORS.get(target, ""), "")


def fate_of(pipeline: Pipeline, rest: Sequence[Pipeline], source: ShellText, last: Fate) -> Fate:
    """What becomes of a pipeline's exit code. `last` is what becomes of that of the list's last."""
    if pipeline.background:
        return "lost"
    if all(later.operator == "&&" for later in rest):
        return last
    after = source.text[rest[0].start : rest[0].start + 500]
    if last != "judged" and re.match(r"\s*exit( +\$\?)? *($|[;\n])", after):
        return "kept"
    if source.code or last == "judged":
        return "judged"
    stops_on_error = not rest[0].operator and "set -" in source.text
    return "judged" if stops_on_error or re.search(r"\$\?|\bexit\b(?! 0)|\bfalse\b", after) else "lost"
