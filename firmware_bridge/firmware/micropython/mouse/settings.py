"""The whole numbers that fit the firmware to one robot. The calibration guide explains each."""

import json

LIMITS = {
    "left_counts_m": (-200000, 200000),
    "right_counts_m": (-200000, 200000),
    "left_motor": (-1, 1),
    "right_motor": (-1, 1),
    "track_um": (20000, 250000),
    "motor_mm_s_v": (50, 3000),
    "motor_lag_ms": (20, 2000),
    "friction_mv": (0, 3000),
    "flat_mv": (0, 30000),
    "left_side": (1, 1023),
    "left_front": (1, 1023),
    "right_front": (1, 1023),
    "right_side": (1, 1023),
    "side_range_mm": (10, 500),
    "side_reach_mm": (0, 500),
    "side_wall_mm": (5, 200),
    "front_range_mm": (10, 500),
    "front_apart_mm": (0, 400),
    "front_wall_mm": (40, 500),
    "cell_mm": (80, 400),
    "wall_mm": (2, 30),
    "search_mm_s": (50, 3000),
    "top_mm_s": (50, 3000),
    "accel_mm_s2": (200, 10000),
    "turn_deg_s": (30, 1500),
    "turn_deg_s2": (200, 20000),
    "roll_on": (0, 1),
    "spin_mm_s_v": (0, 3000),
    "spin_lag_ms": (0, 2000),
    "start_mv": (0, 6000),
    "drop_mv": (0, 5000),
    "battery_mv": (1000, 30000),
    "mismatch_ppt": (-500, 500),
    "gyro_ppt": (-2000, 2000),
}
# For the settings that config.py may leave out, and that older firmware does not have.
OPTIONAL = {
    "spin_mm_s_v": 0,
    "spin_lag_ms": 0,
    "start_mv": 0,
    "drop_mv": 0,
    "battery_mv": 8000,
    "mismatch_ppt": 0,
    "gyro_ppt": 1000,
}
_NEVER_ZERO = ("left_counts_m", "right_counts_m", "left_motor", "right_motor")


class Settings:
    """Those in config.py, overlaid with those that calibration has changed."""

    def __init__(self, defaults: "dict[str, int]", saved: str) -> None:
        self._defaults = dict(OPTIONAL)
        self._defaults.update(defaults)
        for name in LIMITS:
            check(name, self._defaults.get(name))
        self.values = dict(self._defaults)
        self._changed: dict[str, int] = {}
        try:
            for name, value in json.loads(saved)["settings"].items():
                if name in LIMITS:
                    self.change(name, value)
        except (ValueError, KeyError, TypeError, AttributeError):
            self.forget()  # never saved, or damaged

    def change(self, name: str, value: int) -> None:
        check(name, value)
        self.values[name] = self._changed[name] = value

    def forget(self) -> None:
        self.values.update(self._defaults)
        self._changed = {}

    def to_text(self) -> str:
        return json.dumps({"version": 1, "settings": self._changed})


def check(name: str, value: object) -> None:
    if name not in LIMITS:
        raise ValueError(name + " is not a setting")
    low, high = LIMITS[name]
    if not (isinstance(value, int) and low <= value <= high):
        raise ValueError(f"{name} must be a whole number from {low} to {high}")
    if not value and name in _NEVER_ZERO:
        raise ValueError(name + " must not be 0")
