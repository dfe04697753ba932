"""The map as big integers with a bit per cell, for quick flood fills.

A flood advances a whole wave with one shift and one mask per direction.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tremaux.robot.compass import Cell, Size

_MARGIN = 8  # spare cells round a map of unknown size, so that it is seldom rebuilt
_NORTH_OPEN, _EAST_OPEN = (bytes(b"10"[bool(mask & bit)] for mask in range(256)) for bit in (1, 2))


class Bitboard:
    """In `east` and `north`, a cell's bit says that the passage leaving it that way may be open;
    in `known_east` and `known_north`, that it is known to be."""

    def __init__(self, origin: Cell, size: Size) -> None:
        self.left, self.bottom = origin
        self.width, self.height = size
        self.unvisited = (1 << self.width * self.height) - 1
        self.east = int(("0" + "1" * (self.width - 1)) * self.height, 2)
        self.north = self.unvisited >> self.width
        self.known_east = self.known_north = 0
        self.synced = 0

    @classmethod
    def around(cls, cells: list[Cell]) -> Bitboard:
        xs, ys = zip(*cells or [(0, 0)], strict=True)
        left, bottom = min(xs) - _MARGIN, min(ys) - _MARGIN
        return cls((left, bottom), (max(xs) + _MARGIN - left + 1, max(ys) + _MARGIN - bottom + 1))

    @classmethod
    def of_masks(cls, masks: bytes, size: Size) -> Bitboard:
        """A whole maze, from a wall mask for each cell, row by row from the south-west."""
        board = cls((0, 0), size)
        board.north = board.known_north = int(masks.translate(_NORTH_OPEN)[::-1], 2)
        board.east = board.known_east = int(masks.translate(_EAST_OPEN)[::-1], 2)
        board.unvisited = 0
        return board

    def surrounds(self, cells: list[Cell]) -> bool:
        """Whether a route could pass on every side of these cells."""
        return all(
            0 < x - self.left < self.width - 1 and 0 < y - self.bottom < self.height - 1
            for x, y in cells
        )

    def bit(self, cell: Cell) -> int:
        x, y = cell[0] - self.left, cell[1] - self.bottom
        return 1 << y * self.width + x if 0 <= x < self.width and 0 <= y < self.height else 0

    def mask(self, cells: Iterable[Cell]) -> int:
        mask = 0
        for cell in cells:
            mask |= self.bit(cell)
        return mask

    def cells(self, mask: int) -> Iterator[Cell]:
        while mask:
            index = mask.bit_length() - 1
            mask ^= 1 << index
            yield self.left + index % self.width, self.bottom + index // self.width

    def update(self, cells: dict[Cell, int], journal: list[Cell]) -> None:
        """Take in the cells that have changed since the last call."""
        for cell in journal[self.synced :]:
            bits, here = cells[cell], self.bit(cell)
            south = here >> self.width
            west = here >> 1 if cell[0] > self.left else 0
            vertical, horizontal = here | south, here | west
            self.unvisited &= ~here
            self.north = (self.north | vertical) ^ (bits & 1 and here) ^ (bits & 4 and south)
            self.east = (self.east | horizontal) ^ (bits & 2 and here) ^ (bits & 8 and west)
            self.known_north = (
                self.known_north & ~vertical | (bits & 16 and here) | (bits & 64 and south)
            )
            self.known_east = (
                self.known_east & ~horizontal | (bits & 32 and here) | (bits & 128 and west)
            )
        self.synced = len(journal)

    def flood(self, sources: int, unknown_open: bool, until: Cell | None = None) -> Costs:
        east, north = (
            (self.east, self.north) if unknown_open else (self.known_east, self.known_north)
        )
        width = self.width
        stop = self.bit(until) if until else 0
        wave, unreached, waves = sources, ~sources, []
        while wave:
            waves.append(wave)
            if wave & stop:
                break
            wave = unreached & (
                (wave & east) << 1
                | wave >> 1 & east
                | (wave & north) << width
                | wave >> width & north
            )
            unreached ^= wave
        return Costs(self, waves)

    def frontier(self, start: Cell, moves: float) -> int:
        waves = self.flood(self.bit(start), True)._waves
        near = sum(wave for cost, wave in enumerate(waves) if cost < moves)
        seen, east, north, width = ~self.unvisited, self.east, self.north, self.width
        beside = (
            (seen & east) << 1 | seen >> 1 & east | (seen & north) << width | seen >> width & north
        )
        return near & beside & self.unvisited

    def unverified(self, start: Cell, goals: int) -> int:
        """Of the shortest routes that may exist, take those with the fewest unknown passages.
        Returns the cells that they leave by such a passage."""
        waves, width = self.flood(goals, True, start)._waves, self.width
        # The passages that lead downhill, by the cell that they leave. Neighbours' costs differ
        # by one at most, so the costs modulo 3 are enough to tell.
        thirds = [sum(waves[first::3]) for first in range(3)]
        east = west = north = south = 0
        for first, high in enumerate(thirds):
            low = thirds[first - 1]
            east |= high & low >> 1 & self.east
            west |= high & (low & self.east) << 1
            north |= high & low >> width & self.north
            south |= high & (low & self.north) << width
        e, w = east & self.known_east, west & self.known_east << 1
        n, s = north & self.known_north, south & self.known_north << width

        # Level k holds the cells that can be reached downhill by k unknown passages at best.
        levels: list[int] = []
        reached, wave = 0, self.bit(start)
        while not reached & goals:
            if not wave:
                return 0
            level = 0
            while wave := wave & ~reached:
                level |= wave
                reached |= wave
                wave = (wave & e) << 1 | (wave & w) >> 1 | (wave & n) << width | (wave & s) >> width
            levels.append(level)
            wave = (level & east) << 1 | (level & west) >> 1
            wave |= (level & north) << width | (level & south) >> width

        # Back from the goal, keeping the cells of each level that lead on to it.
        cells, wave = 0, goals
        while len(levels) > 1:
            level, kept = levels.pop(), 0
            while wave := wave & level:
                kept |= wave
                level ^= wave
                wave = wave >> 1 & e | wave << 1 & w | wave >> width & n | wave << width & s
            wave = (
                kept >> 1 & east | kept << 1 & west | kept >> width & north | kept << width & south
            )
            cells |= wave & levels[-1]
        return cells


class Costs:
    """A flood's distances, in moves."""

    __slots__ = ("_board", "_waves")

    def __init__(self, board: Bitboard, waves: list[int]) -> None:
        self._board = board
        self._waves = waves

    def get(self, cell: Cell) -> int | None:
        """The cell's cost, or None."""
        bit = self._board.bit(cell)
        for cost in range(len(self._waves) - 1, -1, -1):
            if self._waves[cost] & bit:
                return cost
        return None

    def equals(self, cell: Cell, cost: int) -> bool:
        """A quicker `get(cell) == cost`."""
        return 0 <= cost < len(self._waves) and bool(self._waves[cost] & self._board.bit(cell))

    def items(self) -> Iterator[tuple[Cell, int]]:
        """Each cell with its cost."""
        for cost, wave in enumerate(self._waves):
            for cell in self._board.cells(wave):
                yield cell, cost
