"""Bringing a scope's own handlers up to date in its settings, without undoing what people changed."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from hookctl import __version__
from hookctl.claude.matchers import listed_names
from hookctl.claude.site import Site
from hookctl.editing.plan import Plan
from hookctl.errors import HookctlError
from hookctl.files.document import JsonDocument
from hookctl.files.values import Json, as_list, as_object, compact
from hookctl.findings import listed
from hookctl.install.generated import Generated
from hookctl.install.handlers import Entry, any_of, names_in, starts_file
from hookctl.install.hook_table import HookTable, Slot
from hookctl.install.launch import generated_path, launch_of
from hookctl.install.record import parse_record
from hookctl.install.targets import PROJECT_DIR, Target, target_for, targets_in_reach

_LIMITING_FIELDS = ("if", "async", "asyncRewake")


class HandEdit(NamedTuple):
    """A field of one of our handlers that someone has changed, and that stays so."""

    event: str
    key: str
    original: Any
    value: Any  # The same, or with what a new template or rule needs.
    is_harmless: bool  # It cannot keep a template or rule from running.

    @property
    def note(self) -> str:
        what = "edited command" if self.key == "command" else f"{self.key} {compact(self.value)}"
        if self.value != self.original:
            what = f"{self.key} {compact(self.original)}, widened to {compact(self.value)},"
        return f"Kept your {what} in hookctl's {self.event} handler; --force takes it back."


def own_slots(table: HookTable, target: Target) -> list[Slot]:
    return [slot for slot in table.slots() if starts_file(slot.handler, target.generated.name)]


def planned_handlers(plan: Plan, target: Target) -> list[object]:
    """All that a scope has once the plan is written, with those that are disabled."""
    settings = as_object(plan.document(target.settings, plan.read(target.settings)).value)
    groups = (group for groups in as_object(settings.get("hooks")).values() for group in as_list(groups))
    live = (handler for group in groups for handler in as_list(as_object(group).get("hooks")))
    disabled = parse_record(target.record, plan.read(target.record)).disabled
    return [*live, *(hook.handler for hook in disabled)]


def started_elsewhere(plan: Plan, site: Site, target: Target) -> bool:
    """Whether someone has copied one of the scope's handlers to another scope."""
    others = (other for other in targets_in_reach(site) if other != target)
    launches = (launch_of(handler) for other in others for handler in planned_handlers(plan, other))
    return any(launch and generated_path(site, launch) == target.generated for launch in launches)


def is_copied(handler: object, target: Target) -> bool:
    """Whether it is a project's handler in the user's settings, where other projects lack its file."""
    launch = launch_of(handler)
    return bool(launch and launch.folder.startswith(PROJECT_DIR) and target.scope == "user")


def check_not_copied(plan: Plan, site: Site) -> None:
    """Such a handler would make the guards ask about every call in every other project."""
    if site.config is None or plan.undoes:
        return
    target = target_for(site, "user")
    for step in (step for step in plan.steps if step.path == target.settings):
        documents = (plan.document(step.path, data) for data in (step.before, step.after))
        before, after = (_copies(document, target) for document in documents)
        if after > before:
            remedy = "`hookctl sync --from . --scope user` installs the same templates and rules for you."
            raise HookctlError(
                "this would copy the project's own handlers, which work only here", remedy, step.path
            )


def _copies(document: JsonDocument, target: Target) -> int:
    if document.error or not isinstance(document.value, dict):
        return 0
    return sum(is_copied(slot.handler, target) for slot in HookTable(document, []).slots())


def place(
    table: HookTable, target: Target, wanted: list[Entry], before: Generated | None, force: bool
) -> list[HandEdit]:
    """Make the table hold just these handlers of ours."""
    waiting = {entry.event: entry for entry in wanted}
    kept = []
    for slot in own_slots(table, target):
        if (entry := waiting.pop(slot.event, None)) is None:
            table.remove(slot)
            continue
        edits = {key: value for key, value in _hand_edits(slot, entry, before) if not force}
        _check_newcomers(slot, entry, edits, target)
        for key, value in edits.items():
            is_longer = key == "timeout" and value > entry.handler["timeout"]
            kept.append(HandEdit(slot.event, key, {**slot.handler, **slot.group}.get(key), value, is_longer))
        matcher = edits.pop("matcher", entry.matcher)
        _update(table, slot, Entry(entry.event, matcher, entry.handler | edits))
    for entry in waiting.values():
        table.add(entry)
    return kept


def _check_newcomers(slot: Slot, entry: Entry, edits: Json, target: Target) -> None:
    """A condition that was meant for one template must not silently hold for the next."""
    newcomers = [name for name in names_in(entry.handler) if name not in names_in(slot.handler)]
    for key in filter(edits.get, _LIMITING_FIELDS):
        if newcomers and names_in(slot.handler):
            problem = f"your `{key}` on hookctl's {slot.event} handler would hold for {listed(newcomers)} too"
            raise HookctlError(problem, "Take it out, or let --force do that.", target.settings)


def _hand_edits(slot: Slot, entry: Entry, before: Generated | None) -> Iterator[tuple[str, Any]]:
    """The fields that are neither as hookctl last wrote them nor as it would write them now."""
    handler = slot.handler
    yield from ((key, value) for key, value in handler.items() if key not in entry.handler)
    if not launch_of(handler) and before and before.version == __version__:
        yield "command", handler["command"]
    written = {**entry.handler, "matcher": entry.matcher or ""}
    if before:
        written = before.handlers.get(slot.event, {})
    if not written or written["statusMessage"] != handler.get("statusMessage"):
        return  # It comes from another branch or time, so a difference proves nothing.
    timeout, needed = handler.get("timeout"), entry.handler["timeout"]
    if isinstance(timeout, int | float) and timeout not in (written["timeout"], needed):
        yield (
            "timeout",
            max(timeout, min(needed, timeout + needed - written["timeout"])),
        )  # More work needs longer.
    matcher = slot.entry.matcher or ""
    if isinstance(matcher, str) and matcher not in (written["matcher"], entry.matcher or ""):
        yield "matcher", _widened(slot.entry.matcher, written["matcher"], entry)


def _widened(edited: str | None, written: str, entry: Entry) -> str | None:
    """An edited matcher, with whatever a new template or rule needs on top of the written one."""
    if (entry.matcher or "") == written:
        return edited
    had, needs = (listed_names(entry.event, matcher or "*") for matcher in (written, entry.matcher))
    if had is None or needs is None:
        return any_of(entry.event, [edited, entry.matcher])
    return any_of(entry.event, [edited, *sorted(needs - had)])


def _update(table: HookTable, slot: Slot, entry: Entry) -> None:
    table.enable(slot)
    if entry.matcher != slot.entry.matcher and len(slot.group["hooks"]) > 1:  # The matcher is not ours alone.
        table.remove(slot)
        table.add(entry)
        return
    _assign(slot.handler, entry.handler)
    if entry.matcher is None:
        slot.group.pop("matcher", None)
    else:
        slot.group["matcher"] = entry.matcher


def _assign(fields: Json, wanted: Mapping[str, object]) -> None:
    for key in fields.keys() - wanted.keys():
        del fields[key]
    fields.update(wanted)
