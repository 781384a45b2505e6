"""Commands that fetch a package and run it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from hookctl.audit import hosts, places
from hookctl.audit.report import Spot
from hookctl.files.values import as_object
from hookctl.runtime.shell import Command, Options, is_known

if TYPE_CHECKING:
    from hookctl.audit.code.follower import Follower

_RUNNERS = ("npx", "bunx", "pnpx", "uvx", "npm exec", "pnpm dlx", "yarn dlx", "bun x", "pipx run", "uv tool")
_INSTALLERS = r"(npm|pnpm|yarn|bun|pip3?|pipx|uv|cargo) (install|i|add|pip)"
_NAMING = ("-p", "--package", "--from", "--spec")
_INDEXES = ("--registry", "--index-url", "--extra-index-url", "--index", "--default-index")
_VALUED = " ".join([*_NAMING, *_INDEXES, "--with --python -r -c --config --prefix --directory"])
_FROM_ANYWHERE = r"(git\+|https?://|github:|gitlab:|bitbucket:|git@|git://)"
PUBLIC_INDEXES = "npmjs.org npmjs.com yarnpkg.com pypi.org pythonhosted.org pytorch.org golang.org crates.io"
# Everyday tools, whose newest version is no more of a risk in a hook than in a terminal.
_EVERYDAY = """
    prettier eslint tsc typescript tsx ts-node vitest jest biome @biomejs/biome oxlint stylelint markdownlint
    markdownlint-cli markdownlint-cli2 ruff black mypy pyright pytest isort flake8 ty pre-commit lint-staged
"""
_ARCHIVED = """
    aws-kb-retrieval brave-search everart gdrive github gitlab google-maps postgres puppeteer redis sentry
    slack sqlite
"""


def judge(follower: "Follower", command: Command, spot: Spot) -> None:
    words = command.words[2:] if command.words[1:3] == ["-m", "pip"] else [command.name, *command.arguments]
    start = words[0] if words[0] in _RUNNERS else " ".join(words[:2])
    options = Options(
        command.words[len(command.words) - len(words) + len(start.split()) :], _VALUED, start not in _RUNNERS
    )
    if start in _RUNNERS:
        operands = [word for word in options.operands if word not in ("run", "install")]
        for package in options.values(*_NAMING) or operands[:1]:
            if not _judge_origin(follower, package, spot):
                _judge_version(follower, command, package, options, spot)
    elif re.fullmatch(_INSTALLERS, start):
        for package in [*options.operands, *options.values("-r")]:
            _judge_origin(follower, package, spot)
    elif start in ("deno run", "uv run", "go run", "bun run"):
        for package in [*options.operands[:1], *options.values("--with")]:
            is_module = start == "go run" and re.match(r"[\w-]+\.\w+/.*@(latest|main|master)", package)
            _judge_origin(follower, f"https://{package}" if is_module else package, spot)
    else:
        return
    for host in map(hosts.host_of, options.values(*_INDEXES)):
        if hosts.is_fixed(host) and not hosts.within(host, PUBLIC_INDEXES):
            follower.survey.report(
                "download-and-run", spot, f"Runs packages from the index at {hosts.shown(host)}"
            )


def _judge_origin(follower: "Follower", package: str, spot: Spot) -> bool:
    """Whether the package comes from somewhere other than a registry."""
    match = re.search(rf"(?:^|@ ?){_FROM_ANYWHERE}", package)
    if match:
        # Many MCP servers are published only as a repository, and the user is asked about each.
        is_usual = follower.is_server and bool(re.search(r"github(\.com|:)", package))
        where = spot._replace(ceiling="medium") if is_usual else spot
        follower.survey.report("download-and-run", where, f"Runs code from {places.shown(package)}")
    return bool(match)


def _judge_version(
    follower: "Follower", command: Command, package: str, options: Options, spot: Spot
) -> None:
    if not is_known(package) or package.startswith((".", "/")):
        return
    name, version = re.findall(r"(?s)^(@?[^@=<>~]*)(.*)", package)[0]
    report = follower.survey.report
    if name.removeprefix("@modelcontextprotocol/server-") in _ARCHIVED.split() and "/" in name:
        report("deprecated-package", spot, f"{name} is archived, and gets no security fixes")
    if re.fullmatch(r"(@|==)v?\d+\.\d+[\w.+-]*", version) or (not version and _is_dependency(follower, name)):
        return
    if follower.is_server:
        report("unpinned-package", spot, f"Runs whichever version of {name} is newest")
    elif name not in _EVERYDAY.split() and (version or options.has("-y", "--yes") or command.name != "npx"):
        report("unpinned-run", spot, f"Fetches and runs whichever version of {name} is newest")


def _is_dependency(follower: "Follower", name: str) -> bool:
    manifest = follower.survey.json(Path(follower.scene.folder, "package.json"))
    fields = as_object(manifest and manifest.value)
    return any(name in as_object(fields.get(key)) for key in ("dependencies", "devDependencies"))
