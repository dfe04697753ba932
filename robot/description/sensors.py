"""What a description knows of any part. `sim/physics/parts` has a subclass for each kind."""

from dataclasses import dataclass
from math import radians, sin
from typing import Any, ClassVar, Literal, get_args

from tremaux.robot.description.boards import Pin, Pinout, PinUse
from tremaux.robot.description.motors import named_pins
from tremaux.robot.description.ranges import Ranges, check_ranges
from tremaux.robot.errors import InputError, suggest

Point = tuple[float, float]
Sensed = Literal["walls", "floor", "turning", "press", "setting", "battery", "other"]


@dataclass(kw_only=True)
class Sensor:
    """Its fields are its YAML keys. A subclass's `PINS` and `RANGES` add to those of its bases."""

    TABLE: ClassVar[str] = "parts"
    PINS: ClassVar[dict[str, str]] = {}
    """Each pin key's use: `output`, `pwm`, `open_drain`, `input`, `analog` or `switch`.

    A `switch` may be read as either kind of input.
    """
    RANGES: ClassVar[Ranges] = {"deg": (-360, 360)}
    """Each numeric key's least and most."""

    senses: ClassVar[Sensed] = "other"
    unit: ClassVar[str] = ""
    """The unit of `measure`."""

    kind: str = ""
    at_mm: Point = (0.0, 0.0)
    """The part's place on the body.

    It is from the middle of the axle: x forward, y to the left.
    """
    deg: float = 0.0
    """The part's aim, to the left of straight ahead."""

    def __post_init__(self) -> None:
        for table in "PINS", "RANGES":
            if stray := [key for key in self._inherited(table) if not hasattr(self, key)]:
                raise InputError(f"{table} names {stray[0]}, which is no field of the class.")
        check_ranges(self, self._inherited("RANGES"))
        for key, use in self.pin_uses.items():
            if use not in (uses := get_args(PinUse)):
                raise InputError(f"PINS gives {key} the use {use!r}. {suggest(use, uses)}")

    @property
    def chip(self) -> str:
        """The `kind` in our table that it is, or that a user's class extends. Else it is empty."""
        return type(self).kind

    @property
    def on_i2c(self) -> bool:
        return False

    @property
    def on_spi(self) -> bool:
        return False

    @property
    def pin_uses(self) -> dict[str, PinUse]:
        return self._inherited("PINS")

    @property
    def wired(self) -> dict[str, Pin]:
        """The pins that are given, by key."""
        return named_pins(self, *self.pin_uses)

    @property
    def reads_brightness(self) -> bool:
        """It reads how much light a wall reflects, at once, and not a distance."""
        return self.senses == "walls" and self.unit == "counts"

    @property
    def looks_sideways(self) -> bool:
        """Whether it is meant for the side walls, and not for the one ahead or behind."""
        return abs(sin(radians(self.deg))) > 0.499

    def needs_pull(self, pinout: Pinout) -> bool:
        """Whether its pin floats without the chip's own pull-up or pull-down."""
        return False

    def may_share(self, key: str, other: "Sensor", other_key: str) -> bool:
        """Whether one pin may serve both keys. By default, an output may work several parts."""
        return key == other_key and self.pin_uses[key] == "output"

    def _inherited(self, table: str) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for kind in type(self).__mro__:
            merged |= {k: v for k, v in vars(kind).get(table, {}).items() if k not in merged}
        return merged
