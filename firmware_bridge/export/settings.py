"""The one table of the settings that fit either firmware to a robot. All are whole numbers.

The export writes both firmwares' tables from it. The EEPROM knows a setting by its place here, so
add new ones only at the end.

A MicroPython board saves them in settings.json, as {"version": 1, "settings": {"track_um": 76900}}.
An Arduino's EEPROM begins with `T`, the version (1) and a count, a byte each. That many records
follow, each a setting's place (1 byte) and its value (4, little-endian), and then their CRC-16.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Setting(NamedTuple):
    low: int
    high: int
    comment: str = ""
    """For config.h and config.py. One with none is like the one before, or is plain by its name."""


SETTINGS = {
    "left_counts_m": Setting(
        -200000, 200000, "encoder counts per metre; negative if it counts down going forward"
    ),
    "right_counts_m": Setting(-200000, 200000),
    "left_motor": Setting(-1, 1, "-1 if the motor runs backwards"),
    "right_motor": Setting(-1, 1),
    "track_um": Setting(20000, 250000, "between the wheels"),
    "motor_mm_s_v": Setting(50, 3000, "steady speed per volt"),
    "motor_lag_ms": Setting(20, 2000, "time to reach 63% of that speed"),
    "friction_mv": Setting(0, 3000, "what it takes to keep a wheel just turning"),
    "flat_mv": Setting(0, 30000, "below this the robot will not drive"),
    "left_side": Setting(1, 1023, "each sensor's reading of a wall from a cell's centre"),
    "left_front": Setting(1, 1023),
    "right_front": Setting(1, 1023),
    "right_side": Setting(1, 1023),
    "side_range_mm": Setting(
        10, 500, "infrared: a side wall this much further off reads a quarter as much"
    ),
    "side_reach_mm": Setting(0, 500, "how far ahead of the axle the side beams meet the walls"),
    "side_wall_mm": Setting(
        5, 200, "it steers by a side wall that seems up to this much too far off"
    ),
    "front_range_mm": Setting(
        10, 500, "infrared: a front wall this much further off reads a quarter as much"
    ),
    "front_apart_mm": Setting(0, 400, "between the front sensors"),
    "front_wall_mm": Setting(
        40, 500, "it sees a front wall from this far before its cell's centre"
    ),
    "cell_mm": Setting(80, 400),
    "wall_mm": Setting(2, 30),
    "search_mm_s": Setting(50, 3000),
    "top_mm_s": Setting(50, 3000),
    "accel_mm_s2": Setting(200, 10000),
    "turn_deg_s": Setting(30, 1500),
    "turn_deg_s2": Setting(200, 20000),
    "roll_on": Setting(0, 1, "0 comes to rest before each report"),
    "spin_mm_s_v": Setting(0, 3000, "at the wheels, spinning on the spot; 0 is as going forward"),
    "spin_lag_ms": Setting(0, 2000),
    "start_mv": Setting(0, 6000, "what it takes to start a wheel from rest"),
    "drop_mv": Setting(0, 5000, "lost in the motor driver"),
    "battery_mv": Setting(1000, 30000, "assumed, if there is no pin to read it on"),
    "mismatch_ppt": Setting(
        -500, 500, "the left motor is stronger by this many parts in a thousand"
    ),
    "gyro_ppt": Setting(-2000, 2000, "the gyro's scale; negative if it is upside down"),
}
LIMITS = {name: (setting.low, setting.high) for name, setting in SETTINGS.items()}
NEVER_ZERO = tuple(SETTINGS)[:4]
"""Their signs give directions."""
OPTIONAL = {
    **dict.fromkeys(("spin_mm_s_v", "spin_lag_ms", "start_mv", "drop_mv", "mismatch_ppt"), 0),
    "battery_mv": 8000,
    "gyro_ppt": 1000,
}
"""Defaults for those that a config.py may leave out, and that older firmware does not have."""


def why_out_of_range(values: Mapping[str, int]) -> str | None:
    for name, (low, high) in LIMITS.items():
        if not low <= values[name] <= high:
            return f"its setting {name} must be from {low} to {high}, and would be {values[name]}"
        if name in NEVER_ZERO and not values[name]:
            return f"its setting {name} must not be 0"
    return None
