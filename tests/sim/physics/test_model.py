"""The physics, against answers worked out by hand."""

from dataclasses import fields, replace
from math import cos, exp, hypot, pi, sin
from statistics import fmean, stdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremaux
from tests.sim.physics.robots import IDEAL, corridor, field, first_ukmarsbot
from tremaux import Heading
from tremaux.config.document import read_document
from tremaux.config.fill import SHIPPED, load
from tremaux.robot.description import Flaws, Limits, RobotDescription
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.ukmarsbot import UKMARSBOT
from tremaux.sim.physics.worlds.walls import WallWorld

OPEN = replace(field(9, 9), start=(4, 0))


def driven(left_v, right_v, seconds, maze=OPEN, **changes):
    model = Model(maze, IDEAL.changed(**changes))
    model.drive(left_v / 8, right_v / 8)
    for _ in range(round(seconds / 0.005)):
        model.step(0.005)
    return model


def test_speed_follows_a_first_order_lag_less_friction():
    steady = 475 * (2 - 0.34)
    model = driven(2, 2, 0.19)
    assert model.speed_mm_s == pytest.approx(steady * (1 - exp(-1)), rel=1e-3)
    assert model.y_mm - 90 == pytest.approx(steady * 0.19 * exp(-1), rel=1e-3)
    assert model.counts() == (int((model.y_mm - 90) * 3.845),) * 2


def test_friction_holds_it_against_a_small_voltage_and_stops_it_dead():
    assert driven(0.3, -0.3, 1).counts() == (0, 0)
    model = driven(2, 2, 0.3)
    model.drive(0, 0)
    for _ in range(100):
        model.step(0.01)
    assert model.speed_mm_s == 0


def test_opposite_wheels_spin_it_on_the_spot():
    model = driven(-1, 1, 0.5)
    assert (model.x_mm, model.y_mm) == pytest.approx((810, 90))
    assert model.angle_rad - pi / 2 == pytest.approx(model.counts()[1] / 3.845 / 38.7, rel=0.01)


def test_a_larger_left_wheel_curves_it_right_unknown_to_the_encoders():
    model = driven(1, 1, 1, wheel_mismatch=0.02)
    left, right = model.counts()
    assert left == right
    assert pi / 2 - model.angle_rad == pytest.approx(0.02 * left / 3.845 / 77.4, rel=0.01)


def test_slip_loses_ground_under_acceleration():
    slipping, gripping = driven(4, 4, 0.15, slip=0.05), driven(4, 4, 0.15)
    assert slipping.counts() == gripping.counts()
    assert slipping.y_mm < gripping.y_mm - 2


def test_it_takes_more_to_start_than_to_keep_turning_and_the_driver_drops_some():
    assert driven(1.4, 1.4, 1, start_v=1.5).counts() == (0, 0)
    assert driven(1.8, 1.8, 1, start_v=1.5, driver_drop_v=2).counts() == (0, 0)
    model = driven(2, 2, 0.2, start_v=1.5)
    model.drive(1 / 8, 1 / 8)
    model.step(2)
    assert model.speed_mm_s == pytest.approx(475 * 0.66, rel=1e-3)


def test_open_windings_coast_further_than_shorted_ones():
    def stops_at(duty):
        model = driven(1, 1, 1)
        model.drive(duty, duty)
        model.step(2)
        return model.y_mm

    assert stops_at(None) > stops_at(0) + 20


def test_the_battery_falls_only_while_it_drives():
    model = Model(OPEN, IDEAL.changed(battery_fall=0.1, battery_fall_s=4))
    model.step(5)
    model.drive(-0.1, 0.1)
    model.step(2)
    assert model.battery_mv() == 7600


def test_backlash_loses_its_play_at_each_reversal():
    model = driven(1, 1, 0.5, backlash_mm=2)
    assert model.counts()[0] / 3.845 - (model.y_mm - 90) == pytest.approx(1, abs=0.3)
    model.drive(-1 / 8, -1 / 8)
    model.step(0.5)
    assert model.counts()[0] / 3.845 - (model.y_mm - 90) == pytest.approx(-1, abs=0.3)


def test_wheels_spin_when_the_motors_outdo_the_grip():
    model = driven(8, 8, 0.3, tyre_friction=0.3)
    assert model.y_mm - 90 == pytest.approx(0.3 * 9810 * 0.3**2 / 2, rel=0.02)
    assert model.counts()[0] / 3.845 > 3 * (model.y_mm - 90)


@pytest.mark.parametrize(("friction", "skids"), [(1.0, False), (0.15, True)])
def test_a_fast_curve_skids_sideways_and_the_tyres_give_no_more_than_their_grip(friction, skids):
    hall = IDEAL.changed(cell_mm=1000, tyre_friction=friction)
    model, slid_mm = Model(replace(OPEN, start=(4, 4)), hall), 0
    model.drive(0.2, 0.2)
    model.step(0.6)
    model.drive(0.15, 0.3)
    for _ in range(100):
        x, y, angle = model.x_mm, model.y_mm, model.angle_rad
        model.step(0.005)
        angle = (angle + model.angle_rad) / 2
        slid_mm += (model.x_mm - x) * sin(angle) - (model.y_mm - y) * cos(angle)
        assert hypot(*model.accel_g()) <= friction + 1e-6
    assert not model.touches
    assert slid_mm > 20 if skids else abs(slid_mm) < 1e-6


def test_backing_into_a_wall_squares_it_up():
    model = driven(-1, -1, 1.5, corridor(2), start_error_deg=8)
    assert (model.angle_rad, model.y_mm) == pytest.approx((pi / 2, 6 + 36), abs=0.01)
    assert model.touches == 1


@given(st.integers(0, 9), st.lists(st.tuples(st.floats(-1, 1), st.floats(-1, 1)), max_size=6))
def test_no_driving_takes_it_through_a_wall(seed, duties):
    maze = tremaux.generate_maze("backtracker", size=3, seed=seed)
    model = Model(maze, IDEAL.changed(motor_mm_s_v=1500, tyre_friction=3, wall_mm=2), seed)
    for left, right in duties:
        model.drive(left, right)
        for _ in range(15):
            cell = model.cell
            model.step(0.01)
            ways = [h.step(cell) for h in Heading if not maze.wall(cell, h)]
            assert model.cell in [cell, *ways]


def test_the_nose_stops_at_a_wall():
    model = driven(3, 3, 2, corridor(2))
    assert model.y_mm == pytest.approx(360 - 6 - 62, abs=0.01)
    assert model.touches
    assert model.trace().touched


def test_the_body_hits_a_lone_post_that_its_axle_would_miss():
    for off_mm, touches in (42, False), (44, True):
        model = Model(OPEN, IDEAL)
        model.x_mm += off_mm
        for _ in range(40):
            model.push(5)
        assert bool(model.touches) == touches


def test_a_corner_hits_the_wall_in_a_turn_off_centre():
    for off_mm, touches in (17, False), (20, True):
        model = Model(corridor(1), IDEAL)
        model.x_mm += off_mm
        model.drive(-0.1, 0.1)
        for _ in range(300):
            model.step(0.005)
        assert bool(model.touches) == touches


def test_readings_match_the_profile_at_the_centre_and_fall_with_the_square_of_distance():
    model = Model(corridor(1), IDEAL)
    readings = [model.measure(name) for name in model.body().names]
    assert readings == pytest.approx([180, 400, 400, 180], abs=2)
    model.push(-47)
    assert model.measure("left_front") == pytest.approx(100, abs=1)


def test_noise_is_the_share_that_the_profile_gives():
    model = Model(corridor(1), IDEAL.changed(sensor_noise=0.05))
    readings = [model.measure("left_front") for _ in range(2000)]
    assert stdev(readings) / fmean(readings) == pytest.approx(0.05, rel=0.1)


@pytest.mark.parametrize("heading", Heading)
def test_it_is_put_down_as_far_off_as_the_profile_says(heading):
    model = Model(OPEN, first_ukmarsbot(), seed=heading)
    model.place((2, 3), heading)
    _, x_mm, y_mm, bearing, *_ = model.trace().samples[-1]
    assert abs(complex(x_mm - 450, y_mm - 630)) == pytest.approx(3, abs=0.1)
    assert abs((bearing - 90 * (heading - 1) + 180) % 360 - 180) == pytest.approx(2)


@given(st.integers(0, 50), st.floats(-80, 80), st.floats(-80, 80), st.floats(0, 2 * pi))
def test_a_ray_ends_where_marching_along_it_first_meets_something(seed, x, y, angle):
    maze = tremaux.generate_maze("contest", size=5, seed=seed)
    x, y, dx, dy = x + 450, y + 450, cos(angle), sin(angle)

    def solid(distance, slack):
        px, py = x + distance * dx, y + distance * dy
        i, j = round(px / 180), round(py / 180)
        on_x, on_y = abs(px - 180 * i) < 6 + slack, abs(py - 180 * j) < 6 + slack
        return (
            (on_x and on_y)
            or (on_x and maze.wall((i, int(py // 180)), Heading.WEST))
            or (on_y and maze.wall((int(px // 180), j), Heading.SOUTH))
        )

    [(_, _, distance, squareness, _)] = WallWorld(maze, IDEAL).cast(x, y, angle, [(1, 0)], 400)
    assert not any(solid(step / 2, -0.01) for step in range(int(2 * distance)))
    assert solid(distance, 0.01) if squareness else distance == 400


def test_the_shipped_description_spells_out_every_default():
    names = {f.name for kind in (RobotDescription, Flaws, Limits) for f in fields(kind)}
    assert load(RobotDescription, "ukmarsbot", "test") == UKMARSBOT
    given = read_document(SHIPPED / "robots" / "ukmarsbot.yaml", names).plain()
    assert {*given, *given["flaws"], *given["limits"]} == names - {"i2c"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sensor_noise": 5}, "0.02 is 2%"),
        ({"slip": float("nan")}, "slip must be from"),
        ({"search_mm_s": 900}, "must not exceed top_mm_s"),
        ({"cell_mm": 90}, "cannot turn in a cell"),
        ({"outline": ()}, "convex"),
        ({"outline": ((0, 0), (10, 10), (20, 20))}, "convex"),
        ({"outline": ((50, 30), (-30, -30), (-30, 30), (50, -30))}, "convex"),
    ],
)
def test_an_impossible_description_is_refused(changes, message):
    with pytest.raises(tremaux.InputError, match=message):
        UKMARSBOT.changed(**changes)
