"""MicroPython's `_thread`. Threads take turns on the simulated clock, so a run repeats exactly."""

import threading
from collections.abc import Callable
from typing import Any

from .arguments import whole
from .cpu import CALL_US, NEVER, cpu
from .ports import port

__all__ = ["allocate_lock", "exit", "get_ident", "stack_size", "start_new_thread"]


class _Thread:
    def __init__(self, stack_limit: int) -> None:
        self.stack_limit = stack_limit
        self.wake_us, self.turn = cpu.now_us, threading.Semaphore(0)


_threads: list[_Thread] = []
"""The one that is running comes first."""
_stack_bytes = 0


def running() -> bool:
    return len(_threads) > 1


def start_new_thread(function: Callable[..., object], args: Any, keywords: Any = None) -> int:
    if not _threads:
        _threads.append(_Thread(port().stack_bytes))
        cpu.switch_thread = _switch
    if len(_threads) > port().max_threads:
        raise OSError(port().no_thread)
    thread = _Thread((_stack_bytes or port().thread_stack_bytes) - port().thread_stack_margin)

    def run() -> None:
        thread.turn.acquire()
        try:
            function(*args, **(keywords or {}))
        except SystemExit:
            pass
        except BaseException as error:
            cpu.fail(error)
        _threads.remove(thread)
        _hand_over()

    _threads.append(thread)
    threading.Thread(target=run, daemon=True).start()
    return len(_threads)


def _switch(until_us: int) -> None:
    mine = _threads.pop(0)
    mine.wake_us = until_us
    _threads.append(mine)
    _hand_over()
    mine.turn.acquire()


def _hand_over() -> None:
    _threads.sort(key=lambda thread: thread.wake_us)
    try:
        cpu.idle_until(_threads[0].wake_us)
    except KeyboardInterrupt as error:
        cpu.fail(error)
    _threads[0].turn.release()


class allocate_lock:
    def __init__(self) -> None:
        self._held = False

    def acquire(self, wait: object = True, timeout: float = -1) -> bool:
        cpu.spend(CALL_US)
        cpu.wait(0 if not wait else NEVER if timeout < 0 else timeout * 1e6, lambda: not self._held)
        free, self._held = not self._held, True
        return free

    __enter__ = acquire

    def release(self, *details: object) -> None:
        if not self._held:
            raise RuntimeError("the lock is not held")
        self._held = False
        cpu.sleep(CALL_US)  # or a thread that takes it again at once would starve the other

    __exit__ = release

    def locked(self) -> bool:
        return self._held


def get_ident() -> int:
    return 1 if threading.current_thread() is threading.main_thread() else 2


def stack_size(size: int = 0) -> int:
    """For the threads that start after it. 0 is the port's own size."""
    global _stack_bytes
    was, _stack_bytes = _stack_bytes, whole(size)
    return was


def stack_limit() -> int:
    """Of the thread that is running."""
    return _threads[0].stack_limit if _threads else port().stack_bytes


def exit() -> None:
    raise SystemExit
