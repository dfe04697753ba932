"""A maze as solid walls and posts, in mm from the middle of its south-west post.

Along each axis the floor is cut into strips: even ones are as thin as a wall, odd ones are the
insides of cells. Where two strips cross lies a tile, which is either solid or free.
"""

from bisect import bisect
from collections.abc import Sequence
from math import cos, hypot, inf, sin
from random import Random

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.description import Point, RobotDescription
from tremaux.sim.maze import EAST, NORTH, Maze
from tremaux.sim.physics.worlds.world import Contact, Ray, World

_TYPICAL = 128
"""A solid tile holds its reflectance, from 1 to 255. This is that of a typical wall."""


def solid_tiles(maze: Maze) -> NDArray[np.uint8]:
    """1 for a wall or post. Every corner of every cell has a post, with walls or without."""
    tiles = np.ones((2 * maze.width + 1, 2 * maze.height + 1), np.uint8)
    tiles[1::2, 1::2] = 0
    tiles[2::2, 1::2] = maze.walls & EAST > 0
    tiles[1::2, 2::2] = maze.walls & NORTH > 0
    return tiles


def strip_edges(strips: int, cell_mm: float, wall_mm: float) -> list[float]:
    return [n // 2 * cell_mm + (wall_mm if n % 2 else -wall_mm) / 2 for n in range(strips + 1)]


class WallWorld(World):
    def __init__(self, maze: Maze, description: RobotDescription, seed: int = 0) -> None:
        spread = description.flaws.reflectance_spread
        tiles = solid_tiles(maze)
        draws = np.frombuffer(Random(f"{seed} walls").randbytes(tiles.size), np.uint8)
        shades = _TYPICAL * (1 + spread * (draws.reshape(tiles.shape) / 127.5 - 1))
        tiles = np.where(tiles, shades.round(), 0).astype(np.uint8)
        self._solid = [column.tobytes() for column in tiles]
        self._edges = strip_edges(max(tiles.shape), description.cell_mm, description.wall_mm)

    def cast(
        self, x: float, y: float, angle_rad: float, fan: Sequence[Point], range_mm: float
    ) -> list[Ray]:
        edges, solid = self._edges, self._solid
        c, s = cos(angle_rad), sin(angle_rad)
        i0, j0 = bisect(edges, x) - 1, bisect(edges, y) - 1
        if not (0 <= i0 < len(solid) and 0 <= j0 < len(solid[0])) or solid[i0][j0]:
            return [(c, s, 0.0, 1.0, 1.0)] * len(fan)
        rays = []
        for along, across in fan:
            dx, dy, i, j = c * along - s * across, s * along + c * across, i0, j0
            east, di = (1, 1) if dx > 0 else (0, -1)
            north, dj = (1, 1) if dy > 0 else (0, -1)
            to_x = (edges[i + east] - x) / dx if dx else inf
            to_y = (edges[j + north] - y) / dy if dy else inf
            while True:
                if to_x < to_y and to_x < range_mm:
                    i += di
                    if shade := solid[i][j]:
                        rays.append((dx, dy, to_x, dx * di, shade / _TYPICAL))
                        break
                    to_x = (edges[i + east] - x) / dx
                elif to_y < range_mm:
                    j += dj
                    if shade := solid[i][j]:
                        rays.append((dx, dy, to_y, dy * dj, shade / _TYPICAL))
                        break
                    to_y = (edges[j + north] - y) / dy
                else:
                    rays.append((dx, dy, range_mm, 0.0, 0.0))
                    break
        return rays

    def contact(self, xs: Sequence[float], ys: Sequence[float]) -> Contact | None:
        edges, deepest = self._edges, None
        for i, j in self._solids_in(min(xs), min(ys), max(xs), max(ys)):
            contact = _overlap(xs, ys, edges[i : i + 2], edges[j : j + 2])
            if contact and (deepest is None or contact > deepest):
                deepest = contact
        return deepest

    def is_clear(self, west: float, south: float, east: float, north: float) -> bool:
        return not self._solids_in(west, south, east, north)

    def _solids_in(
        self, west: float, south: float, east: float, north: float
    ) -> list[tuple[int, int]]:
        """The solid tiles that reach into a rectangle."""
        solid, edges = self._solid, self._edges
        rows = range(bisect(edges, south, 1) - 1, bisect(edges, north, 0, len(solid[0])))
        columns = range(bisect(edges, west, 1) - 1, bisect(edges, east, 0, len(solid)))
        return [(i, j) for i in columns for j in rows if solid[i][j]]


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
