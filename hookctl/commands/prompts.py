"""Questions in a terminal. Import this only after `can_prompt`: questionary is slow to load."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import questionary
import typer
from prompt_toolkit.output import ColorDepth

from hookctl.commands.console import Console, pad

_STYLE = questionary.Style(
    [
        ("qmark", "fg:ansicyan bold"),
        ("pointer", "fg:ansicyan bold"),
        ("answer", "fg:ansicyan nobold"),
        ("selected", "fg:ansigreen noreverse"),
        ("separator", "bold"),
        ("instruction", "fg:ansibrightblack"),
        ("aside", "fg:ansibrightblack"),
    ]
)
_NARROW = 60  # Below this many columns, what follows a row's name gets a line of its own.
_INTERRUPTED = 130


class Row(NamedTuple):
    name: str
    remark: str = ""
    ticked: bool = False
    faint: bool = True  # Whether the remark is an aside, or is there to be read.


@contextmanager
def cancellable(out: Console, message: str = "Cancelled: nothing was written.") -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, EOFError):
        out.paragraph(message)
        raise typer.Exit(_INTERRUPTED) from None


def checklist(
    out: Console, question: str, sections: Mapping[str, Sequence[Row]], objection: Callable[[list[str]], str]
) -> list[str]:
    """The names that are ticked at the end. Enter does nothing while there is an `objection`."""
    width = max(len(row.name) for rows in sections.values() for row in rows)
    choices: list[questionary.Choice] = []
    for heading, rows in sections.items():
        choices += [questionary.Separator(heading)] if rows else []
        choices += (
            questionary.Choice(_title(out, row, 5, width), row.name, checked=row.ticked) for row in rows
        )
    keys = "\n  ↑↓ move · space ticks · enter goes on"
    names: list[str] = _ask(
        out,
        questionary.checkbox,
        question,
        choices=choices,
        instruction=keys,
        validate=lambda names: objection(names) or True,
    )
    _echo(out, question, ", ".join(names) or "none")
    return names


def select(out: Console, question: str, rows: Sequence[Row]) -> str:
    """The name of one row. The pointer starts at the first."""
    width = max(len(row.name) for row in rows)
    choices = [questionary.Choice(_title(out, row, 3, width), row.name) for row in rows]
    name: str = _ask(out, questionary.select, question, choices=choices, instruction=" ")
    _echo(out, question, name)
    return name


def confirm(out: Console, question: str, default: bool = True) -> bool:
    # Enter is needed after y or n: people press it anyway, and it must not answer the next question.
    answer: bool = _ask(out, questionary.confirm, question, default=default, auto_enter=False)
    _echo(out, question, "yes" if answer else "no")
    return answer


def text(out: Console, question: str, objection: Callable[[str], str] = lambda _: "") -> str:
    answer: str = _ask(
        out, questionary.text, question, validate=lambda typed: objection(typed.strip()) or True
    )
    _echo(out, question, answer.strip())
    return answer.strip()


def _ask(out: Console, kind: Callable[..., questionary.Question], question: str, **settings: Any) -> Any:
    wrapped = "\n  ".join(textwrap.wrap(out.clean(question), out.width - 3))
    depth = None if out.colour else ColorDepth.MONOCHROME
    return kind(wrapped, style=_STYLE, color_depth=depth, erase_when_done=True, **settings).unsafe_ask()


def _echo(out: Console, question: str, answer: str) -> None:
    """What stays on the screen of a question: questionary's own record does not wrap."""
    if len(question) + len(answer) + 3 < out.width:
        out.line(("? ", "cyan"), (question, "bold"), " ", (answer, "cyan"))
    else:
        out.paragraph(question, "bold", label=("? ", "cyan"))
        out.paragraph(answer, "cyan", indent=2)


def _title(out: Console, row: Row, margin: int, width: int) -> list[tuple[str, str]]:
    style = "class:aside" if row.faint else ""
    if out.width >= _NARROW or not row.remark:
        return [("", pad(row.name, width + 2)), (style, out.fit(row.remark, out.width - margin - width - 3))]
    indent = " " * (margin + 1)
    lines = textwrap.wrap(out.clean(row.remark), out.width - margin - 2, max_lines=2, placeholder="…")
    return [("", row.name), (style, "".join(f"\n{indent}{line}" for line in lines))]
