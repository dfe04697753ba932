"""What the output pins work: motor drivers and servos."""

from collections.abc import Callable, Mapping
from math import inf

from tremaux.robot.description import Motor, RobotDescription
from tremaux.robot.description.motors import SHIELDS

SHIFTED = 1000
"""A shift register's outputs are numbered as pins, from here."""
_SERVO_FRAME_US = 20000
_SERVO_PULSES_US = (400, 2700)
_STILL_US, _FULL_SPEED_US = 1500, 500
_SERVO_LAPSE_S = 0.06
_BIPOLAR_DROP_V = 1.0


class MotorDriver:
    """One motor's half of a driver. Its drive is averaged over time, so pulses by hand work too.

    An L298N coasts with its enable pin low, and brakes with its inputs equal. A TB6612 or DRV8833,
    which we know by its small voltage drop, brakes with PWM low and coasts with both inputs low.
    """

    def __init__(self, motor: Motor, description: RobotDescription) -> None:
        number = description.pinout.number
        pins = motor.pwm, motor.dir, motor.forward, motor.back, description.motors.standby
        numbers = [None if pin is None else number(pin) for pin in pins]
        if shield := description.motors.shield:
            pwm, forward, back = SHIELDS[shield].ports[motor.port or ""]
            numbers = [number(pwm), None, SHIFTED + forward, SHIFTED + back, None]
        self._pwm, self._dir, self._forward, self._back, self._standby = numbers
        self.pins = [] if motor.servo else [pin for pin in numbers if pin is not None]
        self._sign = -1.0 if motor.reversed else 1.0
        self._bipolar = bool(shield) or description.driver_drop_v >= _BIPOLAR_DROP_V
        self._duty: float | None = None
        self._since_s = self._began_s = self._sum = 0.0
        self._connected = False
        self.is_steady = False
        """Whether the duty is still the one that was last taken."""
        self._taken: float | None = None

    def follow(self, levels: Mapping[int, float], at_s: float) -> None:
        self._set(self._duty_at(levels), at_s)

    def pulse(self, pulse_us: float, at_s: float) -> None:
        """For a wheel on a continuous-rotation servo. 0 is no pulses."""
        duty = max(-1.0, min((pulse_us - _STILL_US) / _FULL_SPEED_US, 1.0))
        self._set(duty if pulse_us else 0.0, at_s)

    def take(self, until_s: float) -> float | None:
        """The mean duty since the last call, forward positive. None if it coasted all along."""
        if self.is_steady:
            self._began_s = self._since_s = until_s
            return self._taken
        span_s, self._began_s = until_s - self._began_s, until_s
        duty = self._duty
        if self._since_s > until_s - span_s and span_s > 0.0:
            self._set(duty, until_s)
            duty = self._sum / span_s if self._connected or duty is not None else None
        self._since_s, self._sum, self._connected = until_s, 0.0, False
        self.is_steady = duty == self._duty
        self._taken = duty and max(-1.0, min(duty * self._sign, 1.0))
        return self._taken

    def _set(self, duty: float | None, at_s: float) -> None:
        self.is_steady = False
        if at_s > self._since_s:
            if self._duty is not None:
                self._sum += self._duty * (at_s - self._since_s)
                self._connected = True
            self._since_s = at_s
        self._duty = duty

    def _duty_at(self, levels: Mapping[int, float]) -> float | None:
        if not self.pins or (self._standby is not None and not levels.get(self._standby)):
            return None
        enable = 1.0 if self._pwm is None else levels.get(self._pwm, 0.0)
        if self._bipolar and not enable:
            return None
        if self._dir is not None:
            return enable * (1 - 2 * levels.get(self._dir, 0.0))
        forward, back = levels.get(self._forward or 0, 0.0), levels.get(self._back or 0, 0.0)
        if not (self._bipolar or forward or back):
            return None
        return enable * (forward - back)


class ServoInput:
    """Finds the width of a servo's pulses, whether they are 50 Hz PWM or made by hand."""

    def __init__(self, pin: int, command: Callable[[float, float], None]) -> None:
        self.pin, self.command = pin, command
        self._rose_s: float | None = None
        self._lapses_s = inf
        self._was_pwm = False

    def follow(self, levels: Mapping[int, float], at_s: float) -> None:
        level, rose_s = levels.get(self.pin, 0.0), self._rose_s
        self._rose_s = at_s if level == 1 else None
        by_hand = rose_s is not None and not level
        pulse_us = (at_s - (rose_s or 0)) * 1e6 if by_hand else level * _SERVO_FRAME_US
        if _SERVO_PULSES_US[0] <= pulse_us <= _SERVO_PULSES_US[1]:
            self.command(pulse_us, at_s)
            self._lapses_s = at_s + _SERVO_LAPSE_S if by_hand else inf
        elif self._was_pwm and not level:
            self._lapses_s = at_s
        self._was_pwm = 0 < level < 1

    def check(self, at_s: float) -> None:
        """A servo that gets no more pulses lets go."""
        if at_s >= self._lapses_s:
            self._lapses_s = inf
            self.command(0, at_s)
