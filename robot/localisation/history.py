"""All that a robot has done and read since it was put down, and the slips that would fit it better.

One slip rotates and shifts the whole rest of the track. So each possible slip cuts the readings in
two, and the later part is matched against the earlier at another pose, as in scan matching. That
hypothesis is likelier if fewer readings must be wrong, and if more walls are seen twice and agree.

Places are complex numbers on the half-cell grid: the centre of cell (x, y) is 2x + 2yi, and its
north wall is i further on. A turn is then a product.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import lgamma, log
from typing import NamedTuple

from tremaux.robot.compass import HEADINGS, STEP, Cell, Heading, Side, Size, Walls
from tremaux.robot.localisation.monitor import SLIP_LOG_ODDS, Pose

Votes = tuple[int, int]
"""For a wall, and against it."""

_CERTAIN_VOTES = 2  # for the outer wall or a walked passage: more than a reading, yet not proof
_WALKED = 0, _CERTAIN_VOTES
_NO_VOTES = 0, 0
_PRIOR_MISREADS = 0.01  # so sensors that have never misread are taken to be nearly perfect
_PRIOR_READINGS = 20
_WAY = {heading: complex(*STEP[heading]) for heading in HEADINGS}


class Slip(NamedTuple):
    log_odds: float
    """Relative to the hypothesis of no slip."""
    moves_before: int
    how: str


@dataclass(slots=True)
class _Stage:
    """A step or a turn in place, and the readings that followed it."""

    moves_before: int
    before: Pose
    after: Pose
    readings: list[tuple[complex, Votes]] = field(default_factory=list)

    def slips(self) -> Iterator[tuple[str, Pose, list[complex]]]:
        """Each way in which it may have gone wrong, the pose then, and the passages walked."""
        facing = Pose(self.before.cell, self.after.heading)
        if facing == self.after:
            where = f"at {facing.cell} after move {self.moves_before}"
            yield from ((f"faced the wrong way {where}", pose, []) for pose in facing.misaligned())
            return
        where = f"in move {self.moves_before + 1}, from {facing.cell}"
        for pose in dict.fromkeys([facing, self.before]):
            yield f"fell a cell short {where}", pose, []
        walked = [_place(*facing), _place(*self.after)]
        yield f"went a cell too far {where}", self.after.advanced(), walked
        for pose in facing.misaligned():
            yield f"turned the wrong way {where}", pose.advanced(), [_place(*pose)]


@dataclass(slots=True)
class _Tally:
    """The votes on each wall, and how many of them at the least are wrong."""

    votes: dict[complex, Votes] = field(default_factory=dict)
    wrong: int = 0

    def add(self, place: complex, votes: Votes, sign: int = 1) -> None:
        old = self.votes.get(place, _NO_VOTES)
        new = self.votes[place] = old[0] + sign * votes[0], old[1] + sign * votes[1]
        self.wrong += min(new) - min(old)
        if new == _NO_VOTES:
            del self.votes[place]


class History:
    """`moves` were made before the robot was put down at `start`."""

    def __init__(self, start: Pose, moves: int, size: Size | None) -> None:
        self._stages = [_Stage(moves, start, start)]
        self._tally = _Tally()
        self._rereadings = 0
        self._entrance = _place(*start.turned(Side.BACK))  # many mazes are open there
        for cell, heading in _outer_wall(*size) if size else ():
            self.recall(cell, heading, _CERTAIN_VOTES)

    def recall(self, cell: Cell, heading: Heading, margin: int) -> None:
        """A side that is known beforehand, by that margin of "wall" over "open"."""
        place = _place(cell, heading)
        if margin and place != self._entrance and place not in self._tally.votes:
            votes = min(abs(margin), _CERTAIN_VOTES)
            self._tally.add(place, (votes, 0) if margin > 0 else (0, votes))

    def step(self, side: Side, moves_before: int) -> None:
        before = self._stages[-1].after
        self._stages.append(_Stage(moves_before, before, before.turned(side).advanced()))
        self._tally.add(_place(*before.turned(side)), _WALKED)

    def turn(self, side: Side, moves_before: int) -> None:
        before = self._stages[-1].after
        self._stages.append(_Stage(moves_before, before, before.turned(side)))

    def read(self, walls: Walls) -> list[Side]:
        """Returns the sides on which the reading contradicts what was known."""
        stage, tally, contradicted = self._stages[-1], self._tally, []
        for side, wall in zip(Side, walls, strict=True):
            if wall is not None:
                place, votes = _place(*stage.after.turned(side)), (1, 0) if wall else (0, 1)
                self._rereadings += place in tally.votes
                stage.readings.append((place, votes))
                wrong = tally.wrong
                tally.add(place, votes)
                if tally.wrong > wrong:
                    contradicted.append(side)
        return contradicted

    def slips(self) -> list[Slip]:
        """Each slip that would leave fewer readings wrong."""
        whole, found = self._tally, []
        earlier, later = _Tally(dict(whole.votes), whole.wrong), _Tally()
        for stage in reversed(self._stages) if whole.wrong else ():
            for place, votes in stage.readings:
                earlier.add(place, votes, -1)
                later.add(place, votes)
            steps = stage.before.cell != stage.after.cell
            passage = _place(stage.before.cell, stage.after.heading)
            if steps:
                earlier.add(passage, _WALKED, -1)
            for how, pose, walked in stage.slips() if self._conflicts(earlier, later) else ():
                for place in walked:
                    earlier.add(place, _WALKED)
                if (log_odds := self._fit(earlier, later, stage.after, pose)) is not None:
                    found.append(Slip(SLIP_LOG_ODDS + log_odds, stage.moves_before, how))
                for place in walked:
                    earlier.add(place, _WALKED, -1)
            if steps:
                later.add(passage, _WALKED)
        return found

    def _conflicts(self, earlier: _Tally, later: _Tally) -> int:
        """How many readings conflict between the two parts, at the believed pose."""
        return self._tally.wrong - earlier.wrong - later.wrong

    def _fit(self, earlier: _Tally, later: _Tally, believed: Pose, truly: Pose) -> float | None:
        """How much likelier the readings are from `truly`. None if no fewer of them are wrong."""
        turn = _WAY[truly.heading] / _WAY[believed.heading]
        shift = 2 * complex(*truly.cell) - turn * 2 * complex(*believed.cell)
        conflicts, walls = self._conflicts(earlier, later), len(earlier.votes) + len(later.votes)
        for place, new in reversed(later.votes.items()):  # oldest first, to exit early
            if old := earlier.votes.get(turn * place + shift):
                walls -= 1
                conflicts -= min(old[0] + new[0], old[1] + new[1]) - min(old) - min(new)
                if conflicts <= 0:
                    break
        if conflicts <= 0:
            return None
        # Each wall has a prior of 1/2, and the error rate is estimated under each hypothesis.
        wrong = self._tally.wrong + _PRIOR_MISREADS
        misreads = conflicts * log(self._rereadings + _PRIOR_READINGS)
        misreads += lgamma(wrong - conflicts) - lgamma(wrong)
        return misreads + (len(self._tally.votes) - walls) * log(2)


def _place(cell: Cell, heading: Heading) -> complex:
    return 2 * complex(*cell) + _WAY[heading]


def _outer_wall(width: int, height: int) -> Iterator[tuple[Cell, Heading]]:
    for x in range(width):
        yield from (((x, 0), Heading.SOUTH), ((x, height - 1), Heading.NORTH))
    for y in range(height):
        yield from (((0, y), Heading.WEST), ((width - 1, y), Heading.EAST))
