"""A user's Robot that raises, or reports nonsense."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import tremaux
from tremaux import Report, Walls
from tremaux.log import read_log

ROVER = """\
import tremaux


class Rover(tremaux.Robot):
    def __init__(self, fails_in, error="KeyError"):
        self.grid = tremaux.GridRobot(tremaux.generate_maze("contest", 6))
        self.fails_in, self.error, self.moves = fails_in.split(), eval(error), 0
        self.do("opening")

    def do(self, name):
        print(name, file=open("calls.txt", "a"), flush=True)
        if name in self.fails_in and (name == "opening" or self.moves > 3):
            raise self.error(name)

    def sense(self):
        return self.grid.sense()

    def turn(self, side):
        return self.grid.turn(side)

    def move(self, motion):
        self.moves += 1
        self.do("move")
        return self.grid.move(motion)

    def halt(self):
        self.do("halt")

    def close(self):
        self.do("close")
"""
pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning")


def drive(cli, command, *settings):
    Path("rover.py").write_text(ROVER)
    sets = (word for text in ("mission.size=6", *settings) for word in ("--set", text))
    return cli(command, "--robot", "rover.py:Rover", *sets, "--log", "run.jsonl", "--json")


@pytest.mark.parametrize("command", ["run", "race"])
@pytest.mark.parametrize("error", ["KeyError", "OSError", "SystemExit", "tremaux.InputError"])
def test_it_ends_as_a_fault_with_its_traceback_a_halt_and_a_whole_log(cli, command, error):
    ran = drive(cli, command, "robot.fails_in=move", f"robot.error={error}")
    assert (ran.code, ran.json["outcome"], ran.json["moves"]) == (3, "robot_fault", 3)
    assert 'rover.py", line 23, in move' in ran.err and "guarded.py" not in ran.err
    assert "Rover raised" in ran.json["message"] and "line 13, in do" in ran.json["message"]
    calls = Path("calls.txt").read_text().split()
    assert (calls[5], calls[-1]) == ("halt", "close")
    assert read_log("run.jsonl").events[-1].outcome == "robot_fault"


def test_a_failure_to_stop_is_told_and_does_not_hide_the_fault(cli, caplog):
    ran = drive(cli, "run", "robot.fails_in=move halt close")
    assert ran.code == 3 and "KeyError: 'move'" in ran.err and "KeyError: 'halt'" in caplog.text
    assert "did not confirm the stop" in read_log("run.jsonl").events[-1].message


def test_a_failure_to_open_is_a_fault_too(cli):
    ran = drive(cli, "run", "robot.fails_in=opening", "robot.error=OSError")
    assert (ran.code, ran.json["outcome"]) == (3, "robot_fault") and "in __init__" in ran.err


@pytest.mark.parametrize("reading", ["1", "0", "", b"1", 25.0, 2, -1, float("nan")])
def test_a_wall_that_is_not_true_false_or_none_is_refused(reading):
    with pytest.raises(TypeError, match="a wall is True, False or None"):
        Walls(True, reading, True, None)


def test_walls_may_be_given_as_0_and_1():
    walls = Walls(1, 0, right=np.bool_(True), back=None)
    assert list(map(repr, walls)) == ["True", "False", "True", "None"]
    assert pickle.loads(pickle.dumps(walls)) == walls


WALLS = Walls(True, False, True, True)


@pytest.mark.parametrize(
    ("report", "why"),
    [
        (None, "returned None, not a Report"),
        (WALLS, "not a Report"),
        (Report("1011"), "its walls are '1011'"),
        (Report(WALLS._replace(ahead="0")), "not '0'"),
        (Report(WALLS, goal="0"), "goal is True or False"),
        (Report(WALLS, steps="0"), "steps is a whole number"),
        (Report(WALLS, seconds=float("nan")), "seconds is a number"),
        (Report(WALLS, telemetry=("7.4 V",)), "telemetry is a tuple of events"),
    ],
)
def test_a_report_that_makes_no_sense_is_a_fault(report, why):
    class Odd(tremaux.GridRobot):
        def sense(self):
            return report

    result = tremaux.run("stack", Odd(tremaux.generate_maze(size=5)), log="run.jsonl")
    assert result.outcome == "robot_fault" and why in result.message


def test_capabilities_of_another_type_are_refused():
    class Odd(tremaux.Robot):
        capabilities = "rover"
        sense = turn = move = None

    with pytest.raises(tremaux.InputError, match=r"must be a tremaux\.Capabilities, not 'rover'"):
        tremaux.run("stack", Odd())
