"""Lets `import` find the modules of the generated file, and then answers the event."""

from __future__ import annotations

import gc
import marshal
import sys
from _frozen_importlib import ModuleSpec  # `importlib` would be read from the disk.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any


class Importer:
    def __init__(self, bytecode: Callable[[str], bytes]) -> None:
        self.bytecode = bytecode

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != "hookctl" or not (data := self.bytecode(name)):
            return None
        code = marshal.loads(data)
        loader: Any = self
        return ModuleSpec(name, loader, loader_state=code, is_package=True)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        module.__file__, code = sys.argv[1], module.__spec__.loader_state
        # On Windows hooks run in threads, which need the locks of `import`.
        # A team's script may name modules for its types alone.
        if sys.platform != "win32" and "TYPE_CHECKING" not in code.co_names:
            for name in code.co_names:
                if name.startswith("hookctl."):
                    self.preload(name)
        exec(code, module.__dict__)

    def preload(self, name: str) -> None:
        """Do what `import` is about to do, without its locks and searches."""
        parent, _, child = name.rpartition(".")
        if parent and parent not in sys.modules:
            self.preload(parent)
        if name in sys.modules or not (spec := self.find_spec(name)):
            return
        module = sys.modules[name] = type(sys)(name)
        module.__spec__, module.__path__ = spec, []
        try:
            self.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
        if parent:
            setattr(sys.modules[parent], child, module)


def serve(bytecode: Callable[[str], bytes]) -> None:
    gc.disable()  # The process is too short-lived to gain from it.
    importer = Importer(bytecode)
    sys.meta_path.insert(0, importer)
    importer.preload("hookctl.runtime.launch.dispatch")
    importer.preload("hookctl.contents")
    from hookctl.runtime.launch.dispatch import main

    main(__import__("hookctl.contents", fromlist=["CONTENTS"]).CONTENTS)
