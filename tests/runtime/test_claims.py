"""A result claims only what is so."""

from itertools import pairwise

import pytest

import tremaux
from tremaux.robot.events import Placed

MAZE = tremaux.generate_maze("contest", 6, 1)


def noisy(maze_seed, rate, explorer):
    keys = f"generate: contest, size: 6, seed: {maze_seed}"
    robot = f"robot={{kind: grid, false_wall: {rate}, missed_wall: {rate}, seed: {maze_seed}}}"
    return "--set", f"maze={{{keys}}}", "--set", robot, "--explorer", explorer


def test_a_route_through_a_wall_is_not_called_the_shortest(cli):
    flags = noisy(522, 0.005, "prove")
    facts, printed = cli("run", *flags, "--json").json, cli("run", *flags).out
    driven = {frozenset(map(tuple, step)) for step in pairwise(facts["path"])}
    undriven = [list(s) for s in pairwise(facts["route"]) if frozenset(map(tuple, s)) not in driven]
    assert facts["unconfirmed"] == undriven != []
    assert "crosses the wall" in printed and "unconfirmed" in printed
    assert "the shortest" not in printed


def test_exact_sensors_leave_nothing_unconfirmed():
    assert tremaux.run("prove", tremaux.generate_maze("braided", 12, 0)).unconfirmed == []


def test_a_proof_on_flawed_sensors_says_what_it_rests_on(cli):
    flags = noisy(57, 0.05, "fastest")
    printed = cli("race", *flags).out
    assert "proven fastest" not in printed and "sensors that can misread" in printed
    assert "the map is wrong" in printed and not cli("race", *flags, "--json").json["proven"]


@pytest.mark.parametrize(("rules", "stop_s"), [("ukmars", 2), ("all-japan", 2), ("apec", 0)])
def test_the_stop_in_the_start_cell_is_kept(rules, stop_s):
    result = tremaux.race("fastest", MAZE, rules=rules)
    line_up_s = 0.4
    assert result.runs[1]["began_s"] == pytest.approx(result.search_seconds + line_up_s + stop_s)


def carried_off(robot, at_move):
    """Has the body lifted into another cell, unknown to the firmware."""
    moves, move = [], robot.move

    def meddling(motion):
        moves.append(motion)
        if len(moves) == at_move:
            robot.sense()
            robot.model.x_mm += 180 * (1 if robot.model.cell[0] < 5 else -1)
        return move(motion)

    robot.move = meddling
    return robot


def test_a_physics_robot_that_is_elsewhere_is_lost():
    result = tremaux.run("flood", carried_off(tremaux.simulate_physics(MAZE), 1))
    assert (result.outcome, result.moves_to_goal) == ("robot_fault", None)
    assert "is lost" in result.message


def test_in_a_race_it_is_put_back_and_that_run_does_not_score():
    robot, events = carried_off(tremaux.simulate_physics(MAZE), 1), []
    result = tremaux.race(
        "flood", robot, rules={"base": "ukmars", "max_runs": 2}, watchers=[events.append]
    )
    assert [run["score"] is None for run in result.runs] == [True, False]
    assert sum(isinstance(event, Placed) for event in events) == 1


def test_in_a_race_a_stuck_robot_is_put_back():
    class Wedged(tremaux.GridRobot):
        placings = moves = 0

        def place(self, cell, heading):
            self.placings += 1
            super().place(cell, heading)

        def move(self, motion):
            if self.placings == 2 and motion.speed_mm_s:
                return tremaux.Report(self.sense().walls, blocked=True)
            return super().move(motion)

    result = tremaux.race("fastest", Wedged(MAZE))
    assert result.outcome == "goal" and result.runs[-1]["touched"] and result.runs[-1]["score"]


def test_physics_comes_to_rest_at_the_missions_goal():
    robot, goal = tremaux.simulate_physics(MAZE), MAZE.shortest_route()[2]
    assert tremaux.run("flood", robot, tremaux.Mission(goal=goal)).solved
    assert robot.model.cell == goal and robot.model.speed_mm_s <= 1


def test_times_follow_the_robots_description():
    def seconds(mission=None, **model):
        robot = tremaux.simulate_physics(tremaux.Maze.from_blocks([[0] * 5]), model)
        return tremaux.run("flood", robot, mission).route_seconds

    named = tremaux.Mission(profile="ukmarsbot")
    assert seconds(top_mm_s=1200) < seconds() < seconds(cell_mm=200)
    assert seconds(named, cell_mm=200) == seconds(named)


def test_rules_carry_their_cell_size_and_the_profile_is_named(cli):
    flags = "race", "--set", "maze.size=6", "--rules", "apec"
    assert "'champion', in 180 mm cells" in cli(*flags).out
    named = cli(*flags, "--profile", "champion", "--json")
    assert named.json["profile"]["cell_mm"] == 90 and "cells of 180 mm" in named.err
    assert named.json["score"] < cli(*flags, "--json").json["score"]
