"""The shipped firmware's end of docs/reference/protocol.md."""

import random
from binascii import crc_hqx

import pytest

from tests.firmware_bridge.firmware.bench import corridor
from tremaux.firmware_bridge.firmware.micropython.mouse.link import crc16
from tremaux.firmware_bridge.link.messages import Hello


@pytest.fixture
def bench(bench_in):
    return bench_in(corridor(6))


def sealed(head):
    return b"%s*%04X\n" % (head, crc_hqx(head, 0xFFFF))


def test_the_crc_has_the_standard_check_value():
    assert crc16(b"123456789") == 0x29B1


def test_hello_gives_the_capabilities(bench):
    hello = Hello.parse(bench.greet())
    assert (hello.max_cells, hello.capabilities.max_speed_mm_s) == (255, 800)
    assert 7900 < hello.battery_mv <= 8000
    assert "calibrate" in hello.words
    assert not hello.capabilities.exact


def test_a_repeated_move_runs_once(bench):
    assert bench.ask("MOVE A 1 0") == "OK 1 1010"
    for _ in range(3):
        assert bench.send("HELLO", 0)[0].startswith("OK v1")
        assert bench.poll() == "OK 1 1010"
    assert bench.rests_in((0, 1))


def test_the_final_reply_comes_unasked(bench):
    assert bench.start("MOVE A 1 0") == ["BUSY"]
    assert bench.run(0.4)[0].body.startswith("OK 1 1010 ms=")


def test_frames_out_of_turn_are_refused(bench):
    assert bench.send("SENSE", 0) == bench.send("MOVE A 1 0", 2) == ["ERR seq"]
    assert bench.send("MOVE A 1 0", 1, link=0x1234) == ["ERR link"]
    bench.start("MOVE A 2 0")
    assert bench.send("SENSE", 2) == ["ERR seq"]
    assert bench.poll() == "OK 2 1010"


def test_the_sequence_wraps(bench):
    bench.link, bench.sequence = 0xFFFF, 254
    bench.send("HELLO")
    assert [bench.ask("SENSE") for _ in range(3)] == ["OK 0 101?"] * 3


def test_a_rebooted_robot_has_no_link_and_no_drive(bench):
    bench.start("MOVE A 5 0")
    bench.poll(0.5)
    bench.board.reset()
    bench.run(0.05)
    assert bench.poll() == "ERR link"
    assert not bench.model.powered


def test_bad_commands_use_up_their_sequence_and_move_nothing(bench):
    moves = ["", " A", " A 1", " X 1 0", " LA 1 0", " A 256 0", " A -1 0", " A 1 10000", " A 1 x"]
    moves += [" A 1 0 0", "  1 0", " A  0", " A 1.5 0", " A +1 0", " A 99999999999999 0"]
    others = ["SENSE 1", "STOP 1", "HELLO 1", "RAW 1", "GET", "GET nothing", "SAVE 1", "SET x 1"]
    others += [
        "SET cell_mm 5",
        "SET cell_mm",
        "SET left_motor 0",
        "PULSE 6001 0 9",
        "PULSE 0 0 501",
    ]
    for command in [f"MOVE{arguments}" for arguments in moves] + others:
        assert bench.ask(command) == "ERR args", command
    for command in "DANCE", "move A 1 0", "X" * 31:
        assert bench.ask(command) == "ERR unsupported"
    assert bench.model.counts() == (0, 0)


def test_what_is_not_a_good_frame_gets_no_reply(bench):
    good = bench.line("MOVE A 1 0", 1)
    heads = [b">0000 1 HELLO", b">9c42 256 SENSE", b">9c42 -1 SENSE", b">9c4 1 SENSE", b">9c42 1"]
    heads += [b">9c42 1 ", b">9c42  SENSE", b">0x42 1 SENSE", b"<9c42 1 SENSE", b">9c42 1 A\0B"]
    heads += [b">9c42 1 A\xffB", b">9c42 1 A*B", b">9c42 1 A<B", b">9c42 1 " + b"X" * 35]
    for line in [*map(sealed, heads), good[:-2] + b"\n", good[:-1] + b"0\n", b">\n", b">\r\n"]:
        assert bench.run(0.03, line) == [], line
    for index in range(len(good) - 5):
        assert bench.run(0.02, good[:index] + bytes([good[index] ^ 4]) + good[index + 1 :]) == []
    assert bench.model.counts() == (0, 0)


def test_the_longest_frame_is_taken_after_junk_and_with_a_cr(bench):
    line = b"AT+BAUD>9c" + sealed(b">9c42 1 " + b"X" * 34).replace(b"\n", b"\r\n")
    assert bench.run(0.05, line)[-1].body == "ERR unsupported"


def test_a_flood_of_junk_does_not_disturb_a_move(bench):
    junk = random.Random(1)
    bench.start("MOVE A 5 0")
    while not (reply := bench.poll(0.05)):
        bench.run(0, junk.randbytes(50) + b"\x03\x04")
    assert reply == "OK 5 1110"
    assert bench.rests_in((0, 5))


@pytest.mark.parametrize("word", ["mv=7.9", "speed=-5", "run=", "speed=fast"])
def test_a_malformed_number_in_hello_is_named(word):
    with pytest.raises(ValueError, match=f"{word.split('=')[0]}= should be a whole number"):
        Hello.parse(f"OK v1 {word}")
