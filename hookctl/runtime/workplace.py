"""A folder in which a hook runs the project's tools, and the time that it has for them."""

from __future__ import annotations

import os
import time

from hookctl.runtime import process
from hookctl.runtime.hook import parse_json
from hookctl.runtime.project import checkout_of, folders_above, has_sign
from hookctl.runtime.tools import find_own_tool, find_tool, tool_environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any


class Workplace:
    def __init__(self, folder: str, env: Mapping[str, str], deadline: float) -> None:
        self.folder = folder
        self.env = env
        self.deadline = deadline  # By time.monotonic, a little before the timeout in template.toml.
        self.folders = folders_above(folder, env)
        checkout = checkout_of(folder)
        self.top = checkout if checkout and checkout in self.folders else self.folders[-1]

    def nearest(self, signs: Mapping[str, str]) -> str | None:
        """The nearest folder of the project with one of these files (see `has_sign`)."""
        return next((folder for folder in self.folders if has_sign(folder, signs)), None)

    def owns(self, tool: str) -> bool:
        return find_own_tool(tool, self.folder, self.env) is not None

    def has(self, tool: str) -> bool:
        return find_tool(tool, self.folder, self.env) is not None

    def run(
        self, argv: Sequence[str], cwd: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> process.Finished:
        """Run the project's own copy of a tool, or else the machine's, with `env` added."""
        program = find_tool(argv[0], self.folder, self.env)
        if not program:
            raise FileNotFoundError(f"{argv[0]} was not found. Install it in the project or on PATH.")
        environment = {**tool_environment(self.folder, self.env), **(env or {})}
        try:
            seconds = self.deadline - time.monotonic()
            return process.run([program, *argv[1:]], cwd, environment, seconds, stdin)
        except TimeoutError:
            raise TimeoutError(f"{os.path.basename(argv[0])} took too long and was stopped.") from None


def tool_failure(tool: str, done: process.Finished) -> OSError:
    """For a tool that failed over something other than the file, such as its own configuration."""
    return OSError(f"{tool} exited with code {done.code}.\n{done.text}")


def json_report(tool: str, done: process.Finished) -> Any:
    try:
        return parse_json(done.stdout)
    except ValueError:
        raise tool_failure(tool, done) from None
