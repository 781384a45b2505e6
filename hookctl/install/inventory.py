"""What Claude Code finds, with the disabled hooks, and with each template and rule on its own."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hookctl.claude.hooks import Hook, Origin, numbered
from hookctl.claude.loader import Setup, load
from hookctl.claude.problems import Problem
from hookctl.claude.site import Site
from hookctl.errors import HookctlError, suggest
from hookctl.files.document import Document, Position
from hookctl.files.values import Pointer, canonical
from hookctl.install.first_release import old_handler
from hookctl.install.generated import Generated, read_generated
from hookctl.install.handlers import Entry, names_in
from hookctl.install.launch import Launch, generated_path, is_borrowed, launch_for, launch_of
from hookctl.install.record import TABLES, Installed, Record, place_of, read_record
from hookctl.install.targets import Target, targets_read
from hookctl.install.template import is_built_in
from hookctl.runtime.launch.dispatch import paused_in

_SCRIPT = re.compile(r"""hooks/(?:local/)?['"]?([A-Za-z][\w-]{0,63})\.[a-z0-9]{1,4}(?![\w.])""")


class Item(NamedTuple):
    """A template or rule on one event, or any other hook."""

    hook: Hook  # For a template or rule: its own id, matcher and status, and the handler that it shares.
    name: str = ""  # A hand-written hook goes by its script's name.
    kind: str = "hook"  # Or template, or rule.
    options: Mapping[str, Any] = {}  # As recorded.
    shared_id: str = ""  # That of the handler which it shares.

    def answers_to(self, word: str) -> bool:
        return bool(word) and word in (self.hook.id, self.name, self.shared_id)

    @property
    def hook_alone(self) -> Hook:
        """A hook that runs this and nothing else."""
        if launch := self.kind != "hook" and launch_of(self.hook.handler):
            command = launch._replace(only=[self.name]).command
            return self.hook._replace(
                handler={**self.hook.fields, "command": command, "statusMessage": self.name}
            )
        return self.hook


class _Broken(Document):
    """A record that could not be read, of which only the place of the error is known."""

    def __init__(self, path: Path, error: HookctlError) -> None:
        self.path = path
        self._position = place_of(error, path)

    def position(self, pointer: Pointer = ()) -> Position:
        return self._position


def inventory(site: Site, settings_only: bool = False) -> Setup:
    """Claude Code's hooks, and the hand-written ones that are disabled."""
    setup = load(site, settings_only)
    hooks, problems = list(setup.hooks), list(setup.problems)
    for target in targets_read(site):
        try:
            record = read_record(site.tree, target.record)
        except HookctlError as error:
            problems.append(
                Problem("invalid-record", "unread", _Broken(target.record, error), (), error.problem)
            )
        else:
            hooks += _disabled_hooks(target.scope, record, hooks)
    return setup._replace(hooks=hooks, problems=problems)


def items_of(setup: Setup) -> list[Item]:
    site, targets = setup.site, targets_read(setup.site)
    files = _GeneratedFiles(site)
    paused = set(paused_in(str(site.start / ".claude")))
    items = []
    for hook in setup.hooks:
        if (launch := launch_of(hook.handler)) and (members := _members(site, hook, launch, files, paused)):
            items += members
        else:
            items.append(_on_its_own(hook))
    for target in targets:
        if generated := files[target.generated]:
            items += _disabled_members(site, target, generated)
    return _with_ids(items, {hook.id for hook in setup.hooks})


def select(items: list[Item], word: str) -> list[Item]:
    """The hook with this id, or those with this name."""
    if found := [item for item in items if item.answers_to(word)]:
        return found
    known = {*(item.hook.id for item in items), *(item.name for item in items if item.name)}
    remedy = f"{suggest(word, known)}`hookctl list` shows the ids and names."
    raise HookctlError(f"there is no hook {word!r} here", remedy)


def entry_of(hook: Hook) -> Entry:
    return Entry(hook.event, hook.matcher, hook.handler)


def is_ours(handler: object) -> bool:
    """Whether hookctl wrote it to start templates or rules. The files that it starts may have changed."""
    return bool(launch_of(handler) or old_handler(handler))


class _GeneratedFiles(dict[Path, Generated | None]):
    """Each is read once, and only if it can start."""

    def __init__(self, site: Site) -> None:
        self._read = partial(read_generated, site.tree)

    def __missing__(self, path: Path) -> Generated | None:
        generated = self._read(path)
        self[path] = generated if generated and generated.is_intact else None
        return self[path]


def _members(site: Site, hook: Hook, launch: Launch, files: _GeneratedFiles, paused: set[str]) -> list[Item]:
    path = generated_path(site, launch, hook.origin.root)
    generated = files[path]
    if generated is None:
        broken = hook.stopped("invalid", f"{launch.file} is missing or damaged; {launch.fix}")
        if hook.scope == "project" and is_borrowed(hook.origin.document.path, path):
            broken = hook.stopped("blocked", "it belongs to another project that shares these settings")
        kinds = {name: "template" if is_built_in(name) else "hook" for name in names_in(hook.handler)}
        return [Item(broken, name, kind, {}, hook.id) for name, kind in kinds.items()]
    items = []
    for name, installed in generated.installed.items():
        matcher = generated.matchers.get(name, {}).get(launch.event)
        if matcher is None or installed.is_disabled_on(launch.event):
            continue
        own = hook
        if (hook.matcher or "") == generated.handlers.get(launch.event, {}).get("matcher"):
            own = hook._replace(matcher=matcher or None)
        elif names_in(hook.handler) and name not in names_in(hook.handler):
            own = hook.stopped("invalid", f"its handler is behind the record; {launch.fix}")
        if name in paused and generated.scope == "project":
            own = own.stopped(
                "disabled", f"for you alone; `hookctl enable {name} --scope local` puts it back"
            )
        items.append(Item(own, name, installed.kind, installed.options, hook.id))
    return items


def _on_its_own(hook: Hook) -> Item:
    if old := old_handler(hook.handler):
        return Item(hook, old.template, "template", old.options)
    if hook.type == "command" and (script := _SCRIPT.search(hook.text[:2000])):
        return Item(hook, script[1])
    return Item(hook)


def _disabled_members(site: Site, target: Target, generated: Generated) -> Iterator[Item]:
    disabled = {name: installed for name, installed in generated.installed.items() if installed.disabled}
    try:
        origin = Origin(target.scope, read_record(site.tree, target.record).document, target.scope)
    except HookctlError as error:
        origin = Origin(target.scope, _Broken(target.record, error), target.scope)
    for name, installed in disabled.items():
        for event, matcher in generated.matchers.get(name, {}).items():
            if installed.is_disabled_on(event):
                yield _disabled_member(
                    origin, launch_for(target)._replace(event=event), name, installed, matcher
                )


def _disabled_member(origin: Origin, launch: Launch, name: str, installed: Installed, matcher: str) -> Item:
    handler = {"type": "command", "command": launch.command, "statusMessage": name}
    reason = f"`hookctl enable {name}` puts it back"
    hook = Hook(
        origin, (TABLES[installed.kind], name), launch.event, matcher or None, handler, "disabled", reason
    )
    return Item(hook, name, installed.kind, installed.options)


def _with_ids(items: list[Item], taken: set[str]) -> list[Item]:
    """A template's or rule's id depends on its scope, event and name, and not on its neighbours."""
    places = [index for index, item in enumerate(items) if item.shared_id or not item.hook.id]
    stand_ins = (items[index].hook._replace(matcher=None, handler=items[index].name) for index in places)
    for index, stand_in in zip(places, numbered(stand_ins, taken), strict=True):
        items[index] = items[index]._replace(hook=items[index].hook._replace(id=stand_in.id))
    return items


def _disabled_hooks(scope: str, record: Record, others: list[Hook]) -> list[Hook]:
    if not record.disabled:
        return []
    origin = Origin(scope, record.document, scope)
    live = {canonical(entry_of(hook)) for hook in others if hook.scope == scope}
    hooks = [
        Hook(origin, ("disabled", index), hook.event, hook.group.get("matcher"), hook.handler, "disabled")
        for index, hook in enumerate(record.disabled)
    ]
    waiting = numbered(
        (hook for hook in hooks if canonical(entry_of(hook)) not in live), (hook.id for hook in others)
    )
    return [
        hook._replace(reason=f"`hookctl enable {_on_its_own(hook).name or hook.id}` puts it back")
        for hook in waiting
    ]
