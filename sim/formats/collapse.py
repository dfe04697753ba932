"""Recover the cells of a thin-walled maze from a drawing of it in blocks."""

from __future__ import annotations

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
    pitch: int
    cells: int

    def samples(self) -> NDArray[np.intp]:
        """A square in each wall and in each cell, by turns."""
        steps = np.arange(2 * self.cells + 1)
        return steps // 2 * self.pitch + steps % 2 * self.thickness

    def cell_of(self, squares: NDArray[np.intp]) -> NDArray[np.intp]:
        return (squares // self.pitch).clip(max=self.cells - 1)


class Lattice(NamedTuple):
    rows: Ruling
    columns: Ruling
    solid: Flags
    """The drawing again, with one square for each post, wall and cell."""

    @property
    def size(self) -> Size:
        return self.columns.cells, self.rows.cells


def _rulings(solid: Flags) -> list[Ruling]:
    """Every even ruling on whose lines alone the rows change, coarsest first."""
    changes = np.flatnonzero((solid[1:] != solid[:-1]).any(axis=1)) + 1
    if not changes.size:
        return []
    thickness = int(changes[0])
    span = len(solid) - thickness
    return [
        Ruling(thickness, pitch, span // pitch)
        for pitch in range(span, thickness, -1)
        if span % pitch == 0 and np.isin(changes % pitch, (0, thickness)).all()
    ]


def find_lattice(solid: Flags) -> Lattice | None:
    pairs = [(rows, columns) for rows in _rulings(solid) for columns in _rulings(solid.T)]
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
