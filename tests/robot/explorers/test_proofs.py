import csv
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tremaux
from tests.robot.planning.test_planner import profiles
from tests.strategies import mazes
from tremaux import GridRobot, Maze, Mission
from tremaux.log.scene import Scene
from tremaux.robot.compass import heading_between
from tremaux.robot.events import Moved
from tremaux.robot.planning.profile import CHAMPION
from tremaux.sim import routes

PROVERS = st.sampled_from(["prove", "fastest"])


def is_true_route(maze, route):
    through_walls = (maze.wall(a, heading_between(a, b)) for a, b in pairwise(route))
    return route[0] == maze.start and route[-1] in maze.goals and not any(through_walls)


def assert_best(name, maze, result, profile=CHAMPION):
    if maze.shortest_moves is None:
        assert (result.outcome, result.route) == ("no_route", None)
        return
    assert (result.outcome, result.path[-1]) == ("goal", maze.start)
    assert is_true_route(maze, result.route)
    if name == "prove":
        assert len(result.route) - 1 == maze.shortest_moves
    else:
        best_s = routes.fastest(maze, profile).seconds
        assert result.route_seconds == pytest.approx(best_s, abs=1e-5)


@settings(max_examples=300)
@given(mazes(9), PROVERS, st.sampled_from(["auto", None]), st.booleans(), profiles(), st.data())
def test_the_route_is_the_best_whatever_the_mission_tells(maze, name, size, marker, profile, data):
    another = data.draw(st.tuples(*(st.integers(0, side - 1) for side in maze.size)))
    maze = replace(maze, goals=(*maze.goals, another))
    mission = Mission(size=size, goal="marker" if marker else "auto", profile=profile)
    assert_best(name, maze, tremaux.run(name, maze, mission), profile)


@given(mazes(), PROVERS, st.sampled_from(["auto", None]))
def test_with_no_goal_all_is_seen_and_the_robot_goes_home(maze, name, size):
    result = tremaux.run(name, maze, Mission(goal=None, size=size))
    assert (result.outcome, result.path[-1]) == ("explored", maze.start)
    assert set(result.path) == set(tremaux.run("stack", maze, Mission(goal=None)).path)


@given(mazes(), PROVERS)
def test_being_watched_or_lacking_a_rear_sensor_changes_no_walk(maze, name):
    plain = tremaux.run(name, maze)
    assert tremaux.run(name, maze, watchers=[scene := Scene()]) == plain
    assert not scene.notes.get("doubts")
    assert tremaux.run(name, GridRobot(maze, rear_sensor=False)).path == plain.path


@pytest.mark.parametrize("name", ["prove", "fastest"])
def test_a_known_stretch_is_one_motion_and_nothing_needless_is_seen(name):
    events = []
    maze = replace(Maze.from_blocks([[0] * 6, [0, 1, 1, 1, 1, 1], [0] * 6]), goals=((5, 2),))
    result = tremaux.run(name, maze, watchers=[events.append])
    assert [len(e.cells) for e in events if isinstance(e, Moved)] == [1, 1, 1, 1, 1, 5]
    assert tremaux.run(name, maze, Mission(stop_at_goal=True)).path == result.route


@given(st.integers(0, 999), PROVERS, st.floats(0, 60))
def test_a_time_limit_is_kept_and_cuts_the_proof_short(seed, name, limit_s):
    maze = tremaux.generate_maze("contest", 8, seed)
    result = tremaux.run(name, maze, Mission(time_limit_s=limit_s))
    assert result.seconds <= limit_s + 1e-4
    assert result.outcome == ("timeout" if result.moves_to_goal is None else "goal")
    assert result.route is None or is_true_route(maze, result.route)


def test_the_mouse_knows_its_time_model_and_the_time_left():
    seen = []

    def explorer(mouse):
        while True:
            seen.append((mouse.profile.cell_mm, mouse.seconds_left))
            yield tremaux.Side.AHEAD

    corridor = replace(Maze.from_blocks([[0, 0, 0]]), heading=tremaux.Heading.EAST)
    tremaux.run(explorer, corridor, Mission(profile="ukmarsbot", time_limit_s=9))
    tremaux.run(explorer, corridor)
    assert seen == [(180, 9), (180, 9 - 0.45), (90, None), (90, None)]


@pytest.mark.slow
def test_contest_mazes_take_less_driving_than_kerise(shared):
    folder = shared / "mazes" / "contest"
    with (folder / "reference.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["kerise_goal_first_total"]]
    for name, sample, most in ("prove", rows[::3], 0.78), ("fastest", rows[::15], 0.92):
        moves = 0
        for row in sample:
            maze = tremaux.load_maze(folder / row["file"])
            result = tremaux.run(name, maze)
            assert_best(name, maze, result)
            moves += result.moves
        assert moves <= most * sum(int(row["kerise_goal_first_total"]) for row in sample)
