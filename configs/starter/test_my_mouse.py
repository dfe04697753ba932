"""Run these with `pytest`. None needs a robot."""

from pathlib import Path

from my_mouse import explore

import tremaux
from tremaux import Side
from tremaux.testing import ScriptedRobot, check_explorer, check_replay

pytest_plugins = ["tremaux.testing.fixtures"]

DEAD_END = tremaux.parse_maze("""
    o---o---o---o
    |       | G |
    o   o---o   o
    |           |
    o   o---o---o
    | S         |
    o---o---o---o
""")


def test_it_solves_awkward_and_generated_mazes():
    # A failure is shrunk to a small maze, and drawn with the walk.
    check_explorer(explore)


def test_it_backs_out_of_a_dead_end():
    result = tremaux.run(explore, DEAD_END)
    assert result.outcome == "goal"
    assert result.route == [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2)]


def test_it_turns_round_when_the_way_is_blocked():
    # Walls are left, ahead, right, back. The way ahead looks open, but is not.
    robot = ScriptedRobot("1011", "1010", "blocked", "1110")
    tremaux.run(explore, robot)
    assert robot.moves[:3] == [Side.AHEAD, Side.AHEAD, Side.BACK]


def test_it_drives_a_robot_over_a_serial_link(virtual_robot):
    result = tremaux.run(explore, virtual_robot(DEAD_END), maze=DEAD_END)
    assert result.outcome == "goal"


def test_the_recorded_run_still_replays():
    # This fails once the explorer chooses differently. If you meant it to, record again,
    # adding --port PORT for a real robot:
    #   tremaux run tremaux.yaml --log recorded.jsonl --overwrite
    check_replay(explore, Path(__file__).with_name("recorded.jsonl"))
