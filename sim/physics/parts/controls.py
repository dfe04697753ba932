"""What an operator works: a button, and a switch or a bank of them."""

from dataclasses import dataclass
from typing import Literal

from tremaux.robot.description import Pin, Pinout, Sensor
from tremaux.robot.description.boards import PinUse
from tremaux.robot.errors import InputError
from tremaux.sim.physics.parts.part import Part
from tremaux.sim.physics.parts.wiring import FULL_SCALE, Wiring


@dataclass(kw_only=True)
class _Control(Part):
    PINS = {"pin": "switch"}

    pin: Pin | None = None
    active: Literal["low", "high"] = "low"
    """The pin's level when closed."""
    resistor: bool | None = None
    """Whether a resistor holds the open pin, which otherwise floats unless the program pulls it.

    One is assumed only for `active: high` on an Uno, Nano or Mega, and on a Nano's A6 and A7.
    """

    def needs_pull(self, pinout: Pinout) -> bool:
        """With `resistor` left out, it has one only where no program could do without."""
        if self.resistor is not None:
            return not self.resistor
        is_analog_only = self.pin is not None and pinout.number(self.pin) in pinout.analog_only
        return not is_analog_only and (self.active == "low" or pinout.has_pull_downs)

    @property
    def settings(self) -> int:
        return 2

    def measure(self, age_s: float) -> float:
        return self.body.inputs[self.name]

    def wire(self, wiring: Wiring) -> None:
        pinout = self.body.description.pinout
        if self.pin is not None:
            wiring.operated.add(pinout.number(self.pin))
        if self.needs_pull(pinout):
            wiring.contact(self.pin, self.active == "high", lambda: bool(self.sample()))
        else:
            wiring.digital(self.pin, lambda: bool(self.sample()) == (self.active == "high"))


@dataclass(kw_only=True)
class Dip(_Control):
    """A switch that stays as it is set."""

    senses = "setting"

    kind: str = "dip"
    levels: tuple[int, ...] = ()
    """The counts, out of 1023, for each setting of a bank on one analogue pin."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(0 <= level <= FULL_SCALE for level in self.levels):
            raise InputError(f"levels must each be from 0 to {FULL_SCALE}.")

    @property
    def pin_uses(self) -> dict[str, PinUse]:
        return {"pin": "analog" if self.levels else "switch"}

    @property
    def settings(self) -> int:
        return len(self.levels) or 2

    def wire(self, wiring: Wiring) -> None:
        if self.levels:
            wiring.ratiometric(self.pin, lambda: self.levels[int(self.sample())] / FULL_SCALE)
        else:
            super().wire(wiring)


@dataclass(kw_only=True)
class Button(_Control):
    """A push button."""

    senses = "press"

    kind: str = "button"

    def may_share(self, key: str, other: Sensor, other_key: str) -> bool:
        return isinstance(other, Dip) and bool(other.levels)

    def wire(self, wiring: Wiring) -> None:
        """Pressed, it overrides a bank of switches whose pin it shares."""
        wires = self.body.description.wires()
        own = {wire.number for wire in wires if wire.owner == f"sensors.{self.name}"}
        if sum(wire.number in own for wire in wires) > 1:
            pressed = float(self.active == "high")
            wiring.ratiometric(self.pin, lambda: pressed if self.sample() else None, overrides=True)
        else:
            super().wire(wiring)
