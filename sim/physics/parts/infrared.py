"""An infrared emitter and a phototransistor. A wall reflects less the further and more aslant."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import cos, floor, hypot, radians, sin

from tremaux.robot.description import Pin, Sensor
from tremaux.sim.physics.parts.beam import Beam
from tremaux.sim.physics.parts.wiring import FULL_SCALE, PinHistory, Wiring

SETBACK_MM = 19.0
"""The light falls with the square of the distance from a point this far behind the sensor."""
_SIDE_READING, _FRONT_READING = 180.0, 400.0


@dataclass(kw_only=True)
class Infrared(Beam):
    FAN = (-1, 0, 1)
    PINS = {"pin": "analog", "emitter": "output"}
    RANGES = {"reading": (10, 1000)}
    unit = "counts"

    kind: str = "infrared"
    pin: Pin | None = None
    emitter: Pin | None = None
    reading: float | None = None
    """The counts, out of 1023, from a cell's centre: by default 180 sideways and 400 ahead."""
    beam_deg: float = 3.0
    range_mm: float = 450.0

    @property
    def centred_reading(self) -> float:
        return self.reading or (_SIDE_READING if self.looks_sideways else _FRONT_READING)

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, FULL_SCALE

    def may_share(self, key: str, other: Sensor, other_key: str) -> bool:
        """Phototransistors may share a pin if their emitters can take turns."""
        if key == other_key == "pin" and isinstance(other, Infrared):
            return self.emitter != other.emitter and None not in (self.emitter, other.emitter)
        return super().may_share(key, other, other_key)

    def start(self) -> None:
        axis = self.looks_sideways
        facing = (sin if axis else cos)(radians(self.deg))
        gap_mm = self.body.description.half_gap_mm - self.at_mm[axis] * (1 if facing > 0 else -1)
        usual = abs(facing) / (gap_mm / abs(facing) + SETBACK_MM) ** 2
        self._gain = self.centred_reading / usual / len(self.FAN)
        self._gain *= (1 + self._error) * self.flaws.wall_reflectance

    def measure(self, age_s: float) -> float:
        """The lit reading less the dark one, in whole counts."""
        flaws, light = self.flaws, 0.0
        for _, _, distance_mm, squareness, reflectance in self.look(age_s):
            distance_mm += SETBACK_MM
            light += squareness * reflectance / (distance_mm * distance_mm)
        light *= self._gain
        self._mean = light
        self._deviation = hypot(light * flaws.sensor_noise, flaws.dark_noise)
        light = self.random.gauss(light, self._deviation)
        headroom = FULL_SCALE - self.body.ambient
        counts = floor(light + 0.5)
        if counts > headroom:
            counts = headroom
        return counts if counts > 0 else 0

    def wire(self, wiring: Wiring) -> None:
        wiring.ratiometric(self.pin, lambda: self.body.ambient / FULL_SCALE)
        wiring.reflection(self.pin, self.emitter, lambda: self.sample() / FULL_SCALE, self._noise)

    def _noise(self) -> tuple[float, float]:
        return (self.latest - self._mean) / FULL_SCALE, self._deviation / FULL_SCALE

    def mistakes(self, pins: Mapping[str, PinHistory]) -> Iterator[str]:
        emitter = pins.get("emitter")
        if emitter and not (emitter.written or emitter.high) and any(p.read for p in pins.values()):
            yield f"{emitter.never_high}, so the sensor sees only the room's light."
