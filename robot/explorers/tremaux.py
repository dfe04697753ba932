"""Trémaux's method: mark each passage as you walk it, and never walk one a third time."""

from collections import defaultdict
from collections.abc import Iterator

from tremaux.robot.compass import Cell, Passage, Side
from tremaux.robot.explorers.order import Order, preference
from tremaux.robot.mouse import Mouse


def tremaux(mouse: Mouse, order: Order = None, seed: int = 0) -> Iterator[Side]:
    """Needs neither the maze's size nor its goal. Ties go left, ahead, right, back."""
    exits = preference(order, seed)
    marks: defaultdict[Passage, int] = defaultdict(int)
    visited: set[Cell] = set()

    def marks_on(side: Side) -> int:
        return marks[mouse.passage(side)]

    while True:
        if mouse.cell in visited and marks_on(Side.BACK) == 1:
            side = Side.BACK  # a new passage has led to an old place: go back
        else:
            side = min(exits(mouse), key=marks_on)  # otherwise take the one with fewest marks
        visited.add(mouse.cell)
        passage = mouse.passage(side)
        if marks[passage] == 2:
            return  # every passage has been walked both ways
        marks[passage] += 1
        mouse.note("marks", passage, marks[passage])
        yield side
