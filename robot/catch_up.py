"""Lets an explorer that keeps its own memory profit from a map recalled from an earlier run.

It walks the known part in thought. The robot then drives straight to where that walk first
meets something new, and from there on the two are in step.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from tremaux.robot.compass import BIT, HEADINGS, Side, sides_along
from tremaux.robot.interface import Motion
from tremaux.robot.mouse import Choice, Explorer, Mouse, does_run_on
from tremaux.robot.route import known_route


def catching_up(explorer: Explorer) -> Explorer:
    """An explorer that runs on plans from the map already, and is left as it is."""

    def caught_up(mouse: Mouse) -> Iterator[Choice]:
        ghost = copy(mouse)
        choices = iter(explorer(ghost))
        for steps, choice in enumerate(choices):
            if steps == mouse._brief.max_moves or not _step_in_thought(ghost, choice):
                break
        else:
            return
        route = known_route(mouse.map, mouse.cell, [ghost.cell]) or []
        if len(route) > 1:
            yield sides_along(route, mouse.heading)
        yield _as_seen_by(mouse, ghost, choice)
        while True:
            for name in Mouse.__slots__:
                setattr(ghost, name, getattr(mouse, name))
            try:
                choice = next(choices)
            except StopIteration:
                return
            yield choice

    return explorer if does_run_on(explorer) else caught_up


def _step_in_thought(ghost: Mouse, choice: Choice) -> bool:
    if type(choice) is not Side or choice not in ghost.exits:
        return False
    cell = ghost.neighbour(choice)
    walls = [ghost.map.wall(cell, heading) for heading in HEADINGS]
    if cell not in ghost.map.visited or cell in ghost.goals or None in walls:
        return False
    ghost._cell, ghost._heading = cell, ghost.heading.turn(choice)
    ghost._mask = sum(BIT[heading] for heading, wall in zip(HEADINGS, walls, strict=True) if wall)
    return True


def _as_seen_by(mouse: Mouse, ghost: Mouse, choice: Choice) -> Choice:
    """The two stand in one cell, but may have come into it from different sides."""
    if isinstance(choice, Side):
        return mouse.heading.side_of(ghost.heading.turn(choice))
    if isinstance(choice, Motion) and choice.sides and isinstance(choice.sides[0], Side):
        first = mouse.heading.side_of(ghost.heading.turn(choice.sides[0]))
        return replace(choice, sides=(first, *choice.sides[1:]))
    if isinstance(choice, list | tuple) and choice and isinstance(choice[0], Side):
        return [mouse.heading.side_of(ghost.heading.turn(choice[0])), *choice[1:]]
    return choice  # nonsense, which the loop will name
