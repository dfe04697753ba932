"""Where a program's mouse is, on mms's half-cell grid.

The centre of cell (x, y) is the point (2x + 1, 2y + 1). A point with one even coordinate is the
middle of an edge, and one with two is a post. Directions are eighths, clockwise from north.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from tremaux.robot.compass import BIT, HEADINGS, TURN, UNSEEN, Cell, Heading, Side, Walls, inside
from tremaux.robot.events import Event, Mapped, Moved, Placed, Posed, Sensed, Watcher
from tremaux.robot.interface import Motion
from tremaux.robot.mission import Brief
from tremaux.sim.maze import Maze

Point = tuple[int, int]
STEPS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
_HEADING_OF_STEP = dict(zip(STEPS[::2], HEADINGS, strict=True))


class Unable(Exception):
    """The robot cannot do what the program asks. The message says why."""


class World(ABC):
    """A mouse's pose and walk, and the events that tell of them."""

    x: int
    y: int
    direction: int
    _last_step: Heading

    def __init__(self, brief: Brief, watchers: Sequence[Watcher]) -> None:
        self.brief = brief
        self.watchers = watchers
        self.goals = set(brief.goals)
        self.path: list[Cell] = []
        self.moves = self.turns = 0
        self.seconds: float | None = None
        self.waited_s = 0.0
        """Time spent by the robot, its operator or a paused viewer, and so not by the program."""
        self._asked: dict[Point, bool] = {}
        """The edges that queries have touched since the last motion."""
        self._mapped: dict[Point, bool] = {}
        self._go_to_start()

    @abstractmethod
    def is_blocked(self, x: int, y: int) -> bool:
        """Whether the point is a post or a wall."""

    @abstractmethod
    def advance(self, halves: int) -> int:
        """Go forward as far as the way is open, and return the half-steps made."""

    def begin(self) -> None:  # noqa: B027  (only a robot has anything to do)
        """Called once, before the first command."""

    def turn(self, eighths: int) -> None:
        self.direction = (self.direction + eighths) % 8

    def put_back(self) -> None:
        self._go_to_start()
        self.emit(Placed(self.brief.start, self.brief.heading))

    @property
    def cell(self) -> Cell:
        """An edge belongs to the cell north or east of it."""
        return self.x >> 1, self.y >> 1

    @property
    def heading(self) -> Heading:
        return HEADINGS[self.direction >> 1]

    def sees_wall(self, eighths: int, halves: int) -> bool:
        x, y = self.x, self.y
        dx, dy = STEPS[(self.direction + eighths) % 8]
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
        self.emit(Posed(self.x / 2, self.y / 2, 45 * self.direction, crashed))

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

    def _enter(self, cell: Cell) -> Side:
        """Add a neighbouring cell to the walk, and return the side on which it lay."""
        x, y = self.path[-1]
        heading = _HEADING_OF_STEP[cell[0] - x, cell[1] - y]
        side = self._last_step.side_of(heading)
        self._last_step = heading
        self.path.append(cell)
        self.moves += 1
        self.turns += side is not Side.AHEAD
        return side

    def _go_to_start(self) -> None:
        start, heading = self.brief.start, self.brief.heading
        self.x, self.y = 2 * start[0] + 1, 2 * start[1] + 1
        self.direction = 2 * HEADINGS.index(heading)
        self._last_step = heading
        self.placed_at = len(self.path)
        """Where in the path the unbroken walk begins."""
        self.path.append(start)


class MazeWorld(World):
    """mms's own: the mouse is a point, and senses without error at any range."""

    def __init__(self, maze: Maze, brief: Brief, watchers: Sequence[Watcher] = ()) -> None:
        super().__init__(brief, watchers)
        points = np.ones((2 * maze.width + 1, 2 * maze.height + 1), np.bool_)
        points[1::2, 1::2] = False
        points[2::2, 1::2] = maze.walls & BIT[Heading.EAST]
        points[1::2, 2::2] = maze.walls & BIT[Heading.NORTH]
        self._columns = [column.tobytes() for column in points]
        if brief.marker:
            self.goals = set(maze.goals)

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
                    sides.append(self._enter(cell))
        self.x, self.y = x, y
        if sides and self.watchers:
            cells = tuple(path[-len(sides) :])
            self.emit(Moved(Motion(tuple(sides)), cells, self._last_step, UNSEEN))
        return done

    def _readings(self) -> list[Sensed]:
        if not self.x & self.y & ~self.direction & 1:  # off a centre, or facing a corner
            return []
        edges = (towards.step((self.x, self.y)) for towards in TURN[self.heading])
        return [Sensed(self.cell, self.heading, Walls(*map(self._asked.get, edges)))]
