"""Allow rules that let Claude run whatever it likes, however narrow they look."""

import re

# What follows one of these is a program, or code.
_INTERPRETERS = "sh bash zsh dash ksh fish python node deno bun tsx ruby perl php pwsh powershell osascript"
_CODE_OPTIONS = "-c -e -E -p -r --eval -Command eval"
_RUNNERS = (
    "env sudo xargs timeout time nohup nice command awk ssh dotenv cross-env "
    "npx bunx uvx uv npm pnpm yarn docker"
)
_RUNNERS_BY_SUBCOMMAND = {
    "run": "uv poetry pipx pdm conda docker doppler op railway infisical pipenv pixi hatch nix",
    "run python": "uv poetry pipx pdm conda",
    "run python3": "uv poetry pipx pdm conda",
    "exec": "npm pnpm yarn bundle mise docker direnv aws-vault kubectl",
    "dlx": "pnpm yarn",
    "develop": "nix",
    "shell": "nix",
    "-m": "python python3",
    "-y": "npx",
}


def allows_any_code(pattern: str) -> bool:
    """For the pattern of a Bash rule, which is empty if the rule has none."""
    if not pattern.strip("* ") or pattern.startswith("* "):
        return True
    prefix = re.sub(r"""[:\s'"]*\*[\s*'"]*$""", "", pattern[:500])
    program, _, rest = prefix.partition(" ")
    return "*" in pattern and (_is_interpreter(program, rest) or _is_runner(program, rest))


def _is_interpreter(program: str, rest: str) -> bool:
    name = program.rpartition("/")[2]
    name = "python" if name.rstrip("0123456789.") == "python" else name
    return name in _INTERPRETERS.split() and rest in ("", *_CODE_OPTIONS.split())


def _is_runner(program: str, rest: str) -> bool:
    if (program == "timeout" and rest.isdecimal()) or (program == "ssh" and " " not in rest):
        return True
    return program in (_RUNNERS_BY_SUBCOMMAND.get(rest, "") if rest else _RUNNERS).split()
