"""Decide whether a table holds blocks or wall masks."""

from __future__ import annotations

from tremaux.robot.errors import InputError
from tremaux.sim.formats.blocks import read_blocks
from tremaux.sim.formats.masks import (
    ROWS,
    USUAL_LAYOUTS,
    Masks,
    look_like_masks,
    masks_of,
    read_masks,
)
from tremaux.sim.formats.reading import Reading
from tremaux.sim.formats.table import Table
from tremaux.sim.maze import Maze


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
    masks = None if options.format == "blocks" else masks_of(table)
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
