"""Whether both emulators print the same for generated sketches: `python -m benchmarks.widths`."""

import argparse

from tests.emulators.native.generated import sketch
from tests.emulators.running import board_for, run


def printed(seed: int, emulator: str) -> list[str]:
    with board_for(sketch(seed), emulator) as board:
        return run(board, 0.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200, help="sketches")
    count = parser.parse_args().count
    same = lines = 0
    for seed in range(count):
        native, avr = printed(seed, "native"), printed(seed, "avr")
        same, lines = same + (native == avr and avr[-1] == "end"), lines + len(avr)
        for number, (ours, chips) in enumerate(zip(native, avr, strict=False), 1):
            if ours != chips:
                print(f"Seed {seed}, line {number}: {ours} natively, {chips} in simavr")
    print(f"{same} of {count} sketches printed the same, {lines} lines in all")


if __name__ == "__main__":
    main()
