"""Mazes that come a line at a time: drawings of thin walls, and tables."""

from __future__ import annotations

import re

from tremaux.robot.errors import InputError
from tremaux.sim.formats.find_posts import find_drawing
from tremaux.sim.formats.posts import read_posts
from tremaux.sim.formats.reading import Line, Reading, too_large
from tremaux.sim.maze import MAX_SIDE, Maze

_MAX_LINES = 8 * MAX_SIDE
_LONGEST_LINE = 64 * MAX_SIDE
# What a serial monitor or the opening of a program's string puts before a row.
_PREFIX = re.compile(
    r"""\[?\d\d:\d\d:\d\d[.:]\d{3}\]?(?: ?->| >)? |[\w .:]+= ?r?(?:"{3}|'{3})(?=[^\\\s])"""
)
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")


def numbered_lines(text: str) -> list[Line]:
    if (count := text.count("\n")) > _MAX_LINES:
        count = (text := text.rstrip()).count("\n")
    if count > _MAX_LINES:
        raise too_large(f"it has {count + 1:,} lines")
    lines = text.split("\n")
    if (longest := max(map(len, lines))) > _LONGEST_LINE:
        raise too_large(f"one of its lines has {longest:,} characters")
    return [Line(number, _unwrapped(line)) for number, line in enumerate(lines, 1)]


def _unwrapped(line: str) -> str:
    if "\x1b" in line:
        line = _COLOUR.sub("", line)
    if prefix := _PREFIX.match(line[:80]):
        line = line[prefix.end() :]
    for quotes in '"""', "'''":
        row, found, _ = line.partition(quotes)
        if found and row.strip() and "=" not in row:
            return row
    return line


def read_lines(lines: list[Line], reading: Reading) -> Maze:
    may_be_posts = reading.options.format in (None, "posts")
    if may_be_posts and (drawing := find_drawing(lines, reading)):
        return read_posts(drawing, reading)
    from tremaux.sim.formats.extract import find_table
    from tremaux.sim.formats.grids import read_table
    from tremaux.sim.formats.rows import find_delimiter, split_rows
    from tremaux.sim.formats.words import with_words

    delimiter = find_delimiter(lines)
    rows = split_rows(lines, delimiter)
    if may_be_posts and delimiter:  # a drawing with a character in each cell of a spreadsheet
        undone = [Line(row.number, row.text if row.is_prose else row.symbols) for row in rows]
        if drawing := find_drawing(undone, reading):
            return read_posts(drawing, reading)
    if reading.options.format == "posts":
        raise InputError("no line looks like the northern wall of a drawing: `o---o` or `+---+`.")
    rows = with_words(rows, delimiter, reading) if delimiter else rows
    table = find_table(rows, delimiter, reading)
    if not delimiter:
        return read_table(table, "block-chars", "hex-grid", reading)
    block_format = "block-spaced" if delimiter == " " else "block-csv"
    mask_format = "udacity-mask" if table.has_size_line else "mask-table"
    return read_table(table, block_format, mask_format, reading)
