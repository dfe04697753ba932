"""Firmware is not written for wiring that cannot work, and the pin that is suggested does."""

import json
import re

import pytest

from tests.firmware_bridge.firmware.bench import described
from tremaux.firmware_bridge.export.sources import sources
from tremaux.robot.errors import InputError

FRONT = {"kind": "ultrasonic", "at_mm": [40, 0]}
RANGERS = {
    name: {"kind": "vl6180x", "at_mm": [30, 0], "deg": deg, "xshut": pin}
    for name, deg, pin in (("front", 0, 17), ("left", 90, 18), ("right", -90, 19))
}
BOTH = "arduino", "micropython"


def racer(left, right):
    motors = {"left": {"pwm": left, "dir": "PB12"}, "right": {"pwm": right, "dir": "PB13"}}
    sensors = {"front": {"kind": "infrared", "pin": "PA4"}}
    return {"base": "racer", "motors": motors, "sensors": sensors, "encoders": "none"}


def with_button(base, sensors, pin):
    return {"base": base, "sensors": sensors | {"button": {"kind": "button", "pin": pin}}}


@pytest.mark.parametrize(
    ("kinds", "keys", "pin", "reason"),
    [
        (BOTH[:1], racer("PA8", "PA9"), "PA9", "is the serial port's,"),
        (BOTH[:1], racer("PA8", "PA2"), "PA2", "is the serial port's on some boards"),
        (BOTH[:1], racer("PA7", "PA8"), "PA8", "shares its PWM channel with pin PA7"),
        (BOTH[:1], racer("PA0", "PA15"), "PA15", "shares its PWM channel with pin PA0"),
        (BOTH[:1], racer("PA1", "PB3"), "PB3", "shares its PWM channel with pin PA1"),
        (BOTH[:1], racer("PA8", "PA5"), "PA5", "has no PWM on some chips"),
        (
            BOTH[:1],
            racer("PA8", "PA6") | {"encoders": {"left": {"a": "PA5"}, "right": {"a": "PB5"}}},
            "PB5",
            "shares its interrupt with pin PA5",
        ),
        (
            BOTH[:1],
            {"base": "uno-sonar", "sensors": {"front": FRONT | {"trigger": "D1", "echo": 4}}},
            "D1",
            "is the serial port's,",
        ),
        (BOTH, with_button("tof-gyro", RANGERS, "IO3"), "IO3", "is the serial port's,"),
        (BOTH, with_button("tof-gyro", RANGERS, "IO38"), "IO38", "has no pull-up"),
        (
            BOTH,
            {
                "base": "gemini",
                "motors": {
                    "left": {"forward": 3, "back": 2},
                    "right": {"forward": 5, "back": "GP18"},
                },
            },
            "GP18",
            "shares its PWM channel with pin 2",
        ),
    ],
)
def test_a_conflict_is_refused_with_a_pin_that_works(kinds, keys, pin, reason):
    for kind in kinds:
        with pytest.raises(InputError, match=f"pin {pin} of the \\w+ {reason}") as refusal:
            sources(kind, described(**keys))
        better = re.search(r"Pin (\w+) would work", str(refusal.value))[1]
        mended = json.loads(json.dumps(keys).replace(f'"{pin}"', f'"{better}"'))
        assert sources(kind, described(**mended))


def test_i2c_must_be_on_the_pins_of_a_bus_that_the_firmware_has():
    sensors = {"front": FRONT | {"trigger": 4, "echo": 11}, "gyro": {"kind": "mpu6050"}}
    with pytest.raises(InputError, match="SDA A4 and SCL A5 would work"):
        sources("arduino", described(base="uno-sonar", sensors=sensors, i2c={"sda": 2, "scl": 3}))
    pico = described(base="gemini", sensors=RANGERS, i2c={"sda": 10, "scl": 11})
    with pytest.raises(InputError, match="SDA 0 and SCL 1 would work"):
        sources("arduino", pico)
    assert sources("micropython", pico)
