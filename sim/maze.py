"""The true maze: its walls, start and goals."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tremaux.robot.bitboard import Bitboard
from tremaux.robot.compass import BIT, HEADINGS, Cell, Heading, Size, centre, inside
from tremaux.robot.errors import InputError
from tremaux.robot.mission import MAX_SIDE as MAX_SIDE
from tremaux.robot.mission import Brief, move_allowance
from tremaux.sim.drawing import posts_text, svg

NORTH, EAST, SOUTH, WEST = (BIT[heading] for heading in HEADINGS)


@dataclass(frozen=True, eq=False)
class Maze:
    """An immutable rectangle of cells. `dataclasses.replace` makes a variant.

    It draws itself in `print` and in a notebook.
    """

    walls: NDArray[np.uint8] = field(repr=False)
    """A read-only NumPy array, indexed `[x, y]`, summing north 1, east 2, south 4 and west 8."""
    start: Cell = (0, 0)
    """The cell where a run begins."""
    heading: Heading = Heading.NORTH
    """The way that the robot faces there."""
    goals: tuple[Cell, ...] = ()
    """The cells where a run may end."""
    solid: NDArray[np.bool_] | None = field(default=None, repr=False)
    """In a block maze, the squares that are filled."""
    name: str = ""
    """The maze's name."""
    format: str = ""
    """The kind of file that the maze came from."""
    assumptions: tuple[str, ...] = ()
    """What the reader assumed where the file was silent."""
    unknown_walls: int = 0
    """How many walls the file drew as unknown. `walls` holds what they were taken for."""

    def __post_init__(self) -> None:
        walls = _frozen(self.walls, np.uint8)
        _check_walls(walls)
        object.__setattr__(self, "walls", walls)
        object.__setattr__(self, "start", _cell(self.start))
        object.__setattr__(self, "goals", tuple(sorted({_cell(goal) for goal in self.goals})))
        if self.solid is not None:
            object.__setattr__(self, "solid", _frozen(self.solid, np.bool_))
        for role, cell in [("start", self.start), *(("goal", goal) for goal in self.goals)]:
            if not inside(cell, self.size):
                raise InputError(
                    f"the {role} {cell} is outside the {self.width} x {self.height} maze. "
                    "Cells count from (0, 0) in the south-west corner."
                )

    @classmethod
    def from_walls(
        cls, masks: ArrayLike, start: Cell = (0, 0), goals: Iterable[Cell] | None = None
    ) -> Maze:
        """A maze from masks as in `walls`. The default goal is the centre.

        Raises InputError, naming the cell, if a mask is not from 0 to 15, the outer wall has a gap,
        or two neighbours disagree.
        """
        walls = _masks(masks)
        goals = centre(_cell(walls.shape)) if goals is None else goals
        if not isinstance(goals, Iterable):
            raise InputError(f"goals must be a list of cells, such as [(7, 7)], not {goals!r}.")
        cells = tuple(_given_cell(goal, "each of the list of goals") for goal in goals)
        return cls(walls, _given_cell(start, "the start"), goals=cells)

    @classmethod
    def from_edges(cls, east: ArrayLike, north: ArrayLike) -> Maze:
        """A maze from (0, 0) to the centre, given each cell's east and north wall as [x, y].

        The outer wall is added.
        """
        east, north = np.array(east, dtype=bool), np.array(north, dtype=bool)
        east[-1, :] = north[:, -1] = True
        west, south = np.roll(east, 1, axis=0), np.roll(north, 1, axis=1)
        walls = np.zeros(east.shape, np.uint8)
        for side, bit in (north, NORTH), (east, EAST), (south, SOUTH), (west, WEST):
            walls |= side * np.uint8(bit)
        return cls(walls, goals=centre(_cell(walls.shape)))

    @classmethod
    def from_blocks(cls, rows: ArrayLike) -> Maze:
        """A maze from top left to bottom right, given rows of 0 (floor) and 1, top row first."""
        solid = np.array(rows, dtype=bool)[::-1].T
        east, north = solid | np.roll(solid, -1, axis=0), solid | np.roll(solid, -1, axis=1)
        width, height = solid.shape
        walls = cls.from_edges(east, north).walls
        return cls(walls, start=(0, height - 1), goals=((width - 1, 0),), solid=solid)

    @property
    def width(self) -> int:
        """The cells from west to east."""
        return int(self.walls.shape[0])

    @property
    def height(self) -> int:
        """The cells from south to north."""
        return int(self.walls.shape[1])

    @property
    def size(self) -> Size:
        """The width and the height."""
        width, height = self.walls.shape
        return width, height

    def wall(self, cell: Cell, heading: Heading) -> bool:
        """Whether that side is a wall.

        Outside the maze, all is wall.
        """
        return not inside(cell, self.size) or bool(self.walls[cell] & BIT[heading])

    def shortest_route(self) -> list[Cell] | None:
        """A shortest route to a goal, or None."""
        return None if self._shortest is None else list(self._shortest)

    @cached_property
    def shortest_moves(self) -> int | None:
        """A shortest route's length, or None."""
        if self.walls.size > 64 * 64:  # up to here, a flood of bit masks is several times quicker
            return None if self._shortest is None else len(self._shortest) - 1
        board = Bitboard.of_masks(self.walls.T.tobytes(), self.size)
        return board.flood(board.mask(self.goals), True, self.start).get(self.start)

    @cached_property
    def _shortest(self) -> tuple[Cell, ...] | None:
        height, masks = self.height, self.walls.tobytes()
        offsets = {NORTH: 1, EAST: height, SOUTH: -1, WEST: -height}
        ways = [[way for way in offsets.items() if not mask & way[0]] for mask in range(16)]
        goals = {x * height + y for x, y in self.goals}
        start = self.start[0] * height + self.start[1]
        entered_by = bytearray(len(masks))  # a byte a cell keeps the largest mazes in memory
        entered_by[start] = 255
        wave = [start] if goals else []
        while wave and goals.isdisjoint(wave):
            previous, wave = wave, []
            for index in previous:
                for bit, offset in ways[masks[index]]:
                    if not entered_by[index + offset]:
                        entered_by[index + offset] = bit
                        wave.append(index + offset)
        if not wave:
            return None
        route = [min(goals.intersection(wave))]
        while route[-1] != start:
            route.append(route[-1] - offsets[entered_by[route[-1]]])
        return tuple(divmod(index, height) for index in reversed(route))

    @property
    def _brief(self) -> Brief:
        """The mission that this maze implies."""
        return _brief_of(self.size, self.start, self.heading, self.goals)

    def __str__(self) -> str:
        """The maze drawn as contest text."""
        return posts_text(self).rstrip("\n")

    def _repr_svg_(self) -> str | None:
        """The drawing that a notebook shows, unless the maze is too large for one."""
        return svg(self) if self.walls.size <= 256 * 256 else None

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """A notebook that is not trusted shows no SVG, but this text."""
        return {"text/plain": str(self)} if self.walls.size <= 32 * 32 else {}

    def __eq__(self, other: object) -> bool:
        """Mazes are equal if their walls, start, heading and goals are."""
        return isinstance(other, Maze) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        return self.size, self.walls.tobytes(), self.start, self.heading, self.goals


def _frozen(values: ArrayLike, kind: type[np.generic]) -> NDArray[Any]:
    array = np.array(values, dtype=kind, order="C")
    array.flags.writeable = False
    return array


def _cell(cell: Iterable[int]) -> Cell:
    x, y = cell
    return int(x), int(y)


def _given_cell(cell: Any, role: str) -> Cell:
    try:
        x, y = map(operator.index, cell)
    except (TypeError, ValueError):
        raise InputError(
            f"{role} must be a cell (x, y) in whole numbers, not {cell!r:.60}."
        ) from None
    return x, y


def _masks(masks: ArrayLike) -> NDArray[np.uint8]:
    wanted = "a maze's walls must be a table of numbers from 0 to 15, indexed [x][y]"
    try:
        table = np.asarray(masks)
    except ValueError:
        raise InputError(f"{wanted}, but its columns differ in length.") from None
    if table.ndim != 2 or not table.size:
        raise InputError(f"{wanted}, but this has the shape {table.shape}.")
    if max(table.shape) > MAX_SIDE:
        raise InputError(f"a maze has at most {MAX_SIDE} cells a side, not {max(table.shape)}.")
    if table.dtype.kind not in "iuf":
        raise InputError(f"{wanted}, but this holds values of the type {table.dtype.name}.")
    if (wrong := ~np.isin(table, range(16))).any():
        cell = _cell(np.argwhere(wrong)[0])
        raise InputError(f"{wanted}, but cell {cell} has {table[cell]}.")
    return table.astype(np.uint8)


def _check_walls(walls: NDArray[np.uint8]) -> None:
    if walls.ndim != 2 or not walls.size or walls.max() > 15:
        raise InputError("a maze's walls must be a table of numbers from 0 to 15, indexed [x, y].")
    layout = "Walls are indexed [x][y] from the south-west: north 1, east 2, south 4, west 8."
    for heading, axis, end in zip(HEADINGS, (1, 0, 1, 0), (-1, -1, 0, 0), strict=True):
        if (gaps := np.flatnonzero(walls.take(end, axis) & BIT[heading] == 0)).size:
            cell = _cell(np.insert(gaps[:1], axis, end % walls.shape[axis]))
            raise InputError(f"the outer wall has a gap to the {heading} of {cell}. {layout}")
    for heading, axis in (Heading.EAST, 0), (Heading.NORTH, 1):
        here = walls & BIT[heading] > 0
        beyond = np.roll(walls & BIT[heading.opposite] > 0, -1, axis)
        if (here != beyond).any():
            cell = _cell(np.argwhere(here != beyond)[0])
            raise InputError(
                f"only one of {cell} and {heading.step(cell)} has the wall between them. {layout}"
            )


@lru_cache(maxsize=16)
def _brief_of(size: Size, start: Cell, heading: Heading, goals: tuple[Cell, ...]) -> Brief:
    """The mazes of a batch mostly share one, and making it costs as much as five moves."""
    max_moves = move_allowance(size)
    return Brief(size=size, start=start, heading=heading, goals=goals, max_moves=max_moves)
