"""Reach the goal, look at whatever could still shorten the route, and go home."""

from tremaux.robot.compass import Cell
from tremaux.robot.explorers.searching import go_home, inspect, reach_goal
from tremaux.robot.mouse import Mouse, PlannedWalk, runs_on


@runs_on
def prove(mouse: Mouse) -> PlannedWalk:
    """It ends at the start, with a route that is proven shortest."""

    def nearer_markers() -> list[Cell]:
        best = mouse.map.flood(mouse.goals, unknown_open=False, until=mouse.start)
        return mouse.map.frontier(mouse.start, best.get(mouse.start) or 0)

    yield from reach_goal(mouse)
    if mouse.reached_goal:
        if mouse.seeks_marker:
            yield from inspect(mouse, nearer_markers)
        yield from inspect(mouse, lambda: mouse.map.unverified(mouse.start, mouse.goals))
    yield from go_home(mouse)
    return mouse.map.route(mouse.start, mouse.goals)
