"""The stages of a contest search: to the goal, to the cells that a proof needs, and home."""

from collections.abc import Callable, Iterator, Sequence

from tremaux.robot.compass import TURN, Cell, Side
from tremaux.robot.explorers.order import STRAIGHT_FIRST
from tremaux.robot.mouse import Mouse
from tremaux.robot.planning import route_seconds, search_seconds
from tremaux.robot.planning.timing import step_seconds

_MARGIN = 1.1  # on every estimate of the time that we still need


def reach_goal(mouse: Mouse) -> Iterator[list[Side]]:
    """Flood fill, with ties going toward the goal. With no goal known, it explores."""
    goals = mouse.goals
    x, y = (sum(goal[axis] for goal in goals) / (len(goals) or 1) for axis in (0, 1))

    def goal_distance(cell: Cell) -> float:
        return (cell[0] - x) ** 2 + (cell[1] - y) ** 2 if goals else 0

    while not mouse.reached_goal and (sides := toward(mouse, goals or None, goal_distance)):
        yield sides


def inspect(mouse: Mouse, targets: Callable[[], Sequence[Cell]]) -> Iterator[list[Side]]:
    """Head for the nearest target, by unknown cells if they are no detour, until none is left."""
    shown: Sequence[Cell] = ()
    while cells := targets():
        sides = toward(mouse, cells, mouse.map.knows)
        if not sides or not has_time(mouse, sides):
            break
        shown = _show(mouse, shown, cells)
        yield sides
    _show(mouse, shown, ())


def go_home(mouse: Mouse) -> Iterator[list[Side]]:
    """Try for a short cut where there may be one, unless the clock is running."""
    known, home = mouse.map, [mouse.start]
    while mouse.cell != mouse.start:
        known_cost, best_case = distances(mouse, mouse.cell, home)
        is_timed = mouse.seconds_left is not None
        known_only = known_cost == best_case or (known_cost is not None and is_timed)
        if not (sides := toward(mouse, home, lambda cell: cell not in known.visited, known_only)):
            return
        yield sides


def distances(mouse: Mouse, cell: Cell, targets: Sequence[Cell]) -> list[int | None]:
    """The moves to the nearest target: by known passages, and with unknown sides taken as open."""
    floods = (mouse.map.flood(targets, unknown_open=each, until=cell) for each in (False, True))
    return [costs.get(cell) for costs in floods]


def toward(
    mouse: Mouse,
    targets: Sequence[Cell] | None,
    rank: Callable[[Cell], float],
    known_only: bool = False,
) -> list[Side]:
    """A shortest way to the nearest target, as far as the first cell with an unknown side.

    Of equal ways it takes the cell of lowest `rank`, and then the straightest.
    """
    known, cell, heading = mouse.map, mouse.cell, mouse.heading
    costs = known.flood(targets, unknown_open=not known_only, until=cell)
    sides = []
    for cost in reversed(range(costs.get(cell) or 0)):
        ways = [
            (side, beyond)
            for side in STRAIGHT_FIRST
            if known.wall(cell, way := TURN[heading][side]) is False
            and costs.equals(beyond := way.step(cell), cost)
        ]
        side, cell = min(ways, key=lambda way: rank(way[1])) if len(ways) > 1 else ways[0]
        heading = TURN[heading][side]
        sides.append(side)
        if not (known_only or known.knows(cell)):
            break
    return sides


def has_time(mouse: Mouse, detour: Sequence[Side]) -> bool:
    """Whether there is time for a detour and back, then the way home, then a speed run."""
    left_s = mouse.seconds_left
    if left_s is None:
        return True
    profile = mouse.profile
    way_home = mouse.map.route(mouse.cell, [mouse.start]) or []
    route = mouse.map.route(mouse.start, mouse.goals) or []
    needed_s = (
        2 * sum(step_seconds(side, profile) for side in (*detour, Side.BACK))
        + search_seconds(way_home, mouse.heading, profile)
        + route_seconds(route, mouse.start_heading, profile)
    )
    return _MARGIN * mouse.pace * needed_s < left_s


def _show(mouse: Mouse, before: Sequence[Cell], targets: Sequence[Cell]) -> Sequence[Cell]:
    if mouse.watched:
        for cell in before:
            mouse.note("doubts", cell, None)
        for cell in targets:
            mouse.note("doubts", cell, "?")
    return targets
