"""Ends an explorer that computes for ever without yielding."""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps
from time import process_time
from typing import Any

from tremaux.robot.mouse import Explorer, Mouse, does_run_on, runs_on


class _Overdue(BaseException):
    """No Exception, so that an explorer's own `except Exception` cannot swallow it."""


def with_think_limit(explorer: Explorer, limit_s: float) -> Explorer:
    """The explorer, raising TimeoutError where it stands after `limit_s` of CPU time on one move.

    CPU time stands still at a breakpoint or a prompt, so debugging is safe.
    """
    return _limited(explorer, lambda: _Watchdog(limit_s))


@contextmanager
def think_limit(explorer: Explorer, limit_s: float) -> Iterator[Explorer]:
    """The same, with one thread for all the runs in the block: a thread costs more than a run."""
    with _Watchdog(limit_s) as watchdog:
        yield _limited(explorer, lambda: nullcontext(watchdog))


_Watch = Callable[[], AbstractContextManager["_Watchdog"]]


def _limited(explorer: Explorer, watch: _Watch) -> Explorer:
    @wraps(explorer)
    def limited(mouse: Mouse) -> Any:
        with watch() as watchdog:
            choices = watchdog.call(explorer, mouse)
        return _each(choices, watch) if isinstance(choices, Iterator) else choices

    return runs_on(limited) if does_run_on(explorer) else limited


def _each(choices: Iterator[Any], watch: _Watch) -> Any:
    with watch() as watchdog:
        while True:
            try:
                choice = watchdog.call(next, choices)
            except StopIteration as stop:
                return stop.value
            yield choice


class _Watchdog(threading.Thread):
    def __init__(self, limit_s: float) -> None:
        super().__init__(daemon=True)
        self._limit_s = limit_s
        self._watched = threading.get_ident()
        self._calls = 0
        self._inside = False
        self._done = threading.Event()

    def call(self, function: Any, argument: Any) -> Any:
        try:
            try:
                self._calls += 1
                self._inside = True
                return function(argument)
            finally:
                self._inside = False
        except _Overdue as overdue:
            error = TimeoutError(f"it computed for {self._limit_s:g} s without yielding a move")
            raise error.with_traceback(overdue.__traceback__) from None

    def run(self) -> None:
        calls, since = -1, 0.0
        while not self._done.wait(0.1):
            if calls != self._calls or not self._inside:
                calls, since = self._calls, process_time()
            elif process_time() - since > self._limit_s:
                thread, overdue = ctypes.c_ulong(self._watched), ctypes.py_object(_Overdue)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, overdue)
                since = process_time()

    def __enter__(self) -> "_Watchdog":
        self.start()
        return self

    def __exit__(self, *details: object) -> None:
        self._done.set()
