"""What explorers make of 2% wrong readings: `python benchmarks/noise.py [FOLDER]`."""

from itertools import pairwise

from contest_mazes import contest_mazes

import tremaux
from tremaux.robot.compass import heading_between

WRONG = 0.02
SEEDS = 2


def main() -> None:
    mazes = [maze for maze, _ in contest_mazes()]
    print(f"{len(mazes)} mazes, {SEEDS} runs each, {WRONG:.0%} of readings wrong")
    print("explorer  sensors      goal  true route  shortest  moves x noiseless")
    for name in "flood", "prove", "tremaux", "stack":
        noiseless = SEEDS * sum(tremaux.run(name, maze).moves for maze in mazes)
        for rear in True, False:
            reached = true = shortest = moves = 0
            for seed, maze in enumerate(mazes * SEEDS):
                robot = tremaux.GridRobot(
                    maze, false_wall=WRONG, missed_wall=WRONG, seed=seed, rear_sensor=rear
                )
                result = tremaux.run(name, robot)
                moves += result.moves
                reached += result.outcome == "goal"
                route = result.route or []
                if route and not any(
                    maze.wall(a, heading_between(a, b)) for a, b in pairwise(route)
                ):
                    true += 1
                    shortest += len(route) - 1 == maze.shortest_moves
            shares = (f"{count / SEEDS / len(mazes):10.2%}" for count in (reached, true, shortest))
            print(f"{name:10}{3 + rear:7}{' '.join(shares)}{moves / noiseless:12.2f}", flush=True)


if __name__ == "__main__":
    main()
