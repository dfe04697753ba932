"""The mazes that search.py and noise.py run on."""

import csv
import sys
from pathlib import Path

import tremaux

SHARED = Path(__file__).resolve().parents[2] / "shared" / "mazes" / "contest"


def contest_mazes() -> list[tuple[tremaux.Maze, int | None]]:
    """Each solvable maze, and the cells that KERISE's goal-first search drives in it.

    They are those of the reference.csv in the folder named on the command line, or in
    ../shared/mazes/contest. With neither they are generated, and KERISE's figure is None.
    """
    folder = Path(sys.argv[1]) if sys.argv[1:] else SHARED
    if not sys.argv[1:] and not folder.is_dir():
        print("There is no collection of mazes, so these are 100 generated ones.")
        return [(tremaux.generate_maze("contest", 16, seed), None) for seed in range(100)]
    with (folder / "reference.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["kerise_goal_first_total"]]
    return [
        (tremaux.load_maze(folder / row["file"]), int(row["kerise_goal_first_total"]))
        for row in rows
        if row["shortest_moves"]
    ]
