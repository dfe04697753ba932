"""The limits that the supervisor holds a child to, and the thread that checks them."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import psutil

TICK_S = 0.05
"""How often limits are checked, and the longest that a read blocks when it must not."""

_MEMORY_EVERY_S = 0.1
_LISTING_EVERY_S = 0.3  # listing a folder, or the machine's processes, is slow
_MIN_FILE_BYTES = 4096
_MIN_CPU_SHARE = 0.1

Clock = Callable[[], float]


class Limit(Protocol):
    why: str
    """What a process did to break it, to follow "It": "used over 500 MB of memory"."""

    def is_broken(self, pid: int) -> bool:
        """Asked at each tick. `pid` is the root of the processes that are being watched."""


class Watchdog(threading.Thread):
    """Checks `limits` at each tick until `stop`, and calls `on_broken` with the first broken."""

    def __init__(self, pid: int, limits: Sequence[Limit], on_broken: Callable[[Limit], object]):
        super().__init__(name="watchdog", daemon=True)
        self._pid, self._limits, self._on_broken = pid, limits, on_broken
        self._stopped = threading.Event()

    def run(self) -> None:
        while not self._stopped.wait(TICK_S):
            if broken := next((each for each in self._limits if each.is_broken(self._pid)), None):
                self._on_broken(broken)

    def stop(self) -> None:
        self._stopped.set()


class WallClock:
    """Real time, less the time that this process spent suspended. Read it at every tick."""

    def __init__(self) -> None:
        self._seconds, self._read_at = 0.0, monotonic()

    def __call__(self) -> float:
        then, self._read_at = self._read_at, monotonic()
        self._seconds += self._counted(self._read_at - then)
        return self._seconds

    def _counted(self, elapsed_s: float) -> float:
        return min(elapsed_s, 2 * TICK_S)


class FairClock(WallClock):
    """The time that a process has computed or slept, without its waits for a busy CPU.

    It runs at a tenth of real time or more, so a process that gets almost no CPU still ends.
    """

    def __init__(self, pid: int) -> None:
        super().__init__()
        self._pid, self._cpu_s = pid, 0.0

    def _counted(self, elapsed_s: float) -> float:
        import psutil

        cpu_then = self._cpu_s
        with suppress(psutil.Error):
            self._cpu_s = sum(psutil.Process(self._pid).cpu_times()[:2])
        own_s = min(elapsed_s, self._cpu_s - cpu_then or 2 * TICK_S)  # no CPU time: it slept
        return max(own_s, _MIN_CPU_SHARE * super()._counted(elapsed_s))


class TimeLimit:
    """Broken when one task lasts over `seconds`. Zero is no limit.

    `task` returns a value that changes from one task to the next, or None between tasks. Only the
    watchdog's thread calls it, so the code that is timed pays for no more than a counter.
    """

    def __init__(
        self, seconds: float, why: str, task: Callable[[], object], clock: Clock | None = None
    ) -> None:
        self.seconds, self.why, self.clock = seconds, why, clock or WallClock()
        self._task = task
        self._last_task: object = None
        self._began = 0.0

    def is_broken(self, pid: int) -> bool:
        task, now = self._task(), self.clock()
        if task is None or task != self._last_task:
            self._last_task, self._began = task, now
        if is_over := 0 < self.seconds < now - self._began:
            self._began = now  # a task that survives gets as long again
        return is_over


class MemoryLimit:
    """On the resident memory of a process and its descendants together."""

    def __init__(self, megabytes: float) -> None:
        self.why = f"used over {megabytes:,g} MB of memory"
        self.latest_mb = 0.0
        self._limit_mb = megabytes
        self._processes: list[psutil.Process] = []
        self._measuring, self._listing = _Every(_MEMORY_EVERY_S), _Every(_LISTING_EVERY_S)

    def is_broken(self, pid: int) -> bool:
        import psutil

        if not self._measuring.is_due():
            return False
        if self._listing.is_due() or not self._processes or self._processes[0].pid != pid:
            with suppress(psutil.Error):
                root = psutil.Process(pid)
                self._processes = [root, *root.children(recursive=True)]
        held = 0
        for process in self._processes:
            with suppress(psutil.Error):
                held += process.memory_info().rss
        self.latest_mb = held / 1e6
        return self.latest_mb > self._limit_mb


class DiskLimit:
    """On what is written in `folder`, beyond `initial_mb`. Once broken, it stays broken.

    Give the same one to each child that works there: many short lives then add up to a check.
    """

    def __init__(self, folder: Path, megabytes: float, initial_mb: float = 0) -> None:
        self.why = f"wrote over {megabytes:,g} MB of files"
        self.was_broken = False
        self._folder, self._limit_bytes = folder, (initial_mb + megabytes) * 1e6
        self._listing = _Every(_LISTING_EVERY_S)

    def is_broken(self, pid: int) -> bool:
        if not self.was_broken and self._listing.is_due():
            self.was_broken = self._is_overfilled()
        return self.was_broken

    def _is_overfilled(self) -> bool:
        total, folders = 0, [str(self._folder)]
        while folders:
            with suppress(OSError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    total += max(entry.stat(follow_symlinks=False).st_size, _MIN_FILE_BYTES)
                    if total > self._limit_bytes:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        return False


class _Every:
    """Spaces out a check that costs too much to make at each tick."""

    def __init__(self, interval_s: float) -> None:
        self._interval_s, self._next = interval_s, 0.0

    def is_due(self) -> bool:
        if is_due := (now := monotonic()) >= self._next:
            self._next = now + self._interval_s - TICK_S / 2
        return is_due
