"""Tell a file's format from its content."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from tremaux.robot.errors import InputError
from tremaux.sim.formats.options import ReadOptions
from tremaux.sim.formats.text import decode, tidy
from tremaux.sim.maze import Maze


def read(data: str | bytes, options: ReadOptions) -> Maze:
    text = tidy(data) if isinstance(data, str) else decode(data)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) > 2 and lines[0][0] in "o+" and len({len(line) for line in lines}) == 1:
        page = np.array([list(line) for line in lines])[::-1].T
        maze = Maze.from_edges(page[4::4, 1::2] != " ", page[2::4, 2::2] != " ")
        marks, starts, goals, kind = page[2::4, 1::2], ["S"], ["G"], "posts-text"
    else:
        rows = [re.findall(r"\w", line) for line in lines]
        if len({len(row) for row in rows}) != 1 or not rows[0]:
            raise InputError("this is no maze in a known format.")
        maze = Maze.from_blocks(np.array(rows) == (options.wall or "1"))
        marks, starts, goals, kind = np.array(rows)[::-1].T, ["S", "2"], list("GF34"), "block-csv"
    start = [(x, y) for x, y in np.argwhere(np.isin(marks, starts))] or [maze.start]
    found = tuple((x, y) for x, y in np.argwhere(np.isin(marks, goals))) or maze.goals
    return replace(maze, start=options.start or start[0], goals=found, format=kind)
