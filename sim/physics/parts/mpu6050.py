"""InvenSense's MPU6050, whose registers its later chips keep. No motion processor is modelled."""

import struct
from dataclasses import dataclass
from math import inf
from typing import ClassVar

from tremaux.sim.physics.parts.imu import ROOM_C, Imu, pack_counts

GYRO_OFFSETS, DIVIDER, FILTER, GYRO_RANGE, ACCEL_RANGE = 0x13, 0x19, 0x1A, 0x1B, 0x1C
FIFO_SOURCES, INTERRUPT_STATUS, DATA, _YAW_RATE, DATA_END = 0x23, 0x3A, 0x3B, 0x47, 0x61
_PATH_RESET, USER_CONTROL, POWER, DMP_MEMORY = 0x68, 0x6A, 0x6B, 0x6F
FIFO_COUNT, FIFO, WHO_AM_I = 0x72, 0x74, 0x75
_RESET, _SLEEP, _FIFO_ON, _FIFO_RESET = 0x80, 0x40, 0x40, 0x04
_FILTER_DELAYS_S = (0.0, 0.0019, 0.0028, 0.0048, 0.0083, 0.0134, 0.0186, 0.0)

FifoParts = tuple[tuple[int, int, int], ...]
"""Bits of FIFO_SOURCES, each with its span of the 14 data bytes, in the order of the queue."""


@dataclass(kw_only=True)
class Mpu6050(Imu):
    """A gyro and accelerometer that boots asleep. Its motion processor is not modelled.

    It reads zeros until it is woken.
    """

    IDENTITY: ClassVar[int] = 0x68
    POWER_AT_BOOT: ClassVar[int] = _SLEEP
    ACCEL_OFFSETS: ClassVar[tuple[int, ...]] = (0x06, 0x08, 0x0A)
    THERMOMETER: ClassVar[tuple[float, float]] = (36.53, 340)
    """The temperature that reads 0, and the counts for each degree."""
    FIFO_BYTES: ClassVar[int] = 1024
    FIFO_PARTS: ClassVar[FifoParts] = (
        *((0x08, 0, 6), (0x80, 6, 8)),
        *((0x40, 8, 10), (0x20, 10, 12), (0x10, 12, 14)),
    )
    ADDRESSES = (0x68, 0x69)
    RANGES = {"address": (0x68, 0x69)}

    kind: str = "mpu6050"
    address: int = 0x68

    def reboot(self) -> None:
        super().reboot()
        self._registers[POWER], self._registers[WHO_AM_I] = self.POWER_AT_BOOT, self.IDENTITY
        self._fifo = bytearray()

    def receive(self, data: bytes, at_s: float) -> None:
        """The data registers hold still during a read, which begins by setting the pointer."""
        if len(data) == 1 and not self._registers[POWER] & _SLEEP:
            if at_s - self._sampled_s >= self._period_s() - 1e-9:
                self._filter_sample(at_s)
            if INTERRUPT_STATUS <= self._mapped(data[0]) < DATA_END:
                self._latch()
        super().receive(data, at_s)

    def update(self, at_s: float) -> None:
        """Only the FIFO and the low-pass filter need the samples that nobody reads."""
        period_s = self._period_s()
        samples = int((at_s - self.due_s) / period_s) + 1
        self.due_s += samples * period_s
        self._filter_sample(at_s)
        registers = self._registers
        if registers[USER_CONTROL] & _FIFO_ON:
            self._latch()
            parts = (part for part in self.FIFO_PARTS if registers[FIFO_SOURCES] & part[0])
            record = b"".join(registers[DATA + start : DATA + end] for _, start, end in parts)
            self._fifo += record * min(samples, self.FIFO_BYTES)
            if len(self._fifo) > self.FIFO_BYTES:
                del self._fifo[: -self.FIFO_BYTES]
                registers[INTERRUPT_STATUS] |= 0x10

    def store(self, register: int, value: int, at_s: float) -> None:
        register = self._mapped(register)
        if register == POWER and value & _RESET:
            self.reset()
        elif register == USER_CONTROL:
            self._registers[register] = value & 0xF0  # the reset bits clear themselves
            if value & _FIFO_RESET:
                self._fifo.clear()
        elif register == DMP_MEMORY:
            self._unsimulated = "motion processor (DMP)"
        elif register not in (WHO_AM_I, _PATH_RESET, *range(INTERRUPT_STATUS, DATA_END)):
            self._registers[register] = value
        registers = self._registers
        busy = registers[USER_CONTROL] & _FIFO_ON or self._delay_s()
        self.due_s = min(self.due_s, at_s) if busy and not registers[POWER] & _SLEEP else inf

    def fetch(self, register: int, at_s: float) -> int:
        value = self._registers[register := self._mapped(register)]
        if register in (_YAW_RATE, FIFO):
            self.was_read = True
        if register == FIFO:
            return self._fifo.pop(0) if self._fifo else 0
        if register in (FIFO_COUNT, FIFO_COUNT + 1):
            return len(self._fifo).to_bytes(2, "big")[register - FIFO_COUNT]
        if register == INTERRUPT_STATUS:
            self._registers[register] = 0
        return value

    def _mapped(self, register: int) -> int:
        """The MPU6050's register that does the same job."""
        return register

    def _period_s(self) -> float:
        filtered = self._registers[FILTER] & 7 not in (0, 7)
        return (1 + self._registers[DIVIDER]) / (1000 if filtered else 8000)

    def _delay_s(self) -> float:
        return _FILTER_DELAYS_S[self._registers[FILTER] & 7]

    def _range_codes(self) -> tuple[int, int]:
        """The accelerometer's and the gyro's. Each step doubles the range."""
        return self._registers[ACCEL_RANGE] >> 3 & 3, self._registers[GYRO_RANGE] >> 3 & 3

    def _filter_sample(self, at_s: float) -> None:
        self._take_sample(at_s, self._delay_s())
        self._registers[INTERRUPT_STATUS] |= 1

    def _latch(self) -> None:
        registers, (yaw, forward, left) = self._registers, self._filtered
        accel_code, gyro_code = self._range_codes()
        per_g, per_deg_s = 16384 >> accel_code, 131 / (1 << gyro_code)
        # The offset registers count in the ranges of 16 g and of 1,000 degrees a second.
        ax, ay, az = (struct.unpack_from(">h", registers, at)[0] for at in self.ACCEL_OFFSETS)
        gx, gy, gz = struct.unpack_from(">3h", registers, GYRO_OFFSETS)
        values = (
            (forward + ax / 2048) * per_g,
            (left + ay / 2048) * per_g,
            (1 + az / 2048) * per_g,
            (ROOM_C - self.THERMOMETER[0]) * self.THERMOMETER[1],
            gx / 32.8 * per_deg_s,
            gy / 32.8 * per_deg_s,
            (yaw + gz / 32.8) * per_deg_s,
        )
        pack_counts(registers, DATA, ">", values)

    def _move_on(self) -> None:
        if self._mapped(self._pointer) not in (FIFO, DMP_MEMORY):
            super()._move_on()
