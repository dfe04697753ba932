"""InvenSense's MPU6500, and the ICM-206xx that have its registers, on I2C or SPI."""

from dataclasses import dataclass

from tremaux.sim.physics.parts.mpu6050 import FILTER, GYRO_RANGE, Mpu6050
from tremaux.sim.physics.parts.spi import SpiPart

_FILTER_DELAYS_S = (0.0, 0.0029, 0.0039, 0.0059, 0.0099, 0.01785, 0.03348, 0.0)
_FILTER_BYPASS = 0x03  # in GYRO_RANGE


@dataclass(kw_only=True)
class Mpu6500(Mpu6050, SpiPart):
    """An MPU6050 that boots awake.

    Its rate divider works only while its filter does.
    """

    IDENTITY, POWER_AT_BOOT, FIFO_BYTES, MAX_SPI_HZ = 0x70, 0x01, 512, 20e6
    ACCEL_OFFSETS, THERMOMETER = (0x77, 0x7A, 0x7D), (21, 333.87)

    kind: str = "mpu6500"

    def _period_s(self) -> float:
        return super()._period_s() if self._delay_s() else 1 / 8000

    def _delay_s(self) -> float:
        if self._registers[GYRO_RANGE] & _FILTER_BYPASS:
            return 0.0
        return _FILTER_DELAYS_S[self._registers[FILTER] & 7]


@dataclass(kw_only=True)
class Icm20608(Mpu6500):
    """An MPU6500 that boots asleep."""

    IDENTITY, POWER_AT_BOOT, THERMOMETER, MAX_SPI_HZ = 0xAF, 0x40, (25, 326.8), 8e6

    kind: str = "icm20608"


@dataclass(kw_only=True)
class Icm20689(Icm20608):
    IDENTITY, FIFO_BYTES = 0x98, 4096

    kind: str = "icm20689"


@dataclass(kw_only=True)
class Icm20602(Icm20608):
    """An MPU6500 that boots asleep.

    Its FIFO has the temperature with either sensor's data.
    """

    IDENTITY, POWER_AT_BOOT, FIFO_BYTES, MAX_SPI_HZ = 0x12, 0x41, 1008, 10e6
    FIFO_PARTS = ((0x08, 0, 6), (0x18, 6, 8), (0x10, 8, 14))

    kind: str = "icm20602"


@dataclass(kw_only=True)
class Icm20600(Icm20602):
    IDENTITY = 0x11

    kind: str = "icm20600"
