"""Turns readings into the map.

Every reading is a vote: a wall if more say so than not, unknown on a tie. A walked passage
stays open whatever is read later, and one that blocks the robot twice stays a wall.

A proof is only as good as its worst reading. So once the sensors are seen to err often, a
mapper that serves a proof requires a margin of two votes before it takes a side as known.

A cell's *bits* are a wall mask in the low four, and a mask of its open sides in the high four.
"""

from collections.abc import Iterable
from functools import lru_cache

from tremaux.robot.compass import (
    BIT,
    HEADINGS,
    TURN,
    WALLS_OF_MASK,
    Cell,
    Heading,
    Passage,
    Size,
    Walls,
    heading_between,
    inside,
    passage_between,
)
from tremaux.robot.map import Map

CONFIRMED = 3
"""The margin of votes at which a wall needs no further look."""
TRUSTED = 2
"""The margin of votes at which a passage is safe for a speed run."""
_REREADS_PER_TOLERATED_ERROR = 200
_CERTAIN = 10**9

_BITS_OF_MASK = [mask | (mask ^ 15) << 4 for mask in range(16)]
_BITS_OF_WALLS = {
    heading: {walls: _BITS_OF_MASK[mask] for mask, walls in enumerate(by_mask)}
    for heading, by_mask in WALLS_OF_MASK.items()
}


@lru_cache(maxsize=16)
def _boundary(length: int, first: int, last: int) -> dict[int, int]:
    return {0: first, length - 1: last | first * (length == 1)} if length else {}


class Mapper:
    """The only writer of a Map."""

    def __init__(self, size: Size | None, exact: bool, proving: bool = False) -> None:
        self.map = Map(size)
        self.size = size
        self.exact = exact
        self.voting = not exact
        """Exact sensors skip the votes until a reading contradicts the map."""
        self.gaps: dict[tuple[Cell, Heading], int] = {}
        """Where the outer wall was read as open: how many more times than as a wall."""
        self._may_raise_margin = proving and not exact
        self._margin, self._margin_rose = 1, False
        self._rereads = self._errors = 0
        self._before: int | None = None  # this cell's bits before the readings now being taken
        self._trusted: set[Passage] = set()
        self.map._trusted = None if exact else self._trusted
        self._cells = self.map._cells
        self._journal = self.map._journal
        self._votes: dict[Passage, int] = {}
        self._blocked: set[Passage] = set()
        # By column and by row: a wall mask of the sides on which the mission's size ends the maze.
        width, height = size or (0, 0)
        self._boundary_of_column = _boundary(width, BIT[Heading.WEST], BIT[Heading.EAST]).get
        self._boundary_of_row = _boundary(height, BIT[Heading.SOUTH], BIT[Heading.NORTH]).get

    def read(self, cell: Cell, heading: Heading, walls: Walls) -> int:
        """Take in a reading, and return the cell's bits."""
        if not self.voting:
            bits = _BITS_OF_WALLS[heading].get(walls, 0)
            known = self._cells.get(cell)
            if known == bits:
                return bits
            x, y = cell
            outer = self._boundary_of_column(x, 0) | self._boundary_of_row(y, 0)
            if known is None and bits and bits & outer == outer:
                self._cells[cell] = bits
                self._journal.append(cell)
                return bits
            self.voting = True
        self._visit(cell)
        if self._before is None:
            self._before = self._cells[cell]
        for towards, wall in zip(TURN[heading], walls, strict=True):
            if wall is not None:
                self._vote(cell, towards, wall)
        return self._cells[cell]

    def take_mask(self, cell: Cell, mask: int) -> int:
        """As `read`, for a wall mask that cannot contradict the map."""
        bits = _BITS_OF_MASK[mask]
        if cell not in self._cells:
            self._cells[cell] = bits
            self._journal.append(cell)
        return bits

    def take_correction(self, cell: Cell) -> str:
        """How the readings in this cell since the last call have overturned the map, if at all."""
        before, self._before = self._before or 0, None
        if self._margin_rose:
            self._margin_rose = False
            return "the sensors err often, so each wall needs two readings"
        return f"a wall of {cell} had been misread" if before & ~self._cells[cell] else ""

    def walked(self, cell: Cell, heading: Heading) -> None:
        self._set_votes(cell, heading, -_CERTAIN)

    def blocked(self, cell: Cell, heading: Heading) -> None:
        """The robot could not leave `cell` that way. Once may be a misread; twice is a wall."""
        self.voting = True
        self._visit(cell)
        votes = self.votes(cell, heading)
        if votes < -_CERTAIN // 2:
            return
        passage = passage_between(cell, heading.step(cell))
        self._set_votes(cell, heading, _CERTAIN if passage in self._blocked else CONFIRMED - 1)
        self._blocked.add(passage)
        self._count_reread(error=True)

    def forget(self, cells: Iterable[Cell]) -> None:
        """Make every side of these cells unknown again."""
        self.voting = True
        for cell in cells:
            for heading in HEADINGS:
                self.gaps.pop((cell, heading), None)
                if not BIT[heading] & self._outer_walls(*cell):
                    self._set_votes(cell, heading, 0)
                    self._blocked.discard(passage_between(cell, heading.step(cell)))

    def votes(self, cell: Cell, heading: Heading) -> int:
        """The margin of "wall" over "open" on that side of `cell`."""
        beyond = heading.step(cell)
        if self.size and not inside(beyond, self.size):
            return _CERTAIN
        votes = self._votes.get(passage_between(cell, beyond))
        if votes is None:
            wall = self.map.wall(cell, heading)
            return 0 if wall is None else 1 if wall else -1
        return votes

    def count_walls(self) -> tuple[int, int]:
        """The inner walls on the map, and those of them that rest on a single vote."""
        margins = [votes for votes in self._votes.values() if 0 < votes < _CERTAIN // 2]
        return len(margins), margins.count(1)

    def needs_recheck(self, cell: Cell, heading: Heading) -> bool:
        """Whether that side is a wall that another look might open."""
        return not self.exact and 0 < self.votes(cell, heading) < CONFIRMED

    def _known_bits(self, cell: Cell) -> int:
        """What the map holds of a cell, which it may know only from next door."""
        bits = self._cells.get(cell)
        if bits is None:
            walls = ((BIT[heading], self.map.wall(cell, heading)) for heading in HEADINGS)
            bits = sum(bit if wall else bit << 4 for bit, wall in walls if wall is not None)
        return bits

    def _outer_walls(self, x: int, y: int) -> int:
        return self._boundary_of_column(x, 0) | self._boundary_of_row(y, 0)

    def _vote(self, cell: Cell, heading: Heading, wall: bool) -> None:
        votes = self.votes(cell, heading)
        self._set_votes(cell, heading, votes + (1 if wall else -1))
        if votes:
            self._count_reread(error=wall != (votes > 0))
        if BIT[heading] & self._outer_walls(*cell):
            self.gaps[cell, heading] = self.gaps.get((cell, heading), 0) + (-1 if wall else 1)

    def _count_reread(self, error: bool) -> None:
        """Count a reading that could be compared with an earlier one."""
        self._rereads += 1
        self._errors += error
        if self._may_raise_margin and self._errors * _REREADS_PER_TOLERATED_ERROR > self._rereads:
            self._may_raise_margin, self._margin, self._margin_rose = False, TRUSTED, True
            for (cell, beyond), votes in list(self._votes.items()):
                self._set_votes(cell, heading_between(cell, beyond), votes)

    def _visit(self, cell: Cell) -> None:
        if cell not in self._cells:
            self._cells[cell] = self._known_bits(cell)
            self._journal.append(cell)

    def _set_votes(self, cell: Cell, heading: Heading, votes: int) -> None:
        beyond = heading.step(cell)
        passage, margin = passage_between(cell, beyond), self._margin
        self._votes[passage] = votes
        if votes <= -TRUSTED:
            self._trusted.add(passage)
        else:
            self._trusted.discard(passage)
        for end, bit in (cell, BIT[heading]), (beyond, BIT[heading.opposite]):
            old = self._cells.get(end)
            if old is not None:
                new = old & ~(bit | bit << 4)
                new |= bit if votes >= margin else bit << 4 if votes <= -margin else 0
                if new != old:
                    self._cells[end] = new
                    self._journal.append(end)
