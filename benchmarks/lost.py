"""How well a lost robot is told from one that misreads: `python -m benchmarks.lost`.

Slips are of each kind in turn, and every other robot has no rear sensor.
`--physics N` adds N physics runs at up to 40% sensor noise, judged by where the body ends.
"""

import argparse
import random
from collections import Counter

import tremaux
from tests.robot.slipping import SLIPS, Slipping

EXPLORERS = "tremaux", "stack", "flood", "prove", "fastest"
CASES = (True, 0), (True, 0.02), (False, 0.005), (False, 0.02), (False, 0.05)
"""Whether the robot slips, and the share of its readings that are wrong."""


def trial(seed: int, slips: bool, noise: float, with_layout: bool) -> str:
    draw = random.Random(seed)
    maze = tremaux.generate_maze("contest", draw.choice((6, 8, 12, 16)), seed)
    explorer = EXPLORERS[seed % len(EXPLORERS)]
    mission = tremaux.Mission(size=maze.size, stop_at_goal=True)
    slip_at = draw.randint(1, tremaux.run(explorer, maze, mission).moves) if slips else None
    robot = Slipping(maze, slip_at, noise, seed, SLIPS[seed % len(SLIPS)], bool(seed % 2))
    result = tremaux.run(explorer, robot, mission, maze=maze if with_layout else None)
    if result.outcome == "goal" and robot.cell not in maze.goals:
        warned = result.dead_reckoning or "unconfirmed" in result.message
        return "false goal, with a caveat" if warned else "false goal"
    return "lost" if result.outcome == "robot_fault" else result.outcome


def physics(runs: int) -> Counter[str]:
    tally: Counter[str] = Counter()
    for seed in range(runs):
        maze = tremaux.generate_maze("contest", 6, seed)
        robot = tremaux.simulate_physics(maze, {"sensor_noise": 0.1 * (1 + seed % 4)}, seed)
        result = tremaux.run("flood", robot, tremaux.Mission(max_moves=100))
        elsewhere = result.solved and robot.model.cell not in maze.goals
        tally["solved with the body elsewhere" if elsewhere else result.outcome] += 1
        tally["of the faults, found lost"] += "is lost" in result.message
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--first-seed", type=int, default=10_000)
    parser.add_argument("--physics", type=int, default=0)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.runs)
    for with_layout in (True, False) if seeds else ():
        for slips, noise in CASES:
            tally = Counter(trial(seed, slips, noise, with_layout) for seed in seeds)
            shares = ", ".join(f"{name} {n / len(seeds):.1%}" for name, n in tally.most_common())
            print(f"layout {with_layout!s:5}  slip {slips!s:5}  misreads {noise:4.1%}:  {shares}")
    if arguments.physics:
        print(f"physics: {dict(physics(arguments.physics))}")


if __name__ == "__main__":
    main()
