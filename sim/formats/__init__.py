"""Maze files. The format of one that is read is detected from its content.

This package holds the writers, and the readers of formats that have a definition: `posts`, `maz`
and `num`. The readers that must guess are in `importers`.
"""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from tremaux.files import StrPath, read_bytes, within_memory
from tremaux.robot.errors import InputError, InputWarning
from tremaux.sim.drawing import posts_text as posts_text
from tremaux.sim.formats.options import ReadKeywords, from_keywords
from tremaux.sim.formats.options import ReadOptions as ReadOptions
from tremaux.sim.formats.reading import MAX_MAZE_BYTES, warnings_about
from tremaux.sim.formats.writing import WRITERS as WRITERS
from tremaux.sim.formats.writing import dump_maze as dump_maze
from tremaux.sim.formats.writing import losses as losses
from tremaux.sim.formats.writing import save_maze as save_maze
from tremaux.sim.maze import Maze


def load_maze(path: StrPath, **options: Unpack[ReadKeywords]) -> Maze:
    """Read a maze file, with a config's `maze` keys as options.

    Raises InputError if the file is missing, damaged, ambiguous or no maze. Gives an InputWarning
    if it reads as blocks what may be thin walls.
    """
    from tremaux.sim.formats.detect import read

    settings = from_keywords(options)
    content = [read_bytes(path, MAX_MAZE_BYTES)]
    try:
        with within_memory("it"):
            maze = read(content.pop(), settings)  # popped, so that the reader can free the bytes
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for warning in warnings_about(maze):
        warnings.warn(f"{path}: {warning}", InputWarning, stacklevel=2)
    return replace(maze, name=Path(path).name)


def parse_maze(data: str | bytes, **options: Unpack[ReadKeywords]) -> Maze:
    """Like `load_maze`, for text or bytes."""
    from tremaux.sim.formats.detect import read

    if not isinstance(data, str | bytes):
        raise InputError(f"parse_maze takes text or bytes, not a {type(data).__name__}.")
    if len(data) > MAX_MAZE_BYTES:
        raise InputError(f"the maze is larger than the limit of {MAX_MAZE_BYTES >> 20} MB.")
    with within_memory("the maze"):
        maze = read(data, from_keywords(options))
    for warning in warnings_about(maze):
        warnings.warn(warning, InputWarning, stacklevel=2)
    return maze
