"""Sharp's triangulating sensors. The voltage rises as a wall nears, then falls as for a far one."""

from dataclasses import dataclass
from math import log
from typing import Any, Literal

from tremaux.robot.description import Pin
from tremaux.sim.physics.parts.beam import RangeFinder
from tremaux.sim.physics.parts.wiring import Wiring

_FIGURES = {
    "gp2y0a21": {"min_mm": 100.0, "range_mm": 800.0, "period_s": 0.038, "noise_mm": 1.0},
    "gp2y0a41": {"min_mm": 40.0, "range_mm": 300.0, "period_s": 0.0165, "noise_mm": 0.5},
}
# The datasheet's distance and voltage at the near end of the range, and at the far end.
_CURVES = {"gp2y0a21": (100, 2.6, 800, 0.42), "gp2y0a41": (40, 2.65, 300, 0.4)}
_PEAK = 0.8
"""The voltage is highest at this share of the least distance."""
_BY_PART: Any = None


@dataclass(kw_only=True)
class Sharp(RangeFinder):
    """A triangulating sensor, modelled as one ray. A wall that is too near reads as a far one."""

    FAN, REACH, NOISE = (0,), 2.0, 0.015
    PINS = {"pin": "analog"}

    kind: str = "sharp"
    pin: Pin | None = None
    part: Literal["gp2y0a21", "gp2y0a41"] = "gp2y0a21"
    """The `gp2y0a41` sees 40 to 300 mm, every 16.5 ms."""
    beam_deg: float = 2.0
    min_mm: float = _BY_PART
    range_mm: float = _BY_PART
    period_s: float = _BY_PART
    noise_mm: float = _BY_PART

    def __post_init__(self) -> None:
        for key, figure in _FIGURES[self.part].items():
            if getattr(self, key) is _BY_PART:
                setattr(self, key, figure)
        super().__post_init__()

    def measure(self, age_s: float) -> float:
        """The distance that its voltage stands for."""
        distance_mm, peak_mm = self.look(age_s)[0][2], self.min_mm * _PEAK
        if distance_mm < peak_mm:
            share = max(distance_mm / peak_mm, 1e-3)
            distance_mm = min(peak_mm * share ** (1 / self._exponent), self._reach_mm)
        return self.blurred(distance_mm)

    def wire(self, wiring: Wiring) -> None:
        wiring.voltage(self.pin, self.volts)

    def volts(self) -> float:
        near_mm, near_v, _, _ = _CURVES[self.part]
        return float(near_v * max(self.read() / near_mm, _PEAK) ** self._exponent)

    @property
    def _exponent(self) -> float:
        near_mm, near_v, far_mm, far_v = _CURVES[self.part]
        return log(far_v / near_v) / log(far_mm / near_mm)
