"""A program's mouse as a Robot: physics, or hardware on a port.

A robot goes from cell centre to cell centre and senses only the cell that it is in. It is never
driven at a side that is not known to be open.
"""

from collections.abc import Callable, Sequence
from time import monotonic

from tremaux.programs.mms.world import Unable, World
from tremaux.robot.compass import Cell, Heading, Side, inside, turns_to_see
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import Moved, Sensed, Watcher
from tremaux.robot.interface import Motion, Report, Robot
from tremaux.robot.mapper import Mapper
from tremaux.robot.mission import Brief
from tremaux.sim.simulated import SimulatedRobot

Operator = Callable[[Brief], bool]
"""Waits until a person has put the robot at the start. False if there is nobody to ask."""

_MAX_LOOKS = 24


class RobotWorld(World):
    def __init__(
        self, robot: Robot, brief: Brief, watchers: Sequence[Watcher], operator: Operator
    ) -> None:
        super().__init__(brief, watchers)
        self._robot = robot
        self._operator = operator
        self._mapper = Mapper(brief.size, robot.capabilities.exact)

    def begin(self) -> None:
        if isinstance(self._robot, SimulatedRobot):
            self._robot.place(self.brief.start, self.brief.heading)
        self._take_reading(self._robot.sense())

    def sees_wall(self, eighths: int, halves: int) -> bool:
        began = monotonic()
        wall = super().sees_wall(eighths, halves)  # the robot may have to turn and look
        self.waited_s += monotonic() - began
        return wall

    def is_blocked(self, x: int, y: int) -> bool:
        if not (x + y) & 1:
            return not x & 1
        cell, heading = self._side_at(x, y)
        if heading.step(cell) == self.cell:
            cell, heading = self.cell, heading.opposite
        wall = self._look(heading) if cell == self.cell else self._known(cell, heading)
        if wall is None:
            raise Unable(
                f"The robot senses only its own cell, and has not seen the {heading} side of "
                f"{cell}. Ask for 1 or 2 half-steps."
            )
        return wall

    def turn(self, eighths: int) -> None:
        if eighths % 2:
            raise Unable("The robot turns only by 90 degrees. Use turnLeft and turnRight.")
        self._turn(Side.RIGHT if eighths > 0 else Side.LEFT)

    def advance(self, halves: int) -> int:
        if halves % 2:
            raise Unable("The robot stops only at the centre of a cell. Use moveForward.")
        wanted, before = halves // 2, self.moves
        while self.moves - before < wanted and not self._look(self.heading):
            cell, count = self.cell, 0
            while self.moves - before + count < wanted and self._known(cell, self.heading) is False:
                cell, count = self.heading.step(cell), count + 1
            if not self._drive(Motion((Side.AHEAD,) * count)):
                break
        return 2 * (self.moves - before)

    def put_back(self) -> None:
        if not isinstance(self._robot, SimulatedRobot):
            self._take_reading(self._robot.sense())  # it must be at rest before a hand nears it
            if not self._operator(self.brief):
                raise Unable(
                    "Nobody confirmed that the robot is back at the start. Run from a terminal."
                )
            self._robot._put_down()
        super().put_back()
        self.begin()

    def _known(self, cell: Cell, heading: Heading) -> bool | None:
        if self.brief.size and not inside(heading.step(cell), self.brief.size):
            return True
        return self._mapper.map.wall(cell, heading)

    def _look(self, heading: Heading) -> bool:
        """Settle one side of this cell, turning a sensor towards it and back if need be."""
        sensors = self._robot.capabilities.sensors
        for _ in range(_MAX_LOOKS):
            if (wall := self._known(self.cell, heading)) is not None:
                return wall
            side = self.heading.side_of(heading)
            if side in sensors:
                self._take_reading(self._robot.sense())
                continue
            for turn in turns_to_see(side, sensors):
                self._turn(turn)
        raise RobotFault("the robot cannot tell wall from passage here. Check its sensors.")

    def _turn(self, side: Side) -> None:
        report = self._robot.turn(side)
        super().turn(2 * (side - Side.AHEAD))
        self._take_reading(report, side)

    def _drive(self, motion: Motion) -> bool:
        """Returns whether the robot got to the end."""
        report, heading, count = self._robot.move(motion), self.heading, len(motion.sides)
        if not (0 <= report.steps < count if report.blocked else report.steps == count):
            raise RobotFault(
                f"the robot was asked for {count} cells and reports {report.steps}, so it is lost."
            )
        for _ in range(report.steps):
            self._mapper.walked(self.cell, heading)
            self.x, self.y = heading.step(heading.step((self.x, self.y)))
            self._enter(self.cell)
        self._learn(report)
        if report.blocked:
            self._mapper.blocked(self.cell, heading)
        cells = tuple(self.path[len(self.path) - report.steps :])
        self.emit(
            Moved(motion, cells, heading, report.walls, report.blocked, report.goal, report.seconds)
        )
        return not report.blocked

    def _take_reading(self, report: Report, turn: Side | None = None) -> None:
        self._learn(report)
        self.emit(Sensed(self.cell, self.heading, report.walls, turn, report.goal, report.seconds))

    def _learn(self, report: Report) -> None:
        self._mapper.read(self.cell, self.heading, report.walls)
        if report.seconds is not None:
            self.seconds = (self.seconds or 0.0) + report.seconds
        if report.goal and self.brief.marker:
            self.goals.add(self.cell)
        self.emit(*report.telemetry)
