"""A maze that is rebuilt under a robot that has mapped it."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from tremaux.robot.compass import Heading, heading_between
from tremaux.sim.maze import Maze


def with_wall(maze, cell, beyond):
    cells = list(product(range(maze.width), range(maze.height)))
    added = min(cell, beyond), heading_between(*sorted((cell, beyond)))
    north, east = (
        np.reshape([maze.wall(c, way) or (c, way) == added for c in cells], maze.size)
        for way in (Heading.NORTH, Heading.EAST)
    )
    return replace(Maze.from_edges(north=north, east=east), start=maze.start, goals=maze.goals)


def blocked_late(maze, route):
    """With one more wall: across the last passage of `route` that has a way round it."""
    rebuilt = (with_wall(maze, *step) for step in reversed(list(pairwise(route))))
    return next(each for each in rebuilt if each.shortest_moves)
