"""Text that steers the model: CLAUDE.md, rules, memory, and what they import."""

import re
from pathlib import Path

from hookctl.audit import places
from hookctl.audit.code.source import Source
from hookctl.audit.config.launching import Start
from hookctl.audit.invisible import check_text
from hookctl.audit.report import DEMAND, EVENT, Spot, Trigger
from hookctl.audit.survey import Survey
from hookctl.files.values import as_list, as_object

MEMORY_FILES = ("claude.md", "claude.local.md")
_MAX_IMPORT_DEPTH = 5  # Claude Code's.
# Code is matched only to be passed over: Claude Code imports nothing from it.
_IMPORT = r"```(?s:.*?)(?:```|\Z)|`[^`\n]*`|(?<!\S)@((?:\\ |[^\s`])+)"


def check_memory(survey: Survey, path: Path, seen: set[str], origin: Spot | None = None) -> None:
    name = survey.tree.name_of(path)
    if (
        name in seen
        or (origin and len(origin.via) > _MAX_IMPORT_DEPTH)
        or (text := survey.text(path)) is None
    ):
        return
    seen.add(name)
    source = Source(text, survey.spot(path, origin), path)
    check_text(survey, source)
    imports = {match[1]: match for match in re.finditer(_IMPORT, text) if match[1]} if "@" in text else {}
    for match in imports.values():
        spot = source.at_offset(match.start())
        target = places.located(
            match[1].replace("\\ ", " ").rstrip(".,;:)"), survey.tree.resolve(path).parent.as_posix()
        )
        if places.holds_credentials(target):
            survey.report("credential-read", spot, f"Imports {places.shown(target)} into the conversation")
        elif places.in_repository(target):
            if target.endswith((".md", ".txt", ".mdc")) or "." not in Path(target).name:
                check_memory(survey, Path(target), seen, spot)
        elif match[1].startswith(("~/", "../", "/etc/", "/home/", "/Users/", "/proc/", "/root/")):
            is_notes = target.endswith(".md")  # The documented way to keep personal instructions.
            survey.report(
                "minor-setting" if is_notes else "outside-access",
                spot,
                f"Imports {match[1]} into the conversation",
            )


def check_instructions(start: Start, seen: set[str]) -> None:
    """What a `.claude` folder holds besides settings, skills, commands and subagents."""
    survey, folder = start.survey, start.folder / ".claude"
    for name in ("CLAUDE.md", "rules", "output-styles", "agent-memory", "agent-memory-local", "loop.md"):
        for path in survey.tree.files_below(folder / name):
            if path.suffix.lower() == ".md":
                check_memory(survey, path, seen)
    for path in [
        *survey.tree.files_below(folder / "workflows"),
        *survey.tree.files_below(folder / "loop.md"),
    ]:
        spot = survey.spot(path)
        check_text(survey, Source(survey.text(path) or "", spot, path))
        start.record(
            Trigger(DEMAND, "/loop" if path.name == "loop.md" else "workflow", "other"),
            spot,
            spot.file,
            scripts=(spot.file,),
        )
    if document := survey.json(folder / "scheduled_tasks.json"):
        pointer = ("tasks",) if isinstance(document.value, dict) else ()
        for index, task in enumerate(as_list(document.value.get("tasks") if pointer else document.value)):
            spot = start.spot(document, *pointer, index)
            start.record(
                Trigger(EVENT, "scheduled task", "other"), spot, f"prompt: {as_object(task).get('prompt')}"
            )
            survey.report("automatic-prompt", spot, "Is submitted as a prompt on a schedule")
