"""The sketch of `tremaux init --text` on the physics: `python -m benchmarks.text_robot`.

The real host drives it by the starter's config, on the simulator's clock, in generated mazes.
"""

import argparse
from contextlib import closing
from dataclasses import replace

import tremaux
from tests.firmware_bridge.link.wire import Wire
from tremaux.config import load_config, read_sections
from tremaux.config.fill import SHIPPED
from tremaux.emulators.processor import Processor
from tremaux.programs.kinds import open_program
from tremaux.sim.physics.model import Model

_KIT = SHIPPED / "starter" / "text"
_KINDS = "backtracker", "wilson", "kruskal", "braided"


class _Board:
    def __init__(self, program: Processor, model: Model, wire: Wire) -> None:
        self._program, self._model, self._wire = program, model, wire

    def exchange(self, data: bytes, wait_s: float) -> bytes:
        printed = self._program.step(data) if data else b""
        while self._model.seconds < self._wire.now_s:
            printed += self._program.step()
        return printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--size", type=int, default=5)
    given = parser.parse_args()
    sections = read_sections(_KIT / "tremaux.yaml")
    backend = load_config({"robot": sections["robot"]}).robot
    for explorer in "tremaux", "stack":
        solved = untouched = false_goals = 0
        for seed in range(100, 100 + given.count):
            maze = tremaux.generate_maze(_KINDS[seed % len(_KINDS)], given.size, seed)
            maze = replace(maze, goals=((given.size - 1,) * 2,))
            model, wire = Model(maze, backend.model, seed), Wire(line_baud=backend.baud)
            with (
                closing(open_program(_KIT / "text_robot", model)) as program,
                wire.open(_Board(program, model, wire), backend) as robot,
            ):
                result = tremaux.run(explorer, robot, maze=maze)
            is_there = model.cell in maze.goals
            solved += result.solved and is_there
            untouched += result.solved and is_there and not model.touches
            false_goals += result.solved and not is_there
        print(
            f"{explorer}: {solved} of {given.count} truly at the goal, {untouched} of them "
            f"untouched; {false_goals} false goals"
        )


if __name__ == "__main__":
    main()
