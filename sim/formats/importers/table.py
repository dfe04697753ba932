"""A rectangle of symbols, not yet interpreted as blocks or masks."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.errors import InputError
from tremaux.sim.formats.endpoints import Endpoint
from tremaux.sim.formats.importers.rows import NO_SYMBOL, name_of
from tremaux.sim.formats.reading import OWN_NOTATION, Flags, check_size, no_maze


@dataclass
class Table:
    codes: NDArray[np.uint8]
    """Indexed [line, item]. Each is an index into `symbols`."""
    symbols: Sequence[str]
    """In lower case. An empty cell is a space."""
    numbers: Sequence[int] = ()
    """The line of the file that each row came from, if it came from one."""
    declared: Sequence[Endpoint] = ()
    legend: dict[str, str] = field(default_factory=dict)
    """The symbols that the file itself names as the wall, the start and the goal."""
    has_size_line: bool = False
    is_whole: bool = False
    """Whether the file states its size and has that size, so that it cannot be cut off."""
    padded: Sequence[int] = ()
    """The rows that were short, and were filled with spaces."""

    @classmethod
    def from_rows(cls, rows: Sequence[str], numbers: Sequence[int] = ()) -> Table:
        """Raises InputError unless the rows are of one length."""
        lengths = [len(row) for row in rows]
        width = int(np.bincount(lengths).argmax()) if len(rows) > 2 else lengths[0]
        check_size(width, len(rows))
        text = "".join(rows)
        characters = set(text)
        names = sorted({name_of(character) for character in characters})
        if not text or len(names) > 255:
            raise no_maze("it holds no grid of symbols")
        for index, row in enumerate(rows):
            if NO_SYMBOL in row:
                item = row.index(NO_SYMBOL) + 1
                problem = f"item {item} is no wall, floor or mark. {OWN_NOTATION}"
                raise InputError(f"{_place(numbers, index)}: {problem}")
            if len(row) != width:
                if len(names) > 8 and lengths.count(width) < 0.7 * len(rows):
                    raise no_maze("its lines differ in length")
                is_cut = index == len(rows) - 1 and len(row) < width
                raise InputError(
                    f"{_place(numbers, index)}: this row is {len(row)} long, but the others are "
                    f"{width}. " + ("The file is cut off." if is_cut else "Make them all alike.")
                )
        coded = text.translate({ord(c): names.index(name_of(c)) for c in characters})
        codes = np.frombuffer(coded.encode("latin-1"), np.uint8).reshape(-1, width)
        return cls(codes, names, numbers)

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each symbol occurs, if at all."""
        totals = sum(np.bincount(row, minlength=len(self.symbols)) for row in self.codes)
        return {s: int(n) for s, n in zip(self.symbols, np.array(totals), strict=True) if n}

    def where(self, symbols: Collection[str]) -> Flags:
        return np.array([symbol in symbols for symbol in self.symbols])[self.codes]

    def as_masks(self) -> NDArray[np.uint8] | None:
        """The table as numbers, if each symbol is a hex digit or a number from 0 to 255."""
        try:
            values = bytes(int(symbol, 16 if len(symbol) == 1 else 10) for symbol in self.symbols)
        except ValueError:
            return None
        return np.frombuffer(values, np.uint8)[self.codes]

    def place(self, row: int) -> str:
        return _place(self.numbers, row % len(self.codes))

    def place_of(self, symbol: str) -> str:
        return self.place(int(self.where([symbol]).any(axis=1).argmax()))


def border(grid: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The first and last row and column, end to end."""
    return np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])


def _place(numbers: Sequence[int], row: int) -> str:
    return f"line {numbers[row]}" if numbers else f"row {row + 1}"
