"""What is sent to a port before we know what is on it. The clock is simulated."""

import re
from itertools import count

import pytest

import tremaux
from tests.contract import MAZE
from tests.firmware_bridge.link.wire import Wire
from tremaux import RobotFault
from tremaux.firmware_bridge.link.bootloader import is_harmless
from tremaux.firmware_bridge.link.contact import PROBE
from tremaux.firmware_bridge.link.device import RobotDevice

READINGS = count(98)


class OtherFirmware:
    def __init__(self, answer):
        self.answer = answer

    def exchange(self, data, wait_s):
        return self.answer(data) if data else b""


class Booting(RobotDevice):
    """It hears nothing until `ready_s`, and prints each of `lines` at its time."""

    def __init__(self, wire, lines, ready_s):
        super().__init__(tremaux.GridRobot(MAZE), clock=wire.clock)
        self.lines, self.ready_s = list(lines), ready_s

    def exchange(self, data, wait_s):
        due = self.lines and self.lines[0][0] <= self._clock()
        printed = self.lines.pop(0)[1] if due else b""
        return printed + super().exchange(data * (self._clock() >= self.ready_s), wait_s)


def heard_at(line, bit_length):
    """The bytes that a slower UART reads, sampling in the middle of its own bits."""
    bits = [1, *(bit for byte in line for bit in (0, *(byte >> i & 1 for i in range(8)), 1))]
    at, end, heard = 1, len(bits), []
    bits += [1] * 10 * bit_length
    while at < end:
        if bits[at - 1] > bits[at]:
            start, *data, stop = (at + int(bit_length * (bit + 0.5)) for bit in range(10))
            if not bits[start]:
                heard.append(sum(bits[place] << i for i, place in enumerate(data)))
            at = start if bits[start] else stop
        at += 1
    return bytes(heard)


def test_the_probe_holds_no_letter_even_when_heard_at_9600_baud():
    assert heard_at(PROBE, 1) == PROBE and is_harmless(PROBE)
    assert not re.search(rb"[A-Za-z128]", PROBE)
    assert not re.search(rb"[A-Za-z]", heard_at(PROBE, 12) + heard_at(PROBE, 6))
    assert not re.search(rb"(?i)[fwlrb]", heard_at(PROBE, 3) + heard_at(PROBE, 2))


@pytest.mark.parametrize(
    "answer",
    [
        lambda data: b"?\r\n" * len(data),
        lambda data: data,
        lambda data: b"unknown command: " + data,
        lambda data: b"L=%d" % next(READINGS),
    ],
)
def test_other_firmware_gets_three_probes_and_nothing_else(answer):
    wire = Wire()
    with (
        pytest.raises(RobotFault, match=r"(?s)other firmware.*kind: text"),
        wire.connect(OtherFirmware(answer), connect_timeout_s=60),
    ):
        pass
    assert wire.sent == [PROBE] * 3


@pytest.mark.parametrize(
    ("noise", "advice"), [(b"", r"(?s)nothing answered.*kind: text"), (b"\xf8\0\x80", "wrong baud")]
)
def test_silence_and_garbage_get_only_probes(noise, advice):
    wire = Wire()
    with pytest.raises(RobotFault, match=advice), wire.connect(OtherFirmware(lambda _: noise)):
        pass
    assert set(wire.sent) == {PROBE} and len(wire.sent) <= 13


@pytest.mark.parametrize("text", [b".", b"\xff\0ets Jan  8 <rst cause:2>\r\n<12"])
@pytest.mark.parametrize("every_s", [0.02, 0.3, 0.5, 0.55, 0.7, 1.0, 1.2, 1.6])
@pytest.mark.parametrize("ready_s", [1.5, 3.2, 5.8])
def test_a_board_that_prints_as_it_boots_is_waited_for(text, every_s, ready_s):
    wire = Wire()
    lines = [(n * every_s, text) for n in range(int(ready_s / every_s) + 1)]
    with wire.connect(Booting(wire, lines, ready_s)) as robot:
        assert str(robot.sense().walls) == "1011"


def test_firmware_that_never_stops_printing_connects():
    wire = Wire()
    with wire.connect(Booting(wire, [(n / 20, b"gyro 0.1\n") for n in range(999)], 2)) as robot:
        assert str(robot.sense().walls) == "1011"
