"""Mazes written as text."""

import re

import numpy as np
from numpy.typing import NDArray

from tremaux.sim.drawing import posts_text
from tremaux.sim.maze import EAST, NORTH, Maze


def num_text(maze: Maze) -> str:
    """mms's list of cells: `x y N E S W`."""
    sides = [" ".join(str(mask >> bit & 1) for bit in range(4)) for mask in range(16)]
    return "".join(
        "".join(f"{x} {y} {sides[mask]}\n" for y, mask in enumerate(column.tolist()))
        for x, column in enumerate(maze.walls)
    )


def c_array(maze: Maze) -> str:
    """Flat at 16 x 16, as contest firmware expects. Any other size is indexed [x][y]."""
    name = re.sub(r"\W+", "_", maze.name.rsplit(".", 1)[0], flags=re.ASCII).strip("_")
    name = f"maze_{name[:40]}".rstrip("_").lower() if name.lower() != "maze" else "maze"
    values = [f"0x{mask:02X}" for mask in range(16)]
    columns = [", ".join(values[mask] for mask in column.tolist()) for column in maze.walls]
    if maze.size == (16, 16):
        shape, index = "[256]", "[16 * x + y]"
    else:
        shape, index = f"[{maze.width}][{maze.height}]", "[x][y]"
        columns = [f"{{{column}}}" for column in columns]
    drawing = posts_text(maze) if max(maze.size) <= 32 else ""
    return (
        f"/*\n{drawing}Cell (x, y) is {name}{index}, counted from the south-west corner.\n"
        "A set bit is a wall: north 1, east 2, south 4, west 8.\n*/\n"
        f"const unsigned char {name}{shape} = {{\n"
        + "".join(f"    {column},\n" for column in columns)
        + "};\n"
    )


FLOOR, WALL, START, GOAL = range(4)


def blocks(maze: Maze) -> NDArray[np.uint8]:
    """The maze as rows of squares, north first. A thin wall gets a square, as does each post."""
    if maze.solid is not None:
        squares, pitch = maze.solid.astype(np.uint8), 1
    else:
        squares, pitch = np.full((2 * maze.width + 1, 2 * maze.height + 1), WALL, np.uint8), 2
        squares[1::2, 1::2] = FLOOR
        squares[2::2, 1::2] = maze.walls & EAST > 0
        squares[1::2, 2::2] = maze.walls & NORTH > 0
    for mark, cells in (GOAL, maze.goals), (START, [maze.start]):
        for x, y in cells:
            squares[pitch * x + pitch - 1, pitch * y + pitch - 1] = mark
    return squares.T[::-1]


def block_csv(maze: Maze) -> str:
    """1 for a wall and 0 for floor, with S and G."""
    squares = blocks(maze)
    page = np.full((len(squares), 2 * squares.shape[1]), ord(","), np.uint8)
    page[:, ::2] = np.frombuffer(b"01SG", np.uint8)[squares]
    page[:, -1] = ord("\n")
    return page.tobytes().decode("ascii")
