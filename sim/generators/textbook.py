"""Perfect mazes, which have one route between any two cells, and braided ones."""

from tremaux.robot.compass import Size
from tremaux.sim.generators.lattice import OPEN, OUTSIDE, SOLID, Dice, Lattice
from tremaux.sim.maze import Maze


def backtracker(size: Size, dice: Dice) -> Maze:
    """Depth-first search: long winding passages and few dead ends."""
    return _depth_first(size, dice).maze()


def _depth_first(size: Size, dice: Dice) -> Lattice:
    lattice = Lattice(size)
    squares, steps = lattice.squares, lattice.steps
    stack = [lattice.at((0, 0))]
    while stack:
        cell = stack[-1]
        if fresh := [step for step in steps if squares[cell + 2 * step] == SOLID]:
            stack.append(lattice.carve(cell, dice.pick(fresh)))
        else:
            stack.pop()
    return lattice


def wilson(size: Size, dice: Dice) -> Maze:
    """Loop-erased random walks: every perfect maze is equally likely."""
    lattice = Lattice(size)
    squares = lattice.squares
    squares[lattice.at((size[0] // 2, size[1] // 2))] = OPEN
    for first in lattice.cells():
        left_by: dict[int, int] = {}  # keeping only the last way out of a cell erases the loops
        cell = first
        while squares[cell] == SOLID:
            step = dice.pick(lattice.steps)
            if squares[cell + 2 * step] != OUTSIDE:
                left_by[cell] = step
                cell += 2 * step
        cell = first
        while cell in left_by:
            cell = lattice.carve(cell, left_by[cell])
    return lattice.maze()


def kruskal(size: Size, dice: Dice) -> Maze:
    """Walls fall in random order unless they would close a loop: many short dead ends."""
    lattice = Lattice(size)
    leader = {cell: cell for cell in lattice.cells()}

    def region(cell: int) -> int:
        while leader[cell] != cell:
            leader[cell] = leader[leader[cell]]
            cell = leader[cell]
        return cell

    for cell, step in dice.shuffled(lattice.inner_walls()):
        here, there = region(cell), region(cell + 2 * step)
        if here != there:
            leader[there] = here
            lattice.carve(cell, step)
    return lattice.maze()


def braided(size: Size, dice: Dice) -> Maze:
    """A depth-first maze with every dead end opened into a loop."""
    lattice = _depth_first(size, dice)
    for cell in lattice.cells():
        walls = lattice.walls_at(cell)
        inner = [step for step in walls if lattice.squares[cell + 2 * step] != OUTSIDE]
        if len(walls) == 3 and inner:
            dead_ends = [step for step in inner if len(lattice.walls_at(cell + 2 * step)) == 3]
            lattice.carve(cell, dice.pick(dead_ends or inner))
    return lattice.maze()
