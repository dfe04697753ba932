"""A maze drawn as contest text and as SVG. `Maze` shows itself with these, so they sit below it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.compass import BIT, Cell, Heading

COLOURS = _FLOOR, _WALL, _START, _GOAL = "#ffffff", "#1f2328", "#2ea043", "#e5484d"
_NORTH, _EAST = BIT[Heading.NORTH], BIT[Heading.EAST]


class Drawable(Protocol):
    """The parts of a `Maze` that are drawn."""

    @property
    def walls(self) -> NDArray[np.uint8]: ...
    @property
    def solid(self) -> NDArray[np.bool_] | None: ...
    @property
    def start(self) -> Cell: ...
    @property
    def goals(self) -> tuple[Cell, ...]: ...
    @property
    def name(self) -> str: ...


def cell_pixels(maze: Drawable) -> int:
    """The size of a cell in a picture of up to 800 pixels a side."""
    return min(32, 800 // int(max(maze.walls.shape)))


def posts_text(maze: Drawable) -> str:
    """The drawing that contests publish, with S on the start and G on each goal."""
    walls, (width, height) = maze.walls.T[::-1], maze.walls.shape
    page = np.full((2 * height + 1, 4 * width + 2), ord(" "), np.uint8)
    for column in 1, 2, 3:
        page[:-1:2, column:-1:4][walls & _NORTH > 0] = ord("-")
    page[-1] = ord("-")
    page[1::2, 4::4][walls & _EAST > 0] = ord("|")
    page[1::2, 0] = ord("|")
    page[::2, ::4] = ord("o")
    page[:, -1] = ord("\n")
    for x, y in maze.goals:
        page[2 * (height - y) - 1, 4 * x + 2] = ord("G")
    x, y = maze.start
    page[2 * (height - y) - 1, 4 * x + 2 - (maze.start in maze.goals)] = ord("S")
    return page.tobytes().decode("ascii")


def _runs(flags: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """The row, first column and length of each unbroken run."""
    rows, columns = np.nonzero(np.diff(np.pad(flags, ((0, 0), (1, 1))), axis=1))
    lengths = columns[1::2] - columns[::2]
    return zip(rows[::2].tolist(), columns[::2].tolist(), lengths.tolist(), strict=True)


def svg(maze: Drawable) -> str:
    from html import escape

    width, height = maze.walls.shape
    cell_px = max(3, cell_pixels(maze))
    title = "".join(c for c in maze.name if c.isprintable()) or f"A {width} x {height} maze"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{(width + 0.5) * cell_px:g}" '
        f'height="{(height + 0.5) * cell_px:g}" viewBox="-.25 -.25 {width}.5 {height}.5">',
        f"<title>{escape(title)}</title>",
        f'<rect x="-.25" y="-.25" width="{width}.5" height="{height}.5" fill="{_FLOOR}"/>',
    ]
    for letter, colour, cells in ("G", _GOAL, maze.goals), ("S", _START, [maze.start]):
        squares = "".join(f"M{x} {height - 1 - y}h1v1h-1z" for x, y in cells)
        parts.append(f'<path d="{squares}" fill="{colour}"/>')
        parts += [  # for those who cannot tell red from green
            f'<text x="{x}.5" y="{height - 1 - y}.72" font-size=".6" font-family="sans-serif" '
            f'text-anchor="middle" fill="{_FLOOR}">{letter}</text>'
            for x, y in cells[:64]
        ]
    lines = f"M0 0V{height}H{width}V0z"
    if maze.solid is None:
        walls = maze.walls[:, ::-1]
        lines += "".join(f"M{x} {y}h{n}" for y, x, n in _runs(walls.T & _NORTH > 0))
        lines += "".join(f"M{x + 1} {y}v{n}" for x, y, n in _runs(walls & _EAST > 0))
    else:
        squares = "".join(f"M{x} {y}h{n}v1h-{n}z" for y, x, n in _runs(maze.solid.T[::-1]))
        parts.append(f'<path d="{squares}" fill="{_WALL}"/>')
    parts.append(
        f'<path d="{lines}" fill="none" stroke="{_WALL}" stroke-width=".12" '
        'stroke-linecap="square"/>'
    )
    return "\n".join([*parts, "</svg>\n"])
