"""A buzzer on a pin. It sounds for `tone`, for PWM, and for a pin that is toggled by hand."""

from dataclasses import dataclass
from math import inf

from tremaux.robot.description import Pin
from tremaux.sim.physics.parts.indicator import Indicator, Look
from tremaux.sim.physics.parts.wiring import Wiring

_LOWEST_HZ = 30
_SAME_PITCH = 0.03  # interrupts make the edges jitter


@dataclass(kw_only=True)
class Buzzer(Indicator):
    """A buzzer."""

    PINS = {"pin": "output"}
    show_every_s = 0.02

    kind: str = "buzzer"
    pin: Pin | None = None
    passive: bool = False
    """A steady high level makes no sound.

    Such a buzzer has no oscillator of its own.
    """

    def start(self) -> None:
        self._level = self._tone_hz = self._toggled_hz = 0.0
        self._rose_s = self._rose_at_s = -inf

    def wire(self, wiring: Wiring) -> None:
        wiring.follow(self.pin, self._follow)
        wiring.tone(self.pin, self._play)

    def shows(self) -> Look:
        is_toggled = self.body.chassis.seconds - self._rose_s < 1 / _LOWEST_HZ
        if hz := self._tone_hz or (is_toggled and self._toggled_hz):
            return Look(text=f"♪ {hz:.0f} Hz")
        sounds = 0 < self._level < 1 or (self._level and not self.passive)
        return Look(text="♪" if sounds else "silent")

    def _play(self, hz: float) -> None:
        self._tone_hz = hz

    def _follow(self, level: float | None, at_s: float) -> None:
        self._level = level or 0.0
        now_s = self.body.chassis.seconds  # the processor's clock stops for a put-back
        if level == 1:
            period_s = at_s - self._rose_at_s
            hz = 1 / period_s if 0 < period_s < 1 / _LOWEST_HZ else 0.0
            if abs(hz - self._toggled_hz) > _SAME_PITCH * hz:
                self._toggled_hz = hz
            self._rose_s, self._rose_at_s = now_s, at_s
