"""A cell's sides in letters or words, such as `NE` or `top left`, and grids of them."""

from __future__ import annotations

import csv
import re
from functools import lru_cache

import numpy as np

from tremaux.robot.errors import InputError
from tremaux.sim.formats.masks import ROWS, read_masks
from tremaux.sim.formats.notes import endpoints_in
from tremaux.sim.formats.reading import Line, Reading, too_large
from tremaux.sim.maze import MAX_SIDE, Maze

_NAMES = ("north top up n t u", "east right e r", "south bottom down s b d", "west left w l")
BITS = {name: 1 << bit for bit, names in enumerate(_NAMES) for name in names.split()}
_SEVERAL = re.compile(r"\b(?:[nesw][-_|+]*){2,4}\b|\b[udlrtb]{2,4}\b|north|left", re.I)
_MAX_ROWS = 1 << 20
"""Of lines and of lists, each of which may be a row."""
_LIST = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})]")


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
    lines, number, offset = [], 1, 0
    for found in _LIST.finditer(text):
        number, offset = number + text.count("\n", offset, found.start()), found.start()
        lines.append(Line(number, found[1].strip().removesuffix(",")))
    everything = [Line(*line) for line in enumerate(text.split("\n"), 1)]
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
