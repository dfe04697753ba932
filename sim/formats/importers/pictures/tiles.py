"""Pictures of blocks with grid lines between them, as on squared paper or in a spreadsheet.

The lines give the size of a square. They must all look alike, since lines of two kinds are the
walls and openings of a thin-walled maze, whose cells may be painted.
"""

from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from tremaux.sim.formats.importers.pictures.lattice import (
    Floats,
    Pixels,
    boxes,
    commonest,
    difference,
)
from tremaux.sim.formats.importers.table import border
from tremaux.sim.maze import MAX_SIDE

Tones = tuple[Pixels, Pixels]
"""The colours of wall and floor, the darker first."""

_APART = 24
"""Two colours differ if a channel does by more than this."""
_MIN_PITCH, _MIN_SQUARES = 4, 4
_MAX_LINE_PX = 6
"""Of grid lines in the colour of the margin."""
_BRIGHTNESS = np.array([0.3, 0.59, 0.11])


def find_tiles(pixels: Pixels) -> Pixels | None:
    """A pixel for each square: black, white, or the colour of a mark. None if there is no grid."""
    tiles = _innermost_tiles(pixels, _MAX_LINE_PX)
    # The labels of a plot's axes lie as near as the next square would.
    return _innermost_tiles(pixels, 0) if tiles is None else tiles


def _innermost_tiles(pixels: Pixels, gap: int) -> Pixels | None:
    tiles = None
    for _, _, box, _ in boxes(pixels, _APART, gap):
        if found := _tiles_in(box):
            tiles, wall = found
            rim = commonest(border(box))
            if difference(rim, wall) <= _APART:
                break  # what the next box cuts off is no margin, but the outer wall
    return tiles


def _tiles_in(box: Pixels) -> tuple[Pixels, Pixels] | None:
    """The squares that fill the box, and the colour of its walls."""
    for rows, columns in product(_grid_lines(box), _grid_lines(box.swapaxes(0, 1))):
        colours = _colours(box, rows, columns) if 0.2 < rows[1] / columns[1] < 5 else None
        if colours is None or (tones := _two_tones(colours)) is None:
            continue
        tiles = _in_black_and_white(colours, tones)
        if tiles is not None and _has_even_lines(box, colours, tones, rows, columns):
            return tiles, tones[0]
    return None


def _grid_lines(box: Pixels) -> list[Floats]:
    """The likeliest sets of evenly spaced rows, from end to end, near which the colour changes."""
    sample = box[:, :: box.shape[1] // 256 + 1]
    change = difference(sample[1:], sample[:-1]).mean(axis=1)
    if change.size < _MIN_SQUARES * _MIN_PITCH or change.max() < _APART / 4:
        return []
    edges = np.flatnonzero(change > 0.3 * change.max()) + 1
    strength = change[edges - 1] / change[edges - 1].sum()

    def fits(count: int) -> bool:
        pitch = len(box) / count
        nearest = np.rint(edges / pitch)
        is_near = np.abs(edges - nearest * pitch) <= max(1.01, pitch / 6 + 0.5)
        # The other changes may be those of a route.
        return strength[is_near].sum() >= 0.65 and len(np.unique(nearest[is_near])) >= count / 2

    counts = range(_MIN_SQUARES, min(len(box) // _MIN_PITCH, 2 * len(edges), MAX_SIDE) + 1)
    return [
        np.linspace(0, len(box), n + 1, dtype=np.float32) for n in islice(filter(fits, counts), 3)
    ]


def _within(lines: Floats, first: float, last: float, count: int) -> NDArray[np.intp]:
    """Pixels from one share of the way across each square to another, as [square, pixel]."""
    return np.asarray(lines[:-1, None] + np.linspace(first, last, count) * lines[1], np.intp)


def _colours(box: Pixels, rows: Floats, columns: Floats) -> Pixels | None:
    """Each square's colour, from near its corners, which a letter or a route leaves clear.

    None unless three corners agree, and many of the squares are plain.
    """
    reach = 0.25 if min(rows[1], columns[1]) > 8 else 0.1
    ys, xs = (_within(lines, 0.5 - reach, 0.5 + reach, 4) for lines in (rows, columns))
    inside = box[ys[:, None, :, None], xs[None, :, None, :]]
    corners = inside[:, :, ::3, ::3].reshape(len(ys), len(xs), 4, 3)
    colours = np.asarray(np.median(corners, axis=2), np.uint8)
    is_alike = difference(inside, colours[:, :, None, None]) <= 2 * _APART
    agree = is_alike[:, :, ::3, ::3].sum(axis=(2, 3)) >= 3
    if agree.mean() < 0.99 or is_alike.all(axis=(2, 3)).mean() < 0.4:
        return None
    colours[~agree] = np.median(inside[~agree].reshape(-1, 16, 3), axis=1)
    return colours


def _has_even_lines(
    box: Pixels, colours: Pixels, tones: Tones, rows: Floats, columns: Floats
) -> bool:
    """Whether a line of one weight parts each two squares of the tone on which lines show best."""
    across = _lines(box, colours, rows, columns)
    upright = _lines(box.swapaxes(0, 1), colours.swapaxes(0, 1), columns, rows)
    spans = []
    for tone in tones:
        ways = [
            weights[difference(beside, tone) <= _APART] for weights, beside in (across, upright)
        ]
        if all(way.size for way in ways):  # a grid's lines run both ways
            spans.append(np.quantile(np.hstack(ways), [0.9, 0.05]).tolist())
    heavy, light = max(spans, default=[0, 0])
    return bool(heavy > _APART and light >= heavy / 2.2)


def _lines(box: Pixels, colours: Pixels, rows: Floats, columns: Floats) -> tuple[Floats, Pixels]:
    """Between each square and one of its colour below: the line's ink, and that colour."""
    reach = max(1, round(rows[1] / 5))
    ys = np.rint(rows[1:-1, None]).astype(np.intp) + np.arange(-reach, reach)
    across = box[ys[:, None, None, :], _within(columns, 0.3, 0.7, 3)[None, :, :, None]]
    ink = difference(across, colours[:-1, :, None, None])
    ink -= ink.min(axis=3, keepdims=True)  # a line stands out from what lies beside it
    weights = np.median(np.where(ink > _APART / 3, ink, 0).sum(axis=3), axis=2)
    is_alike = difference(colours[:-1], colours[1:]) <= _APART
    return weights[is_alike].astype(np.float32), colours[:-1][is_alike]


def _two_tones(colours: Pixels) -> Tones | None:
    """The two commonest colours, unless the second is rare."""
    first = commonest(colours)
    others = colours[difference(colours, first) > _APART]
    if not others.size:
        return None
    second = commonest(others)
    if (difference(colours, second) <= _APART).mean() < 0.15:
        return None
    return (first, second) if first @ _BRIGHTNESS < second @ _BRIGHTNESS else (second, first)


def _in_black_and_white(colours: Pixels, tones: Tones) -> Pixels | None:
    """None if the squares make mere stripes, or one is neither of the tones nor painted floor."""
    near = min(2 * _APART, int(difference(*tones)) // 2)
    is_dark, is_light = (difference(colours, tone) <= near for tone in tones)
    if (is_dark == is_dark[:1]).all() or (is_dark == is_dark[:, :1]).all():
        return None
    is_paint = ~is_dark & ~is_light & (np.ptp(colours, axis=2) > 80)
    brightness, (dark, light) = colours @ _BRIGHTNESS, np.array(tones) @ _BRIGHTNESS
    is_light |= ~is_dark & (brightness > (dark + light) / 2)
    if not (is_dark | is_light | is_paint).all() or (is_paint & (brightness < dark)).mean() > 0.05:
        return None
    plain = np.where(is_dark, 0, 255).astype(np.uint8)
    return np.where(is_paint[..., None], colours, plain[..., None])
