"""The Arduino firmware on tape. benchmarks/line_mazes.py runs it in many more mazes."""

from contextlib import closing
from dataclasses import replace

import pytest

import tremaux
from tests.firmware_bridge.firmware.bench import Bench, corridor, described, needs_avr
from tests.firmware_bridge.firmware.test_robots import pytestmark  # noqa: F401
from tremaux.backends.firmware import firmware_processor
from tremaux.backends.physics import PhysicsRobot, paced_device
from tremaux.emulators.simavr.builder import chip_image
from tremaux.emulators.sketch.files import as_folder
from tremaux.firmware_bridge.export.sources import sources
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.programs.kinds import open_program
from tremaux.runtime.on_board import entry_for
from tremaux.runtime.referee import Referee
from tremaux.sim.physics.model import Model

UNO_LINE = described(base="uno-line")
# A left-hand follower circles this for ever.
LOOP = tremaux.parse_maze("""
o---o---o---o
|           |
o   o---o   o
|   | G     |
o   o---o   o
| S         |
o---o---o---o
""")


@pytest.fixture
def firmware():
    return "arduino"


@pytest.fixture
def bench_in(firmware):
    """Makes a bench for a robot that is told it is `uno-line`, but is built with those keys."""
    boards = []

    def make(maze, **keys):
        model = Model(maze, UNO_LINE.changed(**keys))
        boards.append(firmware_processor(firmware, model, UNO_LINE))
        bench = Bench(boards[-1], model)
        bench.greet()
        return bench

    yield make
    for board in boards:
        board.close()


def test_it_stays_still_until_it_is_asked_to_move(bench_in):
    bench = bench_in(LOOP)
    placed = bench.model.x_mm, bench.model.y_mm, bench.model.angle_rad
    assert bench.ask("SENSE") == "OK 0 ?0??"
    bench.run(1)
    assert (bench.model.x_mm, bench.model.y_mm, bench.model.angle_rad) == placed


def test_it_reports_junctions_ends_and_the_finish(bench_in):
    bench = bench_in(LOOP)
    assert bench.ask("MOVE R 5 0") == "ERR blocked 2 0110"
    assert bench.ask("MOVE L 1 0") == "OK 1 0010"
    assert bench.ask("MOVE L 1 0") == "OK 1 ?1?0 goal"
    assert bench.rests_in((1, 1))


@pytest.mark.parametrize("battery_v", [6.7, 8.1])
def test_it_counts_an_unmarked_straight_on_a_battery_that_is_a_tenth_off(bench_in, battery_v):
    bench = bench_in(corridor(5), battery_v=battery_v, motor_mismatch=0.1)
    assert bench.ask("MOVE A 20 0") == "ERR blocked 4 1110"
    assert bench.rests_in((0, 4))


def test_it_counts_a_long_first_straight_if_it_spins_as_described(bench_in):
    assert bench_in(corridor(11)).ask("MOVE A 20 0") == "ERR blocked 10 1110"


@pytest.mark.parametrize(("share", "cells"), [(0.7, 3), (0.8, 5), (1.1, 10), (1.2, 5), (1.3, 4)])
def test_a_spin_speed_that_is_off_does_not_make_it_miscount(bench_in, share, cells):
    bench = bench_in(corridor(cells + 1), spin_mm_s_v=UNO_LINE.spin_mm_s_v * share)
    assert bench.ask("MOVE A 20 0") in (f"ERR blocked {cells} 1110", "ERR lost")


def test_a_landmark_between_two_centres_leaves_it_lost(bench_in):
    bench = bench_in(corridor(2), cell_mm=225)
    assert bench.ask("MOVE A 5 0") == "ERR lost"
    assert bench.ask("MOVE B 1 0") == "ERR lost"


def test_being_lifted_is_not_taken_for_the_finish(bench_in):
    bench = bench_in(corridor(4))
    assert bench.ask("MOVE A 1 0") == "OK 1 1010"
    bench.start("MOVE A 1 0")
    bench.poll(0.25)
    bench.model.world.reflectance = lambda *_: 0.0
    assert bench.poll() == "ERR lost"


def test_it_does_not_set_off_with_its_sensors_dazzled(bench_in):
    bench = bench_in(LOOP, ambient_reading=900)
    assert bench.ask("MOVE A 1 0") == "ERR noline"
    assert bench.rests_in((0, 0))


def test_it_halts_at_a_centre_when_the_host_falls_silent(bench_in):
    bench = bench_in(corridor(8))
    bench.ask("MOVE A 1 0")
    bench.start("MOVE A 6 0")
    bench.run(3)
    assert bench.poll() == "ERR silent 1 1010"
    assert bench.rests_in((0, 2))


def test_the_button_stops_it(bench_in):
    bench = bench_in(corridor(8))
    bench.ask("MOVE A 1 0")
    bench.start("MOVE A 6 0")
    bench.model.button = True
    assert bench.poll() == "ERR button"
    bench.run(0.5)
    assert not bench.model.powered and bench.model.cell == (0, 1)


WHITE_TAPE = {
    "cell_mm": 230,
    "world": {"kind": "lines", "line_mm": 30, "line": "white", "finish": "square"}
    | {"finish_mm": 300},
    "encoders": {"left": {"a": 2, "b": 4}, "right": {"a": 3, "b": 11}},
    "sensors": {
        "bar": {"kind": "line", "at_mm": [60, 0], "pitch_mm": 12, "pins": ["A0", "A1", "A2"]}
        | {"output": "rc"},
        "left": {"kind": "line", "at_mm": [40, 40], "pins": ["A3"], "output": "digital"},
        "right": {"kind": "line", "at_mm": [40, -40], "pins": ["A4"], "dark": "low"},
    },
}


@pytest.mark.parametrize(("keys", "explorer"), [({}, "tremaux"), (WHITE_TAPE, "stack")])
def test_an_explorer_finds_the_finish_inside_a_loop(firmware, keys, explorer):
    model = Model(LOOP, described(base="uno-line", **keys))
    with closing(firmware_processor(firmware, model)) as board:
        result = tremaux.run(explorer, PhysicsRobot(model, board), tremaux.Mission(goal="marker"))
    assert (result.outcome, result.path[-1], model.cell) == ("goal", (1, 1), (1, 1))


def test_astray_on_a_large_finish_it_does_not_creep_away():
    model = Model(
        replace(corridor(3), goals=((0, 1), (0, 2))), described(base="uno-line-meshmerize")
    )
    with closing(firmware_processor("arduino", model)) as board:
        tremaux.run("tremaux", PhysicsRobot(model, board), tremaux.Mission(goal=None))
    assert model.seconds < 20


def test_the_host_does_not_claim_a_goal_with_no_finish(bench_in):
    bench = bench_in(LOOP)
    with (
        VirtualPort(paced_device(bench.model, bench.board)) as port,
        tremaux.connect(port.url, reply_timeout_s=30) as robot,
    ):
        result = tremaux.run("tremaux", robot, tremaux.Mission(size=(3, 3), goal=(0, 1)))
    assert result.outcome == "robot_fault" and "no finish" in result.message


def test_calibrate_says_why_it_has_nothing_to_do(cli, bench_in):
    bench = bench_in(LOOP)
    with VirtualPort(paced_device(bench.model, bench.board)) as port:
        outcome = cli("robot", "calibrate", "--port", port.url)
    assert outcome.code == 2 and "swings over the line" in outcome.err


def contest(maze, explorer, *settings):
    entry = entry_for(explorer, UNO_LINE, None, ["mission.size=3", *settings])
    model = Model(maze, UNO_LINE)
    with as_folder(sources("arduino", UNO_LINE, "contest", entry)) as folder:
        board = open_program(folder, model, "native")
    with closing(board):
        return Referee(model, board, seconds=40, rules=replace(entry.rules, max_runs=2)).run()


def test_on_board_it_seeks_the_finish_and_then_races_to_it():
    search, speed = contest(LOOP, "stack").runs
    assert speed["seconds"] < search["seconds"]


def test_on_board_a_goal_with_no_finish_is_not_claimed():
    assert "fault: lost" in contest(LOOP, "flood", "mission.goal=0,2").serial


@needs_avr
def test_the_largest_contest_fits_an_uno():
    files = sources("arduino", UNO_LINE, "contest", entry_for("prove", UNO_LINE))
    with as_folder(files) as folder:
        assert len(chip_image(folder, "uno").flash) <= 32256
