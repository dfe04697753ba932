"""Which pin goes where, and whether the board allows it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from tremaux.robot.description.boards import Pin, Pinout, PinUse
from tremaux.robot.description.motors import Encoders, Motors
from tremaux.robot.description.sensors import Sensor
from tremaux.robot.errors import InputError

_USES: dict[str, PinUse] = {
    "pwm": "pwm",
    **dict.fromkeys(("a", "b"), "input"),
    **dict.fromkeys(("sda", "scl"), "open_drain"),
}
"""Of the pins of motors, encoders and the bus. The rest are outputs."""


@dataclass(frozen=True, kw_only=True)
class I2c:
    sda: Pin
    scl: Pin


@dataclass(frozen=True)
class Wire:
    number: int
    pin: Pin
    owner: str
    """Such as `motors.left` or `sensors.front`."""
    role: str
    """The owner's key that names the pin."""
    use: PinUse

    def __str__(self) -> str:
        return f"{self.owner}.{self.role}"


def list_wires(
    pinout: Pinout,
    motors: Motors,
    encoders: Encoders | None,
    sensors: Mapping[str, Sensor],
    i2c: I2c | None,
) -> Iterator[Wire]:
    owners = {"motors.left": motors.left.pins, "motors.right": motors.right.pins}
    if motors.standby is not None:
        owners["motors"] = {"standby": motors.standby}
    if encoders:
        owners |= {"encoders.left": encoders.left.pins, "encoders.right": encoders.right.pins}
    owners |= {f"sensors.{name}": sensor.pins for name, sensor in sensors.items()}
    if any(sensor.on_i2c for sensor in sensors.values()):
        owners["i2c"] = vars(i2c or I2c(sda=pinout.name(pinout.sda), scl=pinout.name(pinout.scl)))
    uses = {f"sensors.{name}": sensor.pin_uses for name, sensor in sensors.items()}
    for owner, pins in owners.items():
        for role, pin in pins.items():
            use = uses.get(owner, _USES).get(role, "output")
            try:
                yield Wire(pinout.number(pin), pin, owner, role, use)
            except InputError as error:
                raise InputError(f"{owner}.{role}: {error}") from None


def check_wires(pinout: Pinout, wires: list[Wire], sensors: Mapping[str, Sensor]) -> None:
    owners = {f"sensors.{name}": sensor for name, sensor in sensors.items()}
    for first, second in combinations(wires, 2):
        if first.number == second.number and not _may_share(first, second, owners):
            raise InputError(f"pin {first.pin} is used twice: by {first} and by {second}.")
    for wire in wires:
        if reason := why_unable(pinout, wire):
            raise InputError(f"{wire}: pin {wire.pin} of the {pinout.title} {reason}")


def why_unable(pinout: Pinout, wire: Wire) -> str | None:
    """What its pin lacks, as the end of a sentence."""
    number = wire.number
    if wire.use == "pwm" and number not in pinout.pwm:
        return f"has no PWM. These have: {pinout.listed(pinout.pwm)}."
    if wire.use == "analog" and number not in pinout.analog:
        return f"is no analogue input. These are: {pinout.listed(pinout.analog)}."
    if wire.use not in ("analog", "switch") and number in pinout.analog_only:
        return "is an analogue input only."
    if wire.use in ("output", "pwm", "open_drain") and number in pinout.input_only:
        return "is an input only."
    return None


def _may_share(first: Wire, second: Wire, sensors: Mapping[str, Sensor]) -> bool:
    one, other = sensors.get(first.owner), sensors.get(second.owner)
    if one is None or other is None:
        return first.role == second.role == "pwm" and one is other  # one pin enables both motors
    return one.may_share(first.role, other, second.role) or other.may_share(
        second.role, one, first.role
    )
