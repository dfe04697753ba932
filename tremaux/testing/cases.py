"""The mazes that an explorer is checked on."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np

from tremaux.robot.compass import HEADINGS, Cell, Size
from tremaux.sim.generators import KINDS, generate_maze
from tremaux.sim.maze import EAST, NORTH, Maze

Wall = tuple[int, int, int]
"""0 for an east wall or 1 for a north wall, and the cell's x and y."""


def _cells(size: Size) -> list[Cell]:
    return list(product(range(size[0]), range(size[1])))


def inner_walls(size: Size) -> list[Wall]:
    """Every place between two cells."""
    cells = _cells(size)
    return [(axis, *cell) for axis in (0, 1) for cell in cells if cell[axis] < size[axis] - 1]


def walls_of(maze: Maze) -> list[Wall]:
    return [(a, x, y) for a, x, y in inner_walls(maze.size) if maze.walls[x, y] & (EAST, NORTH)[a]]


def build(size: Size, walls: list[Wall], start: Cell, *goals: Cell, name: str = "") -> Maze:
    edges = np.zeros((2, *size), bool)
    for wall in walls:
        edges[wall] = True
    return replace(Maze.from_edges(*edges), start=start, goals=goals, name=name)


def has_loop(maze: Maze) -> bool:
    parents: dict[Cell, Cell] = {}

    def root(cell: Cell) -> Cell:
        while cell in parents:
            parents[cell] = parents.get(parents[cell], parents[cell])
            cell = parents[cell]
        return cell

    for axis, x, y in set(inner_walls(maze.size)).difference(walls_of(maze)):
        here, beyond = root((x, y)), root((x + 1 - axis, y + axis))
        if here == beyond:
            return True
        parents[here] = beyond
    return False


def awkward_mazes() -> Iterator[Maze]:
    """Each from every heading, and again with start and goal swapped."""
    box: list[Wall] = [(0, 0, 1), (0, 1, 1), (1, 1, 0), (1, 1, 1)]  # round cell (1, 1)
    comb: list[Wall] = [(0, x, y) for x in range(4) for y in (1, 2)]
    snake: list[Wall] = [(1, x + y % 2, y) for x in range(3) for y in range(3)]
    pillars: list[Wall] = [*box, *((axis, x + 2, y) for axis, x, y in box)]
    for maze in (
        build((1, 1), [], (0, 0), (0, 0), name="a single cell"),
        build((1, 6), [], (0, 0), (0, 5), name="a corridor"),
        build((6, 1), [], (2, 0), (5, 0), name="the middle of a corridor"),
        build((3, 3), [], (1, 1), (1, 1), name="a start on the goal"),
        build((4, 4), snake, (0, 0), (0, 3), name="a winding corridor"),
        build((5, 3), comb, (0, 2), (4, 2), name="a comb of dead ends"),
        build((3, 3), box, (0, 0), (2, 1), name="a ring"),
        build((3, 3), box[:3], (0, 0), (1, 1), name="a goal on an island"),
        build((5, 3), pillars, (2, 1), (4, 2), name="two loops"),
        build((5, 5), [], (0, 0), (2, 2), name="an open room"),
        build((6, 4), [], (3, 2), (0, 1), name="the middle of an open room"),
        build((3, 3), box, (0, 0), (1, 1), name="a cell walled in"),
        build((4, 1), [(0, 1, 0)], (0, 0), (3, 0), name="a blocked corridor"),
        build((4, 3), [(0, 2, y) for y in range(3)], (1, 1), (3, 0), name="a divided room"),
    ):
        swapped = replace(maze, start=maze.goals[0], goals=(maze.start,))
        for either, heading in product(dict.fromkeys([maze, swapped]), HEADINGS):
            yield replace(either, heading=heading)
    yield build((40, 2), [], (0, 0), (39, 1), (39, 0), name="a long hall")


def generated_mazes(count: int, seed: int) -> Iterator[Maze]:
    """Every kind in turn, growing to contest size, with scattered walls in between."""
    random, kinds = Random(seed), list(KINDS)
    for number in range(count):
        index, is_scattered = divmod(number, 2)
        if is_scattered:
            yield scattered((random.randint(2, 8), random.randint(2, 8)), random)
            continue
        most = min(16, 5 + 14 * number // count)
        size = (most, most) if index % 2 else (random.randint(5, most), random.randint(5, most))
        maze = generate_maze(kinds[index % len(kinds)], size, random.randrange(2**31))
        if index % 2 == 0:
            elsewhere = scattered(size, random)
            maze = replace(
                maze, start=elsewhere.start, heading=elsewhere.heading, goals=elsewhere.goals
            )
        yield maze


def scattered(size: Size, random: Random) -> Maze:
    """Walls, start, heading and goal at random."""
    share = random.uniform(0, 0.5)
    walls = [wall for wall in inner_walls(size) if random.random() < share]
    start, goal = ((random.randrange(size[0]), random.randrange(size[1])) for _ in range(2))
    maze = build(size, walls, start, goal, name="scattered walls")
    return replace(maze, heading=random.choice(HEADINGS))


def every_maze(size: Size) -> Iterator[Maze]:
    """All of that size with one goal, the fewest walls first."""
    places, cells = inner_walls(size), _cells(size)
    for chosen in sorted(product((False, True), repeat=len(places)), key=sum):
        walls = [wall for wall, present in zip(places, chosen, strict=True) if present]
        for start, goal in product(cells, cells):
            maze = build(size, walls, start, goal)
            yield from (replace(maze, heading=heading) for heading in HEADINGS)
