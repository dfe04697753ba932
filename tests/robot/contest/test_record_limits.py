"""A robot's record is refused past its limits."""

from binascii import crc_hqx
from pathlib import Path

import pytest

from tremaux import InputError
from tremaux.robot.contest.record import record_in


def printed(legs):
    """The record of a robot that drives to and fro between two cells, 4,000 moves to a leg."""
    data = b"R\1\1\2\0\0\0\1\0\1\1" + (b"\1\1\0\1\0\0\xa0\x0f" + b"\x88" * 1000) * legs
    return b"record %s %04X\n" % (data.hex().encode(), crc_hqx(data, 0xFFFF))


def test_a_long_record_is_read_and_a_longer_one_refused():
    assert len(record_in(printed(32)).legs) == 32
    with pytest.raises(InputError, match="the limit is 32,768"):
        record_in(printed(33))


def test_a_record_is_found_in_utf16_but_not_in_a_file_past_the_limit(cli):
    Path("short.txt").write_bytes(("noise\n" + printed(0).decode()).encode("utf-16"))
    assert cli("robot", "record", "short.txt").code == 0
    Path("long.txt").write_bytes(printed(0) + b"\n" * 8 * 2**20)
    ended = cli("robot", "record", "long.txt")
    assert ended.code == 2 and "limit of 8 MB" in ended.err
