"""ST's VL53L0X and VL6180X range finders, as far as their usual drivers can tell.

ST publishes no register map for the VL53L0X. Ours answers what ST's API, Pololu's library and
Adafruit's drivers ask. The interrupt pin and the threshold modes are not modelled.
"""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable
from math import inf

from tremaux.sim.physics.circuit.i2c import Part

Measure = Callable[[], float | None]
"""Takes one measurement now: millimetres, or None if there is no target."""


class _Ranger(Part):
    """A reading describes the middle of the time that it took, so it is old when it arrives."""

    def __init__(self, name: str, address: int, measure: Measure) -> None:
        self._measure = measure
        super().__init__(name, address)

    def reboot(self) -> None:
        super().reboot()
        self._registers: defaultdict[int, int] = defaultdict(int)
        self._ready_s = inf
        self._period_s = 0.0
        self._distance_mm: float | None = None

    def update(self, at_s: float) -> None:
        while at_s >= self.due_s:
            if self.due_s < self._ready_s:
                self._distance_mm, self.due_s = self._measure(), self._ready_s
            else:
                self._publish(self._distance_mm)
                if self._period_s:
                    self._start(self._ready_s + self._period_s - self._takes_s, self._takes_s)
                else:
                    self._stop()

    def _start(self, at_s: float, takes_s: float) -> None:
        self.due_s, self._ready_s, self._takes_s = at_s + takes_s / 2, at_s + takes_s, takes_s

    def _stop(self) -> None:
        self.due_s, self._ready_s, self._period_s = inf, inf, 0.0

    def _get(self, register: int, size: int) -> int:
        return int.from_bytes(bytes(self._registers[register + i] for i in range(size)), "big")

    def _put(self, register: int, size: int, value: int) -> None:
        self._registers.update(enumerate(value.to_bytes(size, "big"), register))

    @abstractmethod
    def _publish(self, distance_mm: float | None) -> None: ...


class Vl53l0x(_Ranger):
    """Register 0xFF picks a page. We keep a page's registers at page * 0x100 and up."""

    NO_TARGET_MM = 8190

    _START, _SEQUENCE, _PERIOD, _RANGE_CONFIG = 0x00, 0x01, 0x04, 0x09
    _INTERRUPT_CONFIG, _INTERRUPT_CLEAR, _INTERRUPT_STATUS, _RESULT = 0x0A, 0x0B, 0x13, 0x14
    _OFFSET, _ADDRESS, _REFERENCE_SPADS, _SOFT_RESET, _PAGE = 0x28, 0x8A, 0xB0, 0xBF, 0xFF
    _REFERENCE_RATE, _NVM_STROBE, _NVM_DATA, _NVM_ADDRESS = 0x1B6, 0x783, 0x790, 0x794
    _SINGLE, _BACK_TO_BACK, _TIMED = 1, 2, 4
    _VALID, _WEAK_SIGNAL = 11, 4
    _TICKS_PER_MS = 1000
    # Factory data: the module and its revision, the good reference SPADs, and how many to use.
    _NVM = (
        (0x02, 1 << 24),
        (0x7B, 39 << 24),
        (0x24, 2**32 - 1),
        (0x25, 0xFFF << 20),
        (0x6B, 0x500),
    )
    _AT_BOOT = (
        *((0x01, 1, 0xFF), (0x44, 2, 0x20), (0x46, 1, 0x25), (0x84, 1, 0x11)),
        *((0x50, 3, 0x060096), (0x70, 3, 0x0401FE), (0xB0, 6, 0xFFFFFFFFFF0F)),
        *((0xBF, 1, 1), (0xC0, 3, 0xEEAA10), (0xF8, 2, _TICKS_PER_MS)),
        *((0x184, 2, 0x970A), (0x191, 1, 0x3C)),
    )

    def reboot(self) -> None:
        super().reboot()
        self._page = 0
        for register, size, value in self._AT_BOOT:
            self._put(register, size, value)

    def _store(self, register: int, value: int, at_s: float) -> None:
        if register == self._PAGE:
            self._page = value << 8
            return
        register += self._page
        self._registers[register] = value
        if register == self._START:
            self._command(value, at_s)
        elif register == self._INTERRUPT_CLEAR and value & 1:
            self._registers[self._INTERRUPT_STATUS] = 0
            self._registers[self._RESULT] &= ~1
        elif register == self._ADDRESS:
            self.address = value & 0x7F
        elif register == self._SOFT_RESET:
            self.reboot()
            if not value:  # held in reset, where its model number reads 0
                self._put(0xC0, 1, 0)
        elif register == self._NVM_STROBE and not value:
            self._put(self._NVM_DATA, 4, dict(self._NVM).get(self._registers[self._NVM_ADDRESS], 0))
            self._registers[register] = 0x10

    def _fetch(self, register: int, at_s: float) -> int:
        register += self._page
        if register == self._RESULT + 11:
            self.was_read = True
        return self._registers[register]

    def _command(self, value: int, at_s: float) -> None:
        self._registers[self._START] = value & ~self._SINGLE
        was_continuous, takes_s = self._period_s, self._timing_budget_s()
        self._stop()
        if value & self._TIMED:
            self._period_s = max(takes_s, self._get(self._PERIOD, 4) / self._TICKS_PER_MS / 1000)
        elif value & self._BACK_TO_BACK:
            self._period_s = takes_s
        if self._period_s or (value & self._SINGLE and not was_continuous):
            self._start(at_s, takes_s)

    def _timing_budget_s(self) -> float:
        """The sum of the enabled steps' timeouts and overheads, as ST's API reckons it."""
        registers = self._registers
        steps = registers[self._SEQUENCE]
        pre_us, final_us = (7.626 * (registers[period] + 1) for period in (0x50, 0x70))
        pre, final = ((registers[at + 1] << (registers[at] & 15)) + 1 for at in (0x51, 0x71))
        check_us = (registers[0x46] + 1) * pre_us
        total_us = 2870.0
        if steps & 0x10:
            total_us += check_us + 590
        if steps & 0x08:
            total_us += 2 * (check_us + 690)
        elif steps & 0x04:
            total_us += check_us + 660
        if steps & 0x40:
            total_us += pre * pre_us + 660
            final = max(final - pre, 0)
        if steps & 0x80:
            total_us += final * final_us + 550
        return total_us / 1e6

    def _publish(self, distance_mm: float | None) -> None:
        if distance_mm is None:
            status, rate_mcps, reading = self._WEAK_SIGNAL, 0.1, self.NO_TARGET_MM
        else:
            quarters = self._get(self._OFFSET, 2) & 0xFFF
            distance_mm = max(distance_mm + (quarters - (quarters & 0x800) * 2) / 4, 0)
            status, rate_mcps = self._VALID, min(30.0, 1.5e6 / (distance_mm + 1) ** 2)
            reading = round(distance_mm * (4 if self._registers[self._RANGE_CONFIG] & 1 else 1))
        self._put(self._RESULT, 1, status << 3 | 1)
        self._put(self._RESULT + 2, 2, 100 << 8)  # the SPADs in use
        self._put(self._RESULT + 6, 2, round(rate_mcps * 128))
        self._put(self._RESULT + 8, 2, 4)  # ambient light
        self._put(self._RESULT + 10, 2, reading)
        # ST's API enables reference SPADs one by one until their rate passes 20 Mcps.
        self._put(self._REFERENCE_RATE, 2, 520 * self._get(self._REFERENCE_SPADS, 6).bit_count())
        self._registers[self._INTERRUPT_STATUS] = self._registers[self._INTERRUPT_CONFIG] & 7


class Vl6180x(_Ranger):
    POINTER_BYTES = 2
    NO_TARGET = 255
    READING_S = 0.012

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

    def _store(self, register: int, value: int, at_s: float) -> None:
        registers = self._registers
        registers[register] = value
        if register == self._START:
            self._command(value, self._PERIOD, at_s)
        elif register == self._LIGHT_START and registers[self._INTERLEAVED]:
            self._command(value, self._LIGHT_PERIOD, at_s)
        elif register == self._INTERRUPT_CLEAR:
            registers[self._INTERRUPT_STATUS] &= ~(0x07 * (value & 1) | 0x38 * (value >> 1 & 1))
        elif register == self._ADDRESS:
            self.address = value & 0x7F

    def _fetch(self, register: int, at_s: float) -> int:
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

    def _publish(self, distance_mm: float | None) -> None:
        registers, reading = self._registers, self.NO_TARGET
        if distance_mm is not None:
            offset = registers[self._OFFSET] - (registers[self._OFFSET] & 0x80) * 2
            scaled = distance_mm * self._get(self._SCALER, 2) / 253
            reading = min(max(round(scaled) + offset, 0), self.NO_TARGET)
        registers[self._RANGE] = reading
        registers[self._STATUS] = self._NO_CONVERGENCE << 4 if reading == self.NO_TARGET else 0
        self._put(self._HISTORY, 16, reading << 120 | self._get(self._HISTORY, 15))
        if registers[self._INTERRUPT_CONFIG] & 7 == self._NEW_RANGE:
            registers[self._INTERRUPT_STATUS] |= self._NEW_RANGE
