from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremaux
from tests.command import finish
from tests.firmware_bridge.link.devices import Rigged
from tests.robot.explorers.test_proofs import is_true_route
from tests.strategies import mazes
from tremaux import GridRobot, Mission, RobotFault
from tremaux.config.fill import load
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.robot.compass import heading_between
from tremaux.robot.contest.rules import Rules
from tremaux.robot.events import Moved, Placed
from tremaux.robot.planning.profile import CHAMPION
from tremaux.runtime.operator import TerminalOperator
from tremaux.runtime.timekeeper import HANDLING_S
from tremaux.sim import routes

MAZE = tremaux.generate_maze("contest", 8, 3)
CLASSIC = replace(CHAMPION, cell_mm=180)
SMALL = "--set", "maze.size=8"


def race(robot, rules="all-japan", searcher="fastest", events=None, mission=None, **changes):
    watchers = [] if events is None else [events.append]
    keys = {"base": rules, **changes}
    return tremaux.race(searcher, robot, mission, rules=keys, watchers=watchers)


def best(result):
    return result.runs[result.best_run - 1]


@pytest.mark.parametrize(
    ("name", "limits", "untouched", "restarted", "later"),
    [
        ("apec-2009", (420, 7), 26, 28, 28),
        ("apec", (420, 5), 28, 30, 30),
        ("all-japan", (600, 5), 20, 20, 20),
        ("ukmars", (600, 5), 20, 20, 20),
        ("ieee", (600, None), 20, 50, 20),
    ],
)
def test_a_run_of_20_s_after_4_minutes(name, limits, untouched, restarted, later):
    rules = load(Rules, name, "test")
    assert (rules.time_limit_s, rules.max_runs) == limits
    scores = rules.score(20, 240), rules.score(20, 240, True, True), rules.score(20, 240, True)
    assert scores == (untouched, restarted, later)


@given(
    mazes().filter(lambda maze: maze.shortest_moves != 0),
    st.sampled_from([Mission(), Mission(size=None), Mission(goal="marker")]),
)
def test_on_the_grid_one_speed_run_takes_the_models_least_time(maze, mission):
    result = race(GridRobot(maze), mission=mission)
    if maze.shortest_moves is None:
        assert (result.outcome, result.score) == ("no_route", None)
        return
    assert result.runs[-1]["score"] == pytest.approx(
        routes.fastest(maze, CLASSIC).seconds, abs=1e-4
    )
    assert [run["kind"] for run in result.runs] == ["search", "speed"]
    assert result.path[-1] == maze.start and result.proven


@given(st.integers(0, 99), st.floats(1, 90), st.sampled_from(["fastest", "prove", "stack"]))
def test_the_clock_is_never_overrun(seed, limit_s, searcher):
    maze = tremaux.generate_maze("contest", 10, seed)
    result = race(GridRobot(maze), searcher=searcher, time_limit_s=limit_s)
    assert result.seconds <= limit_s + 1e-4
    search = result.runs[0]
    assert result.outcome == ("timeout" if search["seconds"] is None else "goal")
    if search["seconds"] and 3.3 * search["seconds"] < limit_s:
        assert result.runs[-1]["kind"] == "speed" and result.runs[-1]["seconds"]


def test_the_search_stops_in_time_for_a_speed_run():
    maze = next(
        maze
        for maze in (tremaux.generate_maze("contest", 12, seed) for seed in range(99))
        if (found := tremaux.run("fastest", maze)).moves > 3 * found.moves_to_goal
    )
    leisurely = race(GridRobot(maze))
    hurried = race(GridRobot(maze), time_limit_s=leisurely.search_seconds)
    assert hurried.search_seconds < leisurely.search_seconds and not hurried.proven
    assert best(hurried)["kind"] == "speed"


def test_the_limit_on_runs_is_kept():
    result = race(GridRobot(MAZE), max_runs=1)
    assert [run["kind"] for run in result.runs] == ["search"]


@pytest.mark.parametrize("seed", range(12))
def test_a_speed_run_is_never_blocked_by_a_missed_wall(seed):
    maze, events = tremaux.generate_maze("contest", 10, seed), []
    result = race(GridRobot(maze, false_wall=0.02, missed_wall=0.02, seed=seed), events=events)
    fast = [e for e in events if isinstance(e, Moved) and e.motion.speed_mm_s]
    assert fast and not any(event.blocked for event in fast)
    assert is_true_route(maze, best(result)["path"])


def test_a_route_that_has_only_been_glimpsed_is_walked_before_it_is_raced():
    walked_first = 0
    for seed in range(30):
        maze = tremaux.generate_maze("braided", 8, seed)
        robot = GridRobot(maze, rear_sensor=False)
        robot.capabilities = replace(robot.capabilities, exact=False)
        result = race(robot)
        assert best(result)["seconds"] == pytest.approx(
            routes.fastest(maze, CLASSIC).seconds, abs=1e-4
        )
        walked_first += len(result.runs) > 2
    assert walked_first


def test_only_motions_that_the_robot_can_do_are_planned():
    robot, events = GridRobot(MAZE), []
    robot.capabilities = replace(robot.capabilities, styles=("pivot",), max_speed_mm_s=700)
    result = race(robot, events=events, mission=Mission(profile="champion"))
    motions = {(e.motion.speed_mm_s, e.motion.style) for e in events if isinstance(e, Moved)}
    assert motions == {(None, "pivot"), (700, "pivot")}
    pivoting = CHAMPION.limited(700, "pivot")
    assert best(result)["seconds"] == pytest.approx(
        routes.fastest(MAZE, pivoting).seconds, abs=1e-4
    )


class Skids(GridRobot):
    limit_mm_s = 1200

    def move(self, motion):
        if (motion.speed_mm_s or 0) > self.limit_mm_s:
            raise RobotFault("it skidded.")
        return super().move(motion)


def test_after_a_crash_the_mouse_is_put_back_penalised_and_slowed():
    result = race(Skids(MAZE), "ieee", events=(events := []))
    _, crashed, penalised, clean = result.runs
    assert (crashed["speed_mm_s"], crashed["score"], clean["speed_mm_s"]) == (1500, None, 1050)
    assert penalised["began_s"] >= crashed["began_s"] + HANDLING_S
    assert penalised["score"] == pytest.approx(clean["score"] + 30) and best(result) == clean
    assert result.outcome == "goal" and sum(isinstance(e, Placed) for e in events) == 1
    assert result.moves == sum(len(e.cells) for e in events if isinstance(e, Moved))


def test_a_fault_in_the_first_look_after_a_crash_costs_only_another_touch():
    class Dazed(Skids):
        dazed = False

        def move(self, motion):
            self.dazed = (motion.speed_mm_s or 0) > self.limit_mm_s
            return super().move(motion)

        def sense(self):
            if self.dazed:
                self.dazed = False
                raise RobotFault("it is dazed.")
            return super().sense()

    result = race(Dazed(MAZE), events=(events := []))
    assert (result.outcome, sum(isinstance(e, Placed) for e in events), best(result)["kind"]) == (
        "goal",
        2,
        "speed",
    )


@pytest.mark.slow
@pytest.mark.parametrize("mishap", ["reboot", "lost port"])
def test_a_real_robot_gets_a_new_link_when_it_is_put_back(mishap, monkeypatch):
    links, faults = set(), []

    def rig(device, frame):
        links.update([frame.link] * (frame.body == "HELLO"))
        if len(device.heard) == 6 and not faults:
            device.reset() if mishap == "reboot" else robot.link.port.close()

    def is_back(operator, brief, why):
        faults.append(why)
        return True

    monkeypatch.setattr(TerminalOperator, "has_put_back", is_back)
    with VirtualPort(Rigged(MAZE, rig)) as port, tremaux.connect(port.url) as robot:
        result = tremaux.race("fastest", robot, maze=MAZE)
    assert (len(faults), len(links), result.outcome) == (1, 2, "goal")
    assert is_true_route(MAZE, best(result)["path"]) and best(result)["touched"]


def test_a_crash_on_the_last_run_is_a_fault_and_the_score_stands():
    result = race(Skids(MAZE), max_runs=2)
    assert (result.outcome, best(result)["kind"]) == ("robot_fault", "search")


def test_a_race_is_not_mistaken_for_a_run_that_no_longer_replays(cli):
    assert cli("race", *SMALL, "--log", "race.jsonl").code == 0
    ran = cli("run", "--replay", "race.jsonl")
    assert ran.code == 2 and "is of a race" in ran.err


def test_the_command_prints_a_card_and_logs(cli):
    ran = cli("race", *SMALL, "--rules", "APEC", "--log", "race.jsonl", "--html", "race.html")
    assert ran.code == 0 and "speed" in ran.out and "is proven fastest" in ran.out
    facts = cli("race", *SMALL, "--rules", "apec", "--json").json
    best = facts["runs"][facts["best_run"] - 1]
    assert facts["score"] == pytest.approx(best["seconds"] + best["began_s"] / 30, abs=1e-5)
    assert (facts["times"], best["path"]) == ("modelled", facts["route"])


def test_no_score_exits_with_1(cli):
    ran = cli("race", "--time-limit", 2, "--json")
    assert (ran.code, ran.json["outcome"], ran.json["score"]) == (1, "timeout", None)


def test_rules_a_profile_and_an_explorer_of_ones_own(cli, tmp_path):
    (tmp_path / "club.yaml").write_text("base: ukmars\nmax_runs: 3\n")
    (tmp_path / "slow.yaml").write_text("base: ukmarsbot\ntop_mm_s: 600\n")
    (tmp_path / "mine.py").write_text(
        "import tremaux\ndef mine(mouse):\n    yield from tremaux.load_explorer('flood')(mouse)\n"
    )
    flags = "--rules", "club.yaml", "--profile", "slow.yaml", "--explorer", "mine.py"
    facts = cli("race", *SMALL, *flags, "--json").json
    assert (facts["rules"]["max_runs"], facts["runs"][1]["speed_mm_s"]) == (3, 600)


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["--rules", "apex"], "Did you mean 'apec'"),
        (["--profile", "champ"], "Did you mean 'champion'"),
        (["--time-limit", "-1"], "--time-limit"),
        (["--time-limit", "0"], "time_limit_s"),
        (["--set", "mission.goal=none"], "needs a goal"),
        (["--goal", "0,0"], "nothing to race"),
        (["--set", "mission.profile.top_mm_s=0"], "top_mm_s"),
    ],
)
def test_bad_input(cli, arguments, why):
    ran = cli("race", *arguments)
    assert ran.code == 2 and why in ran.err


def assert_measured_and_true(facts, maze):
    search, speed = facts["runs"][:2]
    assert facts["times"] == "measured" and search["seconds"] > 0 and speed["seconds"] > 0
    path = [tuple(cell) for cell in facts["path"]]
    assert not any(maze.wall(a, heading_between(a, b)) for a, b in pairwise(path))


def test_a_race_on_the_physics_robot(cli, tmp_path):
    maze = tremaux.generate_maze("contest", 6, 1)
    (tmp_path / "maze.txt").write_text(str(maze))
    facts = cli("race", "--maze", "maze.txt", "--robot", "physics", "--json").json
    assert_measured_and_true(facts, maze)
    assert facts["runs"][1]["seconds"] == pytest.approx(facts["route_seconds"], rel=0.2)


def test_a_race_over_a_serial_link(spawn, tmp_path):
    (tmp_path / "maze.txt").write_text(str(MAZE))
    port = spawn("robot", "virtual", "--maze", "maze.txt").stdout.readline().strip()
    ran = finish(spawn("race", "--maze", "maze.txt", "--port", port, "--json"))
    assert ran.code == 0
    assert_measured_and_true(ran.json, MAZE)
