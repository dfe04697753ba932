"""One axis of motion, forward or spin: a trapezoidal speed profile, and PD control to follow it.

Both axes are measured in mm at the wheels, so that they share one model of the motors.
"""

from math import sqrt

_BANDWIDTH_RAD_S = 20
_MAX_RAD_PER_TICK = 0.21  # a slower loop must be gentler, or it would oscillate
_TWICE_DAMPING = 1.6
_ARRIVED_MM = 0.3
HARD_BRAKING = 2.5  # times the usual acceleration


def clamp(value: float, limit: float) -> float:
    if value >= 0:  # negating a float allocates, so do it only if need be
        return limit if value > limit else value
    return max(value, -limit)


class Axis:
    def __init__(self, settings: "dict[str, int]", name: str) -> None:
        """`name` is the prefix of its motor settings. Where one is 0, that of `motor` is used."""
        self._settings = settings
        self._gain_name, self._lag_name = name + "_mm_s_v", name + "_lag_ms"
        self.reset()

    def reset(self) -> None:
        self.speed_mm_s = 0.0  # what the profile asks for
        self.error_mm = 0.0  # how far the wheels are behind the profile
        self._speed_error_mm_s = self._was_mm_s = 0.0

    def measure(self, moved_mm: float, dt_s: float) -> None:
        behind_mm = (self._was_mm_s + self.speed_mm_s) / 2 * dt_s - moved_mm
        self.error_mm += behind_mm
        self._speed_error_mm_s = behind_mm / dt_s
        self._was_mm_s = self.speed_mm_s

    def ramp(self, speed_mm_s: float, accel_mm_s2: float, dt_s: float) -> None:
        self.speed_mm_s += clamp(speed_mm_s - self.speed_mm_s, accel_mm_s2 * dt_s)

    def approach(self, to_go_mm: float, top_mm_s: float, accel_mm_s2: float, dt_s: float) -> bool:
        """Ramp to the highest speed from which it can stop in `to_go_mm`. True once stopped."""
        change_mm_s = accel_mm_s2 * dt_s
        to_go_mm -= self.error_mm + self.speed_mm_s * dt_s / 2
        if abs(to_go_mm) < _ARRIVED_MM and abs(self.speed_mm_s) <= HARD_BRAKING * change_mm_s:
            self.speed_mm_s = 0.0
            return True
        half_mm_s = change_mm_s / 2
        stoppable = sqrt(2 * accel_mm_s2 * abs(to_go_mm) + half_mm_s * half_mm_s) - half_mm_s
        wanted_mm_s = clamp(to_go_mm / dt_s, min(stoppable, top_mm_s))
        if abs(self.speed_mm_s) > stoppable:
            accel_mm_s2 *= HARD_BRAKING
        self.ramp(wanted_mm_s, accel_mm_s2, dt_s)
        return False

    def volts(self, dt_s: float) -> float:
        """What a first-order motor needs for the profile, plus PD control of the error."""
        settings = self._settings
        lag_s = (settings[self._lag_name] or settings["motor_lag_ms"]) / 1000
        accel_mm_s2 = (self.speed_mm_s - self._was_mm_s) / dt_s
        rad_s = min(_BANDWIDTH_RAD_S, _MAX_RAD_PER_TICK / dt_s)
        accel_mm_s2 += rad_s * (rad_s * self.error_mm + _TWICE_DAMPING * self._speed_error_mm_s)
        actual_mm_s = self.speed_mm_s - self._speed_error_mm_s
        return (actual_mm_s + lag_s * accel_mm_s2) / (
            settings[self._gain_name] or settings["motor_mm_s_v"]
        )

    def demand_mm_s(self) -> float:
        """The speed demanded, whose sign tells which way friction acts even at a standstill."""
        return self.speed_mm_s + _BANDWIDTH_RAD_S * self.error_mm
