"""InvenSense's ICM-20948, which works as an MPU9250 does, with its registers in four banks."""

from dataclasses import dataclass

from tremaux.sim.physics.parts import mpu6050 as mpu
from tremaux.sim.physics.parts import mpu9250 as master
from tremaux.sim.physics.parts.magnetometer import Ak09916

_BANK_SELECT, _FIFO_RESET = 0x7F, 0x68
_FILTER_HZ = (196.6, 151.8, 119.5, 51.2, 23.9, 11.6, 5.7, 361.4)
# A bank, a register in it, the MPU9250's register for the same job, and how many follow in step.
_RUNS = (
    *((0, 0x00, mpu.WHO_AM_I, 1), (0, 0x03, mpu.USER_CONTROL, 1), (0, 0x06, mpu.POWER, 2)),
    *((0, 0x0F, master.PIN_CONFIG, 1), (0, 0x17, master.MASTER_STATUS, 1)),
    *((0, 0x1A, mpu.INTERRUPT_STATUS, 1), (0, 0x2D, mpu.DATA, 6), (0, 0x33, mpu.DATA + 8, 6)),
    *((0, 0x39, mpu.DATA + 6, 2), (0, 0x3B, master.EXTERNAL_DATA, 24)),
    *((0, 0x67, mpu.FIFO_SOURCES, 1), (0, 0x70, mpu.FIFO_COUNT, 3), (0, 0x7D, mpu.DMP_MEMORY, 1)),
    *((1, 0x14, 0x77, 8), (2, 0x00, mpu.DIVIDER, 1), (2, 0x01, mpu.GYRO_RANGE, 1)),
    *((2, 0x03, mpu.GYRO_OFFSETS, 6), (2, 0x14, mpu.ACCEL_RANGE, 1)),
    *((3, 0x03 + 4 * slot, master.SLOTS + 3 * slot, 3) for slot in range(4)),
    *((3, 0x06 + 4 * slot, master.SLOT_OUTPUTS + slot, 1) for slot in range(4)),
    *((3, 0x13, master.ONCE, 2), (3, 0x15, master.ONCE + 3, 1)),
    *((3, 0x16, master.ONCE + 2, 1), (3, 0x17, master.ONCE + 4, 1)),
)
_SAME_JOB = {(bank, own + n): its + n for bank, own, its, count in _RUNS for n in range(count)}


@dataclass(kw_only=True)
class Icm20948(master.Mpu9250):
    """An MPU9250 with banked registers, which boots asleep.

    A program that forgets to select a bank gets another register.
    """

    IDENTITY, POWER_AT_BOOT, MAX_SPI_HZ, MAGNETOMETER = 0xEA, 0x41, 7e6, Ak09916
    FIFO_BYTES = 4096
    FIFO_PARTS = ((0x10, 0, 6), (0x02, 8, 10), (0x04, 10, 12), (0x08, 12, 14), (0x01, 6, 8))

    kind: str = "icm20948"
    address: int = 0x69
    """As on Adafruit's and SparkFun's boards."""

    def reboot(self) -> None:
        super().reboot()
        self._registers[mpu.GYRO_RANGE] = self._registers[mpu.ACCEL_RANGE] = 1

    def store(self, register: int, value: int, at_s: float) -> None:
        if (self._bank(), register) == (0, _FIFO_RESET) and value:
            self._fifo.clear()
        super().store(register, value, at_s)

    def _bank(self) -> int:
        return self._registers[0x100 + _BANK_SELECT] >> 4 & 3

    def _mapped(self, register: int) -> int:
        """Those that an MPU9250 lacks are kept from 0x100 up."""
        register &= 0x7F
        bank = 0 if register == _BANK_SELECT else self._bank()
        return _SAME_JOB.get((bank, register), 0x100 + 0x80 * bank + register)

    def _period_s(self) -> float:
        return (1 + self._registers[mpu.DIVIDER]) / 1125 if self._delay_s() else 1 / 9000

    def _delay_s(self) -> float:
        """Its datasheet gives only bandwidths. The MPU6500's delays are about 0.2 over those."""
        config = self._registers[mpu.GYRO_RANGE]
        return 0.2 / _FILTER_HZ[config >> 3 & 7] if config & 1 else 0.0

    def _range_codes(self) -> tuple[int, int]:
        return self._registers[mpu.ACCEL_RANGE] >> 1 & 3, self._registers[mpu.GYRO_RANGE] >> 1 & 3
