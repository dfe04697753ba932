"""New mazes from a seed. A kind, size and seed give the same maze in every release."""

from dataclasses import replace
from numbers import Integral

from tremaux.robot.compass import Size
from tremaux.robot.errors import InputError, suggest
from tremaux.sim.generators.contest import contest
from tremaux.sim.generators.lattice import Dice
from tremaux.sim.generators.textbook import backtracker, braided, kruskal, wilson
from tremaux.sim.maze import MAX_SIDE, Maze

KINDS = {
    "contest": contest,
    "backtracker": backtracker,
    "wilson": wilson,
    "kruskal": kruskal,
    "braided": braided,
}


def generate_maze(kind: str = "contest", size: int | Size = 16, seed: int = 0) -> Maze:
    """A new maze that runs from (0, 0) to the centre.

    `kind` is `contest` (legal under the classic rules), `backtracker`, `wilson` or `kruskal`
    (one route between any two cells), or `braided` (no dead ends). `size` is the number of cells
    along each side, or (width, height).
    """
    name = str(kind).strip().lower()
    if name not in KINDS:
        raise InputError(f"there is no kind of maze called {kind!r}. {suggest(name, KINDS)}")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"a seed is a whole number, 0 or more, not {seed!r}.")
    width, height = _size(size)
    maze = KINDS[name]((width, height), Dice(int(seed)))
    return replace(maze, name=f"{name} {width}x{height} seed {seed}")


def _size(size: object) -> Size:
    sides = size if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2 or not all(isinstance(side, Integral) for side in sides):
        raise InputError(f"a size is a whole number or (width, height), not {size!r}.")
    width, height = (int(side) for side in sides)
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InputError(f"a maze has 1 to {MAX_SIDE} cells a side, not {width} x {height}.")
    return width, height
