"""InvenSense's MPU6050, lying flat and facing forward. Its motion processor is not modelled."""

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import exp, inf

from tremaux.sim.physics.parts.gyro import Gyro
from tremaux.sim.physics.parts.i2c import I2cPart
from tremaux.sim.physics.parts.wiring import PinHistory

_ACCEL_OFFSETS, _GYRO_OFFSETS = 0x06, 0x13
_DIVIDER, _FILTER, _GYRO_RANGE, _ACCEL_RANGE = 0x19, 0x1A, 0x1B, 0x1C
_FIFO_SOURCES, _INTERRUPT_STATUS, _DATA, _YAW_RATE = 0x23, 0x3A, 0x3B, 0x47
_USER_CONTROL, _POWER, _DMP_MEMORY = 0x6A, 0x6B, 0x6F
_FIFO_COUNT, _FIFO, _WHO_AM_I = 0x72, 0x74, 0x75
_RESET, _SLEEP, _FIFO_ON, _FIFO_RESET = 0x80, 0x40, 0x40, 0x04
_FIFO_BYTES = 1024
# Each bit of _FIFO_SOURCES with its part of the 14 data bytes, in the order that they are queued.
_FIFO_PARTS = ((0x08, 0, 6), (0x80, 6, 8), (0x40, 8, 10), (0x20, 10, 12), (0x10, 12, 14))
_FILTER_DELAYS_S = (0.0, 0.0019, 0.0028, 0.0048, 0.0083, 0.0134, 0.0186, 0.0)
_ROOM_TEMPERATURE = round((25 - 36.53) * 340)


@dataclass(kw_only=True)
class Mpu6050(Gyro, I2cPart):
    """It boots asleep, and reads zeros until it is woken."""

    MEASUREMENT = "yaw rate"
    RANGES = {"address": (0x68, 0x69)}

    kind: str = "mpu6050"
    address: int = 0x68

    _dmp_loaded = False

    def mistakes(self, pins: Mapping[str, PinHistory]) -> Iterator[str]:
        if self._dmp_loaded:
            yield f"sensors.{self.name}: the MPU6050's motion processor (DMP) is not simulated."
        else:
            yield from super().mistakes(pins)

    def reboot(self) -> None:
        self._registers = bytearray(256)
        self._registers[_POWER], self._registers[_WHO_AM_I] = _SLEEP, 0x68
        self._fifo = bytearray()
        self._sampled_s = -inf
        self._filtered = (0.0, 0.0, 0.0)

    def receive(self, data: bytes, at_s: float) -> None:
        """The data registers hold still during a read, which begins by setting the pointer."""
        if len(data) == 1 and not self._registers[_POWER] & _SLEEP:
            if at_s - self._sampled_s >= self._period_s() - 1e-9:
                self._filter_sample(at_s)
            if _INTERRUPT_STATUS <= data[0] < _DATA + 14:
                self._latch()
        super().receive(data, at_s)

    def update(self, at_s: float) -> None:
        """Only the FIFO and the low-pass filter need the samples that nobody reads."""
        period_s = self._period_s()
        samples = int((at_s - self.due_s) / period_s) + 1
        self.due_s += samples * period_s
        self._filter_sample(at_s)
        registers = self._registers
        if registers[_USER_CONTROL] & _FIFO_ON:
            self._latch()
            parts = (part for part in _FIFO_PARTS if registers[_FIFO_SOURCES] & part[0])
            record = b"".join(registers[_DATA + start : _DATA + end] for _, start, end in parts)
            self._fifo += record * min(samples, _FIFO_BYTES)
            if len(self._fifo) > _FIFO_BYTES:
                del self._fifo[:-_FIFO_BYTES]
                registers[_INTERRUPT_STATUS] |= 0x10

    def _period_s(self) -> float:
        filtered = self._registers[_FILTER] & 7 not in (0, 7)
        return (1 + self._registers[_DIVIDER]) / (1000 if filtered else 8000)

    def _filter_sample(self, at_s: float) -> None:
        delay_s = _FILTER_DELAYS_S[self._registers[_FILTER] & 7]
        new = 1 - exp(min(self._sampled_s - at_s, 0) / delay_s) if delay_s else 1.0
        yaw, forward, left = self._filtered
        to_yaw, (to_forward, to_left) = self.sample(), self.body.accel_g()
        self._filtered = (
            yaw + new * (to_yaw - yaw),
            forward + new * (to_forward - forward),
            left + new * (to_left - left),
        )
        self._sampled_s = at_s
        self._registers[_INTERRUPT_STATUS] |= 1

    def _latch(self) -> None:
        registers, (yaw, forward, left) = self._registers, self._filtered
        per_g = 16384 >> (registers[_ACCEL_RANGE] >> 3 & 3)
        per_deg_s = 131 / (1 << (registers[_GYRO_RANGE] >> 3 & 3))
        # The offset registers count in the ranges of 16 g and of 1,000 degrees a second.
        ax, ay, az = struct.unpack_from(">3h", registers, _ACCEL_OFFSETS)
        gx, gy, gz = struct.unpack_from(">3h", registers, _GYRO_OFFSETS)
        values = (
            (forward + ax / 2048) * per_g,
            (left + ay / 2048) * per_g,
            (1 + az / 2048) * per_g,
            _ROOM_TEMPERATURE,
            gx / 32.8 * per_deg_s,
            gy / 32.8 * per_deg_s,
            (yaw + gz / 32.8) * per_deg_s,
        )
        struct.pack_into(
            ">7h", registers, _DATA, *(max(-32768, min(round(v), 32767)) for v in values)
        )

    def store(self, register: int, value: int, at_s: float) -> None:
        registers = self._registers
        if register == _POWER and value & _RESET:
            self.reset()
        elif register == _USER_CONTROL:
            registers[register] = value & 0xF0  # the reset bits clear themselves
            if value & _FIFO_RESET:
                self._fifo.clear()
        elif register == _DMP_MEMORY:
            self._dmp_loaded = True
        elif register not in (_WHO_AM_I, 0x68) and not _INTERRUPT_STATUS <= register < _DATA + 14:
            registers[register] = value
        registers = self._registers
        busy = registers[_USER_CONTROL] & _FIFO_ON or _FILTER_DELAYS_S[registers[_FILTER] & 7]
        self.due_s = min(self.due_s, at_s) if busy and not registers[_POWER] & _SLEEP else inf

    def fetch(self, register: int, at_s: float) -> int:
        value = self._registers[register]
        if register in (_YAW_RATE, _FIFO):
            self.was_read = True
        if register == _FIFO:
            return self._fifo.pop(0) if self._fifo else 0
        if register in (_FIFO_COUNT, _FIFO_COUNT + 1):
            return len(self._fifo).to_bytes(2, "big")[register - _FIFO_COUNT]
        if register == _INTERRUPT_STATUS:
            self._registers[register] = 0
        return value

    def _move_on(self) -> None:
        if self._pointer not in (_FIFO, _DMP_MEMORY):
            super()._move_on()
