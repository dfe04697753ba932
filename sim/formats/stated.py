"""What a file says in so many words, such as `Start: 0,0` or `0 = wall`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from tremaux.robot.compass import Cell
from tremaux.robot.errors import InputError
from tremaux.sim.formats.options import settle
from tremaux.sim.formats.reading import Line, Reading
from tremaux.sim.maze import Maze

START_WORDS = ("start", "entry", "entrance", "source", "begin")
GOAL_WORDS = ("goal", "end", "exit", "finish", "target", "destination")

_PAIR = r"(-?\d{1,9})(?:\s*[,;]\s*|\s+)(-?\d{1,9})(?![.\d]*\d)"
LABELLED = re.compile(
    rf"""[\s#/*"]*\b({"|".join(START_WORDS + GOAL_WORDS)})(?:[ _]?(?:pos|position|point|cell))?"""
    rf"""[\s:=,;"(\[{{]+{_PAIR}(?![,;\s]+\d)""",
    re.IGNORECASE,
)
BARE = re.compile(rf"[\s(\[]*{_PAIR}[\s)\],;]*")
_WALL_IS = re.compile(
    r"""(?<![\w.])([01])['"]? ?(?:=|->|:|is|are|means|represents) ?(?:an? )?"""
    r"(?:walls?|blocked|obstacles?)\b",
    re.IGNORECASE,
)

Order = Literal["row, column", "x, y"]
Square = tuple[int, int]
"""A place in a table: its line, then its item in that line."""


class Stated(NamedTuple):
    role: str
    pair: tuple[int, int]
    where: str
    order: Order | None = None


def role_of(word: str) -> str:
    return "start" if word.lower().startswith(START_WORDS) else "goal"


def declared_wall(notes: str) -> dict[str, str]:
    """A legend with the digit that the notes call the wall, if they call only one that."""
    digits = set(_WALL_IS.findall(notes))
    return {"wall": digits.pop()} if len(digits) == 1 else {}


def stated_in(notes: Sequence[Line], order: Order | None = None) -> list[Stated]:
    """Labelled pairs, or failing those the two bare pairs among the notes."""
    labelled = [
        Stated(role_of(found[1]), (int(found[2]), int(found[3])), f"line {number}", order)
        for number, text in notes
        if LABELLED.match(text[:200])
        for found in LABELLED.finditer(text[:200])
    ]
    bare = [(number, found) for number, text in notes if (found := BARE.fullmatch(text[:200]))]
    if labelled or len(bare) != 2:
        return labelled
    return [
        Stated(role, (int(found[1]), int(found[2])), f"line {number}", order)
        for role, (number, found) in zip(("start", "goal"), bare, strict=True)
    ]


def locate(
    stated: Sequence[Stated],
    maze: Maze,
    cell_of: Callable[[Square], Cell | None],
    reading: Reading,
    lines_are_rows: bool = True,
) -> tuple[list[Cell], list[Cell]]:
    """The starts and the goals. `cell_of` gives None for a square outside the table."""

    def cell(end: Stated, order: Order) -> Cell | None:
        is_swapped = ((end.order or order) == "x, y") == lines_are_rows
        return cell_of(end.pair[::-1] if is_swapped else end.pair)

    def is_floor(cell: Cell | None) -> bool:
        return cell is not None and (maze.solid is None or not maze.solid[cell])

    orders: tuple[Order, ...] = ("row, column", "x, y")
    given = {end: getattr(reading.options, end.role) for end in stated}
    # An option that picks one reading of a pair settles the other pairs too.
    picked = [o for o in orders if any(at and cell(end, o) == at for end, at in given.items())]
    stated = [end for end in stated if given[end] is None]
    ways = {order: [cell(end, order) for end in stated] for order in orders}
    possible = [order for order in orders if all(map(is_floor, ways[order]))]
    possible = [order for order in possible if order in picked] or possible
    for end, first, second in zip(stated, *ways.values(), strict=True):
        said = f"{end.where}: the {end.role} {end.pair[0]},{end.pair[1]}"
        if not possible and not is_floor(first):
            problem = "in a wall" if first else f"outside the {maze.width} x {maze.height} maze"
            raise InputError(f"{said} is {problem}. Mend it, or {_lower(settle(end.role, 'X,Y'))}")
        if len(possible) == 2 and first != second:
            raise InputError(
                f"{said} could be row, column or x, y. {settle(end.role, first, second)}"
            )
    cells: dict[str, list[Cell]] = {"start": [], "goal": []}
    for end, found in zip(stated, ways[possible[0]], strict=True):
        assert found is not None
        cells[end.role].append(found)
        order = end.order or possible[0]
        reading.assume(f"{end.where} gives the {end.role} as {order}, counted from 0: {found}")
    return cells["start"], cells["goal"]


def _lower(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
