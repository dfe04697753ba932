"""A program's mouse as a Robot: physics, or hardware on a port.

A robot goes from cell centre to cell centre and senses only the cell that it is in. It is never
driven at a side that is not known to be open. Its pose, path and map are the Navigator's.
"""

from collections.abc import Callable
from time import monotonic

from tremaux.programs.mms.world import MmsWorld, Unable
from tremaux.robot.compass import HEADINGS, Cell, Heading, Side, inside
from tremaux.robot.errors import RobotFault
from tremaux.robot.interface import Motion
from tremaux.robot.navigator import Navigator


class RobotWorld(MmsWorld):
    """`fetch` puts the robot back at the start, and returns whether it has."""

    def __init__(self, navigator: Navigator, fetch: Callable[[], bool] = lambda: False) -> None:
        self._navigator, self._mouse, self._fetch = navigator, navigator.mouse, fetch
        watchers = [navigator.emit] if navigator.recorder else []
        super().__init__(self._mouse._brief, watchers, navigator.path, navigator.goals)

    @property
    def pose(self) -> tuple[int, int, int]:
        x, y = self._mouse.cell
        return 2 * x + 1, 2 * y + 1, 2 * HEADINGS.index(self._mouse.heading)

    @property
    def seconds(self) -> float | None:
        return self._mouse._seconds

    def begin(self) -> None:
        self._navigator.begin()

    def halt(self, fault: RobotFault | None = None) -> None:
        self._navigator.halt(fault)

    def conclude(self, claims_goal: bool) -> str:
        navigator, caveat = self._navigator, ""
        if navigator.monitor and claims_goal:
            caveat = navigator.monitor.goal_caveat(bool(navigator.layout))
        elif navigator.monitor:
            navigator.monitor.conclude()
        navigator.catch_up()
        return caveat

    @property
    def is_held(self) -> bool:
        return self._stops_in(self.cell)

    @property
    def keeps_goal(self) -> bool:
        return self._mouse.reached_goal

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
        self._navigator.turn(Side.RIGHT if eighths > 0 else Side.LEFT)

    def advance(self, halves: int) -> int:
        if halves % 2:
            raise Unable("The robot stops only at the centre of a cell. Use moveForward.")
        wanted, done, heading = halves // 2, 0, self._mouse.heading
        while done < wanted and not self.is_held and not self._look(heading):
            cell, count = self.cell, 0
            while done + count < wanted and self._known(cell, heading) is False:
                cell, count = heading.step(cell), count + 1
                if self._stops_in(cell):
                    break
            report = self._navigator.move(Motion((Side.AHEAD,) * count))
            done += report.steps
            for _ in range(report.steps):
                self._count_move(heading)
            if report.blocked:
                break
        return 2 * done

    def _stops_in(self, cell: Cell) -> bool:
        return self.brief.stop_at_goal and cell in self.goals

    def _carry_to_start(self) -> None:
        if not self._fetch():
            raise Unable(
                "Nobody confirmed that the robot is back at the start. Run from a terminal."
            )
        self._navigator.put_back()

    def _known(self, cell: Cell, heading: Heading) -> bool | None:
        if self.brief.size and not inside(heading.step(cell), self.brief.size):
            return True
        return self._mouse.map.wall(cell, heading)

    def emit_discoveries(self) -> None:
        if self._navigator.recorder:
            self._navigator.recorder.emit_map_changes()

    def _look(self, heading: Heading) -> bool:
        if self._known(self.cell, heading) is None:
            self._navigator.resolve([self._mouse.heading.side_of(heading)])
        return bool(self._known(self.cell, heading))
