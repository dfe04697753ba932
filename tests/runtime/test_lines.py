"""On tape, the referee counts only the cells that a robot reaches along the line."""

import json
from dataclasses import replace

import pytest

import tremaux
from tests.sim.physics.robots import field
from tests.sim.physics.tape import FLAWLESS_ROBOT, FORK, left_hand, taped
from tremaux import InputError
from tremaux.config.descriptions import load_description
from tremaux.config.fill import SHIPPED, load
from tremaux.robot.contest.rules import Rules
from tremaux.sim.physics.model import Model

STRAIGHT = taped([(0, 0), (0, 1), (0, 2)], goal=(0, 2))
CORNER = taped([(0, 0), (0, 1), (1, 1)], goal=(1, 1))
HAIRPIN = taped([(0, 0), (0, 1), (1, 1), (1, 2), (0, 2)], goal=(0, 2))


def ahead(robot):
    while True:
        yield 0.3, 0.3


def aslant(robot):
    """It turns 45 degrees to the right, and drives straight on."""
    yield from [(0.2, -0.2)] * 31 + [(0, 0)] * 30
    yield from ahead(robot)


def test_a_follower_solves_a_maze_by_way_of_its_dead_end():
    result = tremaux.simulate(left_hand, FORK, "uno-line")
    assert result.path == [(0, 0), (0, 1), (0, 2), (0, 1), (1, 1), (2, 1), (2, 0)]
    assert (result.outcome, result.warnings, result.touches) == ("goal", [], 0)


@pytest.mark.parametrize(
    ("control", "maze", "lost_in"),
    [(ahead, HAIRPIN, (0, 1)), (aslant, CORNER, (0, 0)), (aslant, field(3, 3), (0, 0))],
    ids=["over a gap", "across a corner", "across a grid of lines"],
)
def test_a_robot_that_crosses_the_finish_by_the_bare_floor_has_not_solved(control, maze, lost_in):
    events = []
    result = tremaux.simulate(control, maze, FLAWLESS_ROBOT, watchers=[events.append])
    poses = [sample for event in events for sample in getattr(event, "samples", ())]
    assert maze.goals[0] in {(x // 150, y // 150) for _, x, y, *_ in poses}
    assert (result.outcome, result.moves_to_goal) == ("timeout", None)
    assert result.diagnosis["lost_line"]["cell"] == result.path[-1] == lost_in
    assert f"lost the line in {lost_in}" in result.message


def test_a_robot_that_stops_with_its_sensors_on_the_finish_has_solved():
    def control(robot):
        while min(robot.read("bar")) < 0.5:
            yield 0.2, 0.2

    bar = {"kind": "line", "at_mm": [120, 0], "pins": ["A0", "A1", "A2"], "pitch_mm": 20}
    outline = [[125, 90], [-60, 90], [-60, -90], [125, -90]]  # larger than a cell
    robot, events = {**FLAWLESS_ROBOT, "sensors": {"bar": bar}, "outline": outline}, []
    result = tremaux.simulate(control, STRAIGHT, robot, watchers=[events.append])
    assert result.path == [(0, 0), (0, 1), (0, 2)]
    assert result.solved and events[-2].samples[-1][2] < 300  # the axle is a cell short


def test_a_start_that_faces_no_line_is_named():
    result = tremaux.simulate(ahead, taped([(0, 0), (1, 0)], goal=(1, 0)), "uno-line", seconds=2)
    assert "No line runs north from the start" in result.message


@pytest.mark.parametrize(("rules", "boots"), [("lvbots", 1), ("apec", 2)])
def test_a_line_contest_carries_the_robot_back_without_resetting_it(rules, boots):
    def control(robot):
        print("boot")
        while True:
            yield (0, 0) if min(robot.read("bar")) > 0.5 else (0.3, 0.3)

    result = tremaux.simulate(control, STRAIGHT, FLAWLESS_ROBOT, rules=rules, seconds=25)
    assert [bool(run["score"]) for run in result.runs] == [True, True]
    assert (result.serial.count("boot"), result.put_backs) == (boots, boots - 1)


def test_a_run_of_a_line_contest_may_pass_the_start_again():
    maze = taped([(0, 1), (0, 0), (1, 0), (2, 0)], goal=(2, 0))
    result = tremaux.simulate(left_hand, maze, "uno-line", rules="lvbots", seconds=10)
    (run,) = result.runs
    assert run["score"] and run["path"] == ((0, 0), (0, 1), (0, 0), (1, 0), (2, 0))


def test_an_operator_swings_the_robot_over_the_line_and_puts_it_straight():
    seen = []

    def control(robot):
        while robot.seconds < 2:
            seen.append(robot.read("bar"))
            yield (0.3, -0.3) if 1.1 < robot.seconds < 1.3 else (0, 0)
        yield from ahead(robot)

    actions = [{"swing": 40, "for_s": 1}, {"at_s": 1.8, "place": "start"}]
    assert tremaux.simulate(control, STRAIGHT, FLAWLESS_ROBOT, actions=actions).solved
    assert all(min(each) < 0.2 and max(each) > 0.8 for each in zip(*seen[:100], strict=True))
    with pytest.raises(InputError, match="swing is up to 180"):
        tremaux.simulate(control, STRAIGHT, "uno-line", actions=[{"swing": 40, "for_s": 1e9}])


@pytest.mark.parametrize(
    "path", sorted((SHIPPED / "robots").glob("uno-line-*")), ids=lambda p: p.stem
)
def test_each_line_contest_has_rules_and_a_floor_that_agree(path):
    rules = load(Rules, path.stem.removeprefix("uno-line-"), "a test")
    assert load_description(path, "a test").cell_mm == rules.cell_mm
    assert tremaux.simulate(ahead, replace(STRAIGHT, goals=((0, 1),)), path).solved


def test_the_driving_environment_observes_each_sensor_and_draws_the_tape():
    pytest.importorskip("gymnasium", reason="needs the rl extra")
    from tremaux.gym.drive import DriveEnv

    env = DriveEnv(HAIRPIN, model=FLAWLESS_ROBOT, seconds=3, ticks=10, render_mode="rgb_array")
    observation, _ = env.reset(seed=0)
    assert env.observation_names == tuple(f"bar[{n}]" for n in range(5))
    assert list(observation > 0.5) == [False, False, True, False, False]
    frame = env.render()
    assert (frame[256, 170].max(), frame[426, 170].min()) == (0, 255)
    steps = [env.step([0.3, 0.3]) for _ in range(30)]
    assert not any(arrived for _, _, arrived, _, _ in steps)


@pytest.mark.parametrize(("model", "is_wall"), [("uno-line", True), ("uno-line-meshmerize", False)])
def test_finish_marks_that_touch_across_a_wall_are_a_passage(cli, tmp_path, model, is_wall):
    file = tmp_path / "maze.txt"
    file.write_text("o---o\n| G |\no---o\n| G |\no   o\n|   |\no   o\n| S |\no---o\n")
    robot = "--model", model, "--set", "robot.firmware=micropython"
    result = json.loads(cli("run", *robot, "--maze", file, "--json").out)
    assert (result["outcome"], result["misreads"]) == ("goal", [])
    built = Model(tremaux.load_maze(file), load_description(model, "model")).maze
    assert built.wall((0, 2), tremaux.Heading.NORTH) == is_wall
