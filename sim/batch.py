"""Thousands of grid robots, each in a maze of its own, stepped together with NumPy.

Whatever a cell has four of (walls, marks, distances to the goal) is one 32-bit word with a byte
for each way out: west, north, east, south. That is left, ahead, right, back when facing north,
so one rotation turns a word into the robot's own frame.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.compass import Cell, Heading
from tremaux.sim.maze import EAST, NORTH, SOUTH, WEST, Maze

MOST = 255
"""Marks and distances stop here, to fit a byte."""

_WORD = np.dtype("<u4")
_WALL_WORDS = (
    (np.arange(16)[:, None] & [WEST, NORTH, EAST, SOUTH] > 0).astype(np.uint8).view(_WORD).ravel()
)

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


class Batch:
    """`count` robots and a pool of mazes, of any sizes, to `place` them in."""

    def __init__(self, mazes: Sequence[Maze], count: int) -> None:
        self.mazes = mazes
        areas = np.array([maze.walls.size for maze in mazes])
        self._first_cells = np.cumsum(areas) - areas
        self._heights = np.array([maze.height for maze in mazes])
        self._starts = np.array([maze.start[0] * maze.height + maze.start[1] for maze in mazes])
        self._headings = np.array([maze.heading - 1 for maze in mazes], np.uint8)
        # A cell's two fixed words lie side by side, so that one fetch from memory gets both.
        self._fixed = np.empty((areas.sum(), 2), _WORD)
        for maze, first in zip(mazes, self._first_cells, strict=True):
            words = self._fixed[first : first + maze.walls.size]
            words[:, 0], words[:, 1] = _WALL_WORDS[maze.walls.ravel()], _goal_words(maze)

        self._marks = np.zeros((count, areas.max()), _WORD)
        self._mark_words = self._marks.reshape(-1)
        self._mark_bytes = self._mark_words.view(np.uint8)
        self._first_marks = np.arange(count) * areas.max()

        self.maze = np.zeros(count, np.intp)
        """Each robot's place in `mazes`."""
        self._height, self._cell, self._to_fixed = np.zeros((3, count), np.intp)
        self._heading = np.zeros(count, np.uint8)  # right turns from north
        self._walls = np.zeros(count, _WORD)
        self.place(np.arange(count), self.maze)

    def place(self, robots: Indices, mazes: Indices) -> None:
        """Put each of `robots` at the start of its maze, with no marks."""
        first = self._first_marks[robots]
        self.maze[robots] = mazes
        self._marks[robots] = 0
        self._height[robots] = self._heights[mazes]
        self._heading[robots] = self._headings[mazes]
        self._cell[robots] = first + self._starts[mazes]
        self._to_fixed[robots] = self._first_cells[mazes] - first
        self._walls[robots] = self._fixed[self._first_cells[mazes] + self._starts[mazes], 0]

    def move(self, sides: NDArray[np.integer[Any]]) -> Flags:
        """Turn each robot to its side and advance it. Those that a wall blocks stay as they are.

        Returns which were blocked. Call `observe` before the next move.
        """
        way = (self._heading + sides.astype(np.uint8)) & 3
        blocked: Flags = (self._walls >> (way * 8)).astype(np.uint8).view(np.bool_)
        moved = (~blocked).view(np.uint8)
        self._mark(way, moved)
        # Arithmetic on whole arrays is several times quicker than selecting the robots that move.
        forward = ((((way + 1) & 2) - 1) * moved).view(np.int8)
        along_y = (way & 1).view(np.int8)
        self._cell += self._height * (forward * (1 - along_y))
        self._cell += forward * along_y
        self._mark(way ^ 2, moved)
        self._heading = (self._heading + (way - 1 - self._heading) * moved) & 3
        return blocked

    def _mark(self, way: NDArray[np.uint8], moved: NDArray[np.uint8]) -> None:
        at = self._cell * 4
        at += way
        marks = self._mark_bytes.take(at)
        self._mark_bytes[at] = marks + (moved & (marks != MOST).view(np.uint8))

    def observe(self) -> tuple[NDArray[np.uint8], Flags]:
        """Each robot's walls, marks and distances to the goal by side, and whether it is there."""
        fixed = self._fixed.view(np.uint64).take(self._cell + self._to_fixed)
        walls, goal = fixed.view(_WORD).reshape(-1, 2).T.copy()
        self._walls = walls
        down = (self._heading * 8).astype(_WORD)
        up = (32 - down) & 31
        words = np.empty((len(down), 3), _WORD)
        for column, word in enumerate((walls, self._mark_words.take(self._cell), goal)):
            words[:, column] = word >> down | word << up
        return words.view(np.uint8), goal == 0

    def pose(self, robot: int) -> tuple[Cell, Heading]:
        x, y = divmod(self._cell[robot] - self._first_marks[robot], self._height[robot])
        return (int(x), int(y)), Heading(int(self._heading[robot]) + 1)

    def walked(self, robot: int) -> list[Cell]:
        """The cells at either end of a passage that it has walked."""
        height = int(self._height[robot])
        return [divmod(int(cell), height) for cell in np.flatnonzero(self._marks[robot])]


def _goal_words(maze: Maze) -> NDArray[np.uint32]:
    """How far the nearest goal lies each way from each cell, walls aside."""
    cells = np.indices(maze.size).reshape(2, -1)
    offsets = np.full_like(cells, maze.width + maze.height)
    for goal in maze.goals:
        to_goal = np.array(goal)[:, None] - cells
        offsets = np.where(abs(to_goal).sum(0) < abs(offsets).sum(0), to_goal, offsets)
    east, north = offsets
    distances = np.stack([-east, north, east, -north], axis=1).clip(0, MOST)
    return distances.astype(np.uint8).view(_WORD).ravel()
