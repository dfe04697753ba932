"""The standard turns, as a table that both the timer and the planner read.

Between motions a robot is at a cell's centre facing along the grid, at the midpoint of a
passage facing along the grid, or at such a midpoint on a diagonal. A diagonal's next cell is
always a turning cell, and the diagonal is named for that turn's hand.
"""

from enum import IntEnum
from typing import NamedTuple

from tremaux.robot.compass import Side
from tremaux.robot.planning.profile import Profile


class Stance(IntEnum):
    CENTRE = 0
    EDGE = 1
    DIAGONAL_LEFT = 2
    DIAGONAL_RIGHT = 3


CENTRE, EDGE, DIAGONAL_LEFT, DIAGONAL_RIGHT = Stance
DIAGONAL = {Side.LEFT: DIAGONAL_LEFT, Side.RIGHT: DIAGONAL_RIGHT}
HAND = {stance: hand for hand, stance in DIAGONAL.items()}


class Turn(NamedTuple):
    kind: str
    hand: Side
    before: Stance
    sides: tuple[Side, ...]
    """The side by which it leaves each cell. One that begins at a centre first goes ahead."""
    after: Stance
    seconds: float


def turns_of(profile: Profile) -> dict[Stance, list[Turn]]:
    """The turns that the profile's style allows, by the stance that each begins in."""
    p, ahead = profile, Side.AHEAD
    turns: dict[Stance, list[Turn]] = {stance: [] for stance in Stance}
    for hand, other in (Side.LEFT, Side.RIGHT), (Side.RIGHT, Side.LEFT):
        before, after = DIAGONAL[hand], DIAGONAL[other]
        rows: list[tuple[str, Stance, tuple[Side, ...], Stance, float]] = []
        if p.style == "pivot":
            rows += [("pivot_90", CENTRE, (), CENTRE, p.pivot_90_ms)]
        else:
            rows += [
                ("small_90", EDGE, (hand,), EDGE, p.small_90_ms),
                ("long_90", CENTRE, (ahead, hand), CENTRE, p.long_90_ms),
                ("turn_180", CENTRE, (ahead, hand, hand), CENTRE, p.turn_180_ms),
            ]
        if p.style == "diagonal":
            rows += [
                ("in_45", CENTRE, (ahead, hand), after, p.turn_45_ms),
                ("out_45", before, (hand,), CENTRE, p.turn_45_ms),
                ("in_135", CENTRE, (ahead, hand, hand), after, p.turn_135_ms),
                ("out_135", before, (hand, hand), CENTRE, p.turn_135_ms),
                ("diagonal_90", before, (hand, hand), after, p.diagonal_90_ms),
            ]
        for kind, first, sides, last, ms in rows:
            turns[first].append(Turn(kind, hand, first, sides, last, ms / 1000))
    return turns
