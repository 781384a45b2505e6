"""Linters, compilers and other tools, called in a way that does not do what the hook is there for."""

import re
from collections.abc import Iterator
from itertools import islice

from hookctl.doctor.checkup import Checkup, Traced, UnplacedFinding
from hookctl.doctor.rules.dead_tests import counts_or_zero
from hookctl.findings import Finding
from hookctl.runtime.shell import Command, Options, is_known

_NOT_IN_ESLINT_9 = ("compact", "unix", "checkstyle", "junit", "tap", "visualstudio")
_TSC_VALUED = "--target --module --moduleResolution --jsx --lib --types --outDir --tsBuildInfoFile"
_KEEPS_ADDED_LINES = r"\^\\?\+|\^\[\+|startsW?w?ith\(.\+|added"


def misused_tool(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        if each.hook.scope in ("project", "local"):
            yield from islice(_misuses(checkup, each), 2)


def _misuses(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    for step in each.trace.steps:
        check = _CHECKS.get(step.command.name)
        if check and (problem := check(checkup, each, step.command)):
            yield Finding(each.at(step.position), *problem, evidence=step.command.name)
    for source in each.trace.shells:
        for found, variable in counts_or_zero(source):
            if re.search(f"echo .*{variable}", source.text) and not re.search(f"{variable} -", source.text):
                message = f"With no match, {found[1]} holds two lines of 0, and both are printed."
                yield Finding(each.at(source.position_of(found.start())), message, "Write `|| true`.")


def _npm(checkup: Checkup, each: Traced, command: Command) -> UnplacedFinding | None:
    is_at_the_root = command.folder == checkup.site.start.as_posix() and "package.json" in checkup.top_names
    has_a_lock = "package-lock.json" in checkup.top_names or each.trace.mentions("package-lock")
    if (
        command.arguments[:1] == ["ci"]
        and is_at_the_root
        and not has_a_lock
        and "--prefix" not in command.words
    ):
        problem = "The project has no package-lock.json, so `npm ci` fails."
        return UnplacedFinding(problem, "Use the project's own package manager, or `npm install`.")
    return None


def _eslint(checkup: Checkup, each: Traced, command: Command) -> UnplacedFinding | None:
    for name in Options(command.arguments, "-f --format").values("-f", "--format"):
        versions = checkup.package_versions if name in _NOT_IN_ESLINT_9 else {}
        is_recent = re.match(r"\D*(9|\d\d)", versions.get("eslint", ""))
        if is_recent and f"eslint-formatter-{name}" not in versions:
            problem = f"Since version 9 ESLint has no {name} format, so this fails and reports nothing."
            return UnplacedFinding(problem, "Leave the option out, or use json.")
    return None


def _tsc(checkup: Checkup, each: Traced, command: Command) -> UnplacedFinding | None:
    options = Options(command.arguments, _TSC_VALUED)
    files = [word for word in options.operands if not is_known(word) and "file" in word.written.lower()]
    has_settings = any(word in ("-p", "--project", "-b", "--build", "--target") for word in command.arguments)
    if files and not has_settings and "tsconfig.json" in checkup.top_names:
        problem = "Given a file, tsc does not use tsconfig.json, so it reports errors that are none."
        return UnplacedFinding(problem, "Run `tsc --noEmit` on the project.")
    return None


def _rustfmt(checkup: Checkup, each: Traced, command: Command) -> UnplacedFinding | None:
    is_told = each.trace.mentions("edition") or checkup.top_names & {"rustfmt.toml", ".rustfmt.toml"}
    if "Cargo.toml" in checkup.top_names and Options(command.arguments).operands and not is_told:
        problem = "rustfmt does not read Cargo.toml, so it assumes the 2015 edition and rejects `async fn`."
        return UnplacedFinding(problem, "Pass --edition, or use `cargo fmt`.")
    return None


def _git(checkup: Checkup, each: Traced, command: Command) -> UnplacedFinding | None:
    """A scan for secrets in all that a diff prints."""
    words, texts = command.arguments, each.trace.texts
    if words[:2] not in (["diff", "--cached"], ["diff", "--staged"]) or each.hook.event != "PreToolUse":
        return None
    if any(word.startswith(("--name", "--quiet", "--stat", "--num", "--short", "--check")) for word in words):
        return None
    is_a_scan = any(re.search(r"(?i)secret|api.{0,5}key", text) for text in texts)
    if is_a_scan and not any(re.search(_KEEPS_ADDED_LINES, text) for text in texts):
        problem = "The diff holds removed lines too, so a commit that takes a secret out is also flagged."
        return UnplacedFinding(problem, "Keep only the lines that start with +.")
    return None


_CHECKS = {"npm": _npm, "eslint": _eslint, "tsc": _tsc, "rustfmt": _rustfmt, "git": _git}
