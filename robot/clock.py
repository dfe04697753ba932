"""The clock of a run with a time limit."""

from dataclasses import replace

from tremaux.robot.compass import Side
from tremaux.robot.interface import Motion, Report, Robot, RobotWrapper, lengthened
from tremaux.robot.mouse import Mouse
from tremaux.robot.planning.timing import motion_seconds, stop_seconds
from tremaux.robot.result import End


class ClockedRobot(RobotWrapper):
    """Begins nothing that would overrun the limit.

    A robot that does not report its own times is timed by the time model, and a command that
    fails costs it as much as one that succeeds.
    """

    def __init__(self, robot: Robot, mouse: Mouse) -> None:
        super().__init__(robot)
        self._mouse, self._profile = mouse, mouse.profile
        self._modelled_s = self._taken_s = self._under_way_s = 0.0
        self._is_modelled = False

    def sense(self) -> Report:
        at_start = self._mouse._seconds is None
        seconds = self._allow(0.0 if at_start else stop_seconds(self._profile))
        return self._timed(self._robot.sense(), seconds)

    def turn(self, side: Side) -> Report:
        seconds = self._allow(self._profile.pivot_seconds(side))
        return self._timed(self._robot.turn(side), seconds)

    def move(self, motion: Motion) -> Report:
        seconds = self._allow(motion_seconds(motion, self._profile))
        report = self._robot.move(motion)
        if report.blocked:
            tried = replace(motion, sides=motion.sides[: report.steps + 1])
            seconds = motion_seconds(tried, self._profile)
        return self._timed(report, seconds)

    def stand_still(self, seconds: float) -> Report:
        return self._timed(self._robot.stand_still(seconds), seconds)

    def take_unreported(self) -> Report | None:
        seconds, self._under_way_s = self._under_way_s, 0.0
        return lengthened(self._robot.take_unreported(), seconds if self._is_modelled else 0.0)

    def _allow(self, seconds: float) -> float:
        mouse = self._mouse
        if seconds * mouse._pace > (mouse.seconds_left or 0.0):
            raise End("timeout", f"The time limit of {mouse._brief.time_limit_s:g} s was reached.")
        self._under_way_s = seconds
        return seconds

    def _timed(self, report: Report, modelled_s: float) -> Report:
        self._under_way_s = 0.0
        if report.seconds is None:
            self._is_modelled = not self._taken_s
            return replace(report, seconds=round(modelled_s, 6))
        if report.steps:
            self._is_modelled = False
            self._modelled_s += modelled_s
            self._taken_s += report.seconds
            self._mouse._pace = self._taken_s / self._modelled_s
        return report
