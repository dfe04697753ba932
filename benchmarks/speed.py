"""How fast Trémaux's method runs, and how it scales: `python benchmarks/speed.py`.

It is set against mazelib's Trémaux solver (`pip install mazelib`) in the same mazes. A move is
from one cell to the next, and times are CPU seconds. The memory figures need Linux or macOS.
"""

import random
import subprocess
import sys
import time
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

import tremaux

# The two take short turns, so that a busy spell slows both. The median of the turns counts.
ROUNDS, TURNS = 25, 4


def as_blocks(maze: tremaux.Maze) -> NDArray[np.int8]:
    grid = np.ones((2 * maze.width + 1, 2 * maze.height + 1), np.int8)
    grid[1::2, 1::2] = 0
    grid[1::2, 2::2], grid[2::2, 1::2] = maze.walls & 1, maze.walls >> 1 & 1
    return grid


def tremaux_rate(mazes: list[tremaux.Maze]) -> float:
    mazes = [replace(maze) for maze in mazes]  # copies, so that nothing about them is cached
    began = time.process_time()
    moves = sum(tremaux.run("tremaux", maze).moves for maze in mazes)
    return moves / (time.process_time() - began)


def mazelib_rate(mazes: list[tremaux.Maze]) -> float:
    from mazelib.solve.Tremaux import Tremaux  # type: ignore

    tasks = [(as_blocks(m), (1, 1), tuple(2 * n + 1 for n in m.goals[0])) for m in mazes]
    began = time.process_time()
    moves = sum(len(Tremaux().solve(*task)[0]) // 2 for task in tasks)
    return moves / (time.process_time() - began)


def against_mazelib() -> None:
    print("\nmoves per CPU second      tremaux    mazelib  ratio")
    for kind, side, count in ("contest", 16, 20), ("backtracker", 16, 20), ("wilson", 50, 2):
        random.seed(0)  # mazelib breaks ties at random
        rates = []
        for first in range(0, count * ROUNDS, count):
            mazes = [tremaux.generate_maze(kind, side, first + n) for n in range(count)]
            rates += [(tremaux_rate(mazes), mazelib_rate(mazes)) for _ in range(TURNS)]
        ours, theirs = np.median(rates, axis=0)
        ratio = np.median([a / b for a, b in rates])
        print(f"{f'{kind} {side} x {side}':22}{ours:11,.0f}{theirs:11,.0f}{ratio:7.2f}")


def tour(side: int) -> None:
    """Walk every passage twice. It runs in a process of its own, so that the peak is its own."""
    import resource

    def peak_bytes() -> int:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return peak if sys.platform == "darwin" else 1024 * peak

    # Each cell opens north or east. Such a maze takes next to no memory to make.
    east = np.random.default_rng(0).integers(0, 2, (side, side), np.uint8).astype(bool)
    east[:, -1], east[-1, :] = False, True
    maze = tremaux.Maze.from_edges(east, ~east)
    repeats, before, began = max(1, 300_000 // side**2), peak_bytes(), time.process_time()
    for _ in range(repeats):
        moves = tremaux.run("tremaux", maze, tremaux.Mission(goal=None)).moves
    cpu_us, grown = 1e6 * (time.process_time() - began) / repeats, peak_bytes() - before
    row = f"{f'{side} x {side}':14}{moves:10,}{cpu_us / moves:11.2f}{grown / moves:14.0f}"
    print(f"{row}{peak_bytes() / 2**20:9.0f}")


def main() -> None:
    print("whole maze         moves  us a move  bytes a move  peak MB", flush=True)
    for side in 100, 300, 1000:
        subprocess.run([sys.executable, __file__, str(side)], check=True)
    if find_spec("mazelib"):  # last, since a new process inherits this one's peak
        against_mazelib()
    else:
        print("mazelib is not installed, so there is no peer to compare with.")


if __name__ == "__main__":
    if sys.argv[1:]:
        tour(int(sys.argv[1]))
    else:
        main()
