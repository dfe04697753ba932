"""Whether random mazes read back as written: `python -m benchmarks.maze_round_trips [SEEDS]`.

Each seed gives a maze of thin walls and one of blocks, in every format that opens again.
"""

import sys
import warnings

from tests.sim.formats.random_mazes import random_maze, round_trip_faults
from tremaux.sim.formats import WRITERS

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 5000)
    for format in (name for name, writer in WRITERS.items() if writer.opens_again):
        wrong = 0
        for seed in seeds:
            for blocks in False, True:
                maze = random_maze(seed, blocks, (16, 16) if format == "maz" else None)
                if faults := round_trip_faults(maze, format):
                    print(f"{format}, seed {seed}, blocks {blocks}: {faults}")
                    wrong += 1
        print(f"{format}: {wrong} of {2 * len(seeds)} differ from what the writer says")
