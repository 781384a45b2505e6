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
        module.__file__ = sys.argv[1]
        exec(module.__spec__.loader_state, module.__dict__)


def serve(bytecode: Callable[[str], bytes]) -> None:
    gc.disable()  # The process is too short-lived to gain from it.
    sys.meta_path.insert(0, Importer(bytecode))
    from hookctl.runtime.launch.dispatch import main

    main(__import__("hookctl.contents", fromlist=["CONTENTS"]).CONTENTS)
