"""A chain of WS2812 or SK6812 LEDs, which are sold as NeoPixels."""

from dataclasses import dataclass
from typing import Literal

from tremaux.robot.description import Pin
from tremaux.sim.physics.parts.indicator import Indicator, Look, hex_colour
from tremaux.sim.physics.parts.wiring import Wiring


@dataclass(kw_only=True)
class Neopixel(Indicator):
    """A chain of WS2812 or SK6812 LEDs."""

    PINS = {"pin": "output"}
    RANGES = {"count": (1, 1024)}

    kind: str = "neopixel"
    pin: Pin | None = None
    count: int = 1
    """The number of LEDs."""
    order: Literal["grb", "rgb", "grbw", "rgbw"] = "grb"
    """The byte order."""

    def start(self) -> None:
        self._bytes = bytearray(self.count * len(self.order))

    def wire(self, wiring: Wiring) -> None:
        wiring.bitstream(self.pin, self._take)

    def shows(self) -> Look:
        size, lights = len(self.order), []
        for start in range(0, len(self._bytes), size):
            led = dict(zip(self.order, self._bytes[start : start + size], strict=True))
            lights.append(hex_colour(*(min(1, (led[c] + led.get("w", 0)) / 255) for c in "rgb")))
        return Look(lights=tuple(lights))

    def _take(self, data: bytes) -> None:
        """The LEDs beyond the end of the data stay as they were."""
        self._bytes[: len(data)] = data[: len(self._bytes)]
