"""Pictures of thin walls: find the lattice of posts, then judge each wall on it.

No colour is assumed. A wall is a line that differs from the floor on both its sides, all the way
between two posts. That leaves out letters, icons and routes. Grid lines are lighter or thinner
than walls, so the lines must fall into two clear classes, or the picture is refused.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tremaux.sim.formats.importers.table import border
from tremaux.sim.formats.reading import Flags

Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]

_SIDES = "north", "south", "west", "east"
_INK = 56
"""A pixel is ink if a channel differs from the background by more than this."""
_BOLD = 180
"""Likewise for walls on squared paper, whose lines would hide where the maze ends."""


class NoLattice(Exception):
    """Says why the picture cannot be read as thin walls."""


class UnclearWall(NoLattice):
    """The picture has a lattice of thin walls, so any other reading of it would be wrong."""


class Walls(NamedTuple):
    across: Flags
    upright: Flags
    """Both as `close_border` takes them."""
    rows: Floats
    columns: Floats
    """Where the lattice's lines lie, in pixels."""
    cropped: list[str]
    """The sides on which the picture shows no outer wall."""


class _Lines(NamedTuple):
    places: Floats
    pitch: float
    reach: int
    """How many pixels from a line's middle the floor begins."""


def find_walls(pixels: Pixels) -> Walls:
    problems = []
    for top, left, box, cut in chain(boxes(pixels, _INK), islice(boxes(pixels, _BOLD), 1, 3)):
        floor = commonest(box[:: len(box) // 200 + 1, :: box.shape[1] // 200 + 1])
        ink = difference(box, floor)
        if min(edge.max() for edge in (ink[:2], ink[-2:], ink[:, :2], ink[:, -2:])) < _INK / 4:
            continue  # no wall reaches that side, so there is still a margin to cut
        pairs = product(_lines(ink.mean(axis=1)), _lines(ink.mean(axis=0)))
        for rows, columns in sorted(pairs, key=lambda p: abs(p[0].pitch / p[1].pitch - 1) > 0.03):
            try:
                is_square = 0.55 < rows.pitch / columns.pitch < 1.8
                if is_square and (walls := _judge(box, floor, rows, columns, cut)):
                    return walls._replace(rows=walls.rows + top, columns=walls.columns + left)
            except NoLattice as error:
                problems.append(error)
    raise problems[0] if problems else NoLattice("no even, upright grid of walls shows in it")


def commonest(pixels: Pixels) -> Pixels:
    colours = pixels.reshape(-1, 3)
    bins = (colours >> 4) @ np.array([256, 16, 1])
    return np.asarray(np.median(colours[bins == np.bincount(bins).argmax()], axis=0), np.uint8)


def difference(pixels: Pixels, background: Pixels) -> Pixels:
    """How far apart the colours are, in the channel where they differ most."""
    apart = np.maximum(pixels, background) - np.minimum(pixels, background)
    return np.asarray(np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2]))


def boxes(box: Pixels, threshold: int, gap: int = 0) -> Iterator[tuple[int, int, Pixels, set[str]]]:
    """Where the maze may be: the picture, then what is left as each margin or frame is cut off.

    Each is its top, its left, its pixels, and the sides on which ink was cut off with the margin.
    Up to `gap` blank lines in a row do not end the maze.
    """
    top, left, cut = 0, 0, set[str]()
    yield top, left, box, cut
    for _ in range(4):
        margin = commonest(border(box))
        ink = difference(box, margin) > threshold
        xs = _longest_run(ink[_longest_run(ink.any(axis=1), gap)].any(axis=0), gap)
        ys = _longest_run(ink[:, xs].any(axis=1), gap)
        inner = ink[ys, xs]
        if min(inner.shape) < 8 or inner.shape == ink.shape or inner.sum() < ink.sum() / 4:
            return
        beyond = ink[: ys.start], ink[ys.stop :], ink[:, : xs.start], ink[:, xs.stop :]
        cut = cut | {side for side, part in zip(_SIDES, beyond, strict=True) if part.any()}
        box, top, left = box[ys, xs], top + ys.start, left + xs.start
        yield top, left, box, cut
        ys, xs = _without_spikes(inner), _without_spikes(inner.T)
        if min(inner[ys, xs].shape) >= 8 and inner[ys, xs].size < inner.size:
            yield top + ys.start, left + xs.start, box[ys, xs], cut


def _without_spikes(ink: Flags) -> slice:
    """The rows, less those in which only an arrow or a route sticks out of the outer wall."""
    walled = np.flatnonzero(ink.mean(axis=1) > 0.6).tolist() or [0, len(ink) - 1]
    first, end = walled[0], walled[-1] + 1
    above, below = (part.any(axis=0).mean() for part in (ink[:first][:-2], ink[end:][2:]))
    return slice(
        first if 0 < above < 0.1 and not ink[0, [0, -1]].any() else 0,
        end if 0 < below < 0.1 and not ink[-1, [0, -1]].any() else len(ink),
    )


def _longest_run(flags: ArrayLike, gap: int) -> slice:
    places = np.flatnonzero(flags)
    longest = max(np.split(places, np.flatnonzero(np.diff(places) > gap + 1) + 1), key=len)
    return slice(int(longest[0]), int(longest[-1]) + 1) if longest.size else slice(0, 0)


def _lines(projection: Floats) -> list[_Lines]:
    """The likeliest evenly spaced lines that span `projection`, the mean ink of each pixel row."""
    length = len(projection)

    def contrast(cells: int) -> float:
        halves = (np.arange(2 * cells) + 0.5) * length / cells / 2
        peaks = np.maximum.reduceat(projection, halves.astype(int))[:-1]
        return float(peaks[1::2].mean() - np.median(peaks[::2]))

    best = sorted(range(3, min(length // 4, 1024) + 1), key=contrast)[:-4:-1]
    # A route or numbers in the cells make half or a third of the spacing look likely too.
    best += [cells // by for cells in best for by in (2, 3) if cells % by == 0 and cells > 2 * by]
    best += range(3, min(length // 4, 8) + 1)  # so few lines are too little to rank by
    return [lines for cells in dict.fromkeys(best) if (lines := _fit(projection, cells))]


def _fit(projection: Floats, cells: int) -> _Lines | None:
    """Move each inner line to the middle of its ink, and fit an even spacing to them."""
    length, index = len(projection), np.arange(cells + 1)
    places: NDArray[Any] = index * (length - 1) / cells
    half = max(2, round(0.3 * length / cells))
    for _ in range(3):
        near = (np.rint(places[1:-1, None]) + np.arange(-half, half + 1)).clip(0, length - 1)
        ink = projection[near.astype(int)]
        # Only what rises above the ink on both its sides is a line.
        before, after = (np.minimum.accumulate(way, axis=1) for way in (ink, ink[:, ::-1]))
        ink = ink - np.maximum(before, after[:, ::-1])
        peaks = ink.max(axis=1)
        tops = (ink - peaks[:, None] / 2).clip(0) + 1e-9
        middles = np.array([0, *(near * tops).sum(axis=1) / tops.sum(axis=1), length - 1])
        weights = np.pad(peaks, 1, constant_values=peaks.max() / 100) + 1e-3
        weights /= 1 + np.abs(middles - places) / half * 4
        places = np.polyval(np.polyfit(index, middles, 1, w=weights), index)
    pitch, section = float(places[1] - places[0]), ink.mean(axis=0)
    if max(abs(places[0]), abs(length - 1 - places[-1])) > 0.3 * pitch + 1:
        return None
    thickness = np.count_nonzero(section > section.max() / 4)
    return _Lines(places.astype(np.float32), pitch, int(min(thickness / 2 + 2, pitch / 2)))


def _along(lines: _Lines, length: int) -> NDArray[np.intp]:
    """Pixels to sample between each line and the next, clear of the posts, as [cell, along]."""
    clear = min(max(lines.reach, lines.pitch / 6), lines.pitch * 0.4)
    count = int(np.clip(lines.pitch - 2 * clear + 1, 2, 16))
    places = lines.places[:-1, None] + np.linspace(clear, lines.pitch - clear, count)
    return np.asarray(np.rint(places).astype(np.intp).clip(0, length - 1))


def _misses_walls(box: Pixels, floor: Pixels, wall: Floats, lines: _Lines, others: _Lines) -> bool:
    """Whether lines like walls lie off the lattice."""
    colours = box[:, _along(others, box.shape[1])[:, ::2]].astype(np.float32) - floor
    is_wall = ((colours - wall) ** 2).sum(axis=-1) < 0.12 * wall @ wall
    rows = np.nonzero(np.diff(is_wall.all(axis=2), axis=0))[0] + 0.5
    # The outer wall may be thicker than the others.
    rows = rows[np.minimum(rows, len(box) - rows) > lines.pitch / 2]
    off = np.abs(((rows - lines.places[0]) / lines.pitch + 0.5) % 1 - 0.5)
    is_on, is_route = off * lines.pitch <= lines.reach + 1, off > 0.36
    return bool((~is_on & ~is_route).sum() > is_on.sum() / 12)


def _sections(box: Pixels, floor: Pixels, lines: _Lines, others: _Lines) -> Floats:
    """The colours across each place for a wall, as [line, cell, along, across, channel]."""
    xs = _along(others, box.shape[1])
    ys = np.rint(lines.places[:, None]).astype(int) + np.arange(-lines.reach, lines.reach + 1)
    colours = box[ys.clip(0, len(box) - 1)[:, None, None], xs[None, :, :, None]]
    is_inside = ((ys >= 0) & (ys < len(box)))[:, None, None, :, None]
    sections = np.where(is_inside, colours, floor).astype(np.float32) - floor
    # The outer wall is compared with the floor inside it alone.
    sections[0, :, :, 0], sections[-1, :, :, -1] = sections[0, :, :, -1], sections[-1, :, :, 0]
    return sections


def _contrast(colours: Floats, sections: Floats) -> Floats:
    """How far each colour is from any blend of those on its two sides, or of them and the floor."""

    def apart(first: Floats | float, second: Floats) -> Floats:
        offset, span = colours - first, second - first
        share = np.einsum("...c,...c", offset, span) / (np.einsum("...c,...c", span, span) + 1)
        rest = offset - share.clip(0, 1)[..., None] * span
        return np.asarray(np.sqrt(np.einsum("...c,...c", rest, rest)))

    before, after = sections[..., :1, :], sections[..., -1:, :]
    return np.minimum(apart(before, after), apart(0, (before + after) / 2))


def _throughout(values: Floats) -> Floats:
    """A low average along each wall, which a mark that covers part of it does not raise."""
    count = values.shape[2]
    return np.asarray(np.sort(values, axis=2)[:, :, count // 8 : count // 2 + 1].mean(axis=2))


class _Evidence(NamedTuple):
    """What shows at each place for a wall that runs one way, as [line, cell]."""

    weight: Floats
    """The square root of its ink, so that walls of uneven width stay in one class."""
    step: Floats
    """By how much the ink at its two ends differs, unless it is a dotted line."""
    offset: Floats
    """How far its ink lies from the lattice's line, in pixels."""
    depth: Floats
    """How far the colour along its very middle is from the floor."""
    is_hidden: Flags
    """Whether the cells beside it are painted too much like a wall for one to show."""
    is_odd: Flags
    """Whether its colour is not that of the walls."""


def _evidence(sections: Floats, wall: Floats) -> _Evidence:
    contrast, full = _contrast(sections, sections), np.linalg.norm(wall)
    visible = np.median(_contrast(wall, sections), axis=(2, 3)) / full
    section, reach = _throughout(contrast), sections.shape[3] // 2
    first, last = contrast[:, :, 0].sum(axis=2), contrast[:, :, -1].sum(axis=2)
    middle = sections[:, :, :, reach]
    hues, is_unbroken = np.median(middle, axis=2), np.abs(middle).sum(axis=3).min(axis=2) > full / 4
    ink = np.abs(sections).sum(axis=(3, 4))
    is_dotted = np.diff(ink > ink.max(axis=2, keepdims=True) / 3, axis=2).sum(axis=2) > 2
    # Where paint ends, its edge can look like a wall of nearly the right colour.
    sides = np.median(sections[:, :, :, 0] - sections[:, :, :, -1], axis=2)
    likeness = np.where(np.linalg.norm(sides, axis=2) > full / 2, 0.95, 0.9)
    return _Evidence(
        np.sqrt(section.sum(axis=2) / np.maximum(visible, 0.3)) * ~is_dotted,
        np.abs(first - last) * ~is_dotted,
        np.abs(section @ np.arange(-reach, reach + 1)) / (section.sum(axis=2) + 1),
        depth := np.linalg.norm(hues, axis=2),
        (visible < 0.3) & is_unbroken,
        hues @ wall < likeness * full * depth,
    )


def _inner(both: Iterable[Any]) -> NDArray[Any]:
    return np.concatenate([each[1:-1] for each in both], axis=None)


def _judge(
    box: Pixels, floor: Pixels, rows: _Lines, columns: _Lines, cut: set[str]
) -> Walls | None:
    """The walls on this lattice, or None if it is not the maze's."""
    ways = (box, rows, columns), (box.swapaxes(0, 1), columns, rows)
    sections = [_sections(pixels, floor, *lines) for pixels, *lines in ways]
    ink = _throughout(_contrast(sections[0][1:-1], sections[0][1:-1]))
    wall = np.median(np.median(sections[0][1:-1], axis=2)[ink >= 0.8 * ink.max()], axis=0)
    is_faint = min(np.linalg.norm(wall), ink.max()) < _INK / 2
    if is_faint or any(_misses_walls(pixels, floor, wall, *lines) for pixels, *lines in ways):
        return None
    both = [_evidence(each, wall) for each in sections]
    threshold, margin = _split(_inner(each.weight for each in both))
    across, upright = walls = [each.weight > threshold for each in both]
    unclear = [
        (np.abs(each.weight - threshold) < margin) | each.is_hidden | (each.is_odd & is_wall)
        for each, is_wall in zip(both, walls, strict=True)
    ]
    is_false = _is_false(walls, both, (threshold + 2 * margin) ** 2, rows.pitch)
    if is_false or _inner(unclear).mean() > 0.08:
        return None
    cropped = _judge_rim(walls, both, threshold, margin)
    if cropped is None or not cut.isdisjoint(cropped):
        return None
    for flags, side in zip(unclear, ("south", "east"), strict=True):
        for line, cell in np.argwhere(flags[1:-1]).tolist():
            x, row = (cell, line) if side == "south" else (line, cell)
            raise UnclearWall(
                f"it shows {len(upright) - 1} x {len(across) - 1} cells, but not clearly whether "
                f"there is a wall to the {side} of {(x, len(across) - 2 - row)}"
            )
    return Walls(across, upright.T, rows.places, columns.places, cropped)


def _is_false(walls: list[Flags], both: list[_Evidence], wall_ink: float, pitch: float) -> bool:
    """Whether these walls bear the signs of a lattice that is not the maze's."""
    across, upright = walls
    offsets = [each.offset[1:-1][is_wall[1:-1]] for each, is_wall in zip(both, walls, strict=True)]
    is_shut = across[:-1] & across[1:] & (upright[:-1] & upright[1:]).T
    return bool(
        not all(each[1:-1:2].any() for each in walls)  # too fine: every other line is bare
        or _inner(each.any(axis=1) for each in walls).mean() < 0.55
        or all(np.array_equal(each[::2, ::2], each[::2, 1::2]) for each in walls)  # all in pairs
        or (_inner(each.step for each in both) > 0.55 * wall_ink).mean() > 0.05  # too coarse
        or max(each.mean() for each in offsets) > 0.6 + pitch / 40  # turned or uneven
        or is_shut.mean() > 0.6  # a table, or squared paper
    )


def _judge_rim(
    walls: list[Flags], both: list[_Evidence], threshold: float, margin: float
) -> list[str] | None:
    """Set the outer wall in `walls`. Returns the cropped sides, or None if it is no outer wall."""
    cropped, gaps = [], 0
    for side, (axis, end) in zip(_SIDES, product((0, 1), (0, -1)), strict=True):
        weight = np.where(both[axis].is_hidden[end], 2 * threshold, both[axis].weight[end])
        usual = np.quantile(weight, 0.75)  # each side may have a width of its own
        depth = both[axis].depth[end]
        is_wall = (weight > min(threshold + margin, 0.8 * usual)) & (
            depth >= 0.3 * np.median(depth)
        )
        walls[axis][end] = is_wall | (usual < threshold)
        gaps += int((~walls[axis][end]).sum())
        if usual < threshold:
            if not (both[1 - axis].weight[:, end] > threshold).any():  # it is only a margin
                return None
            cropped.append(side)
    is_frame = not any(each[1:-1, [0, -1]].any() for each in walls)  # no wall joins it
    # In a cropped picture, a line with a gap is as likely to be an inner one.
    return None if gaps > (0 if cropped else 2) or is_frame else cropped


def _split(weights: Floats) -> tuple[float, float]:
    """The threshold between two classes, by Otsu's method, and how near to it is too near."""
    ordered = np.sort(weights).astype(float)
    count, sums = np.arange(1, len(ordered)), np.cumsum(ordered)[:-1]
    low, high = sums / count, (ordered.sum() - sums) / count[::-1]
    best = int((count * count[::-1] * (high - low) ** 2).argmax())
    margin = max((high[best] - low[best]) / 8, high[best] / 25)
    return (low[best] + high[best]) / 2, margin
