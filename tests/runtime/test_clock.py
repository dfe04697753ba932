"""A run has one clock: its result, its log, its page and its trace all tell the same time."""

import sys
from dataclasses import replace
from itertools import count

import pytest

import tremaux
from tests.robot.slipping import Slipping
from tremaux import GridRobot, Mission, RobotFault
from tremaux.log import read_log
from tremaux.robot.events import Attempted, Moved, Placed, Sensed, Traced
from tremaux.robot.planning.timing import motion_seconds
from tremaux.runtime.operator import TerminalOperator
from tremaux.runtime.timekeeper import HANDLING_S
from tremaux.view.timeline import Timeline

MAZE = tremaux.generate_maze("contest", 5, 1)
CRASH_S = 3


def agreed_clock(result, path):
    """The seconds of the result, once the log, the page and any trace are seen to agree."""
    log = read_log(path)
    page = Timeline.of(log)
    times = [s[0] for event in log.events if isinstance(event, Traced) for s in event.samples]
    assert times == sorted(times)
    clocks = [log.events[-1].seconds, page.now.seconds, page.steps[-1].seconds, *times[-1:]]
    assert clocks == pytest.approx([result.seconds] * len(clocks), abs=0.002)
    return result.seconds


def physics_that_fails(error, in_moves):
    """In those moves, it stands for CRASH_S and then raises."""
    robot, moves = tremaux.simulate_physics(MAZE), count(1)
    move = robot.move

    def failing(motion):
        if next(moves) in in_moves:
            robot.processor.run_for(CRASH_S)
            raise error
        return move(motion)

    robot.move = failing
    return robot


def test_a_crash_and_the_fetch_are_on_the_clock_of_a_race(tmp_path):
    robot = physics_that_fails(RobotFault("it crashed."), (1, 2))
    result = tremaux.race("flood", robot, rules="apec", log=tmp_path / "log")
    events = read_log(tmp_path / "log").events
    logged_s = sum(event.seconds for event in events if isinstance(event, Moved | Sensed))
    assert agreed_clock(result, tmp_path / "log") == pytest.approx(logged_s)
    third = result.runs[2]
    assert third["began_s"] > 2 * (CRASH_S + HANDLING_S)
    assert third["score"] == pytest.approx(third["seconds"] + third["began_s"] / 30 + 2, abs=1e-3)
    on_the_page = [
        run.began.seconds for run in Timeline.of(read_log(tmp_path / "log")).attempts.all
    ]
    assert on_the_page == pytest.approx([run["began_s"] for run in result.runs], abs=0.002)
    assert sum(isinstance(event, Attempted) for event in events) == len(result.runs)


@pytest.mark.parametrize("error", [RobotFault("it crashed."), KeyboardInterrupt()])
@pytest.mark.parametrize("by_mms", [False, True])
def test_the_motion_that_ends_a_run_is_on_its_clock(error, by_mms, tmp_path, cli, monkeypatch):
    from tremaux.backends.physics import PhysicsRobot

    def failing(robot, motion):
        robot.processor.run_for(CRASH_S)
        raise error

    monkeypatch.setattr(PhysicsRobot, "move", failing)
    (tmp_path / "ahead.py").write_text("print('moveForward', flush=True); input()")
    explorer = f'mms:"{sys.executable}" ahead.py' if by_mms else "flood"
    cli("run", "--robot", "physics", "--explorer", explorer, "--log", "log")
    assert agreed_clock(read_log(tmp_path / "log").events[-1], tmp_path / "log") > CRASH_S


def test_a_replay_of_a_failed_run_takes_as_long(tmp_path):
    robot = physics_that_fails(RobotFault("it crashed."), (2,))
    result = tremaux.run("flood", robot, log=tmp_path / "log")
    again = tremaux.run("flood", tremaux.replay(tmp_path / "log"))
    assert again.seconds == pytest.approx(result.seconds)


def test_a_robots_second_run_begins_at_no_time(tmp_path):
    robot, mission = tremaux.simulate_physics(MAZE), Mission(max_moves=2)
    first = tremaux.run("flood", robot, mission)
    second = tremaux.run("flood", robot, mission, log=tmp_path / "log")
    assert agreed_clock(second, tmp_path / "log") == pytest.approx(first.seconds, rel=0.2)


def test_a_crash_that_is_timed_by_the_model_costs_its_whole_motion(tmp_path):
    class Skids(GridRobot):
        def move(self, motion):
            if motion.speed_mm_s and not crashed:
                crashed.append(motion)
                raise RobotFault("it skidded.")
            return super().move(motion)

    crashed = []
    result = tremaux.race("flood", Skids(MAZE), rules="apec", log=tmp_path / "log")
    agreed_clock(result, tmp_path / "log")
    profile = tremaux.Profile(**{k: v for k, v in result.profile.items() if k != "name"})
    lost_s = result.runs[2]["began_s"] - result.runs[1]["began_s"]
    assert lost_s >= HANDLING_S + motion_seconds(crashed[0], profile)


@pytest.mark.parametrize("flaw", ["strays", "miscounts"])
def test_a_report_that_shows_a_fault_is_on_the_clock(flaw, tmp_path):
    class Flawed(GridRobot):
        def move(self, motion):
            report = self.sense() if flaw == "strays" else super().move(motion)
            return replace(report, steps=1 if flaw == "strays" else 2, seconds=CRASH_S)

    result = tremaux.run("flood", Flawed(MAZE), log=tmp_path / "log")
    assert (result.outcome, agreed_clock(result, tmp_path / "log")) == ("robot_fault", CRASH_S)


@pytest.fixture
def wall_clock(monkeypatch):
    """It moves only when a test moves it."""
    now = [0.0]
    for module in "runtime.race", "programs.stopwatch":
        monkeypatch.setattr(f"tremaux.{module}.monotonic", lambda: now[0])
    return now


class Real(Slipping):
    """Each move takes a second, until the third."""

    def __init__(self, now, error):
        super().__init__(MAZE)
        self.now, self.error = now, error

    def move(self, motion):
        self.now[0] += CRASH_S if self.moves == 2 else 1
        if self.moves == 2:
            raise self.error
        return replace(super().move(motion), seconds=1)


@pytest.mark.parametrize("error", [RobotFault("it crashed."), KeyboardInterrupt()])
@pytest.mark.parametrize("drive", [tremaux.run, tremaux.race])
def test_a_real_robots_last_motion_is_timed_by_the_wall(drive, error, wall_clock, tmp_path):
    try:
        drive("flood", Real(wall_clock, error), maze=MAZE, log=tmp_path / "log")
    except KeyboardInterrupt:
        assert isinstance(error, KeyboardInterrupt)
    finished = read_log(tmp_path / "log").events[-1]
    assert agreed_clock(finished, tmp_path / "log") == pytest.approx(2 + CRASH_S, abs=0.5)


def test_a_race_goes_on_while_its_operator_is_asked(wall_clock, monkeypatch, tmp_path):
    def thinks_and_declines(operator, brief, why):
        wall_clock[0] += 20
        return False

    monkeypatch.setattr(TerminalOperator, "has_put_back", thinks_and_declines)
    robot = Real(wall_clock, RobotFault("it crashed."))
    result = tremaux.race("flood", robot, maze=MAZE, log=tmp_path / "log")
    assert agreed_clock(result, tmp_path / "log") == wall_clock[0] == 2 + CRASH_S + 20
    assert not any(isinstance(event, Placed) for event in read_log(tmp_path / "log").events)
