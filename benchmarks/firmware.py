"""The UKMARSBOT sketch in simavr, behind a port: `python -m benchmarks.firmware`.

These are the trials of the firmware tests at full length. For its searches of whole mazes, run
`python -m benchmarks.physics --firmware avr --count 5 --sweep 5`.
"""

import argparse
import tempfile
from contextlib import closing
from pathlib import Path

from tests.firmware_bridge.firmware.bench import Bench, corridor, flash_image
from tests.firmware_bridge.firmware.trials import reset_and_resume, walk_through_faults
from tremaux.backends.firmware import firmware_processor
from tremaux.firmware_bridge.export.sources import sources
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.ukmarsbot import UKMARSBOT


def size_and_braking() -> None:
    model = Model(corridor(16), UKMARSBOT)
    with closing(firmware_processor("avr", model)) as board:
        bench = Bench(board, model)
        for speed in 400, 800:
            bench.greet()
            model.place((0, 0), model.maze.heading)
            bench.start(f"MOVE A 15 {speed}")
            bench.poll(1)
            at_mm = model.y_mm
            bench.send("STOP")
            bench.run(1)
            print(f"STOP at {speed} mm/s takes {model.y_mm - at_mm:.0f} mm")
        flash = len(flash_image(sources("arduino")))
        print(f"{flash} bytes of flash; {board.ram_used()} of RAM, stack included", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=1000)
    parser.add_argument("--resets", type=int, default=20)
    arguments = parser.parse_args()
    size_and_braking()

    asked, entered, faults, touches = walk_through_faults("avr", arguments.moves)
    verdict = "each ran exactly once" if entered == asked else "SOME DID NOT RUN EXACTLY ONCE"
    print(f"{len(asked) - 1} moves, {faults} byte faults: {verdict}; {touches} touches", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        runs = [reset_and_resume("avr", Path(folder), n) for n in range(arguments.resets)]
    detected, resumed = sum(run[0] for run in runs), sum(run[1] for run in runs)
    print(f"{len(runs)} resets in mid-move: {detected} detected, {resumed} resumed to the goal")


if __name__ == "__main__":
    main()
