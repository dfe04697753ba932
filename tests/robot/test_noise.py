import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tremaux
from tests.robot.explorers.test_proofs import is_true_route
from tests.strategies import mazes
from tremaux import GridRobot, Heading, Mission, Walls
from tremaux.robot.mapper import Mapper

MAZE = tremaux.generate_maze("contest", 8, 1)
NORTH, EAST = Heading.NORTH, Heading.EAST


def noisy(maze, seed=0, rate=0.02, **more):
    return GridRobot(maze, false_wall=rate, missed_wall=rate, seed=seed, **more)


def test_each_kind_of_misreading_has_its_own_rate():
    robot = GridRobot(MAZE, false_wall=0.1, missed_wall=0.3, rear_sensor=False)
    left, ahead, _, back = zip(*(robot.sense().walls for _ in range(4000)), strict=True)
    assert left.count(False) / 4000 == pytest.approx(0.3, abs=0.03)
    assert ahead.count(True) / 4000 == pytest.approx(0.1, abs=0.02)
    assert set(back) == {None} and not robot.capabilities.exact
    assert GridRobot(MAZE).capabilities.exact


def test_a_seed_gives_the_same_run_again():
    paths = [tremaux.run("tremaux", noisy(MAZE, seed, 0.1)).path for seed in (1, 1, 2)]
    assert paths[0] == paths[1] != paths[2]


@pytest.mark.parametrize("bad", [{"false_wall": 2}, {"missed_wall": -0.1}, {"false_wall": "2%"}])
def test_a_bad_rate_is_refused(bad):
    with pytest.raises(tremaux.InputError, match=next(iter(bad))):
        GridRobot(MAZE, **bad)


@settings(max_examples=200)
@given(
    mazes(),
    st.sampled_from(["tremaux", "stack", "flood", "prove", "fastest"]),
    st.sampled_from([Mission(), Mission(size=None), Mission(goal="marker"), Mission(goal=None)]),
    st.integers(0, 999),
    st.booleans(),
)
def test_noise_does_not_change_the_outcome(maze, name, mission, seed, rear):
    result = tremaux.run(name, noisy(maze, seed, rear_sensor=rear), mission)
    assert result.outcome == tremaux.run(name, maze, mission).outcome


@pytest.mark.parametrize("name", ["prove", "fastest"])
def test_proofs_stand_up_to_noise(name):
    best = 0
    for seed in range(20):
        maze = tremaux.generate_maze("contest", 12, seed)
        result, ideal = tremaux.run(name, noisy(maze, seed)), tremaux.run(name, maze)
        assert is_true_route(maze, result.route) and result.path[-1] == maze.start
        best += len(result.route) == len(ideal.route)
    assert best >= 18


@given(mazes(), st.sampled_from(["flood", "prove", "fastest"]), st.sampled_from([0.2, 0.5, 1]))
def test_hopeless_sensors_end_in_an_outcome_and_never_in_the_explorers_error(maze, name, rate):
    result = tremaux.run(name, noisy(maze, rate=rate))
    assert result.outcome in ("goal", "no_route", "move_limit", "robot_fault"), result.message


def test_one_reading_is_not_enough_to_race_through():
    mapper = Mapper((3, 3), exact=False)
    mapper.read((1, 1), NORTH, Walls.parse("1001"))
    assert not mapper.map.trusts((1, 1), NORTH)
    mapper.walked((1, 1), EAST)
    assert mapper.map.trusts((2, 1), Heading.WEST)
    mapper.read((1, 1), NORTH, Walls.parse("1011"))
    assert mapper.map.trusts((1, 1), NORTH) and mapper.map.trusts((1, 1), EAST)
    mapper.read((1, 1), NORTH, Walls.parse("?1??"))
    assert not mapper.map.trusts((1, 1), NORTH)


@pytest.mark.parametrize(("honest_readings", "wary"), [(1, True), (100, False)])
def test_a_map_for_a_proof_wants_two_readings_only_if_lies_are_common(honest_readings, wary):
    mapper = Mapper((9, 9), exact=False, proving=True)
    mapper.read((5, 5), NORTH, Walls.parse("1001"))
    for _ in range(honest_readings):
        mapper.read((1, 1), NORTH, Walls.parse("1001"))
    mapper.read((1, 1), NORTH, Walls.parse("0001"))
    assert mapper.map.wall((5, 5), NORTH) is (None if wary else False)


def test_the_shipped_example(cli):
    ran = cli("run", "noisy", "--json").json
    assert ran["outcome"] == "goal" and ran["misreads"]
    assert len(ran["route"]) - 1 == ran["shortest_moves"]
