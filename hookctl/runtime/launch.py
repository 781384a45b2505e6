"""Starts an installed hook. Installed as the `__init__.py` of the hooks' own `hookctl` package.

A script that Python runs directly is compiled afresh each time, and exits 2 (which blocks) when it
is missing. An imported one is cached, and its absence is an ordinary failure.
"""

import gc
import sys


def run() -> None:
    """Run the script named by the first argument, with the `key=value` options after it."""
    gc.disable()  # The process is too short-lived to gain from it.
    sys.path.pop()  # The hooks folder was only there to find this package.
    script = sys.argv[1]
    name = script.rpartition("/")[2][: -len(".py")]
    try:
        from hookctl.runtime.hook import serve

        module = __import__("hookctl." + name, fromlist=["handle"])
    except ImportError as error:
        sys.exit(f"{name} is not fully installed ({error}). Run `hookctl sync` to restore it.")
    serve(name, module.handle, sys.argv[2:], guard=getattr(module, "GUARD", False))
