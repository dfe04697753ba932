"""How many pictures of thin walls are read rightly: `python -m benchmarks.maze_pictures`.

Each is drawn in a random mix of the styles in tests/sim/formats/pictures.py. The reader was
developed on seeds below 1200.
"""

import time
from collections import Counter

import numpy as np

from tests.sim.formats.pictures import draw, example
from tremaux import InputError, parse_maze


def outcome(seed: int) -> str:
    maze, style, gaps = example(seed)
    try:
        found = parse_maze(draw(maze, style, gaps))
    except InputError:
        return "refused"
    if found != maze:
        print(f"seed {seed}: {style}")
        return "other start or goal" if np.array_equal(found.walls, maze.walls) else "other walls"
    return "right"


if __name__ == "__main__":
    seeds, began = range(1200, 1400), time.process_time()
    print(
        ", ".join(f"{count} {name}" for name, count in Counter(map(outcome, seeds)).most_common())
    )
    print(f"{(time.process_time() - began) / len(seeds):.2f} CPU s to draw and read each")
