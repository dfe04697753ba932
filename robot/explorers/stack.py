"""Stack search: depth first, driving back when a cell's directions are used up."""

from collections.abc import Iterator

from tremaux.robot.compass import Heading, Side
from tremaux.robot.explorers.order import Order, preference
from tremaux.robot.mouse import Mouse

# Right, down, left, up on the printed map.
_CLOCKWISE = (Heading.EAST, Heading.SOUTH, Heading.WEST, Heading.NORTH)


def stack(mouse: Mouse, order: Order = _CLOCKWISE, seed: int = 0) -> Iterator[Side]:
    """Needs neither the maze's size nor its goal. At the goal, the stack is the route."""
    exits = preference(order, seed)
    visited = {mouse.cell}  # without this, the textbook's version circles any loop for ever
    way_back: list[Heading] = []
    while True:
        fresh = [side for side in exits(mouse) if mouse.neighbour(side) not in visited]
        if fresh:
            mouse.note("stack", mouse.cell, len(way_back))
            visited.add(mouse.neighbour(fresh[0]))
            way_back.append(mouse.heading.turn(fresh[0]).opposite)
            yield fresh[0]
        elif way_back:
            mouse.note("stack", mouse.cell, None)
            yield mouse.heading.side_of(way_back.pop())
        else:
            mouse.note("stack", mouse.cell, None)
            return
