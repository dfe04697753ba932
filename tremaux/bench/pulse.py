"""A few bytes of shared memory that tell where a worker is, even when it is stuck or dead."""

import mmap
from contextlib import suppress
from pathlib import Path

RUN, BEAT = 0, 1
"""The run in hand, and a count that is odd while the user's explorer has control."""

NO_RUN = -1
SIZE = 16


def open_pulse(path: str) -> memoryview:
    with Path(path).open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), SIZE)).cast("q")


def remove_pulse_file(path: str) -> None:
    with suppress(OSError):  # Windows keeps a file for as long as it is mapped
        Path(path).unlink()
