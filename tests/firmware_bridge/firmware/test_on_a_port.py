"""The shipped firmware behind a port, driven by the real host."""

from contextlib import ExitStack

import pytest

import tremaux
from tests.contract import RobotContract
from tests.firmware_bridge.firmware.bench import (
    LINK,
    SLOW_UKMARSBOT,
    corridor,
    make_board,
    slow_on_avr,
)
from tests.firmware_bridge.firmware.trials import reset_and_resume, walk_through_faults
from tests.sim.physics.robots import first_ukmarsbot
from tremaux.backends.firmware import firmware_processor
from tremaux.backends.physics import paced_device
from tremaux.emulators.paced import PacedDevice
from tremaux.firmware_bridge.link.codec import FROM_HOST, Frame
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.sim.physics.model import Model

both = pytest.mark.parametrize("name", [SLOW_UKMARSBOT, "micropython"])


@slow_on_avr
class TestFirmwareKeepsTheContract(RobotContract):
    @pytest.fixture
    def open_robot(self, firmware, tmp_path):
        models = []
        with ExitStack() as stack:

            def open_robot(maze):
                models.append(model := Model(maze, first_ukmarsbot()))
                device = paced_device(model, make_board(firmware, model, tmp_path))
                port = stack.enter_context(VirtualPort(device))
                return tremaux.connect(port.url, reply_timeout_s=30)

            yield open_robot
        assert not any(model.touches for model in models)


@both
def test_each_move_runs_exactly_once_through_a_faulty_line(name):
    asked, entered, faults, touches = walk_through_faults(name, 30)
    assert entered == asked
    assert faults > 30
    assert not touches


@both
def test_a_reset_in_mid_move_is_detected_and_resumed(name, tmp_path):
    assert reset_and_resume(name, tmp_path, size=5) == (True, True)


class TestPacing:
    """The wall clock here is a number that the test moves."""

    @pytest.fixture(autouse=True)
    def _device(self):
        self.now_s = 0.0
        self.model = Model(corridor(12), first_ukmarsbot())
        board = firmware_processor("micropython", self.model)
        self.device = PacedDevice(board, lambda: None, clock=lambda: self.now_s)
        self.send(0, "HELLO")

    def send(self, sequence, body):
        return self.device.exchange(Frame(LINK, sequence, body).encode(FROM_HOST), 1)

    def wait(self, seconds):
        sent = b""
        for _ in range(round(seconds / 0.005)):
            self.now_s += 0.005
            sent += self.device.exchange(b"", 1)
        return sent

    def test_an_idle_board_keeps_real_time(self):
        self.wait(1)
        assert self.model.seconds == pytest.approx(1, abs=0.03)

    def test_a_host_that_keeps_asking_is_hurried_and_never_found_silent(self):
        sent = b""
        while b"OK" not in sent:
            sent += self.send(1, "MOVE A 11 0") + self.wait(0.1)
            assert b"ERR" not in sent
        assert self.model.seconds > 3 * self.now_s

    def test_silence_is_measured_by_the_wall_clock_too(self):
        self.send(1, "MOVE A 11 0")
        self.wait(0.45)
        assert self.model.seconds < 0.5
        assert b"ERR silent" in self.wait(1.5)

    def test_time_lost_on_a_busy_machine_is_not_made_up(self):
        self.now_s += 10
        self.wait(0.005)
        assert self.model.seconds < 0.1


def test_placing_waits_for_a_rolling_robot():
    model = Model(corridor(12), first_ukmarsbot())
    device = paced_device(model, firmware_processor("micropython", model))
    for sequence, body in enumerate(["HELLO", "MOVE A 11 0"]):
        device.exchange(Frame(LINK, sequence, body).encode(FROM_HOST), 0)
    device.place()
    placed = model.x_mm, model.y_mm
    for _ in range(100):
        device.processor.step()
    assert (model.x_mm, model.y_mm) == placed
    assert model.cell == (0, 0)
