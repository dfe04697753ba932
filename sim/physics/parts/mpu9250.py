"""InvenSense's MPU9250: an MPU6500 with a magnetometer on an I2C bus of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from tremaux.robot.description.buses import Via
from tremaux.sim.physics.parts.magnetometer import Ak8963
from tremaux.sim.physics.parts.mpu6050 import DATA_END, USER_CONTROL
from tremaux.sim.physics.parts.mpu6500 import Mpu6500

SLOTS, SLOT_OUTPUTS, EXTERNAL_DATA = 0x25, 0x63, 0x49
"""Four slots each have an address, a register and a control, and repeat their transfer."""
ONCE, MASTER_STATUS, PIN_CONFIG = 0x31, 0x36, 0x37
"""A fifth has an address, a register, an output, a control and an input, and runs once."""
_MASTER_ON, _BYPASS, _ENABLE, _READ, _DONE, _NO_ANSWER = 0x20, 0x02, 0x80, 0x80, 0x40, 0x10
_SLOT_S = 0.001


@dataclass(kw_only=True)
class Mpu9250(Mpu6500):
    """An MPU6500 with a magnetometer, which the robot's iron offsets.

    A program reaches the magnetometer through the chip's own master, or by bypassing that.
    """

    MAGNETOMETER: ClassVar[type[Ak8963]] = Ak8963
    IDENTITY = 0x71
    TO_CONNECT = "turn on its I2C bypass"

    kind: str = "mpu9250"

    _called_s = _slots_run_s = 0.0

    def start(self) -> None:
        compass = self.MAGNETOMETER(via=Via(part=self.name, channel=0))
        name, seed = f"{self.name}'s magnetometer", self.random.getrandbits(32)
        self.inner = (compass.mounted(self.body, name, seed),)

    def connects(self, channel: int) -> bool:
        return bool(self._registers[PIN_CONFIG] & _BYPASS) and not self._is_master()

    def receive(self, data: bytes, at_s: float) -> None:
        """The slots repeat at each sample, so what was left in them has been sent by now."""
        if self._is_master() and at_s >= self._called_s + _SLOT_S:
            for address, register, output, _ in self._slots():
                if not address & _READ:
                    self._transfer(address, register, output, 0, self._called_s + _SLOT_S)
        self._called_s = at_s
        super().receive(data, at_s)

    def store(self, register: int, value: int, at_s: float) -> None:
        super().store(register, value, at_s)
        register, registers = self._mapped(register), self._registers
        if not (self._is_master() and value & _ENABLE):
            return
        if register == ONCE + 3:
            address, target, output = registers[ONCE : ONCE + 3]
            reply = self._transfer(address, target, output, 1, at_s)
            registers[ONCE + 3] &= ~_ENABLE
            registers[ONCE + 4] = reply[0] if reply else 0
            registers[MASTER_STATUS] = _DONE | _NO_ANSWER * (reply is None)
        elif register in range(SLOTS + 2, ONCE, 3):
            self._run_slots(at_s)

    def fetch(self, register: int, at_s: float) -> int:
        value = super().fetch(register, at_s)
        if self._mapped(register) == MASTER_STATUS:
            self._registers[MASTER_STATUS] = 0
        return value

    def _is_master(self) -> bool:
        return bool(self._registers[USER_CONTROL] & _MASTER_ON)

    def _latch(self) -> None:
        super()._latch()
        if self._is_master() and self._sampled_s > self._slots_run_s:
            self._run_slots(self._sampled_s)

    def _slots(self) -> Iterator[tuple[int, int, int, int]]:
        """The address, register, output and count of each that is enabled."""
        for slot in range(4):
            address, register, control = self._registers[SLOTS + 3 * slot : SLOTS + 3 * slot + 3]
            if control & _ENABLE:
                yield address, register, self._registers[SLOT_OUTPUTS + slot], control & 0x0F

    def _run_slots(self, at_s: float) -> None:
        data = b"".join(self._transfer(*slot, at_s) or b"" for slot in self._slots())
        data, self._slots_run_s = data[: DATA_END - EXTERNAL_DATA], at_s
        self._registers[EXTERNAL_DATA : EXTERNAL_DATA + len(data)] = data

    def _transfer(
        self, address: int, register: int, out: int, count: int, at_s: float
    ) -> bytes | None:
        """None if nothing is at that address."""
        (compass,) = self.inner
        if address & ~_READ != compass.address:
            return None
        compass.receive(bytes([register] if address & _READ else [register, out]), at_s)
        return compass.send(count, at_s) if address & _READ else b""
