"""A maze as a world for another simulator: MuJoCo's MJCF and Gazebo's SDF.

Lengths are in metres from the middle of the south-west post: x east, y north and z up.
"""

from collections.abc import Iterator
from math import pi

from tremaux.reports import render
from tremaux.robot.compass import Heading
from tremaux.sim.drawing import TEMPLATES, runs_in
from tremaux.sim.maze import Maze

WALL_HEIGHT_MM = 50.0
WORLDS = "mjcf", "sdf"

_Box = tuple[tuple[float, float, float], tuple[float, float, float]]
"""Its middle and its size."""


def world(format: str, maze: Maze, cell_mm: float = 180.0, wall_mm: float | None = None) -> str:
    """Walls and a floor, with an MJCF site or an SDF frame on the start and on each goal."""
    cell = cell_mm / 1000
    return render(
        TEMPLATES / f"{format}.xml",
        maze=maze,
        cell=cell,
        width=maze.width * cell,
        height=maze.height * cell,
        yaw=(Heading.EAST - maze.heading) * pi / 2,
        walls=_boxes(maze, cell_mm, wall_mm),
        centre=lambda x, y: _numbers((x + 0.5) * cell, (y + 0.5) * cell, 0),
        numbers=_numbers,
    )


def _boxes(maze: Maze, cell_mm: float, wall_mm: float | None) -> Iterator[_Box]:
    """Each straight stretch of wall with its posts as one box, and each post that stands alone."""
    from tremaux.sim.physics.worlds.walls import solid_tiles, strip_edges  # slow to import

    tiles = solid_tiles(maze)
    wall_mm = wall_mm or min(12.0, cell_mm / 15)  # 6 mm in a half-size maze
    edges = [mm / 1000 for mm in strip_edges(max(tiles.shape), cell_mm, wall_mm)]

    def box(west: int, east: int, south: int, north: int) -> _Box:
        x0, x1, y0, y1, z = edges[west], edges[east], edges[south], edges[north], WALL_HEIGHT_MM
        return ((x0 + x1) / 2, (y0 + y1) / 2, z / 2000), (x1 - x0, y1 - y0, z / 1000)

    for line, first, length in runs_in(tiles[::2] > 0):
        if length > 1:
            yield box(2 * line, 2 * line + 1, first, first + length)
    for line, first, length in runs_in(tiles.T[::2] > 0):
        if length > 1 or tiles[first, max(2 * line - 1, 0) : 2 * line + 2].sum() == 1:
            yield box(first, first + length, 2 * line, 2 * line + 1)


def _numbers(*values: float) -> str:
    return " ".join(f"{round(value, 6) + 0:.10g}" for value in values)
