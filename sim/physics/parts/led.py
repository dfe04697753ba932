"""A light-emitting diode on a pin."""

from dataclasses import dataclass
from typing import Literal

from tremaux.robot.description import Pin
from tremaux.sim.physics.parts.indicator import Indicator, Look, hex_colour
from tremaux.sim.physics.parts.wiring import Wiring

_COLOURS = {
    "red": (1, 0.02, 0.01),
    "green": (0.02, 1, 0.08),
    "blue": (0.03, 0.2, 1),
    "yellow": (1, 0.7, 0),
    "white": (1, 1, 1),
}


@dataclass(kw_only=True)
class Led(Indicator):
    """A light."""

    PINS = {"pin": "output"}
    show_every_s = 0.02

    kind: str = "led"
    pin: Pin | None = None
    colour: Literal["red", "green", "blue", "yellow", "white"] = "red"
    """The light's colour."""
    active: Literal["low", "high"] = "high"
    """The pin's level when lit."""

    def start(self) -> None:
        self._power = 0.0

    def wire(self, wiring: Wiring) -> None:
        wiring.follow(self.pin, self._follow)

    def shows(self) -> Look:
        return Look(lights=(hex_colour(*(self._power * share for share in _COLOURS[self.colour])),))

    def _follow(self, level: float | None, at_s: float) -> None:
        self._power = 0.0 if level is None else level if self.active == "high" else 1 - level
