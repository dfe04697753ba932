"""The one traceback that a user sees: that of their own explorer."""

import traceback
from pathlib import Path

from tremaux.terminal.console import warn

_OURS = Path(__file__).parents[1]


def print_traceback(error: BaseException) -> None:
    warn(user_traceback(error))


def user_traceback(error: BaseException) -> str:
    """The user's own frames, without ours above or below them."""
    trace = traceback.TracebackException.from_exception(error)
    for end in 0, -1:
        while trace.stack and _is_ours(trace.stack[end].filename):
            del trace.stack[end]
    return "".join(trace.format()).rstrip()


def _is_ours(filename: str) -> bool:
    return (
        filename.startswith("<frozen") or "importlib" in filename or _OURS in Path(filename).parents
    )
