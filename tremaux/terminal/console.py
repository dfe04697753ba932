"""Printing, with control codes in users' text escaped."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

from tremaux.robot.text import safe as safe
from tremaux.robot.traces import user_traceback

if TYPE_CHECKING:
    from rich.console import Console

_BROKEN_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


def say(text: object = "") -> None:
    print(safe(text), flush=True)


def warn(text: object) -> None:
    print(safe(text), file=sys.stderr, flush=True)


def print_traceback(error: BaseException) -> None:
    """Only the frames of the user's own code."""
    warn(user_traceback(error))


class _IgnoringBrokenPipe(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _BROKEN_PIPE:
                raise
            return len(data)


def tolerate_closed_streams() -> None:
    """Let a command finish its work though a stream is closed, or read only by `head -1`."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) < 3:
        os.set_inheritable(descriptor, True)  # or a log could become the closed stream
    os.close(descriptor)
    for number, name in (1, "stdout"), (2, "stderr"):
        stream = getattr(sys, name)
        if stream is None or (stream is getattr(sys, f"__{name}__") and not stream.isatty()):
            raw = io.BufferedWriter(_IgnoringBrokenPipe(number, "w", closefd=False))
            stream = io.TextIOWrapper(raw, stream and stream.encoding, line_buffering=True)
            setattr(sys, name, stream)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """Keeps standard output clear of what users' code, and the programs that it starts, print."""
    sys.stdout.flush()
    saved = os.dup(1)
    try:
        os.dup2(2, 1)
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


def console(stderr: bool = False) -> "Console":
    """A Rich console that reads no markup. Pass users' text through `safe` first."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def has_unicode() -> bool:
    stream = getattr(sys.stdout, "rich_proxied_file", sys.stdout)  # as it is during an animation
    return (getattr(stream, "encoding", None) or "").lower().startswith("utf")
