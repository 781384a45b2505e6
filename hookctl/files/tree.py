"""The small view of a file tree that the loader reads through."""

import os
import stat
from functools import lru_cache
from pathlib import Path
from typing import Protocol


class Unreadable(Exception):
    """A path exists but its content cannot be had. The message says why."""


class TooLarge(Unreadable):
    def __init__(self, limit: int) -> None:
        super().__init__(f"it is larger than {limit:,} bytes")


class Tree(Protocol):
    """Every method follows links."""

    def read(self, path: Path, limit: int) -> bytes | None:
        """The content, or None if nothing is there. Raises Unreadable."""

    def names(self, folder: Path) -> list[str]:
        """The names in a folder in code-point order; none if it is not a folder."""

    def is_dir(self, path: Path) -> bool: ...

    def is_file(self, path: Path) -> bool: ...

    def resolve(self, path: Path) -> Path: ...


class Disk:
    def read(self, path: Path, limit: int) -> bytes | None:
        try:
            status = os.stat(path)
            if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
                raise Unreadable("it is not a regular file")
            if status.st_size > limit:
                raise TooLarge(limit)
            with open(path, "rb", buffering=0) as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        except OSError as error:
            raise Unreadable(str(error.strerror).lower()) from None

    def names(self, folder: Path) -> list[str]:
        try:
            return sorted(os.listdir(folder))
        except (OSError, ValueError):
            return []

    def is_dir(self, path: Path) -> bool:
        return os.path.isdir(path)

    def is_file(self, path: Path) -> bool:
        return os.path.isfile(path)

    def resolve(self, path: Path) -> Path:
        return Path(os.path.realpath(path)) if "\0" not in str(path) else path


DISK = Disk()


class Remembering:
    """A tree that keeps its latest answers, for a job that asks much twice and changes nothing."""

    def __init__(self, tree: Tree) -> None:
        self._read = lru_cache(tree.read)
        self._names = lru_cache(tree.names)
        self._resolve = lru_cache(tree.resolve)
        self._tree = tree

    def read(self, path: Path, limit: int) -> bytes | None:
        return self._read(path, limit)

    def names(self, folder: Path) -> list[str]:
        return list(self._names(folder))

    def is_dir(self, path: Path) -> bool:
        return self._tree.is_dir(path)

    def is_file(self, path: Path) -> bool:
        return self._tree.is_file(path)

    def resolve(self, path: Path) -> Path:
        return self._resolve(path)
