"""Trémaux's method: mark each passage as you walk it, and never walk one a third time."""

from collections.abc import Iterator

from tremaux.robot.compass import Cell, Side
from tremaux.robot.explorers.order import Order, preference
from tremaux.robot.mouse import Mouse

_TURN_BACK = (Side.BACK,)


def tremaux(mouse: Mouse, order: Order = None, seed: int = 0) -> Iterator[Side]:
    """Needs neither the maze's size nor its goal. Ties go left, ahead, right, back."""
    exits, watched = preference(order, seed), mouse.watched
    # By a passage's ends, joined: a million nested tuples would slow the garbage collector.
    marks: dict[tuple[int, ...], int] = {}
    seen: set[Cell] = set()
    marks_behind = 0
    while True:
        cell = mouse.cell
        looped = marks_behind == 1 and cell in seen  # a new passage has led to an old place
        seen.add(cell)
        fewest = 2
        for side in _TURN_BACK if looped else exits(mouse):
            one_end, other_end = mouse.passage(side)
            passage = one_end + other_end
            if (count := marks.get(passage, 0)) < fewest:
                fewest, best_side, best_passage = count, side, passage
                if not count:
                    break
        if fewest == 2:
            return
        marks[best_passage] = marks_behind = fewest + 1
        if watched:
            mouse.note("marks", mouse.passage(best_side), marks_behind)
        yield best_side
