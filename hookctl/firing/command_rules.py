"""Whether the pattern of an `if` rule, as in `Bash(git push *)`, selects a command line."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from hookctl.firing.command_reading import WRAPPERS, plain_commands, program_names
from hookctl.firing.wildcards import pieces_of, wildcard_matches
from hookctl.runtime import shell

_ONE_PROGRAM = re.compile(r"([\w./=-]+)(?::\*| \*|(\*))")
_BLANKS = re.compile(r"[ \t]+")


def command_matches(pattern: str, line: str) -> bool:
    """Where Claude Code cannot tell what a line runs, it lets the hook see it."""
    pattern = _squeezed(pattern)
    if (spellings := _spellings(line)) is not None:
        return any(_matches(pattern, spelling) for spelling in spellings)
    names, rule = program_names(line), _ONE_PROGRAM.fullmatch(pattern)
    if names is None or rule is None:
        return True
    return any(name.startswith(rule[1]) if rule[2] else name == rule[1] for name in names)


def _matches(pattern: str, text: str) -> bool:
    if len(pattern) > 2 and pattern.endswith(":*"):
        return text == pattern[:-2] or text.startswith(pattern[:-2] + " ")
    pieces = pieces_of(pattern)
    only_arguments_vary = len(pieces) == 2 and pieces[0].endswith(" ") and not pieces[1]
    return wildcard_matches(pieces, text) or (only_arguments_vary and text == pieces[0][:-1])


@lru_cache(maxsize=8)
def _spellings(line: str) -> list[str] | None:
    """Each command as written, without its quotes, and without each wrapper in turn."""
    if (commands := plain_commands(line)) is None:
        return None
    return [
        _squeezed(spelling)
        for command in commands
        for spelling in (command.written, *map(" ".join, _layers(command.words)))
    ]


def _layers(words: list[str]) -> Iterator[list[str]]:
    for _ in range(shell.MAX_DEPTH):
        if not words:
            return
        yield words
        name = posixpath.basename(words[0])
        words = shell.unwrap([WRAPPERS[name], *words[1:]]) if name in WRAPPERS else []
        if words[1:] and (words[0] == "-c" or (name == "chrt" and words[0].isdecimal())):
            words = words[1:]


def _squeezed(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()
