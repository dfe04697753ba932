"""The command drives a virtual robot on a port, and something fails while the page watches."""

import signal
import sys
import time

import pytest

import tremaux
from tests.command import finish, wait_until
from tests.view.pages import figure, phone
from tests.view.samples import MAZE
from tremaux.firmware_bridge.link.device import RobotDevice
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.log import read_log

EXPLORERS = """
import time

def pacing(mouse):
    while True:
        time.sleep(0.1)
        yield mouse.exits[0]

def sleeping(mouse):
    yield mouse.exits[0]
    time.sleep(600)

def stubborn(mouse):
    yield mouse.exits[0]
    try:
        time.sleep(600)
    except KeyboardInterrupt:
        open("caught", "w").close()
        time.sleep(600)
"""


class Mortal(RobotDevice):
    dead, heard = False, b""

    def exchange(self, data, wait_s):
        self.heard += data
        return b"" if self.dead else super().exchange(data, wait_s)


@pytest.fixture
def drive(spawn, visit, expect, tmp_path):
    """Returns the robot, the command and its page."""
    (tmp_path / "mine.py").write_text(EXPLORERS)

    def start(explorer, **options):
        process = spawn(
            *("run", "--port", port.url, "--explorer", f"mine.py:{explorer}", "--json"),
            *("--set", "mission.goal=none", "--log", "run.jsonl", "--live", "--no-open"),
        )
        url = next(line for line in process.stderr if "Live view" in line).split()[-1]
        page = visit(url, **options)
        expect(figure(page, "Move")).not_to_contain_text("0 of 0")
        return robot, process, page

    with VirtualPort(robot := Mortal(tremaux.GridRobot(MAZE))) as port:
        yield start


def test_a_robot_that_dies_while_paused_is_reported_and_so_is_its_unconfirmed_stop(drive, expect):
    robot, process, page = drive("pacing", **phone(390, 500))
    page.tap("#hold")
    expect(page.locator("#state")).to_have_text("paused")
    wait_until(lambda: is_idle(robot))
    robot.dead = True
    expect(page.locator("#state")).to_have_text("robot not answering")
    page.evaluate("scrollTo(0, 9999)")
    assert page.evaluate("scrollY") > 100
    expect(page.locator("#stop")).to_be_in_viewport(ratio=1)
    page.tap("#stop")
    expect(page.locator("#state")).to_have_text("ended")
    warning = "The robot did not confirm the stop. If it is still moving, switch it off."
    expect(page.locator("#alarm")).to_have_text(warning)
    expect(page.locator("#alarm")).to_be_in_viewport(ratio=1)
    expect(page.locator(".verdict")).to_contain_text(warning)
    assert warning in finish(process).json["message"]
    assert warning in read_log("run.jsonl").events[-1].message


def is_idle(robot):
    moves = robot.heard.count(b"MOVE")
    time.sleep(0.5)
    return robot.heard.count(b"MOVE") == moves


def test_stop_does_not_wait_for_a_sleeping_explorer(drive, expect):
    _, process, page = drive("sleeping")
    page.click("#stop")
    ended = finish(process)
    assert ended.json["outcome"] == "interrupted" and "confirm" not in ended.json["message"]
    expect(page.locator("#state")).to_have_text("ended")
    expect(page.locator("#alarm")).to_be_hidden()


def test_the_motors_stop_even_if_the_explorer_ignores_the_interrupt(drive, expect, tmp_path):
    robot, process, page = drive("stubborn")
    assert b"STOP" not in robot.heard
    page.click("#stop")
    wait_until(lambda: b"STOP" in robot.heard and (tmp_path / "caught").exists())
    process.kill()
    expect(page.locator("#state")).to_have_text("connection lost")
    expect(page.locator("#alarm")).to_contain_text("switch it off")
    expect(page.locator("#robot button:enabled")).to_have_count(0)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no Ctrl-Z")
def test_a_suspended_command_is_reported_and_stays_paused_on_waking(drive, expect):
    robot, process, page = drive("pacing")
    page.click("#hold")
    expect(page.locator("#state")).to_have_text("paused")
    wait_until(lambda: is_idle(robot))
    moves = robot.heard.count(b"MOVE")
    process.send_signal(signal.SIGSTOP)
    expect(page.locator("#alarm")).to_contain_text("Is the command suspended?")
    time.sleep(2.5)  # by now a pause would have lapsed, had the page gone
    process.send_signal(signal.SIGCONT)
    expect(page.locator("#state")).to_have_text("paused")
    assert is_idle(robot) and robot.heard.count(b"MOVE") == moves
