"""TI's TCA9548A, which switches eight branches of an I2C bus."""

from dataclasses import dataclass

from tremaux.robot.description import Pin
from tremaux.sim.physics.parts.i2c import I2cPart
from tremaux.sim.physics.parts.wiring import Wiring


@dataclass(kw_only=True)
class Tca9548a(I2cPart):
    """An I2C multiplexer with eight channels.

    Its one register has no address, and a bit for each channel. It boots with none connected.
    """

    POINTER_BYTES = 0
    ADDRESSES = tuple(range(0x70, 0x78))
    PINS = {"reset_pin": "open_drain"}
    RANGES = {"address": (0x70, 0x77)}

    kind: str = "tca9548a"
    address: int = 0x70
    reset_pin: Pin | None = None

    @property
    def channels(self) -> int:
        return 8

    def connects(self, channel: int) -> bool:
        return bool(self._connected >> channel & 1)

    def wire(self, wiring: Wiring) -> None:
        wiring.watch(self.reset_pin, self.follow_shutdown)

    def reboot(self) -> None:
        self._connected = 0

    def store(self, register: int, value: int, at_s: float) -> None:
        self._connected = value

    def fetch(self, register: int, at_s: float) -> int:
        return self._connected
