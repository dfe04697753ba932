"""Mazes drawn as PNG: a green start and a red goal between dark walls."""

import io

import numpy as np

from tremaux.sim.drawing import COLOURS, cell_pixels
from tremaux.sim.formats.write_text import blocks
from tremaux.sim.maze import Maze

MAX_PIXELS, MAX_SIDE_PIXELS = 20_000_000, 20_000
"""The largest picture that is read."""
NOTE_KEY = "Tremaux"
"""Under this key a PNG gives its format's version and how it is drawn: `1 cells` or `1 blocks`."""


def png(maze: Maze) -> bytes:
    from PIL import Image, ImageColor
    from PIL.PngImagePlugin import PngInfo

    pixels, is_thin = blocks(maze), maze.solid is None
    pitch_px = max(1 + is_thin, cell_pixels(maze))
    wall_px = max(1, pitch_px // 8)
    for axis in 0, 1:
        pattern = [wall_px, pitch_px - wall_px] if is_thin else [pitch_px]
        pixels = pixels.repeat(np.resize(pattern, pixels.shape[axis]), axis)
    image = Image.fromarray(np.ascontiguousarray(pixels))
    image.putpalette([v for c in COLOURS for v in ImageColor.getrgb(c)])
    note = PngInfo()
    note.add_text(NOTE_KEY, "1 cells" if is_thin else "1 blocks")
    image.save(file := io.BytesIO(), "PNG", pnginfo=note)
    return file.getvalue()
