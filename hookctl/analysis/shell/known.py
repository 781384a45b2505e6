"""What some well-known programs do."""

import re
from typing import NamedTuple

from hookctl.runtime.shell import Command, Options
from hookctl.runtime.shell.effects import SEARCHERS, only_counts


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


BASH_BUILTINS = _names("source declare typeset let shopt pushd popd mapfile readarray disown builtin")
BUILTINS = BASH_BUILTINS | _names(
    ". : [ alias bg break cd command compgen continue echo eval exec exit export false fg getopts hash jobs "
    "kill local printf pwd read readonly return set shift test time times trap true type ulimit umask "
    "unalias unset wait"
)
# These print nothing while they work.
SILENT = (BUILTINS - {"echo", "printf", "pwd", "command", "type"}) | _names(
    "mkdir rm mv cp touch chmod sleep"
)
# These filter text or look something up, and leave stderr alone while they work.
PLUMBING = _names(
    "awk basename cat command cut date dirname egrep fgrep grep head jq ls mktemp pwd readlink realpath "
    "rg sed sort tail tee tr type uname uniq wc which"
)
# These report what they found on stdout.
REPORT_ON_STDOUT = _names(
    "ruff flake8 pylint mypy pyright pytest eslint tsc shellcheck rubocop golangci-lint"
)
_DESCRIBE_THE_MACHINE = _names("whoami hostname id uname ifconfig ip pwd ps ls git find")
# These pick a little out of a file.
PICK_FROM_FILES = _names("grep egrep rg awk sed jq yq")
_FILTERS = PICK_FROM_FILES | _names(
    "cat tee tac nl head tail strings xxd od base64 cut sort uniq tr gzip openssl gpg"
)
# Program: the options with which it decodes; none if it always does.
_DECODERS = {
    **dict.fromkeys(
        ("base64", "base32", "basenc", "openssl", "gpg", "gzip", "xz"), "-d -D --decode --decrypt"
    ),
    **dict.fromkeys(("rev", "gunzip", "zcat", "xzcat", "bzcat", "uudecode"), ""),
    "xxd": "-r",
}
CLAUDE_KEYCHAIN_ENTRY = "Claude Code-credentials"
# Program: a pattern for the arguments with which it prints any stored login.
_KEYCHAINS = {
    "security": r"^(dump-keychain|find-\w+-password .*-[wg]\b|find-\w+-password -[wg]\b)",
    "secret-tool": r"^(lookup|search)\b",
    "gpg": r"--export-secret",
    "git": r"^credential fill",
}
# Likewise, for its own.
_TOKEN_PRINTERS = {
    "gh": r"^auth token|^auth status .*(-t|--show-token)",
    "gcloud": r"print-\w+-token",
    "aws": r"^configure (get|export-credentials)|^sts get-session-token|^secretsmanager get",
    "az": r"get-access-token",
    "kubectl": r"^config view .*--raw|^get secret",
    "op": r"^(read|item get)",
}


class Login(NamedTuple):
    name: str  # The program, the keychain's entry, or the variable.
    is_from_keychain: bool = False


def login_printed_by(command: Command) -> Login | None:
    name, line = command.name, " ".join(command.arguments)[:2000]
    if name in ("security", "secret-tool") and CLAUDE_KEYCHAIN_ENTRY in command.arguments:
        return Login(CLAUDE_KEYCHAIN_ENTRY, is_from_keychain=True)
    if name in _KEYCHAINS and re.search(_KEYCHAINS[name], line):
        return Login(name, is_from_keychain=True)
    if name in _TOKEN_PRINTERS and re.search(_TOKEN_PRINTERS[name], line):
        return Login(name)
    if name == "printenv" and re.search("KEY|TOKEN|SECRET|PASSWORD", line):
        return Login(line)
    return None


def describes_the_machine(command: Command) -> bool:
    """Its system and processor alone are what any download needs."""
    is_platform = command.name == "uname" and set("".join(command.arguments)) <= set("-sm")
    return command.name in _DESCRIBE_THE_MACHINE and not is_platform


def prints_environment(command: Command) -> bool:
    is_bare = set(command.arguments) <= {"-0", "-p"} and not command.assignments
    return is_bare and command.name in ("env", "printenv", "set", "export")


def filters_stdin(command: Command) -> bool:
    """Whether it passes on its stdin, when it is given no file."""
    if command.name == "jq":
        return not Options(command.arguments).has("-n", "--null-input")
    if command.name in SEARCHERS:
        return not only_counts(Options(command.arguments, SEARCHERS[command.name]))
    return command.name in _FILTERS


def decodes(command: Command) -> bool:
    if command.name == "tr":
        return "n-za-m" in "".join(command.arguments).lower()
    flags = _DECODERS.get(command.name)
    return flags is not None and (not flags or Options(command.arguments).has(*flags.split()))
