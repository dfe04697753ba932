"""A start or goal that a file gives in numbers, and the cell that it means."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from tremaux.robot.compass import Cell, inside
from tremaux.robot.errors import InputError
from tremaux.sim.formats.options import advise
from tremaux.sim.formats.reading import Reading
from tremaux.sim.maze import Maze

Order = Literal["row, column", "x, y"]
Square = tuple[int, int]
"""A place in a table: its line, then its item in that line."""


class Endpoint(NamedTuple):
    """A start or goal as the file declares it, such as `Start: 0,2`."""

    role: str
    pair: tuple[int, int]
    where: str
    order: Order | None = None


def locate(
    declared: Sequence[Endpoint],
    maze: Maze,
    cell_of: Callable[[Square], Cell | None],
    reading: Reading,
    lines_are_rows: bool = True,
) -> tuple[list[Cell], list[Cell]]:
    """The starts and the goals. `cell_of` gives None for a square outside the table."""

    def cell(end: Endpoint, order: Order) -> Cell | None:
        is_swapped = ((end.order or order) == "x, y") == lines_are_rows
        return cell_of(end.pair[::-1] if is_swapped else end.pair)

    def is_floor(cell: Cell | None) -> bool:
        return cell is not None and (maze.solid is None or not maze.solid[cell])

    orders: tuple[Order, ...] = ("row, column", "x, y")
    given = {end: getattr(reading.options, end.role) for end in declared}
    # An option that picks one reading of a pair settles the other pairs too.
    picked = [o for o in orders if any(at and cell(end, o) == at for end, at in given.items())]
    declared = [end for end in declared if given[end] is None]
    ways = {order: [cell(end, order) for end in declared] for order in orders}
    possible = [order for order in orders if all(map(is_floor, ways[order]))]
    possible = [order for order in possible if order in picked] or possible
    for end, first, second in zip(declared, *ways.values(), strict=True):
        said = f"{end.where}: the {end.role} {end.pair[0]},{end.pair[1]}"
        if not possible and not is_floor(first):
            problem = "in a wall" if first else f"outside the {maze.width} x {maze.height} maze"
            raise InputError(f"{said} is {problem}. Mend it, or {_lower(advise(end.role, 'X,Y'))}")
        if len(possible) == 2 and first != second:
            raise InputError(
                f"{said} could be row, column or x, y. {advise(end.role, first, second)}"
            )
    cells: dict[str, list[Cell]] = {"start": [], "goal": []}
    for end, found in zip(declared, ways[possible[0]], strict=True):
        assert found is not None
        cells[end.role].append(found)
        order = end.order or possible[0]
        reading.assume(f"{end.where} gives the {end.role} as {order}, counted from 0: {found}")
    return cells["start"], cells["goal"]


def refuse_endpoints(declared: Sequence[Endpoint], maze: Maze, reading: Reading) -> None:
    """Numbers beside a drawing may count from its top or its bottom, so they cannot be used."""
    if all(end.pair in (maze.goals if end.role == "goal" else [maze.start]) for end in declared):
        return
    for role, (first, second), where, _ in declared:
        if getattr(reading.options, role) is None:
            top = maze.height - 1
            ways = (first, second), (second, top - first), (first, top - second)
            cells = [cell for cell in dict.fromkeys(ways) if inside(cell, maze.size)]
            problem = "may count from the top or from the bottom"
            if not cells:
                problem = f"is outside the {maze.width} x {maze.height} maze"
            advice = advise(role, *cells) if cells else advise(role, "X,Y")
            raise InputError(f"{where}: the {role} {first},{second} {problem}. {advice}")


def _lower(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
