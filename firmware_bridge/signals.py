"""Being told to end should stop the motors just as Ctrl-C does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDINGS = [getattr(signal, n) for n in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, n)]


@contextmanager
def endings_interrupt() -> Iterator[None]:
    """Make SIGTERM and its kin raise KeyboardInterrupt, unless the program handles them itself."""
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
