import csv
from pathlib import Path

import pytest

import tremaux

ROVER = """\
import tremaux

print("loading")


class Rover(tremaux.Robot):
    capabilities = tremaux.Capabilities("rover")

    def __init__(self, wheelMM=60):
        assert wheelMM > 0, "no wheels"
        self.grid = tremaux.GridRobot(tremaux.generate_maze("contest", 6))
        self.capabilities = tremaux.Capabilities(f"rover-{wheelMM}")

    def sense(self):
        return self.grid.sense()

    def turn(self, side):
        return self.grid.turn(side)

    def move(self, motion):
        return self.grid.move(motion)


class Simulated(tremaux.GridRobot):
    def __init__(self, maze, seed=0):
        super().__init__(maze, false_wall=0.05, seed=seed)


class Unfinished(tremaux.Robot):
    pass
"""
SIZE = "--set", "mission.size=6"


@pytest.fixture(autouse=True)
def rover(in_an_empty_folder, monkeypatch):
    Path("rover_kit.py").write_text(ROVER)
    monkeypatch.syspath_prepend(Path.cwd())


def test_by_yaml_with_keywords_and_from_python(cli):
    Path("c").mkdir()
    robot = "robot: {kind: ../rover_kit.py:Rover, wheelMM: 42}"
    Path("c/c.yaml").write_text(f"{robot}\nmission: {{size: 6}}\n")
    assert "on rover-42" in cli("run", "c/c.yaml").out
    assert "on rover-7" in cli("run", "c/c.yaml", "--set", "robot.wheelMM=7").out
    assert tremaux.load_config("c/c.yaml").run().outcome == "goal"


@pytest.mark.parametrize("name", ["rover_kit.py:Rover", "rover_kit:Rover", "acme"])
def test_by_flag_as_a_file_a_module_or_an_entry_point(cli, name):
    (info := Path("acme-1.0.dist-info")).mkdir()
    (info / "METADATA").write_text("Name: acme\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[tremaux.robots]\nacme = rover_kit:Rover\n")
    assert cli("run", "--robot", name, *SIZE, "--json").json["outcome"] == "goal"
    assert cli("race", "--robot", name, *SIZE, "--rules", "apec", "--json").json["runs"]


def test_it_resumes_from_its_log(cli):
    flags = "--robot", "rover_kit.py:Rover", *SIZE, "--set", "mission.max_moves=3"
    assert cli("run", *flags, "--log", "a.jsonl").code == 1
    assert cli("run", "--resume", "a.jsonl", "--placed", "--set", "mission.max_moves=999").code == 0


def test_a_log_does_not_get_a_module_imported(cli):
    cli("run", "--robot", "rover_kit:Rover", *SIZE, "--log", "a.jsonl")
    ran = cli("run", "--resume", "a.jsonl", "--placed")
    assert ran.code == 2 and "--robot" in ran.err


def test_a_class_that_takes_the_maze_can_be_benched_with_seeds(cli):
    flags = "--robot", "rover_kit.py:Simulated", "--seeds", 4, "--jobs", 1, "--csv", "a.csv"
    assert cli("bench", "contest:8:1", *flags).code == 0
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert {row["outcome"] for row in rows} == {"goal"} and len({row["moves"] for row in rows}) > 1


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["--robot", "grd"], "Did you mean 'grid'"),
        (["--robot", "gone.py:Rover"], "there is no robot file"),
        (["--robot", "rover_kit.py:Rovr"], "Did you mean 'Rover'"),
        (["--robot", "rover_kit.py"], "needs :Class"),
        (["--robot", "rover_kit.py:Unfinished"], "must define move and sense and turn"),
        (["--robot", "rover_kit.py:Rover", "--set", "robot.wheel=1"], "Did you mean 'wheelMM'"),
        (["--robot", "rover_kit.py:Rover", "--set", "robot.wheelMM=0"], "no wheels"),
    ],
)
def test_a_mistake_is_named(cli, flags, why):
    ran = cli("run", *flags)
    assert ran.code == 2 and why in ran.err
