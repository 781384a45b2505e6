"""The members of a generated file: the record's templates and rules, checked and ready to compile."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hookctl.claude.events import EVENTS
from hookctl.errors import HookctlError, suggest
from hookctl.files.document import MAX_BYTES
from hookctl.files.tree import Tree, Unreadable
from hookctl.install.options import arguments_of, check_options, with_defaults, without_defaults
from hookctl.install.record import Installed, Record
from hookctl.install.script_check import why_it_cannot_load
from hookctl.install.targets import Target
from hookctl.install.template import (
    MANIFEST,
    Template,
    Trigger,
    built_in,
    built_in_names,
    is_built_in,
    parse_template,
    template_module,
)

if TYPE_CHECKING:
    from hookctl.install.rules import Rule


class Member(NamedTuple):
    name: str
    installed: Installed
    hooks: list[Trigger]  # With those that are disabled.
    template: Template | None = None
    rule: "Rule | None" = None

    @property
    def module(self) -> str:
        """Where its `handle` is."""
        return "hookctl.runtime.rules" if self.rule else template_module(self.name)

    @property
    def guard(self) -> bool:
        return any(each.guard for each in (self.template, self.rule) if each)

    @property
    def is_built_in(self) -> bool:
        """Whether all of its code is hookctl's."""
        return bool(self.rule) or is_built_in(self.name)

    @property
    def commands(self) -> list[str]:
        """The shell commands that the record has it run."""
        if self.rule and self.rule.action == "run":
            return [self.rule.text]
        if not self.template:
            return []
        chosen = without_defaults(self.template, self.installed.options)
        return [str(value) for key, value in chosen.items() if self.template.options[key].runs]

    @property
    def python(self) -> str:
        """The interpreter that it asks for, if it asks for one."""
        if not self.template:
            return ""
        return str(without_defaults(self.template, self.installed.options).get("python", ""))

    @property
    def arguments(self) -> list[str]:
        """What `call.values` and its like read."""
        if not self.template:
            return []
        return arguments_of(self.template, self.installed.options)

    @property
    def live_hooks(self) -> list[Trigger]:
        return [trigger for trigger in self.hooks if not self.installed.is_disabled_on(trigger.event)]

    def asks_on(self, event: str) -> bool:
        """Whether the user is asked about a call that it could not check."""
        return self.guard and EVENTS[event].has_tool and "permissionDecision" in EVENTS[event].answer_fields


def template_member(template: Template, installed: Installed) -> Member:
    options = with_defaults(template, installed.options)
    hooks = [
        trigger
        for trigger in template.hooks
        if all(_holds(options[key], wanted) for key, wanted in trigger.when.items())
    ]
    return Member(template.name, installed, hooks, template=template)


def rule_member(rule: "Rule", installed: Installed) -> Member:
    hooks = [Trigger(event, timeout, matcher) for event, matcher, timeout in rule.hooks]
    return Member(rule.name, installed, hooks, rule=rule)


def members_of(
    installed: Mapping[str, Installed], own: Mapping[str, Template], record: Record
) -> list[Member]:
    """In the order of their names, so that branches agree. `record` gives errors their place."""
    return [_member(name, installed[name], own, record) for name in sorted(installed)]


def _member(name: str, installed: Installed, own: Mapping[str, Template], record: Record) -> Member:
    if installed.kind == "rule":
        from hookctl.install.rules import parse_rule  # It loads a part of the guards.

        return rule_member(parse_rule(name, installed.options, partial(record.position, name)), installed)
    template = find_template(name, own)
    if template is None:
        hint = suggest(name, built_in_names())
        remedy = f"{hint}Upgrade hookctl, add it again from its folder, or delete its table."
        raise HookctlError(f"this hookctl has no template {name}", remedy, record.position(name))
    if not is_built_in(name) and (problem := why_it_cannot_load(template.code)):
        remedy = "docs/extending.md says what a template's script may use."
        raise HookctlError(f"{name}'s script {problem}", remedy, template.folder / template.script)
    for key, value in installed.options.items():
        try:
            check_options(template, {key: value})
        except HookctlError as error:
            raise HookctlError(error.problem, error.remedy, record.position(name, key)) from None
    return template_member(template, installed)


def find_template(name: str, own: Mapping[str, Template]) -> Template | None:
    """A built-in template, or else one of the team's own."""
    if is_built_in(name):
        return built_in(name)
    return own.get(name)


def templates_in_folders(
    tree: Tree, installed: Mapping[str, Installed], root: Path, confined: bool
) -> dict[str, Template]:
    """The team's templates whose folders are at hand. A shared record's must lie in `root`."""
    found = {}
    for name, entry in installed.items():
        if not entry.source or is_built_in(name) or "\0" in entry.source:
            continue
        folder = tree.resolve(root / entry.source)
        in_reach = not confined or folder.is_relative_to(tree.resolve(root))
        if in_reach and folder.name == name and MANIFEST in tree.names(folder):
            found[name] = _template_in(tree, folder)
    return found


def _template_in(tree: Tree, folder: Path) -> Template:
    def read(name: str) -> str:
        try:
            data = tree.read(folder / name, MAX_BYTES)
        except Unreadable as error:
            raise ValueError(error) from None
        if data is None:
            raise FileNotFoundError(name)
        return data.decode("utf-8-sig").replace("\r\n", "\n")

    return parse_template(folder, read)


def source_of(template: Template, target: Target) -> str:
    """A team's template is recorded by its path, but a shared file takes no machine path."""
    root = target.folder.parent
    if is_built_in(template.name) or not template.folder.is_absolute():
        return ""
    if target.scope != "user" and template.folder.is_relative_to(root):
        return template.folder.relative_to(root).as_posix()
    return "" if target.scope == "project" else template.folder.as_posix()


def _holds(value: object, wanted: object) -> bool:
    return wanted in value if isinstance(value, list) else value == wanted
