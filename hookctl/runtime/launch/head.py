# Only this part is compiled on every call, so it is short. The modules below it are compiled when
# they are first needed, and kept in the user's own cache.
import _imp
import marshal
import os
import sys

DIGEST = ""
KEY = "-".join((DIGEST, str(os.stat(sys.argv[1]).st_size), sys.implementation.cache_tag))
CACHE = os.path.expanduser("~/.cache/hookctl/") + KEY
USER = getattr(os, "geteuid", int)()  # On Windows every file's owner is 0.


def bytecode(name: str) -> bytes:
    try:
        cached = os.open(CACHE + "/" + name, getattr(os, "O_BINARY", 0))
        status = os.fstat(cached)
        data = os.read(cached, status.st_size)
        os.close(cached)
        if CACHE[0] != "~" and status.st_uid == USER and data[:8] == _imp.source_hash(0, data[8:]):
            return data[8:]
    except OSError:
        pass
    text = open(sys.argv[1], "rb").read()  # noqa: SIM115
    exec(b"#" + text.split(b"\n#~", 2)[1], globals())
    return compile_module(text, DIGEST, name, CACHE)  # type: ignore  # noqa: F821


def start() -> None:
    exec(marshal.loads(bytecode("hookctl.runtime.launch.importing")), globals())
    serve(bytecode)  # type: ignore  # noqa: F821
