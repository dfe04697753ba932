"""A maze drawn as contest text and as SVG. `Maze` shows itself with these, so they sit below it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tremaux.reports import render
from tremaux.robot.compass import BIT, Cell, Heading

TEMPLATES = Path(__file__).with_name("templates")
COLOURS = "#ffffff", "#1f2328", "#2ea043", "#e5484d"
"""Floor, wall, start and goal."""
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


def runs_in(flags: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """The row, first column and length of each unbroken run."""
    rows, columns = np.nonzero(np.diff(np.pad(flags, ((0, 0), (1, 1))), axis=1))
    lengths = columns[1::2] - columns[::2]
    return zip(rows[::2].tolist(), columns[::2].tolist(), lengths.tolist(), strict=True)


def svg_paths(maze: Drawable) -> dict[str, str]:
    """The SVG path data of `goal`, `start`, any `solid` blocks and `walls`, in cells, y down."""
    width, height = maze.walls.shape
    paths = {
        kind: "".join(f"M{x} {height - 1 - y}h1v1h-1z" for x, y in cells)
        for kind, cells in (("goal", maze.goals), ("start", [maze.start]))
    }
    lines = f"M0 0V{height}H{width}V0z"
    if maze.solid is None:
        walls = maze.walls[:, ::-1]
        lines += "".join(f"M{x} {y}h{n}" for y, x, n in runs_in(walls.T & _NORTH > 0))
        lines += "".join(f"M{x + 1} {y}v{n}" for x, y, n in runs_in(walls & _EAST > 0))
    else:
        blocks = runs_in(maze.solid.T[::-1])
        paths["solid"] = "".join(f"M{x} {y}h{n}v1h-{n}z" for y, x, n in blocks)
    return paths | {"walls": lines}


def svg(maze: Drawable) -> str:
    width, height = maze.walls.shape
    return render(
        TEMPLATES / "maze.svg",
        maze=maze,
        title="".join(filter(str.isprintable, maze.name)) or f"A {width} x {height} maze",
        width=width,
        height=height,
        cell_px=max(3, cell_pixels(maze)),
        colours=COLOURS,
        paths=svg_paths(maze),
    )
