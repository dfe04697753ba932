"""How the motors and their encoders are wired. A part with no pins is there, but not wired."""

from dataclasses import dataclass
from typing import Literal

from tremaux.robot.description.boards import Pin
from tremaux.robot.errors import InputError

MotorWiring = Literal["pwm_dir", "enable", "two_inputs", "servo"]
_WIRINGS: dict[tuple[str, ...], MotorWiring | None] = {
    (): None,
    ("pwm", "dir"): "pwm_dir",
    ("pwm", "forward", "back"): "enable",
    ("forward", "back"): "two_inputs",
    ("servo",): "servo",
}


def named_pins(part: object, *roles: str) -> dict[str, Pin]:
    """Those of a part's pins that are wired."""
    return {role: pin for role in roles if (pin := getattr(part, role)) is not None}


@dataclass(frozen=True, kw_only=True)
class Motor:
    pwm: Pin | None = None
    dir: Pin | None = None
    """High drives backward, as on a UKMARSBOT."""
    forward: Pin | None = None
    back: Pin | None = None
    servo: Pin | None = None
    """A continuous-rotation servo, which is still at 1,500 microseconds."""
    reversed: bool = False

    def __post_init__(self) -> None:
        if tuple(self.pins) not in _WIRINGS:
            raise InputError(
                "a motor has the pins pwm and dir; or pwm, forward and back; or forward and back; "
                f"or servo. This one has {' and '.join(self.pins)}."
            )

    @property
    def pins(self) -> dict[str, Pin]:
        return named_pins(self, "pwm", "dir", "forward", "back", "servo")

    @property
    def wiring(self) -> MotorWiring | None:
        return _WIRINGS[tuple(self.pins)]


@dataclass(frozen=True, kw_only=True)
class Motors:
    left: Motor = Motor()
    right: Motor = Motor()
    standby: Pin | None = None
    """The driver sleeps unless this is high."""

    def __post_init__(self) -> None:
        if bool(self.left.pins) != bool(self.right.pins):
            raise InputError("give the pins of both motors, left and right.")


@dataclass(frozen=True, kw_only=True)
class Encoder:
    a: Pin | None = None
    b: Pin | None = None
    """Without it the encoder has one channel, and cannot tell forward from back."""
    xor: bool = False
    """Pin `a` carries A xor B, so that one interrupt sees every edge."""
    reversed: bool = False

    def __post_init__(self) -> None:
        if self.b is not None and self.a is None:
            raise InputError("an encoder with one channel has the pin a, not b.")

    @property
    def pins(self) -> dict[str, Pin]:
        return named_pins(self, "a", "b")


@dataclass(frozen=True, kw_only=True)
class Encoders:
    left: Encoder = Encoder()
    right: Encoder = Encoder()
