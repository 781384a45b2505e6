"""Linters, compilers and other tools, called in a way that does not do what the hook is there for."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from hookctl.doctor.checkup import Checkup, Traced, UnplacedFinding
from hookctl.doctor.rules.shell_tests import counts_or_zero
from hookctl.doctor.verdicts import can_block
from hookctl.files.document import read_json
from hookctl.findings import Finding, shortened
from hookctl.runtime.shell import Command, Options, is_known
from hookctl.runtime.shell.programs import PACKAGE_MANAGERS

_NOT_IN_ESLINT_9 = ("compact", "unix", "checkstyle", "junit", "tap", "visualstudio")
_USUAL_SCRIPT = r"(lint|format|type-?check|check|verify)([:-][\w:-]+)?|(test|build):[\w:-]+"
_SEEKS_THE_SCRIPT = ("package.json", "cwd", "--if-present", "--workspace", "--prefix", "--filter")
_TSC_VALUED = "--target --module --moduleResolution --jsx --lib --types --outDir --tsBuildInfoFile"
_NOT_EXPORTED = r"""\becho ["']?(?!PATH)([A-Z]\w*)=[^\n]*>> *"?\$\{?CLAUDE_ENV_FILE"""
_KEEPS_ADDED_LINES = r"\^\\?\+|\^\[\+|startsW?w?ith\(.\+|added"
# A word that a script must hold, the slip, a message and a remedy.
_PYTHON_SLIPS = (
    (
        "lstrip(",
        r"""(?m)^[^#\n]*(?P<slip>\.lstrip\(["']\./["']\))""",
        'lstrip("./") takes off every leading dot and slash, so .env becomes env.',
        'Write removeprefix("./").',
    ),
    (
        "--porcelain",
        r"(?s)\A(?=.*\bline\[(3:|:2|0)\]).*?(?P<slip>stdout\.strip\(\))",
        "strip() takes the space off the first line of `git status --porcelain`, and shifts its columns.",
        "Use stdout.splitlines().",
    ),
)


def misused_tool(checkup: Checkup) -> Iterator[Finding]:
    for each in checkup.traced:
        if each.hook.scope in ("project", "local"):
            yield from islice(_misuses(checkup, each), 2)


def _misuses(checkup: Checkup, each: Traced) -> Iterator[Finding]:
    for step in each.trace.steps:
        check = _CHECKS.get(step.command.name)
        if step.command.name in PACKAGE_MANAGERS and (problem := _absent_script(checkup, each, step.command)):
            yield Finding(each.at(step.position), *problem, evidence=step.command.name)
        if check and (problem := check(checkup, each, step.command)):
            yield Finding(each.at(step.position), *problem, evidence=step.command.name)
    for hint, pattern, message, remedy in _PYTHON_SLIPS:
        yield from (Finding(position, message, remedy) for position, _ in each.search(pattern, hint))
    for source in each.trace.shells:
        if "CLAUDE_ENV_FILE" in source.text and (found := re.search(_NOT_EXPORTED, source.text)):
            message = f"Without `export`, {found[1]} does not reach the programs that Claude runs."
            yield Finding(
                each.at(source.position_of(found.start())), message, f"Write `export {found[1]}=...`."
            )
        for found, variable in counts_or_zero(source):
            is_a_number = re.search(rf"{variable} -|\(\(.*\b{found[1]}\b", source.text)
            if re.search(variable, source.text) and not is_a_number:
                message = f"With no match, {found[1]} holds two lines of 0, and both are printed."
                yield Finding(each.at(source.position_of(found.start())), message, "Write `|| true`.")


def _absent_script(checkup: Checkup, each: Traced, command: Command) -> UnplacedFinding | None:
    scripts, name = checkup.package_scripts, _script_run_by(command)
    is_at_the_root = command.folder == checkup.site.start.as_posix() and scripts
    if not is_at_the_root or not re.fullmatch(_USUAL_SCRIPT, name) or name in scripts:
        return None
    # A hook that looks for the script first, or elsewhere, is wrong only if it misspells one that is here.
    is_careful = any(map(each.trace.mentions, _SEEKS_THE_SCRIPT))
    alike = [script for script in scripts if _letters(script) == _letters(name)]
    if is_careful and all(map(each.trace.mentions, alike)):
        return None
    problem = f"package.json has no script {shortened(name)}, so this runs nothing."
    return UnplacedFinding(problem, "Name one that it has.")


def _script_run_by(command: Command) -> str:
    """npm needs `run` before the name, and the others do not."""
    first, second, *_ = *command.arguments, "", ""
    if first == "run":
        return second
    return "" if command.name == "npm" else first


def _letters(name: str) -> str:
    return re.sub("[-:_]", "", name)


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
    if not options.operands and not has_settings and _only_refers(checkup, command.folder):
        problem = "tsconfig.json only refers to others, so without -b tsc checks no file and always passes."
        return UnplacedFinding(problem, "Run `tsc -b`.")
    if files and not has_settings and "tsconfig.json" in checkup.top_names:
        problem = "Given a file, tsc does not use tsconfig.json, so it reports errors that are none."
        return UnplacedFinding(problem, "Run `tsc --noEmit` on the project.")
    return None


def _only_refers(checkup: Checkup, folder: str) -> bool:
    """As in Vite's templates. The file may hold comments."""
    document = read_json(checkup.site.tree, Path(folder, "tsconfig.json")) if is_known(folder) else None
    text = document.text if document else ""
    return bool(re.search(r'"files":\s*\[\s*\]', text)) and '"references"' in text and '"include"' not in text


def _prettier(checkup: Checkup, each: Traced, command: Command) -> UnplacedFinding | None:
    is_fed = "xargs" in command.via or bool(command.stdin.commands)
    if command.arguments in (["--write"], ["-w"]) and not is_fed:
        problem = "prettier is given no file, so it formats none."
        return UnplacedFinding(problem, "Use `hookctl add prettier`, which passes the edited one.")
    return None


def _jq(checkup: Checkup, each: Traced, command: Command) -> UnplacedFinding | None:
    words = command.arguments
    values = (value for flag, value in zip(words, words[2:], strict=False) if flag == "--arg")
    if any(re.search(r"[:.]\\n", value) for value in values) and not each.trace.mentions("gsub"):
        problem = r"In double quotes \n is no line break, and --arg keeps it as a backslash and an n."
        return UnplacedFinding(problem, r"Write $'\n', or a real line break.")
    if found := re.search(r"\.\w+ *// *true\b", " ".join(words)):
        problem = f"jq's // takes false for absent too, so {found[0]} is never false."
        return UnplacedFinding(problem, "Write `.NAME != false`.")
    return None


def _rustfmt(checkup: Checkup, each: Traced, command: Command) -> UnplacedFinding | None:
    is_told = each.trace.mentions("edition") or checkup.top_names & {"rustfmt.toml", ".rustfmt.toml"}
    if "Cargo.toml" in checkup.top_names and Options(command.arguments).operands and not is_told:
        problem = "rustfmt does not read Cargo.toml, so it assumes the 2015 edition and rejects `async fn`."
        return UnplacedFinding(problem, "Pass --edition, or use `cargo fmt`.")
    return None


def _semgrep(checkup: Checkup, each: Traced, command: Command) -> UnplacedFinding | None:
    if not {"--error", "--json", "ci", "--version"} & {*command.arguments} and can_block(each.trace):
        return UnplacedFinding("Without --error, semgrep exits with 0 whatever it finds.", "Add --error.")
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


_CHECKS = {
    "npm": _npm,
    "prettier": _prettier,
    "jq": _jq,
    "eslint": _eslint,
    "tsc": _tsc,
    "rustfmt": _rustfmt,
    "semgrep": _semgrep,
    "git": _git,
}
