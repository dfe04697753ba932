"""Keeps the record of a contest, its map and its legs, in the format of docs/contest.md."""

import struct
from collections.abc import Callable, Sequence

from tremaux.robot.compass import Cell, Heading, Size, heading_between, inside

SEARCH, RETURN, SPEED_RUN, _OVER = 1, 2, 3, 4
CUT_OFF, DONE, FAULT, MISMATCH, NO_ROUTE, BUTTON = range(6)
UNKNOWN, OPEN, WALL, DRIVEN = range(4)
_LEG, _LEG_BYTES = "<4B2H", 8


class Leg:
    def __init__(self, kind: int, percent: int = 0, runs: int = 0) -> None:
        self.kind, self.outcome, self.percent, self.runs = kind, CUT_OFF, percent, runs
        self.seconds = 0.0
        self.began_s = 0.0
        """On the contest's clock. It is not saved."""
        self.count, self.moves = 0, bytearray()

    def extend(self, cells: Sequence[Cell]) -> None:
        for place in range(1, len(cells)):
            if not self.count % 4:
                self.moves.append(0)
            heading = heading_between(cells[place - 1], cells[place])
            self.moves[-1] |= heading - 1 << self.count % 4 * 2
            self.count += 1

    def to_bytes(self) -> bytes:
        centiseconds = min(round(100 * self.seconds), 0xFFFF)
        head = self.kind, self.outcome, self.percent, min(self.runs, 255), centiseconds, self.count
        return struct.pack(_LEG, *head) + bytes(self.moves)


class Logbook:
    """`mission` is how a record begins. One that is `saved` for another mission is ignored."""

    def __init__(
        self, mission: bytes, size: Size, saved: bytes, write: Callable[[bytes], None]
    ) -> None:
        self._mission, self._size, self._write = mission, size, write
        self.clear()
        legs_at = len(mission) + len(self.sides)
        if saved.startswith(mission) and len(saved) > legs_at:
            self.sides[:] = saved[len(mission) : legs_at]
            self._read_legs(saved, legs_at)

    def clear(self) -> None:
        self.forget_map()
        self.forget_legs()

    def forget_map(self) -> None:
        self.sides = bytearray((self._size[0] * self._size[1] + 1) // 2)

    def forget_legs(self) -> None:
        self.legs: list[Leg] = []
        self.is_over = False

    def side(self, cell: Cell, heading: Heading, sides: bytearray | None = None) -> int:
        """UNKNOWN, OPEN, WALL or DRIVEN. `sides` is an earlier copy to read instead."""
        place = self._place(cell, heading)
        return WALL if place < 0 else (sides or self.sides)[place >> 2] >> (place & 3) * 2 & 3

    def set_side(self, cell: Cell, heading: Heading, state: int) -> None:
        place = self._place(cell, heading)
        if place >= 0:
            shift = (place & 3) * 2
            self.sides[place >> 2] = self.sides[place >> 2] & ~(3 << shift) | state << shift

    def save(self) -> None:
        self._write(self.to_bytes())

    def to_bytes(self) -> bytes:
        legs = b"".join([leg.to_bytes() for leg in self.legs])
        return self._mission + bytes(self.sides) + legs + bytes([_OVER if self.is_over else 0])

    def _place(self, cell: Cell, heading: Heading) -> int:
        """Each cell holds its north and east sides. The outer wall is -1."""
        beyond = heading.step(cell)
        if not (inside(cell, self._size) and inside(beyond, self._size)):
            return -1
        x, y = min(cell, beyond)
        return 2 * (y * self._size[0] + x) + (cell[0] != beyond[0])

    def _read_legs(self, saved: bytes, at: int) -> None:
        while at + _LEG_BYTES <= len(saved) and SEARCH <= saved[at] <= SPEED_RUN:
            kind, outcome, percent, runs, centiseconds, count = struct.unpack_from(_LEG, saved, at)
            leg, end = Leg(kind, percent, runs), at + _LEG_BYTES + (count + 3) // 4
            leg.outcome, leg.seconds, leg.count = outcome, centiseconds / 100, count
            leg.moves = bytearray(saved[at + _LEG_BYTES : end])
            self.legs.append(leg)
            at = end
        if at >= len(saved) or saved[at] not in (0, _OVER):
            self.clear()  # it is damaged
        else:
            self.is_over = saved[at] == _OVER
