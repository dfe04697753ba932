"""What is still to be seen before the best route is proven.

A route is proven best when it is the best even with every unknown wall taken as open. Until
then, each unknown passage on such a route is *unverified*. It is named by the cell at its
homeward end, so that a robot on its way back from the goal drives through it.
"""

from collections.abc import Callable
from itertools import pairwise

from tremaux.robot.compass import Cell, Heading, Size, heading_between
from tremaux.robot.explorers.searching import distances
from tremaux.robot.mouse import Mouse
from tremaux.robot.planning.planner import Planner, WallFinder
from tremaux.robot.planning.profile import Profile

_FAR_SHORTER = 0.8
_ROOM = 4  # cells round a map of unknown size, for routes that swing wide of what has been seen


class FastestProof:
    """Follows one map as it grows. It does not outlive a correction to the map."""

    def __init__(self, mouse: Mouse) -> None:
        self._mouse = mouse
        self._planner: Planner | None = None
        self._bounds: tuple[Cell, Size] | None = None
        self._synced = 0
        self._steps: list[tuple[Cell, Heading]] = []
        self.route: list[Cell] | None = None
        """Once `unverified` has found none, the route that is proven fastest."""

    def unverified(self) -> list[Cell]:
        mouse, wall = self._mouse, self._mouse.map.wall
        if _may_be_far_shorter(mouse):
            # While that holds, flood fill guides as well as the planner, and is far cheaper.
            return mouse.map.unverified(mouse.start, mouse.goals)
        walls = [wall(*step) for step in self._steps]
        if self.route is None or True in walls or (mouse.size is None and self._outgrown()):
            self.route = self._plan()
            self._steps = [(a, heading_between(a, b)) for a, b in pairwise(self.route or ())]
            walls = [wall(*step) for step in self._steps]
        return [cell for (cell, _), wall in zip(self._steps, walls, strict=True) if wall is None]

    def _outgrown(self) -> bool:
        return self._bounds != _bounds(self._mouse)

    def _plan(self) -> list[Cell] | None:
        mouse, changed = self._mouse, self._mouse.map.changes(self._synced)
        if self._planner is None or self._outgrown():
            self._bounds = _bounds(mouse)
            self._planner = _planner(mouse, mouse.map.wall, mouse.profile)
        else:
            self._planner.learn(changed)
        self._synced += len(changed)
        return self._planner.route()


def _may_be_far_shorter(mouse: Mouse) -> bool:
    known, optimistic = distances(mouse, mouse.start, mouse.goals)
    return (optimistic or 0) < _FAR_SHORTER * (known or 0)


def fastest_through(
    mouse: Mouse, is_open: Callable[[Cell, Heading], bool], profile: Profile
) -> list[Cell] | None:
    """The fastest route from the start that keeps to the passages that `is_open` allows."""
    return _planner(mouse, lambda cell, way: not is_open(cell, way), profile).route()


def fastest_known(mouse: Mouse, profile: Profile) -> list[Cell] | None:
    return fastest_through(mouse, lambda *side: mouse.map.wall(*side) is False, profile)


def _planner(mouse: Mouse, wall: WallFinder, profile: Profile) -> Planner:
    origin, size = _bounds(mouse)
    return Planner(wall, size, mouse.start, mouse.start_heading, mouse.goals, profile, origin)


def _bounds(mouse: Mouse) -> tuple[Cell, Size]:
    if mouse.size:
        return (0, 0), mouse.size
    xs, ys = zip(*mouse.map.visited, *mouse.goals, strict=True)
    left, bottom = ((min(each) // _ROOM - 1) * _ROOM for each in (xs, ys))
    right, top = ((max(each) // _ROOM + 2) * _ROOM for each in (xs, ys))
    return (left, bottom), (right - left, top - bottom)
