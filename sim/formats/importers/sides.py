"""A cell's sides in letters or words, such as `NE` or `top left`, in a grid or a list of cells."""

import csv
import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

import numpy as np

from tremaux.robot.errors import InputError
from tremaux.sim.formats.endpoints import endpoints_in
from tremaux.sim.formats.masks import BITS, ROWS, read_masks
from tremaux.sim.formats.num import read_cell_list
from tremaux.sim.formats.reading import Line, Reading, lines_of, too_large, with_line_numbers
from tremaux.sim.maze import MAX_SIDE, Maze

_SEVERAL = re.compile(r"\b(?:[nesw][-_|+]*){2,4}\b|\b[udlrtb]{2,4}\b|north|left", re.I)
_MAX_ROWS = 1 << 20
"""Of lines and of lists, each of which may be a row."""
_LIST = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})]")
_ENTRY = re.compile(
    r"""^[ \t,;"'(\[]*+(?:(?:cell|x|row)[ =:(]*+)?(\d{1,4})(?:\.0+)?[ \t,;"]++"""
    r"(?:(?:y|col)[ =:]*+)?(\d{1,4})(?:\.0+)?\b(.{0,80})$",
    re.MULTILINE | re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def mask_of(text: str) -> int | None:
    """The sides that `text` names, in the usual bits, or None if it says anything else."""
    names = []
    for word in re.findall(r"[^\W_]+|#", text.lower()):
        is_letters = any(set(word) <= set(letters) for letters in ("nesw", "udlr", "tblr"))
        names += list(word) if is_letters else [] if word in ("none", "0") else [word]
    bits = {BITS.get(name, 0) for name in names}
    return sum(bits) if 0 not in bits and len(bits) == len(names) else None


def _masks_in(text: str) -> list[int | None]:
    text = text.replace("\n", " ").replace("'", '"').strip(" ")
    delimiter = next((each for each in ";,\t" if each in text.strip()), " ")
    text = text if delimiter == "\t" else text.strip()
    items = next(csv.reader([text[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
    masks = [mask_of(item) for item in items]
    if len(masks) > MAX_SIDE and all(masks[:MAX_SIDE]):
        raise too_large(f"a row has {len(masks)} cells or more")
    return masks


def read_side_grid(text: str, reading: Reading) -> Maze | None:
    """The maze, if the text is rows that name each cell's walls or open sides."""
    if len(_SEVERAL.findall(text, 0, 1 << 14)) < 3:
        return None
    if sum(map(text.count, "\n[{(")) > _MAX_ROWS:
        return None
    lists = with_line_numbers(_LIST.finditer(text))
    lines = [Line(number, found[1].strip().removesuffix(",")) for number, found in lists]
    everything = lines_of(text)
    for candidates in lines, everything:
        parsed = [(line, _masks_in(line.text)) for line in candidates]
        rows = [
            (line, row) for line, row in parsed if len(row) > 1 and None not in row and any(row)
        ]
        masks = [mask or 0 for _, row in rows for mask in row]
        if len(rows) > 1 and sum(mask.bit_count() > 1 for mask in masks) > len(masks) / 5:
            break
    else:
        return None
    first, last, width = rows[0][0].number, rows[-1][0].number, len(rows[0][1])
    for line, row in parsed:
        is_row = None not in row and len(row) == width
        if first <= line.number <= last and (None in row or any(row)) and not is_row:
            raise InputError(f"line {line.number}: expected the sides of {width} cells.")
    notes = [line for line in everything if not first <= line.number <= last]
    reading.skip(note for note in notes if re.search(r"\w", note.text))
    table = np.array(masks, np.uint8).reshape(len(rows), -1)
    return read_masks(
        table,
        "side-grid",
        reading,
        lambda square: f"line {rows[square[0]][0].number}, item {square[1] + 1}",
        declared=endpoints_in(notes),
        layouts=(ROWS,),
        is_named=True,
        gaps_allowed=(0, 2),
    )


@lru_cache(maxsize=4096)
def _entry(rest: str) -> tuple[str, int]:
    """The format in which the rest of a line gives a cell's sides, and their mask."""
    rest = re.sub(r"^\W*(?:walls?|open|mask)\b|\.0+\b", "", rest.lower())
    if (mask := mask_of(rest)) is not None:
        return "side-list" if mask else "", mask
    flags = re.sub(r"[\W_]", "", rest.replace("true", "1").replace("false", "0"))
    if re.fullmatch("[01]{4}", flags):
        return "num", int(flags[::-1], 2)
    if number := re.fullmatch(r"[^\w-]*(0?\d|1[0-5]|0x0?[0-9a-f])\W*", rest):
        return "mask-list", int(number[1], 16 if "x" in number[1] else 10)
    return "no cell", 0


def read_side_list(text: str, reading: Reading) -> Maze | None:
    """The maze, if each line is a cell with a mask, or with its sides in letters or words."""

    def lines(text: str) -> str:
        return re.sub(r"\], ?\[(?=\d)", "\n", text) if text.startswith("[[") else text

    entries = [(int(a), int(b), *_entry(rest)) for a, b, rest in _ENTRY.findall(lines(text[:4096]))]
    formats = Counter(entry[2] for entry in entries if entry[2])
    format = max(formats, key=formats.__getitem__, default="no cell")
    cells = [entry for entry in entries if entry[2] in (format, "")]
    # Rows of blocks or of masks may look alike, but their first two numbers do not count up.
    steps = [abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in pairwise(cells)]
    is_list = len({cell[:2] for cell in cells}) > max(6 if format == "num" else 3, 0.9 * len(cells))
    if format == "no cell" or not is_list or max(cell[3] for cell in cells) < 5:
        return None
    if format != "side-list" and steps.count(1) < len(steps) / 2:
        return None

    def as_num(found: re.Match[str]) -> str:
        kind, mask = _entry(found[3])
        is_size = found.start() == first and not kind and min(int(found[1]), int(found[2])) > 1
        if kind not in (format, "") or is_size:
            return found[0]
        return " ".join([found[1], found[2], *f"{mask:04b}"[::-1]])

    text = lines(text)
    first = next(
        found.start() for found in _ENTRY.finditer(text) if _entry(found[3])[0] in (format, "")
    )
    return read_cell_list(_ENTRY.sub(as_num, text), reading, format)
