"""Printing that treats users' text as text."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

# Control codes but for tab and line feed, the marks that reverse text, and lone surrogates.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: object) -> str:
    """`text` with whatever a terminal would act on spelled out."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def say(text: object = "") -> None:
    print(safe(text), flush=True)


def warn(text: object) -> None:
    print(safe(text), file=sys.stderr, flush=True)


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
