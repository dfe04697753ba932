"""Flood fill: take unknown walls as open, flood from the goal, and walk downhill."""

from collections.abc import Iterator
from math import prod

from tremaux.robot.compass import Side
from tremaux.robot.mouse import Mouse

_STRAIGHT_FIRST = (Side.AHEAD, Side.RIGHT, Side.LEFT, Side.BACK)
_MAX_CELLS_SHOWN = 32 * 32  # past this, showing every cost takes far longer than the search


def flood(mouse: Mouse) -> Iterator[Side]:
    """If it is not told where the goal is, it floods from every cell that it has not visited."""
    while True:
        area = prod(mouse.size) if mouse.size else len(mouse.map.visited)
        shows_all = mouse.watched and area <= _MAX_CELLS_SHOWN
        costs = mouse.map.flood(mouse.goals or None, until=None if shows_all else mouse.cell)
        for cell, shown in costs.items() if shows_all else ():
            mouse.note("cost", cell, shown)
        cost = costs.get(mouse.cell)
        if not cost:
            return
        # A new wall changes no cost further downhill, so flood again only when stuck.
        while True:
            mouse.note("cost", mouse.cell, cost)
            cost -= 1
            exits = mouse.exits
            for side in _STRAIGHT_FIRST:
                if side in exits and costs.equals(mouse.neighbour(side), cost):
                    yield side
                    break
            else:
                break
