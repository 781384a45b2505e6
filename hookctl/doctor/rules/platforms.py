"""Commands in shared hooks that only some teammates' systems have."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from hookctl.analysis.trace import ProgramStart
from hookctl.doctor.checkup import Checkup, Traced
from hookctl.doctor.hook_facts import is_shared
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import Options

# For each program, how a command line starts that needs GNU's tools or bash 4; and one that needs BSD's.
_NOT_ON_MACOS = {
    **{name: name for name in ("timeout", "flock", "tac", "mapfile", "readarray")},
    **{name: f"{name} -A" for name in ("declare", "local")},
    "grep": r"grep (-\w+ )?-[a-z]*P[a-z]*",
    "sed": r"sed -i(?! '')",
    "date": r"date (-u )?-d",
    "head": r"head -n -\d+",
    "stat": r"stat -c\S*",
    "realpath": r"realpath (-m|--relative-to)\S*",
}
_NOT_ON_LINUX = {
    "sed": "sed -i ''",
    "date": r"date (-u )?-[jv]\S*",
    "stat": r"stat -f ?%\w",
    "md5": "md5",
}
_BSD_STAT_FIRST = r"""\$\(stat -f ["']?%\w[^\n|)]*\|\| *stat -c"""
_MINDS_BACKSLASHES = r"""\\\\[/'"|\]]|/\\\\|cygpath|as_posix|os\.sep|path\.sep|chr\(92"""
_ASKS_WHICH_SYSTEM = (
    r"(?<!\|)uname|OSTYPE|BASH_VERSI|gtimeout|--version|(command -v|which|type) (timeout|flock|tac|md5)"
)


def linux_only(checkup: Checkup) -> Iterator[Finding]:
    yield from _lacking(checkup, _NOT_ON_MACOS, "macOS has no `{}` unless one installs it")
    for each in (each for each in checkup.traced if is_shared(each.hook)):
        yield from islice(_gnu_sed_patterns(each), 1)


def _gnu_sed_patterns(each: Traced) -> Iterator[Finding]:
    for step in (step for step in each.trace.steps if step.command.name == "sed"):
        options = Options(step.command.arguments, "-e")
        program = " ".join(options.values("-e") or options.operands[:1])
        lacking = [r"\b", r"\w", r"\s", *(() if options.has("-E", "-r") else (r"\?", r"\+"))]
        escape = next((escape for escape in lacking if escape in re.findall(r"\\.", program)), None)
        if escape and not _minds_the_system(each, "sed"):
            message = f"The sed of macOS has no {escape}, so there this pattern misses."
            remedy = "Use -E, and classes such as [[:space:]]."
            yield Finding(each.at(step.position), message, remedy, evidence=escape)


def macos_only(checkup: Checkup) -> Iterator[Finding]:
    yield from _lacking(checkup, _NOT_ON_LINUX, "Linux has no `{}` in this form")
    message = "On Linux, `stat -f` prints facts about the disk before it fails, and they spoil the value."
    for each in (each for each in checkup.traced if is_shared(each.hook)):
        for source in each.trace.shells:
            if "stat -f" in source.text and (found := re.search(_BSD_STAT_FIRST, source.text)):
                yield Finding(each.at(source.position_of(found.start())), message, "Try `stat -c` first.")


def unix_only(checkup: Checkup) -> Iterator[Finding]:
    for each in (each for each in checkup.traced if is_shared(each.hook)):
        for found in islice(chain(_slash_in_a_path(each), _shim_without_a_shell(each)), 1):
            if checkup.uses_windows:
                yield found


def _slash_in_a_path(each: Traced) -> Iterator[Finding]:
    tests = (test for test in each.trace.comparisons if test.field == ("tool_input", "file_path"))
    for test in islice((test for test in tests if re.search(r"\w\\?/", test.text)), 1):
        if not any(re.search(_MINDS_BACKSLASHES, text) for text in each.trace.texts):
            message = f"On Windows file_path has backslashes, so there {shortened(test.text, 40)} misses."
            yield Finding(each.at(test.position), message, "Turn the backslashes into slashes first.")


def _shim_without_a_shell(each: Traced) -> Iterator[Finding]:
    """There npx and the like are .cmd files, which only a shell finds."""
    for step in (step for step in each.trace.steps if step.command.words[0] in ("npx", "npm", "pnpm")):
        name = step.command.words[0]
        is_direct = re.search(
            rf"""(spawn|execFile|run|Popen)\w*\(\[?["']{name}["']""", each.line_at(step.position)
        )
        if is_direct and not any(map(each.trace.mentions, ("shell:", "shell=", "win32"))):
            message = f"On Windows {name} is a .cmd file, so without a shell it does not start there."
            yield Finding(each.at(step.position), message, "Start the tool's own script with node.")


def _lacking(checkup: Checkup, forms: dict[str, str], problem: str) -> Iterator[Finding]:
    for each in (each for each in checkup.traced if is_shared(each.hook)):
        for step, form in _uses(each, forms):
            if not _minds_the_system(each, step.command.name):
                message = f"{problem.format(form)}, so there this command fails."
                yield Finding(
                    each.at(step.position), message, "Do without it, or test for it first.", evidence=form
                )
                break


def _uses(each: Traced, forms: dict[str, str]) -> Iterator[tuple[ProgramStart, str]]:
    for step in each.trace.steps:
        name, line = step.command.name, " ".join(word or "''" for word in step.command.words[:3])
        if name in forms and (found := re.match(rf"{forms[name]}(?= |$)", line)):
            yield step, found[0]


def _minds_the_system(each: Traced, program: str) -> bool:
    """It asks which one it is on, or tries the program in both forms."""
    tables = (_NOT_ON_LINUX, _NOT_ON_MACOS)
    has_both = all(any(step.command.name == program for step, _ in _uses(each, forms)) for forms in tables)
    if program in ("declare", "local", "mapfile", "readarray"):  # To know the system brings no newer bash.
        return each.trace.mentions("BASH_VERSI")
    has_both |= program == "md5" and each.trace.mentions("md5sum")
    return has_both or any(re.search(_ASKS_WHICH_SYSTEM, text) for text in each.trace.texts)
