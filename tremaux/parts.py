"""What a part of your own is made from. See docs/reference/own-parts.md."""

from tremaux.robot.description import Pin
from tremaux.sim.physics.parts import shipped_parts
from tremaux.sim.physics.parts.beam import Beam, RangeFinder
from tremaux.sim.physics.parts.gyro import Gyro
from tremaux.sim.physics.parts.i2c import I2cPart
from tremaux.sim.physics.parts.indicator import Indicator, Look
from tremaux.sim.physics.parts.part import Part
from tremaux.sim.physics.parts.spi import SpiPart
from tremaux.sim.physics.parts.wiring import PinHistory, Wiring

__all__ = [
    "Beam",
    "Gyro",
    "I2cPart",
    "Indicator",
    "Look",
    "Part",
    "Pin",
    "PinHistory",
    "RangeFinder",
    "SpiPart",
    "Wiring",
    "shipped_parts",
]
