"""Recover the cells of a thin-walled maze from a drawing of it in blocks."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.compass import Cell, Size
from tremaux.robot.errors import InputError
from tremaux.sim.formats.reading import Flags, Reading, cells_where, check_size, close_border
from tremaux.sim.maze import Maze


class Spacing(NamedTuple):
    """Along one axis: a wall `thickness` squares thick, every `pitch` squares."""

    thickness: int
    pitch: int
    cells: int

    def samples(self) -> NDArray[np.intp]:
        """The middle square of each wall and each cell, by turns."""
        middles = np.arange(2 * self.cells + 1) * self.pitch / 2 + (self.thickness - 1) / 2
        return np.floor(middles + 0.5).astype(np.intp)

    def cell_of(self, squares: NDArray[np.intp]) -> NDArray[np.intp]:
        cells = (squares + 0.5 - self.thickness / 2) // self.pitch
        return cells.astype(np.intp).clip(0, self.cells - 1)


class Lattice(NamedTuple):
    rows: Spacing
    columns: Spacing
    solid: Flags
    """The drawing again, with one square for each post, wall and cell."""

    @property
    def size(self) -> Size:
        return self.columns.cells, self.rows.cells

    @property
    def is_thin(self) -> bool:
        """Whether the walls are thinner than the passages."""
        is_wide = any(way.pitch > 2 * way.thickness for way in (self.rows, self.columns))
        return is_wide and min(self.size) > 1


def changes(rows: NDArray[np.generic]) -> NDArray[np.intp]:
    """The rows that differ from the one before."""
    return np.flatnonzero((rows[1:] != rows[:-1]).any(axis=1)) + 1


def _spacings(solid: Flags) -> list[Spacing]:
    """The even spacings on whose lines alone the rows change, coarsest first."""
    edges = changes(solid)
    thickness = int(edges[0]) if edges.size else len(solid)
    span = len(solid) - thickness
    return [
        Spacing(thickness, span // cells, cells)
        for cells in range(1, span // (thickness + 1) + 1)
        if span % cells == 0 and np.isin(edges % (span // cells), (0, thickness)).all()
    ]


def find_lattice(solid: Flags) -> Lattice | None:
    def is_square(pair: tuple[Spacing, Spacing]) -> bool:
        rows, columns = (way.samples()[::2] for way in pair)
        return pair[0].pitch == pair[1].pitch and bool(solid[rows][:, columns].all())

    # The coarsest lattice is the likeliest, unless a square one has all its posts.
    pairs = product(_spacings(solid), _spacings(solid.T))
    for rows, columns in sorted(pairs, key=is_square, reverse=True)[:4]:
        drawn = solid[rows.samples()][:, columns.samples()]
        across, upright = drawn[::2, 1::2], drawn[1::2, ::2]
        # A missing post must not open a way, nor a filled cell close one.
        post_has_wall = (
            across[1:-1, :-1] | across[1:-1, 1:] | upright[:-1, 1:-1] | upright[1:, 1:-1]
        )
        cell_is_shut = across[:-1] & across[1:] & upright[:, :-1] & upright[:, 1:]
        leaks = post_has_wall & ~drawn[2:-1:2, 2:-1:2]
        if not leaks.any() and not (drawn[1::2, 1::2] & ~cell_is_shut).any():
            return Lattice(rows, columns, drawn)
    return None


def collapse(solid: Flags, marks: tuple[Flags, Flags], format: str, reading: Reading) -> Maze:
    lattice = find_lattice(solid)
    if lattice is None:
        raise InputError(
            "the blocks cannot be collapsed, because the walls do not lie on an even grid of "
            "lines. Leave out the option collapse to read each square as a cell."
        )
    check_size(*lattice.size)

    def cells(marked: Flags) -> list[Cell]:
        rows, columns = np.nonzero(marked)
        flags = np.zeros(lattice.size[::-1], bool)
        flags[lattice.rows.cell_of(rows), lattice.columns.cell_of(columns)] = True
        return cells_where(flags)

    reading.assume(f"the blocks draw {lattice.size[0]} x {lattice.size[1]} thin-walled cells")
    maze, gaps = close_border(lattice.solid[::2, 1::2], lattice.solid[1::2, ::2], reading)
    return reading.finish(maze, format, cells(marks[0]), cells(marks[1]), gaps)
