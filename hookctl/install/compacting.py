"""Takes out of hookctl's own source what running it does not need.

Whole, the usual templates come to more than the 500 KB at which pre-commit's check-added-large-files
refuses a file. This works on the text, since `ast.unparse` is slow and differs between Pythons. It is
right only for code that Ruff has formatted, with no four spaces in a one-line string. A test compares the
syntax trees.
"""

import re
from functools import cache

_QUOTES = '"""'
_STRING = "\0"  # Stands for a string in triple quotes while the code around it is changed.
# Each starts with fixed text, which is found several times as fast as an alternative.
_NEEDLESS = [
    r"from __future__ import annotations\n",
    r"TYPE_CHECKING = False\nif TYPE_CHECKING:\n(?:(?:    .*)?\n)*",
    r"\n *+# .*",
    r"  # [^\n\"']*(?=\n)",
]
_RETURN_TYPE = r"\) -> [^\n\"']+:(?=\n)"
_PARAMETERS = r"def \w+\([^()\"']*\)"
_TYPE = r": (?:[^][,=)]++|\[(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\])+"


@cache
def compacted(source: str) -> str:
    if f"'{_QUOTES}'" in source or "'''" in source:  # Its strings cannot be told apart so simply.
        return source
    code, strings = _without_docstrings(source)
    for pattern in _NEEDLESS:
        code = re.sub(pattern, "", code)
    code = re.sub(_PARAMETERS, lambda found: re.sub(_TYPE, "", found[0]), re.sub(_RETURN_TYPE, "):", code))
    code = "\n".join(filter(str.strip, code.split("\n")))
    first, *others = code.replace("    ", "\t").split(_STRING)
    return first + "".join(
        f"{_QUOTES}{text}{_QUOTES}{after}" for text, after in zip(strings, others, strict=True)
    )


def _without_docstrings(source: str) -> tuple[str, list[str]]:
    """The code, and the other strings in triple quotes. A docstring that is a whole body stays."""
    code, *parts = source.split(_QUOTES)
    pieces, strings = [code], []
    for text, after in zip(parts[::2], parts[1::2], strict=True):
        before, _, indent = pieces[-1].rpartition("\n")
        starts_body = before.endswith(":") and indent.isspace() and after.lstrip("\n").startswith(indent)
        if starts_body or pieces == [""]:
            pieces.append(after)
        else:
            pieces += [_STRING, after]
            strings.append(text)
    return "".join(pieces), strings
