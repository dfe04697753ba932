"""How the motors and their encoders are wired. A part with no pins is there, but not wired."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from tremaux.robot.description.boards import Pin
from tremaux.robot.errors import InputError

MotorWiring = Literal["pwm_dir", "enable", "two_inputs", "servo", "shield"]
_WIRINGS: dict[tuple[str, ...], MotorWiring | None] = {
    (): None,
    ("pwm", "dir"): "pwm_dir",
    ("pwm", "forward", "back"): "enable",
    ("forward", "back"): "two_inputs",
    ("servo",): "servo",
}


class Shield(NamedTuple):
    """A board whose motors take their directions from a shift register."""

    pins: dict[str, Pin]
    ports: dict[str, tuple[Pin, int, int]]
    """Each one's PWM pin, and the register's bits for forward and for back."""


SHIELDS = {
    "adafruit-v1": Shield(
        {"latch": "12", "clock": "4", "enable": "7", "data": "8"},
        {"M1": ("11", 2, 3), "M2": ("3", 1, 4), "M3": ("6", 5, 7), "M4": ("5", 0, 6)},
    )
}


def named_pins(part: object, *roles: str) -> dict[str, Pin]:
    """Those of a part's pins that are wired."""
    return {role: pin for role in roles if (pin := getattr(part, role)) is not None}


@dataclass(frozen=True, kw_only=True)
class Motor:
    """A motor's keys say which driver it has. An L298N or TB6612 has `pwm`, `forward` and `back`. A
    DRV8833, or a driver that is always enabled, has `forward` and `back`. Others have `pwm` and
    `dir`, `servo`, or `port`."""

    SHORT_FOR: ClassVar[str] = "port"

    pwm: Pin | None = None
    """The speed pin."""
    dir: Pin | None = None
    """The direction pin. High drives backward.

    That is as on a UKMARSBOT.
    """
    forward: Pin | None = None
    """The driver's input for that direction."""
    back: Pin | None = None
    """The driver's input for that direction."""
    servo: Pin | None = None
    """The pin of a continuous-rotation servo.

    It is still at 1,500 microseconds.
    """
    port: Literal["M1", "M2", "M3", "M4"] | None = None
    """The terminals on a shield. `left: M1` is short for this."""
    reversed: bool = False
    """Swap the motor's directions."""

    def __post_init__(self) -> None:
        if self.port and self.pins:
            raise InputError("a motor on a shield's port has no pins of its own.")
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
        return "shield" if self.port else _WIRINGS[tuple(self.pins)]


@dataclass(frozen=True, kw_only=True)
class Motors:
    left: Motor = Motor()
    """That motor's wiring."""
    right: Motor = Motor()
    """That motor's wiring."""
    standby: Pin | None = None
    """A pin that must be high, or the driver sleeps."""
    shield: Literal["adafruit-v1"] | None = None
    """A motor shield."""

    def __post_init__(self) -> None:
        ports = {self.left.port, self.right.port} - {None}
        if self.shield and (len(ports) < 2 or self.standby):
            raise InputError(
                "with a shield, give only each motor's own port, as in `left: M1, right: M2`."
            )
        if ports and not self.shield:
            raise InputError("a port such as M1 needs its shield, as in `shield: adafruit-v1`.")
        if bool(self.left.pins) != bool(self.right.pins):
            raise InputError("give the pins of both motors, left and right.")

    @property
    def pins(self) -> dict[str, dict[str, Pin]]:
        """By the key that owns them."""
        sides = {"motors.left": self.left, "motors.right": self.right}
        if not self.shield:
            own = {owner: motor.pins for owner, motor in sides.items()}
            return own | {"motors": named_pins(self, "standby")}
        pins, ports = SHIELDS[self.shield]
        own = {owner: {"pwm": ports[motor.port or ""][0]} for owner, motor in sides.items()}
        return own | {"motors": pins}


@dataclass(frozen=True, kw_only=True)
class Encoder:
    a: Pin | None = None
    """The channels' pins. Without `b`, the encoder cannot tell forward from back."""
    b: Pin | None = None
    """The channels' pins. Without `b`, the encoder cannot tell forward from back."""
    xor: bool = False
    """Pin `a` carries A xor B.

    One interrupt then sees every edge.
    """
    reversed: bool = False
    """The encoder counts down going forward."""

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
