"""A maze as a log holds it: a hex digit per cell, a string per row, the north row first."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.compass import Cell, Heading
from tremaux.robot.errors import InputError
from tremaux.sim.maze import MAX_SIDE, Maze

_DIGITS = b"0123456789abcdef"


@dataclass(frozen=True)
class StoredMaze:
    name: str
    walls: tuple[str, ...]
    start: Cell
    heading: Heading
    goals: tuple[Cell, ...]
    solid: tuple[str, ...] | None = None

    @staticmethod
    def of(maze: Maze) -> "StoredMaze":
        solid = None if maze.solid is None else _rows(maze.solid.astype(np.uint8))
        return StoredMaze(maze.name, _rows(maze.walls), maze.start, maze.heading, maze.goals, solid)

    def maze(self) -> Maze:
        walls = _table(self.walls)
        solid = None if self.solid is None else _table(self.solid).reshape(walls.shape) > 0
        return Maze(walls, self.start, self.heading, self.goals, solid, self.name)


def _rows(table: NDArray[np.uint8]) -> tuple[str, ...]:
    digits = np.frombuffer(_DIGITS, np.uint8)[table.T[::-1]]
    return tuple(row.tobytes().decode() for row in digits)


def _table(rows: tuple[str, ...]) -> NDArray[np.uint8]:
    if len(rows) > MAX_SIDE or any(len(row) > MAX_SIDE for row in rows):
        raise InputError(f"the maze is larger than the limit of {MAX_SIDE} x {MAX_SIDE} cells.")
    values = np.full(256, 255, np.uint8)
    values[list(_DIGITS)] = range(16)
    return np.array([values[np.frombuffer(row.encode(), np.uint8)] for row in rows[::-1]]).T
