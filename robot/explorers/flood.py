"""Flood fill: take unknown walls as open, flood from the goal, and walk downhill."""

from collections.abc import Iterator

from tremaux.robot.compass import Side
from tremaux.robot.mouse import Mouse

_STRAIGHT_FIRST = (Side.AHEAD, Side.RIGHT, Side.LEFT, Side.BACK)


def flood(mouse: Mouse) -> Iterator[Side]:
    """If it is not told where the goal is, it floods from every cell that it has not visited."""
    while True:
        costs = mouse.map.flood(mouse.goals or None, until=None if mouse.watched else mouse.cell)
        if mouse.watched:
            for cell, shown in costs.items():
                mouse.note("cost", cell, shown)
        cost = costs.get(mouse.cell)
        if not cost:
            return
        # A new wall changes no cost further downhill, so flood again only when stuck.
        while True:
            cost -= 1
            exits = mouse.exits
            for side in _STRAIGHT_FIRST:
                if side in exits and costs.equals(mouse.neighbour(side), cost):
                    yield side
                    break
            else:
                break
