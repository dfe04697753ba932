"""The estimated pose, relative to a cell's centre and the way it should face.

This is a Kalman filter. Odometry is its prediction, and each wall reading is an update. It also
estimates `drift`, the curve that unequal wheels drive, so that the robot still goes straight
where there are no walls.
"""

from math import cos, pi, sin

# Process noise, as variance per mm driven or per quarter turn.
_ALONG_PER_MM = 0.03
_OFFSET_PER_MM = 0.002
_HEADING_PER_MM = 5e-7
_DRIFT_PER_MM = 2e-13
_HEADING_PER_TURN = 6e-4
_MAX_PENDING_MM = 20


class Pose:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """It has been put down by hand, near a cell's centre."""
        self.along_mm = 0.0
        self.offset_mm = 0.0  # to the left
        self.heading_rad = 0.0  # to the left
        self.drift_rad_mm = 0.0
        # The variance of along, and the covariances of offset (o), heading (h) and drift (d).
        self._aa = self._oo = 25.0
        self._hh, self._dd = 0.003, 1e-7
        self._oh = self._od = self._hd = 0.0
        self._pending_mm = 0.0  # driven since they were last brought up to date

    def advance(self, step_mm: float, turn_rad: float) -> float:
        """Follow the wheels, and return the turn with the drift allowed for."""
        turn_rad += self.drift_rad_mm * step_mm
        self.along_mm += step_mm * cos(self.heading_rad)
        self.offset_mm += step_mm * sin(self.heading_rad)
        self.heading_rad += turn_rad
        self._pending_mm += step_mm
        if not -_MAX_PENDING_MM < round(self._pending_mm) < _MAX_PENDING_MM:
            self._predict_variances()
        return turn_rad

    def _predict_variances(self) -> None:
        """This is most of the filter's arithmetic, so it is not done at every tick."""
        step_mm, self._pending_mm = self._pending_mm, 0.0
        if not step_mm:
            return
        distance = abs(step_mm)
        self._aa += _ALONG_PER_MM * distance
        self._oo += step_mm * (2 * self._oh + step_mm * self._hh) + _OFFSET_PER_MM * distance
        self._oh += step_mm * (self._hh + self._od + step_mm * self._hd)
        self._od += step_mm * self._hd
        self._hh += step_mm * (2 * self._hd + step_mm * self._dd) + _HEADING_PER_MM * distance
        self._hd += step_mm * self._dd
        self._dd += _DRIFT_PER_MM * distance

    def face(self, quarters: int) -> None:
        """Measure from now on against the direction that many quarter turns to the left."""
        self._predict_variances()
        for _ in range(quarters % 4):
            self.along_mm, self.offset_mm = self.offset_mm, -self.along_mm
            self._aa, self._oo = self._oo, self._aa
            self._oh = self._od = 0.0
        self.heading_rad -= quarters * pi / 2
        self._hh += _HEADING_PER_TURN * quarters * quarters

    def correct_along(self, innovation_mm: float, variance: float) -> None:
        self._predict_variances()
        gain = self._aa / (self._aa + variance)
        self.along_mm += gain * innovation_mm
        self._aa -= gain * self._aa

    def correct_across(self, per_mm: float, per_rad: float, seen: float, variance: float) -> None:
        """Update with a measurement of `per_mm * offset + per_rad * heading`."""
        self._predict_variances()
        o = per_mm * self._oo + per_rad * self._oh
        h = per_mm * self._oh + per_rad * self._hh
        d = per_mm * self._od + per_rad * self._hd
        weight = 1 / (per_mm * o + per_rad * h + variance)
        innovation = seen - per_mm * self.offset_mm - per_rad * self.heading_rad
        gain_o, gain_h, gain_d = o * weight, h * weight, d * weight
        self.offset_mm += gain_o * innovation
        self.heading_rad += gain_h * innovation
        self.drift_rad_mm += gain_d * innovation
        self._oo -= gain_o * o
        self._oh -= gain_o * h
        self._od -= gain_o * d
        self._hh -= gain_h * h
        self._hd -= gain_h * d
        self._dd -= gain_d * d
