"""Why nothing answered at an I2C address, and what to do about it."""

from collections.abc import Iterator

from tremaux.sim.physics.circuit.i2c import Bus, BusPins, I2cBuses
from tremaux.sim.physics.parts import COMMONEST, shipped_parts
from tremaux.sim.physics.parts.i2c import I2cPart

_MIN_SCAN = 8
"""A program that calls this many absent addresses is scanning the bus."""
_MAX_TOLD = 3


def absent_parts(i2c: I2cBuses) -> Iterator[str]:
    strays = [bus.pins for bus in i2c.masters.values() if not bus.parts]
    idle = [bus for bus in i2c.wired if bus not in i2c.masters.values()]
    if strays and idle:
        yield (
            f"the program has I2C on {_named(i2c, strays[0])}, but sensors.{idle[0].parts[0].name} "
            f"is on {_named(i2c, idle[0].pins)}, so it cannot answer. Set `i2c` in the description."
        )
        return
    buses = dict.fromkeys([i2c.main, *i2c.wired, *i2c.masters.values()])
    reasons = (_why(i2c, bus, address) for bus in buses for address in _wanted(bus))
    yield from list(dict.fromkeys(filter(None, reasons)))[:_MAX_TOLD]


def _wanted(bus: Bus) -> list[int]:
    """A scan calls each address equally often. A driver calls its own more, or sends it data."""
    calls = bus.missed
    if len(calls) < _MIN_SCAN:
        return sorted(calls)
    usual = sorted(calls.values())[len(calls) // 2]
    sent = bus.missed_data if len(bus.missed_data) < _MIN_SCAN else ()
    return sorted(at for at, count in calls.items() if at in sent or count > usual + 1)


def _why(i2c: I2cBuses, bus: Bus, address: int) -> str | None:
    met = f"the program uses I2C address {address:#04x}, and no described part answered."
    here = [part for part in bus.parts if address in (part.address, part.bus_address)]
    for part in here:
        if part.via and part.name not in i2c.answered and not bus.reaches(part):
            action = bus.named[part.via.part].TO_CONNECT.format(part.via.channel)
            return (
                f"{met} sensors.{part.name} is behind sensors.{part.via.part}, so {action} first."
            )
    there = [
        (b, p) for b in i2c.wired for p in b.parts if p.bus_address == address and b is not bus
    ]
    for other_bus, part in there:
        if part.name not in i2c.answered or (address in bus.missed_data and not here):
            return (
                f"{met} sensors.{part.name} is on another bus, at {_named(i2c, other_bus.pins)}, "
                f"and the program called on {_named(i2c, bus.pins)}."
            )
    if here or there:
        return None  # it has answered at other times
    alike = [part for part in bus.parts if address in part.ADDRESSES]
    if alike and address not in bus.missed_data and alike[0].name in i2c.answered:
        return None  # its driver tried each of its addresses
    if other := next((part for part in alike if not part.was_read), None):
        return f"{met} sensors.{other.name} is at {other.address:#04x}: check its `address`."
    return f"{met} {_remedy(address)}"


def _remedy(address: int) -> str:
    parts = {k: p for k, p in shipped_parts().items() if issubclass(p, I2cPart)}
    if not (kinds := [kind for kind in parts if address in parts[kind].ADDRESSES]):
        return (
            "No part that ships is sold at that address. If the robot has one there, write it as a "
            "part of your own: see docs/reference/own-parts.md."
        )
    first = min(kinds, key=lambda kind: (parts[kind].address != address, kind not in COMMONEST))
    key = f", address: {address:#04x}" * (address != parts[first].address)
    others = ", ".join(sorted(set(kinds) - {first}))
    return (
        f"If the robot has one, add `{first}: {{kind: {first}{key}}}` to the description's sensors."
        + f" Other kinds at that address: {others}." * bool(others)
    )


def _named(i2c: I2cBuses, pins: BusPins) -> str:
    sda, scl = map(i2c.pinout.name, pins)
    return f"SDA {sda} and SCL {scl}"
