"""ST's VL53L1X range finder, as far as ST's light driver and Pololu's library can tell."""

from dataclasses import dataclass
from math import inf

from tremaux.sim.physics.parts.time_of_flight import TimeOfFlight

_SOFT_RESET, _ADDRESS, _OSCILLATOR, _OFFSET, _POLARITY, _READY = 0x00, 0x01, 0x06, 0x1E, 0x30, 0x31
_TIMEOUT, _PULSE_PERIOD, _INTERVAL, _REGION = 0x5E, 0x60, 0x6C, 0x80
_CLEAR, _START, _STATUS, _STREAM, _RANGE, _CLOCK, _BOOTED = 0x86, 0x87, 0x89, 0x8B, 0x96, 0xDE, 0xE5
_SINGLE, _BACK_TO_BACK, _TIMED = 0x10, 0x20, 0x40
_VALID, _WEAK_SIGNAL = 9, 4
_OSCILLATOR_MHZ, _TICKS_PER_MS, _OVERHEAD_S = 11.8, 37, 0.004528
_SHORT, _MEDIUM = 0x07, 0x0B
_REACH_MM = {_SHORT: 1360, _MEDIUM: 2900}
"""By the pulse period that sets each distance mode."""
_AT_BOOT = (
    *((_OSCILLATOR, 2, round(_OSCILLATOR_MHZ * 4096)), (_POLARITY, 1, 0x11), (_BOOTED, 1, 3)),
    *((_TIMEOUT, 2, 0x01CC), (_PULSE_PERIOD, 1, 0x0F), (0x7F, 2, 0xC7FF)),
    *((_CLOCK, 2, _TICKS_PER_MS), (0x10F, 3, 0xEACC10), (0x13E, 1, 0xC7)),
)


@dataclass(kw_only=True)
class Vl53l1x(TimeOfFlight):
    """Like the `vl53l0x`, but with no target it reads 0, with a bad status.

    A shorter distance mode shortens its range, and a smaller region of interest narrows its beam.
    """

    POINTER_BYTES, NOISE, REACH = 2, 0.003, 1.0

    kind: str = "vl53l1x"
    beam_deg: float = 13.5
    min_mm: float = 40.0
    range_mm: float = 4000.0
    period_s: float = 0.05

    def reboot(self) -> None:
        super().reboot()
        for register, size, value in _AT_BOOT:
            self._put(register, size, value)
        self._is_ready, self._readings = False, 0
        self._spread(self.beam_deg)

    def store(self, register: int, value: int, at_s: float) -> None:
        self._registers[register] = value
        if register == _START:
            self._command(value, at_s)
        elif register == _CLEAR and value & 1:
            self._is_ready = False
        elif register == _ADDRESS:
            self.bus_address = value & 0x7F
        elif register == _REGION:  # from 27 degrees across at 16 cells, to 15 at 4
            self._spread(self.beam_deg * (12 + max(value & 0x0F, 3)) / 27)
        elif register == _SOFT_RESET:
            self._stop()
            self.reboot()
            self._registers[_BOOTED] *= value & 1

    def fetch(self, register: int, at_s: float) -> int:
        if register == _READY:
            is_active_low = bool(self._registers[_POLARITY] & 0x10)
            return 2 | (self._is_ready != is_active_low)
        self.was_read |= register == _RANGE + 1
        return self.bus_address if register == _ADDRESS else self._registers[register]

    def _command(self, value: int, at_s: float) -> None:
        self._stop()
        takes_s = self._timing_budget_s()
        if value & _TIMED:
            self._period_s = max(takes_s, self._get(_INTERVAL, 4) / _TICKS_PER_MS / 1000)
        elif value & _BACK_TO_BACK:
            self._period_s = takes_s
        if self._period_s or value & _SINGLE:
            self._start(at_s, takes_s)

    def _timing_budget_s(self) -> float:
        """It ranges twice, each for a count of 2,304 pulses."""
        registers = self._registers
        count = (registers[_TIMEOUT + 1] << (registers[_TIMEOUT] & 15)) + 1
        pulse_s = 2 * (registers[_PULSE_PERIOD] + 1) / (64e6 * _OSCILLATOR_MHZ)
        return 2 * count * 2304 * pulse_s + _OVERHEAD_S

    def _publish(self, distance_mm: float) -> None:
        status, rate_mcps, reading = _WEAK_SIGNAL, 0.1, 0
        if distance_mm < _REACH_MM.get(self._registers[_PULSE_PERIOD], inf):
            quarters = self._get(_OFFSET, 2) & 0x1FFF
            reading = max(round(distance_mm + (quarters - (quarters & 0x1000) * 2) / 4), 0)
            status, rate_mcps = _VALID, min(40.0, 2e7 / (distance_mm + 1) ** 2)
        count = self._readings
        self._registers[_STATUS] = status
        self._registers[_STREAM] = count if count < 256 else 128 + count % 128
        self._put(0x8C, 2, 100 << 8)  # the cells in use
        self._put(0x90, 2, 4)  # ambient light
        self._put(_RANGE, 2, reading)
        for register in 0x8E, 0x98:
            self._put(register, 2, round(rate_mcps * 128))
        self._is_ready, self._readings = True, count + 1
