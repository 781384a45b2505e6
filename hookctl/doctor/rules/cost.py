"""Work that is too slow, or too eager, for the event that it is on."""

import re
from collections.abc import Iterator

from hookctl.analysis.shell.known import BUILTINS, PLUMBING
from hookctl.analysis.trace import ProgramStart
from hookctl.claude.events import EVENTS, timeout_of
from hookctl.claude.hooks import Hook
from hookctl.doctor.checkup import Checkup, UnplacedFinding
from hookctl.doctor.hook_facts import fires_on, in_background
from hookctl.files.document import read_json
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import Command, Options, is_known
from hookctl.runtime.shell.programs import PACKAGE_MANAGERS, PACKAGE_RUNNERS

_OPTIONS = r"( -[\w=:/.,-]*+( (\d+|short|line|no))?)*"
_NARROWED = r"--(onlyChanged|changed|lf|last-failed|testmon|picked|findRelatedTests|incremental|version|help)"
_SUITE = (
    rf"(python[\d.]* -m )?(pytest|unittest( discover)?){_OPTIONS}( (\./)?tests?/?| \.)?"
    r"|(npm|pnpm|yarn|bun)( run)? test(:(unit|all|ci|e2e))?"
    r"|jest|vitest( run)?|mocha|playwright test|tox|nox|(bundle exec )?rspec|phpunit|cargo nextest run"
    rf"|(cargo|dotnet|mix|swift|make|just|rake) test|go test{_OPTIONS} \./\.\.\."
    r"|(mvnw?|gradlew?)( -q| clean)* (test|verify|check)"
)
# These are often right after an edit to certain files, so they count only if they run every time.
_CHORE = (
    r"(npm|pnpm|yarn|bun)( run)? (build|ci|install|i|type-?check|lint(:fix)?)"
    r"|(cargo|dotnet|swift|make|just|mvnw?|gradlew?) build"
    r"|(pip3?|python[\d.]* -m pip|brew|apt-get) install .*|docker build .*|tsc|mypy \."
    r"|pre-commit run (-a|--all-files)"
)
_ASKS_A_MODEL = r"claude (.* )?(-p|--print)\b(?s:.*)"
_A_MOMENT = 2  # Seconds in which none of these gets done.
_A_LONG_WAIT = 60
_RUNNERS = {"go", *PACKAGE_MANAGERS, *(runner.split()[0] for runner in PACKAGE_RUNNERS)}


def slow_hook(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        hook = each.hook
        if not _holds_up_often(hook):
            continue
        for step in (step for step in each.trace.steps if _is_outside_work(step)):
            if slow := _slow(checkup, hook, step):
                line = shortened(_line(step.command).replace(checkup.site.start.as_posix(), "."))
                occasion = EVENTS[hook.event].repeats_on
                message = f"`{line}` {slow.message}, and Claude waits for it on every {occasion}."
                yield Finding(each.at(step.position), message, slow.remedy)
                break


def _is_outside_work(step: ProgramStart) -> bool:
    """Not the hook's own script, which has a suffix, or the plumbing around it."""
    name = step.command.name
    return (
        not step.detached
        and name not in BUILTINS
        and name not in PLUMBING
        and not (step.code and step.code.path and step.code.path.suffix)
    )


def _holds_up_often(hook: Hook) -> bool:
    event = EVENTS[hook.event]
    if not event.repeats_on or in_background(hook) or str(hook.fields.get("if")).startswith("Bash("):
        return False
    return not event.has_tool or fires_on(hook, "Bash", "Edit", "Write", "Read")


def _line(command: Command) -> str:
    return " ".join([command.name, *command.arguments])[:300]


def _slow(checkup: Checkup, hook: Hook, step: ProgramStart) -> UnplacedFinding | None:
    command = step.command
    line = re.sub(r" (-C|--prefix) \S+", "", _line(command).replace(checkup.site.start.as_posix(), "."))
    # On Bash, a condition picks out a rare command such as `git commit`. On an edit, only a kind of file.
    always = step.certain or (
        not step.position and bool(step.arms) and all(_lets_all_pass(arm.condition) for arm in step.arms)
    )
    usual = always or (fires_on(hook, "Edit", "Write") and not fires_on(hook, "Bash"))
    whole = f"({_SUITE}|{_CHORE}){_OPTIONS}" if always else f"({_SUITE}){_OPTIONS}"
    if usual and re.fullmatch(whole, line) and not re.search(_NARROWED, line):
        remedy = "Move it to Stop, narrow it to the edited file, or set asyncRewake."
        return UnplacedFinding("covers the whole project", remedy)
    if step.certain and re.fullmatch(r"sleep ([3-9]|[1-9]\d+)s?", line):
        return UnplacedFinding("takes seconds", "Remove it, or set async.")
    if command.name in _RUNNERS and (step.certain or not step.position) and _resolves(checkup, hook, command):
        return UnplacedFinding(
            "looks a package up, which can take seconds", "Install it, and call it directly."
        )
    return None


def _lets_all_pass(condition: str) -> bool:
    """`cd app && ...` and `[ -f tsconfig.json ]` treat all calls alike, where `grep -q x &&` chooses."""
    if re.fullmatch(r"""\s*(for \w+ in [\w ./-]+; do|\[ -[fd] \S*\.json"? \](; then| &&))\s*""", condition):
        return True
    return condition.rstrip().endswith("&&") and not re.search(r"\[|\b(grep|test|jq|case)\b", condition)


def _resolves(checkup: Checkup, hook: Hook, command: Command) -> bool:
    """Whether a package runner goes to the network, and does not just start what is installed."""
    line = _line(command)
    if re.search(r"--(no-install|no|offline|prefer-offline)( |$)", line):
        return False
    if re.search(r"@(latest|next|alpha|beta|canary)\b|--refresh|^\w+ dlx |^pipx run |^uvx [^@=]*$", line):
        return True
    package = next((word for word in command.arguments if not word.startswith("-")), "")
    name = re.sub(r"(?<=.)@.*", "", package)
    if command.name not in ("npx", "bunx") or not is_known(name) or _is_installed(checkup, name):
        return False
    if package == name and checkup.has_program(name):
        return False
    return not {"-y", "--yes"}.isdisjoint(command.arguments) or hook.event == "PreToolUse"


def _is_installed(checkup: Checkup, name: str) -> bool:
    site = checkup.site
    manifest = read_json(site.tree, site.start / "package.json")
    package = {"tsc": "typescript"}.get(name, name)
    declared = manifest is not None and f'"{package}"' in manifest.text
    return declared or name in site.tree.names(site.start / "node_modules/.bin")


def short_timeout(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        hook = each.hook
        limit = timeout_of(hook.event, hook.fields, in_plugin=hook.scope == "plugin")
        steps = (step for step in each.trace.steps if not step.detached and _outlasts(step, limit))
        if in_background(hook) or not (step := next(steps, None)):
            continue
        line = shortened(_line(step.command))
        message = f"This {hook.event} hook is killed after {limit:g} s, and `{line}` takes longer."
        remedy = 'Give the handler a longer "timeout", in seconds.'
        if hook.scope == "plugin" and EVENTS[hook.event].caps_plugins:
            remedy = (
                "A plugin cannot lengthen that limit: start the work in the background, with nohup and &."
            )
        yield Finding(each.at(step.position), message, remedy, evidence=line)


def _outlasts(step: ProgramStart, limit: float) -> bool:
    line = _line(step.command)
    if found := re.fullmatch(r"sleep (\d+(\.\d+)?)s?", line):
        is_a_retry = any(arm.kind in ("loop", "error") for arm in step.arms)
        return float(found[1]) >= limit and not is_a_retry
    if step.command.name == "curl" and limit <= _A_MOMENT:  # Its author expects it to take that long.
        allowed = Options(step.command.arguments, "-m --max-time").value("-m", "--max-time")
        return allowed.isdecimal() and len(allowed) < 9 and int(allowed) >= _A_LONG_WAIT
    return limit <= _A_MOMENT and bool(re.fullmatch(f"({_SUITE}|{_CHORE}){_OPTIONS}|{_ASKS_A_MODEL}", line))


def import_removal(checkup: Checkup) -> Iterator[Finding]:
    message = "`ruff --fix` deletes an import that Claude adds in one edit to use in the next."
    for each in checkup.traced:
        if each.hook.event != "PostToolUse":
            continue
        for step in each.trace.steps:
            fixes = step.command.name == "ruff" and "--fix" in step.command.words
            if fixes and not re.search("F401|select|fixable", _line(step.command)):
                yield Finding(each.at(step.position), message, "Add `--unfixable F401`, or fix on Stop.")
