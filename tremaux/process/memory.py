"""A limit on the memory of this process's descendants, on every platform."""

import threading
from contextlib import suppress
from typing import Self

import psutil

_EVERY_S = 0.1
_LIST_EVERY = 3  # listing the descendants reads every process of the machine


class MemoryWatch(threading.Thread):
    """In a `with` block, kills the largest descendant whenever together they exceed the limit."""

    def __init__(self, limit_bytes: float) -> None:
        super().__init__(daemon=True)
        self.kills = self.latest_bytes = 0
        self._limit_bytes = limit_bytes
        self._done = threading.Event()

    def run(self) -> None:
        while not self._done.is_set():
            descendants = psutil.Process().children(recursive=True)
            for _ in range(_LIST_EVERY):
                sizes = {}
                for process in descendants:
                    with suppress(psutil.Error):
                        sizes[process] = process.memory_info().rss
                self.latest_bytes = sum(sizes.values())
                if self.latest_bytes > self._limit_bytes:
                    self.kills += 1
                    with suppress(psutil.Error):
                        (largest := max(sizes, key=sizes.__getitem__)).kill()
                        descendants.remove(largest)
                self._done.wait(_EVERY_S)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *details: object) -> None:
        self._done.set()
