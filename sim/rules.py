"""The rules that a contest maze keeps, and where a maze breaks them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tremaux.robot.compass import BIT, HEADINGS, SIDES, Cell, Heading, Side, centre
from tremaux.robot.errors import InputError, suggest
from tremaux.sim.maze import EAST, NORTH, Maze


@dataclass(frozen=True)
class Breach:
    rule: str
    """size, walls, start, goal, entrance, posts, route, routes or follower."""
    message: str
    cells: tuple[Cell, ...] = ()
    posts: tuple[Cell, ...] = ()
    """Post (x, y) is at the south-west corner of cell (x, y)."""


class Contest(NamedTuple):
    sides: range
    is_strict: bool
    """If not, the goal may be anywhere and have several ways in, and posts may stand bare."""


CONTESTS = {"classic": Contest(range(16, 17), True), "halfsize": Contest(range(1, 33), False)}


def contest_of(maze: Maze) -> str:
    """The contest that a maze seems meant for."""
    is_central = not set(maze.goals).isdisjoint(centre(maze.size)) and len(maze.goals) <= 4
    is_classic = maze.goals == centre(maze.size) or (is_central and maze.size == (16, 16))
    return "classic" if is_classic else "halfsize"


def check_maze(maze: Maze, contest: str | None = None) -> list[Breach]:
    """Each breach of the rules of `contest`, which is classic or halfsize.

    With no contest, the place of the goal chooses one, and a maze of any size may pass.
    """
    if contest is not None and contest not in CONTESTS:
        raise InputError(f"there are no rules called {contest!r}. {suggest(contest, CONTESTS)}")
    rules = CONTESTS[contest or contest_of(maze)]
    breaches = []
    if contest and not all(side in rules.sides for side in maze.size):
        limit = rules.sides[-1]
        allowed = f"{'at most ' * (len(rules.sides) > 1)}{limit} x {limit}"
        breaches.append(Breach("size", f"it is {maze.width} x {maze.height}, not {allowed}"))
    if maze.solid is not None:
        message = "it is made of blocks, not thin walls. If they draw thin walls, use --collapse"
        return [*breaches, Breach("walls", message)]
    checks: list[Callable[[Maze], Iterator[Breach]]] = [_start, _hollow_goal, _routes]
    if rules.is_strict:
        checks = [_start, _central_goal, _one_entrance, _hollow_goal, _posts, _routes]
    return breaches + [breach for check in checks for breach in check(maze)]


def _start(maze: Maze) -> Iterator[Breach]:
    start = x, y = maze.start
    if x not in (0, maze.width - 1) or y not in (0, maze.height - 1):
        yield Breach("start", f"the start {start} is not in a corner", (start,))
    if (walls := sum(maze.wall(start, heading) for heading in HEADINGS)) != 3:
        yield Breach("start", f"the start {start} has {walls} walls, not 3", (start,))
    elif start == (0, 0) and maze.wall(start, Heading.NORTH):
        yield Breach("start", f"the start {start} opens to the east, not the north", (start,))


def _central_goal(maze: Maze) -> Iterator[Breach]:
    if maze.goals != (middle := centre(maze.size)):
        span = f"{middle[0]} to {middle[-1]}" if len(middle) > 1 else f"{middle[0]}"
        yield Breach("goal", f"the goal is not the centre, {span}", maze.goals)


def _goal_sides(maze: Maze) -> Iterator[tuple[Cell, Heading, bool]]:
    """Each side of each goal cell, and whether another goal cell lies beyond it."""
    goals = set(maze.goals)
    return ((goal, way, way.step(goal) in goals) for goal in maze.goals for way in HEADINGS)


def _one_entrance(maze: Maze) -> Iterator[Breach]:
    sides = _goal_sides(maze)
    doors = [way.step(goal) for goal, way, inner in sides if not (inner or maze.wall(goal, way))]
    if len(doors) > 1:
        places = ", ".join(map(str, doors[:8]))
        message = f"the goal has {len(doors)} ways in, not 1: from {places}"
        yield Breach("entrance", message, tuple(doors))


def _hollow_goal(maze: Maze) -> Iterator[Breach]:
    for goal, way, inner in _goal_sides(maze):
        if inner and goal < (beyond := way.step(goal)) and maze.wall(goal, way):
            message = f"the goal is not hollow: a wall parts {goal} from {beyond}"
            yield Breach("goal", message, (goal, beyond))


def _posts(maze: Maze) -> Iterator[Breach]:
    east, north = maze.walls & EAST > 0, maze.walls & NORTH > 0
    held = east[:-1, :-1] | east[:-1, 1:] | north[:-1, :-1] | north[1:, :-1]
    goal = np.zeros(maze.size, bool)
    for cell in maze.goals:
        goal[cell] = True
    within_goal = goal[:-1, :-1] & goal[1:, :-1] & goal[:-1, 1:] & goal[1:, 1:]
    if bare := [(x + 1, y + 1) for x, y in np.argwhere(~held & ~within_goal).tolist()]:
        cells = ", ".join(map(str, bare[:8])) + f" and {len(bare) - 8} more" * (len(bare) > 8)
        message = f"no wall touches the post at the south-west corner of {cells}"
        yield Breach("posts", message, posts=tuple(bare))


def _routes(maze: Maze) -> Iterator[Breach]:
    if maze.shortest_moves is None:
        yield Breach("route", "no route leads from the start to the goal", maze.goals)
        return
    if not has_several_routes(maze):
        yield Breach("routes", "only one route leads to the goal, and there should be several")
    for hand, order in ("left", SIDES), ("right", (*SIDES[2::-1], Side.BACK)):
        if arrival := _follow_wall(maze, order):
            cell, moves = arrival
            message = f"a {hand}-hand wall follower reaches the goal {cell} in {moves} moves"
            yield Breach("follower", message, (cell,))


def _follow_wall(maze: Maze, order: tuple[Side, ...]) -> tuple[Cell, int] | None:
    """The goal that a follower reaches and its moves, or None once it begins to repeat itself."""
    cell, heading, goals = maze.start, maze.heading, set(maze.goals)
    moves, first_pose = 0, None
    while cell not in goals:
        heading = next(way for side in order if not maze.wall(cell, way := heading.turn(side)))
        cell, moves = heading.step(cell), moves + 1
        if (cell, heading) == first_pose:
            return None
        first_pose = first_pose or (cell, heading)
    return cell, moves


def has_several_routes(maze: Maze) -> bool:
    """Whether more than one route without repeats leads from the start to the goal."""
    route = maze.shortest_route()
    if route is None:
        return False
    height, masks = maze.height, maze.walls.tobytes()
    ways = list(zip((BIT[heading] for heading in HEADINGS), (1, height, -1, -height), strict=True))
    cells = [x * height + y for x, y in route]
    goals = {x * height + y for x, y in maze.goals}
    on_route, seen = set(cells), bytearray(len(masks))
    # A second route leaves the first somewhere, then meets it again or finds the goal itself.
    for fork, onward in pairwise(cells):
        seen[fork] = True
        stack = [fork]
        while stack:
            cell = stack.pop()
            for bit, offset in ways:
                beyond = cell + offset
                if masks[cell] & bit or seen[beyond] or (cell, beyond) == (fork, onward):
                    continue
                if beyond in on_route or beyond in goals:
                    return True
                seen[beyond] = True
                stack.append(beyond)
    return False
