import re
from binascii import crc_hqx
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremaux
from tests.contract import MAZE
from tremaux.firmware_bridge.link.codec import Decoder, Frame
from tremaux.firmware_bridge.link.device import RobotDevice
from tremaux.firmware_bridge.link.messages import Hello, Move, Reply

FRAMES = st.builds(
    Frame, st.integers(1, 0xFFFF), st.integers(0, 255), st.text("ABC 01?=", min_size=1, max_size=30)
)


def test_the_documented_frames_are_real():
    assert crc_hqx(b"123456789", 0xFFFF) == 0x29B1
    assert Frame(0x9C41, 0, "HELLO").encode(">") == b">9c41 0 HELLO*1021\n"
    page = (Path(__file__).parents[3] / "docs/reference/protocol.md").read_text("utf-8")
    lines = re.findall(r"^[<>]9c41.*\n", page, re.M)
    assert len(lines) > 4
    for line in lines:
        (frame,) = Decoder(line[0]).feed(line.encode())
        parse = Hello.parse if " v1" in line else Reply.parse if line[0] == "<" else str
        assert parse(frame.body)


@given(st.lists(st.tuples(st.binary(max_size=200), FRAMES)), st.integers(1, 50))
def test_frames_are_found_among_junk_however_the_bytes_are_cut(items, chunk):
    stream = b"".join(junk + frame.encode(">") for junk, frame in items)
    decoder = Decoder(">")
    found = [f for i in range(0, len(stream), chunk) for f in decoder.feed(stream[i : i + chunk])]
    assert found == [frame for _, frame in items]


@given(FRAMES, st.data())
def test_one_damaged_byte_never_gives_another_frame(frame, data):
    line = bytearray(frame.encode("<"))
    line[data.draw(st.integers(0, len(line) - 1))] = data.draw(st.integers(0, 255))
    assert Decoder("<").feed(bytes(line) + b"\n") in ([], [frame])


def test_a_line_with_no_end_takes_no_memory():
    decoder = Decoder("<")
    decoder.feed(b"<" + b"x" * 100_000)
    assert len(decoder._partial) < 100


@pytest.mark.parametrize("body", ["x" * 60, "a*b", "a\nb", ""])
def test_what_does_not_fit_a_frame_is_not_sent(body):
    with pytest.raises(ValueError, match="does not fit"):
        Frame(1, 0, body).encode(">")


def test_unknown_words_are_ignored():
    assert Reply.parse("OK 2 10?0 tilt=3 goal ms=5") == Reply(None, 2, (1, 0, None, 0), True, 5)
    assert Hello.parse("OK v2 colour=red").capabilities.sensors == tuple(tremaux.Side)[:3]
    assert Reply.parse("ERR overheated 90C") == Reply("overheated")


@pytest.mark.parametrize(
    "body", ["OK", "OK 1 10", "OK -1 1010", "ERR blocked", "ERR", "OK 1 10100"]
)
def test_a_malformed_report_is_refused(body):
    with pytest.raises(ValueError, match="should"):
        Reply.parse(body)


class Bench:
    """A device whose clock the test holds."""

    def __init__(self, maze=MAZE, cell_s=0.0):
        self.now = 0.0
        self.device = RobotDevice(tremaux.GridRobot(maze), cell_s=cell_s, clock=lambda: self.now)
        assert self.send(0, "HELLO")[0].startswith("OK v1")

    def send(self, sequence, body, link=1):
        return self.wait(0, Frame(link, sequence, body).encode(">"))

    def wait(self, seconds, data=b""):
        self.now += seconds
        return [frame.body for frame in Decoder("<").feed(self.device.exchange(data, 0))]


def test_a_repeated_move_runs_once_even_after_a_repeated_hello():
    bench = Bench()
    assert bench.send(1, "MOVE A 1 0") == ["OK 1 1000"]
    bench.send(0, "HELLO")
    assert bench.send(1, "MOVE A 1 0") == ["OK 1 1000"]
    assert bench.send(2, "SENSE") == ["OK 0 1000"]


def test_a_rebooted_device_runs_nothing():
    bench = Bench()
    bench.device.reset()
    assert bench.send(1, "MOVE A 1 0") == ["ERR link"]


def test_busy_then_an_unasked_reply():
    bench = Bench(cell_s=0.1)
    assert bench.send(1, str(Move(tremaux.Side.AHEAD, 1))) == ["BUSY"]
    assert bench.send(2, "SENSE") == ["ERR seq"]
    assert bench.wait(0.1) == ["OK 1 1000"]


def test_a_silent_host_halts_a_long_move():
    bench = Bench(tremaux.Maze.from_blocks([[0] * 20]), cell_s=0.2)
    bench.send(1, "MOVE R 15 0")
    assert [reply for _ in range(9) for reply in bench.wait(0.21)] == ["ERR silent 3 1010"]


def test_stop_ends_a_move_and_outruns_a_late_one():
    bench = Bench(cell_s=1)
    bench.send(1, "MOVE A 2 0")
    assert bench.send(9, "STOP", link=5) == ["OK"]
    assert bench.send(1, "MOVE A 2 0") == ["ERR stopped"]
    assert bench.send(3, "STOP") == ["OK"]
    assert bench.send(2, "MOVE A 1 0") == ["ERR seq"]
