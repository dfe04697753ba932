"""A route taken from a walk, and a check of one against the map."""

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


def is_known_route(known: Map, route: list[Cell], start: Cell, goals: Container[Cell]) -> bool:
    return (
        route[:1] == [start]
        and route[-1] in goals
        and all(b in known.neighbours(a) for a, b in pairwise(route))
    )
