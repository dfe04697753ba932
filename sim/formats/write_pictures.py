"""Mazes drawn as SVG and PNG: a green start and a red goal between dark walls."""

from __future__ import annotations

import io
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tremaux.sim.formats.write_text import blocks
from tremaux.sim.maze import EAST, NORTH, Maze

MAX_PIXELS = 20_000_000
"""The largest picture that is read."""
NOTE_KEY = "Tremaux"
"""Under this key a PNG gives its format's version and how it is drawn: `1 cells` or `1 blocks`."""

_FLOOR, _WALL, _START, _GOAL = "#ffffff", "#1f2328", "#2ea043", "#e5484d"
_SIDE_PX = 800
_CELL_PX = 32


def _runs(flags: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """The row, first column and length of each unbroken run."""
    rows, columns = np.nonzero(np.diff(np.pad(flags, ((0, 0), (1, 1))), axis=1))
    lengths = columns[1::2] - columns[::2]
    return zip(rows[::2].tolist(), columns[::2].tolist(), lengths.tolist(), strict=True)


def svg(maze: Maze) -> str:
    from html import escape

    width, height = maze.size
    cell_px = max(3, min(_CELL_PX, _SIDE_PX // max(maze.size)))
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
        lines += "".join(f"M{x} {y}h{n}" for y, x, n in _runs(walls.T & NORTH > 0))
        lines += "".join(f"M{x + 1} {y}v{n}" for x, y, n in _runs(walls & EAST > 0))
    else:
        squares = "".join(f"M{x} {y}h{n}v1h-{n}z" for y, x, n in _runs(maze.solid.T[::-1]))
        parts.append(f'<path d="{squares}" fill="{_WALL}"/>')
    parts.append(
        f'<path d="{lines}" fill="none" stroke="{_WALL}" stroke-width=".12" '
        'stroke-linecap="square"/>'
    )
    return "\n".join([*parts, "</svg>\n"])


def png(maze: Maze) -> bytes:
    from PIL import Image, ImageColor
    from PIL.PngImagePlugin import PngInfo

    pixels, is_thin = blocks(maze), maze.solid is None
    pitch_px = max(1 + is_thin, min(_CELL_PX, _SIDE_PX // max(maze.size)))
    wall_px = max(1, pitch_px // 8)
    for axis in 0, 1:
        pattern = [wall_px, pitch_px - wall_px] if is_thin else [pitch_px]
        pixels = pixels.repeat(np.resize(pattern, pixels.shape[axis]), axis)
    image = Image.fromarray(np.ascontiguousarray(pixels))
    image.putpalette([v for c in (_FLOOR, _WALL, _START, _GOAL) for v in ImageColor.getrgb(c)])
    note = PngInfo()
    note.add_text(NOTE_KEY, "1 cells" if is_thin else "1 blocks")
    image.save(file := io.BytesIO(), "PNG", pnginfo=note)
    return file.getvalue()
