"""How well and how fast the firmware searches on the model: `python -m benchmarks.physics`.

Give it a folder of contest mazes, or it generates them. It takes evenly spaced solvable ones. A
run is clean if `flood` reaches the goal, the robot is truly there, and it touched no wall. The
defaults have 2% wheel mismatch, 5% sensor noise and a start off by 3 mm and 2 degrees.
"""

import argparse
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import tremaux
from tremaux.backends.firmware import firmware_processor
from tremaux.backends.physics import PhysicsRobot
from tremaux.robot.description import RobotDescription
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.ukmarsbot import UKMARSBOT

NOISES = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5)


@dataclass
class Tally:
    clean: int = 0
    simulated_s: float = 0.0
    cpu_s: float = 0.0


def choose_mazes(folder: Path | None, count: int) -> list[tremaux.Maze]:
    if folder is None:
        return [tremaux.generate_maze("contest", size=16, seed=seed) for seed in range(count)]
    mazes = [m for m in map(tremaux.load_maze, sorted(folder.glob("*.txt"))) if m.shortest_moves]
    return [mazes[index * len(mazes) // count] for index in range(count)]


def search(firmware: str, mazes: list[tremaux.Maze], profile: RobotDescription) -> Tally:
    tally = Tally()
    for seed, maze in enumerate(mazes):
        # Either wheel may be the larger.
        flawed = profile.changed(wheel_mismatch=profile.flaws.wheel_mismatch * (-1) ** seed)
        model = Model(maze, flawed, seed)
        with closing(PhysicsRobot(model, firmware_processor(firmware, model))) as robot:
            began = time.process_time()
            result = tremaux.run("flood", robot, tremaux.Mission(max_moves=1000))
            tally.cpu_s += time.process_time() - began
        tally.simulated_s += model.seconds
        tally.clean += result.outcome == "goal" and model.cell in maze.goals and not model.touches
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--firmware", choices=("micropython", "avr"), default="micropython")
    parser.add_argument("--count", type=int, default=100, help="mazes at the default noise")
    parser.add_argument("--sweep", type=int, default=20, help="mazes for the other trials")
    arguments = parser.parse_args()
    firmware, profile = arguments.firmware, UKMARSBOT

    tally = search(firmware, choose_mazes(arguments.folder, arguments.count), profile)
    speed = tally.simulated_s / tally.cpu_s
    print(f"{tally.clean} of {arguments.count} clean, at {speed:.0f} x real time", flush=True)

    mazes = choose_mazes(arguments.folder, arguments.sweep)
    rolling, stopping = (
        search(firmware, mazes, profile.changed(roll_on=roll_on)).simulated_s
        for roll_on in (True, False)
    )
    print(f"rolling on takes {1 - rolling / stopping:.1%} less time than stopping in every cell")
    for noise in NOISES:
        clean = search(firmware, mazes, profile.changed(sensor_noise=noise)).clean
        print(f"{noise:.0%} sensor noise: {clean} of {len(mazes)} clean", flush=True)
        if clean <= len(mazes) / 2:
            break


if __name__ == "__main__":
    main()
