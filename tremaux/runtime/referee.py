"""The person at the table, who keeps the contest's clock and puts a crashed mouse back."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from tremaux.robot.compass import Side
from tremaux.robot.contest.scorecard import Scorecard
from tremaux.robot.errors import PutBack, RobotFault
from tremaux.robot.interface import Motion, Report, Robot
from tremaux.robot.mission import Brief
from tremaux.sim.simulated import SimulatedRobot

HANDLING_S = 10.0
"""What it costs to fetch a simulated mouse."""
MAX_TOUCHES = 5


class Handled(Robot):
    """A robot with a handler.

    A real one is timed by the wall clock too, since a contest does not pause while the host
    thinks. After a fault it goes on only if `is_back` says that someone has put it at the start.
    """

    def __init__(
        self, robot: Robot, brief: Brief, card: Scorecard, is_back: Callable[[RobotFault], bool]
    ) -> None:
        self.capabilities = robot.capabilities
        self._robot, self._brief, self._card, self._is_back = robot, brief, card, is_back
        self._began: float | None = None
        self._clock_s = self._handling_s = 0.0
        if isinstance(robot, SimulatedRobot):
            robot.place(brief.start, brief.heading)
        else:
            self._began = monotonic()

    def sense(self) -> Report:
        return self._handle(self._robot.sense)

    def turn(self, side: Side) -> Report:
        return self._handle(lambda: self._robot.turn(side))

    def move(self, motion: Motion) -> Report:
        return self._handle(lambda: self._robot.move(motion))

    def halt(self) -> None:
        self._robot.halt()

    def _handle(self, command: Callable[[], Report]) -> Report:
        try:
            report = command()
        except RobotFault as fault:
            self._robot.halt()
            if not self._put_back(fault):
                raise
            put_back = PutBack(str(fault))
            put_back.telemetry = fault.telemetry
            raise put_back from fault
        if self._began is None and not self._handling_s:
            return report
        seconds, self._handling_s = (report.seconds or 0.0) + self._handling_s, 0.0
        if self._began is not None:
            seconds = max(seconds, monotonic() - self._began - self._clock_s)
        self._clock_s += seconds
        return replace(report, seconds=round(seconds, 4))

    def _put_back(self, fault: RobotFault) -> bool:
        card = self._card
        if not card.runs or not card.has_runs_left or card.touches == MAX_TOUCHES:
            return False
        if not isinstance(self._robot, SimulatedRobot):
            return self._fetched(fault)
        self._robot.place(self._brief.start, self._brief.heading)
        self._handling_s = HANDLING_S
        return True

    def _fetched(self, fault: RobotFault) -> bool:
        while self._is_back(fault):
            try:
                self._robot._put_down()
                return True
            except RobotFault as still:
                fault = still
        return False
