"""A part on an I2C bus."""

from typing import ClassVar

from tremaux.robot.description.buses import I2cKeys
from tremaux.sim.physics.parts.registers import RegisterPart


class I2cPart(I2cKeys, RegisterPart):
    """A part on I2C, which must have the field `address`.

    Its registers are behind a pointer.
    """

    ADDRESSES: ClassVar[tuple[int, ...]] = ()
    """Those at which it is usually sold, for a hint when a description lacks it."""
    TO_CONNECT: ClassVar[str] = "select channel {}"
    """What a program must do to reach a part behind it."""
    RANGES = {"address": (0x08, 0x77)}

    address: int
    """The I2C address at boot."""
    inner: tuple["I2cPart", ...] = ()
    """Any other chips in its package, which are behind it as behind a multiplexer."""

    def reset(self) -> None:
        self.bus_address = self.address
        super().reset()

    def connects(self, channel: int) -> bool:
        """For a part with `channels`: whether the parts on that one are on the bus now."""
        return False
