"""Where in a user's own code an error was raised."""

import traceback
from types import FrameType


def user_traceback(error: BaseException) -> str:
    """The user's own frames, without ours above or below them."""
    trace = traceback.TracebackException.from_exception(error)
    frames = traceback.walk_tb(error.__traceback__)
    theirs = [depth for depth, (frame, _) in enumerate(frames) if _is_users(frame)]
    trace.stack[:] = trace.stack[theirs[0] : theirs[-1] + 1] if theirs else []
    return "".join(trace.format()).rstrip()


def user_line(error: BaseException) -> str | None:
    """Such as `line 4, in explore`: the deepest in their module, not in a library that it calls."""
    theirs = [(f, line) for f, line in traceback.walk_tb(error.__traceback__) if _is_users(f)]
    for frame, line in reversed(theirs):
        if frame.f_globals is theirs[0][0].f_globals:
            return f"line {line}, in {frame.f_code.co_name}"
    return getattr(error, "line_in_another_process", None)


def _is_users(frame: FrameType) -> bool:
    is_ours = str(frame.f_globals.get("__name__")).startswith(("tremaux.", "importlib"))
    return not (is_ours or frame.f_code.co_filename.startswith("<frozen"))
