"""Thousands of grid robots, each in a maze of its own, stepped together with NumPy.

A cell is two 32-bit words, each with a byte for each way out: west, north, east, south. That is
left, ahead, right, back when facing north, so one rotation turns a word into the robot's frame.
A byte of the `layout` word holds the wall in its lowest bit, and above that the cells to the goal
that way. A byte of the `marks` word counts the walks along that passage.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.compass import Cell, Heading
from tremaux.sim.maze import EAST, NORTH, SOUTH, WEST, Maze

MAX_COUNT = 127
"""Marks and distances stop here."""

_WORD, _TWO_WORDS = np.dtype("<u4"), np.dtype("<u8")
# As arrays, since NumPy would convert a plain number anew at every use.
_QUARTER_TURN, _HALF_TURN, _ANY_TURN = (np.array(bits, _WORD) for bits in (8, 16, 24))
_ONE, _MAX_COUNT = np.array(1, _WORD), np.array(MAX_COUNT, _WORD)
_WALLS, _DISTANCES = np.array(0x01010101, _WORD), np.array(0x7F7F7F7F, _WORD)
_PADDING = 8
"""Spare cells after each maze keep the robots out of each other's sets in the processor's cache."""

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


class Batch:
    """`count` robots and a pool of mazes, of any sizes, to `place` them in."""

    def __init__(self, mazes: Sequence[Maze], count: int) -> None:
        self.mazes = mazes
        # Every maze gets the room of the largest, so that a step is the same offset in each.
        width, height = np.max([maze.size for maze in mazes], axis=0).tolist()
        room = width * height + _PADDING
        self._layouts = np.zeros((len(mazes), room), _WORD)
        for maze, row in zip(mazes, self._layouts, strict=True):
            row[:-_PADDING].reshape(width, height)[: maze.width, : maze.height] = _layout(maze)
        self._starts = np.array([maze.start[0] * height + maze.start[1] for maze in mazes])
        self._headings = np.array([8 * (maze.heading - 1) for maze in mazes], _WORD)
        self._height, self._room = height, room
        self._offsets = np.zeros(32, np.intp)  # by way, plus 1 if blocked
        self._offsets[::8] = -height, 1, height, -1

        # Each robot has its own copy of its maze, so that one fetch gets both words of a cell.
        self._cells = np.zeros((count, room), _TWO_WORDS)
        self.maze = np.zeros(count, np.intp)
        """Each robot's place in `mazes`."""
        self._at = np.zeros(count, np.intp)
        # A heading is 8 bits for each right turn from north. The other two are the words of the
        # robot's cell, whose marks are written back only when it leaves.
        self._heading, self._layout, self._marks = np.zeros((3, count), _WORD)
        self.place(np.arange(count), self.maze)

    def place(self, robots: Indices, mazes: Indices) -> None:
        """Put each of `robots` at the start of its maze, with no marks."""
        starts = self._starts[mazes]
        self.maze[robots] = mazes
        self._cells[robots] = self._layouts[mazes]
        self._at[robots] = robots * self._room + starts
        self._heading[robots] = self._headings[mazes]
        self._layout[robots] = self._layouts[mazes, starts]
        self._marks[robots] = 0

    def move(self, sides: NDArray[np.integer[Any]]) -> Flags:
        """Turn each robot to its side and advance it, unless a wall blocks it. Returns which were.

        Arithmetic on all the robots is several times quicker than selecting those that move.
        """
        cells = self._cells.reshape(-1)
        turn = sides.astype(_WORD) * _QUARTER_TURN
        way = (self._heading + turn) & _ANY_TURN
        blocked = self._layout >> way & _ONE
        moved = blocked ^ _ONE
        mark = np.minimum(~self._marks >> way & _MAX_COUNT, moved)
        cells.view(_WORD)[1::2][self._at] = self._marks + (mark << way)
        self._at += self._offsets.take((way | blocked).astype(np.intp), mode="wrap")
        self._heading = (self._heading + (turn - _QUARTER_TURN) * moved) & _ANY_TURN
        entered = cells.take(self._at, mode="wrap")  # nothing wraps; this skips a slow range check
        self._layout = entered.astype(_WORD)
        self._marks = entered.view(_WORD)[1::2] + (mark << (way ^ _HALF_TURN))
        return blocked.astype(bool)

    def observe(self) -> tuple[NDArray[np.uint8], Flags]:
        """Each robot's walls, marks and distances to the goal by side, and whether it is there."""
        down, up = self._heading, -self._heading & _ANY_TURN
        layout = self._layout >> down | self._layout << up
        distances = layout >> _ONE & _DISTANCES
        words = np.empty((len(layout), 3), _WORD)
        words[:, 0] = layout & _WALLS
        words[:, 1] = self._marks >> down | self._marks << up
        words[:, 2] = distances
        return words.view(np.uint8), distances == 0

    def pose(self, robot: int) -> tuple[Cell, Heading]:
        cell = divmod(int(self._at[robot]) % self._room, self._height)
        return cell, Heading(int(self._heading[robot]) // 8 + 1)

    def walked(self, robot: int) -> list[Cell]:
        """The cells that it has walked out of."""
        return [divmod(int(at), self._height) for at in np.flatnonzero(self._cells[robot] >> 32)]


def _layout(maze: Maze) -> NDArray[np.uint32]:
    """Each cell's layout word. Distances are to the first of the nearest goals, walls aside."""
    cells = np.indices(maze.size)
    offsets = np.full_like(cells, maze.width + maze.height)
    for goal in maze.goals:
        to_goal = np.reshape(goal, (2, 1, 1)) - cells
        offsets = np.where(abs(to_goal).sum(0) < abs(offsets).sum(0), to_goal, offsets)
    east, north = offsets
    distances = np.dstack([-east, north, east, -north]).clip(0, MAX_COUNT)
    walls = maze.walls[..., None] & [WEST, NORTH, EAST, SOUTH] > 0
    words: NDArray[np.uint32] = (2 * distances + walls).astype(np.uint8, order="C").view(_WORD)
    return words[..., 0]
