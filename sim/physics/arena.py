"""A maze as solid walls and posts, in mm from the middle of its south-west post.

Along each axis the floor is cut into strips: even ones are as thin as a wall, odd ones are the
insides of cells. Where two strips cross lies a tile, which is either solid or free.
"""

from collections.abc import Sequence
from math import hypot, inf
from random import Random
from typing import NamedTuple

import numpy as np

from tremaux.robot.description import Point
from tremaux.sim.maze import EAST, NORTH, Maze

_TYPICAL = 128
"""A solid tile holds its reflectance, from 1 to 255. This is that of a typical wall."""


class Contact(NamedTuple):
    """Where a shape is in a wall, how deep, and the unit vector that leads out."""

    depth_mm: float
    nx: float
    ny: float
    x_mm: float
    y_mm: float


class Arena:
    """There is a post at every corner of every cell, with walls or without."""

    def __init__(
        self, maze: Maze, cell_mm: float, wall_mm: float, spread: float = 0.0, seed: int = 0
    ) -> None:
        """Each wall and post reflects more or less than is typical, by a share up to `spread`."""
        tiles = np.ones((2 * maze.width + 1, 2 * maze.height + 1), np.uint8)
        tiles[1::2, 1::2] = 0
        tiles[2::2, 1::2] = maze.walls & EAST
        tiles[1::2, 2::2] = maze.walls & NORTH
        draws = np.frombuffer(Random(f"{seed} walls").randbytes(tiles.size), np.uint8)
        shades = _TYPICAL * (1 + spread * (draws.reshape(tiles.shape) / 127.5 - 1))
        tiles = np.where(tiles, shades.round(), 0).astype(np.uint8)
        self._solid = [column.tobytes() for column in tiles]
        self._cell_mm, self._wall_mm = cell_mm, wall_mm
        self._edges = [
            strip // 2 * cell_mm + (wall_mm if strip % 2 else -wall_mm) / 2
            for strip in range(max(tiles.shape) + 1)
        ]

    def cast(
        self, x: float, y: float, dx: float, dy: float, range_mm: float
    ) -> tuple[float, float, float]:
        """How far a ray goes along the unit vector (dx, dy), how squarely it lands, and on what.

        The second is the cosine of its angle of incidence, or 0 if nothing is in range. The
        third is the reflectance there, 1 being typical.
        """
        edges, solid = self._edges, self._solid
        i, j = self._strip(x), self._strip(y)
        if not (0 <= i < len(solid) and 0 <= j < len(solid[0])) or solid[i][j]:
            return 0.0, 0.0, 0.0
        east, north = dx > 0, dy > 0
        to_x = (edges[i + east] - x) / dx if dx else inf
        to_y = (edges[j + north] - y) / dy if dy else inf
        while to_x < range_mm or to_y < range_mm:
            if to_x < to_y:
                i += 1 if east else -1
                if solid[i][j]:
                    return to_x, abs(dx), solid[i][j] / _TYPICAL
                to_x = (edges[i + east] - x) / dx
            else:
                j += 1 if north else -1
                if solid[i][j]:
                    return to_y, abs(dy), solid[i][j] / _TYPICAL
                to_y = (edges[j + north] - y) / dy
        return range_mm, 0.0, 0.0

    def contact(self, xs: Sequence[float], ys: Sequence[float]) -> Contact | None:
        """A convex shape's deepest contact with a wall or post, if it has any."""
        edges, deepest = self._edges, None
        for i, j in self.solid_tiles(min(xs), min(ys), max(xs), max(ys)):
            contact = _overlap(xs, ys, edges[i : i + 2], edges[j : j + 2])
            if contact and (deepest is None or contact > deepest):
                deepest = contact
        return deepest

    def solid_tiles(
        self, west: float, south: float, east: float, north: float
    ) -> list[tuple[int, int]]:
        """Those that reach into a rectangle."""
        solid, strip = self._solid, self._strip
        rows = range(max(strip(south), 0), min(strip(north) + 1, len(solid[0])))
        columns = range(max(strip(west), 0), min(strip(east) + 1, len(solid)))
        return [(i, j) for i in columns for j in rows if solid[i][j]]

    def _strip(self, mm: float) -> int:
        cell, rest = divmod(mm + self._wall_mm / 2, self._cell_mm)
        return 2 * int(cell) + (rest >= self._wall_mm)


def _overlap(
    xs: Sequence[float], ys: Sequence[float], box_xs: Sequence[float], box_ys: Sequence[float]
) -> Contact | None:
    """The shortest way for a convex shape out of a box, by the separating axis theorem."""
    axes = [(1.0, 0.0), (0.0, 1.0)]
    for k in range(len(xs)):
        nx, ny = ys[k] - ys[k - 1], xs[k - 1] - xs[k]
        if length := hypot(nx, ny):
            axes.append((nx / length, ny / length))
    corners = list(zip(xs, ys, strict=True))
    box_corners = [(x, y) for x in box_xs for y in box_ys]
    least, way, on_a_face = inf, (0.0, 0.0), True
    for index, (nx, ny) in enumerate(axes):
        shape = [x * nx + y * ny for x, y in corners]
        box = [x * nx + y * ny for x, y in box_corners]
        up, down = max(box) - min(shape), max(shape) - min(box)
        if up <= 0 or down <= 0:
            return None
        if min(up, down) < least:
            least, way, on_a_face = min(up, down), (nx, ny) if up < down else (-nx, -ny), index < 2
    return Contact(least, *way, *_touching(corners, box_corners, way, on_a_face))


def _touching(corners: list[Point], box: list[Point], way: Point, on_a_face: bool) -> Point:
    """The shape's corner that is in the box's face, or the box's corner that is in the shape."""
    nx, ny = way
    if not on_a_face:
        return max(box, key=lambda corner: corner[0] * nx + corner[1] * ny)
    x, y = min(corners, key=lambda corner: corner[0] * nx + corner[1] * ny)
    (west, south), (east, north) = box[0], box[-1]
    return min(max(x, west), east), min(max(y, south), north)
