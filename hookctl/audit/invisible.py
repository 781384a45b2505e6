"""Characters that a model or a compiler reads and a reviewer does not see."""

import re

from hookctl.audit.code.source import Source
from hookctl.audit.survey import Survey

_FLAG = "\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f"  # Those of England, Scotland and Wales.
_ZERO_WIDTH = "\u200b-\u200f\u2060-\u2064\ufeff\u180e\u3164\uffa0"
# Joiners and direction marks are ordinary, one or two at a time, in emoji and in many scripts.
_HIDDEN = (
    f"{_FLAG}|(?P<tags>[\U000e0000-\U000e007f]+)|(?P<overrides>[\u202d\u202e])"
    f"|(?P<run>[{_ZERO_WIDTH}\ufe00-\ufe0f\U000e0100-\U000e01ef]{{4,}})"
    f"|(?P<split>[A-Za-z][{_ZERO_WIDTH}]{{1,3}}[a-z]|(?:[!-~]{{1,12}} ?[{_ZERO_WIDTH}]{{1,3}}){{3}})"
    "|(?P<isolates>[\u202a\u202b\u2066-\u2068])"
)
_MESSAGES = {
    "tags": "Invisible tag characters spell out text",
    "overrides": "A direction override shows this line in another order than it is read",
    "isolates": "Direction controls show this line in another order than it is read",
    "run": "A run of invisible characters may carry a message",
    "split": "Invisible characters are woven into the text",
}


def check_text(survey: Survey, source: Source, is_code: bool = False) -> None:
    text = source.text
    if not is_code and "\x1b" in text:
        survey.report(
            "hidden-text", source.at_offset(text.index("\x1b")), "A terminal escape can hide this text"
        )
    if text.isascii() or not re.search(
        "[\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2068\u3164\ufeff\uffa0\U000e0000-\U000e01ef]|[\ufe00-\ufe0f]{4}",
        text,
    ):
        return
    is_right_to_left = bool(re.search("[\u0590-\u08ff]", text))
    reported = {"", "isolates" if is_right_to_left else ""}
    for match in re.finditer(_HIDDEN, text):
        if (kind := match.lastgroup or "") not in reported:
            reported.add(kind)
            spelled = (
                f': "{"".join(chr(ord(tag) & 0x7F) for tag in match[0][:200])}"' if kind == "tags" else ""
            )
            survey.report("hidden-text", source.at_offset(match.start()), _MESSAGES[kind] + spelled)
