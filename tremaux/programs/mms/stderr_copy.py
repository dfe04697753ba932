"""Passes on a solver's standard error."""

import codecs
import sys
import threading
import warnings
from pathlib import Path
from typing import BinaryIO

from tremaux.process.pipes import Tail
from tremaux.programs.mms.solver import Solver
from tremaux.robot.errors import InputWarning
from tremaux.robot.text import safe

_MAX_SHOWN_BYTES = 4 * 2**20
_MAX_FILED_BYTES = 64 * 2**20
_LAST_BYTES = 2**14


class StderrCopy:
    """Copies it to a file or to our own. Past a limit, only its start and its end are kept."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._file: BinaryIO | None = None
        self._opening = threading.Lock()
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._room = _MAX_FILED_BYTES if path else _MAX_SHOWN_BYTES
        self._held = Tail(_LAST_BYTES)
        self._failure: OSError | None = None

    def begun(self, solver: Solver) -> Solver:
        """Empties an older file, which is left alone if the solver fails to start."""
        self._pass_on(b"")
        return solver

    def write(self, data: bytes) -> None:
        passed, rest = data[: self._room], data[self._room :]
        self._room -= len(passed)
        self._held.add(rest)
        if passed:
            self._pass_on(passed)

    def close(self) -> None:
        if left_out := self._held.size - len(self._held.data):
            self._pass_on(f"\n[{left_out} bytes are left out]\n".encode())
        if self._held.data:
            self._pass_on(self._held.data)
        if self._file:
            self._file.close()
        if self._path and self._failure:
            warnings.warn(f"cannot write {self._path}: {self._failure.strerror}.", InputWarning, 1)

    def _pass_on(self, data: bytes) -> None:
        try:
            if self._path:
                with self._opening:
                    self._file = self._file or self._path.open("wb", buffering=0)
                self._file.write(data)
            elif data:
                sys.stderr.write(safe(self._decode(data.replace(b"\r", b""))))
                sys.stderr.flush()
        except OSError as error:
            self._failure = error
