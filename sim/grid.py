"""The ideal robot: it jumps from cell to cell and, unless told to err, reads every wall truly."""

from dataclasses import replace
from functools import lru_cache
from random import Random

from tremaux.robot.compass import BIT, SIDES, STEP, TURN, WALLS_OF_MASK, Cell, Heading, Side, Walls
from tremaux.robot.errors import InputError
from tremaux.robot.interface import Capabilities, Motion, Report, Shortcut
from tremaux.robot.mission import Brief
from tremaux.sim.maze import Maze
from tremaux.sim.simulated import SimulatedRobot

_GOAL = 16


@lru_cache(maxsize=1024)
def _true_report(heading: Heading, bits: int, steps: int, blocked: bool = False) -> Report:
    """Building a report costs as much as the rest of a move."""
    return Report(WALLS_OF_MASK[heading][bits & 15], steps, blocked, bits >= _GOAL)


_ONE_STEP = {to: tuple(_true_report(to, bits, 1) for bits in range(2 * _GOAL)) for to in Heading}


@lru_cache(maxsize=16)
def _offsets(height: int) -> dict[Heading, int]:
    """How far along the cells a step in each direction goes."""
    return {heading: dx * height + dy for heading, (dx, dy) in STEP.items()}


@lru_cache(maxsize=16)
def _ways(height: int) -> dict[Heading, list[tuple[Heading, int, int, tuple[Report, ...]]]]:
    """By heading and side: the new heading, its wall bit, its step in the cells, its reports."""
    return {
        heading: [(to, BIT[to], _offsets(height)[to], _ONE_STEP[to]) for to in turns]
        for heading, turns in TURN.items()
    }


class GridRobot(SimulatedRobot):
    """The ideal robot, or one that misreads walls.

    It senses a marker on the maze's goal cells.

    `false_wall` is the share of open sides that it reads as walls, and `missed_wall` the share of
    walls that it reads as open. It is blocked, unharmed, by a wall that it drives at.
    """

    capabilities = Capabilities(
        "grid", exact=True, marker=True, styles=("pivot", "curve", "diagonal")
    )

    def __init__(
        self,
        maze: Maze,
        *,
        false_wall: float = 0.0,
        missed_wall: float = 0.0,
        seed: int = 0,
        rear_sensor: bool = True,
    ) -> None:
        self.maze = maze
        self._flaws: FlawedSensors | None = None
        if false_wall or missed_wall or not rear_sensor:
            flaws = self._flaws = FlawedSensors(false_wall, missed_wall, seed, rear_sensor)
            self.capabilities = replace(self.capabilities, sensors=flaws.sides, exact=flaws.exact)
        # A user's subclass may have flaws.
        self.is_ideal = type(self) in (GridRobot, PrivateGridRobot) and not self._flaws
        height = self._height = maze.height
        self._cells = bytearray(maze.walls.tobytes())
        for x, y in maze.goals:
            self._cells[x * height + y] |= _GOAL
        self._ways, self._offsets = _ways(height), _offsets(height)
        self.place(maze.start, maze.heading)

    def place(self, cell: Cell, heading: Heading) -> None:
        """Put the robot down at rest."""
        self._index = cell[0] * self._height + cell[1]
        self._heading = heading

    def true_pose(self) -> tuple[Cell, Heading]:
        return divmod(self._index, self._height), self._heading

    def sense(self) -> Report:
        return self._report(0)

    def turn(self, side: Side) -> Report:
        self._heading = TURN[self._heading][side]
        return self._report(0)

    def move(self, motion: Motion) -> Report:
        steps = 0
        for side in motion.sides:
            self._heading, bit, offset, reports = self._ways[self._heading][side]
            if self._cells[self._index] & bit:
                return self._report(steps, blocked=True)
            self._index += offset
            steps += 1
        if steps == 1 and self._flaws is None:
            return reports[self._cells[self._index]]
        return self._report(steps)

    def _report(self, steps: int, blocked: bool = False) -> Report:
        report = _true_report(self._heading, self._cells[self._index], steps, blocked)
        return self._flaws.read(report) if self._flaws else report


class PrivateGridRobot(GridRobot):
    """One that the runtime makes for a run, so no user's code can move it or patch it meanwhile."""

    def shortcut(self, brief: Brief) -> Shortcut | None:
        fits = brief.size in (None, self.maze.size)
        return self._step if self.is_ideal and fits and not brief.marker else None

    def _step(self, heading: Heading) -> int:
        self._heading = heading
        self._index += self._offsets[heading]
        return self._cells[self._index] & 15


class FlawedSensors:
    """Each reading of each side is wrong independently of the others."""

    def __init__(self, false_wall: float, missed_wall: float, seed: int, rear: bool) -> None:
        check_rates(false_wall, missed_wall)
        if not isinstance(seed, int):
            raise InputError(f"the robot's seed must be a whole number, not {seed!r}.")
        self.sides = SIDES if rear else SIDES[: Side.BACK]
        self.exact = not (false_wall or missed_wall)
        self._false_wall, self._missed_wall = false_wall, missed_wall
        self._random = Random(seed).random  # the one method whose stream Python keeps stable

    def read(self, truth: Report) -> Report:
        readings: list[bool | None] = [None] * 4
        for side in self.sides:
            wall = truth.walls[side]
            wrong = self._random() < (self._missed_wall if wall else self._false_wall)
            readings[side] = wall != wrong
        return replace(truth, walls=Walls(*readings))


def check_rates(false_wall: float, missed_wall: float) -> None:
    for name, rate in ("false_wall", false_wall), ("missed_wall", missed_wall):
        if not (isinstance(rate, int | float) and 0 <= rate <= 1):
            raise InputError(f"{name} is a share from 0 to 1, such as 0.02 for 2%, not {rate!r}.")
