"""The HC-SR04: the first echo from anywhere in the cone. A slanted wall sends its echo away."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import cos, hypot, inf, radians

from tremaux.robot.description import Pin, Sensor
from tremaux.robot.errors import InputError
from tremaux.sim.physics.parts.beam import RangeFinder
from tremaux.sim.physics.parts.wiring import PinHistory, Wiring
from tremaux.sim.physics.worlds.world import Ray

_BURST_S = 460e-6
_SOUND_MM_S = 343_000
_NO_ECHO_S = 0.038


@dataclass(kw_only=True)
class Ultrasonic(RangeFinder):
    """An HC-SR04, whose two pins may be one. The nearest thing in the cone answers, inside corners
    included. A wall that is slanted or too near gives no echo."""

    NOISE, ERROR = 0.002, 0.01
    PINS = {"trigger": "output", "echo": "input"}

    kind: str = "ultrasonic"
    trigger: Pin | None = None
    echo: Pin | None = None
    beam_deg: float = 15.0
    min_mm: float = 20.0
    range_mm: float = 4000.0
    period_s: float = 0.06

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.trigger is None) != (self.echo is None):
            raise InputError("give both trigger and echo. They may be the same pin.")

    def may_share(self, key: str, other: Sensor, other_key: str) -> bool:
        is_one_wire = other is self and {key, other_key} == {"trigger", "echo"}
        return is_one_wire or super().may_share(key, other, other_key)

    def measure(self, age_s: float) -> float:
        rays = self.look(age_s)
        axis_x, axis_y = rays[len(rays) // 2][:2]
        least = cos(radians(self.flaws.echo_limit_deg)) - 1e-9
        faces_x, faces_y = abs(axis_x) >= least, abs(axis_y) >= least
        echoes = [
            distance_mm
            for dx, _, distance_mm, squareness, _ in rays
            if squareness and (faces_x if squareness == abs(dx) else faces_y)
        ]
        if self.hand_mm is not None:
            echoes = [self.hand_mm]
        distance_mm = min(echoes or [self._corner(*pair) for pair in pairwise(rays)])
        if self.random.random() < self.flaws.lost_echoes or not self.min_mm <= distance_mm < inf:
            return inf
        return self.blurred(distance_mm)

    def wire(self, wiring: Wiring) -> None:
        self._echo, self._armed = wiring.pulses(self.echo), False
        wiring.watch(self.trigger, self._triggered)

    def mistakes(self, pins: Mapping[str, PinHistory]) -> Iterator[str]:
        if "echo" in pins and pins["echo"].read and self.latest is None:
            yield f"{pins['echo'].label} is read, but the sensor never gets a pulse on its trigger."

    def _triggered(self, level: float | None, at_s: float) -> None:
        """It pings as its trigger falls, unless it is still listening for the last echo."""
        was_armed, self._armed = self._armed, bool(level)
        if was_armed and not level and at_s >= self._echo.fall_s:
            rise_s = at_s + _BURST_S
            self._echo.send(rise_s, rise_s + min(2 * self.sample() / _SOUND_MM_S, _NO_ECHO_S))

    def _corner(self, one: Ray, other: Ray) -> float:
        """How far an inside corner between two rays is: its two walls send the echo back."""
        if one[3] != abs(one[0]):
            one, other = other, one
        if not (one[3] and other[3] and one[3] == abs(one[0]) and other[3] == abs(other[1])):
            return inf
        x, y = one[0] * one[2], other[1] * other[2]
        distance_mm = hypot(x, y)
        if not distance_mm or abs(one[1] * one[2]) > abs(y) or abs(other[0] * other[2]) > abs(x):
            return inf
        way = x / distance_mm, y / distance_mm
        seen_mm = self._cast(*self._origin, 0.0, [way], distance_mm + 2)[0][2]
        return distance_mm if abs(seen_mm - distance_mm) < 1 else inf
