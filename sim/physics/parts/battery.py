"""A voltage divider, through which a program reads the battery."""

from dataclasses import dataclass

from tremaux.robot.description import Pin
from tremaux.sim.physics.parts.part import Part
from tremaux.sim.physics.parts.wiring import Wiring


@dataclass(kw_only=True)
class Battery(Part):
    """A voltage divider on the battery."""

    PINS = {"pin": "analog"}
    RANGES = {"full_scale_v": (1, 60)}
    senses, unit = "battery", "V"

    kind: str = "battery"
    pin: Pin | None = None
    full_scale_v: float = 10.0
    """The voltage that reads as full scale."""

    def measure(self, age_s: float) -> float:
        return self.body.loaded_battery_v()

    def wire(self, wiring: Wiring) -> None:
        adc_v = self.body.description.pinout.adc_v
        wiring.voltage(self.pin, lambda: self.sample() / self.full_scale_v * adc_v)
