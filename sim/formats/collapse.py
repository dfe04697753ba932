"""Recover the cells of a thin-walled maze from a drawing of it in blocks."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.compass import Cell, Size
from tremaux.robot.errors import InputError
from tremaux.sim.formats.reading import Flags, Reading, cells_where, check_size, close_border
from tremaux.sim.maze import Maze


class Ruling(NamedTuple):
    """Along one axis: a wall `thickness` squares thick, every `pitch` squares."""

    thickness: int
    pitch: float
    cells: int

    def samples(self) -> NDArray[np.intp]:
        """The middle square of each wall and each cell, by turns."""
        middles = np.arange(2 * self.cells + 1) * self.pitch / 2 + (self.thickness - 1) / 2
        return np.floor(middles + 0.5).astype(np.intp)

    def cell_of(self, squares: NDArray[np.intp]) -> NDArray[np.intp]:
        cells = (squares + 0.5 - self.thickness / 2) // self.pitch
        return cells.astype(np.intp).clip(0, self.cells - 1)


class Lattice(NamedTuple):
    rows: Ruling
    columns: Ruling
    solid: Flags
    """The drawing again, with one square for each post, wall and cell."""

    @property
    def size(self) -> Size:
        return self.columns.cells, self.rows.cells


def changes(rows: NDArray[np.generic]) -> NDArray[np.intp]:
    """The rows that differ from the one before."""
    return np.flatnonzero((rows[1:] != rows[:-1]).any(axis=1)) + 1


def on_lines(places: NDArray[np.intp], pitch: float, least_slack: float = 0) -> Flags:
    """Which places are multiples of `pitch`, or as near as a resized picture would have them."""
    slack = max(min(2.5, pitch / 7), pitch / 14) if pitch >= 7 else 0
    return np.abs((places + pitch / 2) % pitch - pitch / 2) <= max(slack, least_slack)


def _rulings(solid: Flags) -> list[Ruling]:
    """The even rulings on whose lines alone the rows change: exact ones first, coarsest first."""
    edges = changes(solid)
    if not edges.size:
        return []
    thickness = int(edges[0])
    span = len(solid) - thickness
    exact, rough = [], []
    for cells in range(1, span // (thickness + 1) + 1):
        ruling = Ruling(thickness, pitch := span / cells, cells)
        if span % cells == 0 and np.isin(edges % pitch, (0, thickness)).all():
            exact.append(ruling)
        elif thickness > 1 and (on_lines(edges, pitch) | on_lines(edges - thickness, pitch)).all():
            rough.append(ruling)
    return exact or rough[:1]


def find_lattice(solid: Flags) -> Lattice | None:
    pairs = list(product(_rulings(solid), _rulings(solid.T)))
    for rows, columns in sorted(pairs, key=lambda pair: pair[0].pitch != pair[1].pitch)[:4]:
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
