"""The AS5600, which measures the angle of a magnet that turns with a wheel."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import pi, radians, sin
from typing import Literal

from tremaux.robot.description import Pin
from tremaux.sim.physics.parts.i2c import I2cPart
from tremaux.sim.physics.parts.wiring import PinHistory, Wiring

_START, _STOP, _SPAN, _OUTPUT = 0x01, 0x03, 0x05, 0x08
_STATUS, _RAW_ANGLE, _ANGLE, _GAIN, _MAGNITUDE = 0x0B, 0x0C, 0x0E, 0x1A, 0x1B
_MAGNET_FOUND, _REDUCED_RANGE, _PWM = 0x20, 1, 2
_COUNTS = 4096
_NOISE_DEG, _USUAL_NOISE = 0.015, 0.05
_WOBBLE_DEG, _USUAL_ERROR = 1.0, 0.03
_MAX_AGE_S = 0.004  # a step of the physics


@dataclass(kw_only=True)
class As5600(I2cPart):
    """A magnetic sensor of a wheel's angle, up to 1° off.

    The angle starts anywhere and wraps at each turn. The address is fixed, so a pair needs two
    buses, a multiplexer or their analogue outputs.
    """

    unit = "deg"
    ADDRESSES = (0x36,)
    PINS = {"pin": "analog", "dir": "output"}
    RANGES = {"address": (0x36, 0x36), "wheel_mm": (5, 300), "gear_ratio": (1, 1000)}

    kind: str = "as5600"
    address: int = 0x36
    wheel: Literal["left", "right"] | None = None
    """By default, `at_mm` or the part's name decides.

    It is the left unless they say the right.
    """
    wheel_mm: float = 32.0
    """The wheel's diameter."""
    gear_ratio: float = 1.0
    """The magnet's turns per wheel turn."""
    reversed: bool = False
    """The angle falls going forward."""
    pin: Pin | None = None
    """The analogue output."""
    dir: Pin | None = None
    """High reverses the count."""

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, 360

    def start(self) -> None:
        is_right = self.at_mm[1] < 0 or "right" in self.name.lower()
        self._side = self.wheel or ("right" if is_right else "left")
        self._start_deg, self._wobble_at_deg = (self.random.uniform(0, 360) for _ in range(2))
        self._wobble_deg = (
            _WOBBLE_DEG * self.random.random() * self.flaws.sensor_error / _USUAL_ERROR
        )
        self._is_dir_high = False

    def measure(self, age_s: float) -> float:
        mm = self.body.chassis.rolled_mm(self._side, age_s) * (-1 if self.reversed else 1)
        deg = self._start_deg + 360 * self.gear_ratio * mm / (pi * self.wheel_mm)
        deg += self._wobble_deg * sin(radians(deg + self._wobble_at_deg))
        deg = self.random.gauss(deg, _NOISE_DEG * self.flaws.sensor_noise / _USUAL_NOISE)
        return (-deg if self._is_dir_high else deg) % 360

    def wire(self, wiring: Wiring) -> None:
        wiring.ratiometric(self.pin, self._output)
        wiring.follow(self.dir, self._follow_dir)

    def mistakes(self, pins: Mapping[str, PinHistory]) -> Iterator[str]:
        if self.pin and self._stage() == _PWM:
            yield f"sensors.{self.name}: the AS5600's PWM output is not simulated."

    def remarks(self) -> Iterator[str]:
        turn_mm = pi * self.wheel_mm / self.gear_ratio
        yield f"{self.name} turns once as the {self._side} wheel rolls {turn_mm:.1f} mm."

    def reboot(self) -> None:
        self._registers = bytearray(256)
        self._registers[_STATUS], self._registers[_GAIN] = _MAGNET_FOUND, 128
        self._put(_MAGNITUDE, 2100)
        self._first: int | None = None
        """The register at which a read began, once it has."""

    def receive(self, data: bytes, at_s: float) -> None:
        self._first = None
        super().receive(data, at_s)

    def store(self, register: int, value: int, at_s: float) -> None:
        if _START <= register <= _OUTPUT:
            self._registers[register] = value

    def fetch(self, register: int, at_s: float) -> int:
        is_angle = _RAW_ANGLE <= register <= _ANGLE + 1
        if is_angle and (self._first is None or register in (_RAW_ANGLE, _ANGLE)):
            self._latch(max(0.0, min(self.body.chassis.seconds - at_s, _MAX_AGE_S)))
        if self._first is None:
            self._first = register
        return self._registers[register]

    def _move_on(self) -> None:
        """A word that changes can be read again and again without setting the pointer."""
        if self._first in (_RAW_ANGLE, _ANGLE, _MAGNITUDE) and self._pointer == self._first + 1:
            self._pointer = self._first
        else:
            super()._move_on()

    def _latch(self, age_s: float) -> None:
        raw = int(self.sample(age_s) / 360 * _COUNTS) % _COUNTS
        start, stop = self._get(_START), self._get(_STOP)
        span = (stop - start) % _COUNTS if stop else self._get(_SPAN)
        span, past = span or _COUNTS, (raw - start) % _COUNTS
        is_nearer_start = past > (span + _COUNTS) / 2
        self._put(_RAW_ANGLE, raw)
        self._put(_ANGLE, 0 if is_nearer_start else min(past * _COUNTS // span, _COUNTS - 1))

    def _output(self) -> float:
        self._latch(0.0)
        share = self._get(_ANGLE) / (_COUNTS - 1)
        return 0.1 + 0.8 * share if self._stage() == _REDUCED_RANGE else share

    def _follow_dir(self, level: float | None, at_s: float) -> None:
        self._is_dir_high = bool(level)

    def _stage(self) -> int:
        return self._registers[_OUTPUT] >> 4 & 3

    def _get(self, register: int) -> int:
        return int.from_bytes(self._registers[register : register + 2], "big") % _COUNTS

    def _put(self, register: int, value: int) -> None:
        self._registers[register : register + 2] = value.to_bytes(2, "big")
