"""What beginners get wrong between a sketch and its wiring, told from what its pins did."""

from collections.abc import Iterator

from tremaux.robot.description import RobotDescription, Wire
from tremaux.sim.physics.circuit.i2c import Bus
from tremaux.sim.physics.circuit.mpu6050 import Mpu6050
from tremaux.sim.physics.circuit.pins import Pins

_OUTPUTS = ("pwm", "dir", "forward", "back", "standby", "trigger", "emitter", "servo")
_BUILT_IN_LEDS = {"uno": 13, "nano": 13, "mega": 13, "esp32": 2, "pico": 25, "stm32": 45}


def find_mistakes(
    description: RobotDescription, pins: Pins, bus: Bus, unmeasured: set[str], bypassed: set[str]
) -> list[str]:
    """A sensor in `unmeasured` is named only if the program tried to read it.

    The referee names the others. The pins and registers of the parts in `bypassed` do not matter.
    """
    wires = description.wires()
    needed = [wire for wire in wires if wire.owner not in bypassed]
    found = [
        *_outputs(needed, pins),
        *_inputs(description, needed, pins, unmeasured),
        *_unwired(description, wires, pins, bus),
        *_bus(bus, unmeasured, bypassed),
    ]
    return list(dict.fromkeys(found))


def _outputs(wires: list[Wire], pins: Pins) -> Iterator[str]:
    def raised(owner: str, *roles: str) -> bool:
        return any(
            wire.number in pins.ever_high
            for wire in wires
            if wire.owner.startswith(owner) and wire.role in roles
        )

    def is_read(owner: str) -> bool:
        return any(wire.owner == owner and wire.number in pins.ever_read for wire in wires)

    for wire in wires:
        if wire.role not in _OUTPUTS:
            continue
        never_high = "is only ever low" if wire.number in pins.ever_output else "is never driven"
        if wire.number in pins.ever_written and wire.number not in pins.ever_output:
            yield f"{_name(wire)} is written, but never made an output. Call pinMode first."
        elif wire.number in pins.ever_high:
            continue
        elif (wire.role == "pwm" and raised(wire.owner, "forward", "back")) or (
            wire.role == "standby" and raised("motors", "pwm", "forward", "back")
        ):
            yield (
                f"{_name(wire)} {never_high}, so the motor cannot turn. If that enable pin is "
                f"tied high, leave {wire.role} out of the description."
            )
        elif wire.role == "emitter" and is_read(wire.owner):
            yield f"{_name(wire)} {never_high}, so the sensor sees only the room's light."


def _inputs(
    description: RobotDescription, wires: list[Wire], pins: Pins, unmeasured: set[str]
) -> Iterator[str]:
    for wire in wires:
        name = wire.owner.removeprefix("sensors.")
        sensor = description.sensors.get(name)
        if wire.role == "echo" and wire.number in pins.ever_read and name in unmeasured:
            yield f"{_name(wire)} is read, but the sensor never gets a pulse on its trigger."
        if wire.role not in ("echo", "pin", "a") or wire.number in pins.ever_read:
            continue
        if name not in unmeasured and not (sensor and sensor.kind in ("button", "dip", "battery")):
            yield f"{_name(wire)} is never read."


def _unwired(
    description: RobotDescription, wires: list[Wire], pins: Pins, bus: Bus
) -> Iterator[str]:
    pinout = description.pinout
    known = {wire.number for wire in wires}
    if bus.parts or bus.unanswered:
        known |= {pinout.sda, pinout.scl}
    driven = pins.ever_high & pins.ever_output - {_BUILT_IN_LEDS.get(description.board)}
    for verb, used in ("drives", driven), ("reads", pins.ever_read - pins.ever_output):
        if names := [pinout.name(pin) for pin in sorted(used - known)]:
            listed = f"pin{'s' * (len(names) > 1)} {', '.join(names)}"
            yield f"the program {verb} {listed}, which the description does not wire."


def _bus(bus: Bus, unmeasured: set[str], bypassed: set[str]) -> Iterator[str]:
    for names in sorted(bus.clashes):
        yield (
            f"sensors {', '.join(names)} answered at one I2C address together. Hold all but one "
            "in shutdown by XSHUT, and give each its own address."
        )
    for address in sorted(bus.unanswered - {part.address for part in bus.parts})[:3]:
        yield f"the program uses I2C address {address:#04x}, and no described part answered."
    for part in bus.parts:
        if f"sensors.{part.name}" in bypassed:
            continue
        if isinstance(part, Mpu6050) and part.dmp_loaded:
            yield f"sensors.{part.name}: the MPU6050's motion processor (DMP) is not simulated."
        elif part.was_read and part.name in unmeasured:
            yield f"sensors.{part.name} is read, but has made no measurement. Start it first."
        elif not part.was_read and part.name not in unmeasured:
            value = "yaw rate" if isinstance(part, Mpu6050) else "range"
            yield f"sensors.{part.name} is started, but its {value} is never read."


def _name(wire: Wire) -> str:
    return f"pin {wire.pin} ({wire.owner}.{wire.role})"
