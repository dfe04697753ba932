"""Limits on the memory and the files of this process's descendants, on every platform."""

import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

_EVERY_S = 0.1
_LIST_EVERY = 3  # listing the descendants reads every process of the machine
_MIN_FILE_BYTES = 4096


class Watchdog(threading.Thread):
    """In a `with` block, kills new descendants that hold too much memory, or overfill `folder`."""

    def __init__(self, memory_bytes: float, folder: Path, disk_bytes: float) -> None:
        super().__init__(daemon=True)
        self.memory_kills = self.latest_bytes = 0
        self.overfilled = False
        self._memory_bytes, self._folder, self._disk_bytes = memory_bytes, folder, disk_bytes
        self._done = threading.Event()
        self._earlier = set(psutil.Process().children(recursive=True))

    def run(self) -> None:
        while not self._done.is_set():
            descendants = set(psutil.Process().children(recursive=True)) - self._earlier
            self.overfilled = self.overfilled or _holds_over(self._folder, self._disk_bytes)
            for process in descendants if self.overfilled else ():
                _kill(process)
            for _ in range(_LIST_EVERY):
                sizes = {}
                for process in descendants:
                    with suppress(psutil.Error):
                        sizes[process] = process.memory_info().rss
                self.latest_bytes = sum(sizes.values())
                if self.latest_bytes > self._memory_bytes:
                    self.memory_kills += 1
                    _kill(largest := max(sizes, key=sizes.__getitem__))
                    descendants.remove(largest)
                self._done.wait(_EVERY_S)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *details: object) -> None:
        self._done.set()
        self.join()


def _kill(process: psutil.Process) -> None:
    """With its process group, unless that is ours, since it may be one of many forks."""
    with suppress(psutil.Error, OSError):
        if sys.platform != "win32" and (group := os.getpgid(process.pid)) != os.getpgrp():
            os.killpg(group, signal.SIGKILL)
        process.kill()


def _holds_over(folder: Path, limit_bytes: float) -> bool:
    total, folders = 0, [str(folder)]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                total += max(entry.stat(follow_symlinks=False).st_size, _MIN_FILE_BYTES)
                if total > limit_bytes:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return False
