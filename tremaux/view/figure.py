"""Runs' pictures in a row, as SVG, PNG or GIF."""

import io
from collections.abc import Iterator, Sequence
from math import ceil

from PIL import Image

from tremaux.view.painters import Painter, RasterPainter, SvgPainter
from tremaux.view.palette import palette
from tremaux.view.picture import Picture
from tremaux.view.timeline import Timeline

_MOST_FRAMES, _MOST_CELLS_ANIMATED = 200, 400_000
_FRAME_MS, _LAST_FRAME_MS = 80, 3000


class Figure:
    def __init__(self, timelines: Sequence[Timeline], side_px: int, dark: bool) -> None:
        self._timelines, self._paper = timelines, palette(dark)["page"]
        self._pictures = [Picture(timeline, side_px, dark) for timeline in timelines]
        self._width = sum(picture.width for picture in self._pictures)
        self._height = max(picture.height for picture in self._pictures)

    def svg(self, move: int) -> bytes:
        title = " and ".join(timeline.title for timeline in self._timelines)
        self._draw(painter := SvgPainter(self._width, self._height, title), move)
        return painter.finish()

    def png(self, move: int) -> bytes:
        """Twice the size of the SVG, to be sharp on a dense screen or in print."""
        self._image(move, supersample=4).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    def gif(self, move: int) -> bytes:
        cells = sum(t.maze.walls.size if t.maze else t.steps[-1].seen for t in self._timelines)
        frames = max(12, min(_MOST_FRAMES, _MOST_CELLS_ANIMATED // cells))
        moves = [*range(0, move, ceil(move / frames) or 1), move]
        images = self._frames(moves)
        next(images).save(
            file := io.BytesIO(),
            "GIF",
            save_all=True,
            append_images=images,
            duration=[_FRAME_MS * (1 + (len(moves) < 40))] * (len(moves) - 1) + [_LAST_FRAME_MS],
            loop=0,
        )
        return file.getvalue()

    def _frames(self, moves: Sequence[int]) -> Iterator[Image.Image]:
        """All frames share one palette, so that they do not flicker and only changes are kept."""
        first, middle, last = 0, moves[len(moves) // 2], moves[-1]
        sampler = Image.new("RGB", (self._width, 3 * self._height))
        for row, each in enumerate((first, middle, last)):
            sampler.paste(self._image(each, supersample=2), (0, row * self._height))
        colours = sampler.quantize(255, Image.Quantize.FASTOCTREE)
        for move in moves:
            yield self._image(move, supersample=2).quantize(
                palette=colours, dither=Image.Dither.NONE
            )

    def _image(self, move: int, supersample: int) -> Image.Image:
        self._draw(painter := RasterPainter(self._width, self._height, supersample), move)
        return painter.finish(shrink=2)

    def _draw(self, painter: Painter, move: int) -> None:
        painter.boxes([((0, 0), (self._width, self._height))], self._paper)
        left_px = 0
        for picture in self._pictures:
            picture.frame.seek(move)
            picture.draw(painter, left_px)
            left_px += picture.width
