"""Seeded mazes of every shape, and the check that each survives being written and read."""

import random
import re
from dataclasses import replace

import numpy as np

from tremaux.robot.compass import HEADINGS, centre
from tremaux.robot.errors import InputError
from tremaux.sim.formats import dump_maze, losses, parse_maze
from tremaux.sim.maze import Maze

NAMES = ["", "maze.txt", "start 1,2.txt", "wall=0 */ {1}.csv", "迷路"]


def random_maze(seed, blocks, size=None):
    dice, numbers = random.Random(seed), np.random.default_rng(seed)
    most = dice.choice([2, 4, 7, 7, 12, 20])
    size = size or (dice.randint(1, most), dice.randint(1, most))
    density = dice.choice([0, 0.1, 0.3, 0.5, 0.7, 0.9, 1])
    if blocks:
        solid = numbers.random(size[::-1]) < density
        rim = dice.choice([None, True, True, False])
        for side in np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]:
            if rim is not None and dice.random() < 0.85:
                solid[side] = rim
    cells = [(x, y) for x in range(size[0]) for y in range(size[1])]
    start = dice.choice([(0, 0), *dice.choices(cells, k=3)])
    count = dice.choice([0, 1, 1, 1, 1, 2, 4, 6, 20, len(cells) - 1])
    goals = dice.sample(cells, min(count, len(cells)))
    if dice.random() < 0.15:
        goals = centre(size)
    if dice.random() < 0.9:
        goals = [goal for goal in goals if goal != start]
    if blocks:
        for x, y in (start, *goals) if dice.random() < 0.95 else ():
            solid[-1 - y, x] = False
        maze = Maze.from_blocks(solid)
    else:
        maze = Maze.from_edges(*numbers.random((2, *size)) < density)
    heading = dice.choice(HEADINGS) if dice.random() < 0.1 else maze.heading
    return replace(maze, start=start, goals=goals, heading=heading, name=dice.choice(NAMES))


def round_trip_faults(maze, format):
    """Each way in which the maze read back and the writer's warnings disagree."""
    content = dump_maze(maze, format)
    said = " ".join(losses(maze, format, content))
    try:
        back = parse_maze(content, collapse="--collapse" in said)
    except InputError as error:
        has_no_goal = "without a goal" in said or maze.goals == (maze.start,)
        is_asked = "--goal" in str(error) or maze.size == (1, 1)
        return [] if has_no_goal and said and is_asked else [f"refused: {error}"]
    is_same = {
        "hold the start": back.start == maze.start,
        "hold the goal|a goal on the start|without a goal": back.goals == maze.goals,
        "the heading": back.heading == maze.heading,
        "hold blocks|a block under": np.array_equal(back.solid, maze.solid),
    }
    faults = [loss for loss, same in is_same.items() if same == bool(re.search(loss, said))]
    if maze.goals == (maze.start,) and back.goals == maze.goals:  # by chance, the usual goal
        faults = [fault for fault in faults if "goal" not in fault]
    if not np.array_equal(back.walls, maze.walls) and "a block under" not in said:
        faults.append("other walls")
    return faults
