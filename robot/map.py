"""What the robot has learned of the maze, as an explorer may read it."""

from __future__ import annotations

from collections.abc import Container, Iterable, KeysView

from tremaux.robot.bitboard import Bitboard, Costs
from tremaux.robot.compass import (
    BIT,
    HEADINGS,
    STEP,
    Cell,
    Heading,
    Passage,
    Size,
    inside,
    passage_between,
    refuse_mix_up,
)

_STEPS_OF_MASK = [[STEP[way] for way in HEADINGS if mask & BIT[way]] for mask in range(16)]


class Map:
    """What the mouse has seen.

    Only its Mapper changes it.
    """

    __slots__ = ("_board", "_cells", "_journal", "_size", "_trusted")

    def __init__(self, size: Size | None) -> None:
        self._size = size
        # Per visited cell: a wall mask in the low four bits, and its open sides in the high four.
        self._cells: dict[Cell, int] = {}
        # Cells in the order in which they changed, so that the bitboard is updated lazily.
        self._journal: list[Cell] = []
        self._board: Bitboard | None = None
        # The passages with evidence enough for a speed run; None if the sensors never err.
        self._trusted: set[Passage] | None = None

    @property
    def visited(self) -> KeysView[Cell]:
        """The cells that the mouse has stood in."""
        return self._cells.keys()

    def wall(self, cell: Cell, heading: Heading) -> bool | None:
        """True for a wall, False if open, or None if unseen."""
        if type(heading) is not Heading:
            refuse_mix_up(heading)
        bits = self._cells.get(cell)
        if bits is None:
            beyond = heading.step(cell)
            if self._size and not (inside(cell, self._size) and inside(beyond, self._size)):
                return True
            bits, heading = self._cells.get(beyond, 0), heading.opposite
        bit = BIT[heading]
        return True if bits & bit else False if bits >> 4 & bit else None

    def trusts(self, cell: Cell, heading: Heading) -> bool:
        """Whether that passage is sure enough for a speed run.

        It has been walked, or read as open twice more than not.
        """
        if self._trusted is None:
            return self.wall(cell, heading) is False
        return passage_between(cell, heading.step(cell)) in self._trusted

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells joined by passages known to be open."""
        bits = self._cells.get(cell)
        if bits is None:
            return [way.step(cell) for way in HEADINGS if self.wall(cell, way) is False]
        x, y = cell
        return [(x + dx, y + dy) for dx, dy in _STEPS_OF_MASK[bits >> 4]]

    def flood(
        self,
        targets: Iterable[Cell] | None,
        *,
        unknown_open: bool = True,
        until: Cell | None = None,
    ) -> Costs:
        """The `Costs` to the nearest target. Unseen walls count as open by default, and the flood
        stops at `until`.

        With None for targets, they are to the nearest unvisited cell.
        """
        cells = None if targets is None else tuple(targets)
        board = self._board_around(cells or ())
        sources = board.unvisited if cells is None else board.mask(cells)
        return board.flood(sources, unknown_open, until)

    def route(self, start: Cell, targets: Container[Cell]) -> list[Cell] | None:
        """A shortest known route to the nearest target, or None."""
        came_from: dict[Cell, Cell | None] = {start: None}
        queue = [start]
        for cell in queue:
            if cell in targets:
                route = [cell]
                while (previous := came_from[route[-1]]) is not None:
                    route.append(previous)
                return route[::-1]
            for neighbour in self.neighbours(cell):
                if neighbour not in came_from:
                    came_from[neighbour] = cell
                    queue.append(neighbour)
        return None

    def knows(self, cell: Cell) -> bool:
        """Whether all four sides are known.

        They may have been seen from next door.
        """
        bits = self._cells.get(cell)
        if bits is None:
            return all(self.wall(cell, heading) is not None for heading in HEADINGS)
        return (bits | bits >> 4) & 15 == 15

    def frontier(self, start: Cell, moves: float) -> list[Cell]:
        """The unvisited cells next to visited ones that may be fewer than `moves` from `start`."""
        board = self._board_around(())
        return list(board.cells(board.frontier(start, moves)))

    def unverified(self, start: Cell, targets: Iterable[Cell]) -> list[Cell]:
        """The cells still to look from before a shortest route is proven.

        They are those that the likeliest shortest routes leave by a passage not yet seen.
        """
        board = self._board_around(cells := tuple(targets))
        return list(board.cells(board.unverified(start, board.mask(cells))))

    def changes(self, since: int = 0) -> list[Cell]:
        """A cell for each change to the map, less the first `since`."""
        return self._journal[since:]

    def _board_around(self, cells: tuple[Cell, ...]) -> Bitboard:
        """The map as bit masks, brought up to date and large enough to hold `cells`."""
        board = self._board
        if self._size is not None:
            board = board or Bitboard((0, 0), self._size)
        elif board is None or not board.surrounds([*cells, *self._journal[board.synced :]]):
            board = Bitboard.around([*cells, *self._cells])
        board.update(self._cells, self._journal)
        self._board = board
        return board
