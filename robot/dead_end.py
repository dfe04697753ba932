"""Why an explorer ended without the goal: it gave up, or walls shut it in, maybe misread."""

from tremaux.robot.compass import HEADINGS, Cell, Heading
from tremaux.robot.map import Map
from tremaux.robot.mapper import Mapper
from tremaux.robot.mouse import Mouse


def gave_up(mouse: Mouse) -> bool:
    """Whether the map still leaves somewhere worth going."""
    known = mouse.map
    if not _unexplored(known):
        return False
    return not mouse.goals or known.flood(mouse.goals, until=mouse.cell).get(mouse.cell) is not None


def walls_to_recheck(mouse: Mouse, mapper: Mapper) -> dict[Cell, list[Heading]]:
    """The walls that shut the robot in, and that another look might open."""
    if mapper.exact:
        return {}
    known = mouse.map
    if mouse.goals:
        within_reach = {cell for cell, _ in known.flood([mouse.cell]).items()}
    else:
        within_reach = set(known.visited)
    walls: dict[Cell, list[Heading]] = {}
    for cell in known.visited:
        for heading in HEADINGS:
            shuts_in = cell in within_reach and heading.step(cell) not in within_reach
            if shuts_in and mapper.needs_recheck(cell, heading):
                walls.setdefault(cell, []).append(heading)
    return walls


def _unexplored(known: Map) -> bool:
    visited = known.visited
    return any(beyond not in visited for cell in visited for beyond in known.neighbours(cell))
