"""Runs' pictures in a row, as SVG, PNG or GIF."""

import io
from collections.abc import Iterator, Sequence
from math import ceil

from PIL import Image

from tremaux.view.attempts import Instant
from tremaux.view.painters import Painter, RasterPainter, SvgPainter
from tremaux.view.picture import Picture
from tremaux.view.style import palette
from tremaux.view.timeline import Timeline, title_suffixes

_MAX_MOVE_FRAMES, _MAX_TIMED_FRAMES, _MAX_CELLS_ANIMATED = 200, 500, 400_000
_MOVE_FRAME_MS, _TIMED_FRAME_MS, _LAST_FRAME_MS = 80, 40, 3000

_Instants = Sequence[Instant]
"""One frame of a figure: the instant to draw for each of its runs."""


class Figure:
    """An animation goes through each run's span, by default all of it. A still shows its end."""

    def __init__(
        self,
        timelines: Sequence[Timeline],
        side_px: int,
        dark: bool,
        spans: Sequence[tuple[Instant, Instant]] = (),
    ) -> None:
        spans = spans or [(Instant(0, 0), timeline.now) for timeline in timelines]
        self._runs, self._paper = list(zip(timelines, spans, strict=True)), palette(dark)["page"]
        self._ends = [end for _, end in spans]
        self._pictures = [
            Picture(timeline, timeline.title + label, side_px, dark)
            for timeline, label in zip(timelines, title_suffixes(timelines), strict=True)
        ]
        self._width = sum(picture.width for picture in self._pictures)
        self._height = max(picture.height for picture in self._pictures)
        self._remark = ""

    def svg(self) -> bytes:
        title = " and ".join(picture.title for picture in self._pictures)
        self._draw(painter := SvgPainter(self._width, self._height, title), self._ends)
        return painter.finish()

    def png(self) -> bytes:
        """Twice the size of the SVG, to be sharp on a dense screen or in print."""
        self._image(self._ends, supersample=4).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    def gif(self) -> bytes:
        timelines = [timeline for timeline, _ in self._runs]
        cells = sum(t.maze.walls.size if t.maze else t.steps[-1].seen for t in timelines)
        max_frames = max(12, _MAX_CELLS_ANIMATED // cells)
        if all(timeline.trajectory.samples for timeline in timelines):
            frames, frame_ms = self._by_time(min(max_frames, _MAX_TIMED_FRAMES)), _TIMED_FRAME_MS
        else:
            frames = self._by_move(min(max_frames, _MAX_MOVE_FRAMES))
            frame_ms = _MOVE_FRAME_MS * (2 if len(frames) < 40 else 1)
        images = self._images([*frames, self._ends])
        next(images).save(
            file := io.BytesIO(),
            "GIF",
            save_all=True,
            append_images=images,
            duration=[frame_ms] * len(frames) + [_LAST_FRAME_MS],
            loop=0,
        )
        return file.getvalue()

    def _by_move(self, max_frames: int) -> list[_Instants]:
        runs = [(t, t.steps[a.step].moves, t.steps[b.step].moves, b) for t, (a, b) in self._runs]
        moves = max(last - first for _, first, last, _ in runs)
        return [
            [t.at_move(first + n) if first + n < last else end for t, first, last, end in runs]
            for n in range(0, moves, ceil(moves / max_frames) or 1)
        ]

    def _by_time(self, max_frames: int) -> list[_Instants]:
        """In real time if that fits in `max_frames`, and else a whole number of times faster."""
        runs = [(t, a.seconds or 0, b.seconds or 0, b) for t, (a, b) in self._runs]
        frames = ceil(max(last - first for _, first, last, _ in runs) * 1000 / _TIMED_FRAME_MS)
        speed = ceil(frames / max_frames) or 1
        self._remark = "real time" if speed == 1 else f"{speed}× speed"
        return [
            [t.at_time(first + s) if first + s < last else end for t, first, last, end in runs]
            for s in (n * _TIMED_FRAME_MS / 1000 for n in range(0, frames, speed))
        ]

    def _images(self, frames: Sequence[_Instants]) -> Iterator[Image.Image]:
        """All frames share one palette, so that they do not flicker and only changes are kept."""
        sampler = Image.new("RGB", (self._width, 3 * self._height))
        for row, frame in enumerate((frames[0], frames[len(frames) // 2], frames[-1])):
            sampler.paste(self._image(frame, supersample=2), (0, row * self._height))
        colours = sampler.quantize(255, Image.Quantize.MAXCOVERAGE)
        for frame in frames:
            image = self._image(frame, supersample=2)
            yield image.quantize(palette=colours, dither=Image.Dither.NONE)

    def _image(self, instants: _Instants, supersample: int) -> Image.Image:
        self._draw(painter := RasterPainter(self._width, self._height, supersample), instants)
        return painter.finish(shrink=2)

    def _draw(self, painter: Painter, instants: _Instants) -> None:
        painter.boxes([((0, 0), (self._width, self._height))], self._paper)
        left_px = 0
        for picture, instant in zip(self._pictures, instants, strict=True):
            picture.draw(painter, instant, left_px, self._remark)
            left_px += picture.width
