"""Headings, sides and cells.

One frame holds everywhere: (0, 0) is the south-west cell, x grows east and y grows north.
A heading is absolute and a side is relative to one, so they are two types.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
Cell = tuple[int, int]
Size = tuple[int, int]
Passage = tuple[Cell, Cell]
"""Two neighbouring cells, the southern or western one first."""


class _Direction(IntEnum):
    """Sides and headings share some numbers, so mixing them up would give quiet nonsense."""

    __hash__ = int.__hash__

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            refuse_mix_up(other)
        return int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __str__(self) -> str:
        return self.name.lower()

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


def refuse_mix_up(value: object) -> None:
    """Call it with what is not of the kind expected. Plain numbers pass."""
    if isinstance(value, _Direction):
        raise TypeError(
            f"{value!r} cannot be used here: a side is relative to the robot, and a heading is "
            "fixed. mouse.heading.side_of(heading) gives a side, and mouse.heading.turn(side) a "
            "heading"
        )


class Side(_Direction):
    """A direction as the robot sees it.

    They are in the order in which it scans.
    """

    LEFT = 0
    AHEAD = 1
    RIGHT = 2
    BACK = 3

    def __bool__(self) -> bool:
        return True  # so that `if side:` does not mistake LEFT for None


class Heading(_Direction):
    """A compass direction.

    Right adds 1 and left takes 1 away, wrapping both ways.
    """

    NORTH = 1
    EAST = 2
    SOUTH = 3
    WEST = 4

    def turn(self, side: Side) -> Heading:
        """The heading on that side."""
        if type(side) is not Side:
            refuse_mix_up(side)
        return TURN[self][side]

    def side_of(self, heading: Heading) -> Side:
        """The side on which that heading lies."""
        if type(heading) is not Heading:
            refuse_mix_up(heading)
        return SIDES[(heading - self + 1) % 4]

    def step(self, cell: Cell) -> Cell:
        """The next cell this way."""
        dx, dy = STEP[self]
        return cell[0] + dx, cell[1] + dy

    @property
    def opposite(self) -> Heading:
        """The reverse heading."""
        return TURN[self][Side.BACK]


class Walls(NamedTuple):
    """Each is True for a wall, False if open, or None if not sensed.

    `walls[side]` works too. Anything but those, 1 and 0 is a TypeError.
    """

    left: bool | None
    ahead: bool | None
    right: bool | None
    back: bool | None

    def __getitem__(self, side: Any) -> Any:
        if type(side) is not Side:
            refuse_mix_up(side)
        return tuple.__getitem__(self, side)

    def __str__(self) -> str:
        """The form used on the wire and in logs, such as `10?0`."""
        return "".join("?" if wall is None else "1" if wall else "0" for wall in self)

    @staticmethod
    def parse(text: str) -> Walls:
        if len(text) != 4 or text.strip("01?"):
            raise ValueError(f"walls are four of 0, 1 and ?, not {text!r}")
        return Walls(*(None if mark == "?" else mark == "1" for mark in text))


def _checked_walls(kind: type[Walls], left: Any, ahead: Any, right: Any, back: Any) -> Walls:
    """Text and distances are refused, since "0" and 25.0 would both count as a wall."""
    readings = left, ahead, right, back
    for reading in readings:
        if reading not in (True, False, None):
            raise TypeError(
                f"a wall is True, False or None, not {reading!r}. Compare the reading first, "
                'as in text == "1" or distance_cm < 15'
            )
    return tuple.__new__(kind, [None if wall is None else bool(wall) for wall in readings])


# A NamedTuple cannot define its own constructor. In this form the check stays off a board's heap.
setattr(Walls, "__new__", staticmethod(_checked_walls))  # noqa: B010

SIDES = tuple(Side)
HEADINGS = tuple(Heading)
UNSEEN = Walls(None, None, None, None)

TURN = {h: tuple(Heading((h + side - 2) % 4 + 1) for side in SIDES) for h in HEADINGS}
STEP = dict(zip(HEADINGS, ((0, 1), (1, 0), (0, -1), (-1, 0)), strict=True))
_HEADING_OF_STEP = {step: heading for heading, step in STEP.items()}

# A wall mask holds a cell's four walls in one number: north 1, east 2, south 4, west 8.
BIT = {h: 1 << (h - 1) for h in HEADINGS}


def by_wall_mask(make: Callable[[list[bool]], T]) -> dict[Heading, tuple[T, ...]]:
    """For each heading and mask, what `make` gives for the walls on the four sides.

    The headings share its 16 results, to spare a board's heap.
    """
    made = [make([bool(bits >> side & 1) for side in range(4)]) for bits in range(16)]

    def turned(mask: int, heading: Heading) -> int:
        return sum(1 << side for side in range(4) if mask & BIT[TURN[heading][side]])

    return {h: tuple(made[turned(mask, h)] for mask in range(16)) for h in HEADINGS}


WALLS_OF_MASK = by_wall_mask(lambda walls: Walls(*walls))


def passage_between(a: Cell, b: Cell) -> Passage:
    return (a, b) if a < b else (b, a)


def heading_between(a: Cell, b: Cell) -> Heading:
    """The direction from `a` to its neighbour `b`."""
    heading = _HEADING_OF_STEP.get((b[0] - a[0], b[1] - a[1]))
    if heading is None:
        raise ValueError(f"{a} and {b} are not neighbours")
    return heading


def sides_along(route: Sequence[Cell], heading: Heading) -> list[Side]:
    """The sides that walk `route` from its first cell, facing `heading` there."""
    sides = []
    for index in range(1, len(route)):
        onward = heading_between(route[index - 1], route[index])
        sides.append(heading.side_of(onward))
        heading = onward
    return sides


def side_after(side: Side, *turns: Side) -> Side:
    """The side that a robot faces when it has faced `side`, and then made `turns`."""
    return SIDES[(side + sum(turn - 1 for turn in turns)) % 4]


def walls_after(walls: Walls, turn: Side) -> Walls:
    """The same walls, as a robot has them once it has made `turn` in place."""
    return Walls(*(walls[side_after(turn, side)] for side in SIDES))


def walls_agree(a: Walls, b: Walls) -> bool:
    """Whether they match on every side that both know."""
    return all(a[side] is None or b[side] is None or a[side] == b[side] for side in SIDES)


def turns_to_see(side: Side, sensors: Sequence[Side]) -> tuple[Side, Side]:
    """The quickest turn that brings one of `sensors` to bear on `side`, and the turn back."""
    turns = (SIDES[(side - sensor + 1) % 4] for sensor in sensors)
    turn = min(turns, key=lambda turn: turn is Side.BACK)
    return turn, SIDES[(2 - turn) % 4]


def inside(cell: Cell, size: Size) -> bool:
    return 0 <= cell[0] < size[0] and 0 <= cell[1] < size[1]


def centre(size: Size) -> tuple[Cell, ...]:
    """The middle cells: four if both sizes are even, one if neither is."""
    xs, ys = (sorted({(length - 1) // 2, length // 2}) for length in size)
    return tuple((x, y) for x in xs for y in ys)
