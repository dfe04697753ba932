"""Checks that an output file can be written, and locks a log against a second run."""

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
    """Fail now, before the robot is opened, if a result could not be written to `path`.

    `overwrite` is None if the caller has no `--overwrite` flag for an error to suggest.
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
        # Only opening it proves that it can be written. A pipe or device must be opened only once.
        if path.is_file():
            path.open("r+b").close()
        elif not path.exists():
            folder = path.resolve().parent
            with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as trial:
                Path(trial, path.name).touch()  # Windows forbids some names
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None


def open_exclusive(path: Path, overwrite: bool) -> BinaryIO:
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

            # A locked byte cannot be read on Windows, so lock one far past the end.
            os.lseek(descriptor, 2**31 - 2, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # any other error means that this file system has no locks
        if error.errno in (errno.EACCES, errno.EAGAIN):
            raise OSError(error.errno, "another run is writing it") from None
