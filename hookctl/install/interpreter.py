"""Whether this machine has a Python that can run the installed hooks."""

import os
import re
import sys

from hookctl.claude.site import Site
from hookctl.install.targets import path_of
from hookctl.runtime import process
from hookctl.runtime.programs import find_on_path
from hookctl.runtime.reports import clip

_PYTHONS = ("py", "python") if sys.platform == "win32" else ("python3", "python")
_VERSION = "import sys;print('%d.%d' % sys.version_info[:2])"


def python_problem(site: Site, preferred: str = "") -> str:
    """Why hooks cannot start here, or nothing. Any interpreter but the running one is really started."""
    problems = []
    for name in filter(None, (preferred, *_PYTHONS)):
        try:
            program, version = _python_version(site, name)
        except OSError as error:
            problems.append(f"{name} {error.strerror or error}")
            continue
        if version is None:  # The handler would take its silence for an answer.
            return f"{program} is not Python"
        if version >= (3, 9):
            return ""
        problems.append(f"{program} is Python {version[0]}.{version[1]}")
    return ", and ".join(problems)


def _python_version(site: Site, name: str) -> tuple[str, tuple[int, int] | None]:
    program = find_on_path(name, site.env)
    if "/" in name and path_of(site, name).is_file():
        program = str(path_of(site, name))
    if not program:
        raise OSError("is not on PATH")
    if os.path.realpath(program) == os.path.realpath(sys.executable):
        return program, sys.version_info[:2]
    done = process.run([program, "-ISc", _VERSION], str(site.start), site.env, 20)
    if done.code:
        said = done.text.partition("\n")[0] or f"exit code {done.code}"
        raise OSError(f"does not start ({clip(said, 80)})")
    version = re.search(rb"(\d+)\.(\d+)\s*\Z", done.stdout)
    return program, version and (int(version[1]), int(version[2]))
