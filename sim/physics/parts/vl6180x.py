"""ST's VL6180X range finder, as far as its usual drivers can tell."""

from dataclasses import dataclass
from math import inf

from tremaux.sim.physics.parts.time_of_flight import TimeOfFlight


@dataclass(kw_only=True)
class Vl6180x(TimeOfFlight):
    """Like the `vl53l0x`."""

    POINTER_BYTES = 2
    NO_TARGET = 255
    READING_S = 0.012

    kind: str = "vl6180x"
    min_mm: float = 5.0
    range_mm: float = 200.0
    period_s: float = READING_S

    _INTERRUPT_CONFIG, _INTERRUPT_CLEAR, _START, _PERIOD, _OFFSET = 0x14, 0x15, 0x18, 0x1B, 0x24
    _LIGHT_START, _LIGHT_PERIOD, _STATUS, _INTERRUPT_STATUS = 0x38, 0x3E, 0x4D, 0x4F
    _LIGHT, _HISTORY, _RANGE, _SCALER, _ADDRESS, _INTERLEAVED = 0x50, 0x52, 0x62, 0x96, 0x212, 0x2A3
    _NEW_RANGE, _NEW_LIGHT, _NO_CONVERGENCE = 0x04, 0x20, 7
    _AT_BOOT = (
        *((0x00, 5, 0xB401030200), (0x16, 1, 1), (0x1B, 2, 0xFF31), (0x4D, 2, 0x0101)),
        *((0x50, 2, 300), (0x96, 2, 253), (0x119, 1, 1)),
    )

    def reboot(self) -> None:
        super().reboot()
        for register, size, value in self._AT_BOOT:
            self._put(register, size, value)

    def store(self, register: int, value: int, at_s: float) -> None:
        registers = self._registers
        registers[register] = value
        if register == self._START:
            self._command(value, self._PERIOD, at_s)
        elif register == self._LIGHT_START and registers[self._INTERLEAVED]:
            self._command(value, self._LIGHT_PERIOD, at_s)
        elif register == self._INTERRUPT_CLEAR:
            registers[self._INTERRUPT_STATUS] &= ~(0x07 * (value & 1) | 0x38 * (value >> 1 & 1))
        elif register == self._ADDRESS:
            self.bus_address = value & 0x7F

    def fetch(self, register: int, at_s: float) -> int:
        registers = self._registers
        if register in (self._RANGE, self._HISTORY):
            self.was_read = True
        elif register == self._STATUS:
            return registers[register] & ~1 | (self._ready_s == inf)
        elif register == self._INTERRUPT_STATUS and registers[self._LIGHT_START] & 1:
            # The room's light is steady, so its reading is ready whenever it is asked for.
            registers[register] |= self._NEW_LIGHT
            if not registers[self._LIGHT_START] & 2:
                registers[self._LIGHT_START] = 0
        return registers[register]

    def _command(self, value: int, period: int, at_s: float) -> None:
        """Bit 0 starts it, or stops it if it is ranging continuously. Bit 1 asks for that."""
        if value & 1 and self._period_s:
            self._stop()
        elif value & 1:
            if value & 2:
                self._period_s = max(self.READING_S, (self._registers[period] + 1) / 100)
            self._start(at_s, self.READING_S)
        self._registers[self._START] = 2 if self._period_s else 0

    def _publish(self, distance_mm: float) -> None:
        registers, reading = self._registers, self.NO_TARGET
        if distance_mm < inf:
            offset = registers[self._OFFSET] - (registers[self._OFFSET] & 0x80) * 2
            scaled = distance_mm * self._get(self._SCALER, 2) / 253
            reading = min(max(round(scaled) + offset, 0), self.NO_TARGET)
        registers[self._RANGE] = reading
        registers[self._STATUS] = self._NO_CONVERGENCE << 4 if reading == self.NO_TARGET else 0
        self._put(self._HISTORY, 16, reading << 120 | self._get(self._HISTORY, 15))
        if registers[self._INTERRUPT_CONFIG] & 7 == self._NEW_RANGE:
            registers[self._INTERRUPT_STATUS] |= self._NEW_RANGE
