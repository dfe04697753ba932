"""Drawing as SVG and as a raster image. Both take pixels, from the top left.

A box is its top left and bottom right corners. Lines have round ends and joins, so a line from a
point to itself is a dot.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from html import escape
from typing import Literal

from PIL import Image, ImageDraw, ImageFont

from tremaux.view.shapes import Point

Anchor = Literal["start", "middle", "end"]
Lines = Iterable[Sequence[Point]]
_FONTS = ("Inter-Medium.otf", "segoeui.ttf", "Helvetica.ttc", "DejaVuSans.ttf", "Arial.ttf")


class SvgPainter:
    def __init__(self, width: int, height: int, title: str) -> None:
        self._parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" '
            f'height="{height}" viewBox="0 0 {width} {height}" stroke-linecap="round" '
            'stroke-linejoin="round" font-family="system-ui, Helvetica, Arial, sans-serif">',
            f"<title>{escape(printable(title))}</title>",
        ]

    def boxes(self, corners: Iterable[tuple[Point, Point]], colour: str) -> None:
        path = "".join(f"M{_pair(a)}H{b[0]:.1f}V{b[1]:.1f}H{a[0]:.1f}z" for a, b in corners)
        self._path(path, f'fill="{colour}" shape-rendering="crispEdges"')

    def lines(self, lines: Lines, width: float, colour: str, alpha: float = 1) -> None:
        path = "".join("M" + " ".join(map(_pair, line)) for line in lines if line)
        self._path(path, f'fill="none" stroke="{colour}" stroke-width="{width:.2f}"', alpha)

    def polygon(self, points: Sequence[Point], colour: str, alpha: float = 1) -> None:
        self._path(f"M{' '.join(map(_pair, points))}z", f'fill="{colour}"', alpha)

    def text(
        self, words: str, at: Point, size: float, colour: str, anchor: Anchor = "middle"
    ) -> None:
        self._parts.append(
            f'<text x="{at[0]:.1f}" y="{at[1] + 0.36 * size:.1f}" font-size="{size:.1f}" '
            f'text-anchor="{anchor}" fill="{colour}">{escape(printable(words))}</text>'
        )

    def _path(self, path: str, style: str, alpha: float = 1) -> None:
        if path:
            opacity = f' opacity="{alpha}"' if alpha < 1 else ""
            self._parts.append(f'<path {style}{opacity} d="{path}"/>')

    def finish(self) -> bytes:
        return "\n".join([*self._parts, "</svg>\n"]).encode()


class RasterPainter:
    """Pillow does not smooth edges, so this draws `supersample` times larger, and shrinks."""

    def __init__(self, width: int, height: int, supersample: int) -> None:
        self._k = supersample
        self._image = Image.new("RGB", (width * supersample, height * supersample))
        self._draw = ImageDraw.Draw(self._image)

    def boxes(self, corners: Iterable[tuple[Point, Point]], colour: str) -> None:
        for corner in corners:
            (left, top), (right, bottom) = self._scaled(corner)
            self._draw.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), colour)

    def lines(self, lines: Lines, width: float, colour: str, alpha: float = 1) -> None:
        pixels = max(1, round(width * self._k)) | 1  # odd, so that line and ends share a centre
        radius = pixels // 2
        with self._ink(colour, alpha) as (draw, ink):
            for points in map(self._scaled, lines):
                if len(points) > 1:
                    draw.line(points, ink, pixels)
                for x, y in points if radius > 1 else ():
                    draw.ellipse((x - radius, y - radius, x + radius, y + radius), ink)

    def polygon(self, points: Sequence[Point], colour: str, alpha: float = 1) -> None:
        ImageDraw.Draw(self._image, "RGBA").polygon(
            self._scaled(points), f"{colour}{round(255 * alpha):02x}"
        )

    @contextmanager
    def _ink(self, colour: str, alpha: float) -> Iterator[tuple[ImageDraw.ImageDraw, str | int]]:
        """Translucent lines go through a mask, so that they are no darker where they overlap."""
        if alpha == 1:
            yield self._draw, colour
            return
        mask = Image.new("L", self._image.size)
        yield ImageDraw.Draw(mask), round(255 * alpha)
        if box := mask.getbbox():
            self._image.paste(colour, box, mask.crop(box))

    def text(
        self, words: str, at: Point, size: float, colour: str, anchor: Anchor = "middle"
    ) -> None:
        mask, (dx, dy) = _text_mask(printable(words), round(size * self._k), anchor)
        [(x, y)] = self._scaled([at])
        self._image.paste(colour, (x + dx, y + dy), mask)

    def _scaled(self, points: Iterable[Point]) -> list[tuple[int, int]]:
        return [(round(x * self._k), round(y * self._k)) for x, y in points]

    def finish(self, shrink: int) -> Image.Image:
        return self._image.reduce(shrink)


Painter = SvgPainter | RasterPainter


def printable(words: str) -> str:
    return "".join(c if c.isprintable() else " " for c in words)


def _pair(point: Point) -> str:
    return f"{round(point[0], 1):g} {round(point[1], 1):g}"


@lru_cache(maxsize=2048)
def _text_mask(words: str, size: int, anchor: Anchor) -> tuple[Image.Image, tuple[int, int]]:
    """An animation writes the same few numbers thousands of times."""
    font, mode = _font(size), {"start": "lm", "middle": "mm", "end": "rm"}[anchor]
    left, top, right, bottom = map(int, font.getbbox(words, anchor=mode))
    mask = Image.new("L", (right - left + 1, bottom - top + 1))
    ImageDraw.Draw(mask).text((-left, -top), words, 255, font, mode)
    return mask, (left, top)


@lru_cache(maxsize=32)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font has few letters beyond ASCII, so the system's come first."""
    for name in _FONTS:
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.load_default(size)
