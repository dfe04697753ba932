"""ST's VL53L0X range finder, as far as its usual drivers can tell.

ST publishes no register map for it. Ours answers what ST's API, Pololu's library and Adafruit's
drivers ask.
"""

from dataclasses import dataclass
from math import inf

from tremaux.sim.physics.parts.time_of_flight import TimeOfFlight


@dataclass(kw_only=True)
class Vl53l0x(TimeOfFlight):
    """A laser range finder. All in view is blended, so side walls shorten a long reading. A dark
    wall shortens the range.

    Register 0xFF picks a page. We keep a page's registers at page * 0x100 and up.
    """

    NOISE, NO_TARGET_MM = 0.01, 8190

    kind: str = "vl53l0x"
    min_mm: float = 30.0
    range_mm: float = 1200.0
    period_s: float = 0.033

    _START, _SEQUENCE, _PERIOD, _RANGE_CONFIG = 0x00, 0x01, 0x04, 0x09
    _INTERRUPT_CONFIG, _INTERRUPT_CLEAR, _INTERRUPT_STATUS, _RESULT = 0x0A, 0x0B, 0x13, 0x14
    _OFFSET, _ADDRESS, _REFERENCE_SPADS, _SOFT_RESET, _PAGE = 0x28, 0x8A, 0xB0, 0xBF, 0xFF
    _REFERENCE_RATE, _NVM_STROBE, _NVM_DATA, _NVM_ADDRESS = 0x1B6, 0x783, 0x790, 0x794
    _SINGLE, _BACK_TO_BACK, _TIMED = 1, 2, 4
    _VALID, _WEAK_SIGNAL, _WRONG_PHASE = 11, 4, 6
    _WRONG_PHASE_SHARE = 0.05
    """Of the readings with no target. These are a few mm, and only their status gives them away."""
    _TICKS_PER_MS = 1000
    # Factory data: the module and its revision, the good reference SPADs, and how many to use.
    _NVM = (
        (0x02, 1 << 24),
        (0x7B, 39 << 24),
        (0x24, 2**32 - 1),
        (0x25, 0xFFF << 20),
        (0x6B, 0x500),
    )
    # Of the timing at boot, the data sheet gives only 0x51. The rest are as ST's tuning sets them.
    _AT_BOOT = (
        *((0x01, 1, 0xFF), (0x44, 2, 0x20), (0x46, 1, 0x25), (0x84, 1, 0x11)),
        *((0x50, 3, 0x060099), (0x70, 3, 0x0401FE), (0xB0, 6, 0xFFFFFFFFFF0F)),
        *((0xBF, 1, 1), (0xC0, 3, 0xEEAA10), (0xF8, 2, _TICKS_PER_MS)),
        *((0x184, 2, 0x970A), (0x191, 1, 0x3C)),
    )

    def reboot(self) -> None:
        super().reboot()
        self._page = 0
        for register, size, value in self._AT_BOOT:
            self._put(register, size, value)

    def store(self, register: int, value: int, at_s: float) -> None:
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
            self.bus_address = value & 0x7F
        elif register == self._SOFT_RESET:
            self.reset()
            if not value:  # held in reset, where its model number reads 0
                self._put(0xC0, 1, 0)
        elif register == self._NVM_STROBE and not value:
            self._put(self._NVM_DATA, 4, dict(self._NVM).get(self._registers[self._NVM_ADDRESS], 0))
            self._registers[register] = 0x10

    def fetch(self, register: int, at_s: float) -> int:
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

    def _publish(self, distance_mm: float) -> None:
        if distance_mm == inf:
            status, rate_mcps, reading = self._WEAK_SIGNAL, 0.1, self.NO_TARGET_MM
            if self.random.random() < self._WRONG_PHASE_SHARE:
                status, reading = self._WRONG_PHASE, self.random.choice((2, 4))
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
