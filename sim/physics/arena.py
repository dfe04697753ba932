"""A maze as solid walls and posts, in mm from the middle of its south-west post.

Along each axis the floor is cut into strips: even ones are as thin as a wall, odd ones are the
insides of cells. Where two strips cross lies a tile, which is either solid or free.
"""

from collections.abc import Sequence
from math import hypot, inf

import numpy as np

from tremaux.sim.maze import EAST, NORTH, Maze
from tremaux.sim.physics.profile import Point


class Arena:
    """There is a post at every corner of every cell, with walls or without."""

    def __init__(self, maze: Maze, cell_mm: float, wall_mm: float) -> None:
        tiles = np.ones((2 * maze.width + 1, 2 * maze.height + 1), np.uint8)
        tiles[1::2, 1::2] = 0
        tiles[2::2, 1::2] = maze.walls & EAST
        tiles[1::2, 2::2] = maze.walls & NORTH
        self._solid = [column.tobytes() for column in tiles]
        self._cell_mm, self._wall_mm = cell_mm, wall_mm
        self._edges = [
            strip // 2 * cell_mm + (wall_mm if strip % 2 else -wall_mm) / 2
            for strip in range(max(tiles.shape) + 1)
        ]

    def cast(self, x: float, y: float, dx: float, dy: float, range_mm: float) -> Point:
        """How far a ray goes along the unit vector (dx, dy), and how squarely it lands.

        The second is the cosine of its angle of incidence, or 0 if nothing is in range.
        """
        edges, solid = self._edges, self._solid
        i, j = self._strip(x), self._strip(y)
        if solid[i][j]:
            return 0.0, 0.0
        east, north = dx > 0, dy > 0
        to_x = (edges[i + east] - x) / dx if dx else inf
        to_y = (edges[j + north] - y) / dy if dy else inf
        while to_x < range_mm or to_y < range_mm:
            if to_x < to_y:
                i += 1 if east else -1
                if solid[i][j]:
                    return to_x, abs(dx)
                to_x = (edges[i + east] - x) / dx
            else:
                j += 1 if north else -1
                if solid[i][j]:
                    return to_y, abs(dy)
                to_y = (edges[j + north] - y) / dy
        return range_mm, 0.0

    def push_out(self, xs: Sequence[float], ys: Sequence[float]) -> Point | None:
        """The shift that frees a convex shape from the tile it is deepest in, if it is in any."""
        edges, solid = self._edges, self._solid
        rows = range(max(self._strip(min(ys)), 0), min(self._strip(max(ys)) + 1, len(solid[0])))
        deepest = None
        for i in range(max(self._strip(min(xs)), 0), min(self._strip(max(xs)) + 1, len(solid))):
            for j in rows:
                if solid[i][j]:
                    shift = _separate(xs, ys, edges[i : i + 2], edges[j : j + 2])
                    if shift and (deepest is None or hypot(*shift) > hypot(*deepest)):
                        deepest = shift
        return deepest

    def _strip(self, mm: float) -> int:
        cell, rest = divmod(mm + self._wall_mm / 2, self._cell_mm)
        return 2 * int(cell) + (rest >= self._wall_mm)


def _separate(
    xs: Sequence[float], ys: Sequence[float], box_xs: Sequence[float], box_ys: Sequence[float]
) -> Point | None:
    """The least shift that takes a convex shape out of a box, by the separating axis theorem."""
    axes = [(1.0, 0.0), (0.0, 1.0)]
    for k in range(len(xs)):
        nx, ny = ys[k] - ys[k - 1], xs[k - 1] - xs[k]
        if length := hypot(nx, ny):
            axes.append((nx / length, ny / length))
    least, shift = inf, None
    for nx, ny in axes:
        shape = [x * nx + y * ny for x, y in zip(xs, ys, strict=True)]
        box = [x * nx + y * ny for x in box_xs for y in box_ys]
        up, down = max(box) - min(shape), max(shape) - min(box)
        if up <= 0 or down <= 0:
            return None
        depth = up if up < down else -down
        if abs(depth) < least:
            least, shift = abs(depth), (depth * nx, depth * ny)
    return shift
