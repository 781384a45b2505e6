"""How a hook, and a problem with its file, look in a terminal."""

from hookctl.catalog.handlers import launch_of
from hookctl.claude.hooks import Hook
from hookctl.claude.problems import Problem
from hookctl.commands.console import Console
from hookctl.files.values import compact
from hookctl.masking import mask_value

_SOURCES = {"flag": "Startup"}  # As /hooks calls it.
STATUS_COLOURS = {"active": "green", "on-demand": "cyan", "duplicate": "dim", "invalid": "red"}


def source_of(hook: Hook) -> str:
    return f"[{_SOURCES.get(hook.scope, hook.scope.title())}]"


def title_of(out: Console, hook: Hook) -> str:
    """A template's name and options; for any other hook, what it runs. Still to be cleaned."""
    if launch := launch_of(hook.handler):
        return " ".join([launch.template, *launch.arguments])
    # Masked as a value first: only the list shows which argument follows a flag such as --token.
    return (
        hook.text
        if out.reveal or "args" not in hook.fields
        else hook._replace(handler=mask_value(hook.handler)).text
    )


def matcher_of(hook: Hook) -> str:
    return (
        hook.matcher
        if isinstance(hook.matcher, str)
        else ""
        if hook.matcher is None
        else compact(hook.matcher)
    )


def show_problem(out: Console, problem: Problem) -> None:
    position = problem.position
    text = f"{out.place(position)}:{position.column}: {problem.message}. {problem.consequence}."
    out.paragraph(text, label=("✗ ", "red") if problem.loses_file else ("! ", "yellow"))
