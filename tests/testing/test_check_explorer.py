from dataclasses import replace
from itertools import count
from random import Random

import pytest
from hypothesis import given

import tremaux
from tests.contract import MAZE
from tests.strategies import mazes
from tremaux import Heading, InputError, Maze, Mission, Side
from tremaux.robot.explorers.stack import stack
from tremaux.testing import CheckFailed, check_explorer, checks
from tremaux.testing.cases import awkward_mazes, generated_mazes, has_loop, walls_of
from tremaux.testing.report import pasteable_test
from tremaux.testing.shrink import shrink


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(checks, "_SHRINKING_S", 600)


def failure(*arguments, **options):
    with pytest.raises(CheckFailed) as raised:
        check_explorer(*arguments, **options)
    return raised.value


def run_pasted(text, **names):
    names = {"tremaux": tremaux, "check_explorer": check_explorer, **names}
    exec(text[text.index("def test_") :], names)
    names["test_the_maze_that_failed"]()


def never_turns_back(mouse):
    while True:
        yield next(s for s in mouse.exits if mouse.neighbour(s) not in mouse.map.visited)


def always_ahead(mouse):
    while True:
        yield Side.AHEAD


def lazy(mouse):
    yield mouse.exits[0]


def is_shortest(maze, result):
    assert result.route is None or len(result.route) - 1 == maze.shortest_moves, "a detour"


@pytest.mark.parametrize("name", ["tremaux", "stack", "flood", "prove"])
@pytest.mark.parametrize(
    "mission", [None, Mission(size=None, goal="marker"), Mission(goal=None), Mission(goal="centre")]
)
def test_the_complete_explorers_pass(name, mission):
    check_explorer(name, mission=mission, count=20)


def test_a_wall_follower_passes_only_without_loops_and_with_a_route():
    check_explorer("left-hand", loops=False, unsolvable=False)
    assert "pass unsolvable=False" in str(failure("left-hand", loops=False))


@pytest.mark.parametrize(
    ("explorer", "options", "outcome", "cells", "words"),
    [
        (always_ahead, {}, "refused_move", 2, "into the outer wall"),
        (never_turns_back, {}, "explorer_error", 3, "RuntimeError"),
        (lazy, {}, "no_route", 3, "should reach the goal"),
        ("left-hand", {}, "move_limit", 6, "pass loops=False"),
        ("stack", {"also": is_shortest}, "goal", 4, "a detour"),
        (lazy, {"mission": Mission(goal=None)}, "no_route", 3, "should visit every cell"),
    ],
)
def test_a_failure_is_shrunk_and_its_test_can_be_pasted(explorer, options, outcome, cells, words):
    error = failure(explorer, **options)
    assert (error.result.outcome, error.maze.walls.size) == (outcome, cells)
    assert words in str(error) and "@" in str(error) and "differently" not in str(error)
    with pytest.raises(CheckFailed) as pasted:
        run_pasted(str(error), **globals())
    assert (pasted.value.maze, pasted.value.result.path) == (error.maze, error.result.path)


def test_a_contest_maze_shrinks_as_far():
    error = failure(never_turns_back, tremaux.generate_maze("contest", 16, 3))
    assert error.maze.walls.size == 3 and "Shrunk from: contest 16x16 seed 3" in str(error)
    assert error.__cause__ is error.result.error


def test_a_block_maze_and_a_mission_of_cells_shrink_too():
    maze = Maze.from_blocks([[0, 0, 0], [0, 1, 0], [1, 0, 0]])
    mission = Mission(size=(3, 3), start=(1, 2), goal=(1, 0))
    assert failure(always_ahead, [maze], mission=mission).maze.walls.size == 2


@pytest.mark.slow
def test_a_fault_that_needs_room_is_found_in_generated_mazes():
    def twelve_rows(mouse):
        for side in stack(mouse):
            assert mouse.cell[1] < 12
            yield side

    error = failure(twelve_rows)
    assert error.maze.size == (1, 13)
    assert error.__cause__.__traceback__.tb_frame.f_code is twelve_rows.__code__


def test_an_explorer_that_never_yields_is_stopped():
    def spins(mouse):
        while True:
            pass
        yield

    error = failure(spins, think_limit_s=0.05)
    assert "without yielding" in str(error) and "think_limit_s=0.05" in str(error)


def test_state_kept_between_runs_is_pointed_out():
    runs = count()

    def once_in_a_while(mouse):
        yield from stack(mouse) if next(runs) != 5 else ()

    assert "walked differently when run again" in str(failure(once_in_a_while))


def test_shrinking_that_runs_out_of_time_says_so(monkeypatch):
    monkeypatch.setattr(checks, "_SHRINKING_S", -1)
    error = failure(lazy, tremaux.generate_maze("wilson", 70))
    assert "ran out of time" in str(error) and len(str(error)) < 12_000


def test_also_may_return_a_verdict():
    check_explorer("stack", MAZE, also=lambda maze, result: result.moves > 0)
    assert failure("stack", MAZE, also=lambda maze, result: result.moves < 1).result.moves == 1


def test_the_mazes_hold_the_awkward_cases_and_follow_the_seed():
    awkward = list(awkward_mazes())
    assert {(1, 1), (1, 6), (6, 1)} <= {maze.size for maze in awkward}
    assert {maze.heading for maze in awkward} == set(Heading)
    for question in has_loop, walls_of, Maze.shortest_route:
        assert {bool(question(maze)) for maze in awkward} == {False, True}
    first, again, other = (list(generated_mazes(30, seed)) for seed in (1, 1, 2))
    assert first == again != other and len(first) == 30
    assert (16, 16) in {maze.size for maze in first}


def test_loops_are_told_from_trees():
    for seed in range(10):
        assert not has_loop(tremaux.generate_maze("wilson", 7, seed))
        assert has_loop(tremaux.generate_maze("braided", 7, seed))


@given(mazes(largest=4))
def test_any_maze_survives_being_pasted(maze):
    calls = []

    def note(explorer, pasted, mission=None):
        heading = Heading[mission.heading.upper()] if mission else pasted.heading
        calls.append(replace(pasted, heading=heading))

    test = pasteable_test("check_explorer", "None", maze, Mission(), [])
    run_pasted(test, check_explorer=note)
    assert calls == [maze]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_shrinking_reaches_the_known_minimum(seed):
    maze = tremaux.generate_maze(Random(seed).choice(["wilson", "braided"]), 12, seed)
    smallest = shrink(maze, lambda maze: (maze.shortest_moves or 0) >= 5)
    assert (smallest.walls.size, smallest.shortest_moves) == (6, 5)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([None], {}, "explorer function"),
        (["flod"], {}, "Did you mean 'flood'"),
        (["flood", "maze.txt"], {}, "load_maze reads a file"),
        (["flood", []], {}, "no maze to check"),
        (["flood", MAZE], {"loops": False}, "no maze to check"),
        (["flood"], {"count": -1}, "count must be"),
        (["flood"], {"think_limit_s": 0}, "above 0"),
        (["flood"], {"mission": Mission(size=(16, 16))}, "suits only some mazes"),
    ],
)
def test_bad_arguments(arguments, options, message):
    with pytest.raises(InputError, match=message):
        check_explorer(*arguments, **options)


def test_under_pytest_the_test_to_paste_is_also_printed_bare(capsys):
    failure(always_ahead)
    with pytest.raises(CheckFailed, match="refused_move"):
        run_pasted(capsys.readouterr().out, always_ahead=always_ahead)
