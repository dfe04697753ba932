"""Mazes written as text."""

from __future__ import annotations

import numpy as np

from tremaux.sim.maze import EAST, NORTH, Maze


def posts_text(maze: Maze) -> str:
    """The drawing that contests publish, with S on the start and G on each goal."""
    walls = maze.walls.T[::-1]
    page = np.full((2 * maze.height + 1, 4 * maze.width + 2), ord(" "), np.uint8)
    for column in 1, 2, 3:
        page[:-1:2, column:-1:4][walls & NORTH > 0] = ord("-")
    page[-1] = ord("-")
    page[1::2, 4::4][walls & EAST > 0] = ord("|")
    page[1::2, 0] = ord("|")
    page[::2, ::4] = ord("o")
    page[:, -1] = ord("\n")
    for mark, cells in ("S", [maze.start]), ("G", maze.goals):
        for x, y in cells:
            page[2 * (maze.height - y) - 1, 4 * x + 2] = ord(mark)
    return page.tobytes().decode("ascii")
