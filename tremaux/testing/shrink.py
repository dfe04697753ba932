"""Makes a failing maze as small as it can: fewest cells first, then fewest walls."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, product
from random import Random

import numpy as np

from tremaux.robot.compass import HEADINGS, Cell
from tremaux.sim.maze import EAST, NORTH, Maze
from tremaux.testing.cases import build, every_maze, scattered, walls_of

_SEARCHED_IN_FULL = 4
"""Every maze of up to this many cells is tried."""
_SAMPLED_UP_TO = 12
_SAMPLES = 120


def shrink(maze: Maze, fails: Callable[[Maze], bool]) -> Maze:
    """The simplest maze found for which `fails` holds: the last for which it returned True."""
    passed: set[Maze] = set()
    while True:
        # Cropping can stop at a local minimum, so unrelated smaller mazes are tried last.
        for candidate in chain(
            _cropped(maze), _simplified(maze), _corridors(maze), _smaller_than(maze.walls.size)
        ):
            if candidate not in passed and fails(candidate):
                maze = candidate
                break
            passed.add(candidate)
        else:
            return maze


def _cropped(maze: Maze) -> Iterator[Maze]:
    """The maze without a band of columns or of rows, the widest bands first."""
    band = max(maze.size) // 2
    while band:
        for axis, length in enumerate(maze.size):
            if band < length:
                firsts = dict.fromkeys([length - band, *range(0, length - band, band)])
                yield from (_without(maze, axis, first, band) for first in firsts)
        band //= 2


def _without(maze: Maze, axis: int, first: int, band: int) -> Maze:
    kept = np.delete(maze.walls, np.s_[first : first + band], axis)

    def moved(cell: Cell) -> Cell:
        along = cell[axis] if cell[axis] < first else max(first, cell[axis] - band)
        along = min(along, kept.shape[axis] - 1)
        return (cell[0], along) if axis else (along, cell[1])

    walls = Maze.from_edges(kept & EAST, kept & NORTH).walls
    return Maze(walls, moved(maze.start), maze.heading, tuple(map(moved, maze.goals)))


def _simplified(maze: Maze) -> Iterator[Maze]:
    """The same size, with one goal, fewer walls, or a start that is nearer the usual one."""
    if len(maze.goals) > 1:
        yield from (replace(maze, goals=(goal,)) for goal in maze.goals)
    walls = walls_of(maze)
    count = len(walls)
    while count:
        for first in range(0, len(walls), count):
            fewer = build(
                maze.size, walls[:first] + walls[first + count :], maze.start, *maze.goals
            )
            yield replace(fewer, heading=maze.heading)
        count //= 2
    for start, heading in product(((0, 0), maze.start), HEADINGS):
        if (start, heading) < (maze.start, maze.heading):
            yield replace(maze, start=start, heading=heading)


def _corridors(maze: Maze) -> Iterator[Maze]:
    """Plain corridors, for a fault that only needs the mouse to have gone far enough."""
    for length in range(min(max(maze.size), maze.walls.size - 1), _SAMPLED_UP_TO, -1):
        for end in (0, length - 1), (length - 1, 0):
            for start, goal in ((0, 0), end), (end, (0, 0)):
                yield build((end[0] + 1, end[1] + 1), [], start, goal)


def _smaller_than(area: int) -> Iterator[Maze]:
    random = Random(0)
    for cells in range(1, min(area, _SAMPLED_UP_TO + 1)):
        for size in ((w, cells // w) for w in range(1, cells + 1) if cells % w == 0):
            if cells <= _SEARCHED_IN_FULL:
                yield from every_maze(size)
            else:
                yield from (scattered(size, random) for _ in range(_SAMPLES))
