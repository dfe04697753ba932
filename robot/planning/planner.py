"""The route of least time, exactly: an A* search whose edges are whole straights and turns.

A state is a cell, a heading and a stance (see turns.py), packed into one number. In a stance
other than CENTRE the cell is the one being entered.
"""

from collections.abc import Callable, Collection, Iterable
from heapq import heapify, heappop, heappush
from itertools import product
from math import inf
from typing import NamedTuple

from tremaux.robot.compass import HEADINGS, STEP, Cell, Heading, Side, Size, inside
from tremaux.robot.planning.profile import Profile
from tremaux.robot.planning.turns import CENTRE, DIAGONAL, EDGE, HAND, Stance, turns_of

WallFinder = Callable[[Cell, Heading], bool | None]
"""Such as `Maze.wall` or `Map.wall`: True is a wall, False is open and None is unknown."""

# Costs are whole ticks, so that equal times tie exactly. An unknown passage adds a fraction of
# one, which settles such ties in favour of what is known.
_TICKS_PER_S = 10**8
_PENALTY = {False: 0.0, None: 2.0**-12, True: inf}


class _Transition(NamedTuple):
    """A change of state. Numbers are offsets from the state that it begins in."""

    passages: tuple[int, ...]
    """The passages that it goes through."""
    state: int
    ticks: float


_Parents = dict[int, tuple[int, _Transition | None]]
"""For each state, the one before it and the turn between them. None is a straight."""


class Planner:
    """Replans as walls are found, and each search speeds up the next.

    A wall can only lengthen the way to the goal, so the times that one search finds are lower
    bounds for all later ones (Adaptive A*). If a wall is removed, make a new planner.
    """

    def __init__(
        self,
        wall: WallFinder,
        size: Size,
        start: Cell,
        heading: Heading,
        goals: Collection[Cell],
        profile: Profile,
        origin: Cell = (0, 0),
    ) -> None:
        self._wall, self._origin, self._size = wall, origin, size
        # Indexed by state >> 2. The spare rows stay infinite, for turns that would leave the maze.
        self._penalties = [inf] * (4 * size[0] * (size[1] + 4))
        self._heuristic = [0.0] * (4 * len(self._penalties))
        self._starts = {
            self._state(start, way): _ticks(profile.pivot_seconds(heading.side_of(way)))
            for way in HEADINGS
        }
        self._goals = {self._state(goal, way) for goal in goals for way in HEADINGS}
        self._turns: list[list[_Transition]] = []
        self._onward: list[tuple[int | None, int]] = []  # a straight's next passage and state
        turns = turns_of(profile)
        for way, stance in product(HEADINGS, Stance):
            self._turns.append(
                [
                    self._transition(way, stance, turn.sides, turn.after, turn.seconds, turn.hand)
                    for turn in turns[stance]
                ]
            )
            if stance in HAND:
                hand = HAND[stance]
                step = self._transition(way, stance, (hand,), DIAGONAL[Side(2 - hand)])
            else:
                sides, after = ((), CENTRE) if stance is EDGE else ((Side.AHEAD,), EDGE)
                step = self._transition(way, stance, sides, after)
            self._onward.append((step.passages[0] if step.passages else None, step.state))
        lengths = range(1, 2 * max(size) + 2)
        along = _straight_costs([_ticks(profile.straight_seconds(n)) for n in lengths])
        across = _straight_costs([_ticks(profile.diagonal_seconds(n)) for n in lengths])
        self._straights = [across if stance in HAND else along for stance in Stance]
        # Every other cell, as on a chessboard, is enough to take in every passage.
        places = product(*map(range, size))
        self.learn((origin[0] + x, origin[1] + y) for x, y in places if (x + y) % 2)

    def learn(self, cells: Iterable[Cell]) -> None:
        """Read the walls of these cells again."""
        left, bottom = self._origin
        for cell in cells:
            for heading in HEADINGS:
                x, y = heading.step(cell)
                if inside((x - left, y - bottom), self._size):
                    for side in (cell, heading), ((x, y), heading.opposite):
                        self._penalties[self._state(*side) >> 2] = _PENALTY[self._wall(*side)]

    def route(self) -> list[Cell] | None:
        """The route of least time to any goal, with unknown walls taken as open."""
        penalties, heuristic, goals = self._penalties, self._heuristic, self._goals
        turns, onward, straights = self._turns, self._onward, self._straights
        costs = [inf] * len(heuristic)
        parents: _Parents = {}
        for state, cost in self._starts.items():
            costs[state] = cost
        queue = [(cost + heuristic[state], cost, state) for state, cost in self._starts.items()]
        heapify(queue)
        settled: list[int] = []
        while queue:
            _, cost, state = heappop(queue)
            if cost > costs[state]:
                continue
            if state in goals:
                for earlier in settled:
                    heuristic[earlier] = cost // 1 - costs[earlier] // 1
                return self._cells_to(state, parents)
            settled.append(state)
            here = state >> 2
            for step in turns[state & 15]:
                passages, offset, total = step
                total += cost
                for passage in passages:
                    total += penalties[here + passage]
                if total < costs[after := state + offset]:
                    costs[after], parents[after] = total, (state, step)
                    heappush(queue, (total + heuristic[after], total, after))
            if state in parents and parents[state][1] is None:
                continue  # two straights in a row never beat one long one
            after = state
            ticks, head_start = straights[state & 3]
            for total in ticks:
                next_passage, offset = onward[after & 15]
                if next_passage is not None:
                    cost += penalties[(after >> 2) + next_passage]
                after += offset
                total += cost
                if total < costs[after]:
                    costs[after], parents[after] = total, (state, None)
                    heappush(queue, (total + heuristic[after], total, after))
                elif total >= costs[after] + head_start:
                    break  # a wall, or pruned: a cheaper path dominates this state
        return None

    def _cells_to(self, state: int, parents: _Parents) -> list[Cell]:
        left_behind: list[int] = [state >> 2]
        while state in parents:
            before, step = parents[state]
            passages = [(before >> 2) + passage for passage in step.passages] if step else []
            at = before
            while not step and at != state:
                passage, offset = self._onward[at & 15]
                passages += [] if passage is None else [(at >> 2) + passage]
                at += offset
            left_behind += reversed(passages)
            state = before
        left, bottom = self._origin
        places = (divmod(passage >> 2, self._size[0]) for passage in reversed(left_behind))
        return [(left + x, bottom + y) for y, x in places]

    def _state(self, cell: Cell, heading: Heading) -> int:
        x, y = cell[0] - self._origin[0], cell[1] - self._origin[1]
        return (y * self._size[0] + x) * 16 + (heading - 1) * 4

    def _transition(
        self,
        heading: Heading,
        before: Stance,
        sides: tuple[Side, ...],
        after: Stance,
        seconds: float = 0,
        pivot: Side = Side.AHEAD,
    ) -> _Transition:
        """Leave a cell by each of `sides` or, with none, turn in place to `pivot`."""
        first, cell, passages = heading, 0, []
        for side in sides:
            heading = heading.turn(side)
            passages.append(cell * 4 + heading - first)
            cell += STEP[heading][0] + STEP[heading][1] * self._size[0]
        heading = heading if sides else heading.turn(pivot)
        return _Transition(
            tuple(passages), cell * 16 + (heading - first) * 4 + after - before, _ticks(seconds)
        )


def _ticks(seconds: float) -> float:
    return float(max(round(seconds * _TICKS_PER_S), seconds > 0))


def _straight_costs(ticks: list[float]) -> tuple[list[float], float]:
    """A straight's cost by length, and the most that a robot gains by being at speed already."""
    at_speed = ticks[-1] - ticks[-2]
    return ticks, ticks[-1] - len(ticks) * (at_speed - 2)
