"""Lets an explorer that keeps its own memory profit from a map recalled from an earlier run.

It first drives a copy of the mouse through the known cells, with the robot standing still. The
robot then takes the shortest way to where the copy met something new, and the two go on in step.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from tremaux.robot.compass import BIT, HEADINGS, Side, sides_along
from tremaux.robot.interface import Motion
from tremaux.robot.mouse import Choice, Explorer, Mouse, does_run_on


def fast_forwarded(explorer: Explorer) -> Explorer:
    """An explorer that runs on plans from the map already, and is left as it is."""

    def resumed(mouse: Mouse) -> Iterator[Choice]:
        double = copy(mouse)
        choices = iter(explorer(double))
        for steps, choice in enumerate(choices):
            if steps == mouse._brief.max_moves or not _step_on_map(double, choice):
                break
        else:
            return
        route = mouse.map.route(mouse.cell, [double.cell]) or []
        if len(route) > 1:
            yield sides_along(route, mouse.heading)
        yield _as_seen_by(mouse, double, choice)
        while True:
            for name in Mouse.__slots__:
                setattr(double, name, getattr(mouse, name))
            try:
                choice = next(choices)
            except StopIteration:
                return
            yield choice

    return explorer if does_run_on(explorer) else resumed


def _step_on_map(double: Mouse, choice: Choice) -> bool:
    if type(choice) is not Side or choice not in double.exits:
        return False
    cell = double.neighbour(choice)
    walls = [double.map.wall(cell, heading) for heading in HEADINGS]
    if cell not in double.map.visited or cell in double.goals or None in walls:
        return False
    double._cell, double._heading = cell, double.heading.turn(choice)
    double._bits = sum(BIT[heading] for heading, wall in zip(HEADINGS, walls, strict=True) if wall)
    return True


def _as_seen_by(mouse: Mouse, double: Mouse, choice: Choice) -> Choice:
    """The two stand in one cell, but may have come into it from different sides."""
    if isinstance(choice, Side):
        return mouse.heading.side_of(double.heading.turn(choice))
    if isinstance(choice, Motion) and choice.sides and isinstance(choice.sides[0], Side):
        first = mouse.heading.side_of(double.heading.turn(choice.sides[0]))
        return replace(choice, sides=(first, *choice.sides[1:]))
    if isinstance(choice, list | tuple) and choice and isinstance(choice[0], Side):
        return [mouse.heading.side_of(double.heading.turn(choice[0])), *choice[1:]]
    return choice  # nonsense, which the loop will name
