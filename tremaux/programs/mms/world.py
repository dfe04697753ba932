"""Where a program's mouse is, on mms's half-cell grid.

The centre of cell (x, y) is the point (2x + 1, 2y + 1). A point with one even coordinate is the
middle of an edge, and one with two is a post. Directions are eighths, clockwise from north.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from tremaux.robot.compass import (
    BIT,
    HEADINGS,
    TURN,
    UNSEEN,
    Cell,
    Heading,
    Side,
    Walls,
    heading_between,
    inside,
)
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import Event, Mapped, Moved, Placed, Posed, Sensed, Watcher
from tremaux.robot.interface import Motion
from tremaux.robot.mission import Brief
from tremaux.sim.maze import Maze

Point = tuple[int, int]
STEPS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))


class Unable(Exception):
    """The robot cannot do what the program asks. The message says why."""


class MmsWorld(ABC):
    """What a program's commands act on. `path` and `goals` are the subclass's to keep."""

    def __init__(
        self, brief: Brief, watchers: Sequence[Watcher], path: list[Cell], goals: set[Cell]
    ) -> None:
        self.brief, self.watchers, self.path, self.goals = brief, watchers, path, goals
        self.moves = self.turns = 0
        self.placed_at = 0
        """Where in the path the unbroken walk begins."""
        self.waited_s = 0.0
        """Time spent by the robot, its operator or a paused viewer, and so not by the program."""
        self._last_step = brief.heading
        self._asked: dict[Point, bool] = {}
        """The edges that queries have touched since the last motion."""
        self._mapped: dict[Point, bool] = {}

    @property
    @abstractmethod
    def pose(self) -> tuple[int, int, int]:
        """The mouse's point and direction."""

    @abstractmethod
    def is_blocked(self, x: int, y: int) -> bool:
        """Whether the point is a post or a wall."""

    @abstractmethod
    def advance(self, halves: int) -> int:
        """Go forward as far as the way is open, and return the half-steps made."""

    @abstractmethod
    def turn(self, eighths: int) -> None: ...

    @abstractmethod
    def _carry_to_start(self) -> None: ...

    def begin(self) -> None:  # noqa: B027  (only a robot has anything to do)
        """Called once, before the first command."""

    def halt(self, fault: RobotFault | None = None) -> None:  # noqa: B027
        """Called after a fault or an interrupt."""

    def conclude(self, claims_goal: bool) -> str:
        """Raises RobotFault if the robot is lost. Returns any caveat on reaching the goal."""
        return ""

    @property
    def is_held(self) -> bool:
        """Whether it is a robot that must stop at the goal, and has reached it."""
        return False

    @property
    def keeps_goal(self) -> bool:
        """False if a robot that was lost may never have been in the goal."""
        return True

    def put_back(self) -> None:
        self._carry_to_start()
        self._last_step, self.placed_at = self.brief.heading, len(self.path) - 1

    @property
    def seconds(self) -> float | None:
        return None

    @property
    def cell(self) -> Cell:
        """An edge belongs to the cell north or east of it."""
        x, y, _ = self.pose
        return x >> 1, y >> 1

    def sees_wall(self, eighths: int, halves: int) -> bool:
        x, y, direction = self.pose
        dx, dy = STEPS[(direction + eighths) % 8]
        for _ in range(halves):
            x, y = x + dx, y + dy
            blocked = self.is_blocked(x, y)
            if self.watchers and (x + y) & 1:
                self._asked[x, y] = blocked
            if blocked:
                return True
        return False

    def emit(self, *events: Event) -> None:
        for event in events:
            for watcher in self.watchers:
                watcher(event)

    def emit_pose(self, crashed: bool = False) -> None:
        x, y, direction = self.pose
        self.emit(Posed(x / 2, y / 2, 45 * direction, crashed))

    def emit_discoveries(self) -> None:
        if self._asked.items() <= self._mapped.items():
            self._asked.clear()
            return
        new = {edge: wall for edge, wall in self._asked.items() if self._mapped.get(edge) != wall}
        self._mapped |= new
        self.emit(*self._readings())
        self.emit(Mapped(tuple((*self._side_at(*edge), wall) for edge, wall in new.items())))
        self._asked.clear()

    def _readings(self) -> list[Sensed]:
        return []

    def _side_at(self, x: int, y: int) -> tuple[Cell, Heading]:
        cell, heading = (x >> 1, y >> 1), Heading.SOUTH if x & 1 else Heading.WEST
        if self.brief.size and not inside(cell, self.brief.size):
            return heading.step(cell), heading.opposite
        return cell, heading

    def _count_move(self, heading: Heading) -> Side:
        """Count a move into a neighbouring cell, and return the side on which that lay."""
        side, self._last_step = self._last_step.side_of(heading), heading
        self.moves += 1
        self.turns += side is not Side.AHEAD
        return side


class MazeWorld(MmsWorld):
    """mms's own simulator: the mouse is a point, and senses without error at any range."""

    def __init__(self, maze: Maze, brief: Brief, watchers: Sequence[Watcher] = ()) -> None:
        super().__init__(brief, watchers, [], set(maze.goals if brief.marker else brief.goals))
        self._stand_at_start()
        points = np.ones((2 * maze.width + 1, 2 * maze.height + 1), np.bool_)
        points[1::2, 1::2] = False
        points[2::2, 1::2] = maze.walls & BIT[Heading.EAST]
        points[1::2, 2::2] = maze.walls & BIT[Heading.NORTH]
        self._columns = [column.tobytes() for column in points]

    @property
    def pose(self) -> tuple[int, int, int]:
        return self.x, self.y, self.direction

    def turn(self, eighths: int) -> None:
        self.direction: int = (self.direction + eighths) % 8

    def _carry_to_start(self) -> None:
        self._stand_at_start()
        self.emit(Placed(self.brief.start, self.brief.heading))

    def _stand_at_start(self) -> None:
        self.x, self.y = (2 * axis + 1 for axis in self.brief.start)
        self.direction = 2 * HEADINGS.index(self.brief.heading)
        self.path.append(self.brief.start)

    def is_blocked(self, x: int, y: int) -> bool:
        return self._columns[x][y] == 1

    def advance(self, halves: int) -> int:
        dx, dy = STEPS[self.direction]
        x, y, path, columns = self.x, self.y, self.path, self._columns
        sides, done = [], 0
        while done < halves and not columns[x + dx][y + dy]:
            x, y, done = x + dx, y + dy, done + 1
            # A diagonal cuts across a cell to which neither of its ends need belong.
            for cell in ((2 * x - dx) >> 2, (2 * y - dy) >> 2), (x >> 1, y >> 1):
                if cell != path[-1]:
                    sides.append(self._count_move(heading_between(path[-1], cell)))
                    path.append(cell)
        self.x, self.y = x, y
        if sides and self.watchers:
            cells = tuple(path[-len(sides) :])
            self.emit(Moved(Motion(tuple(sides)), cells, self._last_step, UNSEEN))
        return done

    def _readings(self) -> list[Sensed]:
        if not self.x & self.y & ~self.direction & 1:  # off a centre, or facing a corner
            return []
        heading = HEADINGS[self.direction >> 1]
        edges = (towards.step((self.x, self.y)) for towards in TURN[heading])
        return [Sensed(self.cell, heading, Walls(*map(self._asked.get, edges)))]
