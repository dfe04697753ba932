"""Everything that a robot's program can read: wall sensors, a gyro, buttons and the battery."""

from dataclasses import dataclass, fields, replace
from math import radians, sin
from typing import Literal

from tremaux.robot.description.boards import Pin
from tremaux.robot.description.limits import check_ranges
from tremaux.robot.description.motors import named_pins
from tremaux.robot.errors import InputError, suggest

Point = tuple[float, float]
Kind = Literal[
    "ultrasonic",
    "infrared",
    "sharp",
    "switch",
    "vl53l0x",
    "vl6180x",
    "mpu6050",
    "button",
    "dip",
    "battery",
]


@dataclass(frozen=True)
class Spec:
    """A part's figures, from its datasheet where that gives them."""

    unit: str
    beam_deg: float = 0.0
    """Half of the beam's width."""
    min_mm: float = 0.0
    range_mm: float = 0.0
    period_s: float = 0.0
    """From one reading to the next, when it runs freely."""
    noise_mm: float = 0.0
    noise: float = 0.0
    """The standard deviation's share of the distance, on top of `noise_mm`."""
    error: float = 0.0
    """The share by which one part may be off its calibration."""


_SPECS = {
    "ultrasonic": Spec("mm", 15, 20, 4000, 0.06, 1.0, 0.002, 0.01),
    "infrared": Spec("counts", 3, 0, 450),
    "gp2y0a21": Spec("mm", 2, 100, 800, 0.038, 1.0, 0.015, 0.03),
    "gp2y0a41": Spec("mm", 2, 40, 300, 0.0165, 0.5, 0.015, 0.03),
    "switch": Spec("", 5, 0, 150, 0.002, 1.0, 0.0, 0.03),
    "vl53l0x": Spec("mm", 12.5, 30, 1200, 0.033, 1.5, 0.01, 0.03),
    "vl6180x": Spec("mm", 12.5, 5, 200, 0.012, 1.5, 0.0, 0.03),
    "mpu6050": Spec("deg/s"),
    "button": Spec(""),
    "dip": Spec(""),
    "battery": Spec("V"),
}
_AIMED = ("at_mm", "deg", "servo", "beam_deg", "range_mm")
_RANGING = (*_AIMED, "min_mm", "period_s", "noise_mm")
_KEYS = {
    "ultrasonic": ("trigger", "echo", *_RANGING),
    "infrared": ("pin", "emitter", "reading", *_AIMED),
    "sharp": ("pin", "part", *_RANGING),
    "switch": ("pin", "active", *_RANGING),
    "vl53l0x": ("xshut", *_RANGING),
    "vl6180x": ("xshut", *_RANGING),
    "mpu6050": ("address", "at_mm", "deg", "reversed"),
    "button": ("pin", "active"),
    "dip": ("pin", "active", "levels"),
    "battery": ("pin", "full_scale_v"),
}
_RANGES: dict[str, tuple[float, float]] = {
    "deg": (-360, 360),
    "beam_deg": (0, 45),
    "min_mm": (0, 1000),
    "range_mm": (5, 10000),
    "period_s": (0, 1),
    "noise_mm": (0, 100),
    "reading": (10, 1000),
    "address": (0x68, 0x69),
    "full_scale_v": (1, 60),
}


@dataclass(frozen=True, kw_only=True)
class Sensor:
    kind: Kind
    at_mm: Point = (0.0, 0.0)
    deg: float = 0.0
    """To the left of straight ahead."""

    pin: Pin | None = None
    emitter: Pin | None = None
    trigger: Pin | None = None
    echo: Pin | None = None
    xshut: Pin | None = None
    servo: Pin | None = None
    """A servo turns it: along `deg` at 90 degrees, and further left at more."""

    active: Literal["low", "high"] = "low"
    """The pin's level when it is pressed, on, or sees a wall."""
    address: int = 0x68
    reversed: bool = False
    """A gyro that is mounted upside down."""
    part: Literal["gp2y0a21", "gp2y0a41"] = "gp2y0a21"
    reading: float | None = None
    """Of a wall from a cell's centre, out of 1023."""
    levels: tuple[int, ...] = ()
    """What each setting of a bank of switches on one analogue pin reads, out of 1023."""
    full_scale_v: float = 10.0
    """The battery's voltage when its pin reads full scale."""

    beam_deg: float | None = None
    min_mm: float | None = None
    range_mm: float | None = None
    period_s: float | None = None
    noise_mm: float | None = None

    def __post_init__(self) -> None:
        if self.kind not in _KEYS:
            raise InputError(f"unknown kind {self.kind!r}. {suggest(self.kind, _KEYS)}")
        keys = _KEYS[self.kind]
        for field in fields(self)[1:]:
            if field.name not in keys and getattr(self, field.name) != field.default:
                raise InputError(
                    f"{field.name} is not a key of this kind of sensor, {self.kind}. "
                    f"Choose from: {', '.join(keys)}."
                )
        check_ranges(self, _RANGES)
        if (self.trigger is None) != (self.echo is None):
            raise InputError("give both trigger and echo. They may be the same pin.")
        if not all(0 <= level <= 1023 for level in self.levels):
            raise InputError("levels must each be from 0 to 1023.")
        if self.has_beam and self.spec.min_mm >= self.spec.range_mm:
            raise InputError(f"range_mm must be above min_mm, which is {self.spec.min_mm:g}.")

    @property
    def pins(self) -> dict[str, Pin]:
        return named_pins(self, "pin", "emitter", "trigger", "echo", "xshut", "servo")

    @property
    def has_beam(self) -> bool:
        return "beam_deg" in _KEYS[self.kind]

    @property
    def on_i2c(self) -> bool:
        return self.kind in ("vl53l0x", "vl6180x", "mpu6050")

    @property
    def looks_sideways(self) -> bool:
        """Whether it is meant for the side walls, and not for the one ahead or behind."""
        return abs(sin(radians(self.deg))) > 0.499

    @property
    def spec(self) -> Spec:
        names = "beam_deg", "min_mm", "range_mm", "period_s", "noise_mm"
        given = {name: value for name in names if (value := getattr(self, name)) is not None}
        return replace(_SPECS[self.part if self.kind == "sharp" else self.kind], **given)
