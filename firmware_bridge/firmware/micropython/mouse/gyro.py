"""A gyro's rate of turn, less the bias that it shows at rest."""

from math import pi

_RAD_S_A_COUNT = pi / 180 / 16.4
_STILL_RAD_S = 0.03  # a hand that carries the robot shakes it by more
# The bias is a running average of the readings at rest, which starts after _SETTLING_S.
_SETTLING_S, _MIN_AVERAGE_S, _MAX_AVERAGE_S = 0.15, 0.25, 2.0


class Gyro:
    def __init__(self, settings: "dict[str, int]") -> None:
        self._settings = settings
        self.angle_rad = 0.0  # since power-up, for calibration
        self._rad_s = self._bias_rad_s = self._recent_rad_s = 0.0
        self._still_s = self._averaged_s = 0.0

    def ready(self) -> bool:
        return self._averaged_s >= _MIN_AVERAGE_S

    def update(self, counts: int, dt_s: float, resting: bool) -> float:
        """Returns the turn since the last call. `resting` is whether the wheels are still."""
        raw_rad_s, was_rad_s = counts * _RAD_S_A_COUNT, self._rad_s
        if resting and abs(raw_rad_s - self._recent_rad_s) < _STILL_RAD_S:
            self._still_s += dt_s
            self._recent_rad_s += (raw_rad_s - self._recent_rad_s) * 0.05
            # Once the bias is known, a steady turn by hand must not be taken for it.
            plausible = not self.ready() or abs(was_rad_s) < _STILL_RAD_S
            if self._still_s > (_SETTLING_S if plausible else _MAX_AVERAGE_S):
                self._averaged_s = min(self._averaged_s + dt_s, _MAX_AVERAGE_S)
                self._bias_rad_s += (raw_rad_s - self._bias_rad_s) * dt_s / self._averaged_s
        else:
            self._still_s, self._recent_rad_s = 0.0, raw_rad_s
        if self.ready():
            self._rad_s = (raw_rad_s - self._bias_rad_s) * self._settings["gyro_ppt"] / 1000
        turn_rad = (was_rad_s + self._rad_s) / 2 * dt_s
        self.angle_rad += turn_rad
        return turn_rad
