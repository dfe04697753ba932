"""The `order` option: which exit an explorer tries first."""

from collections.abc import Callable, Sequence
from random import Random

from tremaux.robot.compass import Heading, Side
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.mouse import Mouse, exits_of

Order = Sequence[Side | Heading | str] | str | None
"""All four sides, all four headings, or "random"."""

STRAIGHT_FIRST = (Side.AHEAD, Side.RIGHT, Side.LEFT, Side.BACK)
BACK = Side.BACK  # an enum's member is slow to look up
_NAMES: dict[str, Side | Heading] = {str(way): way for way in (*Side, *Heading)}


def preference(order: Order, seed: int) -> Callable[[Mouse], Sequence[Side]]:
    """A function that gives the mouse's exits, the preferred one first."""
    if order is None:
        return exits_of
    if isinstance(order, str) and order.lower() == "random":
        random = Random(seed).random  # the one method whose stream Python keeps stable
        return lambda mouse: sorted(mouse.exits, key=lambda _: random())
    ways = ways_of(order)
    if isinstance(ways[0], Side):
        return lambda mouse: sorted(mouse.exits, key=ways.index)
    sides = {facing: [facing.side_of(Heading(way)) for way in ways] for facing in Heading}
    return lambda mouse: sorted(mouse.exits, key=sides[mouse.heading].index)


def onward(exits: Sequence[Side]) -> Side:
    """The first exit that is not the way back, unless that is the only one."""
    return exits[0] if exits[0] is not BACK or len(exits) == 1 else exits[1]


def ways_of(order: Sequence[Side | Heading | str]) -> list[Side | Heading]:
    if isinstance(order, str):
        order = order.replace(",", " ").split()
    ways = []
    for given in order if isinstance(order, Sequence) else [order]:
        name = str(given).lower()
        matches = [way for known, way in _NAMES.items() if name in (known, known[0])]
        if not matches:
            raise InputError(f"unknown direction {name!r} in order. {suggest(name, _NAMES)}")
        ways.append(matches[0])
    if len(ways) != 4 or len(set(ways)) != 4 or len(set(map(type, ways))) != 1:
        raise InputError(
            "order must be random, or all of north, east, south and west, "
            "or all of left, ahead, right and back, each once."
        )
    return ways
