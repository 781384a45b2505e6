"""Templates: a folder with a `template.toml` and one script."""

import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from hookctl.claude.events import EVENTS
from hookctl.errors import HookctlError, suggest

Value = bool | int | str | list[str]
Options = dict[str, Value]

PACKAGE = Path(__file__).resolve().parents[1]
# Inside the package in a wheel, beside it in a checkout.
BUILT_IN = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"
MANIFEST = "template.toml"
NAME = re.compile(r"(?!runtime\Z)[a-z][a-z0-9-]{0,63}\Z")
CATEGORIES = {
    "format": "Format",
    "check": "Check",
    "guard": "Guard",
    "notify": "Tell you",
    "context": "Inform Claude",
    "other": "Other",
}


class Option(NamedTuple):
    default: Value
    help: str = ""
    choices: tuple[str, ...] = ()
    runs: bool = False  # Its value is a program or command that the hook will run.


class Trigger(NamedTuple):
    event: str
    timeout: int
    matcher: str | None = None
    when: Mapping[str, Value] = {}  # Registered only while these options have these values.

    @property
    def is_usable(self) -> bool:
        timed = isinstance(self.timeout, int | float) and 0 < self.timeout < 1e6
        return self.event in EVENTS and timed and isinstance(self.matcher, str | None)


class Template(NamedTuple):
    name: str
    folder: Path
    manifest: str  # The text of its template.toml.
    code: str  # The text of its script.
    summary: str
    script: str
    hooks: tuple[Trigger, ...]
    options: Mapping[str, Option]
    description: str = ""
    category: str = "other"
    scope: str = "project"
    runs_project: bool = False  # It runs the project's code: tests, plugins, a configuration in JavaScript.
    requires: Mapping[str, str] = {}  # "program" or "one|of|these" -> how to install it
    detect: Mapping[str, Any] = {}  # When `init` recommends it.

    @property
    def guard(self) -> bool:
        return self.category == "guard" or bool(re.search(r"(?m)^GUARD = True\b", self.code))

    @property
    def events(self) -> list[str]:
        return list(dict.fromkeys(trigger.event for trigger in self.hooks))


PYTHON = Option(
    "python3", "An interpreter to try first, for all hooks on its events: Python 3.9 or later", runs=True
)


def built_in_names() -> list[str]:
    return sorted(path.parent.name for path in BUILT_IN.glob(f"*/{MANIFEST}"))


@cache
def is_built_in(name: str) -> bool:
    return bool(NAME.match(name)) and (BUILT_IN / name / MANIFEST).is_file()


@cache
def built_in(name: str) -> Template:
    if not is_built_in(name):
        hint = suggest(name, built_in_names())
        raise HookctlError(f"there is no template named {name!r}", f"{hint}`hookctl templates` lists them.")
    return read_template(BUILT_IN / name)


def named_template(name: str) -> Template:
    """A built-in template by its name, or a team's own by a path with a slash in it."""
    if not re.search(r"[/\\]|^\.$", name):
        return built_in(name)
    template = read_template(Path(name).resolve())
    if is_built_in(template.name):
        raise HookctlError(f"{template.name} is the name of a built-in template", "Rename the folder.", name)
    return template


def read_template(folder: Path) -> Template:
    return parse_template(folder, lambda name: (folder / name).read_text(encoding="utf-8-sig"))


def parse_template(folder: Path, read: Callable[[str], str]) -> Template:
    """`read` gives the text of one of its files by name."""
    try:
        fields = tomllib.loads(manifest := read(MANIFEST))
        options = {
            key: Option(**{**spec, "choices": tuple(spec.get("choices", ()))})
            for key, spec in fields.pop("options", {}).items()
        }
        hooks = tuple(Trigger(**spec) for spec in fields.pop("hooks", ()))
        options["python"] = PYTHON
        template = Template(folder.name, folder, manifest, "", hooks=hooks, options=options, **fields)
        _check(template)
        return template._replace(code=_script(template, read))
    except OSError as error:
        cause = str(error.strerror)
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        cause = re.sub(r"^\w+\.__new__\(\) ", "", str(error))
    remedy = "docs/formats.md describes a template's folder."
    raise HookctlError(f"this is not a usable template: {cause}", remedy, folder / MANIFEST)


def _script(template: Template, read: Callable[[str], str]) -> str:
    if re.fullmatch(r"[\w.-]+\.py", template.script):
        with suppress(FileNotFoundError):
            return read(template.script)
    raise ValueError(f"its script {template.script} is not a Python file in the folder")


def _check(template: Template) -> None:
    texts = (template.summary, template.script, template.description, *template.requires.values())
    problems = {
        "the folder's name may hold only a-z, 0-9 and -": not NAME.match(template.name),
        "summary, script, description and requires take text": not all(isinstance(t, str) for t in texts),
        "it needs at least one [[hooks]] table": not template.hooks,
        "a hook needs an event of Claude Code, a timeout in seconds, and text for any matcher": not all(
            trigger.is_usable for trigger in template.hooks
        ),
        f"category is one of {', '.join(CATEGORIES)}": template.category not in CATEGORIES,
        "scope is one of user, project, local": template.scope not in ("user", "project", "local"),
        "an option's default is a boolean, a whole number, text or a list": not all(
            isinstance(option.default, bool | int | str | list) for option in template.options.values()
        ),
        "`when` names an option that is not declared": any(
            key not in template.options for trigger in template.hooks for key in trigger.when
        ),
    }
    for problem, found in problems.items():
        if found:
            raise ValueError(problem)


def template_module(name: str) -> str:
    return f"hookctl.templates.{name}"
