"""How fast mazes are read and made: `python benchmarks/maze_files.py`.

Times are CPU seconds. Reading is set against numpy.loadtxt, and generating against mazelib if
that is installed.
"""

import io
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

import numpy as np

from tremaux.sim.formats import dump_maze, parse_maze
from tremaux.sim.generators import KINDS, generate_maze


def cpu_s(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def reading() -> None:
    small, large = (generate_maze("backtracker", side) for side in (250, 1000))
    print("read      250 x 250  1000 x 1000  growth for 16 times the cells")
    for format in "text", "num", "c", "csv", "png":
        times = [cpu_s(partial(parse_maze, dump_maze(maze, format))) for maze in (small, large)]
        print(f"{format:8}{times[0]:9.3f} s{times[1]:11.3f} s{times[1] / times[0]:8.1f}")
    digits = dump_maze(large, "csv").replace(b"S", b"2").replace(b"G", b"3")
    peer_s = cpu_s(lambda: np.loadtxt(io.BytesIO(digits), np.uint8, delimiter=","))
    print(f"CSV to a maze takes {cpu_s(partial(parse_maze, digits)) / peer_s:.1f} x numpy.loadtxt")


def generating(side: int = 200) -> None:
    times = {kind: cpu_s(partial(generate_maze, kind, side)) for kind in KINDS}
    print(f"generate {side} x {side}:", ", ".join(f"{k} {s:.2f} s" for k, s in times.items()))
    if find_spec("mazelib"):
        from mazelib.generate.BacktrackingGenerator import BacktrackingGenerator

        peer_s = cpu_s(BacktrackingGenerator(side, side).generate)
        print(f"backtracker takes {times['backtracker'] / peer_s:.2f} x mazelib's time")
    print(f"backtracker 1000 x 1000: {cpu_s(partial(generate_maze, 'backtracker', 1000), 1):.1f} s")


if __name__ == "__main__":
    reading()
    generating()
