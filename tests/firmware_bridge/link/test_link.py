"""The host on slow, noisy and dead lines, and stopping it from another thread."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import tremaux
from tests.command import wait_until
from tests.contract import AHEAD, MAZE
from tests.faulty import FaultyLine
from tests.firmware_bridge.firmware.bench import corridor
from tests.firmware_bridge.link.devices import Rigged
from tests.firmware_bridge.link.wire import Wire, wander_through_faults
from tests.sim.physics.robots import first_ukmarsbot
from tremaux import Motion, RobotFault
from tremaux.backends.firmware import firmware_processor
from tremaux.emulators.paced import PacedDevice
from tremaux.firmware_bridge.link.bootloader import is_harmless, new_link_id
from tremaux.firmware_bridge.link.codec import Frame
from tremaux.firmware_bridge.link.device import RobotDevice
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.sim.physics.model import Model


def ideal(wire, maze=MAZE, cell_s=0.45):
    return RobotDevice(tremaux.GridRobot(maze), cell_s=cell_s, clock=wire.clock)


@pytest.mark.parametrize(
    ("delay_s", "baud", "round_trip_ms"),
    [(0.06, 115200, 124), (0.4, 115200, 804), (0.01, 2400, 200), (0.01, 1200, 380)],
)
def test_a_slow_line_is_measured_and_is_no_trouble(delay_s, baud, round_trip_ms):
    wire = Wire(delay_s, baud)
    with wire.connect(ideal(wire, corridor(40))) as robot:
        first = robot.move(Motion((AHEAD,))).telemetry[0]
        for _ in range(20):
            robot.move(Motion((AHEAD,)))
        last = robot.move(Motion((AHEAD,) * 15)).telemetry[0]
    assert last.round_trip_ms == pytest.approx(round_trip_ms, rel=0.1)
    assert last.repeats == first.repeats and (delay_s > 0.1 or baud < 9600 or not first.repeats)
    assert last.commands == 22, "the robot halted for silence"
    assert robot.stop_confirmed


def test_a_line_that_turns_slow_is_not_flooded():
    wire = Wire()
    with wire.connect(ideal(wire, corridor(90), cell_s=0)) as robot:
        for _ in range(40):
            robot.move(Motion((AHEAD,)))
        wire.line_baud = 2400
        for _ in range(40):
            robot.move(Motion((AHEAD,)))
        assert robot.link.round_trip_s > 0.15


def test_each_move_runs_exactly_once_with_2_percent_byte_faults():
    done, faults = wander_through_faults(2000, seed=1)
    assert done == 2000 and faults > 2000


@pytest.mark.parametrize("damaged", ["OK 1 10", "BSY", "ERR arg", "ERR args"])
def test_damage_that_passes_the_crc_gets_a_second_chance(damaged):
    spoilt = []

    def rig(device, frame):
        if frame.body.startswith("MOVE") and not spoilt:
            spoilt.append(frame)
            command = "MOVE A 1" if damaged == "ERR args" else frame.body
            RobotDevice._answer(device, Frame(frame.link, frame.sequence, command))
            return damaged
        return None

    with Wire().connect(device := Rigged(rig=rig)) as robot:
        assert robot.move(Motion((AHEAD,))).steps == 1
    assert spoilt and str(device.robot.sense().walls) == "1000"


def test_a_noisy_line_is_not_blamed_on_the_firmware():
    advice = []
    for seed in range(10):
        wire = Wire()
        line = FaultyLine(ideal(wire), 0.06, seed=seed)
        with pytest.raises(RobotFault) as fault, wire.connect(line) as robot:
            for _ in range(5000):
                robot.sense()
        advice.append(str(fault.value))
    assert [text for text in advice if "too noisy" not in text or "CRC" in text] == []


def test_a_wrong_crc_is_blamed_on_the_firmware():
    class WrongCrc(FaultyLine):
        def exchange(self, data, wait_s):
            return re.sub(rb"\*....", b"*0000", self.device.exchange(data, wait_s))

    with pytest.raises(RobotFault, match="CRC"), Wire().connect(WrongCrc(Rigged())):
        pass


def test_a_slow_link_never_makes_hurried_firmware_seem_faster():
    def seconds(delay_s):
        wire, model = Wire(delay_s), Model(MAZE, first_ukmarsbot())
        device = PacedDevice(firmware_processor("micropython", model), bool, clock=wire.clock)
        with wire.connect(device) as robot:
            began_s = model.seconds
            return tremaux.run("flood", robot, tremaux.Mission(size=(3, 3))).seconds, (
                model.seconds - began_s
            )

    (quick, _), (slow, truly) = seconds(0.001), seconds(0.1)
    assert slow > quick and slow == pytest.approx(truly, rel=0.15)


def test_hello_holds_no_command_to_write_flash():
    hellos = {Frame(new_link_id(), 0, "HELLO").encode(">") for _ in range(100)}
    assert len(hellos) > 90 and not any(b"d" in hello for hello in hellos)
    garbled = [n for n in range(0x100, 0x110) if not is_harmless(Frame(n, 0, "HELLO").encode(">"))]
    assert 0x10D in garbled and len(garbled) > 1, "at 57600 baud, other ids can be heard as a d"


class TestFromAnotherThread:
    def test_halt_ends_the_command_in_flight(self):
        with (
            VirtualPort(device := Rigged(cell_s=10)) as port,
            tremaux.connect(port.url, reply_timeout_s=30) as robot,
            ThreadPoolExecutor() as pool,
        ):
            moving = pool.submit(robot.move, Motion((AHEAD,)))
            wait_until(lambda: "MOVE" in device.verbs)
            robot.check_link()
            assert robot.stop_confirmed is None
            robot.halt()
            assert robot.stop_confirmed and device.verbs[-1] == "STOP" and not device._drive
            with pytest.raises(RobotFault, match="told to stop"):
                moving.result()
            assert str(robot.sense().walls) == "1011"

    def test_an_explorer_that_wakes_after_a_halt_does_not_drive_on(self):
        with Wire().connect(device := Rigged()) as robot:
            robot.sense()
            (thread := threading.Thread(target=robot.halt)).start()
            thread.join()
            assert device.verbs[-1] == "STOP"
            with pytest.raises(RobotFault, match="told to stop"):
                robot.move(Motion((AHEAD,)))
        assert "MOVE" not in device.verbs

    def test_a_stop_that_is_not_confirmed_can_be_read_afterwards(self, caplog):
        with Wire().connect(device := Rigged()) as robot:
            device.exchange = lambda data, wait_s: b""
            robot.halt()
        assert robot.stop_confirmed is False and caplog.text.count("did not confirm") == 1

    def test_an_idle_robot_is_checked_without_a_command(self):
        with Wire().connect(device := Rigged()) as robot:
            robot.check_link()
            assert robot.move(Motion((AHEAD,))).telemetry[0].commands == 1
            device.reset()
            with pytest.raises(RobotFault, match="rebooted"):
                robot.check_link()
            silences = []
            device.exchange = lambda data, wait_s: silences.append(robot.silent_s) or b""
            with pytest.raises(RobotFault, match="has not answered"):
                robot.check_link()
            assert max(silences) == pytest.approx(3, abs=0.1) and robot.silent_s == 0
