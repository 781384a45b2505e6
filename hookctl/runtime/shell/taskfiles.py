"""The tasks in a Taskfile or a Rakefile."""

from __future__ import annotations

import re

from hookctl.runtime.shell.commands import quoted
from hookctl.runtime.shell.mise import in_folder

_STRING = r"""(?s:'''.*?'''|\"\"\".*?\"\"\")|'[^'\n]*'|"(?:\\.|[^"\\\n])*\""""


def _unquoted(text: str) -> str:
    if not re.fullmatch(_STRING, text):
        return text
    width = 3 if text[:3] == text[0] * 3 else 1
    return text[width:-width].replace('\\"', '"')


def _strings(text: str) -> list[str]:
    return [_unquoted(string) for string in re.findall(_STRING, text)]


def _block(text: str, head: str) -> tuple[str, str]:
    """The rest of the first line that starts with the pattern `head`, and the lines indented below it."""
    found = re.search(rf"^( *){head}(.*)((?:\n(?:\1[ -].*| *$))*)", text, re.MULTILINE)
    if not found:
        return "", ""
    return found[2].strip(), found[3]


def task_lines(text: str, name: str) -> list[str]:
    short, body = _block(_block(text, "tasks:")[1], f"[\"']?{re.escape(name)}[\"']?:(?!\\S)")
    needed = [f"task {other.removeprefix('task: ')}" for other in _yaml_items(*_block(body, "deps:"))]
    steps = _yaml_items(*_block(body, "cmds?:")) or _yaml_items(short, body * body.lstrip().startswith("-"))
    needed += [step.replace(":", "", 1) for step in steps if step.startswith("task: ")]
    steps += map(_unquoted, re.findall(r"(?m)^ *(?:- )?sh: *(.+)", body))  # Of variables and preconditions.
    return needed + in_folder(_unquoted(_block(body, "dir:")[0]), steps)


def _yaml_items(inline: str, below: str) -> list[str]:
    """The texts of a value that is one text or a list of them."""
    if inline.startswith("["):
        items = inline.strip("[]").split(",")
    elif inline:
        items = [inline + below]
    else:
        items = below.split(below[: below.find("-") + 1].rpartition("\n")[2].join(("\n", " ")))[1:]
    return [_unquoted(re.sub(r"^(cmd: |defer: )?([|>]-?)?", "", item.strip())) for item in items]


def rake_lines(text: str, name: str) -> list[str]:
    *spaces, last = map(re.escape, name.split(":"))
    for space in spaces:
        text = _block(text, rf"namespace[ (]+[:'\"]{space}\b")[1]
    if not spaces:
        text = re.sub(r"(?m)^namespace\b.*(\n( .*|$))*", "", text)
    head, body = _block(text, rf"task[ (]+[:'\"]?{last}\b['\"]?")
    needs = re.sub(r"%[iw]|\bdo\b.*", "", head)
    lines = [f"rake {other}" for other in re.findall(r"\w+(?::\w+)*", needs)]
    for call, rest in re.findall(r"(?m)^ *(?:FileUtils\.)?(sh|system|rm_rf|rm_r)\b(.*)", body):
        words = _strings(rest)
        if re.sub(rf"{_STRING}|[\s,()\[\]]|\w+: *\w+", "", rest):
            continue  # Ruby works some of it out.
        if call.startswith("rm"):
            words = ["rm -r", *map(quoted, words)]
        lines.append(" ".join(words))
    return lines
