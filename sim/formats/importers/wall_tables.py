"""Refuse thin walls that come as several tables, such as the right walls and then the bottom ones.

Programs order such tables, and count their rows, in too many ways to guess. Read as one grid of
blocks, they would give another maze without a word.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from tremaux.robot.errors import InputError
from tremaux.sim.formats.importers.rows import Row
from tremaux.sim.formats.importers.table import Table
from tremaux.sim.formats.reading import OWN_NOTATION, Flags, Reading, listed

NOT_READ = (
    "Separate tables of walls, such as the right walls and the bottom walls, are not read. "
    + OWN_NOTATION
)


def refuse_uneven_tables(rows: Sequence[Row]) -> None:
    """Refuse rows of two widths that come in two runs, or by turns."""
    widths = [len(row.symbols.strip()) for row in rows]
    if len(rows) < 4 or max(widths) - min(widths) != 1:
        return
    symbols = set("".join(row.symbols.strip() for row in rows))
    changes = [index for index in range(1, len(rows)) if widths[index] != widths[index - 1]]
    if len(symbols) > 2 or " " in symbols:
        return
    if len(changes) == len(rows) - 1:
        raise InputError(
            f"line {rows[1].number}: the rows are {widths[0]} and {widths[1]} long by turns, like "
            f"two tables. {NOT_READ}"
        )
    if len(changes) == 1 and abs(len(rows) - 2 * changes[0]) <= 1:
        raise InputError(
            f"line {rows[changes[0]].number}: a second table begins here, with rows of "
            f"{widths[-1]} after rows of {widths[0]}. {NOT_READ}"
        )


def refuse_stacked_tables(
    table: Table, solid: Flags, is_solvable: Callable[[], bool], reading: Reading
) -> None:
    """Refuse a grid of 0 and 1, with no outer wall, that falls into parts of one size."""
    height, width = solid.shape
    if table.counts.keys() != {"0", "1"} or not table.numbers or table.is_whole:
        return
    steps = np.diff(table.numbers)
    cuts = (np.flatnonzero(steps > steps.min()) + 1).tolist() if height > 3 else []
    edges = [0, *(cuts or [height // 2]), height]
    parts = [solid[first:end] for first, end in pairwise(edges)]
    heights = [len(part) for part in parts]
    if min(width, *heights) < 2 or max(heights) - min(heights) > 1 or len(parts) > 4:
        return
    first, second = parts[:2]
    is_square = min(abs(rows - width) for rows in heights) <= (width > 3)
    is_even = len(set(heights)) == 1
    if cuts:  # they may be stray blank lines
        is_large = min(width, *heights) > 2
        is_walled = _have_outer_walls(first, second) or _have_outer_walls(~first, ~second)
        is_ambiguous = is_square or (is_even and ((is_large and is_walled) or not is_solvable()))
    else:
        is_ambiguous = is_even and min(width, *heights) > 3 and _have_outer_walls(first, second)
        is_ambiguous = is_ambiguous and not is_solvable()
    if is_ambiguous:
        places = listed([table.place(row) for row in edges[:-1]])
        reading.damaged(
            "blocks",
            f"{places} seem to begin {len(parts)} tables of about {width} x {heights[0]}, and not "
            f"one grid of blocks. {NOT_READ}",
            "Is it one grid after all?",
        )


def _have_outer_walls(first: Flags, second: Flags) -> bool:
    """Whether one has a whole column at its edge and the other a whole row."""
    return any(
        upright[:, [0, -1]].all(axis=0).any() and across[[0, -1]].all(axis=1).any()
        for upright, across in ((first, second), (second, first))
    )
