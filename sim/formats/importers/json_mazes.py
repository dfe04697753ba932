"""JSON, which has no standard for mazes: cells with named sides, masks, or blocks."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from tremaux.robot.errors import InputError
from tremaux.sim.formats.endpoints import (
    BARE_PAIR,
    END_NAME,
    Endpoint,
    Order,
    endpoints_in,
    role_of,
)
from tremaux.sim.formats.importers.grids import read_grid, read_table
from tremaux.sim.formats.importers.rows import symbols_of
from tremaux.sim.formats.importers.sides import mask_of
from tremaux.sim.formats.importers.table import Table
from tremaux.sim.formats.importers.wall_tables import NOT_READ
from tremaux.sim.formats.masks import BITS, ROWS, read_masks
from tremaux.sim.formats.posts import read_posts
from tremaux.sim.formats.reading import (
    HEAD,
    Line,
    Reading,
    check_item_count,
    check_size,
    clean_lines,
    listed,
    no_maze,
    quote,
)
from tremaux.sim.maze import Maze

_BEGINNING = re.compile(
    r"""^[ \t]*+((?:\[\s*+){0,2}\{\s*+"(?:[^"\n]*+"\s*+:|[^"\n]*+"?\s*\Z)|\[\s*+\[\s*+\[)""", re.M
)
_MAX_OBJECTS, _MAX_STRINGS = 2_000_000, 8_000_000
_GRID_KEYS = ("maze", "grid", "cells", "map", "layout", "board", "matrix", "tiles", "walls")
_SIDES_KEY = re.compile(r"walls?|(open_?)?(sides|directions)|open(ings)?|exits|passages|doors")
_END_KEY = re.compile(END_NAME)
_WALL_LIST_KEY = re.compile(r"horiz|vertical|^[hv]_?walls|^walls_?[hv]$")
_NO_MAZE_KEY = re.compile("visit|seen|explor|solution|solved|path|route|dist|cost|weight|flood")
# What may stand before or after a coordinate's name, as in `PosX` or `row_index`.
_COORDINATE_WORDS = re.compile(
    r"position|pos|coordinate|coord|location|loc|index|idx|cell|grid|[\W_]"
)
_COORDINATES: dict[tuple[str, str], Order] = {
    ("row", "col"): "row, column",
    ("row", "column"): "row, column",
    ("r", "c"): "row, column",
    ("i", "j"): "row, column",
    ("x", "y"): "x, y",
}


def find_json(text: str) -> int | None:
    """Where a JSON document of objects begins. Plain nested lists are read as array literals."""
    head = text[:HEAD]
    found = _BEGINNING.search(head) if "{" in head or "[" in head else None
    return found.start(1) if found else None


def read_json(text: str, start: int, reading: Reading) -> Maze:
    document = _parse(text, start)
    grids = list(_grids(document, "", {}, depth=0))
    if not grids:
        raise no_maze("it is JSON, but holds no list of rows or cells")
    key, grid, parent = min(grids, key=_preference)
    is_pairs = key in ("walls", "obstacles") and isinstance(grid[0], list) and len(grid[0]) == 2
    if is_pairs or _WALL_LIST_KEY.search(key):
        raise no_maze(f"the JSON key {quote(key)} lists walls, and not rows of cells")
    _refuse_equal_tables(key, grid, grids)
    if len(grids) > 1:
        reading.assume(f"the maze is under the key {quote(key)}")
    declared = _endpoints(parent) or (
        _endpoints(_lowered(document)) if isinstance(document, dict) else []
    )
    if isinstance(grid[0], dict):
        grid = _rows_of_cells(grid, parent)
    if not all(isinstance(row, list | str) and row for row in grid):
        raise no_maze(f"the JSON list {quote(key)} is not a list of rows")
    check_size(max(map(len, grid)), len(grid))
    sides = [mask_of(cell) if isinstance(cell, str) else None for row in grid[:9] for cell in row]
    is_named = None not in sides and any(mask and mask.bit_count() > 1 for mask in sides)
    if is_named or isinstance(grid[0][0], dict | list):
        return _read_cells(grid, declared, reading)
    if all(isinstance(row, str) for row in grid) and "|" in "".join(grid[:2]):
        lines = clean_lines("\n".join(grid))
        return read_posts(lines, reading) or read_grid(lines, reading)
    table = Table.from_rows([row if isinstance(row, str) else _row(row, reading) for row in grid])
    table.declared = declared
    return read_table(table, "json-blocks", "json-mask", reading)


def _parse(text: str, start: int) -> Any:
    check_item_count(text)
    if (count := text.count("{") + text.count("[")) > _MAX_OBJECTS:
        raise InputError(f"it has {count:,} lists and objects, and the limit is {_MAX_OBJECTS:,}.")
    if (count := text.count('"') // 2) > _MAX_STRINGS:
        raise InputError(f"it has {count:,} strings, and the limit is {_MAX_STRINGS:,}.")
    if "True" in text or "TRUE" in text:  # as Python or a spreadsheet would spell them
        text = text.lower()
    try:
        return json.JSONDecoder().raw_decode(text, start)[0]
    except json.JSONDecodeError as error:
        is_cut = text.find("}", error.pos) < 0 and text.find("]", error.pos) < 0
        cause = "it ends too soon, so the file is cut off" if is_cut else error.msg.lower()
        raise InputError(f"line {error.lineno}: the JSON is broken: {cause}.") from None
    except (RecursionError, ValueError):
        raise no_maze("its JSON is nested too deeply, or has a number that is too long") from None


def _lowered(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in mapping.items()}


Grid = tuple[str, list[Any], dict[str, Any]]
"""A list that may be the maze, with its key and the object that holds it."""


def _grids(value: Any, key: str, parent: dict[str, Any], depth: int) -> Iterator[Grid]:
    if isinstance(value, list) and value and isinstance(value[0], list | dict | str):
        is_words = isinstance(value[0], str) and key not in _GRID_KEYS and value[0].isalpha()
        if not _END_KEY.fullmatch(key) and not is_words:
            yield key, value, parent
    elif isinstance(value, list) and (width := _width(parent)) and len(value) > max(width, 2):
        yield key, _in_rows(value, width), parent
    elif isinstance(value, str) and key in _GRID_KEYS and "\n" in value.strip():
        yield key, [line.text for line in clean_lines(value) if line.text], parent
    elif isinstance(value, dict) and value and all(map(_pair, value)):
        yield key, [{"at": at, "walls": cell} for at, cell in value.items()], parent
    elif isinstance(value, dict) and depth < 3:
        lowered = _lowered(value)
        for name, item in lowered.items():
            yield from _grids(item, name, lowered, depth + 1)


def _width(mapping: dict[str, Any]) -> int | None:
    width = next((mapping[key] for key in ("cols", "columns", "width") if key in mapping), None)
    return width if type(width) is int and width > 0 else None


def _in_rows(items: list[Any], width: int) -> list[list[Any]]:
    check_size(width, len(items) // width)
    return [items[first : first + width] for first in range(0, len(items), width)]


def _preference(grid: Grid) -> tuple[int, int]:
    key, rows, _ = grid
    rank = _GRID_KEYS.index(key) if key in _GRID_KEYS else len(_GRID_KEYS)
    return rank, -len(rows) * len(rows[0])


def _refuse_equal_tables(key: str, grid: list[Any], grids: list[Grid]) -> None:
    """Refuse to choose between tables of one size, unless a key says which is the maze."""
    if key in _GRID_KEYS or not isinstance(grid[0], list):
        return
    for other, rows, _ in grids:
        is_table = rows is not grid and isinstance(rows[0], list) and not _NO_MAZE_KEY.search(other)
        if is_table and max(abs(len(rows) - len(grid)), abs(len(rows[0]) - len(grid[0]))) <= 1:
            raise InputError(
                f"the JSON keys {quote(key)} and {quote(other)} hold tables of one size. If one "
                f"is the whole maze, name it 'maze'. {NOT_READ}"
            )


def _row(row: list[Any], reading: Reading) -> str:
    return symbols_of(["[]" if isinstance(v, list | dict) else str(v) for v in row], reading)


def _whole(value: Any) -> int | None:
    found = isinstance(value, int | float | str) and re.fullmatch(r"(-?\d{1,9})(\.0)?", str(value))
    return int(found[1]) if found else None


@lru_cache(maxsize=256)
def _coordinate_name(key: str) -> str:
    return _COORDINATE_WORDS.sub("", key[:40].lower())


def _keys_of(cell: Any) -> str:
    if not isinstance(cell, dict) or not cell:
        return "no keys"
    return "the keys " + listed([quote(key) for key in islice(cell, 20)], 8)


def _pair(value: Any) -> tuple[tuple[int, int], Order | None] | None:
    candidates: list[tuple[Any, Any, Order | None]] = []
    if isinstance(value, list) and len(value) == 2:
        candidates = [(value[0], value[1], None)]
    elif isinstance(value, str) and (found := BARE_PAIR.fullmatch(value[:40])):
        candidates = [(found[1], found[2], None)]
    elif isinstance(value, dict):
        keys = {_coordinate_name(key): item for key, item in value.items()} | _lowered(value)
        candidates = [(keys.get(a), keys.get(b), order) for (a, b), order in _COORDINATES.items()]
    for first, second, order in candidates:
        if (a := _whole(first)) is not None and (b := _whole(second)) is not None:
            return (a, b), order
    return None


def _endpoints(mapping: dict[str, Any]) -> list[Endpoint]:
    declared = []
    for key, value in mapping.items():
        if _END_KEY.fullmatch(key) and (isinstance(value, list | dict) or _pair(value)):
            for item in [value] if _pair(value) or isinstance(value, dict) else value:
                if (found := _pair(item)) is None:
                    raise InputError(f"the key {quote(key)} should hold a row and a column.")
                declared.append(Endpoint(role_of(key), found[0], f"the key {quote(key)}", found[1]))
    numbers = [Line(0, f"{key} = {value}") for key, value in mapping.items() if type(value) is int]
    return declared or [end._replace(where="the JSON") for end in endpoints_in(numbers)]


def _rows_of_cells(cells: list[Any], parent: dict[str, Any]) -> list[list[Any]]:
    """One long list of cells, in rows by their coordinates or by the given width."""
    placed: dict[tuple[int, ...], Any] = {}
    for cell in cells:
        places = (cell, *cell.values()) if isinstance(cell, dict) else ()
        if found := next(filter(None, map(_pair, places)), None):
            place = found[0][::-1] if found[1] == "x, y" else found[0]
            if place in placed:
                raise InputError(f"the JSON lists the cell {found[0]} twice. Keep one.")
            placed[place] = cell
    if not placed:
        if (width := _width(parent)) is None:
            raise no_maze(
                f"its JSON objects have {_keys_of(cells[0])}. A cell's place is read from the "
                "whole numbers under x and y, row and col, r and c, or i and j, or from its order "
                "if a key width stands beside the list"
            )
        return _in_rows(cells, width)
    origin, (bottom, right) = min(map(min, placed)), map(max, zip(*placed, strict=True))
    rows, columns = range(origin, bottom + 1), range(origin, right + 1)
    if not len(rows) * len(columns) == len(placed) == len(cells) or origin not in (0, 1):
        raise InputError(
            f"the JSON lists {len(cells)} cells, with coordinates from {origin} to "
            f"{max(bottom, right)}, but they do not fill {len(columns)} x {len(rows)} places "
            "counted from 0 or 1. A cell is lost, or the coordinates are not in cells."
        )
    if origin and _endpoints(parent):
        raise no_maze("its JSON counts cells from 1, so its start and goal are in doubt")
    return [[placed[row, column] for column in columns] for row in rows]


def _mask(cell: Any) -> int | None:
    """A cell's sides in the usual bits, whether it names them or lists them clockwise."""
    if isinstance(cell, str):
        return mask_of(cell)
    if isinstance(cell, list):
        if all(isinstance(side, str) for side in cell):
            return mask_of(" ".join(cell))
        if len(cell) == 4 and all(side in (0, 1) for side in cell):
            return sum(int(side) << bit for bit, side in enumerate(cell))
    elif isinstance(cell, dict):
        sides = {}
        for key, value in _lowered(cell).items():
            if _SIDES_KEY.fullmatch(key) and isinstance(value, list | dict | str):
                return _mask(value)
            name = key if key in BITS else re.sub("has|wall|open|_", "", key)
            if name in BITS and value in (0, 1):
                sides[BITS[name]] = value
        if len(sides) == 4:
            return sum(bit for bit, is_set in sides.items() if is_set)
    return None


def _no_sides(row: int, column: int, cells: list[Any]) -> InputError:
    why = f"row {row + 1}, cell {column + 1} does not name its four sides"
    if isinstance(cells[column], dict):
        why += (
            f". It has {_keys_of(cells[column])}, but the sides are read from true or false under "
            "north, east, south and west, or top, right, bottom and left, or from a list "
            "under walls"
        )
    return no_maze(why)


def _read_cells(grid: list[Any], declared: list[Endpoint], reading: Reading) -> Maze:
    masks = np.zeros((len(grid), len(grid[0])), np.uint8)
    for index, row in enumerate(grid):
        if len(row) != len(grid[0]):
            raise InputError(f"row {index + 1} has {len(row)} cells, but row 1 has {len(grid[0])}.")
        try:
            values = [_mask(cell) for cell in row]
        except RecursionError:
            raise no_maze("its JSON is nested too deeply") from None
        if None in values:
            raise _no_sides(index, values.index(None), row)
        masks[index] = np.array(values)
    first = grid[0][0]
    sides = _lowered(first).get("walls") if isinstance(first, dict) else first
    return read_masks(
        masks,
        "json-cells",
        reading,
        lambda square: f"row {square[0] + 1}, cell {square[1] + 1}",
        declared=declared,
        layouts=(ROWS,),
        is_named=not (isinstance(sides, list) and sides and not isinstance(sides[0], str)),
        gaps_allowed=range(3),
    )
