#!/usr/bin/env python3
"""Set up a virtualenv from the lock file, and run the tests in it. Arguments go to pytest.

HOOKCTL_TEST_VENV names the virtualenv; the default is .venv in the checkout.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def prepare(folder: Path) -> Path:
    """The virtualenv's interpreter, once what the lock file and pyproject.toml ask for is installed."""
    python, stamp = folder / ("Scripts" if os.name == "nt" else "bin") / "python", folder / "installed-from"
    wanted = bytes(ROOT) + (ROOT / "requirements.lock").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        install = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*install, "-r", "requirements.lock", "-e", "."], cwd=ROOT, check=True)
        stamp.write_bytes(wanted)
    return python


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("hookctl needs Python 3.11 or later.")
    python = prepare(ROOT / os.environ.get("HOOKCTL_TEST_VENV", ".venv"))
    sys.exit(subprocess.run([python, "-m", "pytest", "-n", "auto", *sys.argv[1:]], cwd=ROOT).returncode)
