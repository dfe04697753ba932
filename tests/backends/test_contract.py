from contextlib import ExitStack

import pytest

import tremaux
from tests.contract import MAZE, RobotContract
from tests.faulty import FaultyLine
from tremaux.firmware_bridge.link.device import RobotDevice
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.log import LogWriter
from tremaux.robot.events import Moved, Sensed, Started
from tremaux.robot.mission import Brief


class TestGrid(RobotContract):
    @pytest.fixture
    def open_robot(self):
        return tremaux.GridRobot


class TestSerial(RobotContract):
    @pytest.fixture(params=["pty", "socket", "slow", "faulty"])
    def open_robot(self, request):
        def open_robot(maze):
            cell_s = 0.02 if request.param == "slow" else 0
            device = RobotDevice(tremaux.GridRobot(maze), cell_s=cell_s)
            device = FaultyLine(device) if request.param == "faulty" else device
            port = stack.enter_context(VirtualPort(device, use_socket=request.param == "socket"))
            return tremaux.connect(port.url)

        with ExitStack() as stack:
            yield open_robot


class Recording(tremaux.GridRobot):
    """Logs each call as the run loop would. Replay needs no coordinates, so they are made up."""

    def __init__(self, maze, write):
        super().__init__(maze)
        self.write = write
        write(Started("contract", Brief(), self.capabilities))

    def sense(self):
        return self.turn(None)

    def turn(self, side):
        report = super().sense() if side is None else super().turn(side)
        self.write(Sensed((0, 0), tremaux.Heading.NORTH, report.walls, side, report.goal))
        return report

    def move(self, motion):
        report = super().move(motion)
        cells, heading = ((0, 0),) * report.steps, tremaux.Heading.NORTH
        self.write(Moved(motion, cells, heading, report.walls, report.blocked, report.goal))
        return report


class TestReplay(RobotContract):
    @pytest.fixture
    def check(self, tmp_path):
        def run(scenario):
            with LogWriter(tmp_path / "run.jsonl", {}, None) as write:
                scenario(Recording(MAZE, write))
            with tremaux.replay(tmp_path / "run.jsonl") as robot:
                scenario(robot)

        return run
