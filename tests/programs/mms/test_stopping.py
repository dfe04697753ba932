"""A real robot stops at the goal, however an mms program comes to drive it."""

import json

import pytest

import tremaux
from tests.programs.mms.helpers import HOOK, OPEN, mouse, quoted, run_program
from tests.robot.slipping import Slipping
from tremaux import GridRobot, Mission, parse_maze
from tremaux.firmware_bridge.link.device import RobotDevice
from tremaux.firmware_bridge.link.virtual import VirtualPort

MAZE = parse_maze(HOOK)
WANDER = quoted(mouse("wander"))


@pytest.mark.parametrize("way", ["host", "run", "config"])
@pytest.mark.parametrize("stop", [None, False])
def test_by_each_command(cli, hook, tmp_path, way, stop):
    body = GridRobot(MAZE)
    (tmp_path / "mms.yaml").write_text(f"explorer: {{name: {json.dumps(f'mms:{WANDER}')}}}")
    with VirtualPort(RobotDevice(body)) as port:
        flags = ["--maze", hook, "--port", port.url, "--set", "mission.max_moves=12", "--json"]
        if stop is False:
            flags += (
                ["--no-stop-at-goal"] if way == "host" else ["--set", "mission.stop_at_goal=no"]
            )
        command = {
            "host": ["mms", "host", *flags, "--", *mouse("wander")],
            "run": ["run", "--explorer", f"mms:{WANDER}", *flags],
            "config": ["run", "mms.yaml", *flags],
        }
        ended = cli(*command[way])
    result = ended.json
    assert ("stop_at_goal=false" in ended.err) == (stop is None)
    assert (result["outcome"], result["moves_to_goal"]) == ("goal", 8)
    assert result["moves"] == (8 if stop is None else 12)
    assert (body.true_pose()[0] in MAZE.goals) == (stop is None)


def test_from_python_with_only_the_size():
    robot = Slipping(MAZE)
    result = run_program(WANDER, robot, Mission(size=(3, 3)))
    assert (result.ended, robot.cell, robot.moves) == ("goal", (1, 1), 8)


def test_a_move_through_the_goal_ends_in_it_and_replays():
    maze, mission = parse_maze(OPEN), Mission(goal=(1, 0))
    program = f"mms:{quoted(mouse('send=turnRight;moveForward 2'))}"
    result = tremaux.run(program, robot := Slipping(maze), mission, maze=maze, log="run.jsonl")
    assert (result.outcome, result.crashes, robot.cell) == ("goal", 0, (1, 0))
    assert tremaux.run(program, tremaux.replay("run.jsonl")).path == result.path


def test_a_robot_that_starts_in_the_goal_stays_there():
    result = run_program(WANDER, robot := Slipping(MAZE), Mission(size=(3, 3), goal=(0, 0)))
    assert (result.outcome, robot.moves) == ("goal", 0)


def test_a_simulated_robot_drives_on_as_in_mms():
    robot = GridRobot(MAZE, rear_sensor=False)
    assert run_program(WANDER, robot, Mission(max_moves=12)).moves == 12
