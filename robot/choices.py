"""Checks what an explorer yields, before the robot stirs."""

from dataclasses import replace
from reprlib import repr as brief_repr
from typing import Any

from tremaux.robot.compass import TURN, Cell, Heading, Side, inside
from tremaux.robot.interface import Capabilities, Motion
from tremaux.robot.mouse import Mouse
from tremaux.robot.result import End


def as_motion(choice: Any, capabilities: Capabilities) -> Motion:
    sides = choice.sides if isinstance(choice, Motion) else choice
    if isinstance(sides, Side):
        sides = (sides,)
    if not (isinstance(sides, list | tuple) and sides and all(type(s) is Side for s in sides)):
        hint = "Yield a Side, such as one of mouse.exits, or a list of them."
        if isinstance(choice, Heading):
            hint = "That is a heading; mouse.heading.side_of(heading) gives its side."
        raise End("explorer_error", f"The explorer yielded {brief_repr(choice)}. {hint}")
    if not isinstance(choice, Motion):
        return Motion(tuple(sides))
    if choice.style not in capabilities.styles:
        raise End("refused_move", f"This robot cannot drive in the style {choice.style!r}.")
    if not isinstance(choice.speed_mm_s, int | float | None) or not (choice.speed_mm_s or 1) > 0:
        raise End("explorer_error", f"The explorer asked for speed {choice.speed_mm_s!r}.")
    return replace(choice, sides=tuple(sides))


def cells_along(motion: Motion, mouse: Mouse) -> list[Cell]:
    """The cells that a motion enters, provided that it keeps to passages known to be open."""
    cell, heading, size = mouse.cell, mouse.heading, mouse.size
    cells = []
    for side in motion.sides:
        heading = TURN[heading][side]
        wall, beyond = mouse.map.wall(cell, heading), heading.step(cell)
        if wall is not False:
            obstacle = "into a wall" if wall else "through a side that it has not seen"
            if size and not inside(beyond, size):
                obstacle = "into the outer wall"
            why = f"The explorer tried to go {side} ({heading}) from {cell}, {obstacle}."
            raise End("refused_move", why)
        cells.append(cell := beyond)
    return cells
