"""The board's file system, which is this process's working folder, and MicroPython's `os`."""

import os
import posixpath
import random
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from .cpu import cpu

_FLASH_BYTES = 16 << 20
_BLOCK = 4096
_FOLDER, _FILE = 0x4000, 0x8000


class Uname(NamedTuple):
    sysname: str
    nodename: str
    release: str
    version: str
    machine: str


class Os:
    sep = "/"

    def __init__(self, platform: str, version: str) -> None:
        self._root, self._here = Path.cwd(), "/"
        self._uname = Uname(platform, platform, version, f"v{version}", cpu.board["title"])

    def locate(self, name: str) -> Path:
        """`..` never leads out of the board."""
        return self._root / self._absolute(name).lstrip("/")

    def open(self, name: str, mode: str = "r", *args: Any, **keywords: Any) -> IO[Any]:
        text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
        try:
            return self.locate(name).open(mode, **text)
        except OSError as error:
            raise OSError(error.errno, error.strerror, name) from None

    def listdir(self, name: str = "") -> list[str]:
        return sorted(path.name for path in self.locate(name).iterdir())

    def ilistdir(self, name: str = "") -> Iterator[tuple[str, int, int, int]]:
        for entry in self.listdir(name):
            status = self.stat(posixpath.join(name, entry))
            yield entry, status[0], 0, status[6]

    def stat(self, name: str) -> tuple[int, ...]:
        path = self.locate(name)
        return (_FOLDER if path.is_dir() else _FILE, 0, 0, 0, 0, 0, path.stat().st_size, 0, 0, 0)

    def statvfs(self, name: str) -> tuple[int, ...]:
        blocks = _FLASH_BYTES // _BLOCK
        return (_BLOCK, _BLOCK, blocks, blocks, blocks, 0, 0, 0, 0, 255)

    def getcwd(self) -> str:
        return self._here

    def chdir(self, name: str) -> None:
        self.stat(name)
        self._here = self._absolute(name)

    def mkdir(self, name: str) -> None:
        self.locate(name).mkdir()

    def rmdir(self, name: str) -> None:
        self.locate(name).rmdir()

    def remove(self, name: str) -> None:
        self.locate(name).unlink()

    unlink = remove

    def rename(self, old: str, new: str) -> None:
        os.replace(self.locate(old), self.locate(new))  # noqa: PTH105

    def uname(self) -> Uname:
        return self._uname

    def urandom(self, count: int) -> bytes:
        return random.randbytes(count)

    def sync(self) -> None:
        """Nothing is held back."""

    def _absolute(self, name: str) -> str:
        return posixpath.normpath(
            posixpath.join(self._here, name.replace("\\", "_").replace(":", "_"))
        )
