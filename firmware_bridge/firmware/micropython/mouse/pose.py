"""The estimated pose, relative to a cell's centre and the way it should face.

This is a Kalman filter. Odometry is its prediction, and each wall reading is an update. It also
estimates `drift`, the curve that unequal wheels drive, so that the robot still goes straight
where there are no walls.
"""

from math import cos, pi, sin

_STATES = ALONG, OFFSET, HEADING, _DRIFT = 0, 1, 2, 3
# Each state's variance when the robot is put down by hand, and its process noise.
_INITIAL = 25.0, 25.0, 0.003, 1e-7
_PER_MM = 0.03, 0.002, 5e-7, 2e-13
_HEADING_PER_TURN = 6e-4
_MAX_PENDING_MM = 20


class Pose:
    def __init__(self) -> None:
        self._ph = [0.0] * len(_STATES)  # P times H, kept so that an update allocates no list
        self.reset()

    def reset(self) -> None:
        """It has been put down by hand, near a cell's centre."""
        self.along_mm = 0.0
        self.offset_mm = 0.0  # to the left
        self.heading_rad = 0.0  # to the left
        self.drift_rad_mm = 0.0
        self._covariances = [[_INITIAL[i] * (i == j) for j in _STATES] for i in _STATES]
        # How far it has come since the covariances were last predicted.
        self._pending_mm = self._ahead_mm = self._aside_mm = 0.0

    def predict(self, step_mm: float, turn_rad: float) -> float:
        """The prediction step. Returns the turn with the drift allowed for."""
        turn_rad += self.drift_rad_mm * step_mm
        midway_rad = self.heading_rad + turn_rad / 2
        ahead_mm, aside_mm = step_mm * cos(midway_rad), step_mm * sin(midway_rad)
        self.along_mm += ahead_mm
        self.offset_mm += aside_mm
        self.heading_rad += turn_rad
        self._pending_mm += step_mm
        self._ahead_mm += ahead_mm
        self._aside_mm += aside_mm
        if not -_MAX_PENDING_MM < round(self._pending_mm) < _MAX_PENDING_MM:
            self._predict_variances()
        return turn_rad

    def face(self, quarters: int) -> None:
        """Rotate the frame, so that it faces that many quarter turns to the left."""
        self._predict_variances()
        rows = self._covariances
        for _ in range(quarters % 4):
            self.along_mm, self.offset_mm = self.offset_mm, -self.along_mm
            rows[ALONG], rows[OFFSET] = rows[OFFSET], [-each for each in rows[ALONG]]
            for row in rows:
                row[ALONG], row[OFFSET] = row[OFFSET], -row[ALONG]
        self.heading_rad -= quarters * pi / 2
        rows[HEADING][HEADING] += _HEADING_PER_TURN * quarters * quarters

    def correct(self, state: int, innovation: float, variance: float, per_rad: int = 0) -> None:
        """By a measurement of ALONG, HEADING, or the OFFSET of a point `per_rad` mm ahead."""
        self._predict_variances()
        rows, ph = self._covariances, self._ph
        for i in _STATES:
            ph[i] = rows[state][i] + per_rad * rows[HEADING][i]
        weight = 1 / (ph[state] + per_rad * ph[HEADING] + variance)
        for i in _STATES:
            gain, row = ph[i] * weight, rows[i]
            for j in range(i + 1):
                rows[j][i] = row[j] = row[j] - gain * ph[j]
        weight *= innovation
        self.along_mm += ph[ALONG] * weight
        self.offset_mm += ph[OFFSET] * weight
        self.heading_rad += ph[HEADING] * weight
        self.drift_rad_mm += ph[_DRIFT] * weight

    def _predict_variances(self) -> None:
        """This is much of the filter's arithmetic, so it is not done at every tick."""
        if not self._pending_mm:
            return
        self._propagate(ALONG, HEADING, -self._aside_mm)
        self._propagate(OFFSET, HEADING, self._ahead_mm)
        self._propagate(HEADING, _DRIFT, self._pending_mm)
        distance_mm = abs(self._pending_mm)
        for i in _STATES:
            self._covariances[i][i] += _PER_MM[i] * distance_mm
        self._pending_mm = self._ahead_mm = self._aside_mm = 0.0

    def _propagate(self, to: int, source: int, factor: float) -> None:
        """P = F P F', for an F that adds `factor` times state `source` to state `to`."""
        rows = self._covariances
        row, other = rows[to], rows[source]
        for i in _STATES:
            row[i] += factor * other[i]
        row[to] += factor * row[source]
        for i in _STATES:
            rows[i][to] = row[i]
