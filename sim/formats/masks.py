"""Tables that give each cell's four walls as the bits of one number.

Neighbours share a wall and the outer wall is closed, so the numbers show which bit faces which
edge of the table, and whether a set bit is a wall. They cannot show which edge is north. For
that we rely on the usual order, north 1, east 2, south 4, west 8, or on the option `bits`.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.compass import Cell
from tremaux.robot.errors import InputError
from tremaux.sim.formats.endpoints import Endpoint, Square, locate
from tremaux.sim.formats.options import advise
from tremaux.sim.formats.reading import Flags, Reading, check_size, close_border
from tremaux.sim.maze import Maze

Masks = NDArray[np.uint8]
T = TypeVar("T", bound=np.generic)
USUAL_BITS = "NESW"
_SIDE_WORDS = "north top up n t u", "east right e r", "south bottom down s b d", "west left w l"
BITS = {word: 1 << bit for bit, words in enumerate(_SIDE_WORDS) for word in words.split()}
"""The usual bit for each name of a side."""
_NAMES = {"N": "north", "E": "east", "S": "south", "W": "west"}
_OPPOSITE = dict(zip("NESW", "SWNE", strict=True))
_SAMPLE = 64


class Layout(NamedTuple):
    """Where a table's first line lies, and where each line begins."""

    first_line: str
    first_item: str

    @property
    def has_rows(self) -> bool:
        return self.first_line in "NS"

    @property
    def sides(self) -> str:
        """The compass sides that face the line before, the line after, and the items likewise."""
        return "".join(side + _OPPOSITE[side] for side in self)

    def picture(self, table: NDArray[T]) -> NDArray[T]:
        """The table with north at the top and west on the left."""
        table = table if self.has_rows else table.T
        return table[:: -1 if "S" in self else 1, :: -1 if "E" in self else 1]

    def cell(self, square: Square, shape: Sequence[int]) -> Cell | None:
        if not all(0 <= index < length for index, length in zip(square, shape, strict=True)):
            return None
        line, item = (
            index if side in "SW" else length - 1 - index
            for index, length, side in zip(square, shape, self, strict=True)
        )
        return (item, line) if self.has_rows else (line, item)

    def __str__(self) -> str:
        kind = "rows" if self.has_rows else "columns"
        return f"{kind} from the {_NAMES[self.first_line]}, each from the {_NAMES[self.first_item]}"


ROWS, COLUMNS = Layout("N", "W"), Layout("W", "S")
USUAL_LAYOUTS = (COLUMNS, ROWS, Layout("S", "W"), Layout("W", "N"))
_ODD_LAYOUTS = (Layout("N", "E"), Layout("S", "E"), Layout("E", "S"), Layout("E", "N"))


class _Fit(NamedTuple):
    faults: int
    bits: tuple[int, ...]
    """The bit for each of `Layout.sides`."""
    set_is_wall: bool


class _Fitter:
    """Counts the one-sided walls and outer gaps under each meaning of the bits."""

    def __init__(self, masks: Masks) -> None:
        self.masks = masks
        self._axis_faults = cache(self._count)
        lines, items = (min(length, _SAMPLE) for length in masks.shape)
        self.edges = 2 * lines * items + lines + items

    def _count(self, axis: int, back: int, onward: int, set_is_wall: bool) -> int:
        masks = (self.masks.T if axis else self.masks)[:, :_SAMPLE]
        sample = masks[:_SAMPLE]
        one_sided = (sample[1:] >> back & 1) != (sample[:-1] >> onward & 1)
        border = np.concatenate([masks[0] >> back & 1, masks[-1] >> onward & 1])
        return int(one_sided.sum() + (border != set_is_wall).sum())

    def fit(self, bits: tuple[int, ...], set_is_wall: bool) -> _Fit:
        faults = self._axis_faults(0, *bits[:2], set_is_wall)
        return _Fit(faults + self._axis_faults(1, *bits[2:], set_is_wall), bits, set_is_wall)

    def best(self, polarities: Sequence[bool] = (True, False)) -> _Fit:
        used = range(max(4, int(self.masks.max()).bit_length()))
        return min(self.fit(bits, wall) for bits in permutations(used, 4) for wall in polarities)

    def best_named(
        self, names: str, layouts: Sequence[Layout], polarities: Sequence[bool]
    ) -> tuple[_Fit, Layout]:
        fits = [
            (self.fit(tuple(map(names.index, layout.sides)), wall), layout)
            for wall in polarities
            for layout in layouts
        ]
        return min(fits, key=lambda fit: fit[0].faults)


def look_like_masks(masks: Masks) -> bool:
    fitter = _Fitter(masks)
    if fitter.best_named(USUAL_BITS, USUAL_LAYOUTS, (True, False))[0].faults == 0:
        return True
    return masks.size > 2 and fitter.best().faults <= fitter.edges / 6


def read_masks(
    masks: Masks,
    format: str,
    reading: Reading,
    place: Callable[[Square], str],
    *,
    declared: Sequence[Endpoint] = (),
    layouts: Sequence[Layout] = USUAL_LAYOUTS,
    are_rows: bool | None = False,
    is_named: bool = False,
    gaps_allowed: Sequence[int] = (0,),
    usual: Callable[[Maze], tuple[Maze, str]] = lambda maze: (maze, "the centre"),
) -> Maze:
    """The maze in `masks`. `place` tells where in the file a square of the table came from.

    `layouts` are the likely ones, likeliest first. `is_named` says that the file names each side,
    and that `masks` was made from those names in the usual order. If the bits are in an unusual
    order, `are_rows` takes the lines for rows from the north, and None does so for a contest maze.
    """
    check_size(*masks.shape)
    planes, layout = _interpret(masks, reading, layouts, is_named, are_rows)
    _refuse_one_sided(planes, layout, place)
    _check_border(planes, layout, place, gaps_allowed, reading)
    north, east, south, west = (layout.picture(planes[layout.sides.index(s)]) for s in "NESW")
    across, upright = np.vstack([north, south[-1:]]), np.hstack([west, east[:, -1:]])
    maze, gaps = close_border(across, upright, reading)
    maze, goal = usual(maze)
    starts, goals = locate(
        declared, maze, lambda square: layout.cell(square, masks.shape), reading, layout.has_rows
    )
    return reading.finish(maze, format, starts, goals, gaps, goal)


def _interpret(
    masks: Masks, reading: Reading, layouts: Sequence[Layout], is_named: bool, are_rows: bool | None
) -> tuple[list[Flags], Layout]:
    """Whether each cell has a wall on each of `Layout.sides`, and the layout."""
    options, fitter = reading.options, _Fitter(masks)
    polarities = (False,) if options.wall == "0" else (True, False)
    names = USUAL_BITS if is_named else options.bits or USUAL_BITS
    if is_named or options.bits:
        layouts = (*layouts, *USUAL_LAYOUTS, *_ODD_LAYOUTS)
    fit, layout = fitter.best_named(names, layouts, polarities)
    best = fitter.best(polarities) if fit.faults > 2 and not is_named else fit
    is_unusual = best.faults < fit.faults / 2
    fit = best if is_unusual else fit
    planes = [(masks >> bit & 1) == fit.set_is_wall for bit in fit.bits]
    # Walls without the outer wall have the same numbers as open sides with it. The right
    # reading is a maze, and the other falls into pieces.
    if not fit.set_is_wall and options.wall != "0":
        pieces = _pieces(planes), _pieces([~plane for plane in planes])
        is_broken = sum(size > 1 for size in pieces[0]) > 1 or masks.size <= 36
        if options.wall == "1" or (is_broken and len(pieces[1]) < len(pieces[0])):
            reading.assume("the outer wall is left out, and is closed all round")
            fit, planes = fit._replace(set_is_wall=True), [~plane for plane in planes]
            planes[0][0] = planes[1][-1] = planes[2][:, 0] = planes[3][:, -1] = True
    if is_unusual:
        # A contest maze begins in the south-west, in a cell that is open only to the north.
        is_contest = planes[3][-1, 0] > planes[0][-1, 0] and planes[1][0, 0] == planes[3][0, 0]
        if options.bits or not (are_rows or (are_rows is None and is_contest)):
            raise _unknown_order([bool(plane[0, 0]) for plane in planes], fit, names)
        names, layout = _order(fit, ROWS), ROWS
    if is_named:
        reading.assume(f"the sides that are given are {'walls' if fit.set_is_wall else 'open'}")
        return planes, layout
    bits = ", ".join(f"{_NAMES[name]} {1 << bit}" for bit, name in enumerate(names) if name != "X")
    reading.assume(f"the bits are {bits}; a set bit is {'a wall' if fit.set_is_wall else 'open'}")
    reading.assume(f"the cells come in {layout}")
    if (masks & (255 - sum(1 << bit for bit in fit.bits))).any():
        reading.assume("the other bits are not walls")
    return planes, layout


def _pieces(planes: Sequence[Flags]) -> list[int]:
    """The size of each connected piece, in a corner of the table."""
    down, right = (planes[side][:_SAMPLE, :_SAMPLE] for side in (1, 3))
    pieces = {square: {square} for square in np.ndindex(down.shape)}
    for (line, item), piece in pieces.items():
        for walls, beyond in (down, (line + 1, item)), (right, (line, item + 1)):
            if not walls[line, item] and pieces.get(beyond, piece) is not piece:
                small, piece = sorted((piece, pieces[beyond]), key=len)
                piece |= small
                pieces.update(dict.fromkeys(small, piece))
    return [len(piece) for square, piece in pieces.items() if square == next(iter(piece))]


def _order(fit: _Fit, layout: Layout) -> str:
    sides = dict(zip(fit.bits, layout.sides, strict=True))
    return "".join(sides.get(bit, "X") for bit in range(max(sides) + 1))


def _unknown_order(first_cell: list[bool], fit: _Fit, tried: str) -> InputError:
    layouts = [ROWS, COLUMNS, Layout("S", "W"), Layout("W", "N")]
    # First comes the layout, if any, in which the first cell is a contest's start.
    layouts.sort(key=lambda way: "S" not in way or first_cell != [s != "N" for s in way.sides])
    choices = "; ".join(f"{_order(fit, way)} if they come in {way}" for way in layouts)
    return InputError(
        f"the numbers are wall masks, but their bits need not be in the order {tried}, and a "
        f"mirror image would fit as well. From the lowest bit up, the order is {choices}. "
        + advise("bits", *(_order(fit, way) for way in layouts))
    )


def _first(flags: Flags) -> Square:
    line, item = np.unravel_index(flags.argmax(), flags.shape)
    return int(line), int(item)


def _refuse_one_sided(
    planes: Sequence[Flags], layout: Layout, place: Callable[[Square], str]
) -> None:
    shape = planes[0].shape
    for side, differs in (
        (1, planes[1][:-1] != planes[0][1:]),
        (3, planes[3][:, :-1] != planes[2][:, 1:]),
    ):
        if differs.any():
            here = _first(differs)
            there = (here[0] + 1, here[1]) if side == 1 else (here[0], here[1] + 1)
            if not planes[side][here]:
                here, there, side = there, here, side - 1
            elsewhere = "" if place(there) == place(here) else f" ({place(there)})"
            raise InputError(
                f"{place(here)}: a one-sided wall. Cell {layout.cell(here, shape)} has a wall to "
                f"the {_NAMES[layout.sides[side]]}, but its neighbour {layout.cell(there, shape)}"
                f"{elsewhere} does not. Make the two agree."
            )


def _check_border(
    planes: Sequence[Flags],
    layout: Layout,
    place: Callable[[Square], str],
    allowed: Sequence[int],
    reading: Reading,
) -> None:
    edges = [planes[0][0], planes[1][-1], planes[2][:, 0], planes[3][:, -1]]
    gaps = [int((~edge).sum()) for edge in edges]
    is_whole = gaps[1] < 2 and (edges[1][-1] or edges[3][-1]) and (edges[0][-1] or edges[3][0])
    if sum(gaps) in allowed and (is_whole or len(allowed) > 2):
        return
    side = gaps.index(max(gaps))
    along, end = int(edges[side].argmin()), side % 2 * (planes[0].shape[side // 2] - 1)
    square = (end, along) if side < 2 else (along, end)
    reading.damaged(
        "masks",
        f"{place(square)}: the outer wall is open to the {_NAMES[layout.sides[side]]} of cell "
        f"{layout.cell(square, planes[0].shape)}, so the file looks cut off or damaged.",
    )
