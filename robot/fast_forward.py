"""Lets an explorer that keeps its own memory profit from a map recalled from an earlier run.

It first drives a copy of the mouse through the known cells, with the robot standing still. The
robot then takes the shortest way to where the copy met something new, and the two go on in step.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from tremaux.robot.compass import Side, sides_along
from tremaux.robot.interface import Motion
from tremaux.robot.mirror import predict_step
from tremaux.robot.mouse import Choice, Explorer, Mouse, does_run_on


def fast_forwarded(explorer: Explorer) -> Explorer:
    """An explorer that runs on plans from the map already, and is left as it is."""

    def resumed(mouse: Mouse) -> Iterator[Choice]:
        shadow = copy(mouse)
        choices = iter(explorer(shadow))
        for steps, choice in enumerate(choices):
            if steps == mouse._brief.max_moves or not _step_on_map(shadow, choice):
                break
        else:
            return
        route = mouse.map.route(mouse.cell, [shadow.cell]) or []
        if len(route) > 1:
            yield sides_along(route, mouse.heading)
        yield _as_seen_by(mouse, shadow, choice)
        while True:
            for name in Mouse.__slots__:
                setattr(shadow, name, getattr(mouse, name))
            try:
                choice = next(choices)
            except StopIteration:
                return
            yield choice

    return explorer if does_run_on(explorer) else resumed


def _step_on_map(shadow: Mouse, choice: Choice) -> bool:
    """Move the copy, if `choice` is one step into a cell that is fully known and is no goal."""
    if type(choice) is not Side:
        return False
    cell = shadow.neighbour(choice)
    return cell not in shadow.goals and shadow.map.knows(cell) and predict_step(shadow, choice)


def _as_seen_by(mouse: Mouse, shadow: Mouse, choice: Choice) -> Choice:
    """The two stand in one cell, but may have come into it from different sides."""
    if isinstance(choice, Side):
        return mouse.heading.side_of(shadow.heading.turn(choice))
    if isinstance(choice, Motion) and choice.sides and isinstance(choice.sides[0], Side):
        first = mouse.heading.side_of(shadow.heading.turn(choice.sides[0]))
        return replace(choice, sides=(first, *choice.sides[1:]))
    if isinstance(choice, list | tuple) and choice and isinstance(choice[0], Side):
        return [mouse.heading.side_of(shadow.heading.turn(choice[0])), *choice[1:]]
    return choice  # invalid, as the run loop will report
