"""Trémaux's method: mark each passage as you walk it, and never walk one a third time."""

from collections.abc import Iterator

from tremaux.robot.compass import Passage, Side
from tremaux.robot.explorers.order import BACK, Order, onward, preference
from tremaux.robot.mouse import Mouse


def tremaux(mouse: Mouse, order: Order = None, seed: int = 0) -> Iterator[Side]:
    """Needs neither the maze's size nor its goal. Ties go left, ahead, right, back."""
    exits = preference(order, seed)
    visited = {mouse.cell}
    marks: dict[Passage, int] = {}
    marks_behind = 0

    def marks_on(side: Side) -> int:
        return marks.get(mouse.passage(side), 0)

    while True:
        cell = mouse.cell
        if cell not in visited:  # a new place: go on, or back from a dead end
            visited.add(cell)
            side = onward(exits(mouse))
        elif marks_behind == 1:  # an old place, by a new passage: go back
            side = BACK
        elif marks_behind and len(mouse.exits) == 2:  # an old corridor: go on
            side = onward(exits(mouse))
        else:  # an old junction, by an old passage: take the one with fewest marks
            side = min(exits(mouse), key=marks_on)
        passage = mouse.passage(side)
        marks[passage] = marks_behind = marks.get(passage, 0) + 1
        if marks_behind > 2:  # every passage has been walked both ways
            return
        mouse.note("marks", passage, marks_behind)
        yield side
