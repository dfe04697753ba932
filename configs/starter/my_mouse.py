"""An explorer is a generator: it looks at the mouse, and yields the side to move to."""

from collections import Counter
from collections.abc import Iterator

from tremaux import Mouse, Side


def explore(mouse: Mouse) -> Iterator[Side]:
    """Go somewhere new if possible, and otherwise back the way we came."""
    visits = Counter([mouse.cell])
    way_back = []
    while True:
        mouse.note("visits", mouse.cell, visits[mouse.cell])  # shown in the terminal and viewer
        # mouse.exits lists the open sides: left, ahead, right, back.
        fresh = [side for side in mouse.exits if not visits[mouse.neighbour(side)]]
        if fresh:
            side = fresh[0]  # try choosing the one that leads nearest to mouse.goals
            way_back.append(mouse.heading.turn(side).opposite)
        elif way_back:
            side = mouse.heading.side_of(way_back.pop())
        else:
            return  # everything has been seen, so there is no route
        visits[mouse.neighbour(side)] += 1
        yield side
