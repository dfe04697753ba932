"""Files with a line for each cell: mms's num format, `x y N E S W`, and pyamaze's CSV."""

import re
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.errors import InputError
from tremaux.sim.formats.endpoints import Square, endpoints_in, worded
from tremaux.sim.formats.masks import BITS, COLUMNS, ROWS, USUAL_BITS, Layout, read_masks
from tremaux.sim.formats.reading import HEAD, Line, Reading, check_size, line_at, lines_of, quote
from tremaux.sim.maze import Maze

_PADDING = ' \t,;"()'
_GAP = f"[{_PADDING}]"
_CELL = rf"{_GAP}*+([0-9]{{1,9}}+){_GAP}++([0-9]{{1,9}}+)((?:{_GAP}++[01]){{4}}){_GAP}*+$"
_RECORD = re.compile(f"^{_CELL}", re.MULTILINE)
_RECORDS = re.compile(
    rf"(?>{_GAP}*+(?:[0-9]{{1,9}}+{_GAP}++[0-9]{{1,9}}+(?:{_GAP}++[01]){{4}}{_GAP}*+)?(?:\n|\Z))*+"
)
_BLOCKS = re.compile(rf"^(?=.*[01])(?:{_GAP}*+\w\b){{6}}{_GAP}*+$", re.MULTILINE)
_SPACES = str.maketrans(_PADDING, " " * len(_PADDING))


def is_cell_list(text: str) -> bool:
    """Whether the lines are cells, and not the rows of a block maze six squares wide."""
    records = list(islice(_RECORD.finditer(text, 0, HEAD), 64))
    cells = {(int(record[1]), int(record[2])): re.findall("[01]", record[3]) for record in records}
    if not records or "(" in records[0][0]:
        return bool(records)
    if len(cells) < 0.8 * len(records):
        return False
    if len(cells) > 6:
        return True
    # Few lines prove little, so they must also be walled in, with no rows of blocks among them.
    if any(not _RECORD.match(row[0]) for row in _BLOCKS.finditer(text, 0, HEAD)):
        return False
    width, height = (max(axis) + 1 for axis in zip(*cells, strict=True))
    if cells.get((0, 0), [])[2:] != ["1", "1"]:
        return False
    if max(width, height) > 2:
        return next(iter(cells)) == (0, 0) or len(cells) == width * height
    if width == 1:
        return all(walls[3] == "1" for walls in cells.values())
    corner = cells.get((width - 1, height - 1), [])
    return len(cells) == width * height and corner[:2] == ["1", "1"]


def read_cell_list(text: str, reading: Reading, format: str = "num") -> Maze:
    first = _RECORD.search(text, 0, HEAD)
    if first is None:
        raise InputError("no line has the form `x y N E S W`.")
    is_pyamaze = "(" in first[0]
    origin = int(is_pyamaze)
    tail = list(_RECORD.finditer(text, max(0, len(text) - 200)))
    for record in tail[-1:]:  # refuse an oversized maze before parsing it
        check_size(int(record[1]) + 1 - origin, int(record[2]) + 1 - origin)
    above = lines_of(text[: first.start()])[:-1]
    header = re.findall("[a-z]+", " ".join(line.text[:200] for line in above).lower())
    sides = _sides(above, "EWNS" if is_pyamaze else USUAL_BITS) if format == "num" else USUAL_BITS
    end = _end_of_records(text, first.start(), above, reading)
    records = np.fromstring(text[first.start() : end].translate(_SPACES), np.int32, sep=" ")
    records = records.reshape(-1, 6)

    def line_of(index: int) -> str:
        found = next(islice(_RECORD.finditer(text, first.start()), index, None))
        return f"line {line_at(text, found.start())}"

    if not is_pyamaze and records[:, :2].min(axis=0).tolist() == [1, 1]:
        origin = 1
        reading.assume("the file counts cells from 1")
    cells = records[:, :2] - origin
    if cells.min() < 0:
        raise InputError(f"{line_of(int(cells.min(axis=1).argmin()))}: cells count from 1 here.")
    shape = int(cells[:, 0].max()) + 1, int(cells[:, 1].max()) + 1
    check_size(*shape)
    order = np.full(shape, -1, np.int32)
    order[cells[:, 0], cells[:, 1]] = np.arange(len(cells))
    weights = np.array([1 << USUAL_BITS.index(side) for side in sides], np.int32)
    masks: NDArray[np.uint8] = (records[:, 2:] @ weights).astype(np.uint8)
    if (repeated := masks[order[cells[:, 0], cells[:, 1]]] != masks).any():
        index = int(repeated.argmax())
        again = line_of(int(order[tuple(cells[index])]))
        raise InputError(f"{again}: this cell was given other walls on {line_of(index)}.")
    if order.min() < 0:
        a, b = (int(index) + origin for index in np.unravel_index(order.argmin(), shape))
        raise InputError(
            f"{line_of(len(cells) - 1)}: the list ends here without cell ({a}, {b}). "
            "The file is cut off or has lost a line."
        )

    def place(square: Square) -> str:
        return line_of(int(order[square]))

    read = partial(read_masks, masks[order], reading=reading, place=place)
    if is_pyamaze:
        return read("pyamaze-csv", layouts=(ROWS,), is_named=True, usual=_pyamaze)
    if format == "num":
        return read(format, is_named=True)
    ends = endpoints_in(worded(reading.notes))
    axis = next((word for word in header if word in ("row", "col", "column", "x", "y")), None)
    rows, columns = (ROWS, Layout("S", "W")), (COLUMNS, Layout("W", "N"))
    return read(
        format,
        declared=[end._replace(pair=(end.pair[0] - origin, end.pair[1] - origin)) for end in ends],
        layouts=(COLUMNS, ROWS) if axis is None else rows if axis in ("row", "y") else columns,
        are_rows=None if axis is None else axis == "row",
        is_named=format == "side-list",
        gaps_allowed=(0, 2),
    )


def _pyamaze(maze: Maze) -> tuple[Maze, str]:
    goal = 0, maze.height - 1
    return replace(maze, start=(maze.width - 1, 0), goals=(goal,)), f"{goal}, as in pyamaze"


def _sides(above: list[Line], usual: str) -> str:
    """The order of the four columns of walls. A header that names them is taken from `above`."""
    for line in above[::-1]:
        words = re.findall("[a-z]+", line.text[:200].lower())
        sides = "".join(f"?{USUAL_BITS}"[BITS.get(word, 0).bit_length()] for word in words[-4:])
        if sorted(sides) == sorted(USUAL_BITS):
            above.remove(line)
            return sides
    return usual


def _end_of_records(text: str, start: int, above: list[Line], reading: Reading) -> int:
    found = _RECORDS.match(text, start)
    assert found is not None
    rest = text[found.end() : found.end() + HEAD]
    below = lines_of(rest, line_at(text, found.end()))
    filled = [line for line in above if line.text.strip(_PADDING)]
    for line in below[:1] + filled[-1:]:
        is_numbers = re.fullmatch(rf"[\d{_PADDING}]+", line.text)
        is_size = line in filled and len(re.findall(r"\d+", line.text)) <= 2
        if (is_numbers and not is_size) or _RECORD.search(rest):
            raise InputError(
                f"line {line.number}: expected a cell and its walls, like the other lines, not "
                f"{quote(line.text.strip())}. The file is cut off or damaged."
            )
    reading.skip(above + below)
    return found.end()
