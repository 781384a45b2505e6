"""Tasks and projects that a hook asks a tool for, and that are not there."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from hookctl.analysis.trace import ProgramStart
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import is_known

_ELSEWHERE = ("--prefix", "--workspace", "-w", "-C", "--dir", "--filter", "-F", "-r", "--cwd", "--if-present")


def missing_tasks(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        if each.hook.scope in ("project", "local"):
            steps = (step for step in each.trace.steps if step.command.name in ("npm", "tsc"))
            yield from islice((found for step in steps for found in _missing(checkup, each, step)), 1)


def _missing(checkup: Checkup, each: Traced, step: ProgramStart) -> Iterator[Finding]:
    """A hook that names the file itself has most likely looked first."""
    command, site = step.command, checkup.site
    words = command.arguments
    if not is_known(" ".join([command.folder, *words])) or Path(command.folder) != site.start:
        return
    if command.name == "npm" and words[:1] == ["run"] and not each.trace.mentions("package.json"):
        name = next((word for word in words[1:] if not word.startswith("-")), "")
        scripts = checkup.package_scripts
        if (
            name
            and scripts
            and name not in scripts
            and not any(word.startswith(_ELSEWHERE) for word in words)
        ):
            message = f"package.json has no script named {shortened(name)}, so this command fails."
            yield Finding(each.at(step.position), message, "Add it, or correct the name.", severity="warning")
    is_bare = set(words) <= {"--noEmit", "--pretty", "false", "--skipLibCheck"}
    if command.name == "tsc" and is_bare and site.start == site.root and not each.trace.mentions("tsconfig"):
        has_project = "tsconfig.json" in checkup.top_names or each.trace.mentions("cd ")
        if not has_project and any(
            "tsconfig.json" in site.tree.names(site.start / name) for name in checkup.top_names
        ):
            message = "There is no tsconfig.json at the project's root, so tsc checks nothing."
            yield Finding(each.at(step.position), message, "Name the project with -p.", severity="warning")
