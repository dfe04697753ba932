"""A log's limits refuse what no run writes, and grow with the maze so that real logs open."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import tremaux
from tremaux import InputError, Maze
from tremaux.log import LogWriter, lines, read_log
from tremaux.robot.events import Noted, Started
from tremaux.robot.mission import MAX_SIDE, Brief
from tremaux.robot.motion import Capabilities

MB = 2**20


@pytest.fixture
def log(tmp_path):
    tremaux.run("tremaux", tremaux.generate_maze("wilson", 4), log=tmp_path / "run.jsonl")
    return tmp_path / "run.jsonl"


def append(path, text):
    with path.open("a") as file:
        file.write(text)


@pytest.mark.parametrize(
    ("piece", "count", "said"),
    [
        ("0", 9 * MB, "is longer than the limit of 8 MB"),
        ("\n", 200_000, "blank space passes the limit of 100,000 lines"),
        (" " * MB + "\n", 9, "blank space passes .* 8 MB"),
    ],
    ids=["line", "blank lines", "spaces"],
)
def test_an_oversized_tail_is_refused(log, piece, count, said):
    append(log, piece * count)
    with pytest.raises(InputError, match=said):
        read_log(log)


def test_a_header_of_too_many_values_is_refused_unparsed(log):
    log.write_text('{"a":[' + "[]," * 2_100_000)
    with pytest.raises(InputError, match="more values than the limit of 4,000,000"):
        read_log(log)


def test_a_log_that_is_too_large_is_refused(log, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LOG_BYTES", 0)
    assert read_log(log).events  # within what its 16 cells allow
    append(log, '{"event":"later"}\n' * 2000)
    with pytest.raises(InputError, match="larger than the limit"):
        read_log(log)


@pytest.mark.skipif(os.name != "posix", reason="needs an endless device")
def test_an_endless_device_is_refused():
    with pytest.raises(InputError, match="line 1 is longer than the limit of 48 MB"):
        read_log("/dev/zero")


def test_a_log_cannot_declare_a_maze_past_the_limit(log):
    header, *events = log.read_text().splitlines()
    wide = json.loads(header)
    wide["maze"]["walls"] = ["d" + "5" * MAX_SIDE + "7"]
    for text in (
        "\n".join([json.dumps(wide), *events]),
        log.read_text().replace('"size":[4,4]', '"size":[4,99999]'),
    ):
        Path(log).write_text(text)
        with pytest.raises(InputError, match=r"limit .*4096"):
            read_log(log)


def test_a_large_maze_allows_a_line_that_a_small_one_would_not(tmp_path):
    maze = Maze.from_blocks(np.zeros((MAX_SIDE, 64), bool))
    notes = Noted("cost", tuple(((0, y), "9" * 2200) for y in range(MAX_SIDE)))
    with LogWriter(tmp_path / "run.jsonl", {}, maze) as write:
        write(Started("flood", Brief(size=maze.size), Capabilities(name="grid")))
        write(notes)
    log = read_log(tmp_path / "run.jsonl")
    assert log.maze == maze and log.events[-1] == notes
    header = (tmp_path / "run.jsonl").read_bytes().index(b"\n")
    assert header * MAX_SIDE / 64 < lines.MAX_HEADER_BYTES  # so the largest maze's would fit
