"""Lets a page pause, step, pace and stop a run, which goes on in another thread."""

import signal
import sys
import threading
import time
from collections.abc import Callable

PAGE_TIMEOUT_S = 5.0
"""A page that has not been heard from for this long has gone."""
_SUSPENDED_S = 1.0
_WAKE_S = 0.05  # on Windows, Ctrl-C cannot break into a wait


class RunControl:
    """The run calls `wait`; the server's threads call `command`.

    The pace is moves, or simulated seconds, for each real second. None is no limit.
    `on_page_gone` is called when the last page leaves a paused run, and returns whether it goes on.
    """

    def __init__(self, pace: float | None, on_page_gone: Callable[[], bool]) -> None:
        self.pace, self._on_page_gone = pace, on_page_gone
        self.paused = self.stopping = self.interrupted = self.ended = False
        self.polled_at = 0.0
        self.runner: threading.Thread | None = None
        self._lock = threading.Condition()
        self._holding = False
        self._steps = 0
        self._left_at = self._woke_at = 0.0
        self._page_gone_at: float | None = None

    @property
    def is_held(self) -> bool:
        """Whether the run is paused and is already waiting in `wait`."""
        return self.paused and self._holding and not self._steps

    def hold(self, come_to_rest: Callable[[], object]) -> None:
        """As `wait`, for a real robot that may still be rolling into its cell."""
        if self.paused and not (self._steps or self.stopping):
            come_to_rest()
        self.wait(0)

    def wait(self, progress: float) -> None:
        """Wait out the pace and any pause. Raises KeyboardInterrupt if the run is to stop."""
        if not (self.pace or self.paused or self.stopping):
            return
        with self._lock:
            self._holding = True
            try:
                while not self.stopping and (wait_s := self._wait_s(progress)) > 0:
                    self._lock.wait(min(wait_s, _WAKE_S))
            finally:
                self._holding = False
            self._steps = max(0, self._steps - 1)
        if self.stopping:
            self.interrupted = True
            raise KeyboardInterrupt
        due = self._left_at + (progress / self.pace if self.pace else 0)
        self._left_at = max(due, time.monotonic() - _WAKE_S)  # oversleeping is made up for

    def _wait_s(self, progress: float) -> float:
        now = time.monotonic()
        if self.paused and now - self._woke_at > _SUSPENDED_S:
            self.polled_at = now  # we were suspended, and could not have heard the page
        self._woke_at = now
        has_gone = now - self.polled_at > PAGE_TIMEOUT_S and self.polled_at != self._page_gone_at
        if self.paused and has_gone:
            self._page_gone_at = self.polled_at
            self.paused = not self._on_page_gone()
        if self.paused:
            self._left_at = 0.0
            return 0 if self._steps else _WAKE_S
        if not self.pace:
            return 0
        return self._left_at + progress / self.pace - now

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
                    self.interrupted = True
                    _interrupt_main_thread(number)
                    return


def _interrupt_main_thread(number: int) -> None:
    """With a real signal, since nothing else wakes an explorer that sleeps."""
    if sys.platform == "win32":
        signal.raise_signal(number)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, number)
