"""Two counters in shared memory, which tell where a child process is even when it is stuck."""

import mmap
import os
import tempfile
from contextlib import suppress
from pathlib import Path

RUN, BEAT = 0, 1
"""The number of the run in hand, and a count that is odd while the user's code has control."""

NO_RUN = -1


def open_heartbeat(path: str = "") -> tuple[memoryview, str]:
    """The counters, and the path by which the child opens the same ones."""
    if not path:
        descriptor, path = tempfile.mkstemp(prefix="tremaux-heartbeat-")
        os.write(descriptor, bytes(16))
        os.close(descriptor)
    with Path(path).open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q"), path


def remove_heartbeat_file(path: str) -> None:
    with suppress(OSError):  # Windows keeps a file for as long as it is mapped
        Path(path).unlink()
