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
    untrusted: bool

    def awaited_key(self, source: Source) -> Pointer | None:
        """The key above a value that takes effect only once the folder is trusted."""
        if self.untrusted and source.layer.scope == "project":
            return next((key for key in (source.pointer[:1], source.pointer[:2]) if key in NEEDS_TRUST), None)
        return None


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
    return Origins(settings, leaves, ignored, losses, trust_of(site) == Trust.NONE)


def _part(merged: Merged, key: Pointer) -> tuple[Json, list[Leaf]]:
    """Lists are merged whole, since an item's index depends on every file."""
    whole = next((key[:end] for end, step in enumerate(key) if end and str(step).isdecimal()), key)
    value, leaves = merged.leaves(*map(str, whole))
    if value_at(value, key[len(whole) :], MISSING) is MISSING:
        return {}, []
    for step in reversed(whole):
        value = {step: value}
    return value, leaves if whole == key else [leaf for leaf in leaves if overlaps(leaf.pointer, key)]
