"""Guards on the files that a run writes."""

import errno
import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from tremaux.robot.errors import InputError


def check_writable(
    path: Path, overwrite: bool | None, inputs: Iterable[Path | str | None] = ()
) -> None:
    """Fail now, before any robot is woken, if a result could not be written there.

    `overwrite` is None where the user has no such option to be told of.
    """
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file name.")
        if path.is_file() and not overwrite:
            other_way = "delete it first" if overwrite is None else "pass --overwrite"
            raise InputError(f"{path} already exists. Choose another name, or {other_way}.")
        if any(Path(other).resolve() == path.resolve() for other in inputs if other):
            raise InputError(f"{path} is also an input of this run. Choose another name.")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}.")
        # Only trying tells for sure. A pipe or a device must not be opened twice.
        if path.is_file():
            path.open("r+b").close()
        elif not path.exists():
            folder = path.resolve().parent
            with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as trial:
                Path(trial, path.name).touch()  # Windows forbids some names
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None


def open_alone(path: Path, overwrite: bool) -> BinaryIO:
    """Open a file to write from its start, unless another run is writing it."""
    file = path.open("ab" if overwrite or path.exists() else "xb", buffering=0)
    try:
        if path.is_file():
            _lock(file.fileno())
            file.truncate(0)
            file.seek(0)  # locking moves it, on Windows
    except OSError:
        file.close()
        raise
    return file


def _lock(descriptor: int) -> None:
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, 2**31 - 2, os.SEEK_SET)  # far out, so as to shut out no reader
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # any other error means that this file system has no locks
        if error.errno in (errno.EACCES, errno.EAGAIN):
            raise OSError(error.errno, "another run is writing it") from None
