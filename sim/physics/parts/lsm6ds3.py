"""ST's LSM6DS3 gyro and accelerometer, on I2C or SPI. Its FIFO and gestures are not modelled."""

from dataclasses import dataclass
from typing import ClassVar

from tremaux.sim.physics.parts.imu import Imu, pack_counts
from tremaux.sim.physics.parts.spi import SpiPart

_FIFO_MODE, _WHO_AM_I, _ACCEL_CONTROL, _GYRO_CONTROL, _CONTROL = 0x0A, 0x0F, 0x10, 0x11, 0x12
_STATUS, _GYRO, _ACCEL, _DATA_END = 0x1E, 0x22, 0x28, 0x2E
_RESET, _BIG_ENDIAN, _INCREMENT, _BOOT = 0x01, 0x02, 0x04, 0x80
_ACCEL_READY, _GYRO_READY, _TEMPERATURE_READY = 1, 2, 4
_RATES_HZ = (0, 12.5, 26, 52, 104, 208, 416, 833, 1660, 3330, 6660, 1.6, 0, 0, 0, 0)
_MG_A_COUNT = (0.061, 0.488, 0.122, 0.244)


@dataclass(kw_only=True)
class Lsm6ds3(Imu, SpiPart):
    """A gyro and accelerometer. The FIFO and gestures are not modelled.

    Each sensor reads zeros until it is given a data rate, and then holds between samples.
    """

    IDENTITY: ClassVar[int] = 0x69
    MAX_SPI_HZ = 10e6
    SPI_MODES = (0, 1, 3)  # its datasheet has no mode 1, but SparkFun's library relies on it
    ADDRESSES = (0x6A, 0x6B)
    RANGES = {"address": (0x6A, 0x6B)}

    kind: str = "lsm6ds3"
    address: int = 0x6A

    def reboot(self) -> None:
        super().reboot()
        self._registers[_WHO_AM_I], self._registers[_CONTROL] = self.IDENTITY, _INCREMENT
        self._registers[0x18] = self._registers[0x19] = 0x38  # each axis is on

    def receive(self, data: bytes, at_s: float) -> None:
        registers = self._registers
        accel, gyro = registers[_ACCEL_CONTROL], registers[_GYRO_CONTROL]
        accel_hz, gyro_hz = _RATES_HZ[accel >> 4], _RATES_HZ[gyro >> 4]
        has_accel, has_gyro = (self._is_sample_due(at_s, hz) for hz in (accel_hz, gyro_hz))
        if has_accel or has_gyro:
            self._take_sample(at_s)
            registers[_STATUS] |= _TEMPERATURE_READY
        yaw, forward, left = self._filtered
        order = ">" if registers[_CONTROL] & _BIG_ENDIAN else "<"
        if has_gyro:
            deg_s_a_count = 0.004375 if gyro & 2 else 0.00875 * (1 << (gyro >> 2 & 3))
            pack_counts(registers, _GYRO, order, (0, 0, yaw / deg_s_a_count))
            registers[_STATUS] |= _GYRO_READY
        if has_accel:
            per_g = 1000 / _MG_A_COUNT[accel >> 2 & 3]
            pack_counts(registers, _ACCEL, order, (forward * per_g, left * per_g, per_g))
            registers[_STATUS] |= _ACCEL_READY
        super().receive(data and bytes([data[0] & 0x7F]) + data[1:], at_s)

    def store(self, register: int, value: int, at_s: float) -> None:
        if register == _CONTROL and value & _RESET:
            self.reboot()
        elif register == _CONTROL:
            self._registers[register] = value & ~_BOOT
        elif register != _WHO_AM_I and not _STATUS <= register < _DATA_END:
            self._registers[register] = value
        if register == _FIFO_MODE and value & 7:
            self._unsimulated = "FIFO"

    def fetch(self, register: int, at_s: float) -> int:
        if _GYRO <= register < _DATA_END:
            self._registers[_STATUS] &= ~(_GYRO_READY if register < _ACCEL else _ACCEL_READY)
        self.was_read |= register == _GYRO + 5
        return self._registers[register]

    def _move_on(self) -> None:
        if self._registers[_CONTROL] & _INCREMENT:
            super()._move_on()


@dataclass(kw_only=True)
class Lsm6ds3trc(Lsm6ds3):
    """A gyro and accelerometer. The FIFO and gestures are not modelled.

    The LSM6DS3TR-C, which has replaced it on most boards.
    """

    IDENTITY = 0x6A

    kind: str = "lsm6ds3trc"
