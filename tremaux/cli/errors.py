"""Errors and outcomes as messages and exit codes."""

import warnings
from typing import Any

from tremaux.robot.errors import InputWarning, PartFailed, RobotCrashed, RobotFault, TremauxError
from tremaux.robot.events import Outcome
from tremaux.terminal.console import print_traceback, warn

_EXIT_CODES: dict[Outcome, int] = {"goal": 0, "explored": 0, "robot_fault": 3, "interrupted": 130}


def exit_code(outcome: Outcome) -> int:
    return _EXIT_CODES.get(outcome, 1)


def report(error: TremauxError) -> int:
    """Print the error, and return its exit code."""
    from tremaux.programs.loading import LoadFailed

    if isinstance(error, LoadFailed | PartFailed | RobotCrashed) and error.__cause__:
        print_traceback(error.__cause__)
    warn(f"error: {error}")
    return 3 if isinstance(error, RobotFault) else 2


def show_warning(message: Warning | str, category: type[Warning], *place: Any, **_: Any) -> None:
    """An InputWarning is a plain line. Any other, such as an explorer's, has its file and line."""
    ours = issubclass(category, InputWarning)
    warn(f"warning: {message}" if ours else warnings.formatwarning(message, category, *place[:2]))
