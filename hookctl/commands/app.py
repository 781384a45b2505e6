"""The Typer app. A command's module is imported only when that command is wanted."""

import os
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from hookctl import __version__
from hookctl.errors import HookctlError
from hookctl.masking import MASK, mask_words
from hookctl.output.console import Console

# For each group in the help: a command, and its module:function in this package.
COMMANDS = {
    "Set up": {
        "init": "init:init",
        "templates": "templates:templates",
        "add": "add:add",
        "rule": "rule:rule",
        "new": "new:new",
        "advise": "advise:advise",
        "export": "export:export",
    },
    "Inspect": {
        "list": "list:list_hooks",
        "show": "show:show",
        "diff": "diff:diff",
        "history": "history:history",
    },
    "Change": {
        "remove": "change_hook:remove",
        "disable": "change_hook:disable",
        "enable": "change_hook:enable",
        "move": "change_hook:move",
        "set": "change_setting:set_value",
        "unset": "change_setting:unset",
        "apply": "change_setting:apply",
        "sync": "sync:sync",
        "undo": "undo:undo",
    },
    "Check": {"test": "test:test", "why": "why:why", "doctor": "doctor:doctor", "audit": "audit:audit"},
}
_PLACES = {name: (group, place) for group, commands in COMMANDS.items() for name, place in commands.items()}


_ENCODING = "utf-8" if sys.platform == "win32" else None  # A pipe there has an old code page, with no ✓.
_CONTEXT = {"help_option_names": ["--help", "-h"]}


def _command(function: Callable[..., None], **settings: Any) -> Any:
    single = typer.Typer(add_completion=False, rich_markup_mode="rich")
    single.command(context_settings=_CONTEXT, **settings)(function)
    return typer.main.get_command(single)


def _change_folder(folder: str | None) -> None:
    try:
        os.chdir(os.path.expanduser(folder or "."))
    except OSError as error:
        raise HookctlError(f"cannot start in {folder}: {str(error.strerror).lower()}") from None


@cache
def _folder_option() -> Any:
    """`-C`, which works before or after any command's name. Typer makes options only from functions."""
    option = typer.Option(
        "-C",
        metavar="DIR",
        help="Act as if started in this folder.",
        callback=_change_folder,
        is_eager=True,
        expose_value=False,
    )

    def holder(folder: Annotated[str | None, option] = None) -> None: ...

    return _command(holder).params[0]


class _LazyGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = dict.fromkeys(_PLACES)  # type: ignore[assignment]
        self.params.insert(0, _folder_option())

    def invoke(self, ctx: Any) -> Any:
        """A usage error quotes what was typed, and that may be a password."""
        try:
            return super().invoke(ctx)
        except Exception as error:
            if isinstance(message := getattr(error, "message", None), str):
                error.message = _without_credentials(message, sys.argv[1:])  # type: ignore[attr-defined]
            raise

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _PLACES:
            return None
        group, place = _PLACES[cmd_name]
        module, _, name = place.partition(":")
        function = getattr(import_module(f"hookctl.commands.{module}"), name)
        command = _command(function, name=cmd_name, rich_help_panel=group)
        command.params.append(_folder_option())
        return command


def _without_credentials(message: str, words: list[str]) -> str:
    """A password with a space in it takes up the words after the one that is recognised."""
    masked = mask_words(words)
    first = next((index for index, word in enumerate(words) if word != masked[index]), len(words))
    for index, word in enumerate(words[first:], first):
        if word and (index == first or word[0] != "-"):
            message = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", MASK, message)
    return message


app = typer.Typer(
    cls=_LazyGroup,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="rich",
    context_settings=_CONTEXT,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hookctl {__version__}")
        raise typer.Exit


@app.callback()
def hookctl(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """See, edit, test and audit Claude Code's hooks and settings.

    Examples:
      hookctl init                       choose hooks that fit this project
      hookctl add ruff-format rm-guard   install two templates
      hookctl list                       see what runs, and what does not
      hookctl audit owner/repo           check a repository before cloning it
    """


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding=_ENCODING, errors="replace")  # type: ignore[union-attr]
    code = _exit_code()
    sys.stderr.flush()
    os._exit(code)  # A normal exit takes milliseconds, and would try a failed stdout again.


def _exit_code() -> int:
    try:
        try:
            app(prog_name="hookctl")
        finally:
            sys.stdout.flush()
    except SystemExit as ending:
        return int(ending.code or 0)
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        return 1
    except HookctlError as error:
        _report(str(error), error.remedy)
    except OSError as error:
        _report(f"{error.filename or 'hookctl'}: {str(error.strerror or error).lower()}", "")
    except Exception:  # Python would exit 1, which scripts take for "findings".
        sys.excepthook(*sys.exc_info())
        _report("this is a bug in hookctl", "Please report it with the lines above.")
    return 2


def _report(problem: str, remedy: str) -> None:
    errors = Console(stream=sys.stderr)
    errors.paragraph(errors.shorten(problem), "red")
    if remedy:
        errors.paragraph(errors.shorten(remedy))
