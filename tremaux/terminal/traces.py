"""The one traceback that a user sees: that of their own explorer."""

from tremaux.robot.traces import user_traceback as user_traceback
from tremaux.terminal.console import warn


def print_traceback(error: BaseException) -> None:
    warn(user_traceback(error))
