"""`hookctl set`, `unset` and `apply`"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from hookctl.catalog.git_exclude import exclude_local_files
from hookctl.catalog.readiness import placement_notes
from hookctl.catalog.targets import Target, target_for
from hookctl.claude.keys import KNOWN_KEYS
from hookctl.claude.merge import merge_for_reading
from hookctl.claude.settings import SETTINGS_SCOPES, Layer, judge, read_layers
from hookctl.claude.shapes import TEXT, mismatches, one_of
from hookctl.claude.site import Site
from hookctl.commands import completion
from hookctl.commands.options import DryRun, Format, Global, Reveal, Scope, chosen_scope, site_here
from hookctl.commands.writing import Manner, change, conclude, holds_secret
from hookctl.editing import key_edits
from hookctl.editing.patches import Patch, patched
from hookctl.editing.plan import Plan
from hookctl.errors import HookctlError, suggest
from hookctl.files.document import JsonDocument, read_json
from hookctl.files.values import Pointer, dotted, overlaps

_MAX_PATCH_BYTES = 32 * 1024 * 1024
_PATCH = [{"op!": one_of("add", "remove", "replace", "move", "copy", "test"), "path!": TEXT, "from": TEXT}]
Key = Annotated[
    str, typer.Argument(metavar="KEY", help="Dotted, or a JSON Pointer.", autocompletion=completion.keys)
]


def set_value(
    key: Key,
    text: Annotated[str, typer.Argument(metavar="VALUE", help="JSON, or else text.")],
    append: Annotated[bool, typer.Option("--append", help="Add the value to the list at KEY.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take the value out of the list at KEY.")] = False,
    scope: Scope = None,
    user: Global = False,
    dry_run: DryRun = False,
    format: Format = "text",
    reveal: Reveal = False,
) -> None:
    """Set one key of a settings file.

    Examples:
      hookctl set model opus --scope user
      hookctl set env.DEBUG '"1"' --scope local
      hookctl set permissions.allow 'Bash(npm test)' --append
    """
    if append and remove:
        raise HookctlError("--append and --remove cannot go together", "Give one of them.")
    pointer, value = key_edits.parse_key(key), key_edits.parse_value(text)
    items = value if isinstance(value, list) else [value]

    def patch(document: JsonDocument) -> Patch:
        if append or remove:
            return (key_edits.appending if append else key_edits.removing)(document, pointer, items)
        return key_edits.setting(document, pointer, value)

    verb = "Added to" if append else "Removed from" if remove else "Set"
    _edit(patch, pointer, remove, verb, chosen_scope(scope, user), Manner(dry_run, format, reveal))


def unset(
    key: Key,
    scope: Scope = None,
    user: Global = False,
    dry_run: DryRun = False,
    format: Format = "text",
    reveal: Reveal = False,
) -> None:
    """Remove one key from a settings file.

    Examples:
      hookctl unset model --scope user
      hookctl unset env.DEBUG --scope local
    """
    pointer, manner = key_edits.parse_key(key), Manner(dry_run, format, reveal)
    _edit(
        lambda old: key_edits.unsetting(old, pointer),
        pointer,
        True,
        "Unset",
        chosen_scope(scope, user),
        manner,
    )


def apply(
    source: Annotated[str, typer.Argument(metavar="PATCH", help="A file, - for stdin, or the JSON itself.")],
    scope: Scope = None,
    user: Global = False,
    dry_run: DryRun = False,
    format: Format = "text",
    reveal: Reveal = False,
) -> None:
    """Apply an RFC 6902 patch to a settings file, whole or not at all.

    Examples:
      hookctl apply change.json --scope local
      hookctl diff project ../api --format patch | hookctl apply -
    """
    patch = _read_patch(source)
    _edit(
        lambda _: patch,
        (),
        False,
        "Applied the patch",
        chosen_scope(scope, user),
        Manner(dry_run, format, reveal),
    )


def _edit(
    make: Callable[[JsonDocument], Patch],
    pointer: Pointer,
    takes_back: bool,
    verb: str,
    scope: str | None,
    manner: Manner,
) -> None:
    site, scope = site_here(), scope or "project"
    target = target_for(site, scope)
    patch: Patch = []

    def build(plan: Plan) -> None:
        document = plan.settings(target.settings)
        patch[:] = make(document)
        restore = (
            key_edits.without_empty_holders(patched(document.value, patch), pointer) if takes_back else []
        )
        plan.patch(target.settings, patch, restore)
        if plan.steps:
            exclude_local_files(plan, target)
            plan.notes += placement_notes(site, target, scope)

    plan = change(site, build, manner)
    if target.scope == "project" and holds_secret(patch):
        plan.notes.append("That looks like a credential, and this file is shared. --scope local is private.")
    written = [
        key_edits.parse_key(op["path"]) for op in patch if op["path"] and op["op"] not in ("remove", "test")
    ]
    plan.notes += _effects(site, target, plan, [pointer] if pointer else written[:100], takes_back)
    where = f"in {target.scope} settings."
    unchanged = f"Nothing to change {where}"
    conclude(plan, manner, " ".join(filter(None, [verb, dotted(pointer), where])), unchanged)


def _effects(
    site: Site, target: Target, plan: Plan, pointers: list[Pointer], takes_back: bool
) -> Iterator[str]:
    """What keeps the change from being the last word."""
    ours = plan.document(target.settings, plan.read(target.settings))
    merged = merge_for_reading(site, _layers_with(site, target, ours))
    ignored = [(source, reason) for source, reason in merged.ignored() if source.layer.document is ours]
    for pointer in pointers:
        key = str(pointer[0])
        if key not in KNOWN_KEYS and not takes_back:
            yield f"Claude Code does not know the key {key}. {suggest(key, KNOWN_KEYS)}".strip()
        for source, reason in ignored:
            if overlaps(source.pointer, pointer):
                yield f"Claude Code ignores {dotted(source.pointer)} here: {reason}."
        for leaf in merged.leaves(*map(str, pointer))[1]:
            winner = leaf.source
            overridden = any(s.layer.document is ours and s.value != winner.value for s in leaf.overrides)
            if winner.layer.document is not ours and (overridden or takes_back):
                what = "is still set in" if takes_back else "is overridden by"
                place = f"{winner.position.file}:{winner.position.line}"
                yield f"{dotted(leaf.pointer)} {what} {winner.layer.scope} settings ({place})."


def _layers_with(site: Site, target: Target, ours: JsonDocument) -> list[Layer]:
    """The layers as they are after the change, even in a dry run."""
    others = [layer for layer in read_layers(site) if layer.document.path != target.settings]
    return sorted([*others, judge(target.scope, ours)], key=lambda layer: SETTINGS_SCOPES.index(layer.scope))


def _read_patch(source: str) -> Patch:
    site = site_here()
    if source == "-":
        document: JsonDocument | None = JsonDocument(Path("stdin"), sys.stdin.buffer.read(_MAX_PATCH_BYTES))
    elif source.lstrip().startswith(("[", "{")):
        document = JsonDocument(Path("PATCH"), source.encode(errors="surrogateescape"))
    else:
        document = read_json(site.tree, site.start / source, _MAX_PATCH_BYTES)
    if document is None:
        raise HookctlError(
            f"there is no file {source}", "Give a patch file, - for stdin, or the JSON itself."
        )
    remedy = 'A patch looks like [{"op": "add", "path": "/model", "value": "opus"}].'
    if document.fault:
        raise HookctlError(document.fault.message, remedy, document.position())
    for pointer, words in mismatches(document.value, _PATCH, ()):
        what = f"operation {int(pointer[0]) + 1}: {dotted(pointer[1:]) or 'it'}" if pointer else "a patch"
        raise HookctlError(f"{what} {words}", remedy, document.position(pointer))
    return list(document.value)
