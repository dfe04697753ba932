"""The Arduino firmware on robots of other builds than those that ship, and what it refuses."""

import re
from contextlib import closing
from math import degrees
from pathlib import Path

import pytest

import tremaux
from tests.firmware_bridge.firmware.bench import (
    Bench,
    corridor,
    described,
    field,
    flash_image,
    needs_avr,
)
from tests.firmware_bridge.firmware.test_robots import pytestmark, shipped  # noqa: F401
from tremaux.backends.firmware import firmware_processor, sketch_processor, usual_firmware
from tremaux.backends.physics import PhysicsRobot
from tremaux.firmware_bridge.export.sources import sources
from tremaux.sim.physics.model import Model

MAZE = tremaux.generate_maze("contest", size=5, seed=3)
STORED = Path(__file__).parents[4] / "promises" / "stored"


def three(kind, front, left, right, **keys):
    places = {"front": ([40, 0], 0), "left": ([30, 22], 90), "right": ([30, -22], -90)}
    return {
        name: {"kind": kind, "at_mm": at_mm, "deg": deg, **pins, **keys}
        for (name, (at_mm, deg)), pins in zip(places.items(), (front, left, right), strict=True)
    }


def sonars(*pairs):
    return three("ultrasonic", *({"trigger": trigger, "echo": echo} for trigger, echo in pairs))


NANO_WITH_EVERYTHING = {
    "base": "uno-sonar",
    "board": "nano",
    "encoders": {"left": {"a": 2}, "right": {"a": 3}},
    "sensors": sonars(("A0", "A0"), ("A2", "A3"), (4, 11)) | {"gyro": {"kind": "mpu6050"}},
}
BUILDS = {
    "a Nano with slotted discs, a gyro and a one-pin sonar": NANO_WITH_EVERYTHING,
    "a Mega with wheel servos, and echoes on pins that have no interrupt": {
        "base": "uno-sonar",
        "board": "mega",
        "motors": {"left": {"servo": 5}, "right": {"servo": 6, "reversed": True}},
        "sensors": sonars((22, 23), (24, 25), (26, 27)),
    },
    "a Pico with a DRV8833, Sharp sensors at its sides and a VL6180X ahead": {
        "base": "tof-gyro",
        "board": "pico",
        "motors": {"left": {"forward": 10, "back": 11}, "right": {"forward": 12, "back": 13}},
        "encoders": {"left": {"a": 6, "b": 7, "reversed": True}, "right": {"a": 8, "b": 9}},
        "sensors": three("sharp", {}, {"pin": 26}, {"pin": 27}, part="gp2y0a41")
        | {"front": {"kind": "vl6180x", "at_mm": [40, 0]}},
    },
    "an ESP32 with proximity switches at its sides": {
        "base": "tof-gyro",
        "sensors": three("switch", {}, {"pin": 4}, {"pin": 5})
        | {
            "front": {"kind": "vl53l0x", "at_mm": [40, 0]},
            "gyro": {"kind": "mpu6050", "reversed": True},
        },
    },
}


def solves(description, firmware):
    model = Model(MAZE, description)
    with closing(PhysicsRobot(model, firmware_processor(firmware, model))) as robot:
        result = tremaux.run("flood", robot)
    return result.outcome == "goal" and model.cell in MAZE.goals and not model.touches


@pytest.mark.parametrize("build", BUILDS)
def test_it_drives_a_robot_from_its_description_alone(build):
    assert solves(described(**BUILDS[build]), "arduino")


@needs_avr
def test_the_largest_build_fits_a_nano_and_drives_in_simavr():
    nano = described(**NANO_WITH_EVERYTHING)
    assert len(flash_image(sources("arduino", nano, "avr"))) <= 30720
    assert solves(nano, "avr")


@needs_avr
def test_an_avr_frees_a_stuck_sda_as_it_boots():
    model = Model(corridor(2), described(**NANO_WITH_EVERYTHING))
    with closing(firmware_processor("avr", model)) as board:
        board.circuit.i2c.stick()
        board.reset()
        board.run_for(0.1)
        assert not board.circuit.i2c.hung


@pytest.mark.parametrize("name", ["ukmarsbot", "tof-gyro"])
def test_a_calibration_saved_by_the_first_release_still_loads(name):
    model = Model(corridor(2), shipped(name))
    with closing(firmware_processor("arduino", model, name="physics")) as board:
        saved = (STORED / "0.1.0" / "eeprom.bin").read_bytes()
        board.eeprom[: len(saved)] = saved
        board.reset()
        bench = Bench(board, model)
        bench.run(0.1)
        bench.greet()
        names = "left_counts_m", "track_um", "side_reach_mm", "roll_on", "cell_mm"
        assert [bench.ask(f"GET {name}")[3:] for name in names] == [
            "-2371",
            "78160",
            "93",
            "0",
            "180",
        ]
        assert bench.ask("SAVE") == "OK"
        assert board.eeprom[: len(saved)] == saved


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"motors": {"left": {"forward": 7, "back": 8}, "right": {"forward": 9, "back": 10}}},
            "PWM",
        ),
        ({"sensors": {"left": {"kind": "sharp", "pin": "A0", "deg": 90}}}, "looks ahead"),
        ({"sensors": {"eye": {"kind": "sharp", "pin": "A0", "servo": 3}}}, "on a servo"),
        ({"sensors": {"eye": {"kind": "sharp"}}}, "sensors.eye to name its pins"),
        ({"sensors": three("vl53l0x", {}, {}, {"xshut": 2})}, "sensors.left needs an xshut"),
        ({"cell_mm": 600}, "cell_mm must be from 80 to 400, and would be 600"),
    ],
)
def test_a_robot_that_it_cannot_drive_is_refused_with_the_reason(keys, message):
    with pytest.raises(tremaux.InputError, match=message):
        sources("arduino", described(base="uno-sonar", **keys))


def test_the_firmware_is_told_no_flaw():
    flaws = {"motor_mismatch": 0.3, "wheel_error": 0.1, "track_error": 0.1, "gyro_bias_deg_s": 9}
    assert sources("arduino", shipped("tof-gyro", **flaws)) == sources(
        "arduino", shipped("tof-gyro")
    )


def test_only_the_config_differs_between_robots():
    one, other = (sources("arduino", shipped(name)) for name in ("uno-sonar", "racer"))
    assert [name for name in one | other if one[name] != other[name]] == ["config.h"]


def test_the_default_robot_needs_no_compiler():
    names = "ukmarsbot", "worn", "three-sensors", "gemini", "uno-sonar", "tof-gyro", "racer"
    assert [usual_firmware(shipped(name)) for name in names] == 4 * ["micropython"] + 3 * [
        "arduino"
    ]


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("uno-sonar", "An Uno"),
        ("tof-gyro", "An ESP32"),
        ("ukmarsbot", "A UKM"),
        ("gemini", "A Gem"),
    ],
)
def test_the_manuals_wiring_table_has_every_pin(name, heading):
    page = (Path(__file__).parents[5] / "docs/reference/kits.md").read_text("utf-8")
    section = page.split(f"## {heading}")[1].split("##")[0]
    listed = re.findall(r"\w+", " ".join(re.findall(r"\| ([^|]*) \|$", section, re.M)))
    robot = shipped(name)
    assert {robot.pinout.name(wire.number) for wire in robot.wires()} <= set(listed)


@pytest.mark.parametrize("error", [-0.018, 0.018])
@pytest.mark.parametrize("name", ["ukmarsbot", "tof-gyro"])
def test_the_wall_ahead_makes_up_for_the_wheels_on_a_long_straight(name, error):
    model = Model(corridor(16), shipped(name, wheel_error=error))
    with closing(firmware_processor("arduino", model, name="physics")) as board:
        bench = Bench(board, model)
        bench.greet()
        assert bench.ask("MOVE A 15 600").startswith("OK 15")
        assert bench.ask("MOVE B 1 0").startswith("OK 1")
        bench.run(1)
    assert bench.off_centre_mm() < 15 and not model.touches


CURVES = b"""
#include "navigator.h"
#include "store.h"

void commander::poll() {}
bool commander::running() { return true; }
bool commander::wantsHalt() { return false; }
void commander::fail(const char *fault) { Serial.print(fault); }

void setup() {
  Serial.begin(BAUD);
  store::load();
  robot::begin();
  navigator::sense();
  follower::startAt(0, 0, 0);
  const follower::Segment path[] = {
      {94.5, 600, 600, 0},  {140, 600, 600, -PI / 2},
      {142.9, 600, 600, 0}, {80, 600, 600, PI / 4},
      {212.9, 600, 0, 0},
  };
  for (const follower::Segment &segment : path) {
    follower::follow(segment);
    while (!follower::finished()) robot::tick();
  }
}

void loop() { robot::tick(); }
"""


def test_the_follower_takes_a_curve_and_a_diagonal_for_a_commander_with_no_host():
    model = Model(field(5, 5), shipped("racer"))
    files = sources("arduino", model.description) | {"portable.ino": CURVES}
    with closing(sketch_processor(model, files, "native")) as board:
        assert not b"".join(board.step() for _ in range(1500))
    assert (model.x_mm, model.y_mm) == pytest.approx((90 + 450, 90 + 360), abs=12)
    assert degrees(model.angle_rad) == pytest.approx(45, abs=3) and not model.touches
