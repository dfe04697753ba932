"""A part on an SPI bus."""

from math import inf
from typing import ClassVar

from tremaux.robot.description.buses import SpiKeys
from tremaux.sim.physics.parts.registers import RegisterPart

READ = 0x80


class SpiPart(SpiKeys, RegisterPart):
    """A part on SPI, with an `I2cPart`'s methods.

    If it is an `I2cPart` too, it is on SPI when it has a `cs`.
    """

    SPI_MODES: ClassVar[tuple[int, ...]] = (0, 3)
    """The modes that the part accepts."""
    MAX_SPI_HZ: ClassVar[float] = inf

    def exchange(self, index: int, value: int, at_s: float) -> int:
        """Take a byte, and return the one that goes out meanwhile.

        `index` is 0 after `cs` falls. As on most sensors, the first byte is a register, with its
        top bit set for a read.
        """
        if index == 0:
            self._is_reading = value & READ
            self.receive((value & ~READ).to_bytes(self.POINTER_BYTES, "big"), at_s)
        elif self._is_reading:
            return self.send(1, at_s)[0]
        else:
            self.store(self._pointer, value, at_s)
            self._move_on()
        return 0
