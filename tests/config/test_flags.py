"""What --port changes, and which --set each command honours."""

from pathlib import Path

import pytest

from tests.firmware_bridge.link.text.homemade import LETTERS, MAZE
from tremaux.config import configure

ROVER = """\
import tremaux

class Rover(tremaux.Robot):
    sense = turn = move = None
    def __init__(self, port, baud=9600):
        raise tremaux.RobotFault(f"opened {port} at {baud}")

class Portless(Rover):
    def __init__(self, device="COM1"): ...

class Simulated(tremaux.GridRobot): ...
"""


@pytest.fixture(autouse=True)
def rover(in_an_empty_folder):
    Path("rover.py").write_text(ROVER)


def robot_of(config, **flags):
    Path("c.yaml").write_text(config)
    return configure("c.yaml", {f"--{flag}": value for flag, value in flags.items()})


@pytest.mark.parametrize(
    "config",
    [
        LETTERS,
        LETTERS.replace("  kind: text\n", ""),
        "robot: {kind: serial, port: COM1, baud: 9600, move_timeout_s: 2, model: racer}",
        "robot: {port: COM1, baud: 9600}",
        "robot: {kind: rover.py:Rover, port: COM1, baud: 57600}",
    ],
)
def test_port_and_baud_change_nothing_else(config):
    keys = robot_of(config).resolved["robot"]
    assert robot_of(config, port="COM9").resolved["robot"] == keys | {"port": "COM9"}
    assert robot_of(config, baud=300).resolved["robot"] == keys | {"baud": 300}


@pytest.mark.parametrize("robot", ["grid", "{baud: 9600}", "{kind: rover.py:Simulated}"])
def test_port_puts_our_firmware_in_a_simulators_place(robot):
    keys = robot_of(f"robot: {robot}", port="COM9").resolved["robot"]
    assert (keys["kind"], keys["baud"]) == ("serial", 9600 if "baud" in robot else 115200)


def test_a_description_is_kept_between_the_physics_and_a_port():
    on_a_port = robot_of("robot: {kind: physics, model: uno-sonar, seed: 3}", port="COM9")
    simulated = robot_of("robot: {port: COM1, model: uno-sonar}", robot="physics")
    assert on_a_port.robot.model.cell_mm == simulated.robot.model.cell_mm == 300


def test_port_goes_to_a_class_that_is_named_or_logged(cli):
    assert "opened COM9 at 9600" in cli("run", "--robot", "rover.py:Rover", "--port", "COM9").err
    portless = cli("run", "--robot", "rover.py:Portless", "--port", "COM9")
    assert portless.code == 2 and "has no option 'port'" in portless.err
    assert "different robots" in cli("run", "--robot", "grid", "--port", "COM9").err


@pytest.mark.parametrize(
    ("command", "setting"),
    [
        ("run", "sim.seconds=2"),
        ("race", "mission.stop_at_goal=true"),
        ("race", "sim.rules=apec"),
        ("sim c.py:control", "mission.time_limit_s=2"),
        ("sim c.py:control", "Mission.Max-Moves=2"),
        ("sim c.py:control", "mission={goal: centre, size: 16}"),
        ("sim c.py:control", "explorer=flood"),
        ("sim c.py:control", "robot.firmware=avr"),
        ("run --explorer mms:solver", "mission.time_limit_s=2"),
        ("mms host --maze maze.txt", "mission.time_limit_s=2"),
        ("mms host --maze maze.txt", "explorer=flood"),
        ("mms client", "robot.false_wall=0.1"),
        ("bench contest:6:1", "sim.seconds=2"),
        ("bench contest:6:1 --rules apec", "mission.stop_at_goal=true"),
        ("bench contest:6:1 --program c.py:control", "mission.max_moves=2"),
        ("robot virtual", "mission.max_moves=3"),
        ("robot virtual", "sim.seconds=3"),
        ("robot drive --port COM9", "mission.size=4"),
        ("robot check --port COM9", "explorer=flood"),
    ],
)
def test_a_setting_that_a_command_cannot_honour_is_an_error(cli, command, setting):
    Path("maze.txt").write_text(MAZE)
    Path("c.py").write_text("def control(robot):\n    yield\n")
    ran = cli(*command.split(), "--set", setting, *["--", "solver"] * ("host" in command))
    assert ran.code == 2 and "cannot honour" in ran.err


def test_a_reply_with_braces_and_no_quotes_is_told_of_them(cli):
    Path("c.yaml").write_text("robot:\n  sense:\n    send: S\n    reply: {left},{ahead}\n")
    assert "needs quotes" in cli("run", "c.yaml").err


def test_a_misspelt_key_is_still_told_as_that(cli):
    assert "Did you mean 'seconds'" in cli("sim", "c.py:control", "--set", "sim.second=2").err
