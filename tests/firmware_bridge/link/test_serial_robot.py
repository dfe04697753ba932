import errno
import json
import signal
import socket
import sys
import time

import pytest
import serial

import tremaux
from tests.command import finish, wait_until
from tests.contract import AHEAD, MAZE, RIGHT
from tests.faulty import FaultyLine
from tests.firmware_bridge.link.devices import Rigged
from tremaux import Motion, RobotFault
from tremaux.firmware_bridge.link import port_link as link
from tremaux.firmware_bridge.link.device import RobotDevice
from tremaux.firmware_bridge.link.port import advise_on_opening
from tremaux.firmware_bridge.link.virtual import VirtualPort

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs ptys and POSIX signals")


@pytest.mark.parametrize("explorer", ["tremaux", "stack"])
def test_the_command_walks_the_simulators_path_on_a_contest_maze(cli, spawn, shared, explorer):
    maze = shared / "mazes" / "contest" / "classic" / "japan2017ef.txt"
    simulated = cli("run", "--maze", maze, "--explorer", explorer, "--json").json
    port = spawn("robot", "virtual", "--maze", maze).stdout.readline().strip()
    for layout in ["--maze", maze], []:  # with no layout, it finds the goal by its marker
        driven = cli("run", "--port", port, *layout, "--explorer", explorer, "--json")
        assert (driven.code, driven.json["path"]) == (0, simulated["path"])


@pytest.mark.slow
def test_the_same_path_over_a_bad_line_and_across_a_sequence_wrap(cli):
    maze = tremaux.generate_maze("contest", seed=7)
    device = Rigged(maze)
    with VirtualPort(line := FaultyLine(device, byte_faults=0.02, repeats=0.1)) as port:
        driven = cli("run", "--port", port.url, "--json").json
    assert driven["path"] == [list(cell) for cell in tremaux.run("tremaux", maze).path]
    assert driven["moves"] > 256 and line.faults > 300


def test_a_missing_port(cli, tmp_path):
    failed = cli("run", "--port", tmp_path / "ttyUSB9", "--json", "--log", "run.jsonl")
    assert (failed.code, failed.json["outcome"]) == (3, "robot_fault")
    assert "does not exist" in failed.err and "robot ports" in failed.err
    assert not (tmp_path / "run.jsonl").exists()


@posix_only
def test_a_busy_port():
    with VirtualPort(Rigged()) as port, tremaux.connect(port.url):
        with pytest.raises(RobotFault, match="busy"):
            tremaux.connect(port.url)
        assert port.url.startswith("/dev/")


def test_other_failures_to_open(cli, tmp_path):
    denied = serial.SerialException(errno.EACCES, "could not open port")
    assert "dialout" in advise_on_opening("/dev/ttyUSB0", denied, "linux")
    windows = serial.SerialException("could not open port 'COM3': PermissionError(13, ...)")
    assert "serial monitor" in advise_on_opening("COM3", windows, "win32")
    assert cli("run", "--port", "nosuch://x").code == 2
    (tmp_path / "plain.txt").touch()
    assert "not a usable serial port" in cli("run", "--port", "plain.txt").err
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"socket://127.0.0.1:{closed.getsockname()[1]}"
        assert "cannot reach" in cli("run", "--port", url).err


@pytest.mark.parametrize("use_socket", [False, True])
def test_a_pulled_cable(use_socket):
    with VirtualPort(Rigged(), use_socket=use_socket) as port, tremaux.connect(port.url) as robot:
        port.close()
        result = tremaux.run("stack", robot)
    assert result.outcome == "robot_fault" and "cable was pulled" in result.message


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("ERR stall", "stalled"),
        ("ERR battery", "flat"),
        ("ERR overheated", "overheated"),
        ("ERR link", "rebooted"),
        ("OK 2 1010", "count of cells"),
        ("OK", "robot check"),
        ("BUSY", "still busy"),
        ("ERR silent 0 1011", "keeps halting"),
    ],
)
def test_a_fault_ends_the_run_and_stops_the_motors(reply, message):
    device = Rigged(rig=lambda _, frame: reply if frame.body.startswith("MOVE") else None)
    with VirtualPort(device) as port, tremaux.connect(port.url, move_timeout_s=0.3) as robot:
        result = tremaux.run("stack", robot)
        assert device.verbs[-1] == "STOP"
    assert (result.outcome, result.moves) == ("robot_fault", 0) and message in result.message


def test_a_robot_that_falls_silent():
    device = Rigged()
    with VirtualPort(device) as port, tremaux.connect(port.url, reply_timeout_s=0.3) as robot:
        device.exchange = lambda data, wait_s: b""
        with pytest.raises(RobotFault, match="has not answered"):
            robot.sense()


def test_a_suspended_host_does_not_blame_the_robot(monkeypatch):
    with VirtualPort(Rigged()) as port, tremaux.connect(port.url) as robot:
        slept = []
        read = robot.link.port.read
        monkeypatch.setattr(robot.link.port, "read", lambda: read() if slept else nap(slept))
        monkeypatch.setattr(link, "monotonic", lambda: time.monotonic() + sum(slept))
        assert str(robot.sense().walls) == "1011" and slept


def nap(slept):
    slept.append(3600)
    return b""


def test_straights_are_cut_to_the_robots_longest_and_go_on_after_a_silence():
    def rig(device, frame):
        if frame.body == "HELLO":
            RobotDevice._answer(device, frame)
            return "OK v1 see=LARB run=4"
        if frame.body == "MOVE R 4 0":
            device._last = frame.sequence
            return "ERR silent 1 1010"
        return None

    device = Rigged(tremaux.Maze.from_blocks([[0]] * 9), rig)
    with VirtualPort(device, stay=True) as port, tremaux.connect(port.url) as robot:
        device.robot.place((0, 1), tremaux.Heading.NORTH)
        assert robot.move(Motion((RIGHT, *[AHEAD] * 6))).steps == 7
    moves = [frame.body for frame in device.heard if frame.body.startswith("MOVE")]
    assert moves == ["MOVE R 4 0", "MOVE A 4 0", "MOVE A 2 0"]


def test_closing_lets_the_robot_reach_the_centre_first():
    with VirtualPort(device := Rigged()) as port, tremaux.connect(port.url) as robot:
        robot.move(Motion((AHEAD,)))
    assert device.verbs == ["0", "HELLO", "MOVE", "SENSE", "STOP"]


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_stops_the_motors_and_ends_the_log(spawn, tmp_path, name):
    with VirtualPort(device := Rigged(MAZE, cell_s=10)) as port:
        # A shell starts background jobs, such as CI, with SIGINT ignored.
        hear_ctrl_c = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
        process = spawn("run", "--port", port.url, "--json", "--log", "r", preexec_fn=hear_ctrl_c)
        wait_until(lambda: "MOVE" in device.verbs)
        process.send_signal(getattr(signal, name))
        ended = finish(process)
    assert (ended.code, ended.json["outcome"], device.verbs[-1]) == (130, "interrupted", "STOP")
    assert json.loads((tmp_path / "r").read_text().splitlines()[-1])["outcome"] == "interrupted"
