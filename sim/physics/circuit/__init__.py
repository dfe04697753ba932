"""The robot's wiring: what lies between a processor's pins and the physics."""

from tremaux.sim.physics.circuit.circuit import Circuit
from tremaux.sim.physics.circuit.i2c import BusHung
from tremaux.sim.physics.circuit.pins import Mode
from tremaux.sim.physics.parts.wiring import Edge

__all__ = ["BusHung", "Circuit", "Edge", "Mode"]
