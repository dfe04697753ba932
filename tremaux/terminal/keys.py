"""Single key presses, on any system, or the characters of piped input."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

ReadKey = Callable[[float], str | None]
"""Waits up to so many seconds for a key. The empty string is the end of input."""


@contextmanager
def keyboard() -> Iterator[ReadKey]:
    """Arrow keys read as w, a, s and d. A terminal's type-ahead is dropped, not queued."""
    if not sys.stdin.isatty():
        keys = (key for line in sys.stdin for key in _plain(line))
        yield lambda timeout_s: next(keys, "")
    else:
        with _terminal() as read:
            yield read


def _plain(typed: str) -> str:
    """Arrows become w, a, s and d. Any other escape sequence must not steer by its last letter."""
    arrows = dict(zip("ADBC", "wasd", strict=True))
    return re.sub(r"\x1b[\[O]?[\d;]*(.?)", lambda m: arrows.get(m[1], "?"), typed).lower()


if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def _terminal() -> Iterator[ReadKey]:
        def read(timeout_s: float) -> str | None:
            until, key = time.monotonic() + timeout_s, None
            while key is None and time.monotonic() < until:
                time.sleep(0.01)
                while msvcrt.kbhit():
                    key = msvcrt.getwch().lower()
                    if key in "\0\xe0":
                        key = dict(zip("HKPM", "wasd", strict=True)).get(msvcrt.getwch(), "?")
            return key

        yield read

else:
    import select
    import termios
    import tty

    @contextmanager
    def _terminal() -> Iterator[ReadKey]:
        terminal = sys.stdin.fileno()

        def read(timeout_s: float) -> str | None:
            if not select.select([terminal], [], [], timeout_s)[0]:
                return None
            typed = os.read(terminal, 1024).decode(errors="replace")
            return _plain(typed)[-1:]

        saved = termios.tcgetattr(terminal)
        try:
            tty.setcbreak(terminal)
            yield read
        finally:
            termios.tcsetattr(terminal, termios.TCSAFLUSH, saved)
