"""Each kind of sensor, and its faults."""

from math import degrees, hypot, inf, pi, radians
from statistics import fmean, stdev

import pytest

from tests.sim.physics.robots import IDEAL, corridor
from tremaux import Maze
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts import shipped_parts
from tremaux.sim.physics.parts.vl53l0x import Vl53l0x


def carrying(kind, cells=1, sensor={}, seed=0, **changes):  # noqa: B006
    """In a corridor whose end is 84 mm from the sensor, and 180 more for each further cell."""
    sensors = {"it": shipped_parts()[kind](**sensor)}
    return Model(corridor(cells), IDEAL.changed(sensors=sensors, **changes), seed)


@pytest.mark.parametrize(
    ("kind", "cells"), [("ultrasonic", 9), ("vl53l0x", 2), ("vl6180x", 1), ("sharp", 3)]
)
def test_a_square_wall_reads_true(kind, cells):
    assert carrying(kind, cells).measure("it") == pytest.approx(180 * cells - 96, rel=0.01)


@pytest.mark.parametrize(("kind", "cells"), [("ultrasonic", 30), ("vl6180x", 2)])
def test_a_wall_out_of_range_is_not_seen(kind, cells):
    assert carrying(kind, cells).measure("it") == inf


def test_side_walls_in_the_cone_shorten_a_time_of_flight_reading():
    assert 400 < carrying("vl53l0x", 6).measure("it") < 900


@pytest.mark.parametrize(("deg", "heard"), [(0, True), (39, True), (41, False), (60, False)])
def test_a_slanted_wall_returns_no_echo(deg, heard):
    model = carrying("ultrasonic", 40, {"deg": 90 - deg}, echo_limit_deg=40)
    assert (model.measure("it") < inf) == heard


def test_an_inside_corner_returns_an_echo_though_both_walls_are_aslant():
    model = carrying("ultrasonic", 1, {"deg": 43}, echo_limit_deg=30)
    assert model.measure("it") == pytest.approx(hypot(84, 84))


def test_each_ranger_fails_in_its_own_way_when_too_near():
    near = {"at_mm": (70, 0)}
    assert carrying("ultrasonic", 1, near).measure("it") == inf
    assert carrying("vl53l0x", 1, near).measure("it") == 30
    assert carrying("sharp", 1, near).measure("it") > 400


@pytest.mark.parametrize(("mm", "volts"), [(100, 2.6), (200, 1.39), (400, 0.75), (800, 0.42)])
def test_a_sharp_follows_its_datasheet(mm, volts):
    model = carrying("sharp")
    model.cover("it", mm)
    assert model.parts["it"].volts() == pytest.approx(volts, rel=0.03)


def test_a_share_of_echoes_is_lost():
    model = carrying("ultrasonic", lost_echoes=0.1)
    assert fmean(model.measure("it") == inf for _ in range(2000)) == pytest.approx(0.1, abs=0.02)


def test_a_reading_is_held_for_its_period_and_is_half_a_period_old():
    model, seen = carrying("ultrasonic", 9), {}
    model.drive(0.2, 0.2)
    for tick in range(1, 73):
        model.step(0.01)
        seen[tick] = model.read("it"), 9 * 180 - 6 - model.y_mm
    assert len({seen[tick][0] for tick in range(60, 66)}) == 1
    assert seen[60][0] == pytest.approx(seen[57][1], abs=0.01)
    assert seen[66][0] < seen[65][0] - 20


def test_a_switch_turns_on_within_its_range_and_misses_a_dark_wall():
    assert [carrying("switch", cells).measure("it") for cells in (1, 2)] == [1, 0]
    assert carrying("switch", wall_reflectance=0.2).measure("it") == 0


def test_walls_differ_in_reflectance_but_each_keeps_its_own():
    models = [carrying("infrared", seed=seed, reflectance_spread=0.3) for seed in range(60)]
    readings = [model.measure("it") for model in models]
    assert 275 < min(readings) < 320 and 480 < max(readings) < 525
    assert readings == [model.measure("it") for model in models]


def test_a_servo_takes_time_to_turn_its_sensor():
    model = carrying("ultrasonic", 3, {"servo": "6"})
    model.tracing = True
    model.aim("it", 180)
    assert model.measure("it") == pytest.approx(444)
    model.step(0.09)
    assert model.trace().aims[-1] == (0.09, 0, 45)
    model.step(0.1)
    assert model.measure("it") == pytest.approx(84)


def test_a_gyro_adds_up_to_the_true_turn():
    model, turned = carrying("mpu6050", slip=0.02), 0
    model.drive(-0.1, 0.1)
    for _ in range(100):
        model.step(0.01)
        turned += model.measure("it") * 0.01
    assert radians(turned) == pytest.approx(model.angle_rad - pi / 2)
    assert degrees(model.angle_rad) > 300


def test_a_gyro_at_rest_shows_its_bias_and_that_drifts():
    drifts = []
    for seed in range(200):
        model = carrying("mpu6050", seed=seed, gyro_bias_deg_s=3, gyro_drift_deg_s=0.5)
        bias = model.measure("it")
        assert abs(bias) == 3
        model.step(2.4)
        drifts.append(model.measure("it") - bias)
    assert stdev(drifts) == pytest.approx(0.1, rel=0.2)


def test_reading_a_sensor_changes_nothing_else():
    def ends(reads):
        model = carrying("vl53l0x", 9, slip=0.05, sensor_noise=0.05)
        model.drive(0.2, 0.2)
        for _ in range(50):
            model.step(0.01)
            [model.measure("it") for _ in range(reads)]
        return model.x_mm, model.y_mm, model.unread()

    assert ends(0) == (*ends(2)[:2], ["it"])


def test_a_sensor_that_juts_past_the_outline_does_not_see_through_a_wall():
    sensors = {"it": Vl53l0x(at_mm=(82, 0))}
    model = Model(Maze.from_walls([[15, 15]]), IDEAL.changed(sensors=sensors))
    model.drive(0.2, 0.2)
    model.step(1)
    assert model.y_mm + 82 > 186
    assert model.measure("it") == 30
