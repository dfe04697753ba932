"""ST's L3G4200D gyro, on I2C or SPI. Its FIFO and high-pass filter are not modelled."""

from dataclasses import dataclass

from tremaux.sim.physics.parts.imu import Imu, pack_counts
from tremaux.sim.physics.parts.spi import SpiPart

_WHO_AM_I, _POWER, _RANGE, _FEATURES, _STATUS, _DATA = 0x0F, 0x20, 0x23, 0x24, 0x27, 0x28
_ON, _BIG_ENDIAN, _FIFO_ON, _BOOT, _ALL_READY = 0x08, 0x40, 0x40, 0x80, 0x0F
_DEG_S_A_COUNT = (0.00875, 0.0175, 0.07, 0.07)


@dataclass(kw_only=True)
class L3g4200d(Imu, SpiPart):
    """A gyro whose FIFO and high-pass filter are not modelled.

    It boots powered down. Its pointer moves on only if a bit beside the register says so.
    """

    MAX_SPI_HZ = 10e6
    ADDRESSES = (0x68, 0x69)
    RANGES = {"address": (0x68, 0x69)}

    kind: str = "l3g4200d"
    address: int = 0x69

    def reboot(self) -> None:
        super().reboot()
        self._registers[_WHO_AM_I], self._registers[_POWER] = 0xD3, 0x07
        self._increments = False

    def receive(self, data: bytes, at_s: float) -> None:
        registers = self._registers
        if registers[_POWER] & _ON and self._is_sample_due(at_s, 100 << (registers[_POWER] >> 6)):
            self._take_sample(at_s)
            count = self._filtered[0] / _DEG_S_A_COUNT[registers[_RANGE] >> 4 & 3]
            order = ">" if registers[_RANGE] & _BIG_ENDIAN else "<"
            pack_counts(registers, _DATA, order, (0, 0, count))
            registers[_STATUS] = _ALL_READY
        if data:
            flag = 0x40 if self.on_spi else 0x80
            self._increments = bool(data[0] & flag)
            super().receive(bytes([data[0] & ~flag]) + data[1:], at_s)

    def store(self, register: int, value: int, at_s: float) -> None:
        if register == _FEATURES:
            value &= ~_BOOT
            if value & _FIFO_ON:
                self._unsimulated = "FIFO"
        if register != _WHO_AM_I and not _STATUS <= register < _DATA + 6:
            self._registers[register] = value

    def fetch(self, register: int, at_s: float) -> int:
        if register == _DATA + 5:
            self.was_read, self._registers[_STATUS] = True, 0
        return self._registers[register]

    def _move_on(self) -> None:
        if self._increments:
            super()._move_on()
