"""Where the robot believes it is: an extended Kalman filter.

x runs along the line and y to its left, from the centre of some cell. With no encoders to go by,
the filter also estimates three errors of the motor model, each as a fraction:

GAIN        by which both wheels go further than the model says
MISMATCH    half that by which the right wheel outruns the left
TURN_SCALE  by which turns go further than the model says
"""

from math import cos, pi, sin

_STATES = X, Y, HEADING, GAIN, MISMATCH, TURN_SCALE = 0, 1, 2, 3, 4, 5
# Each state's variance when the robot is put down by hand, and its process noise.
_INITIAL = 50.0, 25.0, 0.003, 1e-2, 1e-3, 2e-3
_PER_MM = 0.1, 0.02, 4e-6, 2e-7, 1e-8, 0.0
_PER_RAD = 2.0, 2.0, 1e-3, 0.0, 0.0, 0.0


class Pose:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.state = [0.0 for _ in _STATES]
        self._p = [[_INITIAL[i] * (i == j) for j in _STATES] for i in _STATES]

    @property
    def x(self) -> float:
        return self.state[X]

    @property
    def y(self) -> float:
        return self.state[Y]

    @property
    def heading(self) -> float:
        return self.state[HEADING]

    def variance(self, index: int) -> float:
        return self._p[index][index]

    def add_variance(self, index: int, variance: float) -> None:
        self._p[index][index] += variance

    def doubt_gain(self) -> None:
        """A spin shows only GAIN and TURN_SCALE together, so the error may all be the turn's.

        This makes a GAIN of 0 plausible, and keeps what it knows of their sum.
        """
        self._propagate(TURN_SCALE, GAIN, 1)
        self.add_variance(GAIN, self.state[GAIN] ** 2 * 0.7)
        self._propagate(TURN_SCALE, GAIN, -1)

    def predict(
        self,
        step_mm: float,
        turn_rad: float,
        mm_per_gain: float,
        rad_per_gain: float,
        rad_per_mismatch: float,
    ) -> None:
        """The last three are the Jacobian: how step and turn change with GAIN and MISMATCH."""
        midway_rad = self.heading + turn_rad / 2
        self.state[HEADING] += turn_rad
        for axis, share in (X, cos(midway_rad)), (Y, sin(midway_rad)):
            self.state[axis] += step_mm * share
            self._propagate(axis, GAIN, mm_per_gain * share)
            self._propagate(axis ^ 1, HEADING, (-step_mm if axis == Y else step_mm) * share)
        self._propagate(HEADING, GAIN, rad_per_gain)
        self._propagate(HEADING, MISMATCH, rad_per_mismatch)
        self._propagate(HEADING, TURN_SCALE, turn_rad)
        for i in _STATES:
            self._p[i][i] += _PER_MM[i] * abs(step_mm) + _PER_RAD[i] * abs(turn_rad)

    def correct(self, axis: int, lever_mm: float, innovation_mm: float, noise: float) -> None:
        """By a point that moves along that axis, and by `lever_mm` for each radian of heading."""
        ph = [a + lever_mm * b for a, b in zip(self._p[axis], self._p[HEADING], strict=True)]
        variance = ph[axis] + lever_mm * ph[HEADING] + noise
        # An innovation of over three sigma may be an outlier, so its variance is inflated.
        variance = max(variance, (variance + (innovation_mm / 3) ** 2) / 2)
        for i, row in enumerate(self._p):
            gain = ph[i] / variance
            self.state[i] += gain * innovation_mm
            for j in range(i + 1):
                self._p[j][i] = row[j] = row[j] - gain * ph[j]

    def face(self, quarters: int) -> None:
        """Rotate the frame, so that x points that many quarter turns to the left."""
        p = self._p
        for _ in range(quarters % 4):
            p[X], p[Y] = p[Y], [-each for each in p[X]]
            for row in *p, self.state:
                row[X], row[Y] = row[Y], -row[X]
        self.state[HEADING] -= quarters * pi / 2

    def _propagate(self, to: int, source: int, factor: float) -> None:
        """P = F P F', for an F that adds `factor` times state `source` to state `to`."""
        p = self._p
        p[to] = [a + factor * b for a, b in zip(p[to], p[source], strict=True)]
        for row in p:
            row[to] += factor * row[source]
