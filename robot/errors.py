"""The error tree. Each message says what is wrong, where, and how to fix it."""

from collections.abc import Iterable
from typing import Any


class TremauxError(Exception):
    """The base of all Tremaux's own errors."""


class InputError(TremauxError, ValueError):
    """A `ValueError` for input that cannot be used.

    That is a maze, config, log, name or option. The command exits with 2.
    """


class InputWarning(UserWarning):
    """Part of an input was passed over. The command prints it as a `warning:` line."""


class RobotFault(TremauxError):
    """The robot or its link failed.

    Its place is then unknown. The command exits with 3.
    """

    telemetry: tuple[Any, ...] = ()
    """Events for the log and the viewer, which the failed command could not report."""


class RobotCrashed(RobotFault):
    """A user's Robot class raised, which is then the cause, or gave a report that is no report."""


class PartFailed(TremauxError):
    """A user's part of a simulated robot raised, which is then the cause. The exit code is 2."""


class ProgramError(TremauxError):
    """A program that drives the motors did not compile, or crashed or hung."""

    printed = b""
    """Its last serial output."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that points from a wrong name to the nearest valid one."""
    from difflib import get_close_matches

    names = list(valid)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    choices = f"Choose from: {', '.join(names)}."
    return f"Did you mean '{nearest[0]}'? {choices}" if nearest else choices


UNCONFIRMED_STOP = "The robot did not confirm the stop. If it is still moving, switch it off."
