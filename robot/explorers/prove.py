"""Reach the goal, look at whatever could still shorten the route, and go home."""

from tremaux.robot.compass import Cell
from tremaux.robot.explorers.searching import go_home, reach_goal, settle, unseen_within
from tremaux.robot.mouse import Mouse, PlannedWalk, runs_on
from tremaux.robot.planning.proofs import shortest_doubts
from tremaux.robot.route import known_route


@runs_on
def prove(mouse: Mouse) -> PlannedWalk:
    """It ends at the start, with a route that is proven shortest."""

    def nearer_markers() -> list[Cell]:
        best = mouse.map.flood(mouse.goals, unknown_open=False, until=mouse.start)
        return unseen_within(mouse, best.get(mouse.start) or 0)

    yield from reach_goal(mouse)
    if mouse.reached_goal:
        if mouse._brief.marker:
            yield from settle(mouse, nearer_markers)
        yield from settle(mouse, lambda: shortest_doubts(mouse))
    yield from go_home(mouse)
    return known_route(mouse.map, mouse.start, mouse.goals)
