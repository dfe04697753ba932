"""A row of reflectance sensors that look at the floor, such as a QTR-8 or TCRT5000 boards.

Each phototransistor conducts in proportion to the light that reaches it: the room's, and what the
floor returns of its emitter's. The three outputs are three ways to read that current.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from math import cos, hypot, radians, sin, tau
from typing import Literal

from tremaux.robot.description import Pin, Point
from tremaux.robot.description.boards import PinUse
from tremaux.robot.description.motors import named_pins
from tremaux.robot.errors import InputError
from tremaux.sim.physics.parts.part import Part
from tremaux.sim.physics.parts.wiring import FULL_SCALE, PinHistory, PulseOutput, Wiring

_WHITE_LIGHT = 0.93
"""What a typical sensor gets back from white, as a share of the light that saturates it."""
_MIN_LIGHT, _MAX_LIGHT = 0.01, 0.975
_GAIN_ERROR, _NOISE = 3.0, 0.2
"""As multiples of the flaws `sensor_error` and `sensor_noise`."""
_FASTEST_DECAY_S = 150e-6
_PIN_USES: dict[str, PinUse] = {"analog": "analog", "digital": "switch", "rc": "open_drain"}
_DRAWN_CORNERS = 12


@dataclass(kw_only=True)
class Line(Part):
    """A row of floor sensors, such as a QTR-8. Each gives a darkness from 0 to 1.

    Each is read every millisecond, with a gain that is off by up to three times `sensor_error`.
    """

    PINS = {"emitter": "output"}
    RANGES = {"pitch_mm": (1, 200), "spot_mm": (1, 30), "threshold": (0.05, 0.95)}
    senses = "floor"
    unit = "darkness"
    period_s = 0.001

    kind: str = "line"
    pins: tuple[Pin, ...] = ()
    """Each sensor's pin, from left to right.

    `at_mm` is the middle of the row.
    """
    pitch_mm: float = 9.525
    """The sensors' spacing.

    Describe an uneven row as several parts.
    """
    output: Literal["analog", "digital", "rc"] = "analog"
    """An `rc` pin decays in 160 µs over white, and 2,000 µs over black."""
    dark: Literal["high", "low"] = "high"
    """A pin's level over black.

    An `rc` pin is driven to it, and stays there longer over black.
    """
    emitter: Pin | None = None
    """An optional pin that must be high for the sensors to see."""
    spot_mm: float = 8.0
    """The diameter that each sensor sees.

    It grows with their height.
    """
    threshold: float = 0.5
    """The darkness at which a digital output switches."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.pins:
            raise InputError("give pins: one for each sensor, from left to right.")

    @property
    def wired(self) -> dict[str, Pin]:
        row = {f"pins[{n}]": pin for n, pin in enumerate(self.pins)}
        return row | named_pins(self, *self._inherited("PINS"))

    @property
    def reading_size(self) -> int:
        return len(self.pins)

    @property
    def pin_uses(self) -> dict[str, PinUse]:
        use = _PIN_USES[self.output]
        return super().pin_uses | {f"pins[{n}]": use for n in range(len(self.pins))}

    @property
    def spots(self) -> list[Point]:
        (x, y), angle, middle = self.at_mm, radians(self.deg), (len(self.pins) - 1) / 2
        offsets = ((middle - n) * self.pitch_mm for n in range(len(self.pins)))
        return [(x - mm * sin(angle), y + mm * cos(angle)) for mm in offsets]

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, 1

    def start(self) -> None:
        error = min(_GAIN_ERROR * self.flaws.sensor_error, 0.9)
        self._gains = [_WHITE_LIGHT * (1 + self.random.uniform(-error, error)) for _ in self.pins]
        self._spots, self._is_lit = self.spots, self.emitter is None
        self._charged: set[int] = set()

    def measure(self, age_s: float) -> tuple[float, ...]:
        """Each sensor's darkness with the emitters lit, from 0 to 1."""
        x, y, angle = self.body.chassis.pose(age_s)
        c, s, reflectance = cos(angle), sin(angle), self.body.world.reflectance
        noise, dark_noise = _NOISE * self.flaws.sensor_noise, self.flaws.dark_noise / FULL_SCALE
        readings = []
        for (ahead, aside), gain in zip(self._spots, self._gains, strict=True):
            at = x + c * ahead - s * aside, y + s * ahead + c * aside
            light = gain * reflectance(*at, self.spot_mm)
            light = self.random.gauss(light, hypot(light * noise, dark_noise))
            readings.append(self._darkness(light))
        return tuple(readings)

    def wire(self, wiring: Wiring) -> None:
        wiring.follow(self.emitter, self._switch_emitters)
        for n, pin in enumerate(self.pins):
            if self.output == "rc":
                pulses = wiring.pulses(pin, int(self.dark == "high"))
                wiring.watch(pin, partial(self._charge, n, pulses))
            else:  # many programs read an analogue output as a digital one
                wiring.digital(pin, partial(self._is_high, n))
            if self.output == "analog":
                wiring.ratiometric(pin, self._unlit_share)
                wiring.reflection(pin, self.emitter, partial(self._reflected_share, n))

    def mistakes(self, pins: Mapping[str, PinHistory]) -> Iterator[str]:
        emitter, is_read = pins.get("emitter"), any(pin.read for pin in pins.values())
        if emitter and is_read and not (emitter.written or emitter.high):
            yield (
                f"{emitter.never_high}, so every sensor sees black. If the board keeps its "
                "emitters lit, leave emitter out of the description."
            )
        if self.output == "rc" and is_read and self.latest is None:
            yield (
                f"sensors.{self.name} has RC outputs, which the program reads but never charges. "
                "If they are of another kind, set output to analog or digital."
            )

    def drawing(self) -> Iterator[list[Point]]:
        radius_mm = self.spot_mm / 2
        angles = [tau * n / _DRAWN_CORNERS for n in range(_DRAWN_CORNERS)]
        for x, y in self.spots:
            yield [(x + radius_mm * cos(a), y + radius_mm * sin(a)) for a in angles]

    def remarks(self) -> Iterator[str]:
        if not (tape := self.body.description.world.tape):
            yield f"{self.name} has no line to see. For tape, add `world: {{kind: lines}}`."
        elif self.reading_size > 1 and self.pitch_mm > tape.line_mm + self.spot_mm / 2:
            yield f"{self.name} can lose the line between two sensors, {self.pitch_mm:g} mm apart."

    def _darkness(self, reflected: float) -> float:
        light = reflected + self.body.ambient / FULL_SCALE
        darkness = 1 - max(_MIN_LIGHT, min(light, _MAX_LIGHT))
        return float(darkness > self.threshold) if self.output == "digital" else darkness

    def _level(self, darkness: float) -> float:
        return darkness if self.dark == "high" else 1 - darkness

    def _unlit_share(self) -> float:
        return self._level(self._darkness(0.0))

    def _reflected_share(self, n: int) -> float:
        return self._level(self.read()[n]) - self._unlit_share()

    def _switch_emitters(self, level: float | None, at_s: float) -> None:
        self._is_lit = bool(level)

    def _seen(self, n: int) -> float:
        darkness: float = self.read()[n]
        return darkness if self._is_lit else self._darkness(0.0)

    def _is_high(self, n: int) -> bool:
        return self._level(self._seen(n)) > 0.5

    def _charge(self, n: int, output: PulseOutput, level: float | None, at_s: float) -> None:
        """Once the program lets go of a charged pin, the sensor's current drains it."""
        if level is None and n in self._charged:
            output.send(at_s, at_s + _FASTEST_DECAY_S / (1 - self._seen(n)))
        (self._charged.add if level == self._level(1.0) else self._charged.discard)(n)
