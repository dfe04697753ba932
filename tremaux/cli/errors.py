"""Errors and outcomes as messages and exit codes."""

from tremaux.robot.errors import RobotFault, TremauxError
from tremaux.robot.events import Outcome
from tremaux.terminal.console import warn
from tremaux.terminal.traces import print_traceback

_EXIT_CODES: dict[Outcome, int] = {"goal": 0, "explored": 0, "robot_fault": 3, "interrupted": 130}


def exit_code(outcome: Outcome) -> int:
    return _EXIT_CODES.get(outcome, 1)


def report(error: TremauxError) -> int:
    """Print the error, and return its exit code."""
    from tremaux.programs.explorers import ExplorerImportError

    if isinstance(error, ExplorerImportError) and error.__cause__:
        print_traceback(error.__cause__)
    warn(f"error: {error}")
    return 3 if isinstance(error, RobotFault) else 2
