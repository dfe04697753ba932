"""The step that finds swapped and reversed wires. Only the owner can see which wheel is which."""

from math import copysign

from tremaux.firmware_bridge.calibration.rig import (
    NO_TARGET_MM,
    Measured,
    MiswiredError,
    Operator,
    Raw,
    Rig,
)
from tremaux.robot.errors import RobotFault

_SIDES = ("left", "right")
_SEEN = (
    "the left wheel, forward",
    "the left wheel, backward",
    "the right wheel, forward",
    "the right wheel, backward",
    "both wheels",
    "neither",
    "show me again",
)
_BOTH, _NEITHER, _AGAIN = 4, 5, 6
_VOLTS, _SECONDS = (2.4, 4.8), 0.5
_MIN_COUNTS = 6
_MIN_RISE = 0.15


def wires(rig: Rig, operator: Operator) -> Measured:
    """Whether each motor, encoder and wall sensor is on its own pins, and the right way round."""
    operator.wait_for(
        "Stand it on a box, with its wheels in the air. ONE WHEEL WILL TURN, THEN THE OTHER."
    )
    moves: dict[str, str] = {}
    found: Measured = {}
    for pins in _SIDES:
        wheel, sign, counts = _turn(rig, operator, pins)
        if f"motors.{wheel}" in moves:
            raise RobotFault(
                f"the {wheel} wheel turned both times.\nCheck the motor driver's wires."
            )
        moves[f"motors.{wheel}"] = f"motors.{pins}"
        found[f"{pins}_motor"] = sign * rig.settings[f"{pins}_motor"]
        if rig.parts.encoder_channels:
            counter = _counter(wheel, counts)
            moves[f"encoders.{wheel}"] = f"encoders.{counter}"
            name = f"{counter}_counts_m"
            if rig.parts.encoder_channels == 2:
                found[name] = copysign(rig.settings[name], sign * counts[counter])
    moves |= _find_sensors(rig, operator)
    if len(set(moves.values())) < len(moves):
        raise RobotFault("two parts answered on the same pins.\nCheck the wires, and try again.")
    if moves := {part: pins for part, pins in moves.items() if part != pins}:
        raise MiswiredError(f"some wires are swapped:{_listed(rig, moves)}", moves)
    for name, value in found.items():
        if value != rig.settings[name]:
            part = "motor" if name.endswith("motor") else "encoder"
            operator.tell(f"The {name.partition('_')[0]} {part} is reversed. It needs no rewiring.")
    return found


def _turn(rig: Rig, operator: Operator, pins: str) -> tuple[str, int, dict[str, float]]:
    """Drive one motor's pins forward. Returns the wheel that turned, which way, and the counts."""
    for volts in _VOLTS:
        seen = _AGAIN
        while seen == _AGAIN:
            before = rig.raw()
            rig.pulse(volts * (pins == "left"), volts * (pins == "right"), _SECONDS)
            operator.pause(2 * _SECONDS)
            after = rig.raw()
            seen = operator.choose("Which turned? Left is the robot's own left.", _SEEN)
        if seen == _BOTH:
            raise RobotFault(
                f"the {pins} motor's pins turn both wheels.\n"
                "Check that each motor has its own side of the driver, and its own inputs."
            )
        if seen != _NEITHER:
            return _SIDES[seen // 2], -1 if seen % 2 else 1, after.counts_since(before)
    raise RobotFault(
        f"the {pins} motor's pins turn no wheel, even at {_VOLTS[-1]} V.\n"
        "Check the motor battery and its switch, the ground that the driver shares with the "
        "board,\nand that this motor's enable and input pins all go to one side of the driver."
    )


def _counter(wheel: str, counts: dict[str, float]) -> str:
    """The encoder that counted."""
    side = max(counts, key=lambda side: abs(counts[side]))
    if abs(counts[side]) < _MIN_COUNTS:
        raise RobotFault(
            f"no encoder counted as the {wheel} wheel turned.\n"
            "Check its power, and that both of its channels go to the pins of one encoder."
        )
    return side


def _find_sensors(rig: Rig, operator: Operator) -> dict[str, str]:
    """Each sensor, and the one whose pins saw a card that was held before it."""
    operator.wait_for("Leave it there, with nothing in front of its sensors.")
    clear = _nearness(rig, rig.average(operator.pause))
    moves = {}
    for role in rig.parts.sensors:
        name = rig.parts.name(role)
        operator.wait_for(f"Hold a white card about 50 mm from its {name} sensor, and no other.")
        near = _nearness(rig, rig.average(operator.pause))
        rises = {other: near[other] - clear[other] for other in near}
        best = max(rises, key=rises.__getitem__)
        if rises[best] < _MIN_RISE:
            raise RobotFault(
                f"no sensor saw the card at the {name} sensor.\nCheck its power and its pins. "
                "Its emitter or trigger may be swapped with another's."
            )
        # A neighbour may see the card too.
        moves[f"sensors.{role}"] = f"sensors.{role if rises[role] > rises[best] / 2 else best}"
    return moves


def _nearness(rig: Rig, raw: Raw) -> dict[str, float]:
    """For each sensor, 0 for nothing in sight, and of the order of 1 for the card."""
    nearness = {}
    for role, kind in rig.parts.sensors.items():
        reading = getattr(raw, role)
        if kind == "switch":
            nearness[role] = float(reading < NO_TARGET_MM)
        else:
            nearness[role] = reading / 100 if kind == "brightness" else 30 / max(reading, 50)
    return nearness


def _listed(rig: Rig, moves: dict[str, str]) -> str:
    lines = []
    for part, pins in sorted(moves.items()):
        if moves.get(pins) != part:
            lines.append(f"{_named(rig, part)} is on the pins of {_named(rig, pins)}")
        elif part < pins:
            lines.append(f"{_named(rig, part)} and {_named(rig, pins)} have each other's pins")
    return "".join(f"\n  {line}" for line in lines)


def _named(rig: Rig, part: str) -> str:
    section, _, name = part.partition(".")
    return f"the {rig.parts.name(name)} {section.removesuffix('s')}"
