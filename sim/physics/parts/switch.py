"""A proximity module: on when as much light returns as from a square wall at its range."""

from dataclasses import dataclass
from math import inf, sqrt
from typing import Literal

from tremaux.robot.description import Pin
from tremaux.sim.physics.parts.beam import RangeFinder
from tremaux.sim.physics.parts.wiring import Wiring


@dataclass(kw_only=True)
class Switch(RangeFinder):
    """A proximity module. A dark or slanted wall must be nearer."""

    FAN, REACH = (-1, 0, 1), 2.0
    PINS = {"pin": "switch"}
    unit = ""

    kind: str = "switch"
    pin: Pin | None = None
    active: Literal["low", "high"] = "low"
    """The pin's level at a wall."""
    beam_deg: float = 5.0
    range_mm: float = 150.0
    period_s: float = 0.002

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, 1

    def measure(self, age_s: float) -> float:
        rays = self.look(age_s)
        light = sum(square * shade / (mm + 1e-3) ** 2 for _, _, mm, square, shade in rays)
        light *= self.flaws.wall_reflectance / len(rays)
        seems_mm = self.blurred(1 / sqrt(light)) if light else inf
        return float(self.min_mm <= seems_mm <= self.range_mm)

    def wire(self, wiring: Wiring) -> None:
        wiring.digital(self.pin, lambda: bool(self.read()) == (self.active == "high"))
