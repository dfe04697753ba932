"""How many pictures of mazes are read rightly: `python -m benchmarks.maze_pictures`.

Each is drawn in a random mix of the styles in tests/sim/formats/importers/pictures.py. The reader
was developed on seeds below 1200.
"""

import time
from collections import Counter

import numpy as np

from tests.sim.formats.importers.pictures import draw, example, tiled_example
from tremaux import InputError, Maze, parse_maze


def thin_example(seed: int) -> tuple[Maze, bytes]:
    maze, style, gaps = example(seed)
    return maze, draw(maze, style, gaps)


def outcome(seed: int, maze: Maze, picture: bytes) -> str:
    try:
        found = parse_maze(picture)
    except InputError:
        return "refused"
    if found != maze:
        print(f"seed {seed} is misread")
        return "other start or goal" if np.array_equal(found.walls, maze.walls) else "other walls"
    return "right"


if __name__ == "__main__":
    for kind, make in ("thin walls", thin_example), ("blocks with grid lines", tiled_example):
        seeds, began = range(1200, 1400), time.process_time()
        counts = Counter(outcome(seed, *make(seed)) for seed in seeds)
        print(f"{kind}:", ", ".join(f"{count} {name}" for name, count in counts.most_common()))
        print(f"{(time.process_time() - began) / len(seeds):.2f} CPU s to draw and read each")
