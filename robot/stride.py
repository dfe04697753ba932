"""The run loop's short cut for the commonest move: one open side, on exact sensors, unwatched.

It does what `Driver.drive` would, with everything in local variables, and hands anything else
back. A test holds the two ways to the same results.
"""

from collections.abc import Iterator
from typing import Any

from tremaux.robot.compass import BIT, SIDES, STEP, TURN, Side
from tremaux.robot.driver import Driver
from tremaux.robot.errors import explorer_raised
from tremaux.robot.interface import Motion
from tremaux.robot.mapper import BITS_OF_WALLS

DRIVEN = object()
"""What `stride` returns in place of a choice when it has driven the last one itself."""

_STEPS = {
    heading: {
        side: (Motion((side,)), way, BIT[way], *STEP[way], side != Side.AHEAD, BITS_OF_WALLS[way])
        for side, way in zip(SIDES, ways, strict=True)
    }
    for heading, ways in TURN.items()
}


def stride(driver: Driver, choices: Iterator[Any], max_moves: int) -> Any:
    """Drive plain steps, and return the first choice that is not one. StopIteration passes."""
    mouse, move, path, goals = driver.mouse, driver.robot.move, driver.path, driver.goals
    cells, journal = mouse.map._cells, mouse.map._journal
    (x, y), heading, bits = mouse._cell, mouse._heading, mouse._mask
    right, top = (mouse.size[0] - 1, mouse.size[1] - 1) if mouse.size else (None, None)
    first = 0 if mouse.size else None
    while True:
        try:
            choice = next(choices)
        except (StopIteration, KeyboardInterrupt):
            raise
        except BaseException as error:
            raise explorer_raised(error) from None
        if type(choice) is not Side:
            return choice
        motion, heading, bit, dx, dy, turned, bits_of = _STEPS[heading][choice]
        if bits & bit or len(path) > max_moves:
            return choice
        report = move(motion)
        x += dx
        y += dy
        cell, bits = (x, y), bits_of.get(report.walls, 0)
        known = cells.get(cell)
        if (
            report.steps != 1
            or report.blocked
            or report.goal
            or report.seconds is not None
            or cell in goals
        ):
            break
        if known != bits:
            if known is not None or not bits:
                break
            if (
                (y == top and not bits & 1)
                or (x == right and not bits & 2)
                or (y == first and not bits & 4)
                or (x == first and not bits & 8)
            ):
                break
            cells[cell] = bits
            journal.append(cell)
        path.append(cell)
        driver.turns += turned
        mouse._cell, mouse._heading, mouse._mask = cell, heading, bits & 15
    driver.take_in(motion, report)
    return DRIVEN
