"""Wall followers. They never find a goal that stands on an island, as a contest's does."""

from collections.abc import Iterator

from tremaux.robot.compass import Side
from tremaux.robot.mouse import Mouse


def left_hand(mouse: Mouse) -> Iterator[Side]:
    while True:
        yield mouse.exits[0]


def right_hand(mouse: Mouse) -> Iterator[Side]:
    while True:
        yield next(s for s in (Side.RIGHT, Side.AHEAD, Side.LEFT, Side.BACK) if s in mouse.exits)
