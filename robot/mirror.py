"""Keeps a copy of a Mouse, in another process, up to date with the one that a run moves."""

from typing import Any

from tremaux.robot.compass import HEADINGS, Side
from tremaux.robot.mouse import Mouse
from tremaux.robot.navigator import STEPS

Update = tuple[Any, ...]


class Updates:
    """What has changed in a mouse since it was copied, or since the last `take`."""

    def __init__(self, mouse: Mouse) -> None:
        self._mouse, self._brief = mouse, mouse._brief
        self._sent = len(mouse.map._journal)

    def take(self) -> Update:
        mouse, known = self._mouse, self._mouse.map
        cells = [(cell, known._cells[cell]) for cell in known._journal[self._sent :]]
        brief = None if mouse._brief is self._brief else mouse._brief
        self._sent, self._brief = len(known._journal), mouse._brief
        pose = mouse._cell, int(mouse._heading), mouse._bits, mouse._reached_goal
        return *pose, mouse._seconds, mouse._pace, cells, known._trusted, brief


def apply_update(copy: Mouse, update: Update) -> None:
    known = copy.map
    copy._cell, heading, copy._bits, copy._reached_goal = update[:4]
    copy._seconds, copy._pace, cells, known._trusted, brief = update[4:]
    copy._heading, copy._brief = HEADINGS[heading - 1], brief or copy._brief
    for cell, bits in cells:
        known._cells[cell] = bits
        known._journal.append(cell)


def can_predict(copy: Mouse) -> bool:
    """Whether a step into a visited cell can tell the explorer nothing that its map does not."""
    return copy.map._trusted is None and copy.seconds_left is None and not copy.watched


def predict_step(copy: Mouse, side: Side) -> bool:
    """Move the copy, if `side` is open and leads to a visited cell."""
    heading, open_bit, dx, dy = STEPS[copy._heading][side]
    x, y = copy._cell
    cell = x + dx, y + dy
    if not (copy._bits & open_bit and (bits := copy._map._cells.get(cell))):
        return False
    copy._cell, copy._heading, copy._bits = cell, heading, bits
    return True
