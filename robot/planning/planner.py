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
_TOLL = {False: 0.0, None: 2.0**-12, True: inf}


class _Hop(NamedTuple):
    """A change of state. Numbers are offsets from the state that it begins in."""

    gates: tuple[int, ...]
    """The passages that it goes through."""
    state: int
    ticks: float


def fastest_route(
    wall: WallFinder,
    size: Size,
    start: Cell,
    heading: Heading,
    goals: Collection[Cell],
    profile: Profile,
) -> list[Cell] | None:
    """The route of least time to any goal, with unknown walls taken as open."""
    return Planner(wall, (0, 0), size, start, heading, goals, profile).route()


class Planner:
    """Plans again and again as walls are found, and each search speeds up the next.

    A wall can only lengthen the way to the goal, so the times that one search finds are lower
    bounds for all later ones (Adaptive A*). If a wall is removed, make a new planner.
    """

    def __init__(
        self,
        wall: WallFinder,
        origin: Cell,
        size: Size,
        start: Cell,
        heading: Heading,
        goals: Collection[Cell],
        profile: Profile,
    ) -> None:
        self._wall, self._origin, self._size = wall, origin, size
        # By gate, which is state >> 2. Spare rows take the turns that would leave the maze.
        self._tolls = [inf] * (4 * size[0] * (size[1] + 4))
        self._to_go = [0.0] * (4 * len(self._tolls))
        self._starts = {
            self._state(start, way): _ticks(profile.pivot_seconds(heading.side_of(way)))
            for way in HEADINGS
        }
        self._goals = {self._state(goal, way) for goal in goals for way in HEADINGS}
        self._turns: list[list[_Hop]] = []
        self._onward: list[tuple[int | None, int]] = []  # a straight's next gate and state
        turns = turns_of(profile)
        for way, stance in product(HEADINGS, Stance):
            self._turns.append(
                [
                    self._hop(way, stance, turn.sides, turn.after, turn.seconds, turn.hand)
                    for turn in turns[stance]
                ]
            )
            if stance in HAND:
                hand = HAND[stance]
                hop = self._hop(way, stance, (hand,), DIAGONAL[Side(2 - hand)])
            else:
                sides, after = ((), CENTRE) if stance is EDGE else ((Side.AHEAD,), EDGE)
                hop = self._hop(way, stance, sides, after)
            self._onward.append((hop.gates[0] if hop.gates else None, hop.state))
        lengths = range(1, 2 * max(size) + 2)
        along = _run_up([_ticks(profile.straight_seconds(n)) for n in lengths])
        across = _run_up([_ticks(profile.diagonal_seconds(n)) for n in lengths])
        self._runs = [across if stance in HAND else along for stance in Stance]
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
                        self._tolls[self._state(*side) >> 2] = _TOLL[self._wall(*side)]

    def route(self) -> list[Cell] | None:
        tolls, to_go, goals = self._tolls, self._to_go, self._goals
        turns, onward, runs = self._turns, self._onward, self._runs
        costs = [inf] * len(to_go)
        came_by: dict[int, tuple[int, _Hop | None]] = {}  # None is a straight
        for state, cost in self._starts.items():
            costs[state] = cost
        queue = [(cost + to_go[state], cost, state) for state, cost in self._starts.items()]
        heapify(queue)
        settled: list[int] = []
        while queue:
            _, cost, state = heappop(queue)
            if cost > costs[state]:
                continue
            if state in goals:
                for earlier in settled:
                    to_go[earlier] = cost // 1 - costs[earlier] // 1
                return self._cells_to(state, came_by)
            settled.append(state)
            here = state >> 2
            for hop in turns[state & 15]:
                gates, offset, total = hop
                total += cost
                for gate in gates:
                    total += tolls[here + gate]
                if total < costs[after := state + offset]:
                    costs[after], came_by[after] = total, (state, hop)
                    heappush(queue, (total + to_go[after], total, after))
            if state in came_by and came_by[state][1] is None:
                continue  # one long straight beats two short ones
            after = state
            ticks, head_start = runs[state & 3]
            for total in ticks:
                next_gate, offset = onward[after & 15]
                if next_gate is not None:
                    cost += tolls[(after >> 2) + next_gate]
                after += offset
                total += cost
                if total < costs[after]:
                    costs[after], came_by[after] = total, (state, None)
                    heappush(queue, (total + to_go[after], total, after))
                elif total >= costs[after] + head_start:
                    break  # a wall, or a rival so far ahead that our speed cannot make it up
        return None

    def _cells_to(self, state: int, came_by: dict[int, tuple[int, _Hop | None]]) -> list[Cell]:
        left_behind: list[int] = [state >> 2]
        while state in came_by:
            before, hop = came_by[state]
            gates = [(before >> 2) + gate for gate in hop.gates] if hop else []
            at = before
            while not hop and at != state:
                gate, offset = self._onward[at & 15]
                gates += [] if gate is None else [(at >> 2) + gate]
                at += offset
            left_behind += reversed(gates)
            state = before
        left, bottom = self._origin
        places = (divmod(gate >> 2, self._size[0]) for gate in reversed(left_behind))
        return [(left + x, bottom + y) for y, x in places]

    def _state(self, cell: Cell, heading: Heading) -> int:
        x, y = cell[0] - self._origin[0], cell[1] - self._origin[1]
        return (y * self._size[0] + x) * 16 + (heading - 1) * 4

    def _hop(
        self,
        heading: Heading,
        before: Stance,
        sides: tuple[Side, ...],
        after: Stance,
        seconds: float = 0,
        pivot: Side = Side.AHEAD,
    ) -> _Hop:
        """Leave a cell by each of `sides` or, with none, turn in place to `pivot`."""
        first, cell, gates = heading, 0, []
        for side in sides:
            heading = heading.turn(side)
            gates.append(cell * 4 + heading - first)
            cell += STEP[heading][0] + STEP[heading][1] * self._size[0]
        heading = heading if sides else heading.turn(pivot)
        return _Hop(
            tuple(gates), cell * 16 + (heading - first) * 4 + after - before, _ticks(seconds)
        )


def _ticks(seconds: float) -> float:
    return float(max(round(seconds * _TICKS_PER_S), seconds > 0))


def _run_up(ticks: list[float]) -> tuple[list[float], float]:
    """A straight's cost by length, and the most that a robot gains by being at speed already."""
    at_speed = ticks[-1] - ticks[-2]
    return ticks, ticks[-1] - len(ticks) * (at_speed - 2)
