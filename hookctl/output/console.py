"""Printing. All text passes through here, where it is masked and its control characters are escaped."""

import json
import os
import re
import sys
import textwrap
from pathlib import Path
from typing import Any, TextIO

import typer

from hookctl.files.document import Position
from hookctl.masking import mask_text, mask_value

Part = str | tuple[str, str]  # Text, or text and its style: bold, dim, or the name of a colour.
_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}


class Console:
    """Lines are styled by Typer: importing Rich's renderer would add half to a command's time."""

    def __init__(self, reveal: bool = False, stream: TextIO | None = None) -> None:
        self.reveal = reveal
        self.stream = stream or sys.stdout
        self.is_terminal = self.stream.isatty()
        self.colour = self.is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.width = max(20, _columns(self.stream))
        self._here = _current_folder()
        self._home = os.path.join(os.environ.get("HOME") or "\0", "")

    def line(self, *parts: Part) -> None:
        self.raw(*((self.clean(text), style) for text, style in map(_with_style, parts)))

    def raw(self, *parts: Part) -> None:
        """A line of text that is ours, or has been through `clean` or `fit` already."""
        self.stream.write("".join(self._styled(*_with_style(part)) for part in parts) + "\n")

    def paragraph(self, text: str, style: str = "", indent: int = 0, label: Part = "") -> None:
        """Text that wraps in a terminal, and stays on one line in a pipe. `label` starts the first line."""
        lead = width_of(_with_style(label)[0])
        lines = [self.clean(text)]
        if self.is_terminal:
            lines = _wrapped(lines[0], max(10, self.width - indent - lead))
        self.raw(" " * indent, label, (lines[0], style))
        for line in lines[1:]:
            self.raw(" " * (indent + lead), (line, style))

    def note(self, text: str, style: str = "yellow") -> None:
        """Something for the user to know or do. Paths in it are shortened."""
        self.paragraph(self.shorten(text), label=("! ", style))

    def masked(self, value: Any, key: object = "") -> Any:
        """A JSON value that is stored under `key`, fit to be shown."""
        return value if self.reveal else mask_value(value, key)

    def json(self, value: Any, exact: bool = False) -> None:
        if not exact:
            value = self.masked(value)
        print(json.dumps(value, indent=2 if self.is_terminal else None), file=self.stream)

    def masked_text(self, text: str) -> str:
        if self.reveal:
            return text
        return mask_text(text)

    def clean(self, text: str) -> str:
        text = self.masked_text(text)
        if text.isprintable():
            return text
        return "".join(map(_escaped, text))

    def fit(self, text: str, width: int) -> str:
        """Cleaned text, cut to `width` in a terminal. A pipe gets all of it."""
        text = self.clean(text)
        if not self.is_terminal or width_of(text) <= width:
            return text
        text = text[: max(0, width - 1)]
        while text and width_of(text) >= width:
            text = text[:-1]
        return text + "…"

    def path(self, path: Path | str) -> str:
        text = str(path)
        if text.startswith(self._here) and self._here != self._home:
            return text[len(self._here) :]
        if text.startswith(self._home):
            return "~/" + text[len(self._home) :]
        return text

    def place(self, position: Position) -> str:
        return f"{self.path(position.file)}:{position.line}"

    def shorten(self, text: str) -> str:
        """`text` with each path below here or the home folder made short."""
        for prefix in (self._here, self._home):
            if len(prefix) > 1 and prefix in text:
                text = re.sub(rf"(?<![\w/.]){re.escape(prefix)}", lambda match: self.path(match[0]), text)
        return text

    def _styled(self, text: str, style: str) -> str:
        if not (self.colour and style and text):
            return text
        if style in ("bold", "dim"):
            return typer.style(text, bold=style == "bold" or None, dim=style == "dim" or None)
        return typer.style(text, fg=style)


def width_of(text: str) -> int:
    if text.strip("✓✗…→ ").replace("·", "").isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def pad(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def can_prompt() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _with_style(part: Part) -> tuple[str, str]:
    if isinstance(part, str):
        return part, ""
    return part


def _columns(stream: TextIO) -> int:
    if (columns := os.environ.get("COLUMNS", "")).isdecimal():
        return int(columns)
    if stream.isatty():
        return os.get_terminal_size(stream.fileno()).columns or 80
    return 80


def _current_folder() -> str:
    try:
        return os.path.join(os.getcwd(), "")
    except FileNotFoundError:  # It has been deleted, and that error is still to be printed.
        return "\0"


def _escaped(character: str) -> str:
    if character.isprintable():
        return character
    return _ESCAPES.get(character) or ascii(character)[1:-1]


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False) or [""]
