"""Finds the program that a project would use. It reads the disk and runs nothing."""

from __future__ import annotations

import os

from hookctl.runtime.project import folders_above, home_of, main_checkout_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

_VIRTUALENVS = (".venv", "venv", ".env", "env")
_SCRIPTS = "Scripts" if os.name == "nt" else "bin"
_SUFFIXES = (".exe", ".cmd", ".bat", "") if os.name == "nt" else ("",)
# Claude Code started from a desktop or an editor often lacks the shell's additions to PATH.
_USUAL_IN_HOME = (
    ".local/bin",
    ".cargo/bin",
    "go/bin",
    ".volta/bin",
    ".bun/bin",
    ".local/share/mise/shims",
    ".local/share/fnm/aliases/default/bin",
    ".asdf/shims",
    ".pyenv/shims",
    ".nix-profile/bin",
)
_USUAL = ("/opt/homebrew/bin", "/usr/local/bin", "/usr/local/go/bin", "/usr/bin", "/bin")


def find_tool(name: str, folder: str, env: Mapping[str, str]) -> str | None:
    """The `name` that applies to files in `folder`: the project's own, or else the machine's."""
    return find_own_tool(name, folder, env) or find_program(name, env)


def find_own_tool(name: str, folder: str, env: Mapping[str, str]) -> str | None:
    return _first(name, own_tool_folders(folder, env))


def find_program(name: str, env: Mapping[str, str]) -> str | None:
    """The machine's `name`, whatever a project holds."""
    return _first(name, _machine_folders(env))


def own_tool_folders(folder: str, env: Mapping[str, str]) -> Iterator[str]:
    """The project's virtualenvs and `node_modules/.bin` folders, nearest to `folder` first."""
    folders = folders_above(os.path.realpath(folder), env)
    main = main_checkout_of(folders[-1])
    if main:  # A new worktree has no dependencies installed.
        folders += [main + path[len(folders[-1]) :] for path in folders]
    for path in folders:
        yield from tool_folders_in(path)


def tool_folders_in(folder: str) -> Iterator[str]:
    places = [os.path.join(folder, name, _SCRIPTS) for name in _VIRTUALENVS]
    return filter(os.path.isdir, [*places, os.path.join(folder, "node_modules", ".bin")])


def tool_environment(folder: str, env: Mapping[str, str]) -> dict[str, str]:
    """The environment in which a tool finds its own helpers, such as `node`, and prints plain text."""
    path = dict.fromkeys([*own_tool_folders(folder, env), *_machine_folders(env)])
    plain = {key: value for key, value in env.items() if key not in ("FORCE_COLOR", "CLICOLOR_FORCE")}
    return {**plain, "PATH": os.pathsep.join(path), "NO_COLOR": "1"}


def _machine_folders(env: Mapping[str, str]) -> Iterator[str]:
    # A relative entry would run whatever the current folder holds.
    yield from filter(os.path.isabs, env.get("PATH", "").split(os.pathsep))
    yield from (os.path.join(env[key], _SCRIPTS) for key in ("VIRTUAL_ENV", "CONDA_PREFIX") if env.get(key))
    home = home_of(env)
    usual = [*(os.path.join(home, name) for name in _USUAL_IN_HOME), *_newest_nvm(home)] if home else []
    yield from filter(os.path.isdir, [*usual, *_USUAL])


def _newest_nvm(home: str) -> list[str]:
    folder = os.path.join(home, ".nvm", "versions", "node")
    versions = os.listdir(folder) if os.path.isdir(folder) else []
    versions.sort(key=lambda version: [part.zfill(4) for part in version.lstrip("v").split(".")])
    return [os.path.join(folder, version, "bin") for version in versions[-1:]]


def _first(name: str, folders: Iterable[str]) -> str | None:
    paths = (os.path.join(folder, name + suffix) for folder in folders for suffix in _SUFFIXES)
    return next((path for path in paths if os.access(path, os.X_OK) and os.path.isfile(path)), None)
