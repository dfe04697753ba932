"""A robot's description. Field names are the keys of its YAML file.

The defaults are those of version 1, on which stored files rely: a UKMARSBOT where figures for one
were published, and our guess where not. `NEWER_DEFAULTS` has the real sensors and encoders.
Lengths are from the middle of the axle: x forward, y to the left.
"""

from dataclasses import dataclass, field
from math import copysign, hypot
from typing import Any, ClassVar

from tremaux.robot.description.boards import BOARDS, BoardName, Pinout
from tremaux.robot.description.limits import check_ranges
from tremaux.robot.description.motors import Encoders, Motors
from tremaux.robot.description.sensors import Point, Sensor
from tremaux.robot.description.ukmarsbot import ENCODERS, MOTORS, StockSensors, stock_sensors
from tremaux.robot.description.wiring import I2c, Wire, check_wires, list_wires
from tremaux.robot.errors import InputError, suggest

_MAX_SENSORS = 64


@dataclass(frozen=True, kw_only=True)
class RobotDescription:
    """A robot's build, its flaws and the limits that its firmware is set to."""

    SHIPPED_IN: ClassVar[str] = "robots"
    VERSION: ClassVar[int] = 2
    REPLACED_WHOLE: ClassVar[tuple[str, ...]] = ("motors", "encoders", "sensors")
    NEWER_DEFAULTS: ClassVar[dict[str, Any]] = {
        "side_sensor_mm": (61, 25),
        "side_sensor_deg": 60,
        "front_sensor_mm": (54, 34),
        "front_sensor_deg": 10,
        "counts_per_mm": 2.387,
    }

    cell_mm: float = 180.0
    wall_mm: float = 12.0

    board: BoardName = "nano"
    motors: Motors = field(default_factory=Motors)
    encoders: Encoders | None = field(default_factory=Encoders)
    sensors: dict[str, Sensor] = field(default_factory=StockSensors, hash=False)
    i2c: I2c | None = None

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
    tyre_friction: float = 0.8

    motor_mm_s_v: float = 475.0
    motor_lag_s: float = 0.19
    spin_mm_s_v: float = 0.0
    """Left at 0, this and the next are worked out."""
    spin_lag_s: float = 0.0
    friction_v: float = 0.34
    start_v: float = 0.0
    driver_drop_v: float = 0.0
    battery_v: float = 8.0
    battery_sag: float = 0.1
    flat_v: float = 6.0
    servo_deg_s: float = 500.0

    side_sensor_mm: Point = (38, 25)
    side_sensor_deg: float = 72.0
    front_sensor_mm: Point = (56, 24)
    front_sensor_deg: float = 0.0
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
    backlash_mm: float = 0.0
    battery_fall: float = 0.0
    battery_fall_s: float = 60.0
    wall_reflectance: float = 1.0
    reflectance_spread: float = 0.0
    lost_echoes: float = 0.01
    echo_limit_deg: float = 45.0
    gyro_bias_deg_s: float = 2.0
    gyro_drift_deg_s: float = 0.05
    gyro_noise_deg_s: float = 0.05
    gyro_error: float = 0.01
    start_error_mm: float = 3.0
    start_error_deg: float = 2.0

    search_mm_s: float = 400.0
    top_mm_s: float = 800.0
    accel_mm_s2: float = 2000.0
    turn_deg_s: float = 360.0
    turn_deg_s2: float = 3600.0
    roll_on: bool = True
    wheel_trim: float = 0.0
    """The `wheel_mismatch` that calibration measured, and that the firmware makes up for."""
    motor_trim: float = 0.0
    """Likewise, how much harder the left side drives."""
    speed_trim: float = 0.0
    """Added, as a share, to the speeds per volt. It allows for sag that firmware cannot read."""

    def __post_init__(self) -> None:
        if self.board not in BOARDS:
            raise InputError(f"unknown board {self.board!r}. {suggest(self.board, BOARDS)}")
        self._fill_in_spin()
        check_ranges(self, _RANGES)
        if self.search_mm_s > self.top_mm_s:
            raise InputError(
                f"search_mm_s ({self.search_mm_s:g}) must not exceed top_mm_s ({self.top_mm_s:g})."
            )
        self._check_shape()
        self._fill_in_parts()
        self._check_sensors()
        check_wires(self.pinout, self.wires(), self.sensors)

    @property
    def spin_mass(self) -> float:
        """The body's moment of inertia, as a mass at the wheels. It is an even plate."""
        corners = self.outline
        area = moment = 0.0
        for (ax, ay), (bx, by) in zip(corners, corners[1:] + corners[:1], strict=True):
            cross = ax * by - ay * bx
            area += cross / 2
            moment += cross * (ax * ax + ax * bx + bx * bx + ay * ay + ay * by + by * by) / 12
        return moment / area / (self.track_mm / 2) ** 2

    @property
    def half_gap_mm(self) -> float:
        """From a cell's centre to the face of a wall."""
        return (self.cell_mm - self.wall_mm) / 2

    @property
    def radius_mm(self) -> float:
        """How far the body reaches from the middle of the axle."""
        return max(hypot(*corner) for corner in self.outline)

    @property
    def pinout(self) -> Pinout:
        return BOARDS[self.board]

    @property
    def has_encoders(self) -> bool:
        """Whether both wheels have one that is wired."""
        return bool(self.encoders and self.encoders.left.pins and self.encoders.right.pins)

    def wires(self) -> list[Wire]:
        return list(list_wires(self.pinout, self.motors, self.encoders, self.sensors, self.i2c))

    def reading(self, sensor: Sensor) -> float:
        """What an infrared sensor reads of its wall from a cell's centre."""
        return sensor.reading or (
            self.side_reading if sensor.looks_sideways else self.front_reading
        )

    def overhang_mm(self, point: Point) -> float:
        """How far a point lies beyond the line of an edge of the outline; 0 if it is inside."""
        (x, y), corners = point, self.outline
        edges = [(a, b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True) if a != b]
        winding = sum(ax * by - ay * bx for (ax, ay), (bx, by) in edges)
        beyond = (
            ((by - ay) * (x - ax) - (bx - ax) * (y - ay))
            / copysign(hypot(bx - ax, by - ay), winding)
            for (ax, ay), (bx, by) in edges
        )
        return max(0.0, *beyond)

    def _fill_in(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _fill_in_spin(self) -> None:
        """A UKMARSBOT's own figures; any other robot spins as it goes forward."""
        stock = isinstance(self.sensors, StockSensors)
        if not self.spin_mm_s_v:
            self._fill_in("spin_mm_s_v", 523.0 if stock else self.motor_mm_s_v)
        if not self.spin_lag_s:
            self._fill_in("spin_lag_s", 0.21 if stock else self.motor_lag_s)

    def _fill_in_parts(self) -> None:
        """With no `sensors` it has a UKMARSBOT's, and with no wiring at all, that wiring too."""
        if not isinstance(self.sensors, StockSensors):
            return
        pins = self.motors.left.pins, self.motors.right.pins
        stock = MOTORS.left.pins, MOTORS.right.pins
        # Its motors may be reversed or swapped, and it is still that board.
        wired = self.board == "nano" and (self.motors == Motors() or pins in (stock, stock[::-1]))
        if wired:
            if self.motors == Motors():
                self._fill_in("motors", MOTORS)
            if self.encoders == Encoders():
                self._fill_in("encoders", ENCODERS)
        for name in "side_sensor_mm", "front_sensor_mm":
            x, y = getattr(self, name)
            if not (x >= 0 and y >= 0 and hypot(x, y) <= self.radius_mm + 1):
                raise InputError(
                    f"{name} is the left sensor's place, forward and to the left of the axle's "
                    f"middle and at most {self.radius_mm:.0f} mm from it, not [{x:g}, {y:g}]."
                )
        side, front = (
            Sensor(kind="infrared", at_mm=at_mm, deg=deg, reading=reading, beam_deg=self.beam_deg)
            for at_mm, deg, reading in (
                (self.side_sensor_mm, self.side_sensor_deg, self.side_reading),
                (self.front_sensor_mm, self.front_sensor_deg, self.front_reading),
            )
        )
        self._fill_in("sensors", stock_sensors(side, front, wired))

    def _check_sensors(self) -> None:
        if len(self.sensors) > _MAX_SENSORS:
            raise InputError(
                f"sensors has {len(self.sensors)} entries. The most is {_MAX_SENSORS}."
            )
        for name, sensor in self.sensors.items():
            x, y = sensor.at_mm
            if not (abs(x) < self.half_gap_mm and abs(y) < self.half_gap_mm):
                raise InputError(
                    f"sensors.{name}.at_mm is [{x:g}, {y:g}], which is in a wall: the walls are "
                    f"{self.half_gap_mm:.0f} mm from a cell's centre. Move it, or raise cell_mm."
                )

    def _check_shape(self) -> None:
        if not _is_convex(self.outline):
            raise InputError("outline must list the corners of a convex shape, in order.")
        radius = self.radius_mm
        if not radius < self.half_gap_mm:
            raise InputError(
                f"the robot cannot turn in a cell: its outline reaches {radius:.0f} mm from the "
                f"axle, and the walls are {self.half_gap_mm:.0f} mm away. Shrink outline or "
                "raise cell_mm."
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
    "cell_mm": (80, 1000),
    "wall_mm": (1, 50),
    "track_mm": (20, 400),
    "counts_per_mm": (0.02, 500),
    "motor_mm_s_v": (10, 3000),
    "motor_lag_s": (0.02, 2),
    "spin_mm_s_v": (10, 3000),
    "spin_lag_s": (0.02, 2),
    "friction_v": (0, 3),
    "start_v": (0, 6),
    "driver_drop_v": (0, 5),
    "tyre_friction": (0.05, 5),
    "servo_deg_s": (10, 5000),
    "battery_v": (0, 26),
    "battery_sag": (0, 0.4),
    "flat_v": (0, 26),
    "side_sensor_deg": (30, 90),
    "front_sensor_deg": (-25, 25),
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
    "backlash_mm": (0, 20),
    "battery_fall": (0, 0.9),
    "battery_fall_s": (1, 100_000),
    "wall_reflectance": (0.05, 5),
    "reflectance_spread": (0, 0.9),
    "lost_echoes": (0, 1),
    "echo_limit_deg": (5, 90),
    "gyro_bias_deg_s": (-50, 50),
    "gyro_drift_deg_s": (0, 10),
    "gyro_noise_deg_s": (0, 10),
    "gyro_error": (0, 0.5),
    "start_error_mm": (0, 50),
    "start_error_deg": (0, 45),
    "search_mm_s": (50, 3000),
    "top_mm_s": (50, 6000),
    "accel_mm_s2": (200, 20000),
    "turn_deg_s": (30, 1500),
    "turn_deg_s2": (200, 20000),
    "wheel_trim": (-0.5, 0.5),
    "motor_trim": (-0.5, 0.5),
    "speed_trim": (-0.9, 1),
}

UKMARSBOT = RobotDescription(**RobotDescription.NEWER_DEFAULTS)
"""The default robot, as in configs/robots/ukmarsbot.yaml."""
