"""Wraps a user's Robot, so that its errors end the run as faults."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf
from numbers import Integral, Real
from reprlib import repr as brief_repr
from typing import Any, Self, TypeVar

from tremaux.robot.compass import Cell, Heading, Walls
from tremaux.robot.errors import InputError, RobotCrashed, RobotFault
from tremaux.robot.events import Event
from tremaux.robot.interface import Capabilities, Report, Robot, RobotWrapper
from tremaux.robot.mission import Brief
from tremaux.robot.result import describe_error
from tremaux.robot.traces import user_traceback

_T = TypeVar("_T")


def guarded(robot: Robot) -> Robot:
    """The robot itself if it is one of ours."""
    return robot if type(robot).__module__.startswith("tremaux.") else GuardedRobot(robot)


class GuardedRobot(RobotWrapper):
    """Whatever it raises, and any report that makes no sense, becomes a RobotFault."""

    stop_confirmed: bool | None = None

    def __init__(self, robot: Robot) -> None:
        super().__init__(robot)
        self._name = type(robot).__name__
        self.firmware = None  # a user's class may mean anything by that name
        given: object = robot.capabilities
        if not isinstance(given, Capabilities):
            raise InputError(
                f"{self._name}.capabilities must be a tremaux.Capabilities, "
                f"not {brief_repr(given)}."
            )

    def __enter__(self) -> Self:
        self._call(self._robot.__enter__)
        return self

    def __exit__(self, *details: Any) -> None:
        self._attempt(self._robot.__exit__, *details)

    def halt(self) -> None:
        halted = self._attempt(self._robot.halt)
        self.stop_confirmed = self._robot.stop_confirmed if halted else False

    def close(self) -> None:
        self._attempt(self._robot.close)

    def start_run(self, brief: Brief) -> None:
        self._call(partial(self._robot.start_run, brief))

    def was_put_back(self, brief: Brief) -> None:
        self._call(partial(self._robot.was_put_back, brief))

    def true_pose(self) -> tuple[Cell, Heading] | None:
        return self._call(self._robot.true_pose)

    def _send(self, command: Callable[[], Report]) -> Report:
        self.stop_confirmed = None
        report = self._call(command)
        try:
            return _checked(report)
        except TypeError as error:
            raise RobotCrashed(f"the robot {self._name} gave a bad report: {error}.") from None

    def _call(self, method: Callable[[], _T]) -> _T:
        try:
            return method()
        except (RobotFault, KeyboardInterrupt):
            raise
        except BaseException as error:
            raise crashed(self._name, error) from error

    def _attempt(self, method: Callable[..., None], *arguments: object) -> bool:
        """A failure to brake or to close is shown, but must not hide how the run ended."""
        try:
            method(*arguments)
        except (Exception, SystemExit) as error:
            failure = f"{user_traceback(error)}\nwarning: the robot {self._name} failed to stop."
            logging.getLogger("tremaux").warning("%s", failure)
            return False
        return True


def crashed(name: str, error: BaseException) -> RobotCrashed:
    return RobotCrashed(f"the robot {name} raised {describe_error(error)}")


def _checked(report: object) -> Report:
    """The report in plain Python types, as the map and the log need it."""
    if not isinstance(report, Report):
        raise TypeError(f"it returned {brief_repr(report)}, not a Report")
    walls: object = report.walls
    if not (isinstance(walls, tuple | list) and len(walls) == 4):
        raise TypeError(f"its walls are {brief_repr(walls)}, not Walls(left, ahead, right, back)")
    for name in "blocked", "goal":
        if (flag := getattr(report, name)) not in (True, False, None):
            raise TypeError(f"{name} is True or False, not {brief_repr(flag)}")
    steps: object = report.steps
    seconds: object = report.seconds
    if not isinstance(steps, Integral):
        raise TypeError(f"steps is a whole number, not {brief_repr(steps)}")
    if not (seconds is None or (isinstance(seconds, Real) and 0 <= float(seconds) < inf)):
        raise TypeError(f"seconds is a number from 0 up, or None, not {brief_repr(seconds)}")
    events: object = report.telemetry
    if not (isinstance(events, tuple | list) and all(isinstance(e, Event) for e in events)):
        raise TypeError(f"telemetry is a tuple of events, not {brief_repr(events)}")
    return replace(
        report,
        walls=Walls(*walls),
        steps=int(steps),
        blocked=bool(report.blocked),
        goal=bool(report.goal),
        seconds=None if seconds is None else float(seconds),
    )
