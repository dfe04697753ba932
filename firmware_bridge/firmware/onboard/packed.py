"""The Mapper's containers, in arrays. As dicts and tuples they would fill a Pico's heap."""

from array import array
from collections.abc import Callable, Container, Iterator
from typing import Any

from tremaux.robot.compass import Cell, Passage, Size, inside
from tremaux.robot.mapper import TRUSTED

_NONE = -(1 << 30) + 1
_SHIFT, _BLOCK = 8, 64
_columns: list[list[Cell | None]] = []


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
    """A list of cells that is only appended to. A slice of it is a view.

    It is kept in blocks, since a heap that has been long in use has no large gaps.
    """

    def __init__(self) -> None:
        self.clear()

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, part: Any) -> Any:
        if isinstance(part, slice):
            view = Cells()
            view._blocks, view._places = self._blocks, self._places[part]
            return view
        place = self._places[part]
        return divmod(self._blocks[place // _BLOCK][place % _BLOCK], 1 << _SHIFT)

    def __iter__(self) -> Iterator[Cell]:
        return (self[place] for place in range(len(self)))

    def clear(self) -> None:
        self._blocks: list[array[int]] = []
        self._places = range(0)

    def append(self, cell: Cell) -> None:
        place = len(self._places)
        if not place % _BLOCK:
            self._blocks.append(array("H", bytes(2 * _BLOCK)))
        self._blocks[-1][place % _BLOCK] = cell[0] << _SHIFT | cell[1]
        self._places = range(place + 1)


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
        return iter(self._order)

    def __len__(self) -> int:
        return len(self._order)

    def clear(self) -> None:
        self._order.clear()
        _fill(self._bits, -1)

    def key_at(self, place: int) -> Cell:
        cell: Cell = self._order[place]
        return cell

    def keys(self) -> "CellTable":
        return self


def share_cells(size: Size) -> None:
    _columns[:] = [[None] * size[1] for _ in range(size[0])]


def shared(cell: Cell) -> Cell:
    """The one tuple for that cell, however often an explorer keeps it.

    The collector finds these a column at a time, and so is not slowed by a large set of them.
    """
    x, y = cell
    if not (0 <= x < len(_columns) and 0 <= y < len(_columns[x])):
        return cell
    kept = _columns[x][y] = _columns[x][y] or (x, y)
    return kept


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
            return _trace_back(came_from, cell)
        for neighbour in neighbours(cell):
            if neighbour not in came_from:
                came_from[neighbour] = place
        place += 1
    return None


def _trace_back(came_from: CellTable, cell: Cell) -> list[Cell]:
    """The list is made whole before its cells, which would leave it no gap to grow into."""
    backward, start = Cells(), came_from.key_at(0)
    while cell != start:
        backward.append(cell)
        cell = came_from.key_at(came_from[cell] or 0)
    route = [start] * (len(backward) + 1)
    for place, cell in enumerate(backward):
        route[-1 - place] = shared(cell)
    return route
