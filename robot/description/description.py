"""A robot's description. Field names are the keys of its YAML file.

The default figures are a UKMARSBOT's where those were published, and our estimates where not.
Lengths are from the middle of the axle: x forward, y to the left.
"""

from dataclasses import dataclass, field, fields, replace
from math import copysign, hypot
from typing import Any, ClassVar, Self

from tremaux.robot.description.boards import BOARDS, BoardName, Pinout
from tremaux.robot.description.buses import I2c, check_multiplexers
from tremaux.robot.description.flaws import Flaws
from tremaux.robot.description.limits import Limits
from tremaux.robot.description.motors import Encoders, Motors
from tremaux.robot.description.ranges import Ranges, check_ranges
from tremaux.robot.description.sensors import Point, Sensor
from tremaux.robot.description.wiring import Wire, check_wires, i2c_of, list_wires
from tremaux.robot.description.world import WorldKeys
from tremaux.robot.errors import InputError, suggest

_MAX_SENSORS = 64
_OUTLINE = ((62, 22), (44, 41), (-36, 41), (-36, -41), (44, -41), (62, -22))


@dataclass(frozen=True, kw_only=True)
class RobotDescription:
    """A robot's build, with its flaws and its firmware's limits apart."""

    SHIPPED_IN: ClassVar[str] = "robots"
    VERSION: ClassVar[int] = 3
    REPLACED_WHOLE: ClassVar[tuple[str, ...]] = ("world", "motors", "encoders", "sensors")

    version: int = VERSION

    world: WorldKeys = field(default_factory=WorldKeys)
    """How the maze is built."""
    cell_mm: float = 180.0
    """The distance between cell centres."""
    wall_mm: float = 12.0
    """The thickness of walls and posts."""

    board: BoardName = "nano"
    """The processor board."""
    motors: Motors = field(default_factory=Motors)
    """The wiring of the motors."""
    encoders: Encoders | None = field(default_factory=Encoders)
    """The encoders' wiring, or `none`.

    Our firmware uses them only as a pair.
    """
    sensors: dict[str, Sensor] = field(default_factory=dict, hash=False)
    """Any number of parts, under any names.

    Displays, lights and buttons go here too.
    """
    i2c: I2c | None = None
    """The `sda` and `scl` pins, if not the board's usual ones."""

    outline: tuple[Point, ...] = _OUTLINE
    """The corners of the body, which must be convex."""
    track_mm: float = 77.4
    """The distance between the wheels."""
    counts_per_mm: float = 2.387
    """An encoder's counts, at four for each cycle of a channel. Twenty slots on a 65 mm wheel give
    80 / 204 = 0.39."""
    tyre_friction: float = 0.8
    """The tyres' grip, in g."""

    motor_mm_s_v: float = 475.0
    """The steady speed per volt.

    A wheel runs at this times `duty * (battery_v - driver_drop_v) - friction_v`, less a little for
    the battery's sag.
    """
    motor_lag_s: float = 0.19
    """The time to reach 63% of the steady speed."""
    spin_mm_s_v: float = 0.0
    """The same as the `motor_` key, for spinning on the spot. 0 copies that key."""
    spin_lag_s: float = 0.0
    """The same as the `motor_` key, for spinning on the spot. 0 copies that key."""
    friction_v: float = 0.34
    """The volts that keep a wheel just turning."""
    start_v: float = 0.0
    """The volts that start a wheel, if that takes more."""
    driver_drop_v: float = 0.0
    """The volts lost in the motor driver."""
    battery_v: float = 8.0
    """The battery's voltage."""
    battery_sag: float = 0.1
    """The share of voltage lost with both motors flat out."""
    servo_deg_s: float = 500.0
    """The speed of a servo that turns a sensor."""

    wheel_trim: float = 0.0
    """The mismatch that calibration measured, which the firmware makes up for."""
    motor_trim: float = 0.0
    """The mismatch that calibration measured, which the firmware makes up for."""
    speed_trim: float = 0.0
    """A share added to the speeds per volt, for sag that firmware cannot read."""

    flaws: Flaws = field(default_factory=Flaws)
    """How the robot and its maze differ from their design."""
    limits: Limits = field(default_factory=Limits)
    """What our firmware keeps to."""

    def __post_init__(self) -> None:
        if self.board not in BOARDS:
            raise InputError(f"unknown board {self.board!r}. {suggest(self.board, BOARDS)}")
        object.__setattr__(self, "spin_mm_s_v", self.spin_mm_s_v or self.motor_mm_s_v)
        object.__setattr__(self, "spin_lag_s", self.spin_lag_s or self.motor_lag_s)
        check_ranges(self, RANGES)
        self._check_shape()
        self.world.check_fit(self)
        self._check_sensors()
        check_multiplexers(self.sensors)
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

    def i2c_pins(self, name: str = "") -> tuple[int, int]:
        """The SDA and SCL of that part's bus or, with no name, of the main one."""
        bus = i2c_of(self.sensors.get(name), self.pinout, self.sensors, self.i2c)
        return self.pinout.number(bus.sda), self.pinout.number(bus.scl)

    def changed(self, **keys: Any) -> Self:
        """A copy with those values, each of which is of the build, the flaws or the limits."""
        for name in "flaws", "limits":
            section = keys.get(name, getattr(self, name))
            own = {key.name: keys.pop(key.name) for key in fields(section) if key.name in keys}
            keys[name] = replace(section, **own)
        return replace(self, **keys)

    def sensing(self, what: str) -> dict[str, Sensor]:
        """The parts whose `senses` is that, by name."""
        return {name: sensor for name, sensor in self.sensors.items() if sensor.senses == what}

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

    def _check_sensors(self) -> None:
        if len(self.sensors) > _MAX_SENSORS:
            raise InputError(
                f"sensors has {len(self.sensors)} entries. The most is {_MAX_SENSORS}."
            )

    def _check_shape(self) -> None:
        if not _is_convex(self.outline):
            raise InputError("outline must list the corners of a convex shape, in order.")


def _is_convex(corners: tuple[Point, ...]) -> bool:
    """Whether every corner lies on the same side of every edge."""
    sides = [
        (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        for (ax, ay), (bx, by) in zip(corners, corners[1:] + corners[:1], strict=True)
        for x, y in corners
    ]
    return any(sides) and (all(side >= 0 for side in sides) or all(side <= 0 for side in sides))


RANGES: Ranges = {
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
    "wheel_trim": (-0.5, 0.5),
    "motor_trim": (-0.5, 0.5),
    "speed_trim": (-0.9, 1),
}
