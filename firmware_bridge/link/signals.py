"""Makes a termination signal stop the motors, as Ctrl-C does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDINGS = [getattr(signal, n) for n in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, n)]


@contextmanager
def endings_interrupt() -> Iterator[None]:
    """Make SIGTERM, SIGHUP and SIGBREAK raise KeyboardInterrupt, unless they have a handler."""
    taken = []
    if threading.current_thread() is threading.main_thread():
        taken = [number for number in _ENDINGS if signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        if threading.current_thread() is threading.main_thread():
            for number in taken:
                signal.signal(number, signal.SIG_DFL)
