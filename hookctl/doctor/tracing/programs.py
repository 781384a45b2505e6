"""What some well-known programs do."""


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
