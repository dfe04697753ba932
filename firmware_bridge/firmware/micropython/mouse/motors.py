"""Any of the three usual motor drivers."""

TYPE_CHECKING = False
if TYPE_CHECKING:  # MicroPython's own modules have no types to check against
    from typing import Any

    machine: Any
else:
    import machine

_PWM_HZ = 20000
_FULL = 65535
_PWM_PINS = {"pwm_dir": (True, False), "two_pwm": (True, True), "enable": (True, False, False)}


class Motor:
    def __init__(self, driver: str, pins: "tuple[int, ...]") -> None:
        if driver not in _PWM_PINS:
            raise ValueError("MOTOR_DRIVER must be pwm_dir, two_pwm or enable")
        if len(pins) != len(_PWM_PINS[driver]):
            raise ValueError(f"a motor on {driver} has {len(_PWM_PINS[driver])} pins")
        self._pwm, self._plain = [], []
        for i in range(len(pins)):
            pin = machine.Pin(pins[i], machine.Pin.OUT, value=0)
            if _PWM_PINS[driver][i]:
                self._pwm.append(machine.PWM(pin, freq=_PWM_HZ, duty_u16=0))
            else:
                self._plain.append(pin)

    def drive(self, duty: float) -> None:
        """Slow decay: each driver brakes between pulses, which keeps speed linear in duty."""
        level, forward = int(abs(duty) * _FULL), duty > 0
        if not level:
            self.cut()
        elif self._plain:
            self._plain[-1].value(not forward)
            if len(self._plain) == 2:
                self._plain[0].value(forward)
            self._pwm[0].duty_u16(level)
        else:
            self._pwm[0].duty_u16(_FULL if forward else _FULL - level)
            self._pwm[1].duty_u16(_FULL - level if forward else _FULL)

    def cut(self) -> None:
        """Every pin low, which stops the motor even if MOTOR_DRIVER names the wrong driver.

        It allocates nothing, so a hard interrupt may call it.
        """
        for pwm in self._pwm:
            pwm.duty_u16(0)
        for pin in self._plain:
            pin.value(0)
