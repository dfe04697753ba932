"""Turns readings into the map.

Every reading is a vote: a wall if more say so than not, unknown on a tie. A walked passage
stays open whatever is read later, and one that blocks the robot twice stays a wall.

A proof is only as good as its worst reading. So once the sensors are seen to err often, a
careful mapper grows wary: from then on a side is unknown until one answer leads by two.
"""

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

SURE = 3
"""The lead in votes that puts a wall beyond doubt."""
_TRUSTED = 2
_CHECKS_PER_TOLERATED_LIE = 200
_SETTLED = 10**9

BITS_OF_WALLS = {
    heading: {walls: mask | (mask ^ 15) << 4 for mask, walls in enumerate(by_mask)}
    for heading, by_mask in WALLS_OF_MASK.items()
}


class Mapper:
    """The only writer of a Map."""

    def __init__(self, size: Size | None, exact: bool, careful: bool = False) -> None:
        self.map = Map(size)
        self.size = size
        self.exact = exact
        self.voting = not exact
        """Exact sensors skip the votes until something surprises us."""
        self.grew_wary = False
        """Sides that were known have become unknown. The driver clears it."""
        self._careful = careful and not exact
        self._lead = 1
        self._checks = self._lies = 0
        self._trusted: set[Passage] = set()
        self.map._trusted = None if exact else self._trusted
        self._cells = self.map._cells
        self._journal = self.map._journal
        self._votes: dict[Passage, int] = {}
        self._blocked: set[Passage] = set()

    def read_exact(self, cell: Cell, heading: Heading, walls: Walls) -> int:
        """The quick way for exact sensors. Returns the cell's bits, or 0 if `read` must do it."""
        bits = BITS_OF_WALLS[heading].get(walls, 0)
        known = self._cells.get(cell)
        if known == bits:
            return bits
        if size := self.size:
            x, y = cell
            rim = (y == size[1] - 1) | (x == size[0] - 1) << 1 | (y == 0) << 2 | (x == 0) << 3
            if bits & rim != rim:
                bits = 0
        if known is not None or not bits:
            self.voting = True
            return 0
        self._cells[cell] = bits
        self._journal.append(cell)
        return bits

    def read(self, cell: Cell, heading: Heading, walls: Walls) -> int:
        """Count a reading's votes, and return the cell's bits."""
        self._visit(cell)
        for towards, wall in zip(TURN[heading], walls, strict=True):
            if wall is not None:
                votes = self.votes(cell, towards)
                self._set_votes(cell, towards, votes + (1 if wall else -1))
                if votes and self._careful:
                    self._check(lie=wall != (votes > 0))
        return self._cells[cell]

    def walked(self, cell: Cell, heading: Heading) -> None:
        self._set_votes(cell, heading, -_SETTLED)

    def blocked(self, cell: Cell, heading: Heading) -> None:
        """The robot could not leave `cell` that way. Once may be a misread; twice is a wall."""
        self.voting = True
        self._visit(cell)
        votes = self.votes(cell, heading)
        if votes < -_SETTLED // 2:
            return
        passage = passage_between(cell, heading.step(cell))
        self._set_votes(cell, heading, _SETTLED if passage in self._blocked else SURE - 1)
        self._blocked.add(passage)
        if self._careful:
            self._check(lie=True)

    def votes(self, cell: Cell, heading: Heading) -> int:
        """The lead of "wall" over "open" on that side of `cell`."""
        beyond = heading.step(cell)
        if self.size and not inside(beyond, self.size):
            return _SETTLED
        votes = self._votes.get(passage_between(cell, beyond))
        if votes is None:
            wall = self.map.wall(cell, heading)
            return 0 if wall is None else 1 if wall else -1
        return votes

    def is_doubtful(self, cell: Cell, heading: Heading) -> bool:
        """Whether that side is a wall that another look might open."""
        return not self.exact and 0 < self.votes(cell, heading) < SURE

    def bits(self, cell: Cell) -> int:
        """What the map holds of a cell, which it may know only from next door."""
        bits = self._cells.get(cell)
        if bits is None:
            walls = ((BIT[heading], self.map.wall(cell, heading)) for heading in HEADINGS)
            bits = sum(bit if wall else bit << 4 for bit, wall in walls if wall is not None)
        return bits

    def _check(self, lie: bool) -> None:
        """Count a reading that could be compared with an earlier one."""
        self._checks += 1
        self._lies += lie
        if self._lies * _CHECKS_PER_TOLERATED_LIE > self._checks:
            self._careful, self._lead, self.grew_wary = False, _TRUSTED, True
            for (cell, beyond), votes in list(self._votes.items()):
                self._set_votes(cell, heading_between(cell, beyond), votes)

    def _visit(self, cell: Cell) -> None:
        if cell not in self._cells:
            self._cells[cell] = self.bits(cell)
            self._journal.append(cell)

    def _set_votes(self, cell: Cell, heading: Heading, votes: int) -> None:
        beyond = heading.step(cell)
        passage, lead = passage_between(cell, beyond), self._lead
        self._votes[passage] = votes
        if votes <= -_TRUSTED:
            self._trusted.add(passage)
        else:
            self._trusted.discard(passage)
        for end, bit in (cell, BIT[heading]), (beyond, BIT[heading.opposite]):
            old = self._cells.get(end)
            if old is not None:
                new = old & ~(bit * 17) | (
                    bit if votes >= lead else bit << 4 if votes <= -lead else 0
                )
                if new != old:
                    self._cells[end] = new
                    self._journal.append(end)
