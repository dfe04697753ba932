"""Mazes that are legal under the classic contest rules, and look the part."""

from itertools import product
from typing import NamedTuple

from tremaux.robot.compass import Size, centre
from tremaux.robot.errors import InputError
from tremaux.sim.generators.lattice import OPEN, OUTSIDE, SOLID, Dice, Lattice
from tremaux.sim.maze import Maze
from tremaux.sim.rules import has_several_routes

MIN_SIDE = 5  # any smaller, and the start's wall would tie the centre to the outer wall
CELLS_PER_LOOP = 24


def contest(size: Size, dice: Dice) -> Maze:
    """A three-walled start, a hollow centre on an island with one way in, and several routes."""
    if min(size) < MIN_SIDE:
        raise InputError(
            f"a contest maze needs at least {MIN_SIDE} cells a side to defeat a wall follower. "
            "Ask for a larger size or another kind, such as backtracker."
        )
    while True:
        lattice = Lattice(size)
        start, goals = lattice.at((0, 0)), [lattice.at(cell) for cell in centre(size)]
        _hollow(lattice, goals)
        _carve_passages(lattice, start, dice)
        spare = _spare_walls(lattice, start, goals)
        if not _cut_centre_loose(lattice, goals[0], spare):
            continue
        _add_loops(lattice, spare, dice)
        _open_farthest_door(lattice, start, goals)
        if has_several_routes(maze := lattice.maze()):
            return maze


def _hollow(lattice: Lattice, goals: list[int]) -> None:
    for cell, step in product(goals, lattice.steps):
        lattice.squares[cell] = OPEN
        if cell + 2 * step in goals:
            lattice.carve(cell, step)


def _carve_passages(lattice: Lattice, start: int, dice: Dice) -> None:
    """Depth first, with a taste for the straights and staircases that fast mice are built for."""
    north = lattice.steps[0]
    stack = [(lattice.carve(start, north), north, north)]
    while stack:
        cell, last, before_last = stack[-1]
        steps = (*lattice.steps, last, before_last, before_last)
        if fresh := [step for step in steps if lattice.squares[cell + 2 * step] == SOLID]:
            step = dice.pick(fresh)
            stack.append((lattice.carve(cell, step), step, last))
        else:
            stack.pop()


def _distances(lattice: Lattice, start: int) -> dict[int, int]:
    moves, queue = {start: 0}, [start]
    for cell in queue:
        for step in lattice.steps:
            if lattice.squares[cell + step] == OPEN and cell + 2 * step not in moves:
                moves[cell + 2 * step] = moves[cell] + 1
                queue.append(cell + 2 * step)
    return moves


class _Wall(NamedTuple):
    posts: tuple[int, int]
    shortcut: int
    """The moves saved by walking through it."""


def _spare_walls(lattice: Lattice, start: int, goals: list[int]) -> dict[int, _Wall]:
    """The walls that belong neither to the start nor to the centre."""
    north, east = lattice.steps[:2]
    moves, kept, spare = _distances(lattice, start), {start, *goals}, {}
    for cell, step in lattice.inner_walls():
        wall, beyond, along = cell + step, cell + 2 * step, east if step == north else north
        if lattice.squares[wall] == SOLID and kept.isdisjoint((cell, beyond)):
            spare[wall] = _Wall((wall - along, wall + along), abs(moves[cell] - moves[beyond]))
    return spare


def _leaves_no_bare_post(lattice: Lattice, wall: _Wall) -> bool:
    return all(len(lattice.walls_at(post)) > 1 for post in wall.posts)


def _cut_centre_loose(lattice: Lattice, goal: int, spare: dict[int, _Wall]) -> bool:
    """Break the one chain of walls from the centre to the outer wall, which a follower needs."""
    post = goal - sum(lattice.steps[:2])
    came_by, queue = {post: 0}, [post]
    for post in queue:
        if any(lattice.squares[post + step] == OUTSIDE for step in lattice.steps):
            break
        for step in lattice.walls_at(post):
            if post + 2 * step not in came_by:
                came_by[post + 2 * step] = step
                queue.append(post + 2 * step)
    chain = []
    while step := came_by[post]:
        chain.append(post - step)
        post -= 2 * step
    links = [wall for wall in chain if wall in spare and _leaves_no_bare_post(lattice, spare[wall])]
    if links:
        lattice.squares[min(links, key=lambda wall: spare[wall].shortcut)] = OPEN
    return bool(links)


def _add_loops(lattice: Lattice, spare: dict[int, _Wall], dice: Dice) -> None:
    """Open only modest shortcuts, so that the routes stay long and are hard to choose between."""
    width, height = lattice.size
    loops = width * height // CELLS_PER_LOOP
    for square in dice.shuffled(list(spare)):
        wall = spare[square]
        useful = lattice.squares[square] == SOLID and 3 < wall.shortcut < width + height
        if loops and useful and _leaves_no_bare_post(lattice, wall):
            lattice.squares[square] = OPEN
            loops -= 1


def _open_farthest_door(lattice: Lattice, start: int, goals: list[int]) -> None:
    moves = _distances(lattice, start)
    doors = {goal - 2 * step: step for goal, step in product(goals, lattice.steps)}
    doorstep = max(doors, key=lambda cell: moves.get(cell, -1))
    lattice.carve(doorstep, doors[doorstep])
