"""The Mapper's containers, in arrays. As dicts and tuples they would fill a Pico's heap."""

from array import array
from collections.abc import Callable, Container, Iterator
from typing import Any

from tremaux.robot.compass import Cell, Passage, Size, inside
from tremaux.robot.mapper import TRUSTED

_NONE = -(1 << 30) + 1
_SHIFT = 8


class Votes:
    """A mapping from passages, those through the outer wall included, to whole numbers."""

    def __init__(self, size: Size) -> None:
        self._width = size[0] + 1
        self._votes = array("i", (_NONE for _ in range(2 * self._width * (size[1] + 1))))

    def __setitem__(self, passage: Passage, votes: int) -> None:
        self._votes[self._place(passage)] = votes

    def clear(self) -> None:
        _fill(self._votes, _NONE)

    def get(self, passage: Passage) -> int | None:
        place = self._place(passage)
        is_set = 0 <= place < len(self._votes) and self._votes[place] != _NONE
        return self._votes[place] if is_set else None

    def items(self) -> Iterator[tuple[Passage, int]]:
        for place, votes in enumerate(self._votes):
            if votes != _NONE:
                x, y = place // 2 % self._width - 1, place // 2 // self._width - 1
                yield ((x, y), (x + place % 2, y + 1 - place % 2)), votes

    def _place(self, passage: Passage) -> int:
        (x, y), beyond = passage
        return 2 * ((y + 1) * self._width + x + 1) + beyond[0] - x


class Trusted:
    """The set of trusted passages, which follows from the votes and so needs no storage."""

    def __init__(self, votes: Votes) -> None:
        self._votes = votes

    def __contains__(self, passage: Passage) -> bool:
        return (self._votes.get(passage) or 0) <= -TRUSTED

    def add(self, passage: Passage) -> None:
        pass

    discard = add


class Cells:
    """A list of cells that is appended to, and read in slices."""

    def __init__(self) -> None:
        self._cells = array("H")

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, part: slice) -> list[Cell]:
        return [divmod(cell, 1 << _SHIFT) for cell in self._cells[part]]

    def clear(self) -> None:
        self._cells = array("H")

    def append(self, cell: Cell) -> None:
        self._cells.append(cell[0] << _SHIFT | cell[1])


class Path(Cells):
    """The Navigator's path. A slice of it stays packed."""

    def __init__(self, cells: "array[int] | None" = None) -> None:
        self._cells = cells or array("H")

    def __getitem__(self, part: Any) -> Any:
        cells = self._cells[part]
        return Path(cells) if isinstance(part, slice) else divmod(cells, 1 << _SHIFT)

    def __iter__(self) -> Iterator[Cell]:
        return (divmod(cell, 1 << _SHIFT) for cell in self._cells)


class CellTable:
    """A mapping from the maze's cells to numbers from 0 to 32,767. It is its own `keys()`."""

    def __init__(self, size: Size) -> None:
        self._size, self._order = size, Cells()
        self._bits = array("h", (-1 for _ in range(size[0] * size[1])))

    def get(self, cell: Cell, default: int | None = None) -> int | None:
        bits = self._bits[cell[1] * self._size[0] + cell[0]] if inside(cell, self._size) else -1
        return default if bits < 0 else bits

    __getitem__ = get

    def __setitem__(self, cell: Cell, bits: int) -> None:
        if cell not in self:
            self._order.append(cell)
        self._bits[cell[1] * self._size[0] + cell[0]] = bits

    def __contains__(self, cell: Cell) -> bool:
        return self.get(cell) is not None

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._order[:])

    def __len__(self) -> int:
        return len(self._order)

    def clear(self) -> None:
        self._order.clear()
        _fill(self._bits, -1)

    def key_at(self, place: int) -> Cell:
        return self._order[place : place + 1][0]

    def keys(self) -> "CellTable":
        return self


def _fill(numbers: "array[int]", value: int) -> None:
    """In place, since by now the heap may have no gap for a new array."""
    for place in range(len(numbers)):
        numbers[place] = value


def shortest_route(
    size: Size, neighbours: Callable[[Cell], list[Cell]], start: Cell, targets: Container[Cell]
) -> list[Cell] | None:
    """The route that `Map.route` finds. `came_from` is its own queue."""
    came_from = CellTable(size)
    came_from[start] = place = 0
    while place < len(came_from):
        cell = came_from.key_at(place)
        if cell in targets:
            route = [cell]
            while route[-1] != start:
                route.append(came_from.key_at(came_from[route[-1]] or 0))
            route.reverse()
            return route
        for neighbour in neighbours(cell):
            if neighbour not in came_from:
                came_from[neighbour] = place
        place += 1
    return None
