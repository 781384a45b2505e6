"""`hookctl templates`"""

from pathlib import Path
from typing import Annotated

import typer

from hookctl.claude.events import EVENTS
from hookctl.commands import completion
from hookctl.commands.options import AsJson, site_here
from hookctl.files.values import Json, compact
from hookctl.install.handlers import entries_of
from hookctl.install.launch import launch_for
from hookctl.install.members import template_member
from hookctl.install.options import as_words
from hookctl.install.package_managers import in_projects_words, package_managers
from hookctl.install.record import Installed
from hookctl.install.targets import Target
from hookctl.install.template import CATEGORIES, Template, built_in, built_in_names, named_template
from hookctl.output.console import Console


def templates(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME]", help="A template, or ./FOLDER.", autocompletion=completion.template_names
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the templates, or show one's options, needs and events.

    Examples:
      hookctl templates
      hookctl templates rm-guard
    """
    out = Console(reveal=True)  # Nothing here is the user's, and option names look like credentials.
    found = [named_template(name)] if name else [built_in(name) for name in built_in_names()]
    if as_json:
        out.json({"templates": [_as_json(template) for template in found]})
    elif name:
        _show_one(out, found[0])
    else:
        _show_all(out, found)


def _as_json(template: Template) -> Json:
    return {
        "name": template.name,
        "summary": template.summary,
        "events": template.events,
        "options": {
            key: {"default": option.default, "help": option.help, "choices": option.choices}
            for key, option in template.options.items()
        },
        "category": template.category,
        "scope": template.scope,
        "requires": template.requires,
        "hooks": _hooks(template),
    }


def _hooks(template: Template) -> Json:
    """What `add` writes by default, in a scope that has no other template."""
    target = Target(template.scope, Path("/project/.claude"), Path("/project"))
    hooks: Json = {}
    for entry in entries_of([template_member(template, Installed("template", {}))], launch_for(target)):
        hooks.setdefault(entry.event, []).append(entry.group)
    return hooks


def _show_all(out: Console, found: list[Template]) -> None:
    width = max(len(template.name) for template in found) + 2
    for category, heading in CATEGORIES.items():
        if group := [template for template in found if template.category == category]:
            out.line((heading, "bold"))
            for template in group:
                out.paragraph(template.summary, indent=2, label=(template.name.ljust(width), "cyan"))
            out.line()
    out.paragraph("`hookctl templates NAME` has the details. `hookctl add NAME` installs it.", "dim")


def _show_one(out: Console, template: Template) -> None:
    out.paragraph(template.summary, label=(f"{template.name}  ", "bold"))
    for paragraph in filter(None, template.description.split("\n\n")):
        out.line()
        out.paragraph(" ".join(paragraph.split()))
    out.line()
    out.line(("Needs", "bold"))
    out.paragraph("Python 3.9 or later", indent=2)
    managers = package_managers(site_here().root)
    for names, hint in template.requires.items():
        out.paragraph(f"{' or '.join(names.split('|'))}: {in_projects_words(hint, managers)}", indent=2)
    out.line()
    out.line(("Options", "bold"), ("  --set KEY=VALUE", "dim"))
    for key, option in template.options.items():
        out.line("  ", (key, "cyan"), (f" = {compact(option.default)}", "dim"))
        choices = f" (one of {', '.join(option.choices)})" if option.choices else ""
        out.paragraph(option.help + choices, indent=4)
    out.line()
    out.line(("Runs", "bold"), (f"  from {template.scope} settings, unless --scope says otherwise", "dim"))
    for trigger in template.hooks:
        parts = [
            EVENTS[trigger.event].when,
            trigger.matcher,
            *(f"with {word}" for word in as_words(trigger.when)),
        ]
        out.paragraph(" · ".join(filter(None, parts)), indent=2, label=(f"{trigger.event}  ", "cyan"))
