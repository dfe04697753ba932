"""What the generators carve, and the dice that they throw.

Users keep seeds, so the order and number of throws in this package must never change.
"""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

import numpy as np

from tremaux.robot.compass import Cell, Size
from tremaux.sim.maze import Maze

T = TypeVar("T")
OPEN, SOLID, OUTSIDE = 0, 1, 2


class Dice:
    """Built on `Random.random` alone, the one sequence that Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed).random

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self._random() * len(choices))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        keys = np.fromiter((self._random() for _ in items), float, len(items))
        return [items[index] for index in keys.argsort(kind="stable").tolist()]


class Lattice:
    """Cells, walls and posts as squares of one flat grid, all solid at first.

    From a cell, one step leads to a wall and two to the next cell. From a post, one step leads
    to a wall and two to the next post. A rim of OUTSIDE squares saves checking the bounds.
    """

    def __init__(self, size: Size) -> None:
        self.size = width, height = size
        self.stride = 2 * height + 3
        self.steps = (1, self.stride, -1, -self.stride)  # north, east, south, west
        squares = np.full((2 * width + 3, self.stride), OUTSIDE, np.uint8)
        squares[1:-1, 1:-1] = SOLID
        self.squares = bytearray(squares.tobytes())

    def at(self, cell: Cell) -> int:
        return (2 * cell[0] + 2) * self.stride + 2 * cell[1] + 2

    def cells(self) -> list[int]:
        width, height = self.size
        columns = (range(self.at((x, 0)), self.at((x, height)), 2) for x in range(width))
        return [cell for column in columns for cell in column]

    def inner_walls(self) -> list[tuple[int, int]]:
        """Each place for a wall between two cells, as a cell and the step north or east."""
        squares, onward = self.squares, self.steps[:2]
        return [
            (cell, step)
            for cell in self.cells()
            for step in onward
            if squares[cell + 2 * step] != OUTSIDE
        ]

    def carve(self, cell: int, step: int) -> int:
        """Open the way from `cell` to its neighbour, and return the neighbour."""
        self.squares[cell] = self.squares[cell + step] = self.squares[cell + 2 * step] = OPEN
        return cell + 2 * step

    def walls_at(self, square: int) -> list[int]:
        """The steps from a cell or post that meet a wall."""
        return [step for step in self.steps if self.squares[square + step] == SOLID]

    def maze(self) -> Maze:
        solid = np.frombuffer(self.squares, np.uint8).reshape(-1, self.stride) != OPEN
        return Maze.from_edges(east=solid[3:-1:2, 2:-2:2], north=solid[2:-2:2, 3:-1:2])
