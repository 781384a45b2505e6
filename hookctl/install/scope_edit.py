"""Changing one scope's hooks: its settings, record and generated file together, in a safe order."""

from collections.abc import Collection
from pathlib import Path

from hookctl.claude.site import Site
from hookctl.editing.atomic import mode_of
from hookctl.editing.plan import Plan
from hookctl.errors import HookctlError
from hookctl.files.tree import DISK
from hookctl.files.values import Json, as_object, same
from hookctl.install.generated import Generated, parse_generated
from hookctl.install.generating import generate, team_templates
from hookctl.install.git_files import stage_git_files
from hookctl.install.handlers import Entry, entries_of, names_in
from hookctl.install.hook_table import HookTable, Slot
from hookctl.install.launch import launch_for
from hookctl.install.members import Member, members_of, source_of
from hookctl.install.merging import settle_record, settle_settings
from hookctl.install.old_scripts import OldScripts
from hookctl.install.options import without_defaults
from hookctl.install.placing import is_copied, own_slots, place, started_elsewhere
from hookctl.install.record import DisabledHook, Installed, Record, check_version, parse_record
from hookctl.install.record_writing import record_bytes
from hookctl.install.sharing import check_private
from hookctl.install.targets import Target, check_inside
from hookctl.install.template import Options, Template, is_built_in
from hookctl.install.upgrade import Upgrade, old_slots

_SHARED_BY_LINK = (
    "In any other project that shares it and has a hookctl.toml, run `hookctl sync`; "
    "the rest skip hookctl's hooks."
)


class ScopeEdit:
    """Make the changes, then call `finish` once. Even with none, that makes the scope match its record."""

    def __init__(
        self, plan: Plan, site: Site, target: Target, force: bool = False, only: Collection[str] = ()
    ) -> None:
        """`force` takes back hand edits. Of the scripts that 0.1.0 copied, it may take `only` some."""
        self.plan = plan
        self.site = site
        self.target = target
        self.force = force
        self.generated = parse_generated(plan.read(target.generated))
        if self.generated:
            check_version(self.generated.version, target.generated)
        settle_record(plan, target)
        self._record_data = plan.read(target.record)
        self.record = parse_record(target.record, self._record_data)
        check_version(self.record.version, target.record)
        settle_settings(plan, target)
        self.table = HookTable(plan.settings(target.settings), self.record.disabled)  # Hand-written hooks.
        choices: Record | Generated = self.record
        if self.generated and not self.record.exists:
            choices = self.generated
        self.installed = dict(choices.installed)
        self.paused = list(choices.paused)
        self.kept: list[
            str
        ] = []  # After `finish`: a sentence for each hand edit that departs from the record.
        self._own = team_templates(
            DISK, self.installed, self.generated, target.folder.parent, target.scope == "project"
        )
        self._forced = [name for name in old_slots(self.table) if force and (name in only or not only)]
        self._old_scripts = OldScripts(plan, site, target, self.record.scripts)
        self._upgrade = Upgrade(self.record, self._old_scripts, self.table, self.installed, self._own)
        self._upgrade.apply(self._forced)
        self._take_over_from_settings()

    @property
    def edited_templates(self) -> dict[str, str]:
        """Those of 0.1.0 that stay as hand-written hooks, and why."""
        left = old_slots(self.table)
        return {name: reason for name, reason in self._upgrade.staying.items() if name in left}

    def options_of(self, name: str) -> Options:
        return self.installed.get(name, Installed("template", {})).options

    def members(self) -> list[Member]:
        return members_of(self.installed, self._own, self.record)

    def install(self, template: Template, chosen: Options) -> None:
        """Install or update a template, and enable it. Options that are not in `chosen` keep their values."""
        if reason := self.edited_templates.get(template.name):
            raise HookctlError(f"{template.name} is here already, and {reason}", "Add --force to replace it.")
        check_private(self.site, self.target, chosen, f"{template.name}'s options hold")
        options = self.options_of(template.name) | chosen
        defaults = chosen.keys() - without_defaults(template, chosen).keys()
        options = {key: value for key, value in options.items() if key not in defaults}
        self._put(template.name, Installed("template", options, source_of(template, self.target)))
        self._own[template.name] = template

    def install_rule(self, name: str, table: Json) -> None:
        """Add a rule, or replace the one of that name."""
        check_private(self.site, self.target, table, f"the rule {name} holds")
        if is_built_in(name):
            raise HookctlError(f"{name} is the name of a built-in template", "Choose another name.")
        self._put(name, Installed("rule", table))

    def _put(self, name: str, installed: Installed) -> None:
        present = self.installed.get(name, installed)
        if present.kind != installed.kind:
            raise HookctlError(f"{name} is the name of a {present.kind} here", "Choose another name.")
        self.installed[name] = installed

    def switch(self, name: str, on: bool, event: str | None = None) -> None:
        """Enable or disable a template or rule, wholly or on one event."""
        installed = self.installed[name]
        disabled: bool | list[str] = not on
        if event:
            [member] = members_of({name: installed}, self._own, self.record)
            events = list(dict.fromkeys(trigger.event for trigger in member.hooks))
            off = [each for each in events if each != event and installed.is_disabled_on(each)]
            if not on:
                off.append(event)
            disabled = len(off) == len(events) or sorted(off) or False
        self.installed[name] = installed._replace(disabled=disabled)

    def register(self, entry: Entry) -> Slot:
        """Add a custom hook, or update the one that Claude Code would take for a copy of it."""
        identity = ("type", "command", "args", "url", "prompt", "server", "tool", "if")
        for slot in self.table.slots():
            fields = as_object(slot.handler)
            placed = slot.event == entry.event and (slot.entry.matcher or None) == (entry.matcher or None)
            if placed and all(fields.get(key) == entry.handler.get(key) for key in identity):
                fields.update(entry.handler)
                return slot
        return self.table.add(entry)

    def finish(self) -> None:
        """Stage it all: code before its handler, and a hook's new home before its old one goes."""
        plan, target, members = self.plan, self.target, self.members()
        is_needed = bool(members or self.paused)
        if self.generated and not is_needed and started_elsewhere(plan, self.site, target):
            plan.notes.append(
                f"Kept {target.generated}, empty: a copy of its handler in other settings starts it."
            )
            is_needed = True
        if is_needed:
            self._stage(target.generated, generate(members, target.scope, self.paused), "script")
        self.kept = [
            f"Kept {name} as a hook of your own, since {reason}. `hookctl sync --force` replaces it."
            for name, reason in self.edited_templates.items()
        ]
        self._place_handlers(members)
        settings, disabled = self.table.close()
        changed = not same(settings, plan.settings(target.settings).value)
        if not changed and [hook[:3] for hook in disabled] == [hook[:3] for hook in self.record.disabled]:
            disabled = self.record.disabled  # Positions alone are not worth a change.
        record = self._record_with(disabled)
        if len(disabled) > len(self.record.disabled) or self.installed.keys() - self.record.installed.keys():
            self._stage(target.record, record, "record")
        plan.change_to(target.settings, settings)
        self._stage(target.record, record, "record")
        if not is_needed:
            self._stage(target.generated, None, "script")
        self._old_scripts.clear_away(self._forced)
        stage_git_files(plan, self.site, target)
        plan.notes += self.kept + self._upgrade.notes
        if changed and target.scope == "project" and target.settings.is_symlink():
            plan.notes.append(f"{target.settings} is a link. {_SHARED_BY_LINK}")

    def _place_handlers(self, members: list[Member]) -> None:
        entries = entries_of(members, launch_for(self.target))
        for event, _, handler in entries:
            handler["timeout"] = max(handler["timeout"], self._upgrade.timeouts.get(event, 0))
        for edit in place(self.table, self.target, entries, self.generated, self.force):
            if edit.is_harmless:
                self.plan.notes.append(edit.note)
            else:
                self.kept.append(edit.note)

    def _record_with(self, disabled: list[DisabledHook]) -> bytes | None:
        record = self.record._replace(
            installed=self.installed, paused=self.paused, disabled=disabled, scripts={}
        )
        return record_bytes(self.record, record, self._record_data)

    def _stage(self, path: Path, content: bytes | None, kind: str) -> None:
        old = self.plan.read(path)
        if content == old or (old and content == old.replace(b"\r\n", b"\n")):
            return
        check_inside(self.plan, self.target, path)
        # An option or a disabled hook may hold a credential, so the file is as private as the settings.
        if mode := mode_of(self.target.settings):
            mode &= mode_of(path) or 0o666
        self.plan.write(path, content, kind, mode)

    def _take_over_from_settings(self) -> None:
        """The handlers may be all that is left, or come from another scope or project."""
        slots = own_slots(self.table, self.target)
        if self.record.exists and not self.target.settings.is_symlink():
            slots = [slot for slot in slots if is_copied(slot.handler, self.target)]
        known = set(self.installed)
        if self.generated:  # A name that is there too was deleted from the record.
            known.update(self.generated.installed)
        named = {name for slot in slots for name in names_in(slot.handler)}
        for name in sorted(named - known):
            if is_built_in(name):
                self.installed[name] = Installed("template", {})
                self.plan.notes.append(f"Only the settings named {name}, so it has its default options.")
            else:
                self.plan.notes.append(f"Only the name of {name} was left, so it is gone. Add it again.")
