"""`--robot physics`: the MicroPython firmware on the model, in simulated time."""

from dataclasses import replace
from itertools import pairwise
from math import dist

import pytest

import tremaux
from tests.contract import RobotContract
from tests.firmware_bridge.firmware.bench import corridor
from tests.sim.physics.robots import first_ukmarsbot
from tremaux import Motion, Side
from tremaux.backends.physics import physics_robot
from tremaux.config.fill import load
from tremaux.emulators.micropython import control_core
from tremaux.robot.description import RobotDescription
from tremaux.robot.events import Body, Traced

MAZE = tremaux.generate_maze("contest", size=8, seed=2)


class TestPhysicsKeepsTheContract(RobotContract):
    @pytest.fixture
    def open_robot(self):
        return physics_robot


class TestALongReachKeepsTheContract(RobotContract):
    @pytest.fixture
    def open_robot(self):
        return lambda maze: physics_robot(maze, load(RobotDescription, "three-sensors", "test"))


def watch(maze, profile=None, seed=0, explorer="flood"):
    events = []
    result = tremaux.run(explorer, physics_robot(maze, profile, seed), watchers=[events.append])
    return result, events, [event for event in events if isinstance(event, Traced)]


def test_a_seed_gives_one_run():
    assert watch(MAZE, seed=1)[1] == watch(MAZE, seed=1)[1] != watch(MAZE, seed=2)[1]


def test_the_trace_is_unbroken_from_start_to_goal():
    result, events, traces = watch(MAZE)
    samples = [sample for trace in traces for sample in trace.samples]
    assert isinstance(next(e for e in events if isinstance(e, Body | Traced)), Body)
    assert dist(samples[0][1:3], (90, 90)) < 4
    assert dist(samples[-1][1:3], [180 * (n + 0.5) for n in result.path[-1]]) < 10
    assert samples[-1][0] == pytest.approx(result.seconds, abs=0.01)
    assert all(0 <= b[0] - a[0] < 0.05 and dist(a[1:3], b[1:3]) < 25 for a, b in pairwise(samples))


@pytest.mark.parametrize("name", ["ukmarsbot", "worn", "three-sensors"])
@pytest.mark.parametrize("explorer", ["flood", "tremaux"])
def test_each_shipped_profile_gets_to_the_goal_untouched(name, explorer):
    result, _, traces = watch(MAZE, load(RobotDescription, name, "test"), explorer=explorer)
    assert result.outcome == "goal"
    assert not any(trace.touched for trace in traces)


@pytest.mark.parametrize("heading", tremaux.Heading)
def test_a_block_maze_from_any_start_and_heading(heading):
    blocks = tremaux.Maze.from_blocks([[0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0], [0, 1, 1, 0]])
    maze = replace(blocks, start=(1, 2), heading=heading)
    result, _, traces = watch(maze)
    assert result.path == tremaux.run("flood", maze).path
    assert not any(trace.touched for trace in traces)


def test_rolling_on_saves_a_tenth_of_the_time():
    maze = tremaux.generate_maze("contest", size=16, seed=0)
    stopping = watch(maze, first_ukmarsbot(roll_on=False))[0]
    assert watch(maze)[0].seconds < 0.9 * stopping.seconds


def test_a_crash_reaches_the_log():
    robot, events = physics_robot(MAZE, first_ukmarsbot(tyre_friction=3)), []  # so that it stalls
    robot.model.measure = lambda name: 0  # blind
    result = tremaux.run("flood", robot, watchers=[events.append])
    assert result.outcome == "robot_fault"
    assert "hit a wall" in result.message
    assert [event for event in events if isinstance(event, Traced)][-1].touched


def test_a_flat_battery_is_a_fault_that_names_its_key():
    result = watch(MAZE, first_ukmarsbot(battery_v=5))[0]
    assert result.outcome == "robot_fault"
    assert "battery_v" in result.message


def test_a_straight_longer_than_one_command_is_split():
    robot = physics_robot(corridor(300), first_ukmarsbot(wheel_error=0))
    report = robot.move(Motion((Side.AHEAD,) * 299, 800))
    assert (report.steps, report.walls.ahead) == (299, True)


def test_a_robot_can_be_run_twice():
    robot = physics_robot(MAZE)
    assert tremaux.run("flood", robot).path == tremaux.run("flood", robot).path
    assert not robot.model.touches


@pytest.mark.slow
def test_real_contest_mazes(shared):
    for seed, path in enumerate(sorted((shared / "mazes/contest/classic").glob("*.txt"))[5::80]):
        maze = tremaux.load_maze(path)
        result, _, traces = watch(maze, seed=seed)
        assert result.path == tremaux.run("flood", maze).path, path.name
        assert not any(trace.touched for trace in traces), path.name


def test_a_board_that_takes_twice_as_long_over_a_tick_still_drives(monkeypatch):
    monkeypatch.setattr(control_core, "TICK_MS", 20)
    monkeypatch.setattr(control_core, "_COMPUTE_S", 0.018)
    result, _, traces = watch(MAZE)
    assert result.outcome == "goal"
    assert not any(trace.touched for trace in traces)


@pytest.mark.parametrize(
    "command",
    ["robot virtual --firmware UKMARSBOT", "run --robot physics --set robot.firmware=ukmarsbot"],
)
def test_the_old_name_of_the_avr_firmware_is_refused_with_the_new_one(cli, command):
    refused = cli(*command.split())
    assert refused.code == 2 and "now called 'avr'" in refused.err
