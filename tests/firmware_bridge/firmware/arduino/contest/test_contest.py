"""The Arduino firmware runs a contest by itself, and a host reads its record afterwards."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import tremaux
from tests.firmware_bridge.firmware.arduino.contest.handler import Handler
from tests.firmware_bridge.firmware.bench import flash_image, needs_avr
from tremaux.backends.firmware import sketch_processor
from tremaux.backends.physics import paced_device
from tremaux.config.fill import load
from tremaux.firmware_bridge.export.sources import sources
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.robot.description import RobotDescription
from tremaux.runtime.on_board import entry_for
from tremaux.sim.maze import Maze
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.ukmarsbot import UKMARSBOT

SAMPLE = Path(__file__).parents[4] / "promises" / "stored" / "0.2.0" / "record.txt"
MAZE = replace(
    Maze.from_edges([[1, 1, 0], [1, 0, 0], [0, 0, 0]], [[0, 0, 0], [0, 1, 0], [0, 0, 0]]),
    goals=((2, 0),),
)


def test_a_contest_goes_on_after_a_reset_and_falls_back():
    pytest.importorskip("ziglang")
    robot = load(RobotDescription, "racer", "a test")
    entry = entry_for("fastest", robot, None, ["mission.size=3", "mission.goal=2,0"])
    model = Model(MAZE, robot, 1)
    with closing(
        sketch_processor(model, sources("arduino", robot, "racer", entry), "native")
    ) as board:
        handler = Handler(board, model)
        handler.press()
        for cell in (2, 0), (0, 0), (2, 0), (0, 0), (0, 2):  # into the second speed run
            handler.wait(15, lambda cell=cell: model.cell == cell)
        handler.put_back()
        handler.press()
        handler.wait(40, lambda: b"finished" in handler.printed)
        record = handler.record()
        runs = [(leg.percent, leg.outcome) for leg in record.legs if leg.kind == "speed"]
        assert runs == [(70, "done"), (85, "reset"), (77, "done")]
        assert [leg.kind for leg in record.legs].count("search") == 2  # one checks the map
        assert record.is_over
        assert len(record.walls) > 8
        assert all(MAZE.wall(*side) == wall for side, wall in record.walls.items())
        assert (model.cell, model.touches) == (MAZE.start, 0)

        handler.press(3.2)
        handler.wait(2, lambda: b"cleared" in handler.printed)
        assert (handler.record().walls, handler.record().legs) == ({}, [])


def test_the_record_is_read_over_a_port(cli):
    pytest.importorskip("ziglang")
    robot = load(RobotDescription, "racer", "a test")
    entry = entry_for("fastest", robot, None, ["mission.size=3", "mission.goal=2,0"])
    model = Model(MAZE, robot, 1)
    board = sketch_processor(model, sources("arduino", robot, "racer", entry), "native")
    with VirtualPort(paced_device(model, board)) as port:
        record = cli("robot", "record", "--port", port.url, "--json").json
    assert (record["size"], record["goals"], record["legs"]) == ([3, 3], [[2, 0]], [])


@needs_avr
def test_a_classic_contest_with_curves_fits_a_nano():
    files = sources("arduino", UKMARSBOT, "ukmarsbot", entry_for("prove", UKMARSBOT))
    assert b"#define CURVES 1" in files["config.h"]
    assert len(flash_image(files)) <= 30720


def test_a_stored_record_is_listed_and_replayed(cli, tmp_path):
    outcome = cli("robot", "record", str(SAMPLE), "--html", "a.html", "--log", "a.jsonl")
    assert "speed run at 85%" in outcome.out
    assert "cut off by a reset" in outcome.out
    assert "best speed run took 1.38 s" in (tmp_path / "a.jsonl").read_text(encoding="utf-8")
    assert (tmp_path / "a.html").exists()
    assert cli("view", "a.jsonl", "-o", "a.svg").code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--explorer fastest", "Use prove"),
        ("--explorer flod", "Did you mean 'flood'"),
        ("--explorer flood --set mission.size=20", "has the RAM for"),
        ("--explorer flood --set mission.goal=0,0", "is in the goal"),
        ("--explorer flood --set maze.file=a.txt", "never told"),
        ("--explorer stack --set explorer.order=random", "cannot be random"),
        ("--set mission.size=6", "Add --explorer"),
    ],
)
def test_an_entry_that_cannot_work_is_refused(cli, tmp_path, arguments, message):
    outcome = cli("robot", "firmware", "arduino", "entry", *arguments.split())
    assert (outcome.code, message in outcome.err) == (2, True)
    assert not (tmp_path / "entry").exists()


def test_the_solver_s_examples_run_against_the_exported_library(cli, tmp_path):
    pytest.importorskip("ziglang")
    assert cli("robot", "firmware", "libraries").code == 0
    assert (tmp_path / "libraries/TremauxLink/library.properties").exists()
    example = str(tmp_path / "libraries/TremauxSolver/examples/Search")
    result = tremaux.simulate(example, MAZE, libraries=[tmp_path / "libraries"], seconds=0.2)
    assert "The shortest route has 7 moves." in result.serial
    example, libraries = example.replace("Search", "PlanRoute"), [tmp_path / "libraries"]
    printed = tremaux.simulate(
        example, MAZE, model="racer", libraries=libraries, seconds=0.2
    ).serial
    assert any(int(code) > 128 for code in printed.split()[:-2])  # a diagonal
