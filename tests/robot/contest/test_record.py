"""The one codec for a contest's record, as a board writes it and as a host reads it."""

from dataclasses import replace
from pathlib import Path

import pytest

from tremaux.robot.compass import Heading
from tremaux.robot.contest.record import (
    DRIVEN,
    WALL,
    Leg,
    Record,
    last_whole_record,
    parse_record,
    record_in,
    resume_record,
)
from tremaux.robot.errors import InputError
from tremaux.robot.mission import Brief

SAMPLE = (Path(__file__).parents[2] / "promises" / "stored" / "0.2.0" / "record.txt").read_bytes()
STORED = last_whole_record(SAMPLE)
BRIEF = parse_record(STORED).brief


def test_a_stored_record_is_written_again_byte_for_byte():
    assert parse_record(STORED).to_bytes() == resume_record(BRIEF, STORED).to_bytes() == STORED


def test_a_host_reads_what_a_board_has_written():
    record = Record(Brief(size=(3, 2), goals=((2, 0),)))
    record.set_side((1, 0), Heading.WEST, DRIVEN)
    record.set_side((1, 0), Heading.WEST, WALL)
    record.set_side((0, 1), Heading.SOUTH, DRIVEN)
    record.set_side((0, 0), Heading.WEST, DRIVEN)  # the outer wall is not stored
    walk = (0, 0), (0, 1), (1, 1), (1, 0), (1, 1), (2, 1), (2, 0)
    record.legs = [Leg("speed", 85, 1), Leg("return")]
    record.legs[0].extend(walk)
    record.legs[0].outcome, record.legs[0].seconds = "done", 1.234
    record.legs[1].extend([(2, 0), (2, 1)])
    read = parse_record(record.to_bytes())
    assert read.walls == {((0, 0), Heading.NORTH): False, ((0, 0), Heading.EAST): True}
    assert [(leg.kind, leg.outcome, leg.percent, leg.seconds, leg.cells) for leg in read.legs] == [
        ("speed", "done", 85, 1.23, walk),
        ("return", "reset", 0, 0, ((2, 0), (2, 1))),
    ]


def test_a_board_begins_afresh_if_its_record_is_cut_short_or_of_another_mission():
    for end in range(len(STORED)):
        assert resume_record(BRIEF, STORED[:end]).to_bytes() == Record(BRIEF).to_bytes()
    other = replace(BRIEF, heading=BRIEF.heading.opposite)
    assert resume_record(other, STORED).to_bytes() == Record(other).to_bytes()


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (STORED[:9], "ends before the map"),
        (STORED[:11], "ends within the map"),
        (STORED[:-2], "damaged in leg"),
        (b"R\2" + STORED[2:], "version 1, not 2"),
        (b"R\1\1\2\0\0\0\1\0\1\1" + b"\1\1\0\1\0\0\1\0\1", "damaged in leg 1"),  # out of the maze
    ],
    ids=["goals", "map", "leg", "version", "moves"],
)
def test_a_damaged_record_is_refused(data, why):
    with pytest.raises(InputError, match=why):
        parse_record(data)


def test_a_wrong_checksum_is_refused():
    with pytest.raises(InputError, match="checksum"):
        record_in(SAMPLE.replace(b"5201", b"5202"))


@pytest.mark.parametrize("noise", [b"\0", b"\xff\xfe\0\0", b"\0\xff\0\x80\n"], ids=repr)
def test_line_noise_before_a_record_is_passed_over(cli, noise):
    Path("capture.txt").write_bytes(noise + SAMPLE)
    assert len(cli("robot", "record", "capture.txt", "--json").json["legs"]) == len(
        parse_record(STORED).legs
    )
