"""Lets a page pause, step, pace and stop a run, which goes on in another thread."""

import _thread
import signal
import threading
import time
from collections.abc import Callable

from tremaux.terminal.console import warn

PAGE_TIMEOUT_S = 5.0
"""A pause lapses when no page has been heard from for this long."""
_WAKE_S = 0.05  # on Windows, Ctrl-C cannot break into a wait


class RunControl:
    """The run calls `after_move`; the server's threads call the commands."""

    def __init__(self, moves_per_s: float | None, changed: Callable[[], None]) -> None:
        self.moves_per_s = moves_per_s
        self.paused = self.stopping = self.ended = False
        self.polled_at = 0.0
        self.runner: threading.Thread | None = None
        self._changed = changed
        self._lock = threading.Condition()
        self._holding = False
        self._steps = 0
        self._left_at = 0.0

    def after_move(self, cells: int) -> None:
        """Wait out the pace and any pause. Raises KeyboardInterrupt if the run is to stop."""
        if not (self.moves_per_s or self.paused or self.stopping):
            return
        with self._lock:
            self._holding = True
            try:
                while not self.stopping and (wait_s := self._wait_s(cells)) > 0:
                    self._lock.wait(min(wait_s, _WAKE_S))
            finally:
                self._holding = False
            self._steps = max(0, self._steps - 1)
        if self.stopping:
            raise KeyboardInterrupt
        due = self._left_at + (cells / self.moves_per_s if self.moves_per_s else 0)
        self._left_at = max(due, time.monotonic() - _WAKE_S)  # oversleeping is made up for

    def _wait_s(self, cells: int) -> float:
        if self.paused and time.monotonic() - self.polled_at > PAGE_TIMEOUT_S:
            warn("The page that paused the run has gone, so the run goes on.")
            self.paused = False
            self._changed()
        if self.paused:
            self._left_at = 0.0
            return 0 if self._steps else _WAKE_S
        if not self.moves_per_s:
            return 0
        return self._left_at + cells / self.moves_per_s - time.monotonic()

    def command(self, name: str) -> None:
        if name not in ("pause", "resume", "step", "stop"):
            raise ValueError(name)
        with self._lock:
            if name == "stop":
                self._stop()
            else:
                self._steps = self._steps + 1 if name == "step" and self.paused else 0
                self.paused = name != "resume"
            self._lock.notify_all()
        self._changed()

    def end(self) -> None:
        with self._lock:
            self.ended = True

    def _stop(self) -> None:
        """A move under way is broken off as by Ctrl-C, so the motors stop now and not after it."""
        first, self.stopping = not self.stopping, True
        if first and not (self._holding or self.ended) and self.runner is threading.main_thread():
            # A background job ignores SIGINT, but the command treats SIGTERM alike.
            for number in signal.SIGINT, signal.SIGTERM:
                if signal.getsignal(number) is signal.default_int_handler:
                    _thread.interrupt_main(number)
                    return
