"""The numbers that describe a simulated robot. Field names are the keys of its YAML file.

The defaults are a UKMARSBOT where figures for one are published, and our guess where not.
Lengths are from the middle of the axle: x forward, y to the left.
"""

from dataclasses import dataclass
from math import hypot
from typing import ClassVar

from tremaux.robot.errors import InputError

Point = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class RobotProfile:
    """A robot's build, its flaws and the limits that its firmware is set to."""

    SHIPPED_IN: ClassVar[str] = "robots"

    cell_mm: float = 180.0
    wall_mm: float = 12.0

    outline: tuple[Point, ...] = (
        (62, 22),
        (44, 41),
        (-36, 41),
        (-36, -41),
        (44, -41),
        (62, -22),
    )
    track_mm: float = 77.4
    counts_per_mm: float = 3.845

    motor_mm_s_v: float = 475.0
    motor_lag_s: float = 0.19
    spin_mm_s_v: float = 523.0
    spin_lag_s: float = 0.21
    friction_v: float = 0.34
    battery_v: float = 8.0
    battery_sag: float = 0.1
    flat_v: float = 6.0

    side_sensor_mm: Point = (38, 25)
    side_sensor_deg: float = 72.0
    front_sensor_mm: Point = (56, 24)
    beam_deg: float = 3.0
    side_reading: float = 180.0
    front_reading: float = 400.0
    ambient_reading: float = 40.0

    wheel_mismatch: float = 0.02
    wheel_error: float = 0.003
    track_error: float = 0.01
    motor_mismatch: float = 0.05
    slip: float = 0.01
    sensor_noise: float = 0.05
    sensor_error: float = 0.03
    dark_noise: float = 1.0
    start_error_mm: float = 3.0
    start_error_deg: float = 2.0

    search_mm_s: float = 400.0
    top_mm_s: float = 800.0
    accel_mm_s2: float = 2000.0
    turn_deg_s: float = 360.0
    turn_deg_s2: float = 3600.0
    roll_on: bool = True

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if not (isinstance(value, int | float) and low <= value <= high):
                hint = " It is a share: 0.02 is 2%." if high <= 1 else ""
                raise InputError(f"{name} must be from {low} to {high}, not {value!r}.{hint}")
        if self.search_mm_s > self.top_mm_s:
            raise InputError(
                f"search_mm_s ({self.search_mm_s:g}) must not exceed top_mm_s ({self.top_mm_s:g})."
            )
        self._check_shape()

    @property
    def half_gap_mm(self) -> float:
        """From a cell's centre to the face of a wall."""
        return (self.cell_mm - self.wall_mm) / 2

    def _check_shape(self) -> None:
        if not _is_convex(self.outline):
            raise InputError("outline must list the corners of a convex shape, in order.")
        radius = max(hypot(*corner) for corner in self.outline)
        if not radius < self.half_gap_mm:
            raise InputError(
                f"the robot cannot turn in a cell: its outline reaches {radius:.0f} mm from the "
                f"axle, and the walls are {self.half_gap_mm:.0f} mm away. Shrink outline or "
                "raise cell_mm."
            )
        for name in "side_sensor_mm", "front_sensor_mm":
            x, y = getattr(self, name)
            if not (x >= 0 and y >= 0 and hypot(x, y) <= radius):
                raise InputError(
                    f"{name} is the left sensor's place, forward and to the left of the axle's "
                    f"middle and at most {radius:.0f} mm from it, not [{x:g}, {y:g}]."
                )


def _is_convex(corners: tuple[Point, ...]) -> bool:
    """Whether every corner lies on the same side of every edge."""
    sides = [
        (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        for (ax, ay), (bx, by) in zip(corners, corners[1:] + corners[:1], strict=True)
        for x, y in corners
    ]
    return any(sides) and (all(side >= 0 for side in sides) or all(side <= 0 for side in sides))


_RANGES: dict[str, tuple[float, float]] = {
    "cell_mm": (80, 400),
    "wall_mm": (2, 30),
    "track_mm": (20, 250),
    "counts_per_mm": (0.5, 100),
    "motor_mm_s_v": (50, 3000),
    "motor_lag_s": (0.02, 2),
    "spin_mm_s_v": (50, 3000),
    "spin_lag_s": (0.02, 2),
    "friction_v": (0, 3),
    "battery_v": (0, 10),
    "battery_sag": (0, 0.4),
    "flat_v": (0, 10),
    "side_sensor_deg": (30, 90),
    "beam_deg": (0, 20),
    "side_reading": (10, 1000),
    "front_reading": (10, 1000),
    "ambient_reading": (0, 1000),
    "wheel_mismatch": (-0.5, 0.5),
    "wheel_error": (-0.5, 0.5),
    "track_error": (-0.5, 0.5),
    "motor_mismatch": (-0.5, 0.5),
    "slip": (0, 0.5),
    "sensor_noise": (0, 1),
    "sensor_error": (0, 0.5),
    "dark_noise": (0, 100),
    "start_error_mm": (0, 50),
    "start_error_deg": (0, 45),
    "search_mm_s": (50, 3000),
    "top_mm_s": (50, 3000),
    "accel_mm_s2": (200, 10000),
    "turn_deg_s": (30, 1500),
    "turn_deg_s2": (200, 20000),
}
