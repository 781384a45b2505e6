"""Formats the edited file with the project's own Biome."""

from hookctl.runtime.edits import SCRIPT_SUFFIXES
from hookctl.runtime.formatting import Formatter

SIGNS = dict.fromkeys(("biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"), "")
OTHER_SUFFIXES = (".json", ".jsonc", ".css", ".graphql", ".gql", ".html", ".vue", ".svelte", ".astro")


class Biome(Formatter):
    tool = "biome"
    suffixes = SCRIPT_SUFFIXES + OTHER_SUFFIXES
    arguments = ("format", "--write", "--colors=off", "--no-errors-on-unmatched", "--max-diagnostics=3")
    signs = SIGNS
    needs_sign = True


handle = Biome().handle
