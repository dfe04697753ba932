"""The Mapper's containers, in arrays. As dicts and tuples they would fill a Pico's heap."""

from array import array
from collections.abc import Iterator

from tremaux.robot.compass import Cell, Passage, Size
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

    def append(self, cell: Cell) -> None:
        self._cells.append(cell[0] << _SHIFT | cell[1])
