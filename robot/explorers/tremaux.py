"""Trémaux's method: mark each passage as you walk it, and never walk one a third time."""

from collections import defaultdict
from collections.abc import Iterator

from tremaux.robot.compass import Cell, Passage, Side
from tremaux.robot.explorers.order import Order, preference
from tremaux.robot.mouse import Mouse


def tremaux(mouse: Mouse, order: Order = None, seed: int = 0) -> Iterator[Side]:
    """Needs neither the maze's size nor its goal. Ties go left, ahead, right, back."""
    exits = preference(order, seed)
    marks: dict[Passage, int] = defaultdict(int)
    seen: set[Cell] = set()
    marks_behind = 0
    while True:
        if marks_behind == 1 and mouse.cell in seen:
            side = Side.BACK  # a new passage has led to an old place
        else:
            side = min(exits(mouse), key=lambda side: marks[mouse.passage(side)])
        passage = mouse.passage(side)
        if marks[passage] == 2:
            return
        seen.add(mouse.cell)
        marks[passage] = marks_behind = marks[passage] + 1
        mouse.note("marks", passage, marks_behind)
        yield side
