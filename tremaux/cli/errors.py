"""Errors and outcomes as messages and exit codes."""

import traceback
from pathlib import Path

from tremaux.robot.errors import RobotFault, TremauxError
from tremaux.robot.events import Outcome
from tremaux.terminal.console import warn

_OURS = Path(__file__).parents[1]
_EXIT_CODES: dict[Outcome, int] = {"goal": 0, "explored": 0, "robot_fault": 3, "interrupted": 130}


def exit_code(outcome: Outcome) -> int:
    return _EXIT_CODES.get(outcome, 1)


def report(error: TremauxError) -> int:
    """Print the error, and return its exit code."""
    from tremaux.explorers import ExplorerImportError

    if isinstance(error, ExplorerImportError) and error.__cause__:
        print_traceback(error.__cause__)
    warn(f"error: {error}")
    return 3 if isinstance(error, RobotFault) else 2


def print_traceback(error: BaseException) -> None:
    """The user's own frames, without ours above them."""
    trace = traceback.TracebackException.from_exception(error)
    while trace.stack and _is_ours(trace.stack[0].filename):
        del trace.stack[0]
    warn("".join(trace.format()).rstrip())


def _is_ours(filename: str) -> bool:
    return (
        filename.startswith("<frozen") or "importlib" in filename or _OURS in Path(filename).parents
    )
