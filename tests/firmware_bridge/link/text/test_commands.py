"""The commands, from YAML alone, against robots that share no code with ours."""

import io
import sys
from pathlib import Path

import pytest
import serial

import tremaux
from tests.docs.test_pages import blocks
from tests.firmware_bridge.link.text.homemade import (
    DISTANCES,
    LETTERS,
    MAZE,
    ByteRobot,
    DistanceRobot,
    LetterRobot,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs ptys")
each_robot = pytest.mark.parametrize(
    ("kind", "config"), [(LetterRobot, LETTERS), (DistanceRobot, DISTANCES)], ids=["letters", "cm"]
)


@pytest.fixture(autouse=True)
def files(in_an_empty_folder):
    Path("robot.yaml").write_text(LETTERS)
    Path("maze.txt").write_text(MAZE)


@each_robot
@pytest.mark.parametrize("explorer", ["tremaux", "stack"])
def test_it_walks_the_simulators_path_and_its_log_replays(cli, kind, config, explorer):
    Path("robot.yaml").write_text(config)
    with kind() as robot:
        flags = "--port", robot.port, "--explorer", explorer, "--log", "run.jsonl", "--json"
        ran = cli("run", "robot.yaml", *flags)
        assert robot.baud == (9600 if kind is LetterRobot else 57600)
    assert (ran.code, robot.x, robot.y, robot.crashes) == (0, 3, 3, 0)
    assert ran.json["path"] == [
        list(c) for c in tremaux.run(explorer, tremaux.parse_maze(MAZE)).path
    ]
    assert cli("run", "--replay", "run.jsonl", "--json").json["path"] == ran.json["path"]


@each_robot
def test_it_races(cli, kind, config):
    Path("robot.yaml").write_text(config)
    with kind() as robot:
        raced = cli("race", "robot.yaml", "--port", robot.port, "--rules", "apec", "--json")
    assert raced.code == 0 and "speed" in [run["kind"] for run in raced.json["runs"]]
    assert (robot.crashes, [robot.x, robot.y]) == (0, raced.json["path"][-1])


def test_a_move_whose_reply_is_lost_is_never_sent_again_and_the_run_resumes(cli):
    class Forgetful(LetterRobot):
        def act(self, letter):
            reply = super().act(letter)
            return "" if letter == "F" and self.heard.count(b"F") == 4 else reply

    with Forgetful() as robot:
        flags = "--port", robot.port, "--set", "robot.move_timeout_s=2", "--log", "run.jsonl"
        ran = cli("run", "robot.yaml", *flags, "--json")
        assert (ran.code, ran.json["moves"], robot.heard.count(b"F")) == (3, 3, 4)
        assert "not sent again" in ran.err and "--resume" in ran.err
        robot.x = robot.y = robot.way = 0
        assert cli("run", "--resume", "run.jsonl", "--placed").code == 0
    assert (robot.x, robot.y, robot.crashes) == (3, 3, 0)


def test_our_protocol_sends_a_letter_robot_nothing_that_moves_it(cli):
    with LetterRobot() as robot:
        ran = cli("run", "--port", robot.port, "--set", "robot.connect_timeout_s=0.1")
    assert ran.code == 3 and "kind: text" in ran.err
    assert robot.heard and robot.heard.lower() == robot.heard.upper()


def test_drive_follows_the_keys_and_will_not_hit_a_wall(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("wdwwq"))
    with LetterRobot() as robot:
        driven = cli("robot", "drive", "robot.yaml", "--port", robot.port)
    assert (robot.x, robot.y, robot.crashes) == (1, 1, 0)
    assert "cannot brake" in driven.out and driven.out.endswith("wall ahead\n")


@each_robot
def test_check_moves_it_only_when_told_and_says_what_it_cannot_do(cli, kind, config):
    Path("robot.yaml").write_text(config)
    with kind() as robot:
        still = cli("robot", "check", "robot.yaml", "--port", robot.port)
        assert set(robot.heard) <= set(b"S" if kind is LetterRobot else b"scan\n")
        moved = cli("robot", "check", "robot.yaml", "--port", robot.port, "--move", "--json")
    assert still.code == 0 and "cannot brake in mid-move" in still.out
    assert moved.json["checks"][-1]["verdict"] == "ok" and (robot.x, robot.y) == (0, 0)


def test_check_finds_swapped_turns_before_it_drives(cli):
    swapped = "--set", "robot.left.send=R", "--set", "robot.right.send=L"
    with LetterRobot() as robot:
        checked = cli("robot", "check", "robot.yaml", "--port", robot.port, "--move", *swapped)
    assert checked.code == 3 and "swapped" in checked.out and b"F" not in robot.heard


@pytest.mark.parametrize(("flickers", "code"), [({4}, 0), ({4, 6}, 3)])
def test_check_bears_one_misread_but_not_a_flickering_sensor(cli, flickers, code):
    class Flickering(LetterRobot):
        def act(self, letter):
            return "0,0,0\n" if len(self.heard) in flickers else super().act(letter)

    with Flickering() as robot:
        assert cli("robot", "check", "robot.yaml", "--port", robot.port).code == code


def test_a_port_that_is_missing_or_busy_is_named_as_for_our_firmware(cli):
    assert "does not exist" in cli("run", "robot.yaml", "--port", "ttyUSB9").err
    with LetterRobot() as robot, serial.Serial(robot.port, exclusive=True):
        assert "busy" in cli("run", "robot.yaml", "--port", robot.port).err


@pytest.mark.parametrize("line", [[], ["--socket"]])
def test_virtual_stands_in_for_it_and_puts_it_back_for_each_host(cli, spawn, line):
    Path("robot.yaml").write_text(DISTANCES)
    served = spawn("robot", "virtual", "robot.yaml", "--maze", "maze.txt", *line)
    port = served.stdout.readline().strip()
    for _ in range(2):
        ran = cli("run", "robot.yaml", "--port", port, "--maze", "maze.txt", "--json")
        assert (ran.code, ran.json["misreads"]) == (0, [])


def test_the_starter_sketch_solves_its_maze_on_the_physics(cli, spawn):
    pytest.importorskip("ziglang")
    assert cli("init", "--text", "kit").code == 0
    config = "kit/tremaux.yaml"
    served = spawn("robot", "virtual", "kit/text_robot", "--config", config, "--pace", 100)
    port = served.stdout.readline().strip()
    for explorer in "tremaux", "stack":
        flags = "--explorer", explorer, "--set", "robot.reply_timeout_s=30", "--json"
        ran = cli("run", config, "--port", port, *flags)
        assert (ran.code, ran.json["path"][-1]) == (0, [4, 4])
    served.terminate()
    assert "warning" not in served.stderr.read()


@pytest.mark.parametrize("command", [["run"], ["race", "--rules", "apec"]])
def test_the_manuals_robot_class_drives_a_robot_that_speaks_in_bytes(cli, command):
    page = Path(__file__).parents[4] / "docs/reference/text.md"
    Path("rover.py").write_text(blocks(page, "python")[0][0])
    Path("robot.yaml").write_text(blocks(page, "yaml")[-1][0])
    with ByteRobot() as robot:
        ran = cli(*command, "robot.yaml", "--port", robot.port, "--maze", "maze.txt", "--json")
        assert robot.baud == 57600
    assert (ran.code, robot.crashes, [robot.x, robot.y]) == (0, 0, ran.json["path"][-1])
    assert [3, 3] in ran.json["path"]
