"""How shell code gets at the event on its stdin."""

import re
from collections.abc import Iterator, Sequence

from hookctl.runtime.shell import Arg, Command, Options

PATH_FIELDS = ("file_path", "notebook_path", "filePath")
_JQ_VALUED = "--indent -f --from-file -L"
_JQ_PAIRS = ("--arg", "--argjson", "--slurpfile", "--rawfile")


def jq_options(command: Command) -> Options:
    """The first operand is the filter, and the others are files."""
    words, kept = iter(command.arguments), []
    for word in words:
        if word in _JQ_PAIRS:
            next(words, None), next(words, None)
        else:
            kept.append(word)
    return Options(kept, _JQ_VALUED)


def fields_read(command: Command) -> Iterator[tuple[str, ...]]:
    """The paths that a `jq` command reads from its input. After a `|`, a dot means something else."""
    options = jq_options(command)
    if len(options.operands) != 1 or options.has("-n", "-f", "-s", "-R", "--null-input", "--slurp"):
        return
    outside_strings = re.sub(r'"(?:[^"\\]|\\.)*+"', _interpolated, options.operands[0])
    for stage in outside_strings.split("|"):
        for path in re.findall(r"(?<![\w\])?.$])(?:\.[A-Za-z_]\w*\??)+", stage):
            yield tuple(path.replace("?", "").split(".")[1:])
        if not stage.strip().startswith("select("):
            break


def gets_event(command: Command, holders: set[str], depth: int = 0) -> bool:
    """Whether a command's stdin is the event: inherited, or passed on from a variable in `holders`."""
    stdin = command.stdin
    if stdin.file is not None:
        return stdin.file == "/dev/stdin"
    if stdin.text is not None:
        redirects = getattr(command.node, "redirects", ())
        names = (getattr(part, "name", "") for redirect in redirects for part in redirect.target.parts)
        return not holders.isdisjoint(names) or _is_event(stdin.commands, holders, depth)
    return not stdin.commands or _is_event(stdin.commands, holders, depth)


def path_field_in(sources: Sequence[Command], holders: set[str]) -> bool:
    """Whether these commands print a path from the event."""
    return any(
        source.name == "jq"
        and gets_event(source, holders)
        and "@sh" not in " ".join(source.arguments)
        and any(path[-1] in PATH_FIELDS for path in fields_read(source))
        for source in sources[:4]
    )


def _is_event(writers: Sequence[Command], holders: set[str], depth: int) -> bool:
    if not writers or depth > 4:
        return False
    writer = writers[0]
    if writer.name == "tee" or (writer.name == "cat" and writer.arguments in ([], ["-"], ["/dev/stdin"])):
        return gets_event(writer, holders, depth + 1)
    word = writer.arguments[-1] if writer.name in ("echo", "printf") and writer.arguments else Arg()
    return word.written.strip('"${}') in holders or _is_event(word.sources, holders, depth + 1)


def _interpolated(string: re.Match[str]) -> str:
    return " " + " ".join(re.findall(r"\\\(([^()|]*)\)", string[0])) + " "
