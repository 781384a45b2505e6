"""Scripts that take the rows of a transcript for the API's messages."""

import re
from collections.abc import Iterator

from hookctl.analysis.source import line_and_column
from hookctl.doctor.checkup import Traced, UnplacedFinding
from hookctl.files.document import Position

_ROLE = r"""(\.role\b|get\(["']role["'][^()]*\)|\[["']role["']]) *[=!]==? *["'](assistant|user)"""
_MESSAGE = r"""["']message["']|(?<!\be)(?<!err)(?<!error)\.message\b"""
_ROW_OF_A_BLOCK = (
    r"""\b(entry|row|line|record)(_type|\??\.type|\.get\(["']type["']\)|\[["']type["']])"""
    r""" *===? *["'](tool_use|tool_result)["']"""
)
_CONTENT_OF_A_ROW = (
    r"""(?s)\b(\w+) = (?:json\.loads|JSON\.parse)\(line\b.{0,300}?\b(\1(?:\.get\(["']|\??\.)content\b)"""
)
_OLD_NAME = r"""name\W{1,12}(s\*\W{1,6})?Task\\?["']"""


def misread_transcript(each: Traced) -> Iterator[tuple[Position, UnplacedFinding]]:
    if not each.trace.mentions("transcript_path"):
        return
    for path, script in each.trace.scripts.items():
        text = script.text or ""
        for offset, problem in _misreads(text) if "transcript" in text.lower() else ():
            yield Position(path, *line_and_column(text, offset)), problem


def _misreads(text: str) -> Iterator[tuple[int, UnplacedFinding]]:
    if (found := re.search(_ROLE, text)) and not re.search(_MESSAGE, text):
        problem = "A transcript's rows have no role, so this finds no message."
        yield found.start(), UnplacedFinding(problem, "Test the row's type, and read message.content.")
    if (found := re.search(_CONTENT_OF_A_ROW, text)) and not re.search(_MESSAGE, text):
        problem = "A transcript's rows have no content of their own, so this finds no text."
        yield found.start(2), UnplacedFinding(problem, "Read message.content.")
    if (found := re.search(_ROW_OF_A_BLOCK, text)) and len(re.findall(rf"[\"']{found[3]}[\"']", text)) == 1:
        problem = f"No row of a transcript has the type {found[3]}, so this finds none."
        yield found.start(), UnplacedFinding(problem, "Look at the blocks in each row's message.content.")
    if (found := re.search(_OLD_NAME, text)) and not re.search(r"""["'|(]Agent\\?["'|)]""", text):
        problem = "A transcript names the tool Agent, and no longer Task, so this finds no subagent."
        yield found.start(), UnplacedFinding(problem, "Look for Agent too.")
