"""Maze files: any kind in, told by its content, and the common kinds out."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from tremaux.robot.errors import InputError
from tremaux.sim.formats.options import ReadKeywords, from_keywords
from tremaux.sim.formats.options import ReadOptions as ReadOptions
from tremaux.sim.formats.text import StrPath, read_bytes
from tremaux.sim.formats.write_text import posts_text as posts_text
from tremaux.sim.maze import Maze

MAX_BYTES = 160 * 2**20


def load_maze(path: StrPath, **options: Unpack[ReadKeywords]) -> Maze:
    """The maze in a file of any known format. The options are those of `ReadOptions`.

    Raises InputError if the file is missing, damaged, ambiguous or no maze.
    """
    from tremaux.sim.formats.detect import read

    settings = from_keywords(options)
    data = read_bytes(path, MAX_BYTES)
    try:
        return replace(read(data, settings), name=Path(path).name)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_maze(data: str | bytes, **options: Unpack[ReadKeywords]) -> Maze:
    """The maze in a drawing, or in the content of a file. Otherwise like `load_maze`."""
    from tremaux.sim.formats.detect import read

    return read(data, from_keywords(options))
