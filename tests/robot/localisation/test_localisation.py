import re
from dataclasses import replace

import pytest

import tremaux
from tests.robot.slipping import Slipping
from tremaux import GridRobot, Heading, Mission, Motion
from tremaux.log import read_log
from tremaux.runtime.operator import TerminalOperator
from tremaux.runtime.resume import recall
from tremaux.testing import check_replay

MAZES = [tremaux.generate_maze("contest", 8, seed) for seed in range(30)]


def halfway(maze, explorer="flood"):
    return tremaux.run(explorer, maze).moves_to_goal // 2


@pytest.mark.parametrize("explorer", ["tremaux", "flood", "prove"])
def test_with_a_layout_a_slip_is_found_and_placed(explorer):
    for maze in MAZES:
        move = halfway(maze, explorer)
        result = tremaux.run(explorer, Slipping(maze, move), maze=maze)
        assert result.outcome == "robot_fault" and "is lost" in result.message
        assert abs(int(re.search(r"in move (\d+)", result.message)[1]) - move) <= 6


def test_a_slip_on_the_way_into_the_goal_is_found_by_looking_again():
    runs = [tremaux.run("flood", Slipping(m, tremaux.run("flood", m).moves), maze=m) for m in MAZES]
    assert sum(run.outcome == "robot_fault" for run in runs) >= 24  # some cells look like the goal


@pytest.mark.parametrize("kind", ["long", "turn"])
def test_with_a_layout_the_other_kinds_of_slip_are_found(kind):
    for maze in MAZES:
        robot = Slipping(maze, halfway(maze), kind=kind, rear_sensor=False)
        result = tremaux.run("flood", robot, maze=maze)
        assert "is lost" in result.message or robot.cell in maze.goals


def test_a_robot_put_down_the_wrong_way_round_is_told_so():
    robot = Slipping(MAZES[0])
    robot.grid.place((0, 0), Heading.EAST)
    assert "facing the wrong way" in tremaux.run("flood", robot, maze=MAZES[0]).message


@pytest.mark.parametrize("with_layout", [True, False])
def test_misreadings_raise_no_alarm(with_layout):
    for seed, maze in enumerate(MAZES):
        robot, layout = Slipping(maze, noise=0.02, seed=seed), maze if with_layout else None
        assert tremaux.run("tremaux", robot, Mission(size=(8, 8)), maze=layout).outcome == "goal"


def test_a_layout_with_one_wrong_wall_raises_no_alarm():
    for maze in MAZES:
        east, north = maze.walls & 2 > 0, maze.walls & 1 > 0
        east[1, 1] ^= True
        layout = replace(maze, walls=tremaux.Maze.from_edges(east, north).walls)
        assert tremaux.run("tremaux", Slipping(maze), maze=layout).outcome == "goal"


def test_a_lost_run_replays_and_resumes_with_only_true_walls():
    for number, maze in enumerate(MAZES[:10]):
        log = f"{number}.jsonl"
        tremaux.run("tremaux", Slipping(maze, halfway(maze, "tremaux")), maze=maze, log=log)
        assert check_replay("tremaux", log).outcome == "robot_fault"
        recalled = recall(read_log(log)).recalled
        assert recalled
        for cell, walls in recalled:
            for side, wall in zip(tremaux.Side, walls, strict=True):
                assert wall in (None, maze.wall(cell, Heading.NORTH.turn(side)))


def test_in_a_race_a_lost_robot_is_put_back_and_forgets_what_it_saw(monkeypatch):
    maze = MAZES[1]
    robot = Slipping(maze, halfway(maze, "fastest"))

    def put_back(operator, brief, why):
        robot.grid.place(brief.start, brief.heading)
        return "is lost" in why

    monkeypatch.setattr(TerminalOperator, "has_put_back", put_back)
    result = tremaux.race("fastest", robot, maze=maze, rules="apec")
    assert [run["score"] is None for run in result.runs[:2]] == [True, False]
    assert result.proven


def test_a_simulator_of_ones_own_is_judged_by_its_true_pose():
    class Short(GridRobot):
        def move(self, motion):
            return replace(super().move(Motion(motion.sides[:-1])), steps=len(motion.sides))

    result = tremaux.run("flood", Short(MAZES[0]))
    assert (result.outcome, result.moves) == ("robot_fault", 0)
    assert "(0, 1), facing north, but it is in (0, 0)" in result.message


@pytest.mark.parametrize(("side", "advice"), [(4, "so it is larger"), (16, "may be smaller")])
@pytest.mark.parametrize("explorer", ["tremaux", "flood"])
def test_a_wrong_size_is_named(explorer, side, advice):
    mission = Mission(size=(side, side), goal=(side - 1, side - 1))
    results = [tremaux.run(explorer, Slipping(maze), mission) for maze in MAZES[:10]]
    unsolved = [result.message for result in results if not result.solved]
    assert unsolved and all(f"mission.size, {side} x {side}" in text for text in unsolved)
    assert all(advice in text for text in unsolved)


def test_a_maze_with_no_route_does_not_blame_its_size():
    assert "mission.size" not in tremaux.run("flood", tremaux.Maze.from_blocks([[0, 1, 0]])).message


def test_a_huge_size_is_refused():
    with pytest.raises(tremaux.InputError, match="1 to 4096 cells a side, not 20000 x 20000"):
        tremaux.run("flood", MAZES[0], Mission(size=(20000, 20000)))
