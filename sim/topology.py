"""Questions about the shape of a maze, shared by the contest rules and the generators."""

from itertools import pairwise

from tremaux.robot.compass import BIT, HEADINGS
from tremaux.sim.maze import Maze


def has_several_routes(maze: Maze) -> bool:
    """Whether more than one route without repeats leads from the start to the goal."""
    route = maze.shortest_route()
    if route is None:
        return False
    height, masks = maze.height, maze.walls.tobytes()
    ways = list(zip((BIT[heading] for heading in HEADINGS), (1, height, -1, -height), strict=True))
    cells = [x * height + y for x, y in route]
    goals = {x * height + y for x, y in maze.goals}
    on_route, seen = set(cells), bytearray(len(masks))
    # A second route leaves the first somewhere, then meets it again or finds the goal itself.
    for fork, onward in pairwise(cells):
        seen[fork] = True
        stack = [fork]
        while stack:
            cell = stack.pop()
            for bit, offset in ways:
                beyond = cell + offset
                if masks[cell] & bit or seen[beyond] or (cell, beyond) == (fork, onward):
                    continue
                if beyond in on_route or beyond in goals:
                    return True
                seen[beyond] = True
                stack.append(beyond)
    return False
