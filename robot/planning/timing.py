"""The quickest way to drive a given route, and how long that takes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tremaux.robot.compass import Cell, Heading, Side, sides_along
from tremaux.robot.motion import Motion
from tremaux.robot.planning.profile import CHAMPION, Profile
from tremaux.robot.planning.turns import CENTRE, DIAGONAL, EDGE, HAND, Stance, turns_of

_AHEAD, _BACK = Side.AHEAD, Side.BACK

# Flashed firmware holds these numbers, which are their places here. Add only at the end.
_TURNS = "pivot_90 small_90 long_90 turn_180 in_45 out_45 in_135 out_135 diagonal_90"
MOTION_NAMES = [
    *("end", "straight", "diagonal", "pivot_180"),
    *(f"{turn}_{hand}" for turn in _TURNS.split() for hand in ("left", "right")),
]
_STEPPED = {"straight": 64, "diagonal": 128}
_MAX_STEPS = 63


class Segment(NamedTuple):
    """One item of a motion list."""

    kind: str
    """`straight`, `diagonal`, `pivot_90`, `pivot_180`, or one of the standard turns."""
    hand: Side | None
    steps: int
    """Half cells of a straight, cells of a diagonal, and otherwise 0."""
    seconds: float


def route_seconds(route: Sequence[Cell], heading: Heading, profile: Profile | None = None) -> float:
    """The least time from the first cell's centre, facing `heading`, to the last cell's.

    The route may be any walk: where it doubles back, the robot turns in place.
    """
    return total_seconds(segments(sides_along(route, heading), profile or CHAMPION))


def search_seconds(walk: Sequence[Cell], heading: Heading, profile: Profile | None = None) -> float:
    """The time of a walk at search speed, with no diagonals."""
    profile = profile or CHAMPION
    return sum(step_seconds(side, profile) for side in sides_along(walk, heading))


def step_seconds(side: Side, profile: Profile) -> float:
    """One cell of a search. A rolling robot curves round a corner, or stops to turn in place."""
    cell_s = profile.cell_mm / profile.search_mm_s
    if side is _AHEAD:
        return cell_s
    if side is not _BACK and profile.style != "pivot":
        return max(profile.small_90_ms / 1000, cell_s)
    return cell_s + profile.pivot_seconds(side) + stop_seconds(profile)


def stop_seconds(profile: Profile) -> float:
    """What a searching robot loses by coming to rest and setting off again."""
    return profile.search_mm_s / profile.accel_mm_s2


def motion_seconds(motion: Motion, profile: Profile) -> float:
    if motion.speed_mm_s is None:
        return sum(step_seconds(side, profile) for side in motion.sides)
    return total_seconds(segments(motion.sides, profile.limited(motion.speed_mm_s, motion.style)))


def total_seconds(motions: Sequence[Segment]) -> float:
    return round(sum(motion.seconds for motion in motions), 6)


def segments(sides: Sequence[Side], profile: Profile) -> list[Segment]:
    """The motion list of least time that leaves each cell by its side in `sides`."""
    pivots = profile.style == "pivot"
    stops = [i for i, s in enumerate(sides) if not i or s is _BACK or (pivots and s is not _AHEAD)]
    motions = []
    for first, end in pairwise([*stops, len(sides)]):
        side = sides[first]
        if side is _BACK:
            motions.append(Segment("pivot_180", None, 0, profile.pivot_seconds(side)))
        elif side is not _AHEAD:
            motions.append(Segment("pivot_90", side, 0, profile.pivot_seconds(side)))
        if pivots:
            motions.append(_straight(CENTRE, 2 * (end - first), profile)[0])
        else:
            motions += _without_stopping((_AHEAD, *sides[first + 1 : end]), profile)
    return motions


def motion_codes(motions: Sequence[Segment]) -> tuple[int, ...]:
    """A motion list as the firmware takes it, a byte each. See docs/reference/protocol.md."""
    codes = []
    for kind, hand, steps, _ in motions:
        if kind in _STEPPED:
            parts = (min(left, _MAX_STEPS) for left in range(steps, 0, -_MAX_STEPS))
            codes += [_STEPPED[kind] + part for part in parts]
        else:
            codes.append(MOTION_NAMES.index(kind if hand is None else f"{kind}_{hand}"))
    return tuple(codes)


class _Partial(NamedTuple):
    """A partial solution: a chain of motions, to be followed by a straight of open length."""

    seconds: float
    last: tuple[Segment, ...]
    earlier: "_Partial | None"


def _without_stopping(sides: tuple[Side, ...], profile: Profile) -> Iterator[Segment]:
    """The quickest motions along `sides`, by dynamic programming."""
    turns = turns_of(profile)
    # For each count of cells left behind: the best way by stance and length of open straight.
    ways: dict[int, dict[tuple[Stance, int], _Partial]] = {0: {(CENTRE, 0): _Partial(0, (), None)}}

    def relax(done: int, stance: Stance, steps: int, way: _Partial) -> None:
        best = ways.setdefault(done, {})
        if (stance, steps) not in best or way.seconds < best[stance, steps].seconds:
            best[stance, steps] = way

    def closed(stance: Stance, steps: int, way: _Partial, *then: Segment) -> _Partial:
        last = (*_straight(stance, steps, profile), *then)
        return _Partial(way.seconds + sum(motion.seconds for motion in last), last, way)

    for done in range(len(sides) + 1):
        for (stance, steps), way in list(ways.get(done, {}).items()):
            if stance is EDGE:
                relax(done, CENTRE, steps + 1, way)
        if done == len(sides):
            break
        for (stance, steps), way in ways.pop(done, {}).items():
            if stance is CENTRE and sides[done] is _AHEAD:
                relax(done + 1, EDGE, steps + 1, way)
            elif HAND.get(stance) is sides[done]:
                relax(done + 1, DIAGONAL[Side(2 - sides[done])], steps + 1, way)
            for turn in turns[stance]:
                if turn.sides == sides[done : done + len(turn.sides)]:
                    motion = Segment(turn.kind, turn.hand, 0, turn.seconds)
                    relax(done + len(turn.sides), turn.after, 0, closed(stance, steps, way, motion))
    ends = (closed(*key, way) for key, way in ways[len(sides)].items() if key[0] is CENTRE)
    chain = [min(ends, key=lambda way: way.seconds)]
    while earlier := chain[-1].earlier:
        chain.append(earlier)
    return (motion for way in reversed(chain) for motion in way.last)


def _straight(stance: Stance, steps: int, profile: Profile) -> tuple[Segment, ...]:
    if not steps:
        return ()
    if stance in HAND:
        return (Segment("diagonal", None, steps, profile.diagonal_seconds(steps)),)
    return (Segment("straight", None, steps, profile.straight_seconds(steps)),)
