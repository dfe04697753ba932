"""Routes drawn from a walk or from the map."""

from collections import deque
from collections.abc import Container, Iterable
from itertools import pairwise

from tremaux.robot.compass import Cell
from tremaux.robot.map import Map


def erase_loops(walk: Iterable[Cell]) -> list[Cell]:
    """The walk less its detours: the stack of a stack search, and Trémaux's singly marked trail."""
    # Steps that were walked back go first, so that a probe into a known cell leaves no trace.
    trail: list[Cell] = []
    here = before = None
    for cell in walk:
        if cell == before:
            trail.pop()
            before = trail[-2] if len(trail) > 1 else None
        else:
            trail.append(cell)
            before = here
        here = cell
    if len(set(trail)) == len(trail):
        return trail
    last_visit = {cell: index for index, cell in enumerate(trail)}
    route, index = [], 0
    while index < len(trail):
        route.append(trail[index])
        index = last_visit[trail[index]] + 1
    return route


def known_route(known: Map, start: Cell, targets: Container[Cell]) -> list[Cell] | None:
    """A shortest route to the nearest target, through passages known to be open."""
    came_from: dict[Cell, Cell | None] = {start: None}
    queue = deque([start])
    while queue:
        cell = queue.popleft()
        if cell in targets:
            route = [cell]
            while (previous := came_from[route[-1]]) is not None:
                route.append(previous)
            return route[::-1]
        for neighbour in known.neighbours(cell):
            if neighbour not in came_from:
                came_from[neighbour] = cell
                queue.append(neighbour)
    return None


def is_known_route(known: Map, route: list[Cell], start: Cell, goals: Container[Cell]) -> bool:
    return (
        route[:1] == [start]
        and route[-1] in goals
        and all(b in known.neighbours(a) for a, b in pairwise(route))
    )
