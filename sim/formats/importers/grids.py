"""Grids of symbols: find one in a file's lines, and decide whether it holds blocks or masks."""

from tremaux.robot.errors import InputError
from tremaux.sim.formats.importers.blocks import read_blocks
from tremaux.sim.formats.importers.extract import find_table
from tremaux.sim.formats.importers.rows import find_delimiter, split_rows, with_words
from tremaux.sim.formats.importers.table import Table
from tremaux.sim.formats.masks import (
    ROWS,
    USUAL_LAYOUTS,
    Masks,
    look_like_masks,
    read_masks,
)
from tremaux.sim.formats.posts import read_posts
from tremaux.sim.formats.reading import Line, Reading
from tremaux.sim.maze import Maze


def read_grid(lines: list[Line], reading: Reading) -> Maze:
    delimiter = find_delimiter(lines)
    rows = split_rows(lines, delimiter)
    if delimiter:  # it may be posts text with a character in each cell of a spreadsheet
        joined = [Line(row.number, row.text if row.is_prose else row.symbols) for row in rows]
        if maze := read_posts(joined, reading):
            return maze
    if reading.options.format == "posts":
        raise InputError("no line looks like the northern wall of a drawing: `o---o` or `+---+`.")
    rows = with_words(rows, delimiter, reading) if delimiter else rows
    table = find_table(rows, delimiter, reading)
    if not delimiter:
        return read_table(table, "block-chars", "hex-grid", reading)
    block_format = "block-spaced" if delimiter == " " else "block-csv"
    mask_format = "udacity-mask" if table.has_size_line else "mask-table"
    return read_table(table, block_format, mask_format, reading)


def read_table(table: Table, block_format: str, mask_format: str, reading: Reading) -> Maze:
    words = {stand_in: word for word, stand_in in reading.words.items()}
    table.symbols = [words.get(symbol, symbol) for symbol in table.symbols]
    masks = _as_masks(table, reading)
    if masks is None:
        return read_blocks(table, block_format, reading)
    return read_masks(
        masks,
        mask_format,
        reading,
        lambda square: f"{table.place(square[0])}, item {square[1] + 1}",
        declared=table.declared,
        layouts=(ROWS, *USUAL_LAYOUTS) if mask_format == "hex-grid" else USUAL_LAYOUTS,
        gaps_allowed=(0, 2),
    )


def _as_masks(table: Table, reading: Reading) -> Masks | None:
    options = reading.options
    masks = None if options.format == "blocks" else table.as_masks()
    if options.format == "masks" or (options.bits and options.format is None):
        if masks is None:
            raise InputError("wall masks must be hex digits, or numbers from 0 to 255.")
        return masks
    # The four corners of a maze differ, unless it is narrow or its cells are mostly shut.
    beyond_blocks = [symbol for symbol in table.symbols if symbol not in ("0", "1")]
    is_varied = len(beyond_blocks) >= 4 or len(beyond_blocks) == len(table.symbols)
    is_varied |= any(symbol.isdigit() and len(symbol) > 1 for symbol in beyond_blocks)
    if masks is None or not is_varied or masks.max() < 5:
        return None
    return masks if look_like_masks(masks) else None
