"""A start or goal that a file declares, such as `Start: 0,0`, and the cell that it means."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from tremaux.robot.compass import Cell, inside
from tremaux.robot.errors import InputError
from tremaux.sim.formats.options import advise
from tremaux.sim.formats.reading import Line, Reading
from tremaux.sim.maze import Maze

Order = Literal["row, column", "x, y"]
Square = tuple[int, int]
"""A place in a table: its line, then its item in that line."""

START_NAMES = "start|entry|entrance|source|src|begin"
GOAL_NAMES = "goal|end|exit|finish|target|destination|dest"
END_NAME = rf"({START_NAMES}|{GOAL_NAMES})s?(?:[ _]?(?:position|pos|point|cell|node|location))?s?"

_PAIR = r"""(-?\d{1,9})['"]?(?:\s*[,;]\s*|\s+)['"]?(-?\d{1,9})(?!\.\d|[^\W_])"""
_ONLY_PAIR = rf"{_PAIR}(?![,;\s]+\d)"
BARE_PAIR = re.compile(rf"[\s(\[]*{_PAIR}[\s)\],;]*")
LABELLED_PAIR = re.compile(rf"""[\s#/*"]*\b{END_NAME}[\s:=,;"'(\[{{]+{_ONLY_PAIR}""", re.I)
_PAIR_TYPE = r"(?:(?:new [\w<>\[\]]+|[\w.:]*(?:point|pair|node|cell|pos|coord|vec|array)\w*)\s*)"
_ASSIGNED = re.compile(
    rf"""\b{END_NAME}['"]?\s*[:=]\s*{_PAIR_TYPE}?"""
    rf"""[(\[{{]['"\s]*{_ONLY_PAIR}|\b{END_NAME}\s*[:=]\s*{_ONLY_PAIR}""",
    re.I,
)
_COORDINATE = re.compile(
    rf"\b{END_NAME}[_.]?(row|r|column|col|c|x|y)\s*[:=]?\s*(\d{{1,9}})\s*(?:[,;)]|$)", re.I
)
_VALUE = r"(\d+|[(\[][\d, ]+[)\]])"
_TWO_AT_ONCE = re.compile(rf"\b(\w+), ?([\w.]+) ?= ?{_VALUE}, ?{_VALUE}")


class Endpoint(NamedTuple):
    """A start or goal as the file declares it, such as `Start: 0,2`."""

    role: str
    pair: tuple[int, int]
    where: str
    order: Order | None = None


def role_of(name: str) -> str:
    return "start" if re.match(START_NAMES, name, re.I) else "goal"


def endpoints_in(notes: Sequence[Line], order: Order | None = None) -> list[Endpoint]:
    """The named starts and goals, or failing those the two bare pairs among the notes."""
    # `start, end = (0, 0), (4, 4)` is two assignments.
    notes = [Line(n, _TWO_AT_ONCE.sub(r"\1 = \3; \2 = \4", text[:200])) for n, text in notes]
    if named := [*_named_pairs(notes, order), *_named_coordinates(notes)]:
        return list({(end.role, end.pair): end for end in named}.values())
    bare = [(number, found) for number, text in notes if (found := BARE_PAIR.fullmatch(text))]
    if len(bare) != 2:
        return []
    return [
        Endpoint(role, (int(found[1]), int(found[2])), f"line {number}", order)
        for role, (number, found) in zip(("start", "goal"), bare, strict=True)
    ]


def _named_pairs(notes: Sequence[Line], order: Order | None) -> Iterator[Endpoint]:
    for number, text in notes:
        for found in (LABELLED_PAIR if LABELLED_PAIR.match(text) else _ASSIGNED).finditer(text):
            name, first, second = filter(None, found.groups())
            yield Endpoint(role_of(name), (int(first), int(second)), f"line {number}", order)


def _named_coordinates(notes: Sequence[Line]) -> Iterator[Endpoint]:
    """Pairs that come in halves, such as `startRow = 0` and `startCol = 2`."""
    halves: dict[tuple[str, str], int] = {}
    for number, text in notes:
        for name, axis, value in _COORDINATE.findall(text.rstrip()):
            role = role_of(name)
            halves[role, axis[0].lower()] = int(value)
            # Programs often index their rows with x, so x and y settle no order.
            for first, second in "rc", "xy":
                if (role, first) in halves and (role, second) in halves:
                    pair = halves.pop((role, first)), halves.pop((role, second))
                    order: Order | None = "row, column" if first == "r" else None
                    yield Endpoint(role, pair, f"line {number}", order)


def worded(notes: Iterable[Line]) -> list[Line]:
    """The notes that have letters. Bare numbers beside code or a drawing are no start or goal."""
    return [note for note in notes if re.search("[a-zA-Z]", note.text)]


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
