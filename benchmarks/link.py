"""Moves through a damaged line: `python -m benchmarks.link`.

The real host drives an ideal robot on a simulated clock. The line drops, flips or inserts 2% of
the bytes each way, and repeats a tenth of the frames. Each 10,000 moves get a new link and maze.
"""

import argparse

from tests.firmware_bridge.link.wire import wander_through_faults

_MOVES_A_LINK = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=1_000_000)
    moves = parser.parse_args().moves
    runs = [
        wander_through_faults(min(_MOVES_A_LINK, moves - first), seed)
        for seed, first in enumerate(range(0, moves, _MOVES_A_LINK))
    ]
    done, faults = map(sum, zip(*runs, strict=True))
    print(f"{done:,} of {moves:,} moves ran exactly once, through {faults:,} byte faults")
    raise SystemExit(done != moves)


if __name__ == "__main__":
    main()
