"""Each shipped robot, with the firmware that it would be flashed with: the contract, and safety."""

from contextlib import ExitStack, closing
from dataclasses import replace
from importlib.util import find_spec
from math import degrees

import pytest

import tremaux
from tests.firmware_bridge.firmware.bench import Bench, corridor, field
from tremaux.backends.firmware import firmware_processor
from tremaux.backends.physics import PhysicsRobot, physics_robot
from tremaux.config.fill import load
from tremaux.robot.description import RobotDescription
from tremaux.sim.physics.model import Model
from tremaux.testing import check_robot

pytestmark = pytest.mark.skipif(not find_spec("ziglang"), reason="needs the sketch extra")

ROBOTS = ["uno-sonar", "tof-gyro", "ukmarsbot", "racer", "gemini"]
each_robot = pytest.mark.parametrize("name", ROBOTS)


def shipped(name, **changes):
    return load(RobotDescription, name, "a test").changed(**changes)


def firmware_of(description):
    return "micropython" if description.board == "pico" else "arduino"


@pytest.fixture
def bench_for():
    """`world` holds what differs from the description, of which the firmware is not told."""
    with ExitStack() as stack:

        def make(name, maze, **world):
            model = Model(maze, shipped(name, **world))
            board = firmware_processor(
                firmware_of(model.description), model, shipped(name), "physics"
            )
            bench = Bench(stack.enter_context(closing(board)), model)
            bench.greet()
            return bench

        yield make


@pytest.fixture
def rolling(bench_for, name):
    """At search speed, early in a long move."""
    bench = bench_for(name, corridor(12))
    bench.start("MOVE A 11 0")
    while bench.model.cell == (0, 0):
        assert bench.poll(0.05) is None
    return bench


def stops_within_mm(bench, distance_mm):
    since_mm = bench.model.y_mm
    bench.run(1)
    return bench.is_at_rest() and bench.model.y_mm - since_mm < distance_mm


def rests_in(bench, cell):
    bench.run(2)
    centred = bench.off_centre_mm() < bench.model.description.cell_mm / 6
    return bench.is_at_rest() and bench.model.cell == cell and centred and not bench.model.touches


@each_robot
def test_it_keeps_the_robot_contract(name):
    robot = shipped(name)
    check_robot(lambda maze: physics_robot(maze, robot, firmware=firmware_of(robot)))


@each_robot
def test_it_solves_a_maze_untouched_by_the_path_of_an_ideal_robot(bench_for, name):
    maze = tremaux.generate_maze("contest", size=5, seed=3)
    bench = bench_for(name, maze)
    result = tremaux.run("flood", PhysicsRobot(bench.model, bench.board))
    assert result.path == tremaux.run("flood", maze).path
    assert rests_in(bench, result.path[-1])


@each_robot
def test_it_halts_before_a_wall_at_top_speed_and_then_refuses_it(bench_for, name):
    bench = bench_for(name, corridor(5))
    assert bench.ask("MOVE A 9 800").startswith("ERR blocked 4")
    assert bench.ask("MOVE A 1 0").startswith("ERR blocked 0")
    assert rests_in(bench, (0, 4))


@each_robot
@pytest.mark.parametrize("frame", ["STOP", "HELLO"])
def test_a_stop_or_a_new_host_brakes_it_at_once(rolling, frame):
    rolling.send(frame, 0, link=0x1234)
    assert stops_within_mm(rolling, 25)


@each_robot
def test_its_button_brakes_it_at_once(rolling):
    rolling.model.button = True
    assert rolling.poll(0.05) == "ERR button"
    assert stops_within_mm(rolling, 25)


@each_robot
def test_a_silent_host_halts_it_at_a_centre(rolling):
    rolling.run(2)
    cell = rolling.model.cell
    assert cell[1] <= 3 and rests_in(rolling, cell)
    assert rolling.poll().startswith(f"ERR silent {cell[1]}")


@each_robot
def test_it_brakes_for_what_appears_after_an_early_reply(bench_for, name):
    bench = bench_for(name, corridor(4))
    assert bench.ask("MOVE A 1 0").startswith("OK 1")
    model, d = bench.model, bench.model.description
    thing_mm = 1.5 * d.cell_mm + d.half_gap_mm - 0.4 * d.cell_mm
    for _ in range(50):
        for sensor in (sensor for sensor in d.sensors if "front" in sensor):
            model.cover(sensor, max(thing_mm - model.y_mm - d.sensors[sensor].at_mm[0], 21))
        bench.run(0.01)
    assert bench.is_at_rest() and bench.ask("SENSE") == "ERR obstacle"


@pytest.mark.parametrize("name", ROBOTS[:-1])
def test_a_hung_main_loop_has_its_motors_cut(rolling):
    rolling.board.hang()
    rolling.run(0.2)
    assert not rolling.model.powered


@pytest.mark.parametrize("name", ROBOTS[1:])
def test_encoders_show_a_stall(rolling):
    rolling.model.jammed = True
    assert rolling.poll(0.2) == "ERR stall"
    rolling.run(0.02)
    assert not rolling.model.powered


@pytest.mark.parametrize("name", ["ukmarsbot", "racer"])
def test_a_battery_pin_shows_a_flat_battery(rolling):
    rolling.model.battery_v = 5.5
    assert rolling.poll(1) == "ERR battery"


@pytest.mark.parametrize("name", ["tof-gyro", "racer"])
def test_a_hung_bus_stops_it_until_the_bus_is_free(rolling):
    rolling.board.circuit.i2c.hung = True
    assert rolling.poll(0.2) in ("ERR sensor", "ERR hung")
    assert stops_within_mm(rolling, 150) and not rolling.model.touches
    assert rolling.ask("MOVE A 1 0") == "ERR sensor"
    rolling.board.circuit.i2c.hung = False
    assert rolling.ask("SENSE").startswith("OK 0")


@pytest.mark.parametrize("name", ["tof-gyro", "racer"])
def test_it_frees_a_stuck_sda_by_itself(rolling):
    rolling.board.circuit.i2c.stick()
    assert rolling.poll(0.2) in ("ERR sensor", "ERR hung")
    assert stops_within_mm(rolling, 150)
    assert rolling.ask("SENSE").startswith("OK 0")


def test_an_stm32_erases_its_flash_only_for_a_change_and_then_drives_on(bench_for):
    bench = bench_for("racer", corridor(4))
    assert bench.ask("MOVE A 1 0").startswith("OK")
    bench.run(1)
    assert bench.ask("SET search_mm_s 500").startswith("OK")
    seconds = []
    for _ in range(2):
        bench.run(0.5)
        began_s = bench.model.seconds
        assert bench.ask("SAVE").startswith("OK")
        seconds.append(round(bench.model.seconds - began_s))
    assert seconds == [1, 0]
    assert bench.ask("MOVE A 1 0").startswith("OK")
    bench.run(1)
    assert (bench.model.cell, bench.model.touches) == ((0, 2), 0)


def test_a_vl53l0x_is_tuned_and_its_false_readings_are_ignored(bench_for):
    bench = bench_for("tof-gyro", corridor(12))
    front = bench.model.parts["front"]
    front._WRONG_PHASE_SHARE = 1
    bench.run(0.2)
    assert (front._get(0x51, 2), front._get(0x1E, 2) <= 4) == (0x96, True)
    assert bench.ask("SENSE").startswith("OK 0")


@pytest.mark.parametrize("name", ["uno-sonar"])
def test_an_unplugged_sonar_stops_it(rolling):
    rolling.board.circuit._wiring.watchers[16].clear()
    assert rolling.poll(1) == "ERR sensor"


def test_with_no_encoders_being_held_ends_as_lost(bench_for):
    bench = bench_for("uno-sonar", corridor(5))
    bench.model.jammed = True
    assert bench.ask("MOVE A 3 0") == "ERR lost"
    assert stops_within_mm(bench, 1)
    assert bench.ask("MOVE A 1 0") == bench.ask("SENSE") == "ERR lost"
    bench.model.jammed = False
    bench.greet()
    assert bench.ask("MOVE A 1 0").startswith("OK 1")


@each_robot
def test_a_slip_of_half_a_cell_ends_as_lost(bench_for, name):
    bench = bench_for(name, corridor(4))
    bench.start("MOVE A 9 0")
    while bench.model.cell != (0, 2):
        assert bench.poll(0.05) is None
    bench.model.y_mm -= bench.model.description.cell_mm / 2
    assert bench.poll() == bench.ask("MOVE B 1 0") == "ERR lost"
    assert stops_within_mm(bench, 25) and not bench.model.touches


def test_the_gyros_bias_is_taken_out_at_rest(bench_for):
    bench = bench_for("tof-gyro", replace(field(5, 5), start=(2, 2)), gyro_bias_deg_s=20)
    began = bench.model.angle_rad
    for _ in range(4):
        assert bench.ask("MOVE L 0 0").startswith("OK")
    assert degrees(bench.model.angle_rad - began) == pytest.approx(360, abs=5)


def test_timed_driving_stands_unequal_motors_lost_echoes_and_a_falling_battery(bench_for):
    maze = tremaux.generate_maze("contest", size=6, seed=5)
    harsh = {"motor_mismatch": -0.1, "battery_fall": 0.1, "lost_echoes": 0.02, "echo_limit_deg": 40}
    bench = bench_for("uno-sonar", maze, **harsh)
    result = tremaux.run("tremaux", PhysicsRobot(bench.model, bench.board))
    assert result.outcome == "goal" and bench.model.cell in maze.goals
