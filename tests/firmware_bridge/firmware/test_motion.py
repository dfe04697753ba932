"""Curves and diagonals: the Arduino firmware on the physics model, driven over its link."""

from contextlib import closing
from dataclasses import replace

import pytest

import tremaux
from tests.firmware_bridge.firmware.bench import Bench, corridor, field
from tests.firmware_bridge.firmware.test_robots import pytestmark, shipped  # noqa: F401
from tremaux.backends.firmware import firmware_board
from tremaux.backends.physics import PhysicsRobot, paced_device
from tremaux.firmware_bridge.messages import MAX_MOTIONS, Hello, Move, Run
from tremaux.firmware_bridge.serial_robot import SerialRobot
from tremaux.firmware_bridge.virtual import VirtualPort
from tremaux.robot.compass import SIDES
from tremaux.robot.errors import RobotFault
from tremaux.robot.motion import Motion
from tremaux.robot.planning.shapes import KINDS
from tremaux.robot.planning.timing import segments, total_seconds
from tremaux.sim.physics.model import Model

EVERY_TURN = "AAARRLAALAARRLALLARLRRLRRARRARRABA"


def sides_of(letters):
    return tuple(SIDES["LARB".index(letter)] for letter in letters)


def racer_in(maze, **built):
    model = Model(maze, replace(shipped("racer"), **built), 1)
    return model, firmware_board("arduino", model, told=shipped("racer"))


def test_a_run_drives_every_motion_among_bare_posts_in_the_planners_time():
    model, board = racer_in(field(14, 14))
    with closing(PhysicsRobot(model, board)) as robot:
        sides = sides_of(EVERY_TURN)
        motions = segments(sides, robot.time_model)
        assert {m.kind for m in motions} >= {*KINDS[2:], "diagonal", "pivot_180"}
        robot.sense()
        report = robot.move(Motion(sides, 9999, "diagonal"))
    assert report.steps == len(sides) and not model.touches
    assert report.seconds == pytest.approx(total_seconds(motions), rel=0.1)


def test_a_search_curves_and_takes_the_path_that_it_takes_on_the_grid():
    maze = tremaux.generate_maze("contest", size=5, seed=3)
    seconds = []
    for styles in ("pivot",), ("pivot", "curve"):
        model, board = racer_in(maze)
        robot = PhysicsRobot(model, board)
        robot.capabilities = replace(robot.capabilities, styles=styles)  # as an older host has it
        with closing(robot):
            assert tremaux.run("flood", robot).path == tremaux.run("flood", maze).path
        assert not model.touches
        seconds.append(model.seconds)
    assert seconds[1] < 0.85 * seconds[0]


def test_a_curve_into_a_wall_is_blocked_and_a_run_into_one_is_a_fault():
    model, board = racer_in(corridor(4))
    with closing(PhysicsRobot(model, board)) as robot:
        report = robot.move(Motion(sides_of("AR")))
        assert report.blocked and report.steps == 1
        robot.turn(SIDES[0])
        with pytest.raises(RobotFault, match="saw a wall"):
            robot.move(Motion(sides_of("AAAA"), 600, "curve"))
    assert not model.touches


def test_a_list_that_cannot_be_driven_is_refused_and_a_silent_host_halts_a_run():
    model, board = racer_in(corridor(12))
    with closing(board):
        bench = Bench(board, model)
        bench.greet()
        for command in "RUN 1 500", "PATH 1 66", "PATH 0 256", "CURVE X 1 0":
            assert bench.ask(command) == "ERR args"
        for codes in "65", "6 66", "129 66", "22 66", "0 66", "12 14", "200 66":
            assert bench.ask(f"PATH 0 {codes}") == "OK"
            assert bench.ask(f"RUN {len(codes.split())} 500") == "ERR args"
        assert bench.ask("PATH 0 84") == "OK"
        bench.start("RUN 1 500")
        bench.run(2)
        assert bench.is_at_rest() and model.cell[1] < 3
        assert bench.poll() == "ERR unheard"


def test_the_new_verbs_are_used_only_if_announced():
    run = Motion(sides_of("ARLRA"), 900, "diagonal")
    old, curving = (Hello.parse(f"OK v1 run=9{word}").capabilities for word in ("", " curve"))
    assert (old.styles, curving.styles) == (("pivot",), ("pivot", "curve"))
    assert Run.leg(run, 0, old, None) is None
    assert Run.leg(replace(run, style="pivot"), 0, curving, None) is None
    assert list(Run.leg(run, 0, curving, None).paths()) == ["PATH 0 65 7 6 7 67"]
    assert str(Move.leg(Motion(sides_of("LA")), 0, 9, True)) == "CURVE L 2 0"


def test_a_route_too_long_to_store_is_driven_in_parts():
    able = Hello.parse("OK v1 curve").capabilities
    run = Run.leg(Motion(sides_of("A" + "RL" * 100), 900, "curve"), 0, able, None)
    assert len(run.codes) <= MAX_MOTIONS and 50 < run.cells < 201
    assert all(len(command) <= 32 for command in run.paths())


def test_a_host_on_a_serial_port_sends_a_run():
    model, board = racer_in(field(4, 4))
    with VirtualPort(paced_device(model, board)) as port, closing(SerialRobot(port.url)) as robot:
        assert robot.capabilities.styles[-1] == "diagonal"
        assert robot.move(Motion(sides_of("ARLRA"), 9999, "diagonal")).steps == 5
        robot.sense()
        assert model.cell == (3, 2) and not model.touches
