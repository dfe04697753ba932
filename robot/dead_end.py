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


def size_advice(mouse: Mouse, mapper: Mapper, outcome: str) -> str:
    """A sentence if the readings disagree with the mission's size."""
    if not mouse.size or not (mapper.gaps or outcome == "no_route"):
        return ""
    disagree = "The readings disagree with mission.size, {} x {}:".format(*mouse.size)
    far = {k: margin for k, margin in mapper.gaps.items() if k[1] in (Heading.NORTH, Heading.EAST)}
    gaps = [side for side, margin in far.items() if margin > 0]
    # Flawed sensors leave a few gaps too, each of them read once.
    if gaps and (mapper.exact or max(far.values()) > 2 or len(gaps) > 1 + len(far) / 8):
        cell, heading = gaps[0]
        return f"{disagree} the maze goes on {heading} of {cell}, so it is larger."
    if outcome == "no_route" and mouse.goals and not gave_up(mouse):
        within_reach = [cell for cell, _ in mouse.map.flood([mouse.cell]).items()]
        width, height = (1 + max(axis) for axis in zip(*within_reach, strict=True))
        if (width, height) != mouse.size and min(width, height) > 1:
            return f"{disagree} walls close off {width} x {height} cells, so it may be smaller."
    return ""


def _unexplored(known: Map) -> bool:
    visited = known.visited
    return any(beyond not in visited for cell in visited for beyond in known.neighbours(cell))
