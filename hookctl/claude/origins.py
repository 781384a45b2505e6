"""The effective settings, or one scope's, with the origin of each value and what is ignored."""

from typing import NamedTuple

from hookctl.claude.keys import NEEDS_TRUST
from hookctl.claude.merge import Leaf, Merged, Source, merge_for_reading
from hookctl.claude.problems import Problem
from hookctl.claude.settings import read_layers
from hookctl.claude.site import Site
from hookctl.claude.trust import Trust, trust_of
from hookctl.files.values import MISSING, Json, Pointer, overlaps, value_at


class Origins(NamedTuple):
    settings: Json  # Only the part that holds the key.
    leaves: list[Leaf]
    ignored: list[tuple[Source, str]]
    losses: list[Problem]
    awaited: list[Pointer]  # The project's keys that take effect only once the folder is trusted.


def origins_of(site: Site, key: Pointer, scope: str | None) -> Origins:
    """One scope is given as it is written, with what Claude Code ignores of it."""
    scope = "user" if scope == "project" and site.is_config(site.start / ".claude") else scope
    effective = merge_for_reading(site, read_layers(site))
    layers = [layer for layer in effective.layers if scope in (None, layer.scope)]
    ignored = [
        (source, reason)
        for source, reason in effective.ignored()
        if scope in (None, source.layer.scope) and overlaps(source.pointer, key)
    ]
    settings, leaves = _part(Merged(layers, Trust.FULL, as_written=True) if scope else effective, key)
    losses = [layer.loss for layer in layers if layer.loss]
    shared = next((layer.written for layer in layers if layer.scope == "project" and not layer.loss), {})
    awaited = [place for place in NEEDS_TRUST if value_at(shared, place) and overlaps(place, key)]
    return Origins(settings, leaves, ignored, losses, awaited if awaited and not trust_of(site) else [])


def _part(merged: Merged, key: Pointer) -> tuple[Json, list[Leaf]]:
    """Lists are merged whole, since an item's index depends on every file."""
    whole = next((key[:end] for end, step in enumerate(key) if end and str(step).isdecimal()), key)
    value, leaves = merged.leaves(*map(str, whole))
    if value_at(value, key[len(whole) :], MISSING) is MISSING:
        return {}, []
    for step in reversed(whole):
        value = {step: value}
    return value, leaves if whole == key else [leaf for leaf in leaves if overlaps(leaf.pointer, key)]
