"""Work that is too slow, or too eager, for the event that it is on."""

import re
from collections.abc import Iterator

from hookctl.claude.events import TOOL_EVENTS
from hookctl.doctor.checkup import Checkup, Traced, fires_on, in_background
from hookctl.doctor.finding import Flaw, shortened
from hookctl.doctor.tracing.trace import Step
from hookctl.files.document import MAX_BYTES, read_json
from hookctl.runtime.shell import Command, is_known

_FREQUENT = {
    **dict.fromkeys(("PreToolUse", "PostToolUse"), "call that it matches"),
    "PostToolBatch": "batch of calls",
    "UserPromptSubmit": "prompt",
    "MessageDisplay": "piece of a reply",
}
_MANAGERS = "(npm|pnpm|yarn|bun)"
_FETCHES = rf"(npx|bunx|pnpx|uvx|{_MANAGERS} (dlx|exec|x)|pipx run|go run|deno run)\b"
# A whole project's worth of work, with nothing after it but options.
_WHOLE = (
    rf"((python[\d.]* -m )?(pytest|unittest( discover)?)( tests?/?| \.)?|{_MANAGERS}( run)? (t|test|build|ci|install)"
    r"|jest|vitest( run)?|mocha|playwright test|tox|nox|rspec|phpunit|(cargo|dotnet|mix|swift|make|just|rake) (test|build)"
    r"|cargo nextest run|go (test|build) \./\.\.\.|(mvnw?|gradlew?)( clean)? (test|build|verify|check|install)"
    r"|docker build \.|pre-commit run(?= (-a|--all-files)))( --?[\w=:/.,-]*( (\d+|short|line|no))?)*"
)
_NARROWED = (
    r"--(onlyChanged|changed|lf|last-failed|testmon|picked|findRelatedTests|version|collect-only|help)"
)


def slow_hook(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        hook = each.hook
        if hook.event not in _FREQUENT or in_background(hook) or not _fires_often(each):
            continue
        for step in each.trace.steps:
            line = " ".join([step.command.name, *step.command.arguments])
            if (
                step.certain or (fires_on(hook, "Edit", "Write") and not fires_on(hook, "Bash"))
            ) and _is_whole(step, line):
                message = f"`{shortened(line)}` covers the whole project, and Claude waits for it on every {_FREQUENT[hook.event]}."
                yield Flaw(
                    each.at(step.place),
                    message,
                    "Move it to Stop, narrow it to the edited file, or set asyncRewake.",
                )
                break
            if (
                re.match(_FETCHES, line)
                and (step.certain or not step.place)
                and _resolves(checkup, each, step.command, line)
            ):
                message = f"`{shortened(line)}` looks a package up, which can take seconds, on every {_FREQUENT[hook.event]}."
                yield Flaw(each.at(step.place), message, "Install the program, and call it directly.")
                break


def _fires_often(each: Traced) -> bool:
    hook = each.hook
    if hook.event not in TOOL_EVENTS:
        return True
    return fires_on(hook, "Bash", "Edit", "Write", "Read") and not str(hook.fields.get("if")).startswith(
        "Bash("
    )


def _is_whole(step: Step, line: str) -> bool:
    # A script that changes folder for each file runs one package's tests.
    return (
        bool(re.fullmatch(_WHOLE, line[:300]))
        and not re.search(_NARROWED, line)
        and (is_known(step.command.folder) or not step.command.node)
    )


def _resolves(checkup: Checkup, each: Traced, command: Command, line: str) -> bool:
    """Whether a package runner goes to the network, and does not just start what the project has."""
    if re.search(r"--(no-install|no|offline|prefer-offline)( |$)", line):
        return False
    if re.search(r"@(latest|next|alpha|beta|canary)\b|--refresh|--reload", line) or re.match(
        r"\w+ dlx|pipx", line
    ):
        return True
    package = next((word for word in command.arguments if not word.startswith("-")), "")
    if command.name != "npx" or not is_known(package):
        return False
    name, site = re.sub(r"(?<=.)@.*", "", package), checkup.site
    manifest = read_json(site.tree, site.start / "package.json", MAX_BYTES)
    declared = manifest is not None and f'"{"typescript" if name == "tsc" else name}"' in manifest.text
    if declared or name in site.tree.names(site.start / "node_modules/.bin"):
        return False
    return not {"-y", "--yes"}.isdisjoint(command.arguments) or (
        each.hook.event == "PreToolUse" and name not in ("tsx", "ts-node")
    )


def import_removal(checkup: Checkup) -> Iterator[Flaw]:
    for each in checkup.traced:
        for step in each.trace.steps if each.hook.event == "PostToolUse" else ():
            words = step.command.words
            if (
                step.command.name == "ruff"
                and "--fix" in words
                and not re.search("F401|select|fixable", " ".join(words))
            ):
                message = "`ruff --fix` deletes an import that Claude adds in one edit to use in the next."
                yield Flaw(each.at(step.place), message, "Add `--unfixable F401`, or fix on Stop.")
