"""A maze as a world for another simulator: MuJoCo's MJCF and Gazebo's SDF.

Lengths are in metres from the middle of the south-west post: x east, y north and z up.
"""

from collections.abc import Iterator
from itertools import groupby
from math import pi
from typing import NamedTuple

from tremaux.robot.compass import Cell, Heading
from tremaux.sim.maze import Maze

WALL_HEIGHT_MM = 50.0


class _Box(NamedTuple):
    centre: tuple[float, float, float]
    size: tuple[float, float, float]


def mjcf(maze: Maze, cell_mm: float = 180.0, wall_mm: float | None = None) -> str:
    """Walls and a floor, with a site on the start and on each goal."""
    width, height = maze.width * cell_mm / 1000, maze.height * cell_mm / 1000
    middle, mark = _numbers(width / 2, height / 2), _numbers(cell_mm / 5000, 0.0005)
    facing = _numbers(0, 0, _yaw(maze))
    lines = [
        f'<light pos="{middle} {max(width, height):g}" directional="true"/>',
        f'<geom name="floor" type="plane" pos="{middle} 0" '
        f'size="{_numbers(width / 2 + 0.1, height / 2 + 0.1, 0.1)}" rgba="0.1 0.1 0.1 1"/>',
        f'<site name="start" type="cylinder" size="{mark}" pos="{_centre(maze.start, cell_mm)}" '
        f'euler="{facing}" rgba="0.2 0.4 0.9 1"/>',
        *(
            f'<site name="goal_{x}_{y}" type="cylinder" size="{mark}" '
            f'pos="{_centre((x, y), cell_mm)}" rgba="0.2 0.7 0.3 1"/>'
            for x, y in maze.goals
        ),
        *(
            f'<geom name="wall_{index}" class="wall" pos="{_numbers(*box.centre)}" '
            f'size="{_numbers(*(side / 2 for side in box.size))}"/>'
            for index, box in enumerate(_boxes(maze, cell_mm, wall_mm))
        ),
    ]
    return (
        '<mujoco model="maze">\n  <compiler angle="radian"/>\n'
        '  <default>\n    <default class="wall"><geom type="box" rgba="1 1 1 1"/></default>\n'
        "  </default>\n  <worldbody>\n"
        + "".join(f"    {line}\n" for line in lines)
        + "  </worldbody>\n</mujoco>\n"
    )


def sdf(maze: Maze, cell_mm: float = 180.0, wall_mm: float | None = None) -> str:
    """A world of one static model, with a frame on the start and on each goal."""
    width, height = maze.width * cell_mm / 1000, maze.height * cell_mm / 1000
    floor = _Box((width / 2, height / 2, -0.005), (width + 0.2, height + 0.2, 0.01))
    boxes = {"floor": floor}
    boxes |= {f"wall_{i}": box for i, box in enumerate(_boxes(maze, cell_mm, wall_mm))}
    parts = []
    for name, box in boxes.items():
        colour = "0.1 0.1 0.1 1" if box is floor else "0.95 0.95 0.95 1"
        shape = (
            f"<pose>{_numbers(*box.centre)} 0 0 0</pose>"
            f"<geometry><box><size>{_numbers(*box.size)}</size></box></geometry>"
        )
        material = f"<material><ambient>{colour}</ambient><diffuse>{colour}</diffuse></material>"
        parts.append(f'        <collision name="{name}">{shape}</collision>\n')
        parts.append(f'        <visual name="{name}_visual">{shape}{material}</visual>\n')
    frames = {"start": f"{_centre(maze.start, cell_mm)} {_numbers(0, 0, _yaw(maze))}"}
    frames |= {f"goal_{x}_{y}": f"{_centre((x, y), cell_mm)} 0 0 0" for x, y in maze.goals}
    return (
        '<?xml version="1.0"?>\n<sdf version="1.7">\n  <world name="maze_world">\n'
        '    <light name="sun" type="directional"><direction>-0.3 0.2 -1</direction></light>\n'
        '    <model name="maze">\n      <static>true</static>\n      <link name="walls">\n'
        + "".join(parts)
        + "      </link>\n    </model>\n"
        + "".join(f'    <frame name="{n}"><pose>{p}</pose></frame>\n' for n, p in frames.items())
        + "  </world>\n</sdf>\n"
    )


WORLDS = {"mjcf": mjcf, "sdf": sdf}


def _boxes(maze: Maze, cell_mm: float, wall_mm: float | None) -> Iterator[_Box]:
    """Each straight stretch of wall with its posts as one box, and each post that stands alone."""
    from tremaux.sim.physics.arena import solid_tiles, strip_edges  # slow to import

    tiles = solid_tiles(maze)
    wall_mm = wall_mm or min(12.0, cell_mm / 15)  # 6 mm in a half-size maze
    edges = [mm / 1000 for mm in strip_edges(max(tiles.shape), cell_mm, wall_mm)]

    def box(west: int, east: int, south: int, north: int) -> _Box:
        x0, x1, y0, y1, z = edges[west], edges[east], edges[south], edges[north], WALL_HEIGHT_MM
        return _Box(((x0 + x1) / 2, (y0 + y1) / 2, z / 2000), (x1 - x0, y1 - y0, z / 1000))

    for i in range(0, tiles.shape[0], 2):
        for first, end in _runs(tiles[i].tolist()):
            if end - first > 1:
                yield box(i, i + 1, first, end)
    for j in range(0, tiles.shape[1], 2):
        for first, end in _runs(tiles[:, j].tolist()):
            if end - first > 1 or tiles[first, max(j - 1, 0) : j + 2].sum() == 1:
                yield box(first, end, j, j + 1)


def _runs(solid: list[int]) -> Iterator[tuple[int, int]]:
    first = 0
    for is_solid, run in groupby(solid):
        end = first + len(list(run))
        if is_solid:
            yield first, end
        first = end


def _yaw(maze: Maze) -> float:
    return (Heading.EAST - maze.heading) * pi / 2


def _centre(cell: Cell, cell_mm: float) -> str:
    return _numbers((cell[0] + 0.5) * cell_mm / 1000, (cell[1] + 0.5) * cell_mm / 1000, 0)


def _numbers(*values: float) -> str:
    return " ".join(f"{round(value, 6) + 0:.10g}" for value in values)
