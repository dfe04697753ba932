"""Curves and diagonals: firmware on the physics model, driven over its link."""

from contextlib import closing
from dataclasses import replace

import pytest

import tremaux
from tests.firmware_bridge.firmware.bench import Bench, corridor, field, needs_avr
from tests.firmware_bridge.firmware.test_robots import firmware_of, pytestmark, shipped  # noqa: F401
from tremaux.backends.firmware import firmware_processor, sketch_processor
from tremaux.backends.physics import PhysicsRobot, paced_device
from tremaux.firmware_bridge.export.sources import sources
from tremaux.firmware_bridge.firmware.micropython.mouse.curve import ACCEL, Curve
from tremaux.firmware_bridge.firmware.micropython.mouse.pose import Pose
from tremaux.firmware_bridge.link.messages import MAX_MOTIONS, Hello, Move, SpeedRun
from tremaux.firmware_bridge.link.serial_robot import SerialRobot
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.robot.compass import SIDES
from tremaux.robot.errors import RobotFault
from tremaux.robot.motion import Motion
from tremaux.robot.planning.shapes import CURVE_ACCEL, GRID_KINDS, KINDS, shapes_of
from tremaux.robot.planning.timing import segments, total_seconds
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.ukmarsbot import UKMARSBOT

EVERY_TURN = "AAARRLAALAARRLALLARLRRLRRARRARRABA"
GRID_TURNS = "AAAARAALAARRAALRAABA"
each_firmware = pytest.mark.parametrize("name", ["racer", "gemini"])


def sides_of(letters):
    return tuple(SIDES["LARB".index(letter)] for letter in letters)


def robot_in(maze, name="racer"):
    """With no gyro, it has to have had its wheels calibrated."""
    robot = shipped(name)
    model, trim = Model(maze, robot, 1), robot.flaws.wheel_mismatch * (name == "gemini")
    return model, firmware_processor(firmware_of(robot), model, replace(robot, wheel_trim=trim))


@pytest.mark.parametrize(
    ("name", "route", "kinds"),
    [("racer", EVERY_TURN, [*KINDS[2:], "diagonal"]), ("gemini", GRID_TURNS, GRID_KINDS[1:])],
)
def test_a_run_drives_every_motion_among_bare_posts_in_the_planners_time(name, route, kinds):
    model, board = robot_in(field(14, 14), name)
    with closing(PhysicsRobot(model, board)) as robot:
        sides = sides_of(route)
        motions = segments(sides, robot.time_model)
        assert {m.kind for m in motions} >= {*kinds, "pivot_180"}
        robot.sense()
        report = robot.move(Motion(sides, 9999, "diagonal"))
    assert report.steps == len(sides) and not model.touches
    assert report.seconds == pytest.approx(total_seconds(motions), rel=0.1)


@each_firmware
def test_a_search_curves_and_takes_the_path_that_it_takes_on_the_grid(name):
    maze = tremaux.generate_maze("contest", size=5, seed=3)
    seconds = []
    for styles in ("pivot",), ("pivot", "curve"):
        model, board = robot_in(maze, name)
        robot = PhysicsRobot(model, board)
        robot.capabilities = replace(robot.capabilities, styles=styles)  # as an older host has it
        with closing(robot):
            assert tremaux.run("flood", robot).path == tremaux.run("flood", maze).path
        assert not model.touches
        seconds.append(model.seconds)
    assert seconds[1] < 0.85 * seconds[0]


@each_firmware
def test_it_hurries_through_known_cells_and_slows_to_read_the_last(name):
    model, board = robot_in(corridor(9), name)
    with closing(board):
        bench, search_mm_s = Bench(board, model), model.description.limits.search_mm_s
        bench.greet()
        bench.start("CURVE A 8 0")
        while model.cell != (0, 4):
            assert bench.poll(0.03) is None
        assert model.speed_mm_s > 1.8 * search_mm_s
        assert bench.poll() == "OK 8 1110"
        assert model.speed_mm_s < 1.2 * search_mm_s and bench.rests_in((0, 8))


@each_firmware
def test_a_late_answer_turns_on_the_spot_and_a_stop_in_mid_curve_brakes(name):
    model, board = robot_in(field(3, 4), name)
    with closing(board):
        bench = Bench(board, model)
        bench.greet()
        bench.ask("CURVE A 1 0")
        bench.run(0.25)
        assert bench.ask("CURVE R 1 0") == "OK 1 0000"
        bench.start("CURVE L 1 0")
        while bench.askew_deg() < 20:
            assert bench.poll(0.03) is None
        assert model.speed_mm_s > 300 and bench.send("STOP")[-1] == "OK"
        bench.run(0.5)
        assert bench.is_at_rest() and not model.touches


@each_firmware
def test_with_another_size_of_cell_saved_it_offers_no_curves(name):
    model, board = robot_in(corridor(2), name)
    with closing(board):
        bench = Bench(board, model)
        bench.greet()
        assert bench.ask("SET cell_mm 200") == "OK"
        assert Hello.parse(bench.greet()).capabilities.styles == ("pivot",)
        assert bench.ask("CURVE A 1 0") == "ERR unsupported"


@each_firmware
def test_a_curve_into_a_wall_is_blocked_and_a_run_into_one_is_a_fault(name):
    model, board = robot_in(corridor(4), name)
    with closing(PhysicsRobot(model, board)) as robot:
        report = robot.move(Motion(sides_of("AR")))
        assert report.blocked and report.steps == 1
        robot.turn(SIDES[0])
        with pytest.raises(RobotFault, match="saw a wall"):
            robot.move(Motion(sides_of("AAAA"), 600, "curve"))
    assert not model.touches


@each_firmware
def test_a_list_that_cannot_be_driven_is_refused_and_a_silent_host_halts_a_run(name):
    model, board = robot_in(corridor(12), name)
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


@needs_avr
def test_a_nano_that_leaves_out_calibration_curves_with_what_was_saved():
    model, files = Model(field(3, 4), UKMARSBOT), sources("arduino")
    with closing(sketch_processor(model, files, "avr")) as board:
        bench = Bench(board, model)
        assert "curve" not in bench.greet()
        assert [bench.ask(command) for command in ("SET flat_mv 9000", "SAVE")] == ["OK", "OK"]
        saved = bytes(board.eeprom)
    files["config.h"] = files["config.h"].replace(b"CALIBRATION 1", b"CALIBRATION 0")
    with closing(sketch_processor(model, files, "avr")) as board:
        robot = PhysicsRobot(model, board)
        assert robot.move(Motion(sides_of("AARRA"), 9999, "curve")).seconds < 2
        robot.sense()
        assert (model.cell, model.touches) == ((1, 0), 0)
        board.eeprom[:] = saved
        board.reset()
        bench = Bench(board, model)
        bench.run(0.2)
        assert bench.greet().endswith("curve") and bench.ask("CURVE A 1 0") == "ERR battery"


def test_the_micropython_firmware_s_curves_are_those_of_the_shapes():
    shape = shapes_of(UKMARSBOT)["turn_180"]
    curve, pose = Curve(shape.before_mm, shape.curve_mm, 2), Pose()
    for pose.along_mm, pose.offset_mm, heading_rad in shape.poses():
        assert abs(curve.update_cross_track(pose)) < 2
        assert curve.heading_rad == pytest.approx(heading_rad, abs=0.02)
    assert ACCEL == CURVE_ACCEL


def test_the_new_verbs_are_used_only_if_announced():
    run = Motion(sides_of("ARLRA"), 900, "diagonal")
    old, curving = (Hello.parse(f"OK v1 run=9{word}").capabilities for word in ("", " curve"))
    assert (old.styles, curving.styles) == (("pivot",), ("pivot", "curve"))
    assert SpeedRun.leg(run, 0, old, None) is None
    assert SpeedRun.leg(replace(run, style="pivot"), 0, curving, None) is None
    assert list(SpeedRun.leg(run, 0, curving, None).paths()) == ["PATH 0 65 7 6 7 67"]
    assert str(Move.leg(Motion(sides_of("LA")), 0, 9, True)) == "CURVE L 2 0"


def test_a_route_too_long_to_store_is_driven_in_parts():
    able = Hello.parse("OK v1 curve").capabilities
    run = SpeedRun.leg(Motion(sides_of("A" + "RL" * 100), 900, "curve"), 0, able, None)
    assert len(run.codes) <= MAX_MOTIONS and 50 < len(run.sides) < 201
    assert all(len(command) <= 32 for command in run.paths())


def test_a_host_on_a_serial_port_sends_a_run():
    model, board = robot_in(field(4, 4))
    with VirtualPort(paced_device(model, board)) as port, closing(SerialRobot(port.url)) as robot:
        assert robot.capabilities.styles[-1] == "diagonal"
        assert robot.move(Motion(sides_of("ARLRA"), 9999, "diagonal")).steps == 5
        robot.sense()
        assert model.cell == (3, 2) and not model.touches
