import csv
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremaux
from tests.strategies import mazes
from tremaux import Heading, Maze, Mission
from tremaux.log.scene import Scene
from tremaux.robot import explorers
from tremaux.robot.compass import heading_between, passage_between

GOLDEN = [[0, 1, 1, 0], [0, 0, 0, 0], [0, 0, 1, 1], [1, 0, 0, 0]]
COMPLETE = ["tremaux", "stack", "flood"]


def marks_of(path):
    return Counter(passage_between(a, b) for a, b in pairwise(path))


def reachable_passages(maze):
    passages, frontier = set(), [maze.start]
    while frontier:
        cell = frontier.pop()
        for beyond in (way.step(cell) for way in Heading if not maze.wall(cell, way)):
            if passage_between(cell, beyond) not in passages:
                passages.add(passage_between(cell, beyond))
                frontier.append(beyond)
    return passages


def assert_solved_if_solvable(maze, result):
    assert not any(maze.wall(a, heading_between(a, b)) for a, b in pairwise(result.path))
    assert result.outcome == ("no_route" if maze.shortest_moves is None else "goal")
    if result.outcome == "goal":
        route = result.route
        assert route[0] == maze.start and route[-1] in maze.goals and len(set(route)) == len(route)
        assert marks_of(route).keys() <= marks_of(result.path).keys()


def assert_tremauxs_properties(maze, explorer="tremaux"):
    result = tremaux.run(explorer, maze)
    assert_solved_if_solvable(maze, result)
    marks = marks_of(result.path)
    assert max(marks.values(), default=0) <= 2
    if result.route:
        assert {p for p, count in marks.items() if count == 1} == marks_of(result.route).keys()
    tour = tremaux.run(explorer, maze, Mission(goal=None, size=None))
    assert (tour.outcome, tour.path[-1]) == ("explored", maze.start)
    assert marks_of(tour.path) == dict.fromkeys(reachable_passages(maze), 2)


def test_the_stack_searchs_golden_case():
    result = tremaux.run("stack", Maze.from_blocks(GOLDEN))
    walk = "03 02 12 22 32 33 32 22 12 11 10 20 30"
    assert " ".join(f"{x}{y}" for x, y in result.path) == walk
    assert result.route == [(0, 3), (0, 2), (1, 2), (1, 1), (1, 0), (2, 0), (3, 0)]
    assert (result.moves, result.moves_to_goal, result.shortest_moves) == (12, 12, 6)
    assert result.turns == 7


def test_the_stack_search_survives_a_loop_and_admits_defeat():
    assert tremaux.run("stack", Maze.from_blocks([[0, 1, 0, 0], *GOLDEN[1:]])).outcome == "goal"
    shut = Maze.from_blocks([GOLDEN[0], [1, 0, 0, 0], *GOLDEN[2:]])
    assert tremaux.run("stack", shut).outcome == "no_route"


@given(mazes(), st.sampled_from([None, "random", "right ahead left back", "N E S W"]))
def test_tremauxs_properties(maze, order):
    assert_tremauxs_properties(maze, tremaux.load_explorer("tremaux", order=order))


@pytest.mark.slow
def test_tremauxs_properties_on_every_3_by_3_maze():
    for walls in product([False, True], repeat=12):
        east, north = np.ones((2, 3, 3), bool)
        east[:2].flat, north[:, :2].flat = walls[:6], walls[6:]
        assert_tremauxs_properties(replace(Maze.from_edges(east, north), goals=((2, 2),)))


@given(mazes(), st.sampled_from(COMPLETE), st.sampled_from(["auto", None]), st.booleans())
def test_complete_explorers_need_neither_size_nor_goal(maze, name, size, by_marker):
    mission = Mission(size=size, goal="marker" if by_marker else "auto")
    assert_solved_if_solvable(maze, tremaux.run(name, maze, mission))


@given(mazes(), st.sampled_from(COMPLETE))
def test_with_no_goal_every_cell_is_seen(maze, name):
    result = tremaux.run(name, maze, Mission(goal="none"))
    assert result.outcome == "explored"
    assert set(result.path) == {maze.start}.union(*reachable_passages(maze))


@given(mazes(), st.sampled_from(COMPLETE))
def test_being_watched_changes_nothing(maze, name):
    assert tremaux.run(name, maze, watchers=[Scene()]) == tremaux.run(name, maze)


@given(mazes())
def test_the_stack_on_show_is_the_route(maze):
    result = tremaux.run("stack", maze, watchers=[scene := Scene()])
    stack = scene.notes.get("stack", {})
    assert sorted(stack, key=stack.get) == (result.route or [])[:-1]


@pytest.mark.parametrize(("name", "first"), [("left-hand", (0, 1)), ("right-hand", (1, 0))])
def test_wall_followers_solve_perfect_mazes_and_circle_an_island(name, first):
    assert tremaux.run(name, tremaux.generate_maze("wilson", 8)).outcome == "goal"
    circling = tremaux.run(name, tremaux.generate_maze("contest", 8))
    assert circling.outcome == "move_limit"
    assert tremaux.run(name, Maze.from_blocks([[0, 0]] * 2), Mission(start=(0, 0))).path[1] == first


@pytest.mark.parametrize("order", ["north", ["left", "north", "east", "west"], ["up"] * 4, 7])
def test_a_bad_order_is_refused_before_the_run(order):
    with pytest.raises(tremaux.InputError, match="order"):
        tremaux.load_explorer("stack", order=order)


@pytest.mark.slow
def test_every_contest_maze(shared):
    folder = shared / "mazes" / "contest"
    with (folder / "reference.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) > 400
    for row in rows:
        maze = tremaux.load_maze(folder / row["file"])
        assert str(maze.shortest_moves or "") == row["shortest_moves"], row["file"]
        for name in COMPLETE:
            assert_solved_if_solvable(maze, tremaux.run(name, maze))


def test_built_in_explorers_use_only_what_the_manual_gives_a_users():
    manual = (Path(__file__).parents[3] / "docs/reference/api.md").read_text("utf-8")
    for path in Path(explorers.__file__).parent.glob("*.py"):
        code = path.read_text("utf-8")
        used = set(re.findall(r"\b(?:mouse|map|known|costs)\.([a-z_]+)\b(?! import)", code))
        assert {name for name in used if not re.search(rf"[`.]{name}\b", manual)} == set(), path
        assert not re.findall(r"(?<!self)\._[a-z]\w*", code), path
